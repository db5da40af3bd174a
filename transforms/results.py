"""The shipped relations over one snapshot of a module, with model objects in place of numbers."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Generator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import pyarrow as pa

from warplog.engine import Program
from warplog.extract import Facts
from warplog.ir import Function

T = TypeVar("T")
Row = tuple[Any, ...]


class Question(NamedTuple):
    relations: tuple[str, ...]
    analyses: Sequence[Results]


Reading = Generator[Question, None, T]
"""Work that reads relations. Whoever drives it adds their rows to the analyses, and then lets it go on."""


def fetch(relations: Sequence[str], *analyses: Results) -> Reading[None]:
    if lacking := [each for each in analyses if not all(map(each.has, relations))]:
        for each in lacking:
            each.require_depth(relations)
        yield Question(tuple(relations), lacking)


class Results:
    def __init__(self, program: Program, facts: Facts) -> None:
        self._program, self._numbering = program, facts.numbering
        self.facts, self._too_deep = facts.tables, facts.too_deep
        self.size = len(facts.numbering.instructions.items)
        self._rows: dict[str, list[Row]] = {}

    def given(self, **relations: Sequence[Row]) -> Results:
        """The same snapshot, with these rows in place of what the facts or the rules say of those relations."""
        tables: dict[str, pa.Table] = {}
        for name, rows in relations.items():
            cells = [
                [each if isinstance(each, int | str) else self._numbering.find(each) for each in row] for row in rows
            ]
            tables[name] = pa.table(
                {
                    column.name: pa.array(
                        [row[at] for row in cells], pa.string() if column.kind == "symbol" else pa.int64()
                    )
                    for at, column in enumerate(self._program.relation(name, base=True).columns)
                }
            )
        together = ChainMap(tables, cast(dict[str, pa.Table], self.facts))
        return Results(self._program, Facts(together, self._numbering, self._too_deep))

    def require_depth(self, relations: Sequence[str]) -> None:
        """The rules for structure take loops of any depth, so `structurize` has no such limit."""
        if self._too_deep and any(each.id == "loop_contains" for each in self._program.behind(relations)):
            raise self._too_deep

    def add(self, relation: str, table: pa.Table) -> None:
        if not table.num_columns or not table.num_rows:
            self._rows[relation] = [()] * table.num_rows
            return
        numbering = self._numbering
        entities: Mapping[str, Sequence[object]] = {
            "Function": numbering.functions.items,
            "Block": numbering.blocks.items,
            "Instruction": numbering.instructions.items,
            "Value": numbering.values.items,
            "Type": numbering.types.items,
            "Operation": numbering.operations.items,
        }
        table = table.sort_by([(name, "ascending") for name in table.column_names])
        columns = []
        for column, cells in zip(self._program.relation(relation, base=True).columns, table.columns, strict=True):
            numbers: list[Any] = cells.to_pylist()
            items = entities.get(column.type)
            columns.append(numbers if items is None else [items[each] if each >= 0 else None for each in numbers])
        self._rows[relation] = list(zip(*columns, strict=True))

    def has(self, relation: str) -> bool:
        return relation in self._rows

    def rows(self, relation: str) -> Sequence[Row]:
        """Sorted by number, with model objects for entities and None for -1. Regions and units stay numbers."""
        return self._rows[relation]

    def by_function(self, relation: str) -> dict[Function, list[Row]]:
        """Of a relation whose first column is a function: the rest of each row."""
        found: dict[Function, list[Row]] = {}
        for row in self.rows(relation):
            found.setdefault(row[0], []).append(row[1:])
        return found
