"""All that a transform may ask of a format."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from warplog.ir.model import Block, Function, Instruction, Value
from warplog.ir.types import Type


class Inexpressible(Exception):
    """What is asked for has types that do not fit, or that the module cannot compute with."""


class Dialect(Protocol):
    """Makes new instructions for one module. The caller places them; the writer names their results."""

    @property
    def declares_structure(self) -> bool:
        """Whether headers must name their `merge` and `continue_target` blocks."""

    @property
    def has_poison(self) -> bool:
        """Whether a value can be poison, which spoils all that is computed from it."""

    def boolean(self) -> Type: ...

    def integer(self, bits: int) -> Type: ...

    def constant(self, type_: Type, literal: int) -> Value: ...

    def number(self, type_: Type, literal: int | float) -> Value:
        """An integer, a boolean or a float, in every element if `type_` is a vector. May raise `Inexpressible`."""

    def booleans_for(self, type_: Type) -> Type:
        """What comparing two values of `type_` gives."""

    def compute(self, opcode: str, type_: Type, operands: Sequence[Value], predicate: str = "") -> list[Instruction]:
        """Any arithmetic, comparison, select or cast of numbers, with no flags. The last instruction gives a `type_`.

        May raise `Inexpressible`.
        """

    def zero(self, type_: Type) -> Value:
        """A defined filler, where an undefined one could be read."""

    def undefined(self, type_: Type) -> Value: ...

    def allows_phi(self, type_: Type) -> bool: ...

    def jump(self, target: Block) -> Instruction: ...

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> Instruction: ...

    def switch(self, selector: Value, default: Block, cases: Sequence[tuple[int, Block]]) -> Instruction: ...

    def unreachable(self) -> Instruction: ...

    def phi(self, type_: Type, incoming: Sequence[tuple[Value, Block]]) -> Instruction: ...

    def compare(self, predicate: str, left: Value, right: Value) -> Instruction:
        """Of integers."""

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Instruction: ...

    def shuffle(self, first: Value, second: Value, elements: Sequence[int]) -> list[Instruction]:
        """The last instruction gives the result. The vectors may differ in width; -1 is an undefined element."""

    def clone(self, instruction: Instruction) -> Instruction:
        """The same operation on the same operands, with new results."""

    def copy_location(self, source: Instruction, made: Instruction) -> None:
        """Give `made` the place in the source that `source` has."""

    def intersect_flags(self, kept: Instruction, removed: Instruction) -> None:
        """Weaken `kept` so that it promises no more than `removed`, which has the same signature, did."""

    def why_frozen(self, function: Function) -> str | None:
        """What in `function` forbids any rewriting, if something does."""


@runtime_checkable
class ByteAddressing(Dialect, Protocol):
    """A dialect in which local memory is plain bytes."""

    def frame(self, pointer: Type, size: int, align: int) -> Instruction:
        """Allocates `size` bytes where `pointer` points."""

    def offset(self, base: Value, distance: int) -> Instruction:
        """The address `distance` bytes past `base`, within the same allocation."""

    def forget_aliasing(self, instruction: Instruction) -> None:
        """Drop every promise about which other accesses the memory that it touches is safe from."""


class Steering(Protocol):
    """Instructions that compute nothing, and keep a back end from undoing an edit. None: not for this type."""

    def anchor(self, value: Value) -> Instruction | None:
        """Reads `value`, which must therefore have been computed by this point."""

    def fence(self) -> Instruction:
        """Nothing is scheduled across it."""

    def opaque_copy(self, value: Value, bank: str) -> Instruction | None:
        """A copy in `bank` that is made here on every visit, and that no optimizer sees through."""

    def scalar_copy(self, value: Value) -> Instruction | None:
        """A copy in the scalar bank of a value that all lanes share."""

    def is_only_called(self, function: Function) -> bool:
        """Whether the module's direct calls are the only way into `function`, and no optimizer may merge two."""


@runtime_checkable
class Steerable(Protocol):
    """A dialect that knows the ways of some back end."""

    def steering(self, function: Function) -> Steering | None: ...
