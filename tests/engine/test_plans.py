"""That large inputs get the plans which keep them from going quadratic."""

import subprocess
import sys
from textwrap import dedent

import numpy as np
import pyarrow as pa
import pytest

from tests.engine.support import decline_arrays, outcome
from warplog.engine.embedded.database import Database

SIZE = 4000
SCHEMA = """.decl span(f: number, low: number, high: number) .input span
.decl point(f: number, x: number) .input point
.decl out(a: number, b: number)
"""


@pytest.fixture
def plans(monkeypatch):
    decline_arrays(monkeypatch.setattr)
    found, create = [], Database.create

    def explaining(database, query, *rest):
        found.append(database.execute(f"EXPLAIN (FORMAT JSON) {query}")[0][1])
        return create(database, query, *rest)

    monkeypatch.setattr(Database, "create", explaining)
    return found


@pytest.mark.parametrize(
    ("rule", "operator", "rows"),
    [
        ("out(l, x) :- span(f, l, h), point(f, x), l <= x, x < h + 1.", "IE_JOIN", 2 * SIZE - 1),
        ("out(l, n) :- span(f, l, h), n = count : { point(f, x), l <= x, x <= h }.", "IE_JOIN", SIZE),
        ("out(x, s) :- point(f, x), s = sum h : { span(f, l, h), l <= x }.", "ASOF_JOIN", SIZE),
    ],
)
def test_orderings_are_joined_by_sorting(plans, rule, operator, rows):
    numbers, zeros = np.arange(SIZE), np.zeros(SIZE, int)
    facts = {
        "span": pa.table({"f": zeros, "l": numbers, "h": numbers + 1}),
        "point": pa.table({"f": zeros, "x": numbers}),
    }
    assert len(outcome(SCHEMA + rule, facts=facts)) == rows
    assert operator in plans[-1]


def test_what_only_a_dead_rule_reads_is_not_computed():
    text = """.decl format(name: symbol) format("llvm").
    .decl endless(x: number) endless(0). endless(x + 1) :- endless(x).
    .decl out(x: number) out(1). out(x) :- endless(x), format("mir")."""
    assert outcome(text) == [1]


def test_a_constant_that_is_computed_ends_a_rule_too():
    text = """.decl side(n: number) side(0).
    .decl endless(x: number) endless(0). endless(x + 1) :- endless(x).
    .decl out(x: number) out(x) :- endless(x), side(1 - n), n = 0.  out(n) :- side(1 - n), n = 1."""
    assert outcome(text) == [1]


def test_what_arrays_can_do_does_not_import_duckdb():
    script = """
        import sys
        import pyarrow as pa
        from warplog.engine import Session, Source, load
        text = ".decl a(x: number) .input a  .decl n(x: number)  n(x) :- x = count : a(_)."
        tables = Session(load([Source(text, "a.dl")]), {"a": pa.table({"_key": [1], "x": [5]})}, keys=2).tables(["n"])
        print(sorted(tables["n"]["x"].to_pylist()), "duckdb" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", dedent(script)], text=True) == "[0, 1] False\n"
