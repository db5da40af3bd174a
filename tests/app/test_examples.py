"""Each example finds what it is for, and passes over the nearest thing that is fine."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.spirv import compile_glsl, needs_glslang, needs_spirv_tools, optimize
from warplog.testing import analyze_snippet, rows

EXAMPLES = Path(__file__).parents[2] / "examples"

DECLARATIONS = """
target triple = "amdgcn-amd-amdhsa"
target datalayout = "A5"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare void @llvm.amdgcn.s.barrier()
"""

BARRIERS = """
define void @wait() {
entry:
  call void @llvm.amdgcn.s.barrier()
  ret void
}
define amdgpu_kernel void @k(i1 %all, i1 %again) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br i1 %all, label %together, label %done
together:
  call void @llvm.amdgcn.s.barrier()
  %first = icmp eq i32 %x, 0
  br i1 %first, label %apart, label %done
apart:
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.wave.barrier()
  br i1 %again, label %deeper, label %done
deeper:
  call void @wait()
  br label %done
done:
  call void @llvm.amdgcn.s.barrier()
  ret void
}
"""

ACCESSES = """
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %width) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %row = mul i32 %y, %width
  %along = add i32 %row, %x
  %a = getelementptr float, ptr addrspace(1) %p, i32 %along
  %dense = load float, ptr addrspace(1) %a
  %column = mul i32 %x, %width
  %across = add i32 %column, %y
  %b = getelementptr float, ptr addrspace(1) %p, i32 %across
  %transposed = load float, ptr addrspace(1) %b
  %four = shl i32 %x, 2
  %c = getelementptr float, ptr addrspace(1) %p, i32 %four
  %whole = load <4 x float>, ptr addrspace(1) %c
  br label %loop
loop:
  %i = phi i32 [ %four, %entry ], [ %next, %loop ]
  %d = getelementptr float, ptr addrspace(1) %p, i32 %i
  store float 0.0, ptr addrspace(1) %d
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %width
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""

LOOP = """
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(4) %table, i32 %n) {
entry:
  %outside = udiv i32 100, %n
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %scale = load i32, ptr addrspace(1) %p
  %entry0 = load i32, ptr addrspace(4) %table
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %moving = load i32, ptr addrspace(1) %at
  %by_n = udiv i32 %moving, %n
  %by_i = srem i32 %scale, %i
  %by_three = sdiv i32 %by_n, 3
  store i32 %by_three, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""

DOUBLES = """
define float @f(float %x, double %y, ptr %sum) {
  %wide = fpext float %x to double
  %tenth = fmul double %wide, 0.1
  %narrow = fptrunc double %tenth to float
  %meant = fadd double %wide, %y
  store double %meant, ptr %sum
  ret float %narrow
}
"""

ARRAYS = """
define amdgpu_kernel void @k(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %fixed = alloca [4 x i32], addrspace(5)
  %stack = alloca [8 x i32], addrspace(5)
  %a = getelementptr [4 x i32], ptr addrspace(5) %fixed, i32 0, i32 2
  %b = getelementptr [8 x i32], ptr addrspace(5) %stack, i32 0, i32 %n
  %c = getelementptr [8 x i32], ptr addrspace(5) %stack, i32 0, i32 %x
  ret void
}
"""

SUMS = """
define float @square(float %x) {
  %product = fmul float %x, %x
  ret float %product
}
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %outer
outer:
  %j = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  %pair = load <2 x float>, ptr addrspace(1) %p
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %i.next, %inner ]
  %twice = fadd <2 x float> %pair, %pair
  %a = call float @square(float 2.0)
  %b = call float @square(float %a)
  %i.next = add i32 %i, 1
  %again = icmp slt i32 %i.next, 6
  br i1 %again, label %inner, label %latch
latch:
  store float %b, ptr addrspace(1) %p
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %j.next, %n
  br i1 %more, label %outer, label %done
done:
  ret void
}
"""

CASES = {
    "arithmetic_intensity": (SUMS, "intensity", {(24.0, 12.0, 2.0, 1)}),
    "divergent_barriers": (BARRIERS, "divergent_barrier", {("%apart:0", "%together"), ("%entry:0", "%together")}),
    "uncoalesced_accesses": (ACCESSES, "uncoalesced", {("%transposed", 0, 4), ("%loop:2", 16, 4)}),
    "invariant_loads": (
        LOOP,
        "invariant_load",
        {("%scale", "%loop", "global", "a store"), ("%entry0", "%loop", "constant", "none")},
    ),
    "double_precision": (DOUBLES, "crept_in", {("%tenth", "%tenth = fmul double %wide, 1.000000e-01")}),
    "dynamic_private_arrays": (ARRAYS, "dynamic_array", {("%stack", "[8 x i32]", 2, 1)}),
    "loop_divisions": (LOOP, "loop_division", {("%by_n", 1, "%n", "invariant"), ("%by_i", 1, "%i", "varying")}),
}
ANALYSES = sorted(path for path in EXAMPLES.glob("*.dl") if "rewrite_" not in path.read_text())


@pytest.mark.parametrize("engine", ["embedded", "souffle"])
@pytest.mark.parametrize("path", ANALYSES, ids=lambda path: path.stem)
def test_example(path, engine):
    if engine == "souffle" and not shutil.which("souffle"):
        pytest.skip("souffle is not installed")
    ir, relation, expected = CASES[path.stem]
    assert rows(analyze_snippet(DECLARATIONS + ir, path, engine=engine), relation) == expected
    assert f"| `{path.name}` | `{relation}` |" in (EXAMPLES / "README.md").read_text()
    assert len(re.findall(r"(?m)^ *[^/\s]", path.read_text())) < (30 if relation == "intensity" else 20)


SHADER = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float scale; float at[]; } data;
layout(push_constant) uniform Sizes { int rows; } sizes;
void wait() { barrier(); }
void main() {
    int x = int(gl_LocalInvocationID.x), rows = sizes.rows, three = 3;
    float stack[8];
    for (int i = 0; i < 8; i++) {
        stack[i] = data.scale;
        data.at[4 * x + i / rows + i / three] = float(double(stack[x % 8]) * 0.1LF);
    }
    if (x < rows) wait();
}"""


@needs_glslang
@needs_spirv_tools
@pytest.mark.parametrize("prepare", [bytes, optimize])
def test_a_raw_shader_and_an_optimized_one_have_the_same_rows(prepare):
    run = analyze_snippet(prepare(compile_glsl(SHADER, "comp")), ANALYSES, suffix=".spv")
    assert len(rows(run, "divergent_barrier")) == 1
    assert rows(run, "uncoalesced", "stride", "bytes") == {(16, 4)}
    assert rows(run, "invariant_load", "space", "obstacle") == {("global", "a store")}
    assert ["OpFMul" in text for _, text in rows(run, "crept_in")] == [True]
    assert rows(run, "dynamic_array", "places", "divergent_places") == {(1, 1)}
    assert [(depth, kind) for _, depth, _, kind in rows(run, "loop_division")] == [(1, "invariant")]
    assert rows(run, "intensity", "flops", "bytes", "uncounted") == {(8.0, 64.0, 0)}


# With no value that a back end would drop as unused.
LIVE_LOOP = LOOP.replace("@k", "@l").replace("%by_n, 3", "%by_n, %by_i")


def selected(ir, *options):
    if not shutil.which("llc-22"):
        pytest.skip("needs llc-22")
    return subprocess.run(["llc-22", *options, "-o", "-"], input=ir, capture_output=True, text=True, check=True).stdout


def test_machine_code():
    text = selected(DECLARATIONS + BARRIERS + LIVE_LOOP, "-mcpu=gfx90a", "-stop-after=finalize-isel")
    run = analyze_snippet(text, ANALYSES, suffix=".mir")
    assert ("k",) in rows(run, "divergent_barrier", "function")
    assert rows(run, "invariant_load", "function", "space", "obstacle") == {("l", "global", "a store")}


def test_ptx():
    ir = (ACCESSES.replace("float 0.0", "float %transposed") + LIVE_LOOP).replace("amdgpu_kernel", "ptx_kernel")
    text = selected(
        ir.replace("amdgcn.workitem.id", "nvvm.read.ptx.sreg.tid"), "-mtriple=nvptx64", "-mcpu=sm_80", "-O0"
    )
    run = analyze_snippet(text, ANALYSES, suffix=".ptx")
    assert rows(run, "uncoalesced", "stride", "bytes") == {(16, 4), (0, 4)}
    assert ("global", "a store") in rows(run, "invariant_load", "space", "obstacle")
    assert ("invariant",) in rows(run, "loop_division", "kind")
