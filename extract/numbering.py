"""Dense numbers for the entities of a module."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, count, islice
from operator import attrgetter
from typing import Any, Generic, TypeVar

import numpy as np

from warplog.ir.listing import Column, Listing, Lists, column, up_to
from warplog.ir.model import Block, Entity, Function, Instruction, Unit, Value
from warplog.ir.operations import Operation
from warplog.ir.types import Type

T = TypeVar("T")


class Index(Generic[T]):
    """Distinct items, numbered in the order in which they first came."""

    def __init__(self, items: Iterable[T]) -> None:
        self.items = list(items)

    @cached_property
    def number(self) -> dict[T, int]:
        """Made on demand: instructions are the most numerous, and are seldom looked up."""
        return dict(zip(self.items, count()))

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __getitem__(self, number: int) -> T:
        return self.items[number]

    def of(self, items: Iterable[T]) -> Column:
        return column(map(self.number.__getitem__, items))

    def add(self, items: Iterable[T]) -> Column:
        """Like `of`, and numbers those that are new in the same pass."""
        number = defaultdict(count(len(self.items)).__next__, zip(self.items, count()))
        found = column(map(number.__getitem__, items))
        number.default_factory = None
        self.items, self.number = list(number), number
        return found

    def all(self) -> Column:
        return up_to(len(self.items))


class Numbering:
    """A value is local when its number is below `local_count`.

    Given the `listing` that a reader made in place of instructions, `instructions` and `values` stay empty.
    """

    def __init__(self, functions: Iterable[Function], listing: Listing | None = None) -> None:
        self.functions = Index(functions)
        self.blocks = Index(chain.from_iterable(function.blocks for function in self.functions))
        self.instructions: Index[Instruction] = Index(())
        self.values: Index[Value] = Index(())
        self.listing = listing = self._with_constant_parts(listing or self._list_model())
        self.local_count = int(listing.local_counts.sum())
        self.operations = Index(listing.operations)
        subjects = (operation.subject for operation in self.operations if operation.subject)
        self.types = Index(_with_parts(chain(listing.types, subjects)))
        # Pieces are numbered after the values, since any other unit takes its value's number.
        pieces = (unit for function in self.functions for register in function.registers for unit in register.units)
        self.pieces: dict[Unit, int] = dict(zip(pieces, count(len(listing.value_types))))

    def _list_model(self) -> Listing:
        bodies = [[each for each in block.instructions if each.operation.opcode != "debug"] for block in self.blocks]
        block_lengths = column(map(len, bodies))
        instructions = self.instructions = Index(chain.from_iterable(bodies))
        results, operands, blocks = (_each(name, instructions)() for name in ("results", "operands", "blocks"))
        owned = self._local_values(block_lengths, results)
        values = self.values = Index(chain(*owned))
        if any(function.registers for function in self.functions):
            written = values.of(chain.from_iterable(results))
        else:  # Each is written once, and they were numbered in that order.
            is_result = np.ones(len(values), bool)
            for function, first in zip(self.functions, np.cumsum([0, *map(len, owned)]).tolist(), strict=False):
                is_result[first : first + len(function.arguments)] = False
            written = values.all()[is_result]
        read = values.add(chain.from_iterable(operands))
        operations, types = Index[Operation](()), Index[Type](())
        instruction_operations = operations.add(map(attrgetter("operation"), instructions))
        value_types = types.add(map(attrgetter("type"), values))
        return Listing(
            operations=operations.items,
            types=types.items,
            values=values.number,
            local_counts=column(map(len, owned)),
            block_lengths=block_lengths,
            instruction_operations=instruction_operations,
            results=Lists(column(map(len, results)), written),
            operands=Lists(column(map(len, operands)), read),
            blocks=Lists(column(map(len, blocks)), self.blocks.of(chain.from_iterable(filter(None, blocks)))),
            texts=_each("text", instructions),
            locations=_each("location", instructions),
            value_types=value_types,
            value_names=_each("name", values),
        )

    def _with_constant_parts(self, listing: Listing) -> Listing:
        """Numbers the values that only others name, such as the elements of a vector."""
        known, parts = listing.values, dict[Value, int]()
        pending = list(filter(attrgetter("detail"), known))
        while pending:
            named = (part for value in pending if value.detail for part in value.detail.parts())
            pending = list(dict.fromkeys(part for part in named if part not in known and part not in parts))
            parts.update(zip(pending, count(len(listing.value_types) + len(parts))))
        if not parts:
            return listing
        if self.values:
            self.values.add(parts)
        types, names = Index(listing.types), listing.value_names
        value_types = np.concatenate([listing.value_types, types.add(part.type for part in parts)])
        return replace(
            listing,
            values={**known, **parts},
            types=types.items,
            value_types=value_types,
            value_names=lambda: [*islice(names(), len(listing.value_types)), *(part.name for part in parts)],
        )

    def shared_values(self) -> Iterator[tuple[Value, int]]:
        """Those that are not local, with their numbers."""
        values = self.listing.values
        return islice(values.items(), len(values) - (len(self.listing.value_types) - self.local_count), None)

    def _local_values(self, block_lengths: Column, results: list[Sequence[Value]]) -> list[list[Value]]:
        """For each function, given the results of each instruction."""
        lengths, pending = iter(block_lengths.tolist()), iter(results)
        owned = []
        for function in self.functions:
            written = chain.from_iterable(islice(pending, sum(islice(lengths, len(function.blocks)))))
            values = chain(function.arguments, function.registers, written)
            owned.append(list(dict.fromkeys(values) if function.registers else values))
        return owned

    def find(self, entity: Entity) -> int | None:
        match entity:
            case Value():
                return self.listing.values.get(entity)
            case Instruction():
                return self.instructions.number.get(entity)
            case Unit():
                return self.pieces.get(entity)
            case Block():
                return self.blocks.number.get(entity)
            case Type():
                return self.types.number.get(entity)
            case Function():
                return self.functions.number.get(entity)


def _each(attribute: str, items: Iterable[object]) -> Callable[[], list[Any]]:
    return lambda: list(map(attrgetter(attribute), items))


def _with_parts(types: Iterable[Type]) -> list[Type]:
    found = list(dict.fromkeys(types))
    seen = set(found)
    for type_ in found:
        for part in (*type_.fields, type_.element):
            if part and part not in seen:
                seen.add(part)
                found.append(part)
    return found
