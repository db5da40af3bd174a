"""What constants and global variables hold."""

import re
import struct
from collections.abc import Sequence
from functools import cached_property

from warplog.ir.details import UNKNOWN_SIZE, Index, Step
from warplog.ir.llvm.outline import Outline
from warplog.ir.llvm.tokens import FLAGS, NAME, Tokens
from warplog.ir.llvm.types import TypeTable
from warplog.ir.model import Value, ValueDetail, ValueKind, Variable
from warplog.ir.spirv.threads import builtins_of
from warplog.ir.types import UNKNOWN_OFFSET, Space, Type, TypeKind

# The elements of a larger table get no facts, unless it holds addresses.
_MOST_BYTES = 512
_MOST_ELEMENTS = 1024
# With these, the initializer in this module may not be the one that the program starts with.
_UNSETTLED = frozenset({"external", "extern_weak", "weak", "linkonce", "common", "externally_initialized"})
_SAME_PLACE = frozenset({"addrspacecast", "bitcast", "ptrtoint", "inttoptr"})


def read_constant(tokens: Tokens, type_: Type, types: TypeTable) -> Value:
    start, word = tokens.at, tokens.peek()
    tokens.skip()
    if word in ("c", "dso_local_equivalent", "no_cfi"):
        tokens.skip()
    elif word[0].isalpha() and (tokens.peek() in ("(", "inrange") or tokens.peek() in FLAGS):
        _skip_to_operands(tokens)
        tokens.skip()
    return types.constant(type_, tokens.text(start))


def _skip_to_operands(tokens: Tokens) -> None:
    while tokens.peek() != "(":
        if tokens.take() == "inrange":
            tokens.skip()


def step_into(subject: Type, indices: Sequence[tuple[Type, int | None]], types: TypeTable) -> Step:
    """Of a getelementptr, given the type and the literal of each index."""
    offset, terms, current = 0, [], subject
    for position, (type_, literal) in enumerate(indices, 1):
        if type_.kind is not TypeKind.INT:
            return Step(offset=None)
        if position > 1 and current.kind is TypeKind.STRUCT:
            if literal is None or current.offsets[literal] == UNKNOWN_OFFSET:
                return Step(offset=None)
            offset, current = offset + current.offsets[literal], current.fields[literal]
            continue
        current = current if position == 1 else current.element or current
        if types.is_sized(current):
            terms.append(Index(position, current.size))
        elif literal != 0:
            return Step(offset=None)
    return Step(0, offset, tuple(terms))


def signed_bounds(text: str) -> tuple[int, int] | None:
    """Of a `range` attribute or node: pairs of a first number and one past the last, which may wrap."""
    width, numbers = re.search(r"\bi(\d+)", text), [int(each) for each in re.findall(r" (-?\d{1,40})\b", text)]
    if not (width and numbers) or len(numbers) % 2 or not 1 < int(width[1]) <= 64:
        return None
    half = 1 << int(width[1]) - 1
    pairs = [(low, high - 1 if high > -half else half - 1) for low, high in zip(*[iter(numbers)] * 2, strict=True)]
    lows, highs = zip(*pairs, strict=True)
    return (min(lows), max(highs)) if all(low <= high for low, high in pairs) else None


class Constants:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._types = outline, outline.types

    @cached_property
    def _globals(self) -> dict[str, str]:
        return {name: rest for gap in self._outline.gaps for name, rest in re.findall(rf"\n(@{NAME}) = (.*)", gap)}

    def describe_new(self) -> None:
        """Gives a `detail` to each constant that was made since the last call, and to those that it names."""
        while self._types.undescribed:
            value = self._types.undescribed.pop()
            value.detail = self._global(value) if value.kind is ValueKind.GLOBAL else self._constant(value)

    def _constant(self, value: Value) -> ValueDetail | None:
        text, type_ = value.name, value.type
        if type_.kind is TypeKind.FLOAT and (real := _real(text)) is not None:
            return ValueDetail(real=real)
        if text[0] in "<[{" or text == "zeroinitializer" or text.startswith("splat"):
            is_small = type_.kind is TypeKind.VECTOR or type_.size <= _MOST_BYTES
            is_wanted = "@" in text or (is_small and type_.count <= _MOST_ELEMENTS)
            return ValueDetail(elements=self._elements(value)) if is_wanted else None
        return self._expression(text) if "@" in text and not text.startswith('c"') else None

    def _elements(self, value: Value) -> tuple[Value, ...]:
        type_ = value.type
        if value.name == "zeroinitializer":
            parts = [type_.element] * type_.count if type_.element and self._types.is_sized(type_) else type_.fields
            return tuple(self._types.constant(part, _ZEROS.get(part.kind) or _zero(part)) for part in parts)
        tokens = Tokens(value.name)
        is_splat = tokens.accept("splat")
        if tokens.take() == "<" and type_.kind is TypeKind.STRUCT:
            tokens.take()
        elements = self._list(tokens)
        return tuple(elements * type_.count if is_splat and self._types.is_sized(type_) else elements)

    def _list(self, tokens: Tokens) -> list[Value]:
        found = []
        while tokens.peek() not in ("", "to", ")", "]", "}", ">"):
            found.append(read_constant(tokens, self._types.read(tokens), self._types))
            tokens.accept(",")
        return found

    def _expression(self, text: str) -> ValueDetail | None:
        tokens = Tokens(text)
        opcode = tokens.take()
        if "(" not in tokens.words or opcode in ("blockaddress", "ptrauth"):
            return None
        _skip_to_operands(tokens)
        tokens.take()
        if opcode == "getelementptr":
            subject = self._types.read(tokens)
            tokens.take()
            base, *indices = self._list(tokens)
            _, offset, terms = step_into(subject, [(each.type, each.literal) for each in indices], self._types)
            literals = [(indices[position - 1].literal, stride) for position, stride in terms]
            if offset is None or any(literal is None for literal, _ in literals):
                return ValueDetail(base=base, offset=None)
            return ValueDetail(base=base, offset=offset + sum((literal or 0) * stride for literal, stride in literals))
        operands = self._list(tokens)
        base = next(each for each in operands if "@" in each.name)
        if opcode == "add" and operands[1].literal is not None:
            return ValueDetail(base=base, offset=operands[1].literal)
        return ValueDetail(base=base, offset=0 if opcode in _SAME_PLACE else None)

    def _global(self, value: Value) -> ValueDetail | None:
        tokens = Tokens(self._globals.get(value.name, ""))
        while tokens.peek() not in ("", "global", "constant", "alias"):
            tokens.skip()
        is_settled = _UNSETTLED.isdisjoint(tokens.words[: tokens.at])
        if not (kind := tokens.take()):
            return None
        held = self._types.read(tokens)
        if kind == "alias":
            tokens.take()
            is_typed = tokens.peek() == "ptr"
            target = read_constant(tokens, self._types.read(tokens) if is_typed else value.type, self._types)
            return ValueDetail(base=target) if is_settled else None
        first = read_constant(tokens, held, self._types) if is_settled else None
        space = Space.GLOBAL if value.type.space in (None, Space.GENERIC) else value.type.space
        assert space
        size = held.size or (0 if space is Space.SHARED and held.name.startswith("[0 x") else UNKNOWN_SIZE)
        initializer = first if first and first.kind is not ValueKind.UNDEFINED else None
        builtins = builtins_of(value.name.removeprefix("@__spirv_BuiltIn"), held)
        return ValueDetail(variable=Variable(space, size, initializer), builtins=builtins)


_ZEROS = {TypeKind.BOOL: "false", TypeKind.INT: "0", TypeKind.POINTER: "null"}


def _zero(type_: Type) -> str:
    floats = {"half": "0xH0000", "bfloat": "0xR0000", "float": "0.000000e+00", "double": "0.000000e+00"}
    return floats.get(type_.name, "zeroinitializer")


def _real(text: str) -> float | None:
    """A float is written as the double of the same value, and a bfloat as the upper half of a float."""
    if found := re.fullmatch(r"0x([HR]?)([0-9A-F]+)", text):
        form, digits = {"": (">d", found[2].zfill(16)), "H": (">e", found[2]), "R": (">f", f"{found[2]}0000")}[found[1]]
        real: float = struct.unpack(form, bytes.fromhex(digits))[0]
        return real
    return float(text) if re.fullmatch(r"-?\d+\.\d+e[-+]\d+", text) else None
