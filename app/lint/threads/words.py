"""What the integer opcodes mean, as terms."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from warplog.lint.threads.terms import Term, Terms, Trust

UNKNOWN_OBJECT = -1


class Word(NamedTuple):
    """A value of `bits` bits, equal to `term` modulo 2^bits. An address is `term` bytes into `object`.

    `is_signed` and `is_unsigned` say that it is `term` itself when read that way, or else poison.
    """

    term: Term
    bits: int
    is_signed: bool = False
    is_unsigned: bool = False
    object: Term | None = None


class Words:
    def __init__(self, terms: Terms) -> None:
        self.t = terms

    def signed(self, word: Word) -> Term:
        t, half = self.t, 1 << word.bits - 1
        if word.is_signed and word.object is None:
            return word.term
        return t.add(t.mod(t.add(self.number(word), half), t.constant(2 * half)), -half)

    def unsigned(self, word: Word) -> Term:
        if word.object is None and (word.is_unsigned or (word.is_signed and word.term.low >= 0)):
            return word.term
        return self.t.mod(self.number(word), self.t.constant(1 << word.bits))

    def number(self, word: Word) -> Term:
        if word.object is None:
            return word.term
        return self.t.add(word.term, self.t.apply("base", Trust.UNMODELLED, [word.object], 0, 2**64))

    def test(self, word: Word) -> Term:
        return self.t.truth(self.unsigned(word))

    def boolean(self, condition: Term) -> Word:
        return Word(condition, 1, is_unsigned=True)

    def select(self, condition: Term, a: Word, b: Word) -> Word:
        t = self.t
        if condition.is_constant or a == b:
            return a if condition.low else b
        if a.object is not None and b.object is not None:
            return Word(t.ite(condition, a.term, b.term), a.bits, object=t.ite(condition, a.object, b.object))
        if a.bits == 1:
            return self.boolean(t.ite(condition, self.test(a), self.test(b)))
        if self._is_exact(a, True) and self._is_exact(b, True):
            return Word(t.ite(condition, self.signed(a), self.signed(b)), a.bits, is_signed=True)
        is_unsigned = self._is_exact(a, False) and self._is_exact(b, False)
        return Word(t.ite(condition, self.number(a), self.number(b)), a.bits, is_unsigned=is_unsigned)

    def _is_exact(self, word: Word, as_signed: bool) -> bool:
        return (self.signed if as_signed else self.unsigned)(word) is word.term

    def compare(self, predicate: str, a: Word, b: Word, flags: Collection[str]) -> Term:
        t = self.t
        if a.object is not None and a.object is b.object:
            x, y = a.term, b.term
        elif predicate[0] == "s" or (
            (predicate in ("eq", "ne") or "samesign" in flags)
            and not (self._is_exact(a, False) and self._is_exact(b, False))
        ):
            x, y = self.signed(a), self.signed(b)
        else:
            x, y = self.unsigned(a), self.unsigned(b)
        if predicate in ("eq", "ne"):
            return t.eq(x, y) if predicate == "eq" else t.not_(t.eq(x, y))
        if predicate[1] == "g":
            x, y = y, x
        return t.lt(x, y) if predicate[2] == "t" else t.le(x, y)

    def compute(self, opcode: str, operands: Sequence[Word], bits: int, flags: Collection[str]) -> Word | None:
        """None for an opcode that is not modelled."""
        t, a = self.t, operands[0]
        b = operands[1] if len(operands) > 1 else a
        match opcode:
            case "freeze" | "copy" | "expect" | "bitcast" | "addrspacecast" if a.bits == bits:
                return a
            case "ptrtoint" | "inttoptr" | "zext" | "sext" | "trunc" if a.object is not None and bits >= 32:
                return a._replace(bits=bits)
            case "zext" if "nneg" in flags and a.is_signed:
                return Word(a.term, bits, True, True)
            case "zext":
                return Word(self.unsigned(a), bits, True, True)
            case "sext":
                return Word(self.signed(a), bits, is_signed=True)
            case "trunc":
                return Word(self.number(a), bits, a.is_signed and "nsw" in flags, a.is_unsigned and "nuw" in flags)
            case "select":
                return self.select(self.test(a), b, operands[2])
            case "and" | "or" | "xor" if bits == 1:
                p, q = self.test(a), self.test(b)
                both = t.all([p, q]) if opcode == "and" else t.any([p, q]) if opcode == "or" else t.ite(p, t.not_(q), q)
                return self.boolean(both)
            case "not":
                return (
                    self.boolean(t.not_(self.test(a))) if bits == 1 else self._bitwise("xor", a, self._all_ones(bits))
                )
            case "or" if "disjoint" in flags:
                return self._arithmetic("add", a, b, ("nsw", "nuw"))
            case "and" | "or" | "xor" if a.term.trust and b.term.trust:
                return None  # Bits of data are mixed, as in a hash, and nothing would follow from that.
            case "and" | "or" | "xor":
                return self._bitwise(opcode, a, b)
            case "add" | "sub" | "mul":
                return self._arithmetic(opcode, a, b, flags)
            case "neg":
                return self._arithmetic("sub", Word(t.zero, bits), a, flags)
            case "mul24" | "mad" | "mad24":
                product = self._arithmetic("mul", a, b, ())
                return product if opcode == "mul24" else self._arithmetic("add", product, operands[2], ())
            case "shl":
                return self._arithmetic("mul", a, Word(self._power(b, bits), bits, True, True), flags)
            case "lshr":
                return Word(t.div(self.unsigned(a), self._power(b, bits)), bits, is_unsigned=True)
            case "ashr":
                return Word(t.div(self.signed(a), self._power(b, bits)), bits, is_signed=True)
            case "udiv" | "urem":
                divide = t.div if opcode == "udiv" else t.mod
                return Word(divide(self.unsigned(a), self.unsigned(b)), bits, is_unsigned=True)
            case "sdiv" | "srem":
                return Word(self._toward_zero(opcode, self.signed(a), self.signed(b), flags), bits, is_signed=True)
            case "smod" if self.signed(b).low > 0:
                return Word(t.mod(self.signed(a), self.signed(b)), bits, is_signed=True)
            case "abs":
                return Word(self._absolute(self.signed(a)), bits, is_unsigned=True)
            case "smin" | "smax" | "umin" | "umax":
                read = self.signed if opcode[0] == "s" else self.unsigned
                extreme = t.minimum if opcode.endswith("min") else t.maximum
                return Word(extreme(read(a), read(b)), bits, opcode[0] == "s", opcode[0] == "u")
            case "sclamp" | "uclamp":
                x, low, high = map(self.signed if opcode[0] == "s" else self.unsigned, operands[:3])
                return Word(t.minimum(t.maximum(x, low), high), bits, opcode[0] == "s", opcode[0] == "u")
            case "usub_sat":
                return Word(t.maximum(t.sub(self.unsigned(a), self.unsigned(b)), t.zero), bits, is_unsigned=True)
            case "smulhi" | "umulhi":
                read = self.signed if opcode[0] == "s" else self.unsigned
                return Word(t.div(t.mul(read(a), read(b)), t.constant(1 << bits)), bits)
            case "ubit_extract" if all(each.term.is_constant and each.term.low >= 0 for each in operands[1:3]):
                first, count = (t.constant(1 << min(each.term.low, bits)) for each in operands[1:3])
                return Word(t.mod(t.div(self.unsigned(a), first), count), bits, is_unsigned=True)
            case "clz" | "ctz" | "popcount":
                return Word(self._count(opcode, self.unsigned(a), a.bits), bits, is_unsigned=True)
        return None

    def _all_ones(self, bits: int) -> Word:
        return Word(self.t.constant(-1), bits, is_signed=True)

    def _arithmetic(self, opcode: str, a: Word, b: Word, flags: Collection[str]) -> Word:
        t = self.t
        apply = {"add": t.add, "sub": t.sub, "mul": t.mul}[opcode]
        if opcode == "add" and b.object is not None:
            a, b = b, a
        if opcode != "mul" and a.object is not None and b.object in (None, a.object):
            moved = apply(a.term, self.signed(b) if b.object is None else b.term)
            return Word(moved, a.bits, True, object=a.object if b.object is None else None)
        is_unsigned = "nuw" in flags and self._is_exact(a, False) and self._is_exact(b, False)
        if "nsw" in flags and not (is_unsigned and self.signed(a) is not a.term):
            term = apply(self.signed(a), self.signed(b))
            return Word(term, a.bits, True, is_unsigned and self.signed(b) is b.term)
        if "nuw" in flags:
            return Word(apply(self.unsigned(a), self.unsigned(b)), a.bits, is_unsigned=True)
        return Word(apply(self.number(a), self.number(b)), a.bits)

    def _bitwise(self, opcode: str, a: Word, b: Word) -> Word:
        t = self.t
        if a.term.is_constant and a.object is None:
            a, b = b, a
        if b.term.is_constant and b.object is None:
            # These hold for any term with the right low bits, and keep a signed one signed.
            x, y = self.number(a), self.signed(b)
            is_signed, is_unsigned = self._is_exact(a, True) or (opcode == "and" and y.low >= 0), False
        else:
            x, y, is_signed, is_unsigned = self.unsigned(a), self.unsigned(b), False, True
            x, y = (each if each.low >= 0 else t.mod(each, t.constant(1 << a.bits)) for each in (x, y))
        both = t.bitand(x, y)
        term = both if opcode == "and" else t.linear(0, [(1, x), (1, y), (-1 if opcode == "or" else -2, both)])
        return Word(term, a.bits, is_signed, is_unsigned)

    def _power(self, distance: Word, bits: int) -> Term:
        """A shift by more than the width gives nothing that may be used."""
        return self.t.pow2(self.t.mod(self.number(distance), self.t.constant(1 << (bits - 1).bit_length())))

    def _absolute(self, term: Term) -> Term:
        return self.t.maximum(term, self.t.scale(term, -1))

    def _toward_zero(self, opcode: str, a: Term, b: Term, flags: Collection[str]) -> Term:
        t, divisor = self.t, self._absolute(b)
        divide = t.div if opcode == "sdiv" else t.mod
        is_plain = t.true if "exact" in flags else t.le(t.zero, a)
        found = t.ite(is_plain, divide(a, divisor), t.scale(divide(t.scale(a, -1), divisor), -1))
        return found if opcode == "srem" else t.ite(t.le(t.zero, b), found, t.scale(found, -1))

    def _count(self, opcode: str, term: Term, bits: int) -> Term:
        t, places = self.t, [1 << n for n in range(bits)]
        if opcode == "clz":
            return t.linear(0, [(1, t.lt(term, t.constant(n))) for n in places])
        lows = [t.mod(term, t.constant(2 * n)) for n in places]
        if opcode == "ctz":
            return t.linear(0, [(1, t.eq(low, t.zero)) for low in lows])
        return t.linear(0, [(1, t.le(t.constant(n), low)) for n, low in zip(places, lows, strict=True)])
