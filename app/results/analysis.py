"""Questions about a corpus, answered in Arrow tables. `Run` is this with pandas on the outside."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from warplog import symbols
from warplog.corpus.base import Corpus
from warplog.corpus.isolation import DEFAULT_BOUNDS, Bounds
from warplog.corpus.status import DONE, FileStatus, status_table
from warplog.engine import Relation, Source
from warplog.errors import unknown
from warplog.files import FileNames
from warplog.results.evaluation import Evaluation
from warplog.results.names import result_schema
from warplog.results.rule_costs import Cost, costs_of
from warplog.rulebook.ruleset import Ruleset
from warplog.rulebook.sheets import Sheets

STATUS = "status"


@dataclass(frozen=True)
class Addition:
    rules: Ruleset
    """The corpus's own, with all that a user has laid over them."""
    last_inputs: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Analysis:
    corpus: Corpus
    engine: str | None = None
    added: Addition | None = None
    chosen_files: frozenset[str] | None = None
    chosen_functions: frozenset[str] | None = None
    bounds: Bounds = DEFAULT_BOUNDS
    """Of each evaluation."""
    reads_stored: bool = True
    """False derives even the relations that the corpus has stored."""
    _kept: dict[Ruleset, Evaluation] = field(default_factory=dict, init=False, repr=False)
    _tables: dict[str, pa.Table] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def files(self) -> list[FileStatus]:
        chosen = self.chosen_files
        return [each for each in self.corpus.files if chosen is None or each.file in chosen]

    @cached_property
    def done(self) -> dict[str, FileStatus]:
        return {each.file: each for each in self.files if each.status == DONE}

    @property
    def rules(self) -> Ruleset:
        return self.added.rules if self.added else self.corpus.own_rules

    @property
    def warnings(self) -> list[str]:
        """About the last rules and input tables that were added."""
        if not self.added:
            return []
        unused = self.corpus.unused_inputs(self.rules, self.added.last_inputs, self.done)
        return [*map(str, self.rules.program.warnings), *unused]

    def with_rules(self, sources: Iterable[Source], inputs: Sheets | None = None) -> Analysis:
        """Mistakes in the rules or the tables are raised here, not when a relation is asked for."""
        layer = tuple(sources)
        if not layer and not inputs:
            return self
        rules = self.rules.extended(layer, inputs) if self.added else self.corpus.rules_with(layer, inputs)
        return replace(self, added=Addition(rules.over(self.corpus.file_names), tuple(inputs or ())))

    def for_one_answer(self, names: Iterable[str]) -> Analysis:
        """Tables that another release stored are never joined with what today's rules derive."""
        if all(name == STATUS or self._is_stored(name) for name in names) or self.corpus.is_current:
            return self
        return replace(self, reads_stored=False)

    def filtered(self, files: Collection[str] = (), functions: Collection[str] = ()) -> Analysis:
        """A file is named as in the `file` column, by the end of that path, or by a pattern."""
        narrowed = self
        if files:
            narrowed = replace(self, chosen_files=frozenset(name for each in files for name in self.matching(each)))
        if functions:
            known = narrowed.functions()
            names = set(map(str, known.column("function").to_pylist()))
            found = {name: symbols.matching(name, names) for name in functions}
            if missing := sorted(name for name in found if not found[name]):
                raise unknown("function", missing[0], symbols.labels(names).values())
            chosen = frozenset().union(*found.values())
            having = set(_among(known, "function", chosen).column("file").to_pylist())
            having |= {each.file for each in narrowed.files if each.status != DONE}
            narrowed = replace(narrowed, chosen_files=frozenset(map(str, having)), chosen_functions=chosen)
        return narrowed

    def matching(self, pattern: str) -> list[str]:
        names = [each.file for each in self.files]
        if not (found := FileNames(names).matching(pattern)):
            raise unknown("file", pattern, names)
        return found

    def functions(self) -> pa.Table:
        """The `file` and the `function` of every function."""
        if self._is_stored_by_today("function_pressure") and all(each.format != "built" for each in self.files):
            rows = self.corpus.stored("function_pressure", self.done, self.chosen_functions)
            return rows.select(["file", "function"])
        return self.shipped("function_name").select(["file", "function"])

    def names(self) -> list[str]:
        return sorted({STATUS, *self.stored_names(), *self.rules.visible()})

    def stored_names(self) -> list[str]:
        return list(filter(self._is_stored, self.corpus.stored_names()))

    def relation(self, name: str) -> tuple[Ruleset, Relation]:
        if found := self.rules.visible().get(name):
            return self.rules, found
        raise unknown("relation", name, self.names())

    def table(self, name: str) -> pa.Table:
        """The relation that the user knows as `name`, in the input's names."""
        if self._is_stored(name):
            return self._in_file_order(self.corpus.stored(name, self.done, self.chosen_functions))
        if name == STATUS and not (self.added and name in self.rules.visible()):
            return status_table(self.files)
        if name not in self._tables:
            self._tables[name] = self._derive(*self.relation(name))
        return self._tables[name]

    def shipped(self, name: str) -> pa.Table:
        """A shipped relation as today's rules derive it, private or not, even where the user's rules hide it."""
        if self._is_stored_by_today(name):
            return self.table(name)
        return self._derive(self.rules, self.rules.program.definitions[name])

    def costs(self, name: str) -> Iterator[Cost]:
        """Of the rules behind a relation, even if its rows are stored."""
        rules, relation = self.relation(name)
        for evaluation in self.evaluations(rules):
            evaluation.raw([relation])
            yield from costs_of(evaluation)

    def scan(self, name: str) -> Any:
        """What DuckDB reads without an evaluation: stored rows, which need not be in memory, or else the schema."""
        if self._is_stored(name):
            return self.corpus.scan(name, self.done, self.chosen_functions)
        return self.table(name) if name == STATUS else result_schema(self.relation(name)[1])

    def evaluations(self, rules: Ruleset) -> Iterator[Evaluation]:
        """One for each batch, closed when the next is asked for. That of an only batch is kept for later questions."""
        if rules not in self._kept:
            for batch in self.corpus.batches(self.done, rules):
                evaluation = Evaluation(rules, batch, self.engine, self.bounds)
                if len(batch.files) == len(self.done):
                    self._kept[rules] = evaluation
                    break
                with evaluation:
                    yield evaluation
        if rules in self._kept:
            yield self._kept[rules]

    def _is_stored(self, name: str) -> bool:
        """Whether the corpus has stored the answer to this very question."""
        is_there = (
            self.reads_stored and name in self.corpus.stored_names() and self.engine in (None, self.corpus.engine)
        )
        if is_there and self.corpus.measures and name in self.corpus.estimated_names:
            return False
        return is_there and (not self.added or self.rules.is_as_stored(name))

    def _is_stored_by_today(self, shipped: str) -> bool:
        return self._is_stored(shipped) and shipped not in self.corpus.own_names() and self.corpus.is_current

    def _derive(self, rules: Ruleset, relation: Relation) -> pa.Table:
        pieces = [result_schema(relation).empty_table()]
        for evaluation in self.evaluations(rules):
            rows = evaluation.named([relation])[relation.name]
            pieces.append(rows if self.chosen_functions is None else _among(rows, "function", self.chosen_functions))
        return self._in_file_order(pa.concat_tables(pieces))

    def _in_file_order(self, table: pa.Table) -> pa.Table:
        ranks = pc.index_in(table.column("file"), pa.array(list(self.done), pa.string())).to_numpy()
        return table if (ranks[:-1] <= ranks[1:]).all() else table.take(ranks.argsort(kind="stable"))


def _among(table: pa.Table, column: str, names: Collection[str]) -> pa.Table:
    return table.filter(pc.is_in(table.column(column), pa.array(list(names), pa.string())))
