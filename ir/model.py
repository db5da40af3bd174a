"""The format-neutral model: modules, functions, blocks, instructions and values. Objects compare by identity.

A `repr` leaves out what leads to other blocks, since it would follow every path.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from warplog.ir.details import Builtin
from warplog.ir.operations import Operation
from warplog.ir.types import Space, Type


class ValueKind(StrEnum):
    ARGUMENT = "argument"
    RESULT = "result"
    REGISTER = "register"  # a machine register: written any number of times, in whole or in part
    CONSTANT = "constant"
    UNDEFINED = "undefined"
    GLOBAL = "global"


LOCAL_KINDS = frozenset({ValueKind.ARGUMENT, ValueKind.RESULT, ValueKind.REGISTER})


@dataclass(eq=False, slots=True)
class Unit:
    """A piece of a machine register that is always written as a whole."""

    name: str
    weight: int


class Variable(NamedTuple):
    space: Space
    bytes: int
    """0 if the launch gives the size."""
    initializer: Value | None = None


class ValueDetail(NamedTuple):
    """Of a constant, a global or an argument. The values that it names get facts too, though nothing reads them."""

    real: float | None = None
    elements: tuple[Value, ...] = ()
    base: Value | None = None
    """A constant address lies `offset` bytes past this one; None is a distance that is not known."""
    offset: int | None = 0
    variable: Variable | None = None
    specialization: int | None = None
    """The id of a specialization constant, or -1 if it is computed from others. It has no `literal`."""
    default: Value | None = None
    """The plain constant that it is unless the application says otherwise."""
    bounds: tuple[int, int] | None = None
    builtins: tuple[Builtin, ...] = ()

    def parts(self) -> list[Value]:
        others = (self.base, self.default, self.variable.initializer if self.variable else None)
        return [*self.elements, *filter(None, others)]


@dataclass(eq=False, slots=True)
class Value:
    name: str
    """As the input spells it. Empty for a new value, which the writer names."""
    type: Type
    kind: ValueKind = ValueKind.RESULT
    literal: int | None = None
    """The signed value of an integer constant; 0 or 1 for a boolean."""
    attributes: tuple[str, ...] = ()
    """Such as `noalias`, `readonly`, `uniform`, or a decoration."""
    units: tuple[Unit, ...] = ()
    """Of a register. Any other local value is a single unit."""
    bank: str | None = None
    """Where the format has already chosen one."""
    native: object = None
    detail: ValueDetail | None = None
    is_weightless: bool = False
    """It fills no register, as what machine instructions read straight from constant memory."""


class AccessKind(StrEnum):
    READ = "read"
    WRITE = "write"
    EARLY_WRITE = "early_write"  # a write that happens while the operands are still needed
    MAY_WRITE = "may_write"
    CLOBBER = "clobber"  # ends the old contents and supplies none


class Access(NamedTuple):
    """What an instruction does to one unit. A phi's read names its edge and the unit that it flows into."""

    kind: AccessKind
    unit: Unit
    predecessor: Block | None = None
    into: Unit | None = None


class Location(NamedTuple):
    file: str
    line: int
    column: int


@dataclass(eq=False, slots=True)
class Instruction:
    operation: Operation
    results: Sequence[Value]
    operands: list[Value]
    blocks: Sequence[Block] = field(default=(), repr=False)
    """A terminator's targets, or a phi's predecessors."""
    text: str = ""
    """As it was read; edits do not update it."""
    location: Location | None = None
    native: object = field(default=None, repr=False)
    accesses: Sequence[Access] = field(default=(), repr=False)
    """Exactly what happens to the units of the registers among `operands` and `results`."""

    @property
    def opcode(self) -> str:
        return self.operation.opcode

    @property
    def result(self) -> Value:
        (only,) = self.results
        return only


@dataclass(eq=False, slots=True)
class Block:
    name: str
    instructions: list[Instruction] = field(default_factory=list)
    """Phis first, the terminator last."""
    edges: list[Block] | None = field(default=None, repr=False)
    """The successors, where the format lists them apart from the terminator."""
    merge: Block | None = field(default=None, repr=False)
    continue_target: Block | None = field(default=None, repr=False)
    """With `merge`, the structure that the format declares at a header. These are not edges."""
    native: object = None

    @property
    def terminator(self) -> Instruction:
        return self.instructions[-1]

    @property
    def successors(self) -> list[Block]:
        """Each once, in the terminator's order."""
        return list(dict.fromkeys(self.instructions[-1].blocks if self.edges is None else self.edges))

    @property
    def phis(self) -> list[Instruction]:
        found = []
        for instruction in self.instructions:
            if instruction.operation.opcode == "phi":
                found.append(instruction)
            elif instruction.operation.opcode != "debug":
                break
        return found


class Target(NamedTuple):
    architecture: str
    """amdgcn, nvptx64, spirv, or the first part of another target triple."""
    processor: str = ""
    wave_size: int = 1


class Launch(NamedTuple):
    """How a kernel is started. None is what nothing says."""

    group_size: tuple[int, int, int] | None = None
    group_count: tuple[int, int, int] | None = None
    shared_bytes: int | None = None
    """Of dynamic shared memory."""


@dataclass(eq=False, slots=True)
class Function:
    """A function with a body. The first block is the entry."""

    name: str
    arguments: list[Value]
    blocks: list[Block]
    target: Target
    return_type: Type
    is_kernel: bool = False
    """Started by the device, not called: a kernel or a shader's entry point."""
    registers: list[Value] = field(default_factory=list)
    entry_units: list[Unit] = field(default_factory=list)
    """The units of `registers` that hold something when the function starts."""
    properties: dict[str, int] = field(default_factory=dict)
    """Such as `max_group_size`."""
    launch: Launch = field(default_factory=Launch)
    native: object = None

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions

    def predecessors(self) -> dict[Block, list[Block]]:
        found: dict[Block, list[Block]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for successor in block.successors:
                found[successor].append(block)
        return found


Entity = Function | Block | Instruction | Value | Unit | Type
