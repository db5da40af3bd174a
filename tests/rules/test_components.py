"""The components that users instantiate, against naive solvers and on unoptimized code."""

from functools import cache
from itertools import pairwise

import pytest

from tests.engine.support import needs_souffle
from tests.support import dependence as naive
from tests.support.mir import mir_text
from tests.support.spirv import compile_glsl, needs_glslang, needs_spirv_tools, optimize
from warplog.testing import analyze_snippet, rows

RULES = """
.decl marks(instruction: Instruction, callee: symbol, fact: number)
marks(at, callee, fact) :- callee_name(at, callee), operand(at, 0, value), integer_constant(value, fact).

.comp Everywhere<Direction> {
    .init flow = Direction<number>
    flow.gen(at, fact) :- marks(at, "gen", fact).
    flow.kill(at, fact) :- marks(at, "kill", fact).
    flow.asked(at) :- opcode(at, _).
}
.init ahead = Everywhere<Forward>
.init behind = Everywhere<Backward>

.init taint = Taint
taint.source(value) :- callee_name(at, "source"), def(at, value).
taint.sink(value) :- opcode(at, "add"), def(at, value).

.init slice = Slice
slice.seed(at) :- opcode(at, "store") ; call(at, _).
"""
FUNCTIONS = {name: blocks for seed in range(12) for name, blocks in naive.program(seed).items()}
LINES = {line.name: line for blocks in FUNCTIONS.values() for lines in blocks.values() for line in lines}
SOURCES = [name for name, line in LINES.items() if line.kind == "source"]
engines = pytest.mark.parametrize("engine", ["embedded", pytest.param("souffle", marks=needs_souffle)])


@cache
def generated(engine):
    return analyze_snippet(naive.text_of(FUNCTIONS), RULES, engine=engine)


@engines
@pytest.mark.parametrize("instance", ["ahead", "behind"])
def test_data_flow_is_that_of_the_inlined_program(instance, engine):
    some, every = naive.data_flow(FUNCTIONS, is_forward=instance == "ahead")
    assert set() < every < some
    assert rows(generated(engine), f"{instance}.flow.holds") == some
    assert rows(generated(engine), f"{instance}.flow.always") == every


@engines
def test_taint_is_that_of_the_inlined_program(engine):
    run, graph = generated(engine), naive.dependences(FUNCTIONS)
    flows = {(source, name) for source in SOURCES for name in naive.reached(graph, source) if ":" not in name}
    to_sinks = {(source, name) for source, name in flows if name in LINES and LINES[name].kind == "add"}
    assert {name for (name,) in rows(run, "taint.tainted")} == {name for _, name in flows}
    assert rows(run, "taint.flows") == to_sinks

    paths = {}
    for source, sink, step, instruction in sorted(rows(run, "taint.path")):
        assert step == len(paths.setdefault((source, sink), []))
        paths[source, sink].append(instruction)
    assert sorted(sink for _, sink in paths) == sorted({sink for _, sink in to_sinks})
    assert max(map(len, paths.values())) > 4
    for (source, sink), path in paths.items():
        assert (path[0], path[-1]) == (source, sink) and (source, sink) in to_sinks
        assert all(after in naive.reached(graph, before) for before, after in pairwise(path))


@engines
def test_slices_are_those_of_the_inlined_program(engine):
    run = generated(engine)
    graph = naive.dependences(FUNCTIONS, rows(run, "control_dependent"))
    seeds = [name for name, line in LINES.items() if line.kind in ("store", "call")]
    for relation, links in (("slice.forward", graph), ("slice.backward", graph.reverse())):
        assert rows(run, relation) == {
            (seed, each) for seed in seeds for each in naive.reached(links, seed) & LINES.keys()
        }


HEAD = naive.DECLARATIONS + "declare void @outside(ptr)\n@cell = addrspace(3) global i32 undef\n"


def test_facts_pass_through_recursion():
    run = analyze_snippet(
        HEAD
        + """define void @again(i1 %c) {
            A: br i1 %c, label %B, label %C
            B: call void @again(i1 %c)
               %cleared = call i32 @kill(i32 1)
               ret void
            C: %made = call i32 @gen(i32 2)
               ret void
            }
            define ptx_kernel void @k(i1 %c) {
               %zero = call i32 @gen(i32 0)
               %one = call i32 @gen(i32 1)
               call void @again(i1 %c)
               %end = add i32 1, 1
               ret void
            }""",
        RULES,
    )
    assert {fact for name, fact in rows(run, "ahead.flow.holds") if name == "%end"} == {0, 1, 2}
    assert {fact for name, fact in rows(run, "ahead.flow.always") if name == "%end"} == {0, 2}


def test_taint_in_memory_keeps_fields_objects_and_calls_apart():
    run = analyze_snippet(
        HEAD
        + """declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
            define void @put(ptr %place, i32 %what) {
               store i32 %what, ptr %place
               ret void
            }
            define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
               %pair = alloca [2 x i32]
               %twin = alloca [2 x i32]
               %dirty = alloca i32
               %tidy = alloca i32
               %s = call i32 @source()
               %second = getelementptr i32, ptr %pair, i32 1
               store i32 %s, ptr %pair
               store i32 0, ptr %second
               %no.field = load i32, ptr %second
               call void @llvm.memcpy.p0.p0.i64(ptr %twin, ptr %pair, i64 8, i1 0)
               %yes.copy = load i32, ptr %twin
               call void @put(ptr %dirty, i32 %s)
               call void @put(ptr %tidy, i32 0)
               %yes.lent = load i32, ptr %dirty
               %no.lent = load i32, ptr %tidy
               store i32 %s, ptr addrspace(3) @cell
               %yes.shared = load i32, ptr addrspace(3) @cell
               %no.other = load i32, ptr addrspace(1) %in
               %bounded = and i32 %s, 7
               %no.clean = add i32 %bounded, 1
               ret void
            }""",
        [RULES, 'taint.clean(value) :- opcode(at, "and"), def(at, value).'],
    )
    named = {name for (name,) in rows(run, "taint.tainted") if name.startswith(("%yes", "%no"))}
    assert named == {"%yes.copy", "%yes.lent", "%yes.shared"}


def test_code_that_is_not_seen_may_move_taint():
    run = analyze_snippet(
        HEAD
        + """define ptx_kernel void @k(ptr addrspace(1) %p) {
               %given = alloca i32
               %own = alloca i32
               %s = call i32 @source()
               store i32 %s, ptr addrspace(1) %p
               store i32 0, ptr %own
               call void @outside(ptr %given)
               %yes = load i32, ptr %given
               %no = load i32, ptr %own
               ret void
            }""",
        RULES,
    )
    assert rows(run, "taint.tainted") == {("%s",), ("%yes",)}


SHADER = """#version 450
layout(binding = 0) buffer A { uint at[]; } fixed_place;
layout(binding = 1) buffer B { uint at[]; } own_place;
layout(binding = 2) buffer C { uint at[]; } later_place;
layout(binding = 3) buffer D { uint at[]; } passed_place;
uint twice(uint x) { return 2 * x; }
void fetch(out uint x) { x = gl_LocalInvocationID.x; }
void main() {
    uint i = gl_LocalInvocationID.x, j;
    own_place.at[twice(i)] = 1;
    fixed_place.at[twice(gl_WorkGroupID.x)] = 1;
    i = gl_WorkGroupID.y;
    later_place.at[i] = 1;
    fetch(j);
    passed_place.at[j] = 1;
}"""
BY_THREAD = """
.init taint = Taint
taint.source(value) :- builtin(value, "thread_id", _).
.decl by_thread(name: symbol)
by_thread(name) :-
    taint.tainted(address), access(_, address, "write", _, _), points_to(address, to), source_name(to, name).
"""


@needs_glslang
@needs_spirv_tools
@pytest.mark.parametrize("prepare", [bytes, optimize])
def test_taint_is_the_same_in_a_raw_shader_and_an_optimized_one(prepare):
    run = analyze_snippet(prepare(compile_glsl(SHADER, "comp")), BY_THREAD, suffix=".spv")
    assert rows(run, "by_thread") == {("own_place",), ("passed_place",)}


def test_a_slice_of_machine_code_follows_what_registers_hold():
    body = """$vgpr0 = V_MOV_B32_e32 1
        $vgpr1 = V_MOV_B32_e32 $vgpr0
        $vgpr0 = V_MOV_B32_e32 2
        DS_WRITE_B32 $vgpr0, $vgpr0, 0, 0"""
    run = analyze_snippet(mir_text("\n".join(map(str.strip, body.splitlines()))), RULES, suffix=".mir")
    assert rows(run, "slice.backward", "instruction") == {("bb.0:2",), ("bb.0:3",)}
