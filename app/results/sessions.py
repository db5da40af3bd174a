"""The engine under the supervisor. A worker holds the sessions, and asks for each table of facts when it needs it."""

from __future__ import annotations

import io
import itertools
import pickle
import weakref
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from warplog.corpus.child import ask, is_supervised
from warplog.corpus.isolation import Bounds, Step, bounded
from warplog.engine import Absence, Derivation, Program, RuleCost, Session
from warplog.engine.evidence import Value
from warplog.engine.relation import listed
from warplog.results.columns import LazyTables, Tables

if TYPE_CHECKING:
    from warplog.engine.standalone import Run


def open_session(
    program: Program, facts: Tables, keys: int | None, engine: str | None, bounds: Bounds
) -> Session | BoundedSession:
    """In a worker, the bounds are those of its whole piece of work."""
    if is_supervised():
        return Session(program, facts, keys=keys, engine=engine)
    return BoundedSession(program, facts, keys, engine, bounds)


def execute(run: Run, bounds: Bounds) -> bytes:
    return bounded(partial(_execute, run), (), bounds, run.program.layers[0].sources[0].name)


def _execute(run: Run, step: Step) -> bytes:
    import warplog.engine.embedded.evaluator  # noqa: F401 - before the clock runs

    step(None)
    return run.execute()


_numbers = itertools.count()
_open: set[int] = set()
"""A worker drops all other sessions when it is next called."""


class BoundedSession:
    """Stands for a `Session`. What a worker holds only saves time: after a kill, the next one asks for it again."""

    def __init__(
        self,
        program: Program,
        facts: Tables,
        keys: int | None,
        engine: str | None,
        bounds: Bounds,
        parents: tuple[BoundedSession, ...] = (),
    ) -> None:
        self._program, self._facts, self._keys, self._engine, self._bounds = program, facts, keys, engine, bounds
        self._parents = parents
        self._base = parents[0]._program if parents else program
        self._number = next(_numbers)
        _open.add(self._number)
        self.close = weakref.finalize(self, _open.discard, self._number)

    def extend(self, program: Program, facts: Tables) -> BoundedSession:
        return BoundedSession(program, facts, self._keys, self._engine, self._bounds, (*self._parents, self))

    def tables(self, names: Iterable[str], *, base: bool = False) -> dict[str, pa.Table]:
        wanted = list(names)
        what = f"while computing {listed([self._program.relation(name, base=base) for name in wanted])}"
        found: dict[str, pa.Table] = self._call(what, "tables", wanted, base=base)
        return found

    def why(self, relation: str, row: Sequence[Value | None]) -> Derivation | Absence:
        found: Derivation | Absence = self._call(f"while explaining '{relation}'", "why", relation, row)
        return found

    def profile(self) -> list[RuleCost]:
        found: list[RuleCost] = self._call("while profiling", "profile")
        return found

    def _call(self, what: str, method: str, *arguments: Any, **options: Any) -> Any:
        lineage = {each._number: each for each in (*self._parents, self)}

        def answer(question: tuple[int, str | None]) -> Any:
            session, name = lineage[question[0]], question[1]
            if name is not None:
                return session._facts[name]
            return _dumps((session._program, list(session._facts), self._keys, self._engine), self._base)

        request = (list(lineage), _open.copy(), method, arguments, options)
        return _loads(bounded(partial(_answer, self._base), request, self._bounds, what, answer), self._base)


_held: dict[int, Session] = {}
"""In a worker."""


def _answer(
    base: Program, lineage: list[int], kept: set[int], method: str, arguments: Any, options: Any, step: Step
) -> bytes:
    for number in _held.keys() - kept:
        _held.pop(number).close()
    session: Session | None = None
    for number in lineage:
        if number not in _held:
            program, names, keys, engine = _loads(ask((number, None)), base)
            facts = LazyTables(dict.fromkeys(names), partial(_fetch, number))
            opened = session.extend(program, facts) if session else Session(program, facts, keys=keys, engine=engine)
            _held[number] = opened
        session = _held[number]
    step(None)
    return _dumps(getattr(session, method)(*arguments, **options), base)


def _fetch(number: int, name: str) -> pa.Table:
    table: pa.Table = ask((number, name))
    return table


@lru_cache(maxsize=4)
def _landmarks(base: Program) -> tuple[list[object], dict[int, int]]:
    """The parts of a program that are large or compare by identity, and the position of each by its identity."""
    parts: list[object] = [base, *base.layers, *base.definitions.values()]
    for layer in base.layers:
        parts += [*layer.sources, *layer.types.values(), *layer.branches.values()]
    return parts, {id(part): position for position, part in enumerate(parts)}


def _dumps(content: object, base: Program) -> bytes:
    """Both sides hold `base`, so what `content` shares with it travels as a number."""
    positions = _landmarks(base)[1]

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return positions.get(id(part))

    data = io.BytesIO()
    Pickler(data, pickle.HIGHEST_PROTOCOL).dump([*_premises_first(content), content])
    return data.getvalue()


def _loads(data: bytes, base: Program) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> object:
            return _landmarks(base)[0][position]

    return Unpickler(io.BytesIO(data)).load()[-1]


def _premises_first(content: object) -> Iterable[Derivation]:
    """pickle would recurse once for each step of a long derivation, unless it has met the premises already."""
    done: dict[Derivation, None] = {}
    pending = [content] if isinstance(content, Derivation) else []
    while pending:
        if waiting := [each for each in pending[-1].premises if each not in done]:
            pending += waiting
        else:
            done[pending.pop()] = None
    return done
