"""Addresses, accesses, constants and threads in LLVM IR. LLVM's verifier vouches for each intrinsic's operands."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from warplog.ir import parse
from warplog.ir.llvm.callees import amdgcn, generic, libraries, nvvm, opencl, spirv
from warplog.ir.vocabulary import words
from warplog.testing import analyze_snippet, rows

AMD, NVIDIA = 'target triple = "amdgcn-amd-amdhsa"\n', 'target triple = "nvptx64-nvidia-cuda"\n'


def kernel(body, head=AMD):
    parameters = (
        "ptr addrspace(1) %g, ptr addrspace(3) %s, i32 range(i32 -4, 9) %x, i32 %y, <4 x i1> %m, <4 x float> %f"
    )
    return analyze_snippet(f"{head}\ndefine void @k({parameters}) {{\ne:\n{body}\nret void\n}}")


def random_type(rng, depth):
    """Its text, and what an index leads to."""
    if not depth:
        return rng.choice(["i8", "i16", "i24", "double", "ptr addrspace(3)", "<3 x float>", "ptr"]), []
    parts = [random_type(rng, rng.randrange(depth)) for _ in range(3)]
    fields = ", ".join(text for text, _ in parts)
    return rng.choice(
        [(f"{{ {fields} }}", parts), (f"<{{ {fields} }}>", parts), (f"[3 x {parts[0][0]}]", parts[:1] * 3)]
    )


@pytest.mark.skipif(not shutil.which("opt-22"), reason="needs opt-22")
def test_offsets_of_instructions_and_constant_expressions_are_those_that_llvm_folds():
    rng, steps = random.Random(2), []
    for _ in range(60):
        text, parts = random_type(rng, 3)
        indices = [rng.randrange(-2, 5)]
        while parts and rng.random() < 0.9:
            parts = parts[(index := rng.randrange(3))][1]
            indices.append(index)
        steps.append(f"{text}, ptr BASE, " + ", ".join(f"i32 {each}" for each in indices))
    stores = "".join(f"store volatile i64 ptrtoint (ptr getelementptr ({each}) to i64), ptr %p\n" for each in steps)
    module = f"{AMD}define void @f(ptr %p) {{\n{stores.replace('BASE', 'null')}ret void }}"
    folded = subprocess.run(["opt-22", "-S", "-passes=instcombine"], input=module, text=True, capture_output=True)
    expected = list(map(int, re.findall(r"store volatile i64 (-?\d+)", folded.stdout)))
    body = "".join(
        f"%a{at} = getelementptr {each}\n%b{at} = load i8, ptr getelementptr ({each})\n"
        for at, each in enumerate(steps)
    )
    run = kernel(body.replace("BASE", "@v"), AMD + "@v = external global i8")
    offsets = dict(rows(run, "address_base", "address", "offset")) | {"@v": 0}
    loaded = dict(rows(run, "access", "instruction", "address"))
    assert [offsets[f"%a{at}"] for at in range(60)] == expected == [offsets[loaded[f"%b{at}"]] for at in range(60)]


def test_indices_have_strides_and_unknown_sizes_say_so():
    run = kernel("""%a = getelementptr inbounds { i8, [5 x <3 x float>] }, ptr addrspace(1) %g,
            i32 %x, i32 1, i32 %y, i32 2
        %b = getelementptr <vscale x 2 x i32>, ptr addrspace(1) %g, i32 %x
        %c = addrspacecast ptr addrspace(3) %s to ptr""")
    assert rows(run, "address_base") == {("%a", "%g", 24), ("%b", "%g", 0), ("%c", "%s", 0)}
    assert rows(run, "address_index") == {("%a", 1, "%x", 96), ("%a", 3, "%y", 16)}
    assert rows(run, "inexact_address") == {("%b",)} and rows(run, "flag") == {("%a", "inbounds")}


def test_a_distance_that_could_overflow_is_not_folded():
    run = kernel("""%a = getelementptr i32, ptr addrspace(1) %g, i64 -9223372036854775808
        %b = getelementptr [4611686018427387904 x i8], ptr addrspace(1) %g, i64 3""")
    assert rows(run, "address_base", "offset") == {(0,)} and rows(run, "inexact_address") == {("%b",)}
    assert rows(run, "address_index") == {("%a", 1, "-9223372036854775808", 4)}


def test_constants_and_globals():
    head = """@table = addrspace(4) constant { ptr addrspace(1), half } { ptr addrspace(1) @next, half 0xHC100 }
        @next = addrspace(1) global ptr addrspace(1) @next
        @weak = weak addrspace(1) global i32 1
        @dynamic = external addrspace(3) global [0 x float]"""
    run = kernel(
        """store ptr addrspace(4) @table, ptr addrspace(3) @dynamic
        store <2 x float> <float 0.5, float 0x7FF8000000000000>, ptr addrspace(1) @weak
        store <2 x bfloat> splat (bfloat 0xR3FC0), ptr addrspace(1) %g
        store i128 -18446744073709551617, ptr addrspace(1) %g""",
        AMD + head,
    )
    sizes = {("@table", "constant", 16), ("@next", "global", 8), ("@weak", "global", 4), ("@dynamic", "shared", 0)}
    assert rows(run, "global_variable") == sizes
    assert {name for name, _ in rows(run, "global_initializer")} == {"@table", "@next"}
    assert rows(run, "float_constant", "literal") == {(0.5,), (-2.5,), (1.5,)}
    assert rows(run, "constant_element", "position", "element") >= {(0, "@next"), (1, "0xHC100"), (1, "0xR3FC0")}
    assert rows(run, "wide_constant", "digits") == {("-18446744073709551617",)}


def test_ranges_are_signed_and_one_that_wraps_says_nothing():
    run = kernel(
        """%a = load i8, ptr addrspace(1) %g, !range !0
        %b = load i8, ptr addrspace(1) %g, !range !1
        %c = load i8, ptr addrspace(1) %g, !range !2
        %t = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.y()""",
        AMD + "!0 = !{i8 -3, i8 0, i8 5, i8 7}\n!1 = !{i8 1, i8 -128}\n!2 = !{i8 0, i8 -56}",
    )
    assert rows(run, "declared_range") == {("%x", -4, 8), ("%a", -3, 6), ("%b", 1, 127), ("%t", 0, 63)}


def test_a_range_is_not_taken_from_an_earlier_module_with_the_same_line():
    for high in (5, 9):
        text = f"define i8 @f(ptr %p) {{\n%a = load i8, ptr %p, !range !0\nret i8 %a }}\n!0 = !{{i8 0, i8 {high}}}"
        assert next(parse(text.encode(), "f.ll").functions[0].instructions()).operation.detail.bounds == (0, high - 1)


def test_buffers_copies_and_masks():
    run = kernel("""%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %g, i16 0, i64 64, i32 0)
        %w = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %g, i16 -32764, i64 64, i32 0)
        %l = call <3 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 %x, i32 48, i32 0)
        call void @llvm.amdgcn.struct.ptr.buffer.store(i32 %y, ptr addrspace(8) %r, i32 %x, i32 0, i32 0, i32 0)
        %c = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap(i32 %y, i32 0,
            ptr addrspace(8) %r, i32 4, i32 %x, i32 0)
        call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %r, ptr addrspace(3) %s,
            i32 2, i32 %y, i32 1, i32 8, i32 0)
        call void @llvm.memmove(ptr addrspace(3) align 8 %s, ptr addrspace(1) %g, i32 %y, i1 false)
        call void @llvm.masked.store(<4 x float> %f, ptr addrspace(1) align 4 %g, <4 x i1> %m)""")
    both = ("read", "write")
    assert rows(run, "access") == {
        *{("%l", "%r", "read", 12, 1), ("%e:3", "%r", "write", 4, 1), *(("%c", "%r", kind, 4, 1) for kind in both)},
        *{("%e:5", "%r", "read", 2, 1), ("%e:5", "%s", "write", 2, 1), ("%e:7", "%g", "write", 16, 4)},
        *{("%e:6", "%s", "write", -1, 8), ("%e:6", "%g", "read", -1, 1)},
    }
    starts = {
        ("%l", "%r", 48),
        ("%c", "%r", 4),
        ("%e:5", "%r", 9),
        ("%e:6", "%s", 0),
        ("%e:6", "%g", 0),
        ("%e:7", "%g", 0),
    }
    assert rows(run, "access_displacement") == starts
    assert rows(run, "access_offset", "instruction", "index", "stride") == {
        ("%l", "%x", 1),
        ("%c", "%x", 1),
        ("%e:5", "%y", 1),
    }
    assert rows(run, "inexact_address") == {("%w",)} and rows(run, "unknown_access") == set()
    assert rows(run, "access_condition") == {("%e:7", "%m")} and rows(run, "access_length") == {("%e:6", "%y")}
    assert rows(run, "stored_value") == {("%e:3", "%y"), ("%c", "%y"), ("%e:7", "%f")}
    assert rows(run, "access_property") >= {("%l", "checked"), ("%e:7", "masked")}
    assert rows(run, "access_space", "address", "space") == {("%r", "global"), ("%g", "global"), ("%s", "shared")}


def test_what_is_not_described_is_an_unknown_access():
    head = "declare void @any(ptr addrspace(1))\ndeclare void @own(ptr addrspace(1)) memory(argmem: read)\n"
    run = kernel(
        """call void @any(ptr addrspace(1) %g)
        call void @own(ptr addrspace(1) %g)
        call void asm sideeffect "ds_write_b32 $0, $1", "v,v"(i32 %x, i32 %y)
        call void asm sideeffect "S_WAITCNT lgkmcnt(0);\\0A s_barrier", ""()
        call void @llvm.assume(i1 true)
        call void @_Z7vstore4Dv4_fmPU3AS1f()""",
        AMD + head + "declare void @_Z7vstore4Dv4_fmPU3AS1f()",
    )
    assert rows(run, "unknown_access", "instruction") == {("%e:0",), ("%e:2",), ("%e:5",)}
    assert rows(run, "access") == {("%e:1", "%g", "read", -1, 1)} and rows(run, "barrier") == {("%e:3", "group")}


def test_an_argument_that_is_metadata_hides_no_access():
    declaration = "declare void @llvm.next.store(ptr addrspace(1), i32, metadata) memory(argmem: write)"
    run = kernel('call void @llvm.next.store(ptr addrspace(1) %g, i32 1, metadata !"agent")', AMD + declaration)
    assert rows(run, "access") == {("%e:0", "%g", "write", -1, 1)}


def test_sizes_in_the_dispatch_packet_and_the_implicit_arguments():
    body = """%d = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        %dp = getelementptr i8, ptr addrspace(4) %d, i64 4
        %pair = load i32, ptr addrspace(4) %dp
        %sy = lshr i32 %pair, 16
        %gp = getelementptr i32, ptr addrspace(4) %dp, i64 2
        %grid = load <3 x i32>, ptr addrspace(4) %gp
        %gz = extractelement <3 x i32> %grid, i32 2
        %i = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
        %n = load i32, ptr addrspace(4) %i
        %id = call i32 @llvm.amdgcn.workgroup.id.x()
        %full = icmp ult i32 %id, %n
        %which = select i1 %full, i64 12, i64 18
        %sp = getelementptr i8, ptr addrspace(4) %i, i64 %which
        %sx = load i16, ptr addrspace(4) %sp
        %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
        %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)"""
    always = {("%sy", "group_size", 1), ("%gz", "global_size", 2), ("%id", "group_id", 0), ("%lane", "lane_id", 0)}
    run = kernel(body)
    assert rows(run, "builtin") == always | {("%n", "group_count", 0), ("%sx", "group_size", 0)}
    assert rows(run, "builtin_element") == {("%grid", at, "global_size", at) for at in range(3)}
    older = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}'
    assert rows(kernel(body, AMD + older), "builtin") == always


def test_barriers_fences_and_atomics():
    run = kernel(
        """fence syncscope("workgroup") release, !mmra !0
        call void @llvm.amdgcn.s.barrier.signal(i32 -1)
        call void @llvm.amdgcn.wave.barrier()
        %a = atomicrmw max ptr addrspace(3) %s, i32 1 syncscope("agent-one-as") acq_rel
        %c = cmpxchg ptr addrspace(1) %g, i64 0, i64 1 seq_cst monotonic""",
        AMD + '!0 = !{!"amdgpu-synchronize-as", !"local"}',
    )
    assert rows(run, "fence") == {("%e:0", "group", "shared")}
    assert rows(run, "barrier") == {("%e:1", "group"), ("%e:2", "wave")}
    assert rows(run, "barrier_property") == {("%e:1", "arrive")}
    assert rows(run, "atomic") == {("%a", "smax", "acq_rel", "device"), ("%c", "compare_exchange", "seq_cst", "system")}


def test_nvidia():
    run = kernel(
        """%t = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
        call void @llvm.nvvm.barrier0()
        call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 2, i32 64)
        call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) %s, ptr addrspace(1) %g)
        %p = call { float, float, float, float } @llvm.nvvm.mma.m16n8k8.row.col.bf16(i32 0, i32 0, i32 0,
            float 0.0, float 0.0, float 0.0, float 0.0)
        %z = call float @__nv_fast_expf(float 1.0)""",
        NVIDIA + "declare float @__nv_fast_expf(float)\ndeclare void @llvm.nvvm.barrier0()",
    )
    assert rows(run, "builtin") == {("%t", "group_count", 1)}
    assert rows(run, "barrier_property") == {("%e:2", "named"), ("%e:2", "counted")}
    assert rows(run, "fence", "instruction", "space") >= {("%e:1", "shared"), ("%e:1", "global")}
    assert rows(run, "access") == {("%e:3", "%s", "write", 16, 16), ("%e:3", "%g", "read", 16, 16)}
    assert rows(run, "flops") == {("%p", 2 * 16 * 8 * 8 // 32), ("%z", 1)} and ("%z", "exp") in rows(run, "opcode")


def test_the_names_of_sycl_and_of_the_spirv_back_end():
    head = """target triple = "spirv64-unknown-unknown"
        @__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>
        declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)"""
    run = kernel(
        """%a = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 8)
        %b = call i32 @llvm.spv.thread.id.in.group.i32(i32 2)
        call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
        call void @_Z22__spirv_ControlBarrieriii(i32 1, i32 1, i32 256)""",
        head + "\ndeclare i32 @llvm.spv.thread.id.in.group.i32(i32)",
    )
    assert rows(run, "builtin") == {("%a", "group_id", 1), ("%b", "thread_id", 2)}
    assert rows(run, "barrier") == {("%e:2", "group"), ("%e:3", "device")}
    assert rows(run, "fence") == {("%e:2", "group", "shared")}


def test_flops_count_elements_and_terms():
    run = kernel("""%a = fadd <4 x float> %f, %f
        %b = call <4 x float> @llvm.fmuladd(<4 x float> %f, <4 x float> %f, <4 x float> %a)
        %c = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 1.0, float 1.0,
            <4 x float> %f, i32 0, i32 0, i32 0)
        %d = fneg <4 x float> %f""")
    assert rows(run, "flops") == {("%a", 4), ("%b", 8), ("%c", 2 * 16 * 16 * 4 // 64)}


def test_a_programs_own_function_keeps_its_meaning_whatever_its_name():
    run = kernel("%a = call i32 @_Z3minii(i32 %x, i32 %y)", AMD + "define i32 @_Z3minii(i32, i32) { ret i32 7 }")
    assert ("%a", "call") in rows(run, "opcode")


OPENCL = """kernel void k(global float *g, local uint *s, global atomic_int *n, read_only image2d_t image) {
    size_t i = get_global_id(1);
    float4 v = vload4(i, g) + read_imagef(image, (int2)(0));
    s[get_local_linear_id()] = min((uint)i, convert_uint(dot(v, v)));
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_max(s, 3u);
    atomic_fetch_add_explicit(n, 1, memory_order_release, memory_scope_work_group);
    vstore_half2(v.xy, i, (global half *)g);
}"""


@pytest.mark.skipif(not shutil.which("clang-22"), reason="needs clang-22")
@pytest.mark.parametrize("target", ["spir64", "spirv32", "amdgcn-amd-amdhsa"])
def test_opencl_as_clang_mangles_it(target):
    command = (
        f"clang-22 -x cl -cl-std=CL2.0 --target={target} -nogpulib -Xclang -finclude-default-header -O1 -S -emit-llvm"
    )
    text = subprocess.run(
        [*command.split(), "-o-", "-"], input=OPENCL, text=True, capture_output=True, check=True
    ).stdout
    run = analyze_snippet(text)
    assert rows(run, "builtin", "name", "dimension") == {("global_id", 1), ("thread_index", 0)}
    assert rows(run, "opcode", "opcode") >= {("umin",), ("fptoui",), ("dot",), ("image_read",), ("vector_store",)}
    assert rows(run, "access_offset", "stride") == {(16,), (4,)} and rows(run, "flops", "amount") == {(4,), (7,)}
    assert rows(run, "fence", "scope", "space") == {("group", "shared")} and rows(run, "unknown_access") == set()
    assert rows(run, "access_space", "space") >= {("shared",), ("global",)}
    atomics = {("umax", "relaxed", "device"), ("add", "release", "group")}
    assert rows(run, "atomic", "operation", "ordering", "scope") == atomics


def test_the_tables_use_only_words_of_the_vocabulary():
    tables = (amdgcn.TABLE, generic.TABLE, nvvm.TABLE, spirv.TABLE, libraries._OCKL)
    used = {entry if isinstance(entry, str) else entry[0] for table in tables for entry in table._entries.values()}
    used.update(
        libraries._OCML.values(), libraries._LIBDEVICE.values(), opencl._ANY_TYPE.values(), *opencl._BY_TYPE.values()
    )
    rules = (Path(__file__).parents[3] / "rules/schema/arithmetic.dl").read_text()
    assert used.union(re.findall(r'by_\w+\("(\w+)"', rules)) - set(words("opcode")) == {""}
    assert {*opencl.IDS.values(), *nvvm._REGISTERS.values()} <= set(words("builtin"))
