"""Large inputs are either done, or refused at a stated limit. `benchmarks/scaling.py` has what they cost."""

from itertools import pairwise
from random import Random

import pytest

from tests.support.generator_bare import llvm_function
from tests.support.generator_graphs import random_graph
from tests.support.generator_runs import context_for
from tests.support.passes import rows_of
from warplog.extract import extract
from warplog.ir import IRError
from warplog.ir.graph import control_flow, depth_first
from warplog.ir.loops import nests_deeper


def slots(count, in_turn):
    rng = Random(count)
    lines = [f"%v{k} = alloca [{rng.randint(1, 9)} x i8], align {rng.choice([1, 4, 16])}" for k in range(count)]
    starts, ends = ([f"call void @llvm.lifetime.{at}.p0(ptr %v{k})" for k in range(count)] for at in ("start", "end"))
    lines += [line for pair in zip(starts, ends, strict=True) for line in pair] if in_turn else starts + ends
    text = "\n".join(["define void @f() {", *lines, "ret void\n}"])
    return sorted(row[2:] for row in rows_of(context_for(text), "frame_slot"))


def test_thousands_of_variables_that_are_alive_together_lie_end_to_end():
    found = slots(2000, in_turn=False)
    assert len(found) == 2000
    for (offset, size, _), (following, _, align) in pairwise(found):
        assert following == -(-(offset + size) // align) * align


def test_too_many_that_take_turns_keep_their_markers_for_the_back_end():
    assert {offset for offset, _, _ in slots(256, in_turn=True)} == {0}
    assert slots(257, in_turn=True) == []


def test_loops_past_the_limit_are_refused_by_all_that_lists_their_blocks():
    depth = 1201
    graph = [[k + 1] for k in range(depth + 1)] + [[depth - k, depth + k + 2] for k in range(depth)] + [[]]
    context = context_for(llvm_function("f", graph))
    for attempt in (lambda: extract(context.module), lambda: rows_of(context, "function_pressure")):
        with pytest.raises(IRError, match="function f: its loops nest deeper than the limit of 1,200"):
            attempt()
    assert not rows_of(context, "unstructured")


def test_the_depth_that_is_held_to_the_limit_is_that_of_the_rules():
    context = context_for("".join(llvm_function(f"f{seed}", random_graph(seed, 30, None)) for seed in range(40)))
    blocks = [block for _, block in rows_of(context, "cycles.member")]
    for function in context.module.functions:
        graph, depth = control_flow(function), max(map(blocks.count, function.blocks))
        order = depth_first(graph).postorder[::-1]
        assert not nests_deeper(graph, order, depth)
        assert not depth or nests_deeper(graph, order, depth - 1)
