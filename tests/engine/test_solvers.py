"""Input relations that a Python function fills."""

import time
from functools import partial
from pathlib import Path

import pyarrow as pa
import pytest

from tests.engine.support import needs_souffle
from warplog.corpus.isolation import Bounds, bounded
from warplog.engine import EngineError, LimitError, Session, Source, extend, load
from warplog.rules.program import attach_solvers

RULES = """
.decl given(n: number) .input given
.decl asked(n: number)
asked(n + 1) :- given(n).
/// Solver: tests.engine.test_solvers.factorize
/// Reads: asked,
///   given.
.decl factor(n: number, prime: number) .input factor
/// Solver: tests.engine.test_solvers.factorize
.decl verdict(n: number, word: symbol) .input verdict
.decl even(n: number)
even(n) :- factor(n, 2).
"""
SLOW = 1000
calls = []


def factorize(tables):
    calls.append(numbers := sorted(tables["asked"].column("n").to_pylist()))
    time.sleep(0.6 * (SLOW in numbers))
    factors = [(n, prime) for n in numbers for prime in (2, 3, 5, 2) if n % prime == 0]
    return {"factor": factors, "verdict": [(n, "smooth") for n, _ in factors]}


def program(text=RULES):
    loaded = load([Source(text, "solved.dl")])
    attach_solvers(loaded)
    return loaded


def rows(session, name):
    return sorted(tuple(row.values()) for row in session.tables([name])[name].to_pylist())


@pytest.mark.parametrize("engine", ["embedded", pytest.param("souffle", marks=needs_souffle)])
def test_a_solver_runs_once_for_each_key_and_only_on_demand(engine):
    calls.clear()
    given = pa.table({"_key": pa.array([2, 0, 0], pa.int32()), "n": [9, 5, 6]})
    with Session(program(), {"given": given}, keys=3, engine=engine) as session:
        assert len(rows(session, "asked")) == 3 and not calls
        assert rows(session, "even") == [(0, 6), (2, 10)]
        assert rows(session, "verdict") == [(0, 6, "smooth"), (2, 10, "smooth")]
    assert calls == [[6, 7], [], [10]]


def test_it_runs_again_only_where_later_rules_change_what_it_reads():
    calls.clear()
    base = program()
    with Session(base, {"given": pa.table({"n": [5]})}) as session:
        for text, expected in (("", [(6,)]), ("asked(8).", [(6,), (8,)]), ("", [(6,)])):
            layer = extend(base, [Source(text, "mine.dl")], visible=["even"], extensible=["asked"])
            assert rows(session.extend(layer), "even") == expected
    assert calls == [[6], [6, 8]]


def test_a_derivation_ends_at_its_answer():
    with Session(program(), {"given": pa.table({"n": [5]})}) as session:
        (premise,) = session.why("even", [6]).premises
    assert (premise.fact.relation.name, premise.premises) == ("factor", ())


def test_it_cannot_read_its_own_answers():
    with pytest.raises(EngineError, match="its own answers"):
        program(RULES.replace("Reads: asked", "Reads: even"))


def solve_slowly(step):
    with Session(program(), {"given": pa.table({"n": [SLOW - 1]})}) as session:
        rows(session, "asked")
        step(None)
        return rows(session, "even")


def test_only_a_chosen_time_limit_stops_it(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    assert bounded(partial(solve_slowly), (), Bounds(seconds=0.4), "") == [(SLOW,)]
    with pytest.raises(LimitError, match=r"while solving for 'factor', 'verdict': the time limit of 0\.4 s"):
        bounded(partial(solve_slowly), (), Bounds.given(0.4, None), "")
