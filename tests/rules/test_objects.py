"""Objects and aliasing, on small kernels whose answers follow from LLVM's and SPIR-V's rules."""

import pytest

from tests.support.spirv import needs_spirv_tools
from warplog.testing import analyze_snippet, rows

G, S, P = "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(5)"
HEAD = """target triple = "amdgcn-amd-amdhsa"
@tile = addrspace(3) global [64 x i32] undef
@other = addrspace(3) global [64 x i32] undef
@dynamic = external addrspace(3) global [0 x i32]
@again = external addrspace(3) global [0 x float]
@table = addrspace(1) global [4 x i32] zeroinitializer
declare void @opaque(ptr)
"""
HELPERS = f"""
define {G} @second({G} %x, {G} %y) {{
  %next = getelementptr i32, {G} %y, i32 1
  ret {G} %next
}}
define void @put({P} %place, {G} %what) {{
  store {G} %what, {P} %place
  ret void
}}
define void @clear({G} %where) {{
  %own = alloca i32, addrspace(5)
  store volatile i32 0, {P} %own
  store i32 0, {G} %where
  ret void
}}
define {G} @walk({G} %at, i1 %more) {{
  %on = getelementptr i32, {G} %at, i32 16
  br i1 %more, label %deeper, label %done
deeper:
  %far = call {G} @walk({G} %on, i1 %more)
  ret {G} %far
done:
  ret {G} %at
}}
"""
SLOTS = f"""%slots = alloca [2 x {G}], addrspace(5)
%high = getelementptr {G}, {P} %slots, i32 1
%any = getelementptr {G}, {P} %slots, i32 %n
store {G} %a, {P} %slots
store {G} %b, {P} %high
"""


def kernel(body, name="k"):
    arguments = f"{G} %a, {G} %b, {G} noalias %c, i32 %n, i64 %w, i1 %f, {{{G}, i32}} %pair"
    arguments += ", ptr addrspace(4) byref([2 x ptr]) %fields"
    return f"define amdgpu_kernel void @{name}({arguments}) {{\nentry:\n{body}\nret void\n}}\n"


# Each defines %p. A dash is the unknown object.
POINTERS = {
    "select": (f"%p = select i1 %f, {G} %a, {G} %b", "%a %b"),
    "or_null": (f"%p = select i1 %f, {G} %a, {G} null", "%a"),
    "loop": (
        f"""br label %l\nl:\n%p = phi {G} [ %a, %entry ], [ %q, %l ]\n%q = getelementptr i8, {G} %p, i32 4
        br i1 %f, label %l, label %e\ne:""",
        "%a",
    ),
    "constant": (
        f"%p = getelementptr i8, ptr addrspacecast ({S} getelementptr (i8, {S} @tile, i32 8) to ptr), i32 %n",
        "@tile",
    ),
    "round_trip": (
        f"%i = ptrtoint {G} %a to i64\n%j = add i64 %w, %i\n%k = and i64 %j, -16\n%p = inttoptr i64 %k to {G}",
        "%a",
    ),
    "difference": (
        f"""%i = ptrtoint {G} %a to i64\n%j = ptrtoint {G} %b to i64\n%d = sub i64 %i, %j\n%k = sub i64 %i, %d
        %p = inttoptr i64 %k to {G}""",
        "%a %b",
    ),
    "constant_integer": (f"%i = xor i32 ptrtoint ({S} @tile to i32), %n\n%p = inttoptr i32 %i to {S}", "@tile"),
    "number": (f"%p = inttoptr i64 %w to {G}", "-"),
    "number_or_address": (
        f"%i = ptrtoint {G} %a to i64\n%j = select i1 %f, i64 %i, i64 %w\n%p = inttoptr i64 %j to {G}",
        "%a -",
    ),
    "from_a_buffer": (f"%p = load {G}, {G} %a", "-"),
    "by_value": (f"%p = extractvalue {{{G}, i32}} %pair, 0", "%pair"),
    "in_place": (f"%p = load {G}, ptr addrspace(4) %fields", "%fields"),
    "two_deep": (f"%q = load {G}, ptr addrspace(4) %fields\n%p = load {G}, {G} %q", "-"),
    "overwritten": (f"{SLOTS}store {G} %c, {P} %slots\n%p = load {G}, {P} %slots", "%c"),
    "indexed": (f"{SLOTS}%p = load {G}, {P} %any", "%a %b"),
    "written_by_callee": (f"{SLOTS}call void @put({P} %high, {G} %c)\n%p = load {G}, {P} %high", "%b %c"),
    "copied": (
        f"""{SLOTS}%to = alloca [2 x {G}], addrspace(5)\n%at = getelementptr {G}, {P} %to, i32 %n
        call void @llvm.memcpy.p5.p5.i32({P} %to, {P} %slots, i32 16, i1 false)\n%p = load {G}, {P} %at""",
        "%a %b",
    ),
    "punned": (f"{SLOTS}store i64 %w, {P} %any\n%p = load {G}, {P} %slots", "%a -"),
    "escaped": (
        f"{SLOTS}%flat = addrspacecast {P} %slots to ptr\ncall void @opaque(ptr %flat)\n%p = load {G}, {P} %high",
        "%b -",
    ),
    "through_shared": (f"store {G} %b, {S} @other\n%p = load {G}, {S} @other", "%b"),
    "by_call_site": (f"%q = call {G} @second({G} %b, {G} %c)\n%p = call {G} @second({G} %b, {G} %a)", "%a"),
    "recursive": (f"%p = call {G} @walk({G} %b, i1 %f)", "%b"),
}


def spelt(words):
    return {word.strip("-") for word in words.split()}


@pytest.mark.parametrize("name", POINTERS)
def test_what_a_pointer_points_to(name):
    body, expected = POINTERS[name]
    run = analyze_snippet(HEAD + HELPERS + kernel(body))
    assert {each for pointer, each in rows(run, "points_to") if pointer == "%p"} == spelt(expected)


def test_a_call_touches_what_its_callee_does_with_these_arguments():
    body = f"call void @clear({G} %a)\ncall void @clear({G} %b)\ncall void @opaque(ptr null)"
    run = analyze_snippet(
        HEAD + HELPERS + kernel(body) + f"define void @unused({G} %u) {{\ncall void @clear({G} %u)\nret void\n}}"
    )
    found = rows(run, "touches", "function", "instruction", "object", "kind")
    assert {row[1:] for row in found if row[0] == "k"} == {
        ("%entry:0", "%a", "write"),
        ("%entry:1", "%b", "write"),
        ("%entry:2", "", "read"),
        ("%entry:2", "", "write"),
    }
    assert {row[2] for row in found if row[0] == "clear"} == {"%a", "%b", "%own"}
    assert {row[2] for row in found if row[0] == "unused"} == {"%u"}
    assert rows(run, "runs_in", "function", "kernel") == {("k", "k"), ("clear", "k")}


def test_a_buffer_descriptor_leads_to_its_argument():
    body = f"""%d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1({G} %b, i16 0, i64 64, i32 0)
    %v = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %d, i32 %n, i32 0, i32 0)"""
    assert rows(analyze_snippet(HEAD + kernel(body)), "touches") == {("%v", "%b", "read")}


def test_which_accesses_may_alias():
    places = {
        "a": f"{G} %a",
        "b": f"{G} %b",
        "c": f"{G} %c",
        "table": f"{G} @table",
        "first": f"{S} @tile",
        "second": f"{S} getelementptr (i8, {S} @tile, i32 4)",
        "across": f"{S} getelementptr (i8, {S} @tile, i32 2)",
        "other": f"{S} @other",
        "dynamic": f"{S} @dynamic",
        "again": f"{S} getelementptr (i8, {S} @again, i32 64)",
        "stray": f"{G} %stray.at",
    }
    lines = [f"%{name} = atomicrmw add {place}, i32 1 monotonic" for name, place in places.items()]
    body = "\n".join([f"%stray.at = inttoptr i64 %w to {G}", *lines]).replace("\n%", "\n%to.")
    run = analyze_snippet(HEAD + kernel(body))
    pairs = {tuple(each.removeprefix("%to.") for each in row) for row in rows(run, "may_alias")}
    meeting = "a b, a table, b table, first across, second across, dynamic again, stray a, stray b, stray table"
    once = {tuple(each.split()) for each in meeting.split(",")} | {(name, name) for name in places}
    assert pairs == once | {(second, first) for first, second in once}
    assert {other for each, other in rows(run, "may_overlap") if each == "%c"} == {"%c"}
    assert {("%a", "global"), ("@tile", "shared")} <= rows(run, "object_space")


def test_two_reads_do_not_alias():
    assert not rows(analyze_snippet(HEAD + kernel(f"%x = load i32, {G} %a\n%y = load i32, {G} %a")), "may_alias")


SHADER = """OpCapability Shader
OpCapability Int64
OpCapability PhysicalStorageBufferAddresses
OpMemoryModel PhysicalStorageBuffer64 GLSL450
OpEntryPoint GLCompute %main "main" %one %same %apart %pushed
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %one Binding 0
OpDecorate %same Binding 0
OpDecorate %apart Binding 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%ulong = OpTypeInt 64 0
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%eight = OpConstant %ulong 8
%block = OpTypeStruct %ulong
%buffer = OpTypePointer StorageBuffer %block
%settings = OpTypePointer PushConstant %block
%setting = OpTypePointer PushConstant %ulong
%physical = OpTypePointer PhysicalStorageBuffer %ulong
%one = OpVariable %buffer StorageBuffer
%same = OpVariable %buffer StorageBuffer
%apart = OpVariable %buffer StorageBuffer
%pushed = OpVariable %settings PushConstant
%main = OpFunction %void None %signature
%entry = OpLabel
OpCopyMemory %one %same
OpCopyMemory %one %apart
%field = OpAccessChain %setting %pushed %zero
%start = OpLoad %ulong %field
%next = OpIAdd %ulong %start %eight
%p = OpConvertUToPtr %physical %next
%link = OpLoad %ulong %p Aligned 8
%q = OpConvertUToPtr %physical %link
OpStore %q %eight Aligned 8
OpReturn
OpFunctionEnd
"""


@needs_spirv_tools
def test_bindings_and_pushed_addresses():
    run = analyze_snippet(SHADER, suffix=".spvasm")
    assert {row for row in rows(run, "points_to") if row[0] in ("%p", "%q")} == {("%p", "%pushed"), ("%q", "")}
    assert {other for each, other in rows(run, "may_overlap") if each == "%one"} == {"%one", "%same", "%pushed", ""}
