"""Runs the rules of one stratum, whose inputs are all computed."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from warplog.engine import core
from warplog.engine.embedded import rewrite, subsumption
from warplog.engine.embedded.arrays import recursion
from warplog.engine.embedded.arrays.rows import Array, Declined, distinct
from warplog.engine.embedded.arrays.steps import Runner
from warplog.engine.embedded.database import Database
from warplog.engine.embedded.statements import Query, Writer
from warplog.engine.embedded.table import Table, columns
from warplog.engine.evidence import RuleCost
from warplog.engine.relation import Relation

_PAIRS = "+pairs"


class Stratum:
    def __init__(self, database: Database, table: Callable[[str], Table], relations: Sequence[Relation]) -> None:
        self._database = database
        self._table = table
        self._relations = {relation.id: relation for relation in relations}

    def evaluate(self, rules: Sequence[core.Rule]) -> dict[str, Table]:
        relations = self._relations
        if not rules:
            return {id: Table.empty(len(relation.columns)) for id, relation in relations.items()}
        if not self._is_recursive(rules) and len(relations) == 1:
            (relation,) = relations.values()
            if "eqrel" in relation.qualifiers and not relation.subsumptions:
                return self._classes(relation, rules)
            if len(rules) == 1 and not relation.subsumptions and (original := rewrite.copied_relation(rules[0])):
                return {relation.id: self._database.share(self._table(original))}
        return self._fixpoint([*rules, *(rule for r in relations.values() for rule in rewrite.equivalence_rules(r))])

    def profile(self, rules: Sequence[core.Rule]) -> list[RuleCost]:
        """The time of a stratum is shared out by what each rule takes alone on the final tables."""
        started = time.process_time()
        self._database.drop(*self.evaluate(rules).values())
        whole = time.process_time() - started
        costs: dict[object, RuleCost] = {}
        written: dict[object, list[core.Rule]] = {}
        for rule in rules:
            written.setdefault((rule.relation, rule.location), []).append(rule)
        for place, alternatives in written.items():
            reads = {atom.relation for rule in alternatives for atom in core.atoms(rule.body)}
            keyed = {id for id in reads if self._table(id).keyed}
            first, started = alternatives[0], time.process_time()
            alone = [replace(rewrite.with_key(rule, keyed) if keyed else rule, relation="") for rule in alternatives]
            rows = self._count(alone)
            seconds = time.process_time() - started
            costs[place] = RuleCost(self._relations[first.relation], first.location, first.text, seconds, rows)
        scale = whole / (sum(cost.seconds for cost in costs.values()) or 1)
        return [replace(cost, seconds=cost.seconds * scale) for cost in costs.values() if cost.text]

    def _count(self, rules: Sequence[core.Rule]) -> int:
        try:
            found = Runner(self._database, self._table).union(rules)
            return len(distinct(found)[0]) if found else 0
        except Declined:
            query = self._writer(widens=True).fixpoint(rules, {"": len(rules[0].head)}).text
            return int(self._database.execute(f"SELECT count(*) FROM ({query})")[0][0])

    def _is_recursive(self, rules: Sequence[core.Rule]) -> bool:
        return any(atom.relation in self._relations for rule in rules for atom in core.atoms(rule.body))

    def _classes(self, relation: Relation, rules: Sequence[core.Rule]) -> dict[str, Table]:
        pairs = self._fixpoint(rules)[relation.id]
        closure = Stratum(self._database, lambda id: pairs if id == _PAIRS else self._table(id), [relation])
        classes = closure._fixpoint(rewrite.equivalence_closure(relation, _PAIRS))
        self._database.drop(pairs)
        return classes

    def _fixpoint(self, rules: Sequence[core.Rule]) -> dict[str, Table]:
        subsumptions = [rule for relation in self._relations.values() for rule in relation.subsumptions]
        rules = [rewrite.simplify(rule, self._relations) for rule in rules]
        reads = {atom.relation for rule in (*rules, *subsumptions) for atom in core.atoms(rule.body)}
        keyed_reads = {id for id in reads - self._relations.keys() if self._table(id).keyed}
        if keyed := bool(keyed_reads):
            rules = [rewrite.with_key(rule, keyed_reads | self._relations.keys()) for rule in rules]
            subsumptions = [rewrite.with_key(rule, keyed_reads | self._relations.keys()) for rule in subsumptions]
        widths = {id: len(relation.columns) + keyed for id, relation in self._relations.items()}

        def run(widens: bool) -> dict[str, Table]:
            writer = self._writer(widens)
            if subsumptions:
                return subsumption.evaluate(self._database, writer, rules, subsumptions, widths, keyed)
            return self._in_one_query(writer.fixpoint(rules, widths), widths, keyed)

        if not self._database.is_narrow:
            with contextlib.suppress(Declined):
                runner = Runner(self._database, self._table)
                if len(widths) == 1 and not (subsumptions or self._is_recursive(rules)):
                    return {id: self._held(runner.union(rules), width, keyed, True) for id, width in widths.items()}
                found = recursion.evaluate(runner, rules, subsumptions, widths)
                return {id: self._held(found[id], width, keyed, False) for id, width in widths.items()}
        import duckdb

        try:
            return run(widens=False)
        except (duckdb.OutOfRangeException, duckdb.ConversionException):
            return run(widens=True)

    def _held(self, found: Sequence[Array], width: int, keyed: bool, may_repeat: bool) -> Table:
        if not found or not len(found[0]):
            return Table.empty(width, keyed)
        return replace(self._database.hold(found, keyed, may_repeat), width=width)

    def _in_one_query(self, query: Query, widths: Mapping[str, int], keyed: bool) -> dict[str, Table]:
        widest = max(widths.values())
        table = self._database.create(query.text, widest, keyed, query.keys)
        if len(widths) == 1:
            return dict.fromkeys(widths, table)
        parts = {}
        for tag, (id, width) in enumerate(widths.items()):
            listed = ", ".join(columns(width)) if width else "0 AS c0"
            part = f"SELECT {listed} FROM {table.source} WHERE c{widest} = {tag}"
            parts[id] = self._database.create(part, width, keyed)
        self._database.drop(table)
        return parts

    def _writer(self, widens: bool) -> Writer:
        database = self._database
        return Writer(database.expressions(widens), lambda id: database.for_sql(self._table(id)), database)
