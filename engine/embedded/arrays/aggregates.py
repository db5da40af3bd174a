"""An aggregate, as a step of a plan."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from warplog.engine import core
from warplog.engine.embedded import plan
from warplog.engine.embedded.arrays.rows import MOST_ROWS, Array, Declined, distinct, grouped, picked, product, small
from warplog.engine.embedded.arrays.sources import Fixed
from warplog.engine.embedded.arrays.terms import NONE, ONE, Matches, Terms

_REDUCTIONS = {"count": np.add, "sum": np.add, "min": np.minimum, "max": np.maximum}


class _Totals(NamedTuple):
    keys: Fixed
    results: Array
    positions: Array
    """Of a running aggregate, which has a result for each. Those of one key begin at one of `starts`."""
    starts: Array


def inner_terms(group: plan.Group) -> list[core.Term]:
    """What an aggregate needs of each match of its body: the keys, a running one's position, and the amount."""
    target = core.Constant(1) if group.aggregate.target is None else group.aggregate.target
    return [*group.keys, *([group.running.inner] if group.running else ()), target, *(group.distinct or ())]


class Grouping:
    def __init__(self, group: plan.Group, terms: Terms, body: Callable[[Matches], list[Array]], live: set[str]) -> None:
        """`body` gives the columns of `inner_terms`, or none."""
        self._group, self._body, self._live = group, body, live
        self._outer = group.running and terms.column(group.running.outer)
        self._is_optional = group.aggregate.function in ("count", "sum") and not group.aggregate.groups

    def __call__(self, matches: Matches, _: int) -> Matches:
        aggregate, keys, running = self._group.aggregate, self._group.keys, self._group.running
        if aggregate.kind != "number" or aggregate.function not in _REDUCTIONS:
            raise Declined
        if self._group.on_demand:
            asked = distinct([matches.columns[name] for name in keys])
            totals = self._totals(Matches(len(asked[0]), dict(zip(keys, asked, strict=True))))
        else:
            totals = self._all_totals
        zeros = {aggregate.result: np.zeros(matches.rows, np.int64)}
        outer = self._outer(matches) if self._outer else None
        if not totals:
            return matches.having(zeros) if self._is_optional else NONE
        if shared := tuple(at for at, name in enumerate(keys) if name in matches.columns):
            left, right = totals.keys.matches(shared, [matches.columns[keys[at]] for at in shared], MOST_ROWS)
        else:
            left, right = product(matches.rows, np.arange(len(totals.starts)), MOST_ROWS)
        if running and outer is not None:
            chosen, found = _running(totals, _REDUCTIONS[aggregate.function], running.operator, right, outer[left])
            left, right = picked(left, chosen), right.take(chosen)
        else:
            found = totals.results[right]
        if self._is_optional:
            zeros[aggregate.result][left] = found
            return matches.having(zeros)
        new = {name: totals.keys.columns[at][right] for at, name in enumerate(keys) if at not in shared}
        return matches.only(self._live).take(left).having(new | {aggregate.result: found})

    @cached_property
    def _all_totals(self) -> _Totals | None:
        return self._totals(ONE)

    def _totals(self, start: Matches) -> _Totals | None:
        if not (columns := self._body(start)):
            return None
        columns = columns if self._group.distinct is None else distinct(columns)
        *places, amounts = columns[: len(self._group.keys) + bool(self._group.running) + 1]
        reduction = _REDUCTIONS[self._group.aggregate.function]
        if reduction is np.add and np.abs(amounts := amounts.astype(np.int64), dtype=np.float64).sum() > 2.0**62:
            raise Declined
        order, starts = grouped(places, len(amounts))
        cells = [column[picked(order, starts)] for column in places]
        results = reduction.reduceat(amounts[order], starts)
        if not self._group.running:
            return _Totals(Fixed(cells), results, starts, starts)
        starts = grouped(cells[:-1], len(results))[1]
        return _Totals(Fixed([column[starts] for column in cells[:-1]]), results, cells[-1], starts)


def _running(totals: _Totals, reduction: np.ufunc, operator: str, keys: Array, outer: Array) -> tuple[Array, Array]:
    """Which of `keys` have results whose `position OPERATOR outer`, and the reduction of those for each."""
    bounds = np.append(totals.starts, len(totals.results))
    owners = np.arange(len(totals.starts)).repeat(np.diff(bounds))
    codes = (owners << 33) + small(totals.positions)
    cut = codes.searchsorted(
        (keys.astype(np.int64) << 33) + small(outer), "right" if operator in ("<=", ">") else "left"
    )
    start, stop = (bounds[keys], cut) if "<" in operator else (cut, bounds[keys + 1])
    chosen = (start < stop).nonzero()[0]
    start, stop = start.take(chosen), stop.take(chosen)
    if reduction is np.add:
        sums = np.append(0, totals.results.cumsum())
        return chosen, sums[stop] - sums[start]
    # Each key's ranks are shifted past those of the keys that come before it, so one pass serves them all.
    amounts, ranks = np.unique(totals.results, return_inverse=True)
    direction = 1 if "<" in operator else -1
    shifted = ranks + owners * (len(amounts) * direction * (1 if reduction is np.maximum else -1))
    extremes = reduction.accumulate(shifted[::direction])[::direction] % len(amounts)
    return chosen, amounts[extremes[stop - 1 if "<" in operator else start]]
