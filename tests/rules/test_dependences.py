"""Dependences are held against the addresses of every trip, and legality against running the loops fused and split."""

from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from tests.support.executor import Launch, run
from warplog.ir import parse
from warplog.testing import analyze_snippet, rows

G, P = "ptr addrspace(1)", "ptr addrspace(5)"
HEAD = 'target triple = "amdgcn-amd-amdhsa"\n'
TRIPS = 6
SEEDS = range(40)


class Place(NamedTuple):
    array: str
    scale: int
    offset: int

    def at(self, trip):
        return self.array, self.scale * trip + self.offset

    def text(self, name, counter):
        return [
            f"%{name}.s = mul nsw i32 {counter}, {self.scale}",
            f"%{name}.i = add nsw i32 %{name}.s, {self.offset + 32}",
            f"%{name}.p = getelementptr inbounds i32, {G} %{self.array}, i32 %{name}.i",
        ]


class Statement(NamedTuple):
    """Adds its number to what it reads, and exchanges that for what it writes, so that both accesses have names."""

    name: str
    read: Place
    written: Place

    def text(self, counter):
        name = self.name
        return [
            *self.read.text(f"{name}.r", counter),
            f"%{name}.read = load i32, {G} %{name}.r.p",
            f"%{name}.sum = xor i32 %{name}.read, {sum(name.encode()) << 12}",
            *self.written.text(f"{name}.w", counter),
            f"store i32 %{name}.sum, {G} %{name}.w.p",
        ]


def statements(seed, count):
    rng = Random(seed)
    scales = {array: rng.choice([1, 1, 1, 2, -1, 0]) for array in "abcd"}

    def place():
        array = rng.choice("abcd")
        return Place(array, scales[array], rng.choice([0, 0, 0, 1, -1, 2, 3, TRIPS]))

    return [Statement(f"s{number}", place(), place()) for number in range(count)]


def lines(body, counter):
    return "".join(f"{line}\n" for each in body for line in each.text(counter))


def rotated(tag, body, before, after, start="0", step="1", bound=TRIPS):
    return f"""{tag}:
%{tag}.i = phi i32 [ {start}, %{before} ], [ %{tag}.next, %{tag} ]
{body(f"%{tag}.i")}%{tag}.next = add nsw i32 %{tag}.i, {step}
%{tag}.go = icmp slt i32 %{tag}.next, {bound}
br i1 %{tag}.go, label %{tag}, label %{after}
"""


def unoptimized(tag, body, before, after, start="0", step="1", bound=TRIPS):
    return f"""{tag}:
store i32 {start}, {P} %counter
br label %{tag}.test
{tag}.test:
%{tag}.i = load i32, {P} %counter
%{tag}.go = icmp slt i32 %{tag}.i, {bound}
br i1 %{tag}.go, label %{tag}.body, label %{after}
{tag}.body:
%{tag}.j = load i32, {P} %counter
{body(f"%{tag}.j")}%{tag}.k = load i32, {P} %counter
%{tag}.next = add nsw i32 %{tag}.k, {step}
store i32 %{tag}.next, {P} %counter
br label %{tag}.test
"""


def kernel(name, *loops):
    arrays = ", ".join(f"{G} noalias %{array}" for array in "abcd")
    return f"""define amdgpu_kernel void @{name}({arrays}, {G} %x, {G} %y, i32 %n, i32 %m) {{
entry:
%counter = alloca i32, addrspace(5)
%t = call i32 @llvm.amdgcn.workitem.id.x()
br label %A
{"".join(loops)}end:
ret void
}}
"""


def in_turn(name, shape, *bodies):
    tags = ["entry", *"AB"[: len(bodies)], "end"]
    loops = (
        shape(tags[at], lambda counter, body=body: lines(body, counter), tags[at - 1], tags[at + 1])
        for at, body in enumerate(bodies, 1)
    )
    return kernel(name, *loops)


def memory_after(text):
    module = parse((HEAD + text).encode(), "loops.ll")
    outcome = run(module, module.functions[0].name, Launch(lanes=1, memory_bits=(8, 11)))
    assert not outcome.is_cut
    return {place: bits for _, place, bits in outcome.of_lane(0)}


def accesses(body):
    return [(place, is_write) for each in body for is_write, place in enumerate((each.read, each.written))]


def numbered(analysis):
    """The place of each access to the arrays among those of its function."""
    found = analysis.query("""
        .decl rank(function: Function, instruction: Instruction, rank: number)
        .decl listed(function: Function, instruction: Instruction)
        listed(f, i) :- memory_access(i, _, "global"), instruction_block(i, b), block_function(b, f).
        rank(f, i, n) :- listed(f, i), n = count : { listed(f, j), j < i }.
        .output rank""")
    return {(row.function, row.instruction): row.rank for row in found["rank"].itertuples()}


KINDS = {(1, 0): "flow", (0, 1): "anti", (1, 1): "output"}
shapes = pytest.mark.parametrize("shape", [rotated, unoptimized])


@shapes
def test_the_dependences_of_a_loop_are_those_of_its_trips(shape):
    analysis = analyze_snippet(HEAD + "".join(in_turn(f"k{seed}", shape, statements(seed, 3)) for seed in SEEDS))
    expected = set()
    for seed in SEEDS:
        listed = list(enumerate(accesses(statements(seed, 3))))
        for (source, (early, writes)), (sink, (late, other_writes)) in product(listed, listed):
            gaps = {y - x for x, y in product(range(TRIPS), repeat=2) if early.at(x) == late.at(y)}
            distances = sorted(gap for gap in gaps if gap > 0)[:1] + [0] * (0 in gaps and source < sink)
            if kind := KINDS.get((writes, other_writes)):
                expected |= {(f"k{seed}", source, sink, kind, distance) for distance in distances}
    rank = numbered(analysis)
    found = rows(analysis, "loop_dependence", "function", "source", "sink", "kind", "distance")
    assert {(name, rank[name, source], rank[name, sink], *rest) for name, source, sink, *rest in found} == expected


@shapes
def test_fusion_is_legal_just_where_no_dependence_goes_backward(shape):
    bodies = {f"k{seed}": statements(seed, 3) for seed in SEEDS}
    apart = {name: in_turn(name, shape, body[:1], body[1:]) for name, body in bodies.items()}
    analysis = analyze_snippet(HEAD + "".join(apart.values()))
    legal = {name for (name,) in rows(analysis, "fusion_legal", "function")}
    backward = {
        name
        for name, body in bodies.items()
        for (early, writes), (late, other_writes) in product(accesses(body[:1]), accesses(body[1:]))
        if (writes or other_writes) and any(early.at(x) == late.at(y) for x in range(TRIPS) for y in range(x))
    }
    assert legal == bodies.keys() - backward
    assert {
        name for name, way in rows(analysis, "cross_loop_dependence", "function", "direction") if way == "backward"
    } == backward
    assert rows(analysis, "fusion_obstacle", "function", "reason") == {(name, "dependence") for name in backward}
    same = {
        name for name, body in bodies.items() if memory_after(apart[name]) == memory_after(in_turn(name, shape, body))
    }
    assert legal and legal <= same != bodies.keys()


def copy(tag, source="x", target="y", shift=0, more=""):
    return lambda counter: (
        f"""%{tag}.j0 = add nsw i32 {counter}, {shift}
%{tag}.from = getelementptr inbounds i32, {G} %{source}, i32 %{tag}.j0
%{tag}.v = load i32, {G} %{tag}.from
%{tag}.to = getelementptr inbounds i32, {G} %{target}, i32 {counter}
store i32 %{tag}.v, {G} %{tag}.to
{more}
"""
    )


STRIDING = {"start": "%t", "step": "%m", "bound": "%n"}


@shapes
@pytest.mark.parametrize(
    ("second", "trips", "reasons"),
    [
        (copy("B", "b", "c"), STRIDING, set()),
        (copy("B", "b", "c", shift=1), STRIDING, {"dependence"}),
        (copy("B", "c", "d"), STRIDING | {"bound": "%m"}, {"trips"}),
        (copy("B", "c", "d"), STRIDING | {"step": "1"}, {"trips"}),
        (copy("B", "c", "y"), STRIDING, {"dependence"}),
        (copy("B", "c", "d", more="call void @llvm.amdgcn.s.barrier()"), STRIDING, {"order"}),
    ],
)
def test_fusing_loops_that_stride_over_a_buffer(shape, second, trips, reasons):
    text = kernel(
        "k", shape("A", copy("A", "x", "b"), "entry", "B", **STRIDING), shape("B", second, "A", "end", **trips)
    )
    analysis = analyze_snippet(HEAD + text)
    assert {reason for (reason,) in rows(analysis, "fusion_obstacle", "reason")} == reasons
    assert len(rows(analysis, "fusion_legal")) == (not reasons)


def test_a_result_in_a_variable_stands_in_the_way():
    text = kernel(
        "k", unoptimized("A", copy("A", "a", "b"), "entry", "B"), unoptimized("B", copy("B", "c", "d"), "A", "end")
    )
    text = text.replace(f"B:\nstore i32 0, {P} %counter", "B:")
    assert ("result",) in rows(analyze_snippet(HEAD + text), "fusion_obstacle", "reason")


HOOKS = """
fission_copied(header, each) :-
    loop(header), defined_in(value, each, header), value_name(value, name), match("%A.*", name).
fission_moved(header, each) :-
    loop(header), instruction_block(each, header), instruction_text(each, text), contains("%s1.", text).
"""


def test_a_split_is_legal_just_where_it_reverses_no_dependence():
    bodies = {f"k{seed}": statements(seed, 3) for seed in SEEDS}
    whole = {name: in_turn(name, rotated, body) for name, body in bodies.items()}
    analysis = analyze_snippet(HEAD + "".join(whole.values()), HOOKS)
    legal = {name for (name,) in rows(analysis, "fission_legal", "function")}
    reversing = {
        name
        for name, body in bodies.items()
        for stays in (0, 2)
        for (early, writes), (late, other_writes) in product(accesses([body[stays]]), accesses(body[1:2]))
        if writes or other_writes
        if any(early.at(x) == late.at(y) for y in range(TRIPS) for x in range(y + (stays == 0)))
    }
    assert legal == bodies.keys() - reversing
    assert rows(analysis, "fission_obstacle", "function", "reason") == {(name, "dependence") for name in reversing}
    split = {name: in_turn(name, rotated, body[1:2], body[::2]) for name, body in bodies.items()}
    same = {name for name in bodies if memory_after(whole[name]) == memory_after(split[name])}
    assert legal and legal <= same != bodies.keys()


@shapes
def test_each_proposed_split_does_the_same_when_run(shape):
    bodies = {f"k{seed}": statements(seed, 3) for seed in SEEDS}
    analysis = analyze_snippet(HEAD + "".join(in_turn(name, shape, body) for name, body in bodies.items()))
    plan = rows(analysis, "fission_plan", "function", "instruction", "role")
    proposed = {name for (name,) in rows(analysis, "fission_candidate", "function")}
    assert len(proposed) > len(bodies) / 3
    for name in proposed:
        first = [each for each in bodies[name] if (name, f"%{each.name}.read", "moved") in plan]
        second = [each for each in bodies[name] if each not in first]
        assert first and second and (name, "%A.next", "copied") in plan
        assert memory_after(in_turn(name, shape, first, second)) == memory_after(in_turn(name, shape, bodies[name]))
