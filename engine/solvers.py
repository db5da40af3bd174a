"""Relations whose rows a Python function finds from those of others. To Soufflé they are inputs."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from warplog.engine.activity import announce
from warplog.engine.errors import EngineError
from warplog.engine.program import Program
from warplog.engine.relation import Relation, listed

if TYPE_CHECKING:
    import pyarrow as pa

Solver = Callable[[Mapping[str, "pa.Table"]], Mapping[str, Iterable[Sequence[object]]]]
"""From one key's tables, by name, to the rows of each relation that it fills."""


def attach(program: Program, solver: str, fills: Sequence[Relation], reads: Sequence[str]) -> None:
    """Make `solver`, a function's dotted name, the source of some input relations. It is imported when first needed."""
    sources = tuple(program.relation(name).id for name in reads)
    for relation in fills:
        relation.solver, relation.is_input = solver, False
        relation.reads = sources
    if not set(program.behind(sources)).isdisjoint(fills):
        raise EngineError(f"{fills[0].location}: the solver of {listed(fills)} reads what depends on its own answers")


def solve(fills: Sequence[Relation], given: Mapping[str, pa.Table], keys: int | None) -> dict[str, pa.Table]:
    """The tables of the relations that share one solver, by id."""
    import pyarrow as pa

    from warplog.engine import tables

    announce(f"while solving for {listed(fills)}", is_solving=True)
    solver: Solver = pkgutil.resolve_name(fills[0].solver)
    pieces = {name: [rows] if keys is None else tables.by_key(rows, keys) for name, rows in given.items()}
    found: dict[str, dict[tuple[object, ...], None]] = {relation.name: {} for relation in fills}
    for key in range(1 if keys is None else keys):
        for name, rows in solver({name: each[key] for name, each in pieces.items()}).items():
            found[name].update(dict.fromkeys((key, *row) for row in rows))
    announce("")

    def table(relation: Relation) -> pa.Table:
        rows = found[relation.name]
        owners, *cells = list(zip(*rows, strict=True)) or [()] * (1 + len(relation.columns))
        types = [tables.ARROW_TYPES[column.kind] for column in relation.columns]
        arrays = [pa.array(column, type) for column, type in zip(cells, types, strict=True)]
        return tables.build(relation, arrays, len(rows), None if keys is None else owners)

    return {relation.id: table(relation) for relation in fills}
