"""A quick share of what `benchmarks/generated.py` runs."""

from functools import partial

import pytest

from tests.support import jit
from tests.support.generator import generate, module_text
from tests.support.generator_runs import PIPELINES, TARGETS, context_for, failing, with_hazards, written
from tests.support.passes import drive
from tests.support.shrink import shrink, write_shrunk
from warplog.transforms.pipeline import PASSES

FUNCTIONS = [generate(seed) for seed in range(30)] + [with_hazards(seed) for seed in range(30, 70)]
CASES = [(passes, "no target") for passes in PIPELINES] + [(PIPELINES[-1], "triple")]


@pytest.mark.parametrize(
    ("passes", "target"), CASES, ids=lambda each: each if isinstance(each, str) else ",".join(each)
)
def test_generated_functions_keep_their_meaning(passes, target, tmp_path):
    fails = partial(failing, passes=passes, target=TARGETS[target])
    if found := fails(FUNCTIONS):
        path = write_shrunk(found[0], fails, tmp_path / "shrunk.ll")
        pytest.fail(f"{[function.name for function in found]} come out wrong; the first shrinks to {path}")


@pytest.mark.parametrize("name", PASSES)
def test_each_pass_finds_work_in_them(name):
    context = context_for(module_text(FUNCTIONS[:20]), [name])
    before = written(context)
    drive(PASSES[name](context), program=context.program)
    assert written(context) != before


def test_a_planted_fault_is_caught_and_shrunk():
    def miscompiled(functions):
        text = module_text(functions)
        names = jit.differing(text, text.replace("= sub i32", "= add i32"))
        return [function for function in functions if function.name in names]

    large = min(miscompiled(FUNCTIONS[:20]), key=lambda function: len(str(function)))
    small = shrink(large, miscompiled)
    assert miscompiled([small])
    assert len(str(small).splitlines()) < min(20, len(str(large).splitlines()))


def test_a_function_that_never_ends_or_crashes_does_not_stop_the_others():
    bodies = {"spins": "br label %l\nl: br label %l", "crashes": "store volatile i32 0, ptr null\nret i32 0"}
    bodies["works"] = "ret i32 %a"
    text = "".join(f"define i32 @{name}(i32 %a, i32 %b, ptr %m) {{\n{body}\n}}\n" for name, body in bodies.items())
    assert jit.differing(text, text) == ["spins", "crashes"]
