"""A stratum with subsumption. Rows leave it again, so it is a loop of statements rather than one recursive query."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from warplog.engine import core
from warplog.engine.embedded.database import Database
from warplog.engine.embedded.statements import Writer, union_all
from warplog.engine.embedded.table import Table, columns


def evaluate(
    database: Database,
    writer: Writer,
    rules: Sequence[core.Rule],
    subsumptions: Sequence[core.Rule],
    widths: Mapping[str, int],
    keyed: bool,
) -> dict[str, Table]:
    """Follows Soufflé round by round, since a row that is dropped later may derive others first."""
    whole = {id: Table.empty(width, keyed) for id, width in widths.items()}

    def select(rule: core.Rule, *chosen: tuple[core.Atom, Table]) -> str:
        return writer.select(
            rule, lambda atom: next((t for other, t in chosen if other is atom), whole.get(atom.relation))
        )

    def dominated(id: str, rows: Table, *by: Table) -> list[str]:
        queries = []
        for rule in (rule for rule in subsumptions if rule.relation == id):
            lower, upper = core.atoms(rule.body[:2])
            pairs = replace(rule, head=(*rule.head, *(a for a in upper.arguments if a is not None)))
            names = columns(2 * widths[id])
            left, right = ", ".join(names[: widths[id]]), ", ".join(names[widths[id] :])
            for table in by if rows.rows and widths[id] else ():
                query = select(pairs, (lower, rows), (upper, table))
                queries.append(f"SELECT {left} FROM ({query}) WHERE row({left}) <> row({right})")
        return queries

    def create(id: str, queries: Sequence[str], less: Sequence[str]) -> Table:
        query = f"({union_all(queries)}) EXCEPT ({union_all(less)})" if less else union_all(queries)
        return database.create(query, widths[id], keyed)

    def everything(table: Table) -> str:
        return f"SELECT * FROM {table.source}"

    added: dict[str, Table] = {}
    while not added or any(table.rows for table in added.values()):
        derived: dict[str, list[str]] = {id: [everything(Table.empty(widths[id]))] for id in widths}
        for rule in rules:
            recursive = [atom for atom in core.atoms(rule.body) if atom.relation in widths]
            if added:
                derived[rule.relation] += [select(rule, (atom, added[atom.relation])) for atom in recursive]
            elif not recursive:
                derived[rule.relation].append(select(rule))
        new = {id: create(id, queries, [everything(whole[id])]) for id, queries in derived.items()}
        spent = [*added.values(), *new.values(), *whole.values()]
        added = {id: create(id, [everything(rows)], dominated(id, rows, rows, whole[id])) for id, rows in new.items()}
        whole = {
            id: create(id, [everything(rows), everything(added[id])], dominated(id, rows, added[id], rows))
            for id, rows in whole.items()
        }
        database.drop(*spent)
    database.drop(*added.values())
    return whole
