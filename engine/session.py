"""One program over one set of facts, on whichever engine."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from warplog.engine import solvers, words
from warplog.engine.diagnostics import Diagnostic, UnsupportedError
from warplog.engine.errors import EngineError
from warplog.engine.evidence import Absence, Derivation, RuleCost, Value
from warplog.engine.inputs import Inputs
from warplog.engine.program import Program
from warplog.engine.relation import Relation

if TYPE_CHECKING:
    import pyarrow as pa

ENGINES = ("embedded", "souffle", "souffle-compiled")


def chosen_engine(engine: str | None) -> str | None:
    """The argument, or else WARPLOG_ENGINE. None leaves the choice open."""
    engine = engine or os.environ.get("WARPLOG_ENGINE") or None
    if engine is not None and engine not in ENGINES:
        raise EngineError(f"unknown engine '{engine}'; choose one of {', '.join(ENGINES)}")
    return engine


class Session:
    """Evaluates relations on demand and keeps the results.

    `facts` holds a table for each input relation, with columns matched by position; those of the base layer must be
    free of duplicates. A derived base relation found there is taken as given. With `keys=N`, every table that goes in
    or comes out has a first column `_key` in 0..N-1, and each key is an evaluation of its own.

    Unless `strict` is off, signed overflow is an error, where Soufflé would wrap.
    """

    def __init__(
        self,
        program: Program,
        facts: Mapping[str, pa.Table],
        *,
        keys: int | None = None,
        engine: str | None = None,
        threads: int = 1,
        strict: bool = True,
    ) -> None:
        from warplog.engine.embedded.evaluator import Evaluator

        self.program = program
        self._engine = chosen_engine(engine)
        self._threads = threads
        self._strict = strict
        self._inputs = Inputs(program, facts, keys)
        self._asked: dict[str, Relation] = {}
        self._from_souffle: dict[str, pa.Table] = {}
        self._embedded = Evaluator(self._inputs, threads, words.BITS if strict else None)

    def tables(self, names: Iterable[str], *, base: bool = False) -> dict[str, pa.Table]:
        """The rows of the named relations, in no particular order. Only what they need is computed.

        With `base`, the names are the base layer's, even where a later layer hides them.
        """
        from warplog.engine.tables import with_strings

        wanted = {name: self.program.relation(name, base=base) for name in names}
        return dict(zip(wanted, map(with_strings, self.byte_tables(list(wanted.values()))), strict=True))

    def byte_tables(self, wanted: Sequence[Relation]) -> list[pa.Table]:
        """Like `tables`, with symbols as the bytes that they are."""
        self._asked |= {relation.id: relation for relation in wanted}
        self._solve_for(wanted)
        engine = self._engine or "embedded"
        if engine == "embedded" and not (refused := self._refusals(wanted)):
            return self._embedded.evaluate(wanted)

        from warplog.engine.audit import Audit
        from warplog.engine.souffle import driver, process

        if engine == "embedded" and (self._engine or not process.is_installed()):
            raise UnsupportedError(refused)
        if missing := {relation.id: relation for relation in wanted if relation.id not in self._from_souffle}:
            souffle = process.Souffle(engine == "souffle-compiled", self._threads)
            audit = Audit(self._inputs, list(missing.values()), souffle.word_bits()) if self._strict else None
            written = missing | {relation.id: relation for relation in (audit.reads if audit else ())}
            results = driver.evaluate(souffle, self._inputs, list(written.values()))
            if audit:
                audit.run(results, self._threads)
            self._from_souffle |= results
        return [self._from_souffle[relation.id] for relation in wanted]

    def why(
        self, relation: str, row: Sequence[Value | None], key: int = 0, *, base: bool = False
    ) -> Derivation | Absence:
        """A smallest derivation of `row`, or else where each rule stops matching. None in `row` fits any value.

        This is always the embedded engine's work, and it looks behind stored results.
        """
        found = self.program.relation(relation, base=base)
        if len(row) != len(found.columns):
            raise EngineError(f"{found.signature} has {len(found.columns)} columns, not {len(row)}")
        if refused := self._refusals([found]):
            raise UnsupportedError(refused)
        self._solve_for([found])
        return self._embedded.why(found, row, key)

    def profile(self) -> list[RuleCost]:
        """The cost of each rule behind the tables asked for so far, the slowest first.

        The rules are run again on the embedded engine to measure them. Those that cannot match are left out.
        """
        asked = list(self._asked.values())
        if refused := self._refusals(asked):
            raise UnsupportedError(refused)
        return sorted(self._embedded.profile(asked), key=lambda cost: -cost.seconds)

    def _solve_for(self, wanted: Iterable[Relation]) -> None:
        for relation in self._inputs.needed(wanted):
            if relation.solver and not self._inputs.is_given(relation):
                fills = [each for each in self.program.definitions.values() if each.solver == relation.solver]
                given = self.tables(relation.reads, base=True)
                self._inputs.answers_for(relation).update(solvers.solve(fills, given, self._inputs.keys))

    def _refusals(self, wanted: Iterable[Relation]) -> list[Diagnostic]:
        if not (unsupported := self.program.unsupported):
            return []
        computed = [relation for relation in self._inputs.needed(wanted) if not self._inputs.is_given(relation)]
        return [diagnostic for relation in computed for diagnostic in unsupported.get(relation.id, ())]

    def extend(self, program: Program, facts: Mapping[str, pa.Table] = MappingProxyType({})) -> Session:
        """A session for an extension of this one's program, with the new layers' `facts`.

        The two share every result that the extension leaves valid. It lasts until this session is closed.
        """
        own = self.program.layers
        if len(program.layers) < len(own) or program.layers[len(own) - 1].sources != own[-1].sources:
            raise ValueError("the program does not extend this session's program")
        extended = copy.copy(self)
        extended.program = program
        extended._asked, extended._from_souffle = {}, {}
        extended._inputs = Inputs(program, facts, self._inputs.keys, self._inputs)
        extended._embedded = self._embedded.extend(extended._inputs)
        return extended

    def close(self) -> None:
        self._embedded.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
