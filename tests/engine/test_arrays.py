"""Rows as arrays, against plain Python."""

from random import Random

import numpy as np
import pytest

from tests.engine.support import decline_arrays, outcome, program, table
from warplog.engine import Session
from warplog.engine.embedded.arrays import rows
from warplog.engine.embedded.arrays.sources import index_of
from warplog.engine.embedded.database import Database

# A column takes its values from one of these: dense, sparse, too wide to pack with others, and at the ends of a word.
DOMAINS = [[7], range(3), range(-2, 40), [0, 900, 70_000], [-1, 5, 2**30], [2**62, 2**62 + 1], [-(2**63), 3 - 2**63]]
DOMAINS += [[-(2**31), 2**31 - 1], [2**31 - 1, 2**31 - 9], [-(2**62), 2**62 - 1], [-(2**63), 0, 2**63 - 1]]
STRAYS = [-(2**63), -3, 41, 2**31, 2**63 - 1]


def random_rows(rng, domains, strays=0.0):
    count = rng.choice([1, 2, 30, 300])
    return [tuple(rng.choice(STRAYS if rng.random() < strays else each) for each in domains) for _ in range(count)]


def arrays(found):
    narrow = range(-(2**31), 2**31)
    return [np.array(c, np.int32 if all(x in narrow for x in c) else np.int64) for c in zip(*found, strict=True)]


@pytest.mark.parametrize("seed", range(10))
def test_rows_are_made_distinct_and_found(seed):
    rng = Random(seed)
    for _ in range(100):
        domains = rng.choices(DOMAINS, k=rng.randint(1, 5))
        ours, theirs = random_rows(rng, domains), random_rows(rng, domains, rng.choice([0, 0.1]))
        assert list(zip(*(each.tolist() for each in rows.distinct(arrays(ours))), strict=True)) == sorted(set(ours))
        ours = rng.choice([ours, list(set(ours)), sorted(ours)])
        index = index_of(arrays(ours))
        left, right = index.matches(arrays(theirs))
        pairs = [(a, b) for a, one in enumerate(theirs) for b, other in enumerate(ours) if one == other]
        assert sorted(zip(np.arange(len(theirs))[left].tolist(), right.tolist(), strict=True)) == pairs
        assert index.has(arrays(theirs)).tolist() == [each in ours for each in theirs]


@pytest.mark.parametrize(
    ("rule", "expected", "needs_sql"),
    [
        ("out(x, y) :- e(x, z), e(z, y), !e(y, x).", [(1, 3), (1, 4)], False),
        ("out(x, -7 / y + -7 % y) :- e(x, y), x = 1.", [(1, -4)], False),
        ("out(x, n) :- e(_, x), n = count : e(x, _).", [(2, 2), (3, 0), (4, 0)], False),
        ("out(y, s) :- e(_, y), s = sum z : { e(_, z), z > y }.", [(2, 7), (3, 4), (4, 0)], False),
        ("out(y, m) :- e(_, y), m = max z : { e(_, z), z < y }.", [(3, 2), (4, 3)], False),
        ("out(y, m) :- e(x, y), m = min z : { e(x, z), z >= y }.", [(2, 2), (3, 3), (4, 4)], False),
        ("out(x, n) :- e(x, 2), n = range(3, x).", [(1, 2), (1, 3)], False),
        ("out(x, x * 4294967296) :- e(x, 2).", [(1, 2**32)], False),
        ("out(x, y) :- e(x, 2), y = range(0, 9000000), y = x * y + y.", [(1, 0)], True),
    ],
)
def test_only_what_is_large_needs_a_statement(rule, expected, needs_sql, monkeypatch):
    statements, create = [], Database.create
    monkeypatch.setattr(Database, "create", lambda *arguments: statements.append(1) or create(*arguments))
    facts = {"e": table((1, 2), (2, 3), (2, 4))}
    assert outcome(f".decl e, out(x: number, y: number) .input e {rule}", facts=facts) == expected
    assert bool(statements) == needs_sql


def test_a_running_count_from_sql_can_be_joined_as_an_array():
    """DuckDB sums into 128 bits, which numpy would get as floats."""
    text = """.decl n(x: number) n(3). n(5). n(9).
    .decl rank(x: number, r: number) rank(x, r) :- n(x), r = count : { n(y), y < x }.
    .decl out(x: number, y: number) out(x, y) :- rank(x, r), rank(y, r + 1)."""
    with Session(program(text), {}, engine="embedded") as session:
        with pytest.MonkeyPatch.context() as patch:
            decline_arrays(patch.setattr)
            session.tables(["rank"])
        assert sorted(tuple(row.values()) for row in session.tables(["out"])["out"].to_pylist()) == [(3, 5), (5, 9)]
