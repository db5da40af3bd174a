"""Recursion and subsumption on arrays, against plain Python and against DuckDB."""

import heapq
import itertools
from random import Random

import numpy as np
import pytest

from tests.engine.random_programs import Generator
from tests.engine.support import decline_arrays, outcome, table
from tests.engine.test_arrays import DOMAINS, arrays, random_rows
from tests.engine.test_random import case, check
from warplog.engine import EngineError, Session, Source, load
from warplog.engine.embedded.arrays import hashing, recursion, sources, steps, terms
from warplog.engine.embedded.database import Database

WORDS = [0, 1, -1, 7, 63, 64, 2**31 - 1, -(2**31), 2**31, 3037000500, -(2**32), 2**62, 2**63 - 1, -(2**63)]


@pytest.fixture
def small_pieces(monkeypatch):
    """So that tiny programs take the ways that are kept for large ones."""
    monkeypatch.setattr(steps, "_PIECE", 3)
    monkeypatch.setattr(hashing, "_PIECE", 5)
    monkeypatch.setattr(hashing, "_FEWEST_BITS", 1)
    monkeypatch.setattr(recursion, "_WAITING_ROWS", 2)
    monkeypatch.setattr(recursion, "_FEW_RIVALS", 16)
    monkeypatch.setattr(sources, "_PATIENCE", -(10**6))


@pytest.fixture
def no_statement(monkeypatch):
    monkeypatch.delattr(Database, "create")


@pytest.mark.parametrize("seed", range(5))
def test_hash_tables_find_what_was_added(seed, small_pieces):
    rng = Random(seed)
    domains = rng.choices([*DOMAINS, WORDS], k=rng.randint(1, 3))
    numbering, groups, ours = hashing.Numbering(len(domains)), hashing.Groups(len(domains)), []
    for _ in range(6):
        added, theirs = random_rows(rng, domains), random_rows(rng, domains, 0.1)
        numbers = numbering.add(arrays(added))
        assert list(zip(*(each[numbers].tolist() for each in numbering.columns), strict=True)) == added
        groups.extend(arrays(added), np.arange(len(ours), len(ours) + len(added)))
        ours += added
        assert numbering.count == len(set(ours))
        pairs = [(a, b) for a, one in enumerate(theirs) for b, other in enumerate(ours) if one == other]
        assert sorted(zip(*(each.tolist() for each in groups.matches(arrays(theirs))), strict=True)) == pairs
        assert groups.has(arrays(theirs), 20).tolist() == [each in ours[:20] for each in theirs]


@pytest.mark.parametrize("seed", range(300, 330))
def test_random_programs_in_small_pieces(seed, small_pieces):
    check(seed, "embedded", keys=1 + seed % 2)


ORDERS = [
    "{0}(k, a) <= {0}(k, b) :- a < b.",
    "{0}(_, a) <= {0}(_, b) :- a + 1 = b.",
    "{0}(k, a) <= {0}(k, b) :- e1(a, b).",
    "{0}(a, c) <= {0}(b, d) :- b <= a, c <= d.",
]


def all_rows(text, tables):
    with Session(program := load([Source(text, "random.dl")]), tables, keys=2) as session:
        found = session.tables(program.relations)
    return {name: sorted(tuple(row.values()) for row in rows.to_pylist()) for name, rows in found.items()}


@pytest.mark.parametrize("seed", range(400, 412))
def test_subsumption_is_the_same_as_statements(seed, small_pieces, monkeypatch):
    """Also with orders that are not transitive."""
    (text, tables, _), rng = case(seed, 2), Random(seed)
    text += """
    .decl best, other(k: number, v: number)
    best(k, v) :- e2(k, v).
    best(k, v + 1) :- other(j, v), e1(j, k), v < 6.
    other(k, v + w) :- best(k, v), best(j, w), e2(j, k), v + w < 6, v + w > -6.
    """
    pairs = [name for name, arity in Generator(seed).program().arities.items() if arity == 2 and name[0] == "r"]
    text += "".join(rng.choice(ORDERS[::3]).format(name) for name in pairs) + ORDERS[seed % 4].format("best")
    found = all_rows(text, tables)
    decline_arrays(monkeypatch.setattr)
    assert found == all_rows(text, tables)


def test_shortest_paths_are_dijkstras(no_statement):
    rng = Random(1)
    edges = {(rng.randrange(150), rng.randrange(150)): rng.randrange(2**40) for _ in range(4000)}
    text = """.decl edge(a: number, b: number, length: number) .input edge
    .decl out(to: number, length: number)
    out(to, far) <= out(to, near) :- near < far.
    out(0, 0).
    out(b, before + length) :- out(a, before), edge(a, b, length)."""
    expected, pending = {}, [(0, 0)]
    while pending:
        length, node = heapq.heappop(pending)
        if node not in expected:
            expected[node] = length
            for (a, b), more in edges.items():
                if a == node:
                    heapq.heappush(pending, (length + more, b))
    facts = {"edge": table(*((*pair, length) for pair, length in edges.items()))}
    assert outcome(text, facts=facts) == sorted(expected.items())


def test_the_best_of_very_many_rows_costs_no_square(no_statement):
    text = ".decl out(k: number, v: number) out(k, a) <= out(k, b) :- a < b. out(v % 2, v) :- v = range(0, 300000)."
    assert outcome(text) == [(0, 299998), (1, 299999)]


def test_a_functor_is_right_where_its_operands_repeat(no_statement, monkeypatch):
    monkeypatch.setattr(terms, "_FEW_CALLS", 2)
    text = """.type Pair = [a: number, b: number] .decl held(x: number, pair: Pair) .decl out(x: number, y: number)
    held(x, [x % 2, 2 ^ (x % 3)]) :- x = range(0, 9).
    out(x, a + b) :- held(x, [a, b])."""
    assert outcome(text) == [(x, x % 2 + 2 ** (x % 3)) for x in range(9)]


def test_a_later_guard_drops_a_row_that_has_no_value(no_statement):
    text = """.decl allowed(x: number) allowed(1). allowed(2).
    .decl out(x: number) out(0). out(1).
    out(y) :- out(x), y = 2 / x, allowed(x)."""
    assert outcome(text) == [0, 1, 2]


@pytest.mark.parametrize("kind", ["number", "unsigned"])
@pytest.mark.parametrize("operator", ["+", "-", "*", "/", "%", "bshl", "bshr", "bshru", "band", "lxor"])
def test_arithmetic_at_the_ends_of_a_word(kind, operator, monkeypatch):
    def exact(a, b):
        a, b = (each % 2**64 if kind == "unsigned" else each for each in (a, b))
        quotient = b and abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        checked = {"+": a + b, "-": a - b, "*": a * b, "/": quotient, "%": a - b * quotient}
        bits = {"bshl": a << b % 64, "bshr": a >> b % 64, "bshru": a % 2**64 >> b % 64, "band": a & b}
        result = (checked | bits | {"lxor": int(bool(a) != bool(b))})[operator]
        word = (result + 2**63) % 2**64 - 2**63
        is_wrong = (operator in "/%" and not b) or (kind == "number" and operator in checked and word != result)
        return None if is_wrong else word

    text = f""".decl e(a: number, b: number) .input e .decl out(a: number, b: number, c: number)
    out(a, b, as(as(a, {kind}) {operator} as(b, {kind}), number)) :- e(a, b)."""
    results = {pair: exact(*pair) for pair in itertools.product(WORDS, WORDS)}
    wrong = [pair for pair, result in results.items() if result is None]
    for pair in Random(0).sample(wrong, min(len(wrong), 4)):
        with pytest.raises(EngineError, match=r"overflow|division by zero"):
            outcome(text, facts={"e": table(pair)})
    monkeypatch.delattr(Database, "create")
    rows = sorted((*pair, c) for pair, c in results.items() if c is not None and pair != (-(2**63), -1))
    assert outcome(text, facts={"e": table(*(row[:2] for row in rows))}) == rows
