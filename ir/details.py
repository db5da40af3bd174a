"""What an operation means, beyond what passes and writers need. Its words are those of `vocabulary.py`.

A `position` counts an instruction's operands from 0. All of it is optional: what a reader leaves out is not known.
"""

from typing import NamedTuple

from warplog.ir.types import Space

UNKNOWN_SIZE = -1


class Index(NamedTuple):
    """Adds the operand at `position`, which may be a constant, times `stride` bytes."""

    position: int
    stride: int


class Step(NamedTuple):
    """The result is an address in the same object as the operand at `base`."""

    base: int = 0
    offset: int | None = 0
    """None if the distance is not known."""
    indices: tuple[Index, ...] = ()


class Touch(NamedTuple):
    """A read or a write. An atomic update or a copy has one of each."""

    address: int
    """The position of a pointer, a descriptor or an image."""
    kind: str
    bytes: int = UNKNOWN_SIZE
    align: int = 1
    offset: int | None = 0
    """From the address to the first byte. None if that is not known."""
    indices: tuple[Index, ...] = ()
    space: Space | None = None
    """Where the address's type does not say."""
    condition: int | None = None
    """The position of a boolean, or a vector of them, that must be true."""
    stored: int | None = None
    """The position of the value that is written."""
    length: int | None = None
    """The position of the number of bytes."""


class Builtin(NamedTuple):
    """A value is this built-in; or, with an `offset`, it is the address of a record that holds it there in `bytes`."""

    name: str
    dimension: int = 0
    offset: int | None = None
    bytes: int = 0


class Fence(NamedTuple):
    scope: str
    space: Space


class Atomic(NamedTuple):
    operation: str
    ordering: str
    scope: str


class Detail(NamedTuple):
    """Of an operation. Instructions whose details differ, as by a constant operand, need operations of their own."""

    opcode: str | None = None
    """What users see in place of the operation's own, such as `fma` for a `call`."""
    flops: int | None = None
    """For each lane, where the opcode and the length of the result do not tell."""
    flags: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None
    """Of an integer result: signed and inclusive."""
    step: Step | None = None
    """A cast of a pointer needs none."""
    touches: tuple[Touch, ...] | None = None
    """All that it does to the program's memory. None: whatever its effects allow, unless it is a barrier or fence."""
    reads_more: bool = False
    """Than `touches` says, as `printf` does through the addresses that it is handed in memory."""
    access_properties: tuple[str, ...] = ()
    builtins: tuple[Builtin, ...] = ()
    barrier: str | None = None
    """Its scope. The memory that it orders is in `fences`."""
    barrier_properties: tuple[str, ...] = ()
    fences: tuple[Fence, ...] = ()
    atomic: Atomic | None = None


NO_DETAIL = Detail()
