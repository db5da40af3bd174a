"""What the rules say about a module that is being edited. A version of some functions is analyzed once."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from warplog.engine import Program
from warplog.extract import extract
from warplog.ir import Function, Module
from warplog.ir.edit import Snapshot
from warplog.transforms.calls import with_groups
from warplog.transforms.results import Reading, Results, Row, fetch

# These cost the most, and depend on nothing outside their function.
_PRESSURE = ("own_pressure", "load_pressure", "temporary_pressure")

Versions = dict[Function, Snapshot]


class _Analysis(NamedTuple):
    versions: Versions
    results: Results


class Analyses:
    def __init__(self, module: Module, program: Program, max_registers: int | None) -> None:
        self._module, self._program, self._max_registers = module, program, max_registers
        self._kept: list[_Analysis] = []

    def now(self, functions: Iterable[Function] | None = None) -> Results:
        """As if the module defined only `functions`, by default all. Later edits do not change it."""
        return self._analysis(_versions(self._module.functions if functions is None else functions))

    def read(self, *relations: str, of: Iterable[Function] | None = None) -> Reading[Results]:
        yield from fetch(relations, results := self.now(of))
        return results

    def by_function(self, relation: str) -> Reading[dict[Function, list[Row]]]:
        """Of the whole module. Only what an edit can have changed is analyzed again."""
        now = _versions(self._module.functions)
        wholes = [each for each in self._kept if len(each.versions) == len(now)]
        earlier, results = wholes[-1] if wholes else (now, self._analysis(now))
        edited = [each for each in now if earlier[each] != now[each]]
        changed = {each: now[each] for each in with_groups(self._module, edited)}
        parts = [(unchanged, results)] if (unchanged := [each for each in now if each not in changed]) else []
        parts += [(list(changed), self._analysis(changed))] if changed else []
        if _rests_on_pressure(self._program, relation):
            sources = yield from self._pressures(now)
            parts = [(functions, results.given(**_pressure_rows(functions, sources))) for functions, results in parts]
        yield from fetch([relation], *(results for _, results in parts))
        found: dict[Function, list[Row]] = {}
        for functions, results in parts:
            rows = results.by_function(relation)
            found.update((function, rows[function]) for function in functions if function in rows)
        return {function: found[function] for function in now if function in found}

    def peaks(self, functions: Sequence[Function]) -> Reading[dict[Function, dict[str, int]]]:
        """The `own_pressure` of each, by bank."""
        sources = yield from self._pressures(_versions(functions))
        own = {results: results.by_function("own_pressure") for results in set(sources.values())}
        return {function: dict(own[sources[function]][function]) for function in functions}

    def clear(self) -> None:
        self._kept.clear()

    def _analysis(self, versions: Versions) -> Results:
        for kept in self._kept:
            if list(kept.versions.values()) == list(versions.values()):
                return kept.results
        results = Results(self._program, extract(self._module, versions, defer_text=True, any_depth=True))
        if self._max_registers is not None:
            results = results.given(remat_limit=[(self._max_registers,)])
        self._kept.append(_Analysis(versions, results))
        return results

    def _pressures(self, now: Versions) -> Reading[dict[Function, Results]]:
        """For each function, an analysis that has its pressure."""
        known = [each for each in self._kept if all(map(each.results.has, _PRESSURE))]
        sources = {each: results for each in now for versions, results in known if versions.get(each) == now[each]}
        if stale := {each: now[each] for each in now if each not in sources}:
            size = sum(len(each.operations) for each in stale.values())
            fitting = (each for each in reversed(self._kept) if each.results.size <= 2 * size)
            covering = (results for versions, results in fitting if stale.items() <= versions.items())
            yield from fetch(_PRESSURE, results := next(covering, None) or self._analysis(stale))
            sources |= dict.fromkeys(stale, results)
        return sources


def _versions(functions: Iterable[Function]) -> Versions:
    return {function: Snapshot.of(function) for function in functions}


@lru_cache(maxsize=16)
def _rests_on_pressure(program: Program, relation: str) -> bool:
    return any(each.id in _PRESSURE for each in program.behind([relation]))


def _pressure_rows(functions: Sequence[Function], sources: dict[Function, Results]) -> dict[str, list[Row]]:
    source_of = {place: sources[function] for function in functions for place in (function, *function.blocks)}
    used = dict.fromkeys(source_of.values())
    return {
        name: [row for results in used for row in results.rows(name) if source_of.get(row[0]) is results]
        for name in _PRESSURE
    }
