"""Constants, ranges, counters, trip counts, affine forms and strides, on cases with a known answer."""

import re
from functools import cache

import pytest

from warplog.testing import analyze_snippet, rows

HEAD = """
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
declare i32 @_Z5clampjjj(i32, i32, i32)
declare void @llvm.assume(i1)
declare void @llvm.memcpy.p5.p5.i32(ptr addrspace(5), ptr addrspace(5), i32, i1)
declare void @unknown(ptr addrspace(5))
define internal i32 @cell(i32 %row, i32 %column, i32 %width) {
  %above = mul i32 %row, %width
  %cell = add i32 %above, %column
  ret i32 %cell
}
define internal i32 @peek(ptr addrspace(5) %at) {
  %seen = load i32, ptr addrspace(5) %at
  ret i32 %seen
}
define internal void @poke(ptr addrspace(5) %at, i32 %new) {
  store i32 %new, ptr addrspace(5) %at
  ret void
}
define internal i32 @both(ptr addrspace(5) %written, ptr addrspace(5) %read) {
  store i32 9, ptr addrspace(5) %written
  %seen = load i32, ptr addrspace(5) %read
  ret i32 %seen
}
"""
KERNEL = """
define amdgpu_kernel void @"{name}"(ptr addrspace(1) %out, i32 %n) "target-cpu"="gfx90a" {{
entry:
  %v = alloca [2 x i32], addrspace(5)
  %w = alloca [2 x i32], addrspace(5)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  {body}
  ret void
}}
"""


def loop(start, test, step, inside="", is_rotated=False, type_="i32"):
    """`test` reads `%i`, or `%next` if it comes last."""
    check = f"%go = icmp {test}; br i1 %go, label %{'loop' if is_rotated else 'body'}, label %done"
    first, last = ("br label %body", check) if is_rotated else (check, "br label %loop")
    return (
        f"br label %before; before:; br label %loop; loop:; %i = phi {type_} [ {start}, %before ], [ %next, %latch ]; "
        f"{first}; body:; {inside}; br label %latch; latch:; %next = {step}; {last}; done:"
    )


def branch(test, inside):
    return f"%c = icmp {test}; br i1 %c, label %then, label %end; then:; {inside}; br label %end; end:"


def analyzed(bodies, **launch):
    text = HEAD + "".join(KERNEL.format(name=name, body=body.replace("; ", "\n")) for name, body in bodies.items())
    return analyze_snippet(re.sub(r"\bprivate\b", "ptr addrspace(5)", text), **launch)


# What %r can be, in 4 groups of 64 by 2.
RANGES = {
    "the launch": ("%s = mul i32 %group, 64; %r = add i32 %s, %x", (0, 255)),
    "a remainder": ("%r = srem i32 %n, 10", (-9, 9)),
    "a sum that wraps": ("%r = add i32 %x, 2147483640", None),
    "a sum that must not": ("%r = add nsw i32 %x, 2147483640", (2147483640, 2147483647)),
    "a negative number, extended with zeros": ("%s = sub i32 %x, 1; %r = zext i32 %s to i64", (0, 2**32 - 1)),
    "frozen poison": ("%s = add nsw i32 %x, 2147483640; %r = freeze i32 %s", None),
    "a product past 64 bits": ("%s = zext i32 %n to i64; %t = mul i64 %s, %s; %r = add i64 %t, 1", None),
    "a swizzle": ("%s = lshr i32 %x, 3; %t = and i32 %x, 7; %r = xor i32 %s, %t", (0, 7)),
    "a clamp that raises": ("%r = call i32 @_Z5clampjjj(i32 %x, i32 100, i32 200)", (0, 200)),
    "a clamp from zero": ("%r = call i32 @_Z5clampjjj(i32 %x, i32 0, i32 200)", (0, 63)),
    "a branch": (branch("ult i32 %n, 10", "%r = add i32 %n, 1"), (1, 10)),
    "after the branch": (branch("ult i32 %n, 10", "") + "; %r = add i32 %n, 1", None),
    "a cast before the branch": ("%s = zext i32 %x to i64; " + branch("ult i32 %x, 8", "%r = add i64 %s, 1"), (1, 8)),
    "an assumption": ("%c = icmp sgt i32 %n, 0; call void @llvm.assume(i1 %c); %r = sub i32 %n, 1", (0, 2**31 - 2)),
    "an assumption that may not be reached": (
        "%r = sub i32 %n, 1; call void @unknown(private null); %c = icmp sgt i32 %n, 0; call void @llvm.assume(i1 %c)",
        None,
    ),
    "a counter": (loop(0, "slt i32 %i, %x", "add i32 %i, 1", "%r = add i32 %i, 0"), (0, 62)),
    "a counter that may wrap": (loop(0, "sle i32 %i, %n", "add i32 %i, 1", "%r = add i32 %i, 0"), None),
    "a counter that may pass its end": (loop("%x", "ne i32 %i, 32", "add i32 %i, 1", "%r = add i32 %i, 0"), None),
    "a counter that halves": (loop(64, "ugt i32 %i, 0", "lshr i32 %i, 1", "%r = add i32 %i, 0"), (1, 64)),
    "a variable": ("store i32 %x, private %v; %r = load i32, private %v", (0, 63)),
    "a variable set on one way": (
        "store i32 99, private %v; "
        + branch("eq i32 %n, 0", "store i32 %x, private %v")
        + "; %r = load i32, private %v",
        (0, 99),
    ),
    "a variable not set on one way": (
        branch("eq i32 %n, 0", "store i32 1, private %v") + "; %r = load i32, private %v",
        None,
    ),
    "a variable that escapes": (
        "store i32 1, private %v; call void @unknown(private %v); %r = load i32, private %v",
        None,
    ),
    "a variable with a byte changed": (
        "store i32 1, private %v; store i8 7, private %v; %r = load i32, private %v",
        None,
    ),
    "a variable written anywhere": (
        "store i32 1, private %v; %p = getelementptr i32, private %v, i32 %n; store i32 7, private %p; "
        "%r = load i32, private %v",
        None,
    ),
    "a copied variable": (
        "store i32 %x, private %v; call void @llvm.memcpy.p5.p5.i32(private %w, private %v, i32 8, i1 false); "
        "%r = load i32, private %w",
        (0, 63),
    ),
    "a variable that a callee reads": ("store i32 %x, private %v; %r = call i32 @peek(private %v)", (0, 63)),
    "a variable that a callee writes": (
        "store i32 1, private %v; call void @poke(private %v, i32 %n); %r = load i32, private %v",
        None,
    ),
    "a variable under two names": ("store i32 1, private %v; %r = call i32 @both(private %v, private %v)", None),
    "an element": (
        "%a = insertelement <2 x i32> <i32 0, i32 5>, i32 %x, i32 0; %b = mul <2 x i32> %a, <i32 2, i32 3>; "
        "store <2 x i32> %b, private %v; %r = load i32, private %v",
        (0, 126),
    ),
    "a helper": ("%r = call i32 @cell(i32 %y, i32 %x, i32 64)", (0, 127)),
}

# The runs of the header, and of the body.
TRIPS = {
    "tested first": (loop(0, "slt i32 %i, 8", "add i32 %i, 1"), (9, 8)),
    "tested last": (loop(0, "ne i32 %next, 8", "add i32 %i, 1", is_rotated=True), (8, 8)),
    "downward": (loop(10, "sge i32 %i, 0", "sub i32 %i, 3"), (5, 4)),
    "never entered": (loop(5, "slt i32 %i, 5", "add i32 %i, 1"), (1, 0)),
    "doubling": (loop(1, "ult i32 %i, 64", "shl i32 %i, 1"), (7, 6)),
    "from each thread's id": (loop("%x", "slt i32 %i, 256", "add i32 %i, 64"), (5, 4)),
    "one more for some threads": (loop("%x", "slt i32 %i, 250", "add i32 %i, 64"), None),
    "a fixed distance": ("%e = add nsw i32 %n, 4; " + loop("%n", "slt i32 %i, %e", "add nsw i32 %i, 1"), (5, 4)),
    "a distance that may wrap": ("%e = add i32 %n, 4; " + loop("%n", "slt i32 %i, %e", "add i32 %i, 1"), None),
    "stepping over the end": (loop(0, "ne i32 %i, 7", "add i32 %i, 2"), None),
    "unsigned, so never below zero": (loop(3, "uge i32 %i, 0", "add i32 %i, -1"), None),
    "a byte that wraps": (loop(0, "sle i8 %i, 127", "add i8 %i, 1", type_="i8"), None),
    "with a break": (
        loop(0, "slt i32 %i, 8", "add i32 %i, 1", "%c = icmp eq i32 %i, %n; br i1 %c, label %done, label %on; on:"),
        None,
    ),
}

# The stride of a store of 4 bytes at the index %r, in groups of 64 by 2.
STRIDES = {
    "rows": ("%s = mul i32 %y, %n; %r = add i32 %s, %x", 4),
    "columns": ("%s = mul i32 %x, %n; %r = add i32 %s, %y", "scaled"),
    "the id in y": ("%r = add i32 %y, %n", 0),
    "backward": ("%r = sub i32 %n, %x", -4),
    "bits that are apart": ("%s = shl i32 %x, 2; %r = or i32 %s, 3", 16),
    "bits that overlap": ("%r = or i32 %x, 1", None),
    "a swizzle": ("%r = xor i32 %x, %n", None),
    "the lane": ("%r = and i32 %x, 63", 4),
    "part of the lane": ("%r = and i32 %x, 15", None),
    "a wrap in plain sight": ("%r = add i32 %x, 2147483640", None),
    "a product that wraps": ("%r = mul i32 %x, 67108864", None),
    "a byte that fits": ("%s = trunc i32 %x to i8; %r = sext i8 %s to i32", 4),
    "a byte that wraps": ("%s = add i32 %x, 100; %t = trunc i32 %s to i8; %r = sext i8 %t to i32", None),
    "a uniform choice": ("%c = icmp eq i32 %y, 0; %s = add i32 %x, 9; %r = select i1 %c, i32 %x, i32 %s", 4),
    "each lane's choice": ("%c = icmp ult i32 %x, 5; %s = add i32 %x, 9; %r = select i1 %c, i32 %x, i32 %s", None),
    "a choice of strides": ("%c = icmp eq i32 %n, 0; %s = add i32 %x, %x; %r = select i1 %c, i32 %x, i32 %s", None),
    "where lanes meet": (branch("ult i32 %x, 5", "") + "; %r = phi i32 [ 1, %entry ], [ 2, %then ]", None),
    "a counter that gains the id": (loop(0, "slt i32 %i, 99", "add i32 %i, %x") + "; %r = add i32 %i, 0", None),
    "after lanes leave a loop apart": (loop(0, "slt i32 %i, %x", "add i32 %i, 1") + "; %r = add i32 %i, 0", None),
    "after they leave it together": (loop(0, "slt i32 %i, %n", "add i32 %i, 1") + "; %r = add i32 %i, %x", 4),
    "the first lane's id": ("%r = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)", 0),
    "another lane's id in y": ("%r = call i32 @llvm.amdgcn.ds.bpermute(i32 %x, i32 %y)", None),
    "a helper, by rows": ("%r = call i32 @cell(i32 %y, i32 %x, i32 %n)", 4),
    "a helper, by columns": ("%r = call i32 @cell(i32 %x, i32 %y, i32 33)", 132),
    "an array that holds the id": (
        "%p = getelementptr i32, private %v, i32 %n; store i32 %x, private %p; %r = load i32, private %v",
        None,
    ),
    "an array that does not": (
        "%p = getelementptr i32, private %v, i32 %n; store i32 %y, private %p; %r = load i32, private %v",
        0,
    ),
}
STORE = (
    "; %index = sext i32 %r to i64; %at = getelementptr i32, ptr addrspace(1) %out, i64 %index; "
    "store i32 0, ptr addrspace(1) %at"
)


@cache
def ranges():
    run = analyzed({name: body for name, (body, _) in RANGES.items()}, group_size=(64, 2), groups=4)
    return {row[0]: row[2:] for row in rows(run, "value_range", "function", "value", "low", "high") if row[1] == "%r"}


@pytest.mark.parametrize("case", RANGES)
def test_ranges(case):
    assert ranges().get(case) == RANGES[case][1]


@cache
def trips():
    run = analyzed({name: body for name, (body, _) in TRIPS.items()}, group_size=64)
    return dict(rows(run, "trip_count", "function", "trips")), dict(
        rows(run, "iteration_count", "function", "iterations")
    )


@pytest.mark.parametrize("case", TRIPS)
def test_trips(case):
    assert tuple(each.get(case) for each in trips()) == (TRIPS[case][1] or (None, None))


@cache
def strides(group_size):
    run = analyzed({name: body + STORE for name, (body, _) in STRIDES.items()}, group_size=group_size)
    scaled = {function: "scaled" for (function,) in rows(run, "scaled_stride", "function")}
    return dict(rows(run, "lane_stride", "function", "bytes")) | scaled


@pytest.mark.parametrize("case", STRIDES)
def test_strides(case):
    assert strides((64, 2)).get(case) == STRIDES[case][1]


def test_a_group_one_thread_wide_has_the_strides_of_a_wider_one_and_a_constant_id():
    body = "%twice = shl i32 %x, 1; %r = add i32 %twice, 3"
    run = analyzed({"k": body + STORE}, group_size=(1, 4))
    assert rows(run, "lane_stride", "bytes") == {(8,)}
    assert {("%x", 0), ("%r", 3)} <= rows(run, "constant_value", "value", "literal")


def test_a_wave_that_spans_rows_does_not_start_at_a_multiple_of_its_size():
    assert (strides((96, 2)).get("the lane"), strides((96, 2))["rows"]) == (None, 4)


@pytest.mark.parametrize(("size", "stride"), [(2**31 - 2, {(16,)}), (2**32 - 1, set())])
def test_a_lane_whose_offset_is_past_the_end_of_a_buffer_makes_no_access(size, stride):
    body = f"""
        %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 {size}, i32 0)
        %offset = shl i32 %x, 4; %c = icmp slt i32 %x, %n; %masked = select i1 %c, i32 %offset, i32 -2147483648
        %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %b, i32 %masked, i32 0, i32 0)
    """
    assert rows(analyzed({"k": body}), "lane_stride", "bytes") == stride


def test_constants_bits_counters_and_forms():
    inside = "%row = mul i32 %i, 12; %sum = add i32 %row, %n; %own = sub i32 %sum, %x; %r = add i32 %own, 5"
    folded = "store i32 6, private %v; %six = load i32, private %v; %product = mul i32 %six, -7; "
    run = analyzed(
        {
            "k": folded
            + "%low = shl i32 %n, 4; %odd = or i32 %low, 1; "
            + loop(0, "slt i32 %i, %n", "sub i32 %i, -2", inside)
        }
    )
    assert {("%six", 6), ("%product", -42)} <= rows(run, "constant_value", "value", "literal")
    assert {("%odd", 14, 1), ("%i", 1, 0), ("%row", 7, 0)} <= rows(run, "known_bits", "value", "zeros", "ones")
    assert rows(run, "induction_variable") == {("%i", "%loop", "add")}
    assert rows(run, "induction_step") == {("%i", 2)}
    assert ("%r", 5) in rows(run, "affine_form")
    assert {row[1:] for row in rows(run, "affine_term") if row[0] == "%r"} == {
        (12, "%i", "counter", 0),
        (1, "%n", "uniform", 0),
        (-1, "%x", "thread_id", 0),
    }


def test_a_step_that_the_loop_changes_makes_no_induction_variable():
    run = analyzed({"k": loop(1, "slt i32 %i, %n", "add i32 %i, %step", "%step = load i32, ptr addrspace(1) %out")})
    assert rows(run, "induction_variable") == set()


def test_sums_that_share_their_operands_stay_small():
    """Written out, the last would have 2^80 terms."""
    steps = "; ".join(f"%s{n + 2} = add i32 %s{n}, %s{n + 1}" for n in range(120))
    run = analyzed({"k": f"%s0 = add i32 %x, %n; %s1 = add i32 %y, %n; {steps}"})
    terms = {row[1:3] for row in rows(run, "affine_term") if row[0] == "%s4"}
    assert terms == {(2, "%x"), (3, "%y"), (5, "%n")}
    assert 0 < sum(row[0] == "%s121" for row in rows(run, "affine_term")) <= 64
