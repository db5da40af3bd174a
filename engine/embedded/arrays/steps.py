"""The steps of a plan, on the matches so far. They mean what `sql.py` says."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from warplog.engine import core
from warplog.engine.embedded import plan
from warplog.engine.embedded.arrays.aggregates import Grouping, inner_terms
from warplog.engine.embedded.arrays.rows import (
    MOST_ROWS,
    Array,
    Declined,
    TooMany,
    distinct,
    limited,
    picked,
    product,
    small,
    spread,
)
from warplog.engine.embedded.arrays.sources import Fixed, Places, Source
from warplog.engine.embedded.arrays.terms import NONE, ONE, Failed, Formula, Matches, Terms
from warplog.engine.embedded.database import Database
from warplog.engine.embedded.table import Table

_PIECE = 1 << 17
"""The matches that are made at once, where they may come in pieces."""


class Runner:
    def __init__(self, database: Database, table: Callable[[str], Table]) -> None:
        self.terms = Terms(database.values)
        self.sources: dict[str, Source] = {}
        """Those of a recursion, by relation. Any other is the database's."""
        self._settled: dict[tuple[str, Places, tuple[int, ...]], Fixed] = {}
        self._database = database
        self._table = table

    def settled(self, id: str, places: Places = (), words: tuple[int, ...] = ()) -> Fixed:
        """Those rows of a table of the database that have these constants."""
        if (key := (id, places, words)) not in self._settled:
            if not places:
                table = self._table(id)
                columns = self._database.columns(table) if limited(table.rows) else []
                if any(np.ma.isMaskedArray(column) for column in columns):
                    raise Declined
                self._settled[key] = Fixed(columns, partial(self._database.index, table))
            elif (whole := self.settled(id)).count:
                rows = whole.listed(places, words)
                self._settled[key] = Fixed([column[rows] for column in whole.columns])
            else:
                return whole
        return self._settled[key]

    def union(self, rules: Sequence[core.Rule]) -> list[Array]:
        """The columns of what they derive, or none. A row may come more than once."""
        found: list[list[Array]] = []
        for rule in rules:
            found += self.prepare(rule).rows()
            limited(sum(len(columns[0]) for columns in found))
        return joined(found)

    def prepare(self, rule: core.Rule, repeats: bool = False) -> Pipeline:
        """One that `repeats` gives large results in pieces. For any other, DuckDB has better plans."""
        steps = plan.plan(rule.body, core.term_variables(*rule.head), repeats=repeats)
        return Pipeline(self, steps, rule.head or [core.Constant(0)], in_pieces=repeats)


def joined(pieces: Sequence[Sequence[Array]]) -> list[Array]:
    return list(pieces[0]) if len(pieces) == 1 else [np.concatenate(parts) for parts in zip(*pieces, strict=True)]


class _Stage(NamedTuple):
    run: Callable[[Matches, int], Matches]
    """It may refuse to make more matches than that."""
    variables: set[str]
    binds: set[str]


class Pipeline:
    """Steps, ready to run again and again."""

    def __init__(
        self,
        runner: Runner,
        steps: Sequence[plan.Step],
        results: Sequence[core.Term],
        given: Iterable[str] = (),
        in_pieces: bool = False,
    ) -> None:
        self._runner, self._in_pieces = runner, in_pieces
        self._results = list(map(runner.terms.column, results))
        variables = [set(plan.step_variables(step)) for step in steps]
        lives = [set(core.term_variables(*results))]
        for names in reversed(variables[1:]):
            lives.append(lives[-1] | names)
        self._stages, bound = [], set(given)
        for step, names, live in zip(steps, variables, reversed(lives), strict=False):
            self._stages.append(_Stage(self._stage(step, bound, live), names, names - bound))
            bound = bound | names

    def _stage(self, step: plan.Step, bound: set[str], live: set[str]) -> Callable[[Matches, int], Matches]:
        terms = self._runner.terms
        match step:
            case plan.Join() | plan.Exclude():
                return _Join(self._runner, step, bound, live)
            case plan.Filter():
                holds = terms.test(step.test)
                return lambda matches, _: matches.where(holds(matches), live)
            case plan.Bind():
                value = terms.column(step.value)
                return lambda matches, _: matches.having({step.variable: value(matches)})
            case plan.Generate():
                return partial(_generate, step.range, list(map(terms.column, step.range.arguments)))
            case plan.Group():
                body = Pipeline(self._runner, step.steps, inner_terms(step), step.keys if step.on_demand else ())
                return Grouping(step, terms, lambda start: joined(list(body.rows(start))), live)

    def rows(self, matches: Matches = ONE, start: int = 0) -> Iterator[list[Array]]:
        """The columns of the results, in pieces that have a row."""
        at = start
        while at < len(self._stages):
            may_split = self._in_pieces and matches.rows > 1
            try:
                matches = self._stages[at].run(matches, _PIECE if may_split else MOST_ROWS)
                at += 1
            except Failed as failure:
                self._require_dropped(matches.where(failure.where), at)
                matches = matches.where(~failure.where)
            except TooMany as excess:
                if not may_split:
                    raise
                size = max(matches.rows * _PIECE // (2 * excess.rows), 1)
                break
            if not matches.rows:
                return
        else:
            try:
                columns = [result(matches) for result in self._results]
            except Failed:
                raise Declined from None
            yield columns
            return
        for first in range(0, matches.rows, size):
            yield from self.rows(matches.take(np.arange(first, min(first + size, matches.rows))), at)

    def _require_dropped(self, matches: Matches, failed: int) -> None:
        """A row that lacks a value is an error, which DuckDB puts in words, unless a step that needs none drops it."""
        doubtful = set(self._stages[failed].binds)
        for stage in self._stages[failed + 1 :]:
            try:
                if doubtful.isdisjoint(stage.variables):
                    if not (matches := stage.run(matches, MOST_ROWS)).rows:
                        return
                    continue
            except Failed:
                pass
            doubtful |= stage.binds
        raise Declined


class _Join:
    def __init__(self, runner: Runner, step: plan.Join | plan.Exclude, bound: set[str], live: set[str]) -> None:
        self._is_negated = isinstance(step, plan.Exclude)
        self._carried = bound & live
        self._fresh: dict[str, int] = {}
        self._repeated: list[tuple[int, int]] = []
        fixed: dict[int, core.Term] = {}
        for at, argument in enumerate(step.atom.arguments):
            if isinstance(argument, str) and argument not in bound:
                if self._fresh.setdefault(argument, at) != at:
                    self._repeated.append((at, self._fresh[argument]))
            elif argument is not None:
                fixed[at] = argument
        self._fresh = {name: at for name, at in self._fresh.items() if name in live}
        self._is_test = isinstance(step, plan.Exclude) or step.only_tests
        words = {at: runner.terms.word(each) for at, each in fixed.items() if isinstance(each, core.Constant)}
        self._constants = tuple(words.values())
        if (id := step.atom.relation) in runner.sources:
            self._source: Callable[[], Source] = partial(runner.sources.__getitem__, id)
        else:
            self._source = partial(runner.settled, id, tuple(words), self._constants)
            fixed, self._constants = {at: each for at, each in fixed.items() if at not in words}, ()
        self._places, self._wanted = tuple(fixed), list(map(runner.terms.column, fixed.values()))

    def __call__(self, matches: Matches, most: int) -> Matches:
        source = self._source()
        if not source.count:
            return matches if self._is_negated else NONE
        if len(self._constants) == len(self._places):
            return self._with_all(source, matches, most)
        wanted = [column(matches) for column in self._wanted]
        if self._is_test and not self._repeated:
            has = source.has(self._places, wanted, most)
            return matches.where(~has if self._is_negated else has, self._carried)
        left, right = source.matches(self._places, wanted, most)
        for one, other in self._repeated:
            same = (source.columns[one].take(right) == source.columns[other].take(right)).nonzero()[0]
            left, right = picked(left, same), right.take(same)
        if not len(right):
            return NONE
        if self._is_test and not isinstance(left, slice):
            left = distinct([left])[0]
        return matches.only(self._carried).take(left).having(self._bound(source, right))

    def _with_all(self, source: Source, matches: Matches, most: int) -> Matches:
        """Where the atom shares no variable with the matches."""
        right = source.listed(self._places, self._constants)
        for one, other in self._repeated:
            right = picked(right, (source.columns[one][right] == source.columns[other][right]).nonzero()[0])
        count = source.count if isinstance(right, slice) else len(right)
        if self._is_test or not count:
            return matches if bool(count) != self._is_negated else NONE
        if not (matches := matches.only(self._carried)).columns and matches.rows == 1:
            return Matches(count, self._bound(source, right))
        left, right = product(matches.rows, np.arange(count) if isinstance(right, slice) else right, most)
        return matches.take(left).having(self._bound(source, right))

    def _bound(self, source: Source, rows: Array | slice) -> dict[str, Array]:
        if isinstance(rows, slice):
            return {name: source.columns[at] for name, at in self._fresh.items()}
        columns = source.columns
        return {name: columns[at].take(rows) if at < len(columns) else rows for name, at in self._fresh.items()}


def _generate(generator: core.Range, ends: Sequence[Formula], matches: Matches, most: int) -> Matches:
    if generator.kind != "number" or len(generator.arguments) > 2:
        raise Declined
    start, stop = (small(end(matches)) for end in ends)
    rows, turns = spread(abs(stop - start), 0, most)
    return matches.take(rows).having({generator.result: start[rows] + turns * np.sign(stop - start)[rows]})
