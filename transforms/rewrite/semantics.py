"""What the integer opcodes compute, in SMT-LIB. A boolean is a vector of one bit."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

_PLAIN = {name: f"bv{name}" for name in "add sub mul udiv sdiv urem srem smod shl lshr ashr and or xor neg not".split()}
_CHOICES = {"smin": "bvslt", "smax": "bvsgt", "umin": "bvult", "umax": "bvugt"}
DIVISIONS = frozenset({"udiv", "sdiv", "urem", "srem", "smod"})
SHIFTS = frozenset({"shl", "lshr", "ashr"})
# By opcode, how many of its operands are read.
ARITY = {
    **dict.fromkeys([*_PLAIN, *_CHOICES, "icmp", "uadd_sat", "usub_sat", "smulhi", "umulhi"], 2),
    **dict.fromkeys(("neg", "not", "abs", "trunc", "zext", "sext", "bitcast", "copy", "expect", "popcount"), 1),
    **dict.fromkeys(("select", "mad", "fshl", "fshr", "sclamp", "uclamp"), 3),
}


class Bits(NamedTuple):
    text: str
    width: int


def number(literal: int, width: int) -> str:
    return f"(_ bv{literal % 2**width} {width})"


def any_of(conditions: Sequence[str]) -> str:
    possible = [each for each in conditions if each != "false"]
    return f"(or {' '.join(possible)})" if len(possible) > 1 else possible[0] if possible else "false"


def resized(bits: Bits, width: int, is_signed: bool = False) -> str:
    if width <= bits.width:
        return f"((_ extract {width - 1} 0) {bits.text})"
    return f"((_ {'sign' if is_signed else 'zero'}_extend {width - bits.width}) {bits.text})"


def _is_negative(bits: Bits) -> str:
    return f"(bvslt {bits.text} {number(0, bits.width)})"


def _choice(opcode: str, a: str, b: str) -> str:
    return f"(ite ({_CHOICES[opcode]} {a} {b}) {a} {b})"


def result(opcode: str, predicate: str | None, operands: Sequence[Bits], width: int) -> str:
    first = operands[0]
    a, b, c, *_ = *(each.text for each in operands), "", ""
    match opcode:
        case "shl" | "lshr" | "ashr":
            return f"({_PLAIN[opcode]} {a} {resized(operands[1], width)})"
        case "icmp":
            return f"(ite ({ {'eq': '=', 'ne': 'distinct'}.get(predicate or '', f'bv{predicate}') } {a} {b}) #b1 #b0)"
        case "select":
            return f"(ite (= {a} #b1) {b} {c})"
        case "smin" | "smax" | "umin" | "umax":
            return _choice(opcode, a, b)
        case "sclamp" | "uclamp":
            return _choice(f"{opcode[0]}min", _choice(f"{opcode[0]}max", a, b), c)
        case "abs":
            return f"(ite {_is_negative(first)} (bvneg {a}) {a})"
        case "mad":
            return f"(bvadd (bvmul {a} {b}) {c})"
        case "uadd_sat":
            return f"(bvadd {a} {_choice('umin', b, f'(bvnot {a})')})"
        case "usub_sat":
            return f"(bvsub {a} {_choice('umin', a, b)})"
        case "smulhi" | "umulhi":
            wide = " ".join(resized(each, 2 * width, opcode == "smulhi") for each in operands)
            return f"((_ extract {2 * width - 1} {width}) (bvmul {wide}))"
        case "fshl" | "fshr":
            distance = resized(Bits(f"(bvurem {c} {number(width, width)})", width), 2 * width)
            low, shift = (width, "bvshl") if opcode == "fshl" else (0, "bvlshr")
            return f"((_ extract {low + width - 1} {low}) ({shift} (concat {a} {b}) {distance}))"
        case "popcount":
            ones = (resized(Bits(f"((_ extract {at} {at}) {a})", 1), width) for at in range(first.width))
            return f"(bvadd {number(0, width)} {' '.join(ones)})"
    return f"({_PLAIN[opcode]} {a} {b})" if opcode in _PLAIN else resized(first, width, opcode == "sext")


def shifts_too_far(operands: Sequence[Bits]) -> str:
    value, distance = operands
    return f"(bvuge {distance.text} {number(value.width, distance.width)})"


def traps(opcode: str, operands: Sequence[Bits]) -> str:
    """Of a division."""
    (a, width), (b, _) = operands
    overflow = f"(and (= {a} {number(1 << width - 1, width)}) (= {b} {number(-1, width)}))"
    return any_of([f"(= {b} {number(0, width)})", overflow if opcode[0] == "s" else "false"])


def broken_promises(opcode: str, flags: Collection[str], operands: Sequence[Bits], made: Bits) -> list[str]:
    """Conditions under which a flag makes the result poison."""
    first, last = operands[0], operands[-1]
    broken = []
    for is_signed in (each == "nsw" for each in ("nsw", "nuw") if each in flags):
        if opcode in ("add", "sub", "mul", "neg"):
            width = made.width * 2 if opcode == "mul" else made.width + 1
            exact = f"({_PLAIN[opcode]} {' '.join(resized(each, width, is_signed) for each in operands)})"
            broken.append(f"(distinct {exact} {resized(made, width, is_signed)})")
        elif opcode == "shl":
            back = f"({'bvashr' if is_signed else 'bvlshr'} {made.text} {resized(last, made.width)})"
            broken.append(f"(distinct {back} {first.text})")
        elif opcode == "trunc":
            broken.append(f"(distinct {resized(made, first.width, is_signed)} {first.text})")
    if "exact" in flags:
        broken.append(f"(distinct ({'bvshl' if opcode in SHIFTS else 'bvmul'} {made.text} {last.text}) {first.text})")
    if "disjoint" in flags:
        broken.append(f"(distinct (bvand {first.text} {last.text}) {number(0, made.width)})")
    if "nneg" in flags:
        broken.append(_is_negative(first))
    if "samesign" in flags:
        broken.append(f"(xor {_is_negative(first)} {_is_negative(last)})")
    return broken
