"""What an instruction does, apart from its operands.

Every reader maps its own instructions onto the opcodes of `vocabulary.py`, which lists their operands. The elements of
a shufflevector (-1 for an undefined one) and the path of an extractvalue or insertvalue are `immediates`. One more
opcode, `debug`, holds values that a debugger may show; those are never uses, and never exported as facts.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum

from warplog.ir.details import NO_DETAIL, Detail
from warplog.ir.types import Type


class Effect(StrEnum):
    """An operation with none of these is a pure function of its operands."""

    READS = "reads"
    WRITES = "writes"  # memory, or any other state that outlives the instruction
    VOLATILE = "volatile"  # or atomic: its order and number matter
    CONVERGENT = "convergent"  # depends on which lanes run it together
    BARRIER = "barrier"
    TRAPS = "traps"  # undefined for some operands, so it must not run where it did not before
    ALLOCATES = "allocates"
    CONTROL = "control"  # ends a block
    PINNED = "pinned"  # may be removed when unused, but not merged, copied or moved
    UNKNOWN = "unknown"


class Trait(StrEnum):
    """What else is known of an operation."""

    COMMUTATIVE = "commutative"  # in its first two operands
    VARYING = "varying"  # the result may differ between lanes, whatever the operands
    UNIFORM = "uniform"  # the result is the same in all lanes, whatever the operands
    INVARIANT = "invariant"  # reads memory that never changes
    INTRINSIC = "intrinsic"  # a call that becomes instructions, not a jump
    UNLISTED = "unlisted"  # missing from our tables, so the worst is assumed
    RELAXED = "relaxed"  # may be fused, reassociated or approximated, so two copies can differ in some bits
    BORROWS = "borrows"  # uses the addresses among its operands only to reach memory, and keeps none
    RETURNS_TWICE = "returns_twice"  # control may come back to it by a way that is no edge
    ASSUMED_SIZE = "assumed_size"  # allocates a type whose size depends on a target that the module does not name
    IMPLIED = "implied"  # no instruction of the input: a step of one, or something that SSA form needs
    LIFETIME_START = "lifetime_start"
    LIFETIME_END = "lifetime_end"


@dataclass(frozen=True, eq=False, slots=True)
class Operation:
    """Shared by all the instructions that differ only in their operands."""

    opcode: str
    """Its form, by which passes and writers know it. An intrinsic is a `call`, whatever `detail` names it."""
    mnemonic: str
    """The format's own name for it."""
    effects: frozenset[Effect] = frozenset()
    traits: frozenset[Trait] = frozenset()
    signature: Hashable = None
    """Equal for operations that give equal results on equal operands, once flags are intersected. None: unique."""
    callee: str | None = None
    predicate: str | None = None
    """Of a comparison: eq, ne, slt, ult, oeq and so on."""
    address: int | None = None
    """Which operand is the address that is read or written."""
    subject: Type | None = None
    """What an alloca holds, what a getelementptr indexes into, or the pointer that a machine access goes through."""
    align: int = 0
    immediates: tuple[int, ...] = ()
    native: object = None
    detail: Detail = NO_DETAIL
