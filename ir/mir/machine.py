"""What the reader must be told about a target, since MIR text names registers without saying which overlap.

A piece is 32 bits of a register. In a lane mask, as in LLVM's, bit 2n is the high half of piece n and bit 2n+1 the low.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from warplog.ir.details import NO_DETAIL, Detail
from warplog.ir.operations import Effect, Trait
from warplog.ir.types import Space

HIGH_HALF, LOW_HALF, WHOLE_PIECE = 0b01, 0b10, 0b11


class Fault(Exception):
    """Something wrong on the line being read; whoever knows the file and the line reports it."""


class Physical(NamedTuple):
    """One register of at most 32 bits."""

    bank: str
    weight: int = 1
    reserved: bool = False
    """Out of the allocator's hands, so LLVM keeps no live-in lists or flags for it."""
    survives_calls: bool = False
    """Whatever a register mask says."""
    bits: int = 32


class RegisterClass(NamedTuple):
    bank: str
    bits: int


class Behaviour(NamedTuple):
    """What is known of an instruction from its name."""

    opcode: str = "other"
    effects: frozenset[Effect] = frozenset()
    falls_through: bool = True
    predicated: bool = False
    """It may leave its destination as it was."""
    traits: frozenset[Trait] = frozenset()
    detail: Detail = NO_DETAIL


class Addressing(NamedTuple):
    """The operands of an access, counted among those that it reads."""

    space: Space
    """Unless a memory operand says otherwise."""
    address: int | None
    """None is a descriptor, which is the first scalar register."""
    data: int | None = None
    offsets: tuple[int, ...] | None = None
    """The immediates that are added to the address, if that is all that is."""
    properties: tuple[str, ...] = ()

    @property
    def is_image(self) -> bool:
        return "image" in self.properties


@dataclass(frozen=True, eq=False)
class Machine:
    """Each function answers None for a name that the target does not have."""

    architecture: str
    registers: Mapping[str, Physical]
    parts: Callable[[str], Sequence[tuple[str, int]] | None]
    """The `registers` that a physical name spans, lowest first, each with the halves that it takes."""
    register_class: Callable[[str], RegisterClass | None]
    register_banks: Mapping[str, str]
    """The bank of a register that has no class yet, by the name of LLVM's register bank."""
    pointer_bits: Callable[[int], int]
    subregister: Callable[[str], int | None]
    """The lane mask of a subregister index."""
    preserved: Mapping[str, frozenset[str]]
    """The `registers` that each named mask preserves."""
    reserving_keys: Sequence[str]
    """The entries of `machineFunctionInfo` that name registers set aside in that function."""
    behaviours: Sequence[tuple[str, Behaviour]]
    """By a pattern for the start of the instruction's name; the first match counts."""
    addressing: Sequence[tuple[str, Addressing | None]]
    """Likewise, for loads, stores and atomics."""
    spaces: Mapping[int, Space]
    """By LLVM's number."""
    scopes: Mapping[str, str]
    """By LLVM's `syncscope`."""
    access_bytes: Callable[[str], int | None]
    atomic_update: Callable[[str], str]
    """Both by the instruction's name."""
