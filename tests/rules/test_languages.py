"""One kernel in OpenCL C, HIP and GLSL, unoptimized and optimized, has the same objects, strides and trip counts.

The sources are in `languages/`, and the expected figures were worked out from them.
"""

import re
from pathlib import Path

import pytest

from tests.support.spirv import compile_glsl, needs_glslang, needs_spirv_tools, optimize
from warplog.testing import analyze_snippet, rows

SOURCES = Path(__file__).parent / "languages"
RULES = """
.decl named(object: Value, name: symbol)
named(object, name) :- source_name(object, name) ; value_name(object, name), !source_name(object, _).
named(-1, "unknown").

// Optimizing removes private variables. Arguments and sizes are memory in some languages only.
.decl reach(instruction: Instruction, name: symbol, kind: symbol)
reach(instruction, name, kind) :-
    touches(instruction, object, kind), !opcode(instruction, "call"), named(object, name),
    !object_space(object, "private"), !object_space(object, "constant"), !object_space(object, "input").

.decl walk(name: symbol, kind: symbol, stride: symbol)
walk(name, kind, to_string(bytes)) :- reach(instruction, name, kind), lane_stride(instruction, bytes).
walk(name, kind, "none") :- reach(instruction, name, kind), !lane_stride(instruction, _).

.decl counted(header: Block, iterations: number, tests_first: number)
counted(header, iterations, trips - iterations) :- iteration_count(header, iterations), trip_count(header, trips).
counted(header, -1, 0) :- back_edge(_, header), !trip_count(header, _).
"""
# The group, the stride of each read and write of each object, and how often the body of each loop runs.
KERNELS = {
    "transpose": ((32, 8), "source read 4, tile write 4, tile read 132, result write 4", [4, 4]),
    "product": (
        (16, 16),
        "first read 4, second read 768, rows write 4, rows read 0, columns write 68, columns read 68, result write 4",
        [12, 16],
    ),
    "reduce": (256, "terms read 24, partial write 4, partial read 4, partial read 0, totals write 0", [6, 8]),
    "particles": (64, "particles read 20, particles write 20, wells read 0, pulls write -4", [24]),
    "histogram": (
        64,
        "bins write 4, pixels read 12, bins read none, bins write none, bins read 20, counts read 20, counts write 20",
        [5, 5, 10],
    ),
}


def analyze(kernel, language, level):
    if language != "comp":
        text = (SOURCES / "compiled" / f"{kernel}.{language}.{level}.ll").read_text()
        return analyze_snippet(text, RULES, group_size=KERNELS[kernel][0])
    binary = compile_glsl((SOURCES / f"{kernel}.comp").read_text(), "comp")
    return analyze_snippet(binary if level == "O0" else optimize(binary), RULES, suffix=".spv")


def as_in_the_source(name):
    """From `%tile.coerce`, `@kernel.tile` or `@_ZZ6kernelE4tile`."""
    return re.search(r"([a-z]+)(\.coerce)?$", name)[1]


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("language", ["cl", "hip", pytest.param("comp", marks=[needs_glslang, needs_spirv_tools])])
@pytest.mark.parametrize("kernel", KERNELS)
def test_every_build_has_the_figures_of_the_source(kernel, language, level):
    run, (_, walks, iterations) = analyze(kernel, language, level), KERNELS[kernel]
    assert {f"{as_in_the_source(name)} {kind} {stride}" for name, kind, stride in rows(run, "walk")} == set(
        walks.split(", ")
    )
    loops = rows(run, "counted", "function", "header", "iterations", "tests_first")
    assert sorted(row[2] for row in loops) == iterations
    # The header of a loop that tests before its body runs once more. clang's optimizer moves every test to the end.
    assert {row[3] for row in loops} <= ({0} if language != "comp" and level == "O2" else {0, 1})
