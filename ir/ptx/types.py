"""PTX's types and constants in the model. Types have LLVM's names, so that a rule may name one for both formats."""

import struct
from contextlib import suppress
from functools import cache
from math import copysign, inf

from warplog.ir.model import Value, ValueDetail, ValueKind
from warplog.ir.ptx.constants import signed
from warplog.ir.ptx.syntax import Real, Register, Variable
from warplog.ir.types import Space, Type, TypeKind

_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float", "tf32": "float", "f64": "double"}
BITS = {
    "pred": 1,
    **{f"{kind}{bits}": bits for kind in "bsu" for bits in (8, 16, 32, 64)},
    **dict.fromkeys(("f16", "bf16"), 16),
    **dict.fromkeys(("f32", "tf32", "f16x2", "bf16x2", "s16x2", "u16x2"), 32),
    **dict.fromkeys(("f64", "f32x2", "texref", "samplerref", "surfref"), 64),
    "b128": 128,
}
SPACES = {
    "global": Space.GLOBAL,
    "shared": Space.SHARED,
    "const": Space.CONSTANT,
    "local": Space.PRIVATE,
    "generic": Space.GENERIC,
    "tex": Space.GLOBAL,
}
_NUMBERS = {Space.GLOBAL: 1, Space.SHARED: 3, Space.CONSTANT: 4, Space.PRIVATE: 5}
_PACKING = {"half": "e", "float": "f", "double": "d"}

VOID = Type("void", TypeKind.VOID)


def _scalar(name: str, kind: TypeKind, bits: int, space: Space | None = None) -> Type:
    size = -(-bits // 8)
    return Type(name, kind, bits, space=space, size=size, align=size)


@cache
def integer(bits: int) -> Type:
    return _scalar(f"i{bits}", TypeKind.BOOL if bits == 1 else TypeKind.INT, bits)


BOOL, BYTE, WORD = integer(1), integer(8), integer(32)


@cache
def pointer(space: Space, bits: int) -> Type:
    name = ("ptr" if bits == 64 else f"ptr{bits}") + (f" addrspace({_NUMBERS[space]})" if space in _NUMBERS else "")
    return _scalar(name, TypeKind.POINTER, bits, space)


@cache
def vector(element: Type, count: int) -> Type:
    size = count * element.size
    return Type(f"<{count} x {element.name}>", TypeKind.VECTOR, element=element, count=count, size=size, align=size)


@cache
def array(element: Type, count: int) -> Type:
    name, size = f"[{count} x {element.name}]", count * element.size
    return Type(name, TypeKind.ARRAY, element=element, count=count, size=size, align=element.align)


@cache
def named(name: str) -> Type:
    if name.endswith("x2") and name[:-2] in _FLOATS:
        return vector(named(name[:-2]), 2)
    if name == "tf32":
        return named("f32")
    return _scalar(_FLOATS[name], TypeKind.FLOAT, BITS[name]) if name in _FLOATS else integer(BITS[name])


def type_of(place: Register | Variable) -> Type:
    """A struct is declared as bytes. As a parameter, it travels in words."""
    if isinstance(place, Register) or place.count is None:
        return named(place.type)
    if place.space == "param" and BITS[place.type] == 8 and place.count % 4 == 0:
        return array(WORD, place.count // 4)
    return array(named(place.type), place.count)


def width(type_: Type) -> int:
    return type_.bits or 8 * type_.size


def is_float(type_: Type) -> bool:
    return type_.scalar.kind is TypeKind.FLOAT


class Constants:
    """One value for each constant of a module."""

    def __init__(self) -> None:
        self._values: dict[tuple[Type, int | str | None], Value] = {}

    def undefined(self, type_: Type) -> Value:
        if (type_, None) not in self._values:
            self._values[type_, None] = Value("undef", type_, ValueKind.UNDEFINED)
        return self._values[type_, None]

    def of(self, type_: Type, literal: int | Real) -> Value:
        """An integer stands for its bits, whatever the type."""
        key = type_, literal if isinstance(literal, int) else literal.text
        if key not in self._values:
            bits = 1 if type_ is BOOL and literal else _bits(type_, literal)
            self._values[key] = self._values.get((type_, bits)) or _constant(type_, bits)
            self._values[type_, bits] = self._values[key]
        return self._values[key]

    def retyped(self, value: Value, type_: Type) -> Value:
        return self.of(type_, value.native) if isinstance(value.native, int) else self.undefined(type_)


def _bits(type_: Type, literal: int | Real) -> int:
    size = width(type_)
    if isinstance(literal, int):
        return signed(literal, size)
    if literal.bits == size or (literal.bits and not is_float(type_)):
        return signed(int(literal.text[2:], 16), size)
    code, packed = {16: "<e", 32: "<f"}.get(size, "<d"), b""
    with suppress(OverflowError):
        packed = struct.pack(code, literal.number)
    if type_.name == "bfloat":
        return _bits(named("f32"), literal) >> 16
    return signed(int.from_bytes(packed or struct.pack(code, copysign(inf, literal.number)), "little"), size)


def _constant(type_: Type, bits: int) -> Value:
    size = width(type_)
    value = Value(str(bits), type_, ValueKind.CONSTANT, native=bits)
    if type_.kind in (TypeKind.INT, TypeKind.BOOL):
        value.literal = bits
    elif is_float(type_):
        raw = bits.to_bytes(size // 8, "big", signed=True)
        value.name = {"float": "0f", "double": "0d"}.get(type_.name, "0x") + raw.hex().upper()
        if type_.kind is TypeKind.FLOAT:
            code = _PACKING.get(type_.name)
            value.detail = ValueDetail(real=struct.unpack(f">{code or 'f'}", raw if code else raw + b"\0\0")[0])
    return value
