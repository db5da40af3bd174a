"""Decides what to compute and when, and keeps each computed relation as a table."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Generator, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from warplog.engine import core, tables
from warplog.engine.activity import announce
from warplog.engine.embedded import codec, rewrite, stratum
from warplog.engine.embedded.database import Database
from warplog.engine.embedded.table import Table
from warplog.engine.evidence import Absence, Derivation, RuleCost, Value
from warplog.engine.inputs import Inputs
from warplog.engine.language.inlining import unfold
from warplog.engine.relation import Relation, listed
from warplog.engine.strata import strata

_KEPT_BYTES = 16 << 20
_LARGE_BYTES = _KEPT_BYTES // 32
_OWN_ROWS, _FACTS = "+input", "+facts"


class Evaluator:
    def __init__(self, inputs: Inputs, threads: int, checked_bits: int | None) -> None:
        """A signed result must fit `checked_bits`. With None it wraps."""
        self._inputs = inputs
        self._database = Database(threads, checked_bits)
        self._tables: dict[str, Table] = {}
        self._strata: dict[str, tuple[str, ...]] = {}
        self._parent: Evaluator | None = None
        self._fresh_bytes = 0
        """Of the large tables that were computed since others were last dropped."""
        self._batched = (inputs.keys or 0) > 1
        if self._batched:
            self._tables[rewrite.KEYS] = self._database.hold([np.arange(inputs.keys or 0)], keyed=False)

    def extend(self, inputs: Inputs) -> Evaluator:
        extended = copy.copy(self)
        extended._inputs, extended._parent, extended._strata = inputs, self, {}
        extended._tables = {id: table for id, table in self._tables.items() if id == rewrite.KEYS}
        return extended

    def close(self) -> None:
        if self._parent is None:
            self._database.close()

    def evaluate(self, wanted: Sequence[Relation]) -> list[pa.Table]:
        results = []
        for index, relation in enumerate(wanted):
            self._table(relation.id, goals=[later.id for later in wanted[index:]])
            results.append(self._export(relation))
        announce("")
        return results

    def why(self, relation: Relation, row: Sequence[Value | None], key: int) -> Derivation | Absence:
        from warplog.engine.embedded import misses, provenance
        from warplog.engine.embedded.probe import Probe

        probe = Probe(self._database, self._inputs.program.definitions, self._table, key)
        with self._database.blame(f"while explaining '{relation.name}'"):
            pattern = [None if v is None else probe.word(v, c) for v, c in zip(row, relation.columns, strict=True)]
            with contextlib.closing(probe):
                if (found := probe.find(relation, pattern)) is None:
                    return misses.absence(probe, relation, pattern)
                return provenance.derive(probe, relation, found, self._own_rows)

    def profile(self, wanted: Iterable[Relation]) -> list[RuleCost]:
        costs = []
        definitions = self._inputs.program.definitions
        computed = {relation.id: self._table(relation.id) for relation in wanted}
        for ids in strata(computed, lambda id: self._used(definitions[id])):
            relations = [definitions[id] for id in sorted(ids)]
            if not self._inputs.is_given(relations[0]):
                with self._blame(relations):
                    costs += stratum.Stratum(self._database, self._table, relations).profile(self._live(relations))
        return costs

    def _used(self, relation: Relation) -> list[str]:
        return [id for id in self._inputs.reads(relation.id) if self._is_computed(id)]

    def _live(self, relations: Sequence[Relation]) -> list[core.Rule]:
        search = self._live_rules(relations)
        try:
            while True:
                self._table(next(search))
        except StopIteration as end:
            rules: list[core.Rule] = end.value
            return rules

    def _is_computed(self, id: str) -> bool:
        return id in self._owner(id)._tables

    def _owner(self, id: str) -> Evaluator:
        """The oldest evaluator whose rows for this relation are still right."""
        owner = self
        while id not in owner._tables and owner._parent and id not in owner._inputs.changed:
            owner = owner._parent
        return owner

    def _table(self, id: str, goals: Sequence[str] = ()) -> Table:
        """Computes it if need be. Each task on the stack pauses to name a relation that it needs first.

        With `goals`, all that the caller still wants, large tables that they no longer need are dropped on the way.
        """
        if id in (owner := self._owner(id))._tables:
            return owner._tables[id]
        tasks = [(owner, id, owner._compute(id))]
        while tasks:
            asking, current, task = tasks[-1]
            if (needed := next(task, None)) is None:
                tasks.pop()
                if goals and (size := asking._tables[current].bytes) > _LARGE_BYTES:
                    self._fresh_bytes += size
                    if self._fresh_bytes > _KEPT_BYTES // 2:
                        self._release(goals)
            elif needed not in (provider := asking._owner(needed))._tables:
                tasks.append((provider, needed, provider._compute(needed)))
        return owner._tables[id]

    def _release(self, goals: Sequence[str]) -> None:
        """Results are kept for later calls only up to a budget. One that is dropped is computed again if asked for."""
        self._fresh_bytes = 0
        large = [
            (table.bytes, id, owner)
            for owner in self._lineage()
            for id, table in owner._tables.items()
            if table.bytes > _LARGE_BYTES and "+" not in id
        ]
        if sum(size for size, *_ in large) <= _KEPT_BYTES:
            return
        behind = self._inputs.program.behind(goals, lambda r: self._is_computed(r.id) or self._inputs.is_given(r))
        needed = {relation.id for relation in behind}
        spare = [entry for entry in large if entry[1] not in needed and len(entry[2]._strata.get(entry[1], ())) < 2]
        while sum(size for size, *_ in spare) > _KEPT_BYTES:
            _, id, owner = spare.pop(0)
            self._database.drop(owner._tables.pop(id))

    def _lineage(self) -> list[Evaluator]:
        return [*self._parent._lineage(), self] if self._parent else [self]

    def _compute(self, id: str) -> Iterator[str]:
        definitions = self._inputs.program.definitions
        if self._inputs.is_given(definitions[id]):
            with self._blame([definitions[id]]):
                self._tables[id] = self._import(definitions[id])
            return
        if id not in self._strata:
            unknown = strata([id], lambda each: [read for read in self._inputs.reads(each) if read not in self._strata])
            self._strata |= {member: ids for ids in unknown for member in ids}
        relations = [definitions[member] for member in sorted(self._strata[id])]
        with self._database.blame(what := _computing(relations)):
            if rules := (yield from self._live_rules(relations)):
                announce(what)
            self._tables |= stratum.Stratum(self._database, self._table, relations).evaluate(rules)

    def _blame(self, relations: Sequence[Relation]) -> contextlib.AbstractContextManager[None]:
        return self._database.blame(_computing(relations))

    def _live_rules(self, relations: Sequence[Relation]) -> Generator[str, None, list[core.Rule]]:
        """The rules that might match, once their inputs are computed.

        An empty relation ends the work on a rule, so whatever only dead rules read is never computed.
        """
        members = {relation.id for relation in relations}

        def inline_rules(id: str) -> Sequence[core.Rule] | None:
            inline = self._inputs.program.definitions.get(id)
            if not inline or "inline" not in inline.qualifiers or id in members or id in inline.reads:
                return None
            is_plain = not (inline.is_input or inline.subsumptions or "eqrel" in inline.qualifiers)
            return inline.rules if is_plain and not self._inputs.is_given(inline) else None

        unfolded = (part for r in relations for rule in self._rules(r) for part in unfold(rule, inline_rules))
        waiting = [(rewrite.with_constants(rule), [a.relation for a in core.atoms(rule.body)]) for rule in unfolded]
        live: list[core.Rule] = []
        while True:
            barren = members - {rule.relation for rule in live}
            if not (ready := [rule for rule, reads in waiting if barren.isdisjoint(reads)]):
                break
            waiting = [(rule, reads) for rule, reads in waiting if not barren.isdisjoint(reads)]
            for rule in ready:
                if (yield from self._might_match(rule, members)):
                    live.append(rewrite.without_negations(rule, lambda id: not self._table(id).rows))
        for relation in relations if live else ():
            yield from (
                a.relation for rule in relation.subsumptions for a in core.atoms(rule.body) if a.relation not in members
            )
        return live

    def _might_match(self, rule: core.Rule, members: set[str]) -> Generator[str, None, bool]:
        required = [atom for atom in rewrite.required_atoms(rule.body) if atom.relation not in members]
        others = [atom.relation for atom in core.atoms(rule.body) if atom.relation not in members]
        for atom in sorted(required, key=lambda atom: not self._is_cheap(atom.relation)):
            yield atom.relation
            table = self._table(atom.relation)
            if not table.rows or not self._database.may_match(table, atom.arguments):
                return False
        yield from others
        return True

    def _is_cheap(self, id: str) -> bool:
        return self._is_computed(id) or not self._inputs.reads(id)

    def _rules(self, relation: Relation) -> list[core.Rule]:
        """Its rules, with its input rows and its plain facts each as a table that one rule copies."""
        rules = list(relation.rules)
        copied = [self._own_rows(relation)] if relation.is_input else []
        facts = list(filter(rewrite.is_fact, rules))
        if len(facts) > 1 and relation.columns:
            rules = [rule for rule in rules if not rewrite.is_fact(rule)]
            copied.append(relation.id + _FACTS)
            self._tables[relation.id + _FACTS] = self._facts(facts)
        names = tuple(column.name for column in relation.columns)
        atoms = [core.Atom(id, names, relation.location) for id in copied]
        return rules + [core.Rule(relation.id, names, (atom,), relation.location, "") for atom in atoms]

    def _own_rows(self, relation: Relation) -> str:
        """The name of a table with the rows that were given for an input relation."""
        if relation.id + _OWN_ROWS not in self._tables:
            self._tables[relation.id + _OWN_ROWS] = self._import(relation)
        return relation.id + _OWN_ROWS

    def _facts(self, facts: Sequence[core.Rule]) -> Table:
        values = [term.value for fact in facts for term in fact.head if isinstance(term, core.Constant)]
        words = np.array([self._database.intern(v) if isinstance(v, str) else v for v in values], np.int64)
        return self._database.hold(list(words.reshape(len(facts), -1).T), False, distinct=True)

    def _import(self, relation: Relation) -> Table:
        table = self._inputs.rows(relation)
        keys, arrays = tables.split(relation, table, self._inputs.keys)
        if not table.num_rows:
            return Table.empty(len(relation.columns))
        values = self._database.values
        words = [codec.encode(array, column, values) for array, column in zip(arrays, relation.columns, strict=True)]
        words = [keys, *words] if self._batched else words or [np.zeros(1, np.int32)]
        return self._database.hold(words, self._batched, distinct=not self._inputs.is_set(relation))

    def _export(self, relation: Relation) -> pa.Table:
        table, count = self._table(relation.id), self._inputs.keys
        with self._blame([relation]):
            words = self._database.columns(table)[: len(relation.columns) + table.keyed]
        keys = words.pop(0) if table.keyed else None
        if count is not None and keys is None:
            keys = np.repeat(np.arange(count, dtype=np.int32), table.rows)
            words = words if count == 1 else [np.tile(column, count) for column in words]
        values = self._database.values
        arrays = [codec.decode(column, c, values) for column, c in zip(words, relation.columns, strict=True)]
        return tables.build(relation, arrays, table.rows, keys)


def _computing(relations: Sequence[Relation]) -> str:
    return f"{relations[0].location}: while computing {listed(relations)}"
