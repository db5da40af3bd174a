"""Seeded random programs, against the naive evaluator."""

import pyarrow as pa
import pytest

from tests.engine.random_programs import Generator, Program, evaluate
from tests.engine.support import decline_arrays
from warplog.engine import Derivation, Session, Source, load
from warplog.engine.embedded import evaluator, sizing, statements


class Sets(Generator):
    """Mutually recursive sets. Each stratum has the steps of the one before, and one more."""

    def program(self):
        inputs, strata = list(self.arities), []
        steps = [self.step(inputs) for _ in range(8)]
        for number in range(3):
            own = [f"r{number}_{index}" for index in range(3)]
            self.arities |= dict.fromkeys(own, 1)
            rules = [(own[to], (y,), [("atom", own[of], (x,)), *body]) for of, x, to, y, body in steps[: 6 + number]]
            strata.append([(own[number], ("x",), [("atom", "e0", ("x",))]), *rules])
        return Program(self.arities, inputs, strata)

    def step(self, inputs):
        known = ["x"]
        body = [("atom", self.random.choice(["e1", "e2"]), ("x", "y")), self.atom(inputs, known, 0.6)]
        body = body[: self.random.choice((1, 2))] + [self.condition(inputs, ["x", "y"])] * (self.random.random() < 0.3)
        return self.random.randrange(3), "x", self.random.randrange(3), "y", body


def case(seed, keys, kind=Generator):
    """A program's text, its tables of facts, and for each relation the rows that it must have, key first."""
    generator = kind(seed)
    program = generator.program()
    fact_sets = [{relation: generator.facts(relation) for relation in program.inputs} for _ in range(keys)]
    tables = {}
    for relation in program.inputs:
        rows = [(key, *row) for key, facts in enumerate(fact_sets) for row in facts[relation]]
        columns = range(program.arities[relation] + 1)
        tables[relation] = pa.table({f"c{i}": pa.array([row[i] for row in rows], pa.int32()) for i in columns})
    results = [evaluate(program, facts) for facts in fact_sets]
    expected = {r: sorted((key, *row) for key, rows in enumerate(results) for row in rows[r]) for r in program.arities}
    return program.text(), tables, expected


def check(seed, engine, keys, kind=Generator):
    text, tables, expected = case(seed, keys, kind)
    with Session(load([Source(text, "random.dl")]), tables, keys=keys, engine=engine) as session:
        # The last relation first and alone, so that the others are computed only as its helpers.
        for names in (list(expected)[-1:], list(expected)):
            for name, table in session.tables(names).items():
                assert sorted(tuple(row.values()) for row in table.to_pylist()) == expected[name], f"{name} in\n{text}"


def treat_all_tables_as_large(patch):
    """So that tiny programs get the plans that are kept for big ones."""
    for name in ("SMALL", "_MANY_PAIRS", "_SORT_COST"):
        patch(sizing, name, 0)
    decline_arrays(patch)
    patch(statements, "SMALL", 0)
    for name in ("_KEPT_BYTES", "_LARGE_BYTES"):
        patch(evaluator, name, 0)


@pytest.mark.parametrize("seed", range(50, 75))
def test_the_plans_for_large_tables_agree(seed, monkeypatch):
    treat_all_tables_as_large(monkeypatch.setattr)
    check(seed, "embedded", keys=1 + seed % 3)


@pytest.mark.parametrize("seed", range(40))
def test_the_embedded_engine_agrees(seed):
    check(seed, "embedded", keys=1 + seed % 3)


@pytest.mark.parametrize("seed", range(10))
def test_mutually_recursive_sets_agree(seed, monkeypatch):
    if seed % 5 == 4:
        decline_arrays(monkeypatch.setattr)
    check(seed, "embedded", 1 + seed % 3, Sets)


@pytest.mark.parametrize("seed", range(100, 106))
def test_each_engine_agrees(seed, engine):
    check(seed, engine, keys=2)


@pytest.mark.parametrize("seed", range(202, 205))
def test_every_relation_can_be_explained(seed):
    text, tables, expected = case(seed, 2)
    with Session(load([Source(text, "random.dl")]), tables, keys=2) as session:
        for name, rows in expected.items():
            for key, *row in rows[-1:]:
                pending = [session.why(name, row, key)]
                assert isinstance(pending[0], Derivation)
                while pending:
                    node = pending.pop()
                    assert (key, *node.fact.row) in expected[node.fact.relation.name]
                    assert node.location or node.fact.relation.is_input
                    pending += node.premises
                if row and name.startswith("r"):
                    assert session.why(name, [10**6, *row[1:]], key).misses
