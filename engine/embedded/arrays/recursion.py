"""Semi-naive evaluation. A round costs what its new rows cost, however many there are already."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from warplog.engine import core
from warplog.engine.embedded import rewrite
from warplog.engine.embedded.arrays.hashing import with_room
from warplog.engine.embedded.arrays.rows import Array, Declined, distinct
from warplog.engine.embedded.arrays.sources import Fixed, Growing
from warplog.engine.embedded.arrays.steps import Pipeline, Runner, joined
from warplog.engine.strata import strata

_NEW, _OLD, _SAMPLE = "+new", "+old", "+sample"
_LOWER, _UPPER = "+lower", "+upper"
_WAITING_ROWS = 1 << 15
"""Derived rows wait until they are so many, or their relation's turn comes."""
_FEW_RIVALS = 256


def evaluate(
    runner: Runner, rules: Sequence[core.Rule], subsumptions: Sequence[core.Rule], widths: Mapping[str, int]
) -> dict[str, list[Array]]:
    """The columns of each relation."""
    if any(atom.relation in widths for rule in subsumptions for atom in core.atoms(rule.body[2:])):
        raise Declined
    wanted = list(widths)
    if not subsumptions:
        rules = [part for at, rule in enumerate(rules) for part in rewrite.with_sieves(rule, widths, f"+sieve{at}.")]
        widths = {**widths, **{rule.relation: len(rule.head) for rule in rules}}
    members: dict[str, _Member] = {}
    for id, width in widths.items():
        own = [rule for rule in subsumptions if rule.relation == id]
        members[id] = _Best(runner, id, width, own) if own else _Member(runner, id, width)
    # With subsumption we follow Soufflé round by round, since a row that is dropped later may derive others first.
    # Otherwise each relation has its own turn, and rows get all the way round a cycle of them in one round.
    turns = [tuple(widths)] if subsumptions else [(id,) for id in _as_rows_flow(rules, widths)]
    for rule in rules:
        recursive = [atom for atom in core.positive_atoms(rule.body) if atom.relation in widths]
        for at, atom in enumerate(recursive):
            # A match of several new rows is found from the first of them.
            earlier = [each for each in recursive[:at] if subsumptions or each.relation == atom.relation]
            members[atom.relation].readers.append((_Version(runner, rule, atom, earlier), members[rule.relation]))
        for columns in () if recursive else runner.prepare(rule, repeats=True).rows():
            members[rule.relation].offer(columns)
    while any(member.has_waiting for member in members.values()):
        for turn in turns:
            for member in [members[id] for id in turn if members[id].advance()]:
                for version, head in member.readers:
                    for columns in version.rows():
                        head.offer(columns)
            for id in turn:
                runner.sources[id + _OLD] = runner.sources[id]
    return {id: members[id].columns() for id in wanted}


def _as_rows_flow(rules: Sequence[core.Rule], widths: Mapping[str, int]) -> list[str]:
    reads: dict[str, list[str]] = {id: [] for id in widths}
    for rule in rules:
        reads[rule.relation] += [atom.relation for atom in core.atoms(rule.body) if atom.relation in widths]
    return [id for stratum in strata(widths, reads.__getitem__) for id in reversed(stratum)]


class _Version:
    """A rule that starts from the new rows of one atom. It is planned when there first are any."""

    def __init__(self, runner: Runner, rule: core.Rule, new: core.Atom, old: Sequence[core.Atom]) -> None:
        self._runner, self._rule, self._new, self._old = runner, rule, new, old

    @cached_property
    def _pipeline(self) -> Pipeline:
        body: list[core.Literal] = [replace(self._new, relation=self._new.relation + _NEW)]
        for literal in self._rule.body:
            if isinstance(literal, core.Atom) and any(literal is atom for atom in self._old):
                body.append(replace(literal, relation=literal.relation + _OLD))
            elif literal is not self._new:
                body.append(literal)
        return self._runner.prepare(replace(self._rule, body=tuple(body)), repeats=True)

    def rows(self) -> Iterator[list[Array]]:
        return self._pipeline.rows()


class _Member:
    """One relation of the recursion."""

    def __init__(self, runner: Runner, id: str, width: int) -> None:
        self.readers: list[tuple[_Version, _Member]] = []
        self._sources, self._id = runner.sources, id
        self._relation = Growing(max(width, 1))
        self._waiting: list[list[Array]] = []
        self._waiting_rows = 0
        self._sources[id] = self._sources[id + _OLD] = Fixed([])

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting) or self._relation.shown < self._relation.rows.count

    def offer(self, columns: list[Array]) -> None:
        self._waiting.append(columns)
        self._waiting_rows += len(columns[0])
        if self._waiting_rows > _WAITING_ROWS:
            self._add_waiting()

    def _add_waiting(self) -> Array:
        numbers = self._relation.rows.add(joined(self._waiting))
        self._waiting, self._waiting_rows = [], 0
        return numbers

    def advance(self) -> bool:
        """Show the rows that were derived since its last turn. Returns whether any are new."""
        relation = self._relation
        if self._waiting:
            self._add_waiting()
        if (earlier := relation.shown) == relation.rows.count:
            return False
        self._sources[self._id] = whole = relation.show(np.arange(earlier, relation.rows.count))
        self._sources[self._id + _NEW] = Fixed([column[earlier:] for column in whole.columns])
        return True

    def columns(self) -> list[Array]:
        return [column[: self._relation.shown].copy() for column in self._relation.rows.columns]


class _Best(_Member):
    """A relation that keeps only the rows which no other subsumes."""

    def __init__(self, runner: Runner, id: str, width: int, subsumptions: Sequence[core.Rule]) -> None:
        super().__init__(runner, id, width)
        self._runner, self._subsumptions = runner, subsumptions
        self._pipelines: dict[tuple[str, str], list[Pipeline]] = {}
        self._offered: list[Array] = []
        """The numbers of the rows that were derived since its last turn."""
        self._is_first = True
        self._relation.is_kept = self._is_kept = np.zeros(0, bool)

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting or self._offered)

    def _add_waiting(self) -> Array:
        numbers = super()._add_waiting()
        self._relation.is_kept = self._is_kept = with_room(self._is_kept, self._relation.rows.count)
        self._offered.append(numbers[~self._is_kept.take(numbers)])
        return numbers

    def advance(self) -> bool:
        if self._waiting:
            self._add_waiting()
        is_kept, offered, self._offered = self._is_kept, self._offered, []
        if not any(map(len, offered)):
            return False
        (new,) = distinct([np.concatenate(offered)])
        is_kept[new] = True  # A new row subsumes others even if it is subsumed itself.
        self._sources[self._id] = self._sources[self._id + _OLD] = self._relation.show(new)
        hopeful = self._unbeaten_by_samples(new)
        self._show(_NEW, hopeful)
        beaten = self._subsumed(_NEW, "")
        if len(beaten) or hopeful is not new:
            is_kept[new] = False
            is_kept[hopeful] = True
            is_kept[beaten] = False
            if not len(new := hopeful[is_kept.take(hopeful)]):
                return False
            self._show(_NEW, new)
        if not self._is_first:
            is_kept[self._subsumed("", _NEW)] = False
        self._is_first = False
        return True

    def _unbeaten_by_samples(self, new: Array) -> Array:
        """All pairs of a key's rows would be their square. Most lose against a few that are drawn by lot."""
        if len(new) <= _FEW_RIVALS:
            return new
        drawn, size = np.random.default_rng(0).permutation(new), _FEW_RIVALS // 16
        while 8 * size < len(drawn):
            self._show(_NEW, new)
            self._show(_SAMPLE, drawn[:size])
            new, size = new[~np.isin(new, self._subsumed(_NEW, _SAMPLE))], 8 * size
        return new

    def _show(self, suffix: str, numbers: Array) -> None:
        columns = [column.take(numbers) for column in self._relation.rows.columns]
        self._sources[self._id + suffix] = Fixed([*columns, numbers])

    def _subsumed(self, lower: str, upper: str) -> Array:
        """The numbers of those rows of one source that a row of another subsumes. Each is named by its suffix."""
        if (lower, upper) not in self._pipelines:
            self._pipelines[lower, upper] = [self._prepared(rule, lower, upper) for rule in self._subsumptions]
        found = [np.zeros(0, np.intp)]
        for pipeline in self._pipelines[lower, upper]:
            found += [distinct(columns)[0] for columns in pipeline.rows()]
        return found[-1] if len(found) < 3 else np.concatenate(found)

    def _prepared(self, rule: core.Rule, lower: str, upper: str) -> Pipeline:
        sides = zip(core.atoms(rule.body[:2]), (lower, upper), (_LOWER, _UPPER), strict=True)
        pair = [
            replace(atom, relation=self._id + suffix, arguments=(*(atom.arguments or (None,)), number))
            for atom, suffix, number in sides
        ]
        differ = core.Compare("!=", "number", _LOWER, _UPPER, rule.location)
        body = (*(pair if lower else reversed(pair)), differ, *rule.body[2:])
        return self._runner.prepare(replace(rule, head=(_LOWER,), body=body), repeats=True)

    def columns(self) -> list[Array]:
        return [column.take(self._is_kept.nonzero()[0]) for column in self._relation.rows.columns]
