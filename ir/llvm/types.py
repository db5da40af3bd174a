"""LLVM's types and constants, laid out by the module's data layout."""

import re
from collections.abc import Mapping
from operator import mod

from warplog.ir.llvm.tokens import Tokens
from warplog.ir.model import Value, ValueKind
from warplog.ir.types import UNKNOWN_OFFSET, Space, Type, TypeKind

FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}
_OTHER_TYPES = frozenset({"void", "ptr", "label", "token", "metadata", "x86_amx", "target"})
_INTEGER = re.compile(r"i\d+")
# Alignments in bits that hold unless the data layout says otherwise (LangRef, "Data Layout").
_DEFAULT_LAYOUT = "p0:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:8"


def starts_type(word: str) -> bool:
    return word[:1] in "%<[{" or word in _OTHER_TYPES or word in FLOAT_BITS or bool(_INTEGER.fullmatch(word))


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


class TypeTable:
    def __init__(self, layout: str, named: Mapping[str, str], spaces: Mapping[int, Space]) -> None:
        self.named = named
        self._has_layout = bool(layout)
        self._unsized: set[Type] = set()
        self._spaces = spaces
        self._types: dict[str, Type] = {}
        self._constants: dict[tuple[Type, str], Value] = {}
        self.undescribed: list[Value] = []
        """The constants that may yet need a `detail`."""
        self._aligns: dict[str, int] = {}
        self._pointers: dict[int, tuple[int, int]] = {}
        for entry in f"{_DEFAULT_LAYOUT}-{layout}".split("-"):
            if found := re.match(r"p[a-z]*(\d*):(\d+):(\d+)", entry):
                self._pointers[int(found[1] or 0)] = int(found[2]), int(found[3]) // 8
            elif found := re.match(r"([ifv]\d+|a)0?:(\d+)", entry):
                self._aligns[found[1]] = int(found[2]) // 8

    def of(self, text: str) -> Type:
        known = self._types.get(text)
        if known is None:
            known = self._types[text] = self._build(text)
        return known

    def read(self, tokens: Tokens) -> Type:
        start, first = tokens.at, tokens.peek()
        tokens.skip()
        if first == "target" or tokens.accept("addrspace"):
            tokens.skip()
        return self.of(first if tokens.at == start + 1 else tokens.text(start))

    def vector_like(self, shape: Type, element: Type) -> Type:
        """`element`, or a vector of it if `shape` is a vector."""
        if shape.element is None or shape.kind is not TypeKind.VECTOR:
            return element
        return self.of(f"{shape.name.removesuffix(shape.element.name + '>')}{element.name}>")

    def constant(self, type_: Type, text: str) -> Value:
        known = self._constants.get((type_, text))
        if known is None:
            known = self._constants[type_, text] = Value(text, type_, ValueKind.CONSTANT)
            if text in ("undef", "poison"):
                known.kind = ValueKind.UNDEFINED
            elif text[0] == "@":
                known.kind = ValueKind.GLOBAL
            elif text in ("true", "false"):
                known.literal = int(text == "true")
            elif type_.kind is TypeKind.INT and text[-1].isdigit() and len(text) < 100:
                known.literal = int(text)
            if known.literal is None and known.kind is not ValueKind.UNDEFINED:
                self.undescribed.append(known)
        return known

    def constant_texts(self) -> list[str]:
        """Every constant that has been an operand, as it is spelt."""
        return [text for _, text in self._constants]

    def is_sized(self, type_: Type) -> bool:
        return type_ not in self._unsized

    def is_size_assumed(self, type_: Type) -> bool:
        """With no layout, sizes are LLVM's defaults. Only that of a type with no pointer and no padding is certain."""
        return not self._has_layout and type_.size > 0 and not _natural_alignment(type_)

    def _build(self, name: str) -> Type:
        tokens = Tokens(self.named.get(name, name))
        word = tokens.take()
        if word == "ptr":
            space = int(tokens.words[3]) if tokens.peek() == "addrspace" else 0
            bits, align = self._pointers.get(space, self._pointers[0])
            where = self._spaces.get(space, Space.GENERIC)
            size = _round_up(bits, 8 * align) // 8
            return Type(name, TypeKind.POINTER, bits, space=where, size=size, align=align, native=space)
        if word in FLOAT_BITS:
            return self._sized(Type(name, TypeKind.FLOAT, FLOAT_BITS[word]), "f", FLOAT_BITS[word])
        if _INTEGER.fullmatch(word):
            bits = int(word[1:])
            listed = sorted(int(key[1:]) for key in self._aligns if key[0] == "i")
            align = self._aligns[f"i{next((width for width in listed if width >= bits), listed[-1])}"]
            kind = TypeKind.BOOL if bits == 1 else TypeKind.INT
            return Type(name, kind, bits, size=_round_up(bits, 8 * align) // 8, align=align)
        if word == "{" or (word == "<" and tokens.accept("{")):
            return self._struct(name, tokens, packed=word == "<")
        if word in ("<", "["):
            scalable = tokens.accept("vscale") and tokens.accept("x")
            count, _ = int(tokens.take()), tokens.take()
            element = self.read(tokens)
            if word == "[":
                size = count * element.size
                array = Type(name, TypeKind.ARRAY, element=element, count=count, size=size, align=element.align)
                return self._without_size(array) if element in self._unsized else array
            vector = Type(name, TypeKind.VECTOR, element=element, count=count)
            return self._without_size(vector) if scalable else self._sized(vector, "v", count * element.bits)
        if word == "target":
            return self._without_size(Type(name, TypeKind.HANDLE, self._pointers[0][0]))
        return self._without_size(Type(name, TypeKind.VOID if word == "void" else TypeKind.OTHER))

    def _without_size(self, type_: Type) -> Type:
        type_.size = 0
        self._unsized.add(type_)
        return type_

    def _sized(self, type_: Type, letter: str, bits: int) -> Type:
        type_.align = self._aligns.get(f"{letter}{bits}") or 1 << (-(-bits // 8) - 1).bit_length()
        type_.size = _round_up(bits, 8 * type_.align) // 8
        return type_

    def _struct(self, name: str, tokens: Tokens, packed: bool) -> Type:
        fields, offsets, end = [], [], 0
        while tokens.peek() != "}":
            fields.append(field := self.read(tokens))
            offsets.append(end if packed else _round_up(end, field.align))
            end = offsets[-1] + field.size
            tokens.accept(",")
        align = 1 if packed else max(1, self._aligns["a"], *(field.align for field in fields))
        struct = Type(name, TypeKind.STRUCT, fields=tuple(fields), size=_round_up(end, align), align=align)
        first_unsized = next((at for at, field in enumerate(fields) if field in self._unsized), len(fields))
        known = max(first_unsized, 1)
        struct.offsets = (*offsets[:known], *[UNKNOWN_OFFSET] * (len(fields) - known))
        return self._without_size(struct) if first_unsized < len(fields) else struct


def _natural_alignment(type_: Type) -> int:
    """The most that any target asks of a type that needs no padding even then; 0 for any other type."""
    if type_.kind is TypeKind.ARRAY and type_.element:
        return _natural_alignment(type_.element)
    if type_.kind is TypeKind.STRUCT:
        aligns = list(map(_natural_alignment, type_.fields))
        is_dense = all(aligns) and type_.size == sum(field.size for field in type_.fields)
        widest = max(aligns, default=1)
        fits = is_dense and not any(map(mod, (*type_.offsets, type_.size), (*aligns, widest)))
        return widest if fits else 0
    bits = 8 if type_.kind is TypeKind.BOOL else type_.scalar.bits * max(type_.count, 1)
    is_number = type_.scalar.kind is not TypeKind.POINTER
    return type_.size if is_number and bits == 8 * type_.size and bits.bit_count() == 1 else 0
