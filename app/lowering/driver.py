"""Runs a pass over many modules, and answers what they read together.

An evaluation of a small module is nearly all fixed cost. So the modules go through a pass as lanes go through a kernel:
those furthest behind are served first, and those that stand at one place share one session, with a key each.
"""

import gc
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from warplog.corpus.isolation import DEFAULT_BOUNDS, Bounds
from warplog.engine import Program
from warplog.engine.tables import by_key
from warplog.ir import IRError
from warplog.results.columns import LazyTables, keyed
from warplog.results.sessions import open_session
from warplog.transforms.results import Question, Reading, Results

T = TypeVar("T")

# What evaluating any relation costs, as a number of instructions.
FIXED_COST = 40_000
# So many batches stay open, beside the first, which holds every function as it was read.
RECENT_BATCHES = 2


class _Batch:
    """One session over the facts of several analyses."""

    def __init__(self, driver: "Driver", members: Sequence[Results]) -> None:
        facts = [each.facts for each in members]
        self._count = len(facts) if len(facts) > 1 else None
        together = LazyTables(facts[0], lambda name: keyed([each[name] for each in facts])) if self._count else facts[0]
        self._session = open_session(driver.program, together, self._count, driver.engine, driver.bounds)
        self.keys = {each: key for key, each in enumerate(members)}
        self.size = sum(each.size for each in members)
        self.computed: set[str] = set()

    def answer(self, relations: Sequence[str], askers: Sequence[Results]) -> None:
        for name, table in self._session.tables(relations, base=True).items():
            pieces = by_key(table, self._count) if self._count else [table]
            for results in askers:
                results.add(name, pieces[self.keys[results]])


class Driver:
    def __init__(self, program: Program, engine: str | None = None, bounds: Bounds = DEFAULT_BOUNDS) -> None:
        self.program, self.engine, self.bounds = program, engine, bounds
        self._batches: list[_Batch] = []

    def clear(self) -> None:
        self._batches.clear()

    def run(self, job: Reading[T]) -> T:
        (outcome,) = self.run_all([job])
        if isinstance(outcome, IRError):
            raise outcome
        return outcome

    def run_all(self, jobs: Sequence[Reading[T]]) -> list[T | IRError]:
        """A job that refuses its module does not stop the others."""
        outcomes: dict[Reading[T], T | IRError] = {}
        waiting: dict[tuple[int, ...], dict[Reading[T], Question]] = {}
        ready = list(jobs)
        while True:
            for job in ready:
                try:
                    question = next(job)
                    waiting.setdefault(tuple(_lines(job)), {})[job] = question
                except StopIteration as end:
                    outcomes[job] = end.value
                except IRError as error:
                    outcomes[job] = error
            if not waiting:
                return [outcomes[job] for job in jobs]
            served = waiting.pop(min(waiting))
            alike: dict[tuple[tuple[str, ...], tuple[str, ...]], list[Results]] = {}
            for relations, analyses in served.values():
                for results in analyses:
                    alike.setdefault((relations, tuple(results.facts)), []).append(results)
            for (relations, given), askers in alike.items():
                self._answer(relations, given, askers)
            ready = list(served)

    def _answer(self, relations: Sequence[str], given: Sequence[str], askers: list[Results]) -> None:
        """A batch keeps what it has computed, but works for all its keys. It serves where that beats a new one."""
        needed = {each.id for each in self.program.behind(relations, lambda relation: relation.id in given)}

        def cost_anew(members: Sequence[Results]) -> int:
            return len(needed) * (FIXED_COST + sum(each.size for each in members)) if members else 0

        def cost_with(batch: _Batch) -> int:
            others = [each for each in askers if each not in batch.keys]
            return len(needed - batch.computed) * (FIXED_COST + batch.size) + cost_anew(others)

        while askers:
            holding = [batch for batch in self._batches if not batch.keys.keys().isdisjoint(askers)]
            batch = min(holding, key=cost_with, default=None)
            if batch is None or cost_with(batch) > cost_anew(askers):
                batch = _Batch(self, askers)
            if batch not in self._batches[:1]:
                self._batches = [*(each for each in self._batches if each is not batch), batch]
                if self._batches[1:-RECENT_BATCHES]:
                    del self._batches[1:-RECENT_BATCHES]
                    gc.collect(0)  # The collector may be paused, and a session refers to itself.
            batch.answer(relations, [each for each in askers if each in batch.keys])
            batch.computed |= needed
            askers = [each for each in askers if each not in batch.keys]


def _lines(job: Any) -> Iterator[int]:
    """Where a job stands, from its outermost generator inwards. The order that this gives only saves time."""
    while job:
        yield job.gi_frame.f_lineno
        job = job.gi_yieldfrom
