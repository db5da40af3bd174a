"""Each estimate is held against the ordinary analysis of the same loops, really fused or split."""

from random import Random

import pytest

from warplog.errors import RunError
from warplog.testing import analyze_snippet, rows

SEEDS = range(12)
HEAD = """target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
"""
ENTRY = """entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %u = mul i32 %t, 3
  %w = mul i32 %t, 5
  %kept = mul i32 %t, 7
"""


class Loop:
    """A counted loop with a random sum, as pieces that can be put together in several ways."""

    def __init__(self, rng, tag, counter=None):
        self.tag, self.counter = tag, counter or tag
        pool = ["%t", "%u", "%w", "%m", f"%{self.counter}.i", f"%{tag}.sum"]
        self.work = []
        for step in range(rng.randint(2, 9)):
            self.work.append(f"%{tag}.{step} = xor i32 {rng.choice(pool)}, {rng.choice(pool)}")
            pool.append(f"%{tag}.{step}")
        self.work.append(f"%{tag}.new = add i32 {pool[-1]}, {rng.choice(pool)}")

    def sum_phi(self, before, latch):
        return f"%{self.tag}.sum = phi i32 [ %t, %{before} ], [ %{self.tag}.new, %{latch} ]\n"

    def phis(self, before, latch):
        counter = f"%{self.tag}.i = phi i32 [ 0, %{before} ], [ %{self.tag}.next, %{latch} ]\n"
        return counter + self.sum_phi(before, latch)

    def body(self):
        return "".join(f"{line}\n" for line in self.work)

    def step(self):
        return f"%{self.tag}.next = add i32 %{self.tag}.i, 1\n"

    def test(self, value):
        return f"%{self.tag}.go = icmp slt i32 %{self.tag}.{value}, %n\n"


def kernel(seed, text, first, second):
    end = f"%x = add i32 {first}, {second}\n%y = add i32 %x, %kept\nstore i32 %y, ptr addrspace(1) %out\nret void\n"
    header = f"define amdgpu_kernel void @k{seed}(ptr addrspace(1) %out, i32 %n, i32 %m)"
    return f"{header} {{\n{ENTRY}{text}end:\n{end}}}\n"


def bottom_tested(seed):
    a, b = Loop(Random(seed), "a"), Loop(Random(-seed - 1), "b")
    one, two = (each.body() + each.step() + each.test("next") for each in (a, b))
    apart = f"""br label %A\nA:\n{a.phis("entry", "A")}{one}br i1 %a.go, label %A, label %mid
        mid:\n%closed = phi i32 [ %a.new, %A ]\nbr label %B
        B:\n{b.phis("mid", "B")}{two}br i1 %b.go, label %B, label %end\n"""
    fused = f"""br label %A\nA:\n{a.phis("entry", "B")}{b.phis("entry", "B")}{one}br i1 %a.go, label %B, label %B
        B:\n{two}br i1 %b.go, label %A, label %end\n"""
    return kernel(seed, apart, "%closed", "%b.new"), kernel(seed, fused, "%a.new", "%b.new")


def top_tested(seed):
    a, b = Loop(Random(seed), "a"), Loop(Random(-seed - 1), "b")
    apart = f"""br label %A\nA:\n{a.phis("entry", "A2")}{a.test("i")}br i1 %a.go, label %A2, label %B
        A2:\n{a.body()}{a.step()}br label %A
        B:\n{b.phis("A", "B2")}{b.test("i")}br i1 %b.go, label %B2, label %end
        B2:\n{b.body()}{b.step()}br label %B\n"""
    fused = f"""br label %A\nA:\n{a.phis("entry", "B2")}{b.phis("entry", "B2")}{a.test("i")}
        br i1 %a.go, label %A2, label %end\nA2:\n{a.body()}{a.step()}br label %B
        B:\n{b.test("i")}br i1 %b.go, label %B2, label %B2\nB2:\n{b.body()}{b.step()}br label %A\n"""
    return kernel(seed, apart, "%a.sum", "%b.sum"), kernel(seed, fused, "%a.sum", "%b.sum")


def run_of(kernels):
    return analyze_snippet(HEAD + "".join(kernels))


def table(frame, *columns):
    return set(frame[list(columns)].itertuples(index=False, name=None))


@pytest.mark.parametrize("shape", [bottom_tested, top_tested])
def test_fusion_equals_the_analysis_of_the_fused_loops(shape):
    apart, fused = map(run_of, zip(*map(shape, SEEDS), strict=True))
    estimate = apart.fusion("%A", "%B")
    assert table(estimate, "function", "bank", "peak") == rows(fused, "loop_pressure", "function", "bank", "peak")
    before = apart["loop_pressure"].groupby(["function", "bank"]).peak.max()
    assert (estimate.set_index(["function", "bank"]).eval("peak - cost").sort_index() == before).all()
    assert estimate.cost.max() > 0


def test_a_loop_that_reads_the_first_ones_result_is_no_candidate():
    run = run_of([bottom_tested(0)[0].replace("%b.next, %n", "%b.next, %closed")])
    assert not rows(run, "fusion_candidate")
    with pytest.raises(RunError, match="cannot be fused"):
        run.fusion("%A", "%B")
    with pytest.raises(RunError, match="unknown loop header '%mid'"):
        run.fusion("%A", "%mid")


def whole_and_split(seed):
    a, b, own = Loop(Random(seed), "a"), Loop(Random(-seed - 1), "b", counter="a"), Loop(Random(-seed - 1), "b")
    close = a.step() + a.test("next")
    whole = f"""br label %A\nA:\n{a.phis("entry", "A")}{b.sum_phi("entry", "A")}{a.body()}{b.body()}{close}
        br i1 %a.go, label %A, label %end\n"""
    split = f"""br label %A\nA:\n{a.phis("entry", "A")}{a.body()}{close}br i1 %a.go, label %A, label %B
        B:\n{own.phis("A", "B")}{own.body()}{own.step()}{own.test("next")}br i1 %b.go, label %B, label %end\n"""
    moved = ["%a.sum", *(line.split()[0] for line in a.work)]
    return kernel(seed, whole, "%a.new", "%b.new"), kernel(seed, split, "%a.new", "%b.new"), moved


def test_fission_equals_the_analysis_of_the_split_loops():
    wholes, splits, moved = zip(*map(whole_and_split, SEEDS), strict=True)
    estimate = run_of(wholes).fission("%A", moved=set().union(*moved), copied=["%a.i", "%a.next", "%a.go"])
    estimate["header"] = estimate.part.map({1: "%A", 2: "%B"})
    columns = "function", "header", "bank", "peak"
    assert table(estimate, *columns) == rows(run_of(splits), "loop_pressure", *columns)


def test_a_split_that_cannot_work_says_why():
    whole, _, moved = whole_and_split(0)
    run = run_of([whole])
    with pytest.raises(RunError, match=r"in part 1 .* needs %a\.(go|i),"):
        run.fission("%A", moved=moved)
    with pytest.raises(RunError, match="has no instruction %u"):
        run.fission("%A", moved=["%u"])
    with pytest.raises(RunError, match="both moved and copied"):
        run.fission("%A", moved=["%a.i"], copied=["%a.i"])


def test_a_fission_candidate_has_the_pressure_of_its_plan():
    run = run_of([whole_and_split(3)[0]])
    plan = rows(run, "fission_plan", "instruction", "role")
    parts = run.fission("%A", **{role: [each for each, its in plan if its == role] for role in ("moved", "copied")})
    assert parts.legal.all()
    assert set(parts.groupby("bank").peak.max().items()) == rows(run, "fission_candidate", "bank", "peak")


def test_an_estimate_says_whether_the_change_is_legal():
    apart = bottom_tested(0)[0]
    assert table(run_of([apart]).fusion("%A", "%B"), "legal", "obstacles") == {(True, "")}
    unequal = run_of([apart.replace("%b.next, %n", "%b.next, %m")])
    assert table(unequal.fusion("%A", "%B"), "legal", "obstacles") == {(False, "trips")}
