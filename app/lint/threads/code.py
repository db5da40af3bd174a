"""A module's relations, looked up by their first column."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from warplog.symbols import short

NO_LOOP = -1


class Rows:
    """Sorted, so that nothing depends on the engine's order. Most rows are never asked for, so they stay in columns."""

    def __init__(self, table: pa.Table, key: int = 0) -> None:
        table = table.select([key, *(each for each in range(table.num_columns) if each != key)])
        table = table.sort_by([(name, "ascending") for name in table.column_names])
        self._keys, *self._columns = (np.asarray(column).tolist() for column in table.columns)

    def __getitem__(self, key: int) -> list[tuple[Any, ...]]:
        first = bisect_left(self._keys, key)
        rows = slice(first, bisect_right(self._keys, key, first))
        return list(zip(*[column[rows] for column in self._columns], strict=True))

    def __contains__(self, key: int) -> bool:
        first = bisect_left(self._keys, key)
        return first < len(self._keys) and self._keys[first] == key

    def __iter__(self) -> Iterator[int]:
        return iter(dict.fromkeys(self._keys))

    def each(self, key: int) -> list[Any]:
        """The second column."""
        first = bisect_left(self._keys, key)
        return list(self._columns[0][first : bisect_right(self._keys, key, first)])

    def one(self, key: int, default: Any = None) -> Any:
        first = bisect_left(self._keys, key)
        return self._columns[0][first] if first < len(self._keys) and self._keys[first] == key else default


class Block(NamedTuple):
    function: int
    position: int
    loop: int
    end: int
    opcode: str


class Code:
    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self._tables = tables
        self._rows: dict[tuple[str, int], Rows] = {}
        self._doomed: dict[int, bool] = {}

    def __getitem__(self, relation: str) -> Rows:
        return self.by(relation, 0)

    def by(self, relation: str, column: int) -> Rows:
        if (relation, column) not in self._rows:
            self._rows[relation, column] = Rows(self._tables[relation], column)
        return self._rows[relation, column]

    @cached_property
    def blocks(self) -> dict[int, Block]:
        rows = self["symbolic.block"]
        return {block: Block(*rows[block][0]) for block in rows}

    @cached_property
    def members(self) -> dict[tuple[int, int], list[int]]:
        """For a function and a loop of it, the blocks that lie directly in that and the headers of its inner loops."""
        found: dict[tuple[int, int], list[int]] = {}
        for block, facts in sorted(self.blocks.items(), key=lambda item: item[1].position):
            found.setdefault((facts.function, facts.loop), []).append(block)
            if facts.loop == block:
                found.setdefault((facts.function, self.parent(block)), []).append(block)
        return found

    def parent(self, header: int) -> int:
        parent: int = self["natural_loop_parent"].one(header, NO_LOOP)
        return parent

    def loops_around(self, block: int) -> list[int]:
        """From the innermost outwards, and last `NO_LOOP`."""
        found = [self.blocks[block].loop]
        while found[-1] != NO_LOOP:
            found.append(self.parent(found[-1]))
        return found

    def is_doomed(self, block: int) -> bool:
        """Whether every way from it ends in a trap, as after a failed assertion."""
        if not self._doomed:
            for each, facts in sorted(self.blocks.items(), key=lambda item: -item[1].position):
                ways = [self._doomed.get(successor, False) for _, successor, _ in self["symbolic.way"][each]]
                self._doomed[each] = facts.opcode == "unreachable" or (bool(ways) and all(ways))
        return self._doomed[block]

    def marks(self, instruction: int) -> list[str]:
        return self["symbolic.mark"].each(instruction)

    def given(self, instruction: int, role: str) -> int | None:
        return dict(self["symbolic.given"][instruction]).get(role)

    def name(self, value: int) -> str:
        """As the source calls it, if that is known."""
        written = self["source_name"].one(value) or self["value_name"].one(value, "").lstrip("@%").strip('"')
        if re.fullmatch(r"(.*_param_)?\d+", written):
            return next((f"argument {place + 1}" for _, place in self.by("argument", 2)[value]), f"%{written}")
        name = short(written).rpartition("::")[2]
        # OpenCL's shared arrays are named `kernel.array`.
        function, _, own = name.partition(".")
        return str(own if own and self.by("function_name", 1).each(function) else name)  # type: ignore[arg-type]
