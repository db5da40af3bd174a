"""The plain opcodes that an instruction becomes compute what the PTX ISA's pseudo-code does."""

import operator
from random import Random

import pytest

from tests.support.ptx import HEADER
from warplog.ir import Trait, parse


def signed(value, bits):
    return value - (value >> bits - 1 << bits)


def plain(instruction, values):
    """What the vocabulary says. A shift by the width or more gives nothing that may be used."""
    opcode, bits = instruction.operation.detail.opcode or instruction.opcode, instruction.result.type.bits
    if opcode == "select":
        return values[1] if values[0] else values[2]
    if None in values:
        return None
    a, b, c, *_ = *values, 0, 0
    sa, sb, *_ = *(signed(value, each.type.bits) for value, each in zip(values, instruction.operands, strict=True)), 0
    if opcode == "icmp":
        test = instruction.operation.predicate
        return getattr(operator, test[-2:])(*((sa, sb) if test[0] == "s" else (a, b)))
    if opcode in ("shl", "lshr", "ashr"):
        return {"shl": a << b, "lshr": a >> b, "ashr": sa >> b}[opcode] if b < bits else None
    both = a << bits | b
    return {
        **{"copy": a, "trunc": a, "zext": a, "sext": sa, "add": a + b, "sub": a - b, "mul": a * b, "abs": abs(sa)},
        **{"and": a & b, "or": a | b, "xor": a ^ b, "umulhi": a * b >> bits, "smulhi": sa * sb >> bits},
        **{"umin": min(a, b), "umax": max(a, b), "smin": min(sa, sb), "smax": max(sa, sb), "popcount": a.bit_count()},
        **{"fshl": both << c % bits >> bits, "fshr": both >> c % bits},
    }[opcode]


def result_of(function, arguments):
    known = dict(zip(function.arguments, arguments, strict=True))
    for instruction in function.instructions():
        values = [
            known[each] if each.literal is None else each.literal % 2**each.type.bits for each in instruction.operands
        ]
        if instruction.opcode == "ret":
            return values[0]
        value = plain(instruction, values)
        known[instruction.result] = value and int(value) % 2**instruction.result.type.bits


def bit(value, at):
    return value >> at & 1


def bfe(a, pos, length, is_signed=False, msb=31):
    pos, length = pos & 255, length & 255
    sign = bit(a, min(pos + length - 1, msb)) if is_signed and length else 0
    return sum((bit(a, pos + i) if i < length and pos + i <= msb else sign) << i for i in range(msb + 1))


def bfi(a, b, pos, length):
    pos, length = pos & 255, length & 255
    return sum((bit(a, i - pos) if pos <= i < pos + length else bit(b, i)) << i for i in range(32))


def lop3(a, b, c, table):
    return sum(bit(table, 4 * bit(a, i) + 2 * bit(b, i) + bit(c, i)) << i for i in range(32))


def s(value):
    return signed(value, 32)


AS_BITS = "selp.u32 d, 1, 0, p; selp.u32 t, 2, 0, q; or.b32 d, d, t"
HALVES = "mov.b64 {t, d}, w; xor.b32 d, d, t"
FIELDS = [(0, 8), (3, 5), (28, 8), (31, 1), (40, 2), (4, 0), (0, 32), (260, 4)]
CASES = {
    "mad.lo.s32 d, a, b, c": lambda a, b, c: a * b + c,
    "mad.hi.u32 d, a, b, c": lambda a, b, c: (a * b >> 32) + c,
    "mul.hi.s32 d, a, -1431655765": lambda a, b, c: s(a) * -1431655765 >> 32,
    "mul.wide.s32 w, a, -3; mov.b64 {_, d}, w": lambda a, b, c: s(a) * -3 >> 32,
    "mul.wide.u32 w, a, -3; mov.b64 {_, d}, w": lambda a, b, c: a * (2**32 - 3) >> 32,
    "cvt.u16.u32 h, a; mul.wide.u16 d, h, -21845": lambda a, b, c: a % 2**16 * 43691,
    "mov.b64 w, {b, c}; mad.wide.s32 w, a, 4, w; mov.b64 {_, d}, w": lambda a, b, c: s(a) * 4 + b + (c << 32) >> 32,
    "mov.b64 w, {a, b}; mul.hi.u64 w, w, w; cvt.u32.u64 d, w": lambda a, b, c: (a | b << 32) ** 2 >> 64,
    "mul24.lo.s32 d, a, b": lambda a, b, c: signed(a % 2**24, 24) * signed(b % 2**24, 24),
    "mad24.hi.u32 d, a, b, c": lambda a, b, c: (a % 2**24 * (b % 2**24) >> 16) + c,
    "sad.s32 d, a, b, c": lambda a, b, c: abs(s(a) - s(b)) + c,
    "add.cc.u32 t, a, b; addc.cc.u32 t, a, c; addc.u32 d, 5, 0": lambda a, b, c: 5 + (a + c + (a + b >> 32) >> 32),
    "sub.cc.u32 t, a, b; subc.cc.u32 t, a, c; subc.u32 d, 5, 0": lambda a, b, c: 5 - (a < c + (a < b)),
    "mad.lo.cc.u32 t, a, b, c; madc.hi.u32 d, a, b, 0": lambda a, b, c: a * b + c >> 32,
    "neg.s32 t, a; not.b32 d, t": lambda a, b, c: ~-a,
    "cnot.b32 d, a": lambda a, b, c: a == 0,
    "min.s32 t, a, b; max.u32 d, t, c": lambda a, b, c: max(min(s(a), s(b)) % 2**32, c),
    "mov.b64 w, {a, b}; popc.b64 d, w": lambda a, b, c: a.bit_count() + b.bit_count(),
    "shl.b32 d, a, b": lambda a, b, c: a << min(b, 32),
    "shr.u32 d, a, b": lambda a, b, c: a >> b,
    "shr.s32 d, a, b": lambda a, b, c: s(a) >> b,
    "shr.s32 t, a, 40; shl.b32 d, b, 32; xor.b32 d, d, t": lambda a, b, c: s(a) >> 31,
    "cvt.u16.u32 h, a; shr.u16 h, h, b; cvt.u32.u16 d, h": lambda a, b, c: a % 2**16 >> b,
    "shf.l.wrap.b32 d, a, b, c": lambda a, b, c: (b << 32 | a) << c % 32 >> 32,
    "shf.l.clamp.b32 d, a, b, c": lambda a, b, c: (b << 32 | a) << min(c, 32) >> 32,
    "shf.r.clamp.b32 d, a, b, c": lambda a, b, c: (b << 32 | a) >> min(c, 32),
    "shf.r.wrap.b32 d, a, b, 7": lambda a, b, c: (b << 32 | a) >> 7,
    "bfe.u32 d, a, b, c": bfe,
    "bfi.b32 d, a, 0x55555555, b, c": lambda a, b, c: bfi(a, 0x55555555, b, c),
    **{f"bfe.u32 d, a, {at}, {n}": lambda a, b, c, at=at, n=n: bfe(a, at, n) for at, n in FIELDS},
    **{f"bfe.s32 d, a, {at}, {n}": lambda a, b, c, at=at, n=n: bfe(a, at, n, True) for at, n in FIELDS},
    **{f"bfi.b32 d, a, b, {at}, {n}": lambda a, b, c, at=at, n=n: bfi(a, b, at, n) for at, n in FIELDS},
    **{f"lop3.b32 d, a, b, c, {n}": lambda a, b, c, n=n: lop3(a, b, c, n) for n in (0, 1, 0x1A, 0x96, 0xEA, 0xF0, 255)},
    "szext.wrap.s32 d, a, 37": lambda a, b, c: signed(a % 32, 5),
    "prmt.b32 d, a, 0, 0x7772": lambda a, b, c: a >> 16 & 255,
    f"setp.ne.s32 q, c, 0; setp.lt.and.s32 p|q, a, b, !q; {AS_BITS}": lambda a, b, c: (c == 0) << (s(a) >= s(b)),
    f"setp.hs.u32 p, a, b; setp.le.xor.u32 q, b, c, p; {AS_BITS}": lambda a, b, c: (a >= b) + 2 * ((b <= c) ^ (a >= b)),
    "set.gt.u32.s32 d, a, b": lambda a, b, c: -(s(a) > s(b)),
    "slct.u32.s32 d, a, b, c": lambda a, b, c: a if s(c) >= 0 else b,
    "mov.u32 d, c; setp.lo.u32 p, a, b; @!p add.s32 d, a, 1": lambda a, b, c: c if a < b else a + 1,
    "cvt.s32.s8 d, a": lambda a, b, c: signed(a % 256, 8),
    "cvt.u8.s32 d, a": lambda a, b, c: a % 256,
    "cvt.s16.u32 d, a": lambda a, b, c: signed(a % 2**16, 16),
    f"cvt.u64.s32 w, a; {HALVES}": lambda a, b, c: a ^ s(a) >> 31,
    "cvt.sat.u8.s32 d, a": lambda a, b, c: min(max(s(a), 0), 255),
    "cvt.sat.s32.u32 d, a": lambda a, b, c: min(a, 2**31 - 1),
    "add.s32 d, a, (1 << 4) * -3 + (010 > 7 ? 0b11 : WARP_SZ) - -7 / 2 + (-1 >> 60) + (-1U >> 60)": lambda a, b, c: (
        a - 28
    ),
}
EDGES = [0, 1, 5, 16, 31, 32, 33, 255, 257, 2**16, 2**31 - 1, 2**31, 2**32 - 1]


@pytest.mark.parametrize("statements", CASES)
def test_an_instruction_computes_what_the_isa_says(statements):
    declared = ".reg .b32 t; .reg .b64 w; .reg .b16 h; .reg .pred p, q;"
    text = f"{HEADER}.func (.reg .b32 d) f(.reg .b32 a, .reg .b32 b, .reg .b32 c) {{ {declared} {statements}; ret; }}"
    (function,), rng = parse(text.encode(), "f.ptx").functions, Random(0)
    own = [each for each in function.instructions() if Trait.IMPLIED not in each.operation.traits]
    assert [each.text for each in own] == [*statements.split("; "), "ret"]
    for _ in range(150):
        arguments = [rng.choice([rng.getrandbits(32), rng.choice(EDGES)]) for _ in range(3)]
        assert result_of(function, arguments) == CASES[statements](*arguments) % 2**32, arguments
