"""Types, as far as analyses need them. A reader makes one object per distinct type, so `is` compares them."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

REGISTER_BITS = 32
UNKNOWN_OFFSET = -1


class TypeKind(StrEnum):
    VOID = "void"
    BOOL = "bool"
    INT = "int"
    FLOAT = "float"
    POINTER = "pointer"
    VECTOR = "vector"
    ARRAY = "array"
    STRUCT = "struct"
    HANDLE = "handle"  # images, samplers and other opaque objects
    OTHER = "other"


class Space(StrEnum):
    """Who shares a piece of memory."""

    PRIVATE = "private"
    SHARED = "shared"
    GLOBAL = "global"
    CONSTANT = "constant"
    GENERIC = "generic"  # may be any of the above
    INPUT = "input"
    OUTPUT = "output"


@dataclass(eq=False, slots=True)
class Type:
    name: str
    kind: TypeKind
    bits: int = 0
    """Width of a scalar, pointer or handle."""
    element: Type | None = None
    count: int = 0
    fields: tuple[Type, ...] = ()
    space: Space | None = None
    size: int = 0
    """Bytes in memory, padding included; 0 where the format gives no layout."""
    align: int = 1
    offsets: tuple[int, ...] = ()
    """Byte offset of each field; `UNKNOWN_OFFSET` behind one whose size is not known."""
    native: object = None
    is_specializable: bool = False
    """Whether the application can change its size. `size` and `count` are then defaults, which serve only estimates."""
    registers: int = field(init=False)
    """How many 32-bit registers one value fills. Vector elements are packed; each boolean counts one."""

    def __post_init__(self) -> None:
        if self.element is None:
            self.registers = sum(part.registers for part in self.fields) + -(-self.bits // REGISTER_BITS)
        elif self.kind is TypeKind.VECTOR and self.element.kind is not TypeKind.BOOL:
            self.registers = -(-self.count * self.element.bits // REGISTER_BITS)
        else:
            self.registers = self.count * self.element.registers

    @property
    def scalar(self) -> Type:
        """A vector's element, or the type itself."""
        return self.element if self.kind is TypeKind.VECTOR and self.element else self
