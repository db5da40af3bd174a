"""A program together with its facts: which relations are given, and which must be computed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from warplog.engine.errors import EngineError
from warplog.engine.program import Program
from warplog.engine.relation import Relation
from warplog.engine.strata import strata

if TYPE_CHECKING:
    import pyarrow as pa


class Inputs:
    def __init__(
        self, program: Program, facts: Mapping[str, pa.Table], keys: int | None, parent: Inputs | None = None
    ) -> None:
        self.program = program
        self.keys = keys
        self._facts = facts
        self._parent = parent
        self._solved: dict[str, pa.Table] = {}
        self._first_layer = len(parent.program.layers) if parent else 0
        self.changed = self._changed_since(parent.program) if parent else set()
        """The relations that are new since the parent, or may have other rows."""
        self._extended: set[str] = self.changed | parent._extended if parent else self._extended_hooks()

    def _changed_since(self, earlier: Program) -> set[str]:
        def is_new(relation: Relation) -> bool:
            old = earlier.definitions.get(relation.id)
            return not old or len(old.rules) + len(old.subsumptions) != len(relation.rules) + len(relation.subsumptions)

        return self._with_dependents({id for id, relation in self.program.definitions.items() if is_new(relation)})

    def _extended_hooks(self) -> set[str]:
        return self._with_dependents(set(self.program.extended)) if self.program.extended else set()

    def _with_dependents(self, ids: set[str]) -> set[str]:
        definitions = self.program.definitions
        for stratum in strata(definitions, lambda id: definitions[id].reads):
            if any(id in ids or not ids.isdisjoint(definitions[id].reads) for id in stratum):
                ids.update(stratum)
        return ids

    def _facts_of(self, relation: Relation) -> Mapping[str, pa.Table]:
        return self._parent._facts_of(relation) if self._parent and relation.layer < self._first_layer else self._facts

    def answers_for(self, relation: Relation) -> dict[str, pa.Table]:
        """Where the answer of its solver is kept, by id."""
        return self._parent.answers_for(relation) if self._parent and relation.id not in self.changed else self._solved

    def is_given(self, relation: Relation) -> bool:
        """Whether its rows are simply there: a plain input, a solver's answer, or a stored result still valid."""
        if relation.solver and relation.id in self.answers_for(relation):
            return True
        if relation.is_input:
            return not (relation.rules or relation.subsumptions or relation.choice or "eqrel" in relation.qualifiers)
        is_valid = relation.layer == 0 and relation.id not in self._extended
        return is_valid and relation.name in self._facts_of(relation)

    def is_set(self, relation: Relation) -> bool:
        """Whether the rows given for it are known to differ. Two spellings of one record do not."""
        return relation.layer == 0 and not any(column.kind in ("record", "adt") for column in relation.columns)

    def needed(self, wanted: Iterable[Relation]) -> list[Relation]:
        return self.program.behind((relation.id for relation in wanted), self.is_given)

    def reads(self, id: str) -> tuple[str, ...]:
        relation = self.program.definitions[id]
        return () if self.is_given(relation) else relation.reads

    def rows(self, relation: Relation) -> pa.Table:
        if relation.solver and relation.id in (answers := self.answers_for(relation)):
            return answers[relation.id]
        facts = self._facts_of(relation)
        if relation.name not in facts:
            raise EngineError(f"{relation.location}: no rows were given for the input relation '{relation.name}'")
        return facts[relation.name]
