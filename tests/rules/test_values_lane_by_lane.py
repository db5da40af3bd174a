"""What the rules say of values, held against random kernels that run."""

from functools import cache

from tests.support import generator_integers
from tests.support.claims import RELATIONS, Claims, declare
from tests.support.executor import Launch
from warplog.ir import parse

LAUNCH = Launch(seed=3, lanes=96, steps=1_000)


def run_all(claims):
    for kernel in (each for each in claims.module.functions if each.is_kernel):
        claims.run(kernel, LAUNCH)
    return list(claims.contradicted.values())


@cache
def generated():
    module = parse(generator_integers.module(seed=7, kernels=12).encode(), "generated.ll")
    declare(module, LAUNCH)
    return module


def test_no_row_is_contradicted():
    claims = Claims(generated())
    assert run_all(claims) == []
    assert min(claims.counts()[name] for name in RELATIONS if name != "induction_step") >= 5


def test_wrong_rows_are_noticed():
    claims, relations = Claims(generated()), ("value_range", "lane_stride", "trip_count")
    for name in relations:
        claims.rows[name] = {key: [first + 1, *rest] for key, (first, *rest) in claims.rows[name].items()}
    found = " ".join(run_all(claims))
    assert [name for name in relations if name not in found] == []
