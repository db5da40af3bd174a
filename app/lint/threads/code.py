"""A module's relations, looked up by their first column."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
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
        seconds = self._columns[0] if self._columns else self._keys
        self._firsts = dict(zip(reversed(self._keys), reversed(seconds), strict=True))
        self.one: Callable[..., Any] = self._firsts.get
        """The second column of a key's first row, or else a default."""

    def __getitem__(self, key: int) -> list[tuple[Any, ...]]:
        if key not in self._firsts:
            return []
        rows = self._span(key)
        return list(zip(*[column[rows] for column in self._columns], strict=True))

    def __contains__(self, key: int) -> bool:
        return key in self._firsts

    def __iter__(self) -> Iterator[int]:
        return reversed(self._firsts)

    def each(self, key: int) -> list[Any]:
        """The second column."""
        return list(self._columns[0][self._span(key)]) if key in self._firsts else []

    def _span(self, key: int) -> slice:
        first = bisect_left(self._keys, key)
        return slice(first, bisect_right(self._keys, key, first))


class Block(NamedTuple):
    function: int
    position: int
    loop: int
    end: int
    opcode: str


class Code(dict[str, Rows]):
    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self.by = cache(lambda relation, column: Rows(tables[relation], column))
        self.loops_around = cache(self._loops_around)
        self._doomed: dict[int, bool] = {}

    def __missing__(self, relation: str) -> Rows:
        self[relation] = self.by(relation, 0)
        return self[relation]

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

    def _loops_around(self, block: int) -> list[int]:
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
        return short(self["subjects.name"].one(value, "").strip('"')).rpartition("::")[2]
