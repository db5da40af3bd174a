"""One operand of a machine instruction, from its text."""

import re
from dataclasses import dataclass

from warplog.ir.llvm.tokens import unquote
from warplog.ir.mir.machine import Fault
from warplog.ir.mir.registers import Registers, Span
from warplog.ir.model import Access, AccessKind, Unit, Value, ValueKind
from warplog.ir.types import Type, TypeKind

_REGISTER = re.compile(
    r"((?:(?:implicit|implicit-def|def|dead|killed|undef|internal|early-clobber|debug-use|renamable) +)*)"
    r"(%[-\w$]+|\$\w+|_)(?:\.(\w+))?(?::\w+)?(?: ?\([^()]*\))*"
)
_BLOCK = re.compile(r"%(bb\.[0-9]+)(?:\.\S*)?")
_NOT_A_REGISTER = ("%stack.", "%fixed-stack.", "%const.", "%jump-table.", "%ir-block.", "%ir.", "%subreg.")
_SYMBOL = re.compile(r'(?:target-flags\([^()]*\) *)?[@&]("[^"]*"|[-\w$.]+)(?: *[-+] *[0-9]+)?')
_INTEGER = re.compile(r"(?:i[0-9]+ )?(-?[0-9]{1,40})")
_OTHER = re.compile(r"[!.<]\S.*|[a-z][-\w]*\(.*|(?:i[0-9]+|half|bfloat|float|double) \S+|-?[0-9]\w*")
_ANNOTATIONS = (
    *("debug-instr-number ", "pre-instr-symbol ", "post-instr-symbol ", "heap-alloc-marker "),
    *("pcsections ", "mmra ", "cfi-type ", "deactivation-symbol "),
)
_IMMEDIATE = Type("immediate", TypeKind.INT, 64)
_OPAQUE = Type("operand", TypeKind.OTHER)


@dataclass(slots=True)
class Operand:
    """Shared by all the places in a function where the same text stands."""

    values: tuple[Value, ...] = ()
    accesses: tuple[Access, ...] = ()
    span: Span | None = None
    is_def: bool = False
    flagged: tuple[Unit, ...] = ()
    """The units that a use calls `killed`, or a def `dead`."""
    undefines: tuple[Unit, ...] = ()
    """The other pieces, for `undef %0.sub0 = ...`."""
    block: str | None = None
    symbol: str | None = None
    preserved: frozenset[str] | None = None
    """Of a register mask."""
    is_part: bool = False
    """It reads a subregister of its value."""


def parse_operand(text: str, registers: Registers, is_def: bool = False) -> Operand:
    match = _REGISTER.fullmatch(text)
    if match and match[2] != "%bb" and not text.startswith(_NOT_A_REGISTER):
        return _register(match[1].split(), match[2], match[3], registers, is_def)
    if is_def:
        raise Fault(f"expected a register before `=`, found `{shorten(text)}`")
    if match := _INTEGER.fullmatch(text):
        return Operand((Value(text, _IMMEDIATE, ValueKind.CONSTANT, int(match[1])),))
    if match := _BLOCK.fullmatch(text):
        return Operand(block=match[1])
    if match := _SYMBOL.fullmatch(text):
        return Operand((Value(text, _OPAQUE, ValueKind.GLOBAL),), symbol=unquote(match[1]))
    if text in registers.machine.preserved:
        return Operand(preserved=registers.machine.preserved[text])
    if text.startswith("CustomRegMask(") and text.endswith(")"):
        names = filter(None, map(str.strip, text[len("CustomRegMask(") : -1].split(",")))
        return Operand(preserved=frozenset(part for name in names for part, _ in registers.parts(name)))
    if text.startswith(_ANNOTATIONS):
        return Operand()
    if text.startswith("%subreg."):
        registers.subregister(text.removeprefix("%subreg."))
    elif not text.startswith(_NOT_A_REGISTER) and not _OTHER.fullmatch(text):
        kind = "register mask" if text.isidentifier() else "operand"
        raise Fault(f"unknown {kind} `{shorten(text)}`" if text else "an operand is missing")
    return Operand((Value(text, _OPAQUE, ValueKind.CONSTANT),))


def _register(flags: list[str], name: str, index: str | None, registers: Registers, is_def: bool) -> Operand:
    is_def = is_def or "implicit-def" in flags or "def" in flags
    if name in ("$noreg", "_"):
        return Operand() if is_def else Operand((Value("$noreg", _OPAQUE, ValueKind.UNDEFINED),))
    span = registers.find(name, index)
    whole = registers.find(name).units if index else span.units
    if is_def:
        kind = AccessKind.EARLY_WRITE if "early-clobber" in flags else AccessKind.WRITE
        others = tuple(unit for unit in whole if unit not in span.units) if "undef" in flags else ()
        accesses = tuple([Access(kind, unit) for unit in span.units])
        return Operand(span.values, accesses, span, True, span.units if "dead" in flags else (), others)
    if "undef" in flags or "debug-use" in flags:
        return Operand((Value(f"undef {name}", span.values[0].type, ValueKind.UNDEFINED),))
    accesses = tuple([Access(AccessKind.READ, unit) for unit in span.units])
    # On a virtual register, `killed` speaks of all its pieces, whichever are read.
    return Operand(span.values, accesses, span, False, whole if "killed" in flags else (), is_part=bool(index))


def shorten(text: str) -> str:
    """Fit to quote in a message."""
    return ascii(text[:60])[1:-1] + ("..." if len(text) > 60 else "")
