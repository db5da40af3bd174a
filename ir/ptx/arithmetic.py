"""Arithmetic, comparisons and conversions, spelt out in the plain opcodes.

Each function gives the values of the destination, or None for a variant that stays one opaque operation.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce

from warplog.ir.model import Value
from warplog.ir.ptx.emitter import CARRY, Emitter
from warplog.ir.ptx.mnemonics import Mnemonic, parts_of
from warplog.ir.ptx.syntax import Broken, Operand, Real, Register, Vector
from warplog.ir.ptx.types import BITS, BOOL, WORD, integer, is_float, named, width
from warplog.ir.types import Type

Results = Value | Sequence[Value] | None
Method = tuple[Callable[..., Results], tuple[int, ...]]
"""With the numbers of sources that it takes."""


class Spelling:
    """Of one mnemonic. Its methods take the sources, and `destination` where its shape matters."""

    def __init__(self, mnemonic: Mnemonic) -> None:
        self.mnemonic, self.head, self.has = mnemonic, mnemonic.head, mnemonic.has
        self.type, self.source = named(mnemonic.types[0]), named(mnemonic.types[-1])
        self.bits, self.is_signed = width(self.type), mnemonic.types[-1][0] == "s"
        self.sign = "s" if self.is_signed else "u"
        self.clamps = self.has("sat", "relu", "oob")

    # ---- Floats ----

    def floating(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        """With two types, all sources but the last are narrower."""
        values = [out.read(each, self.source) for each in sources[:-1]] + [out.read(sources[-1], self.type)]
        if self.source is not self.type:
            values[:-1] = [out.step("fpext", self.type, each) for each in values[:-1]]
        opcode = _OF_FLOATS[self.head][0]
        if self.head == "copysign":
            values.reverse()
        elif self.head in ("min", "max"):
            if self.has("abs"):
                return out.step("math", self.type, *values)
            return _joined(out, opcode, self.type, values)
        result = out.step(opcode, self.type, *values)
        return out.step("saturate" if self.has("sat") else "other", self.type, result) if self.clamps else result

    def classify(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        return out.step("fclass", BOOL, out.read(sources[0], self.type))

    # ---- Integers ----

    def direct(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        opcode = _OF_INTEGERS[self.head].replace("?", self.sign)
        result = out.step(opcode, self.type, *[out.read(each, self.type) for each in sources])
        return out.resized(result, 32) if self.head in ("popc", "clz") else result

    def invert(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        value = out.read(sources[0], self.type)
        if self.head == "cnot":
            return out.resized(out.compare("eq", value, 0), self.bits)
        return out.step("sub", self.type, 0, value) if self.head == "neg" else out.step("xor", self.type, value, -1)

    def multiply(self, out: Emitter, sources: Sequence[Operand]) -> Value:
        factors, bits = [out.read(each, self.type) for each in sources[:2]], self.bits
        is_short = self.head.endswith("24")
        if is_short:
            factors = [self._field(out, each, 0, 24) for each in factors]
        if not self.has("hi", "wide"):
            return out.step("mul", self.type, *factors)
        if bits == 64:
            return out.step(f"{self.sign}mulhi", self.type, *factors)
        double = integer(2 * bits)
        whole = out.step("mul", double, *[out.resized(each, 2 * bits, self.is_signed) for each in factors])
        if self.has("wide"):
            return whole
        return out.resized(out.step("lshr", double, whole, 16 if is_short else bits), bits)

    def add(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        """Also subtracts, and multiplies first. With `.cc`, the carry is a second result."""
        left = self.multiply(out, sources) if self.head.startswith("mad") else out.read(sources[0], self.type)
        type_ = integer(width(left.type))
        opcode = "sub" if self.head.startswith("sub") else "add"
        terms = [out.read(sources[-1], type_)]
        if self.head.endswith("c"):
            terms.append(out.resized(out.current(CARRY), type_.bits))
        carries = []
        for term in terms:
            total = out.step(opcode, type_, left, term)
            if self.has("cc"):
                carries.append(out.compare("ult", *((left, term) if opcode == "sub" else (total, left))))
            left = total
        return (left, _joined(out, "or", BOOL, carries)) if carries else left

    def distance(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        first, second, total = (out.read(each, self.type) for each in sources)
        high, low = (out.step(self.sign + end, self.type, first, second) for end in ("max", "min"))
        return out.step("add", self.type, out.step("sub", self.type, high, low), total)

    # ---- Bits ----

    def _shifted(self, out: Emitter, opcode: str, value: Value | int, amount: Value) -> Value:
        """Unlike the plain opcodes, PTX defines a shift by the width or more."""
        type_, last = self.type, self.bits - 1
        if amount.literal is not None:
            is_past = amount.literal % 2**32 > last
            if is_past and opcode != "ashr":
                return out.step("and", type_, value, 0)
            return out.step(opcode, type_, value, last if is_past else amount.literal)
        if opcode == "ashr":
            return out.step(opcode, type_, value, out.resized(out.step("umin", WORD, amount, last), self.bits))
        moved = out.step(opcode, type_, value, out.resized(amount, self.bits))
        return out.step("select", type_, out.compare("ule", amount, last), moved, 0)

    def shift(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        opcode = "shl" if self.head == "shl" else "ashr" if self.is_signed else "lshr"
        return self._shifted(out, opcode, out.read(sources[0], self.type), out.read(sources[1], WORD))

    def funnel(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        low, high, amount = (out.read(each, WORD) for each in sources)
        if amount.literal is not None and 0 < amount.literal < 32:
            left = amount.literal if self.has("l") else 32 - amount.literal
            return out.step("or", WORD, out.step("shl", WORD, high, left), out.step("lshr", WORD, low, 32 - left))
        result = out.step("fshl" if self.has("l") else "fshr", WORD, high, low, amount)
        if self.has("wrap"):
            return result
        return out.step("select", WORD, out.compare("ult", amount, 32), result, low if self.has("l") else high)

    def _field(self, out: Emitter, value: Value, start: int, length: int) -> Value:
        type_, bits = self.type, self.bits
        if not length or (start >= bits and not self.is_signed):
            return out.step("and", type_, value, 0)
        start = min(start, bits - 1)
        length = min(length, bits - start)
        if self.is_signed:
            return out.step("ashr", type_, out.step("shl", type_, value, bits - start - length), bits - length)
        return out.step("and", type_, out.step("lshr", type_, value, start) if start else value, 2**length - 1)

    def _mask(self, out: Emitter, length: Value) -> Value:
        return out.step("xor", self.type, self._shifted(out, "shl", -1, length), -1)

    def extract(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        _, start, length = sources
        if isinstance(start, int) and isinstance(length, int):
            return self._field(out, out.read(sources[0], self.type), start & 255, length & 255)
        if self.is_signed:
            return None
        first, count = (out.step("and", WORD, out.read(each, WORD), 255) for each in (start, length))
        moved = self._shifted(out, "lshr", out.read(sources[0], self.type), first)
        return out.step("and", self.type, moved, self._mask(out, count))

    def insert(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        type_, (start, length) = self.type, sources[2:]
        new, old = (out.read(each, type_) for each in sources[:2])
        mask: Value | int
        rest: Value | int
        if isinstance(start, int) and isinstance(length, int):
            first, mask = out.constant(WORD, start & 255), 2 ** (length & 255) - 1 << (start & 255)
            rest = ~mask
        else:
            first, count = (out.step("and", WORD, out.read(each, WORD), 255) for each in (start, length))
            mask = self._shifted(out, "shl", self._mask(out, count), first)
            rest = out.step("xor", type_, mask, -1)
        placed = out.step("and", type_, self._shifted(out, "shl", new, first), mask)
        return out.step("or", type_, out.step("and", type_, old, rest), placed)

    def extend(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        if not isinstance(length := sources[1], int):
            return None
        length = min(length % 2**32, 32) if self.has("clamp") else length & 31
        return self._field(out, out.read(sources[0], self.type), 0, length)

    def permute(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        """Compilers also take a byte out of a word this way."""
        _, filler, choices = sources
        if filler != 0 or not isinstance(choices, int) or choices & 0xCCCC != 0x4440 or self.mnemonic.words:
            return None
        return self._field(out, out.read(sources[0], WORD), 8 * (choices & 3), 8)

    def look_up(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        if not isinstance(table := sources[3], int):
            return None
        inputs = [out.read(each, WORD) for each in sources[:3]]
        # Any function of bits is an exclusive or of products. The first input is the highest bit of the table's index.
        terms: list[Value] = []
        for chosen in range(8):
            if sum(table >> row & 1 for row in range(8) if row & chosen == row) % 2:
                factors = [each for bit, each in zip((4, 2, 1), inputs, strict=True) if chosen & bit]
                terms.append(_joined(out, "and", WORD, factors or [out.constant(WORD, -1)]))
        result = _joined(out, "xor", WORD, terms or [out.constant(WORD, 0)])
        return (result, self._combined(out, out.compare("ne", result, 0), sources[4:])) if sources[4:] else result

    # ---- Comparisons ----

    def _test(self, out: Emitter, sources: Sequence[Operand]) -> Value | None:
        test = self.mnemonic.words[0] if self.mnemonic.words else ""
        if is_float(self.source):
            predicate = _FLOAT_TESTS.get(test)
        else:
            predicate = _INTEGER_TESTS.get(test, "").replace("?", self.sign)
        if not predicate:
            raise Broken(f"{self.mnemonic.text} names no comparison for its type")
        if self.source.element:
            return None
        left, right = out.read(sources[0], self.source), out.read(sources[1], self.source)
        return out.step("fcmp" if is_float(self.source) else "icmp", BOOL, left, right, predicate=predicate)

    def _combined(self, out: Emitter, test: Value, rest: Sequence[Operand]) -> Value:
        joining = [word for word in ("and", "or", "xor") if self.has(word)]
        if len(joining) != len(rest):
            raise Broken(f"{self.mnemonic.text} has the wrong number of operands")
        return out.step(joining[0], BOOL, test, out.read(rest[0], BOOL)) if rest else test

    def set_predicates(self, out: Emitter, destination: Operand, sources: Sequence[Operand]) -> Results:
        if not (test := self._test(out, sources)):
            return None
        first = self._combined(out, test, sources[2:])
        if isinstance(destination, Vector):
            return first, self._combined(out, out.step("xor", BOOL, test, 1), sources[2:])
        return first

    def set_value(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        if not (test := self._test(out, sources)):
            return None
        true = out.constant(self.type, Real(1.0, "1.0") if is_float(self.type) else -1)
        return out.step("select", self.type, self._combined(out, test, sources[2:]), true, 0)

    def choose(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        if self.head == "selp":
            test = out.read(sources[2], BOOL)
        else:
            opcode, predicate = ("fcmp", "oge") if is_float(self.source) else ("icmp", "sge")
            zero = out.constant(self.source, 0)
            test = out.step(opcode, BOOL, out.read(sources[2], self.source), zero, predicate=predicate)
        return out.step("select", self.type, test, out.read(sources[0], self.type), out.read(sources[1], self.type))

    # ---- Moves and conversions ----

    def move(self, out: Emitter, destination: Operand, sources: Sequence[Operand]) -> Results:
        (source,), type_ = sources, self.type
        if isinstance(source, Vector) and self.mnemonic.lanes > 1:
            return [out.read(each, type_) for each in source.parts]
        if isinstance(source, Vector):
            part, type_ = self._part(source), integer(self.bits)
            pieces = [out.resized(out.read(each, part), self.bits) for each in source.parts]
            pieces[1:] = [out.step("shl", type_, each, part.bits * at) for at, each in enumerate(pieces[1:], 1)]
            return _joined(out, "or", type_, pieces)
        if isinstance(destination, Vector):
            part, whole = self._part(destination), out.read(source, type_ := integer(self.bits))
            starts = range(0, self.bits, part.bits)
            return [out.resized(out.step("lshr", type_, whole, at) if at else whole, part.bits) for at in starts]
        if isinstance(source, Real) and source.bits == self.bits and not is_float(type_):
            type_ = named(f"f{self.bits}")
        value = out.read(source, type_)
        if isinstance(source, Register) and isinstance(destination, Register) and source.type != destination.type:
            own = named(destination.type)
            if width(own) == self.bits and is_float(own) != is_float(named(source.type)):
                return out.step("bitcast", own, value)
        return value

    def _part(self, parts: Vector) -> Type:
        if len(parts.parts) not in (1, 2, 4) or self.bits < 8 * len(parts.parts):
            raise Broken(f"{self.mnemonic.text} cannot move {len(parts.parts)} parts")
        return integer(self.bits // len(parts.parts))

    def convert(self, out: Emitter, sources: Sequence[Operand]) -> Results:
        type_, source = self.type, self.source
        if len(self.mnemonic.types) != 2 or len(sources) > 1 or type_.element or self.has("pack", "relu", "satfinite"):
            return None
        value, signs = out.read(sources[0], source), ["s" if each[0] == "s" else "u" for each in self.mnemonic.types]
        rounding = next((_ROUNDINGS[word] for word in self.mnemonic.words if word in _ROUNDINGS), None)
        if not is_float(source):
            if is_float(type_):
                return self._saturated(out, out.step(f"{signs[1]}itofp", type_, value))
            return out.resized(self._clamped(out, value) if self.clamps else value, self.bits, self.is_signed)
        if rounding and (is_float(type_) or rounding != "ftrunc"):
            value = out.step(rounding, source, value)
        if not is_float(type_):
            return out.step(f"fpto{signs[0]}i", type_, value)
        if self.bits != source.bits:
            value = out.step("fpext" if self.bits > source.bits else "fptrunc", type_, value)
        elif not rounding and not self.clamps:
            value = out.step("convert", type_, value)
        return self._saturated(out, value)

    def _saturated(self, out: Emitter, value: Value) -> Value:
        return out.step("saturate", self.type, value) if self.clamps else value

    def _clamped(self, out: Emitter, value: Value) -> Value:
        (low, high), (least, most) = map(_limits, self.mnemonic.types)
        if low > least:
            value = out.step("smax", self.source, value, low)
        return out.step(f"{self.sign}min", self.source, value, high) if high < most else value


def _joined(out: Emitter, opcode: str, type_: Type, values: Sequence[Value]) -> Value:
    return reduce(lambda left, right: out.step(opcode, type_, left, right), values)


def _limits(name: str) -> tuple[int, int]:
    count = 2 ** BITS[name]
    return (-count // 2, count // 2 - 1) if name[0] == "s" else (0, count - 1)


_ROUNDINGS = {"rni": "roundeven", "rzi": "ftrunc", "rmi": "floor", "rpi": "ceil"}
_ORDERS = ("eq", "ne", "lt", "le", "gt", "ge")
_FLOAT_TESTS = {"num": "ord", "nan": "uno"} | {test: f"o{test}" for test in _ORDERS}
_FLOAT_TESTS |= {f"{test}u": f"u{test}" for test in _ORDERS}
_INTEGER_TESTS = {"eq": "eq", "ne": "ne", "lo": "ult", "ls": "ule", "hi": "ugt", "hs": "uge"}
_INTEGER_TESTS |= {test: f"?{test}" for test in _ORDERS[2:]}

# With the numbers of sources that each may have.
_OF_FLOATS: dict[str, tuple[str, tuple[int, ...]]] = {
    **{name: (f"f{name}", (2,)) for name in ("add", "sub", "mul", "div")},
    **{name: (f"f{name}", (2, 3)) for name in ("min", "max")},
    **{name: (f"f{name}", (1,)) for name in ("abs", "neg")},
    **{name: (name, (1,)) for name in ("rcp", "sqrt", "rsqrt", "sin", "cos", "tanh")},
    **{"lg2": ("log2", (1,)), "ex2": ("exp2", (1,)), "copysign": ("copysign", (2,))},
    **dict.fromkeys(("fma", "mad"), ("fma", (3,))),
}
# A question mark is `s` or `u`, as the type says.
_OF_INTEGERS = {name: f"?{name}" for name in ("div", "rem", "min", "max")} | {
    **{name: name for name in ("add", "sub", "and", "or", "xor", "abs", "clz")},
    **{"popc": "popcount", "brev": "bit_reverse"},
}
_METHODS: dict[str, Method] = {
    name: (method, counts)
    for names, method, counts in (
        ("add sub div rem min max and or xor", Spelling.direct, (2,)),
        ("abs popc clz brev", Spelling.direct, (1,)),
        ("neg not cnot", Spelling.invert, (1,)),
        ("mul mul24", Spelling.multiply, (2,)),
        ("addc subc", Spelling.add, (2,)),
        ("mad madc mad24", Spelling.add, (3,)),
        ("sad", Spelling.distance, (3,)),
        ("shl shr", Spelling.shift, (2,)),
        ("shf", Spelling.funnel, (3,)),
        ("bfe", Spelling.extract, (3,)),
        ("bfi", Spelling.insert, (4,)),
        ("szext", Spelling.extend, (2,)),
        ("prmt", Spelling.permute, (3,)),
        ("lop3", Spelling.look_up, (4, 5)),
    )
    for name in names.split()
}
_OF_ANY_TYPE: dict[str, Method] = {
    "testp": (Spelling.classify, (1,)),
    "setp": (Spelling.set_predicates, (2, 3)),
    "set": (Spelling.set_value, (2, 3)),
    "selp": (Spelling.choose, (3,)),
    "slct": (Spelling.choose, (3,)),
    "mov": (Spelling.move, (1,)),
    "cvt": (Spelling.convert, (1, 2, 3)),
}

Speller = Callable[[Emitter, Sequence[Operand]], Results]


@lru_cache(maxsize=4096)
def speller_of(text: str) -> Speller | None:
    """What spells out an instruction with this mnemonic, given all its operands."""
    mnemonic = parts_of(text)
    if not mnemonic.is_familiar or not mnemonic.types or mnemonic.spaces:
        return None
    spelling, head = Spelling(mnemonic), mnemonic.head
    if head in _OF_ANY_TYPE:
        method, counts = _OF_ANY_TYPE[head]
    elif head in _OF_FLOATS and is_float(spelling.type):
        method, counts = Spelling.floating, _OF_FLOATS[head][1]
    elif head in _METHODS and not (spelling.clamps or is_float(spelling.type) or mnemonic.types[0].endswith("x2")):
        method, counts = _METHODS["addc" if head in ("add", "sub") and mnemonic.has("cc") else head]
    else:
        return None
    takes_destination = head in ("setp", "mov")

    def spell(out: Emitter, operands: Sequence[Operand]) -> Results:
        if len(operands) - 1 not in counts:
            raise Broken(f"{text} takes {' or '.join(str(count + 1) for count in counts)} operands")
        if takes_destination:
            return method(spelling, out, operands[0], operands[1:])
        return method(spelling, out, operands[1:])

    return spell
