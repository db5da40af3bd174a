"""One function's share of a file's relations, and its places in the terms that a reader knows."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from warplog import symbols
from warplog.corpus.status import own_instructions
from warplog.errors import RunError
from warplog.results.columns import Numbers, numbers
from warplog.results.file_view import FileView
from warplog.views.explain.quotes import Quotes

# What the first column of a relation holds, by its name.
_ENTITIES = {"header": "block", "latch": "block", "reader": "instruction"}


class SourceLine(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"line {self.line}"


class Listing:
    """The relations of one file, cut up by function. Each is sorted once, when first asked for."""

    def __init__(self, view: FileView) -> None:
        self.view = view
        self.names: list[str] = [str(name) for _, name in view.rows("function_name")]
        self.kernels = set(numbers(view.facts["kernel"], 0).tolist())
        self._sorted: dict[str, tuple[pa.Table, Numbers]] = {}

    def find(self, name: str) -> Code:
        first, *others = sorted(symbols.matching(name, self.names))
        if others:
            examples = f"{self.labels[first]} and {self.labels[others[0]]}"
            raise RunError(f"{len(others) + 1} functions fit '{name}', such as {examples}; say which is meant")
        return Code(self, self.names.index(first))

    def label(self, function: int) -> str:
        return self.labels[self.names[function]]

    @cached_property
    def labels(self) -> dict[str, str]:
        """What people read in place of each function's symbol."""
        return symbols.labels(self.names)

    def rows(self, relation: str, function: int) -> list[Any]:
        """Sorted. The first column decides which function a row belongs to."""
        if relation not in self._sorted:
            table = self.view.raw(relation)[relation]
            first = table.column_names[0]
            owners = self._owners[_ENTITIES.get(first, first)][numbers(table, 0)]
            order = np.argsort(owners, kind="stable")
            self._sorted[relation] = table.take(order), np.searchsorted(owners[order], np.arange(len(self.names) + 1))
        table, starts = self._sorted[relation]
        part = table.slice(starts[function], starts[function + 1] - starts[function])
        return sorted(zip(*(column.to_pylist() for column in part.columns), strict=True))

    def counts(self, entity: str) -> list[int]:
        """How many blocks or instructions each function has in the input."""
        owners, facts = self._owners[entity], self.view.facts
        if entity == "instruction":
            owners = owners[numbers(facts["instruction_operation"], 0)[own_instructions(facts)]]
        counts: list[int] = np.bincount(owners, minlength=len(self.names)).tolist()
        return counts

    @cached_property
    def quotes(self) -> Quotes:
        return Quotes(self.view)

    @cached_property
    def types(self) -> dict[Any, Any]:
        return dict(self.view.rows("type_name"))  # type: ignore[arg-type]

    @cached_property
    def _owners(self) -> dict[str, Numbers]:
        owners: dict[str, Numbers] = {"function": np.arange(len(self.names))}
        for entity, fact, parent, every in (
            ("block", "block_function", "function", "block_function"),
            ("instruction", "instruction_block", "block", "instruction_block"),
            ("region", "region", "block", "region"),
            ("value", "value_function", "function", "value_name"),
            ("unit", "unit", "value", "unit"),
        ):
            table = self.view.facts[fact]
            owners[entity] = np.full(numbers(self.view.facts[every], 0).max(initial=-1) + 1, -1)
            owners[entity][numbers(table, 0)] = owners[parent][numbers(table, 1)]
        return owners


class Code:
    """One function. Entities keep the numbers that they have in the file."""

    def __init__(self, listing: Listing, function: int) -> None:
        self.listing, self.function = listing, function
        self.file, self.name = listing.view.file, listing.names[function]
        self.is_kernel = function in listing.kernels
        self._pairs: dict[str, dict[int, Any]] = {}

    @property
    def label(self) -> str:
        return self.listing.label(self.function)

    def rows(self, relation: str) -> list[Any]:
        return self.listing.rows(relation, self.function)

    def pairs(self, relation: str) -> dict[int, Any]:
        """A relation of two columns, from the first to the second."""
        if relation not in self._pairs:
            self._pairs[relation] = dict(self.rows(relation))
        return self._pairs[relation]

    def block_name(self, block: int) -> str:
        return str(self.pairs("block_name")[block])

    def value_name(self, value: int) -> str:
        return str(self.pairs("value_name")[value])

    def type_name(self, value: int) -> str:
        return str(self.listing.types[self.pairs("value_type")[value]])

    def text(self, instruction: int) -> str:
        return str(self.pairs("instruction_text")[instruction]).strip()

    def block_of(self, instruction: int) -> int:
        return int(self.pairs("instruction_block")[instruction])

    def position(self, instruction: int) -> str:
        """Its block, and how many instructions come before it there."""
        block = self.block_of(instruction)
        return f"{self.block_name(block)}:{instruction - self.extents[block].start}"

    def is_phi(self, instruction: int) -> bool:
        return instruction < self.bodies[self.block_of(instruction)]

    @cached_property
    def definitions(self) -> set[tuple[int, int]]:
        """Each instruction with each value that it writes."""
        return set(self.rows("def"))

    @cached_property
    def extents(self) -> dict[int, range]:
        return {block: range(first, end) for block, first, _, end in self.rows("block_extent")}

    @cached_property
    def bodies(self) -> dict[int, int]:
        """The first instruction of each block that is not a phi."""
        return {block: body for block, _, body, _ in self.rows("block_extent")}

    @cached_property
    def successors(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {block: [] for block in self.extents}
        for block, successor in self.rows("succ"):
            found[block].append(successor)
        return found

    @cached_property
    def sources(self) -> dict[int, SourceLine]:
        """Compilers give a phi no line, so it takes that of the last of its operands' definitions that has one."""
        found = {instruction: SourceLine(file, line) for instruction, file, line, _ in self.rows("source_line")}
        if found:
            defined = {value: found[instruction] for instruction, value in self.rows("def") if instruction in found}
            for instruction, _, value in self.rows("operand"):
                if value in defined and self.is_phi(instruction):
                    found[instruction] = defined[value]
        return found

    def quote(self, line: SourceLine | None) -> str | None:
        """Its text, if the file that was compiled is at hand."""
        return self.listing.quotes.line(*line) if line else None

    def source_remarks(self) -> list[str]:
        return list(
            filter(None, map(self.listing.quotes.remark, sorted({line.file for line in self.sources.values()})))
        )

    def loops_around(self, block: int) -> list[int]:
        """Their headers, innermost first."""
        headers = [self.pairs("innermost_loop").get(block)]
        while headers[-1] is not None:
            headers.append(self.pairs("loop_parent").get(headers[-1]))
        return [header for header in headers if header is not None]

    @cached_property
    def loop_sources(self) -> dict[int, SourceLine]:
        """The branch that closes a loop has the line of its `for`; failing that, the header's first line will do."""
        found: dict[int, SourceLine] = {}
        for latch, header in self.rows("back_edge"):
            candidates = (*self.extents[latch][-1:], *self.extents[header])
            if line := next((self.sources[each] for each in candidates if each in self.sources), None):
                found.setdefault(header, line)
        return found
