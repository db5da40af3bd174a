"""Addresses, accesses, constants and threads in SPIR-V. Layouts are checked against glslang's own reflection."""

import re
import subprocess

import pytest

from tests.support.spirv import (
    SHADERS,
    compile_glsl,
    compiled,
    compute,
    join,
    needs_glslang,
    needs_spirv_tools,
    optimize,
)
from warplog.ir.spirv.grammar import EXTENDED, INSTRUCTIONS, OP
from warplog.ir.spirv.opcodes import opcode_name
from warplog.ir.vocabulary import words
from warplog.testing import analyze_snippet, rows

pytestmark = [needs_glslang, needs_spirv_tools]

PLACES = """
.decl at(address: Value, variable: Value, offset: number, stride: number)
at(variable, variable, 0, 0) :- global_variable(variable, _, _).
at(address, variable, offset + more, stride + wider) :-
    at(base, variable, offset, stride), address_base(address, base, more), !inexact_address(address),
    wider = sum each : { address_index(address, _, _, each) }.
.decl place(name: symbol, kind: symbol, offset: number, stride: number, bytes: number)
place(name, kind, offset, stride, bytes) :-
    access(_, address, kind, bytes, _), at(address, variable, offset, stride), source_name(variable, name).
.decl lost(name: symbol)
lost(name) :- inexact_address(address), address_base(address, variable, _), source_name(variable, name).
"""


def shader(text, stage="comp", rules=PLACES):
    return analyze_snippet(compile_glsl(f"#version 460\n{text}", stage, environment="vulkan1.2"), rules, suffix=".spv")


def assembly(text):
    return analyze_snippet(text, PLACES, suffix=".spvasm")


def places(run, name):
    return {row[1:] for row in rows(run, "place") if row[0] == name}


@pytest.mark.parametrize("packing", ["std140", "std430", "scalar"])
def test_offsets_and_strides_are_those_that_glslang_reports(packing, tmp_path):
    members = {"a[i]": "a", "b[i].y": "b", "c": "c", "d[i][0][0]": "d", "e.w[i]": "e.w", "f": "f"}
    stores = "".join(f"data.{member} = 1;" for member in members)
    text = f"""#extension GL_EXT_scalar_block_layout : require
        struct Inner {{ vec3 v; float w[3]; }};
        layout(binding = 0, {packing}) buffer Data
            {{ float a[3]; vec3 b[2]; float c; mat3x2 d[2]; Inner e; float f; }} data;
        void main() {{ uint i = gl_LocalInvocationIndex; {stores} }}"""
    (tmp_path / "a.comp").write_text(f"#version 460\n{text}")
    command = ["glslangValidator", "-V", "-q", "--reflect-all-block-variables", "a.comp"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    expected = set()
    for member, name in members.items():
        line = re.search(rf"Data\.{name}: offset (\d+),(?:.*arrayStride (\d+))?", report)
        expected.add(("write", int(line[1]) + 4 * member.endswith(".y"), int(line[2] or 0), 4))
    assert places(shader(text), "data") == expected


@pytest.mark.parametrize(
    ("order", "expression", "expected"),
    [
        ("column_major", "m[i][1]", (4, 16, 4)),
        ("column_major", "m[2][i]", (32, 4, 4)),
        ("column_major", "length(data.m[1])", (16, 0, 8)),
        ("row_major", "m[i][1]", (16, 4, 4)),
        ("row_major", "m[2][i]", (8, 16, 4)),
        ("row_major", "length(data.m[1])", (4, 0, 20)),
    ],
)
def test_a_matrix_lies_as_its_struct_says(order, expression, expected):
    expression = re.sub("^m", "data.m", expression)
    run = shader(f"""layout(binding = 0, std140, {order}) buffer Data {{ mat3x2 m; }} data; shared float result;
        void main() {{ uint i = gl_LocalInvocationIndex; result = {expression}; }}""")
    assert places(run, "data") == {("read", *expected)}
    assert rows(run, "access_property", "property") == ({("masked",)} if expected[2] == 20 else set())
    assert (("global", 32 if order == "row_major" else 48)) in rows(run, "global_variable", "space", "bytes")


def test_a_chain_from_a_chain_keeps_the_strides_of_a_matrix():
    text = compute(
        """%matrix = OpAccessChain %matrix_pointer %data %u0
        %copy = OpCopyObject %matrix_pointer %matrix
        %column = OpAccessChain %column_pointer %copy %u1
        %cell = OpAccessChain %cell_pointer %column %lane
        OpReturn""",
        annotations="""OpDecorate %holder Block
        OpMemberDecorate %holder 0 Offset 0
        OpMemberDecorate %holder 0 RowMajor
        OpMemberDecorate %holder 0 MatrixStride 32""",
        declarations="""%mat = OpTypeMatrix %v2float 2
        %holder = OpTypeStruct %mat
        %holder_pointer = OpTypePointer StorageBuffer %holder
        %matrix_pointer = OpTypePointer StorageBuffer %mat
        %column_pointer = OpTypePointer StorageBuffer %v2float
        %cell_pointer = OpTypePointer StorageBuffer %float
        %data = OpVariable %holder_pointer StorageBuffer""",
    )
    assert ("%cell", "%data", 4, 32) in rows(assembly(text), "at")


def test_what_the_application_can_change_is_no_constant():
    run = shader("""layout(local_size_x_id = 4, local_size_y = 2) in;
        layout(constant_id = 7) const int N = 16; layout(constant_id = 8) const float SCALE = 1.5;
        shared float line[N], square[4][N];
        layout(binding = 0) buffer Data { float f; } buffers[2];
        void main() { uint i = gl_WorkGroupSize.x; line[i] = SCALE; square[i][N] = 0.25; buffers[i].f = N + 1; }""")
    assert places(run, "line") == {("write", 0, 4, 4)}
    assert rows(run, "lost") == {("square",), ("buffers",)}
    assert rows(run, "global_variable", "bytes") == {(-1,)}
    ids = dict(rows(run, "specialization_constant"))
    assert {(ids[value], default) for value, default in rows(run, "specialization_default")} == {
        (4, "1"),
        (7, "16"),
        (8, "1.5"),
    }
    assert -1 in ids.values() and not ids.keys() & {value for (value,) in rows(run, "integer_constant", "value")}
    assert {(ids[value], *rest) for value, *rest in rows(run, "builtin") if value in ids} == {(4, "group_size", 0)}
    assert rows(run, "float_constant", "literal") == {(0.25,), (1.5,)}


def test_a_default_bounds_neither_the_threads_nor_a_local_array():
    run = shader("""layout(local_size_x_id = 0) in; layout(constant_id = 1) const int N = 4; shared uint result;
        void main() {
            uint open[N], closed[5];
            open[gl_LocalInvocationID.x] = closed[1] = 1; result = open[0];
        }""")
    (thread,) = (value for value, name, _ in rows(run, "builtin") if name == "thread_id")
    assert all(high >= 1023 for value, _, high in rows(run, "value_range") if value == thread)
    sized = run.query(".decl sized(bytes: number)\nsized(bytes) :- variable(_, type), type_size(type, bytes, _).")
    assert rows(sized, "sized") == {(20,)}


def test_an_address_in_a_buffer_has_the_declared_layout_and_alignment():
    run = shader("""#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer List;
        layout(buffer_reference, buffer_reference_align = 16, std140) buffer List { List next; float items[]; };
        layout(push_constant) uniform Root { List first; } root;
        void main() { root.first.next.items[gl_LocalInvocationIndex] = 1; }""")
    assert rows(run, "address_index", "stride") == {(16,)}
    assert rows(run, "access", "kind", "bytes", "align") == {
        ("read", 8, 8),
        ("read", 8, 16),
        ("read", 4, 4),
        ("write", 4, 16),
    }


@pytest.mark.parametrize("is_optimized", [False, True])
def test_built_ins_have_the_shared_names(is_optimized):
    binary = compile_glsl(
        """#version 460
        #extension GL_KHR_shader_subgroup_basic : require
        layout(binding = 0) buffer Data { uint sum; };
        void main() { sum = gl_LocalInvocationID.y + gl_WorkGroupID.z + gl_NumWorkGroups.x + gl_SubgroupInvocationID
            + (gl_GlobalInvocationID * 2).x + gl_LocalInvocationIndex; }""",
        "comp",
    )
    run = analyze_snippet(optimize(binary) if is_optimized else binary, suffix=".spv")
    scalars = {("thread_id", 1), ("group_id", 2), ("group_count", 0), ("lane_id", 0), ("thread_index", 0)}
    assert rows(run, "builtin", "name", "dimension") == scalars
    assert rows(run, "builtin_element", "position", "name", "dimension") == {(d, "global_id", d) for d in range(3)}


@pytest.mark.parametrize(
    ("statement", "barriers", "fences"),
    [
        ("barrier()", {"group"}, {("group", "shared")}),
        ("subgroupBarrier()", {"wave"}, {("wave", "shared"), ("wave", "global")}),
        ("memoryBarrierBuffer()", set(), {("device", "global")}),
        ("controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0)", {"group"}, set()),
    ],
)
def test_barriers_and_fences(statement, barriers, fences):
    run = shader(f"""#extension GL_KHR_shader_subgroup_basic : require
        #extension GL_KHR_memory_scope_semantics : require
        void main() {{ {statement}; }}""")
    assert {scope for (scope,) in rows(run, "barrier", "scope")} == barriers
    assert rows(run, "fence", "scope", "space") == fences
    assert not rows(run, "unknown_access")


def test_atomics_that_differ_only_in_constants_are_told_apart():
    run = shader("""#extension GL_KHR_memory_scope_semantics : require
        shared int cell; layout(binding = 0, r32i) uniform iimage2D picture;
        void main() {
            atomicMax(cell, 1);
            atomicMax(cell, 1, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
            atomicStore(cell, 2, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
            imageAtomicAdd(picture, ivec2(0), 1);
        }""")
    assert rows(run, "atomic", "operation", "ordering", "scope") == {
        ("smax", "relaxed", "device"),
        ("smax", "acq_rel", "group"),
        ("store", "release", "wave"),
        ("add", "relaxed", "device"),
    }
    assert len(rows(run, "access")) == 7 and len(rows(run, "stored_value")) == 1
    assert rows(run, "lost") == {("picture",)} and rows(run, "access_property", "property") == {("image",)}


def test_an_image_is_accessed_by_its_texels_and_not_by_its_handle():
    rules = """.decl root(address: Value, name: symbol)
        root(variable, name) :- global_variable(variable, "global", _), source_name(variable, name).
        root(address, name) :- root(base, name), address_base(address, base, _).
        .decl texels(opcode: symbol, kind: symbol, name: symbol, is_implicit: number)
        texels(how, kind, name, n) :- access(at, address, kind, _, _), root(address, name), opcode(at, how),
            n = count : { flag(at, "derivatives") }."""
    text = """layout(binding = 0) uniform texture2D plain; layout(binding = 1) uniform sampler how;
        layout(binding = 2) uniform sampler2D many[4]; layout(binding = 3, rgba8) uniform image2D result;
        void main() {
            vec4 colour = texture(sampler2D(plain, how), vec2(0)) + textureLod(many[1], vec2(0), 0);
            imageStore(result, textureSize(many[0], 0), colour + texelFetch(many[2], ivec2(0), 0));
        }"""
    assert rows(shader(text, "frag", rules), "texels") == {
        ("sample", "read", "plain", 1),
        ("sample", "read", "many", 0),
        ("image_read", "read", "many", 0),
        ("image_write", "write", "result", 0),
    }


def test_names_and_counts_of_arithmetic():
    rules = ".decl work(opcode: symbol, amount: number)\nwork(name, amount) :- flops(at, amount), opcode(at, name)."
    text = """#extension GL_KHR_shader_subgroup_arithmetic : require
        shared mat3x2 m; shared mat4x3 n; shared vec3 v; shared vec2 u; shared float s; shared int i;
        void main() {
            u = m * v; v = u * m; u = (m * n)[0]; m = m * s; v = fma(v, v * s, min(v, v)); s = dot(v, v);
            i = -abs(~i) % subgroupAdd(subgroupExclusiveAdd(i));
        }"""
    run = shader(text, rules=rules)
    assert rows(run, "work") == {
        *(("matrix_times_vector", 10), ("vector_times_matrix", 9), ("matrix_times_matrix", 40)),
        *(("matrix_times_scalar", 6), ("vector_times_scalar", 3), ("fma", 6), ("fmin", 3), ("dot", 5)),
    }
    assert {("neg",), ("abs",), ("not",), ("smod",), ("lane_reduce",), ("lane_scan",)} < rows(run, "opcode", "opcode")


def test_a_lane_has_its_share_of_cooperative_matrices():
    """Written in words, since older assemblers do not know the type. 32 lanes multiply 16 by 8 and 8 by 16 halves."""
    main, void, procedure, uint, half, pointer, data, zero, wave, eight, sixteen, left, right, total = range(1, 15)
    shapes = {left: (sixteen, eight), right: (eight, sixteen), total: (sixteen, sixteen)}
    instructions = [
        ("MemoryModel", 0, 1),
        ("TypeVoid", void),
        ("TypeFunction", procedure, void),
        ("TypeInt", uint, 32, 0),
        ("TypeFloat", half, 16),
        ("TypePointer", pointer, 4, half),
        ("Variable", pointer, data, 4),
        *(("Constant", uint, name, number) for name, number in {zero: 0, wave: 3, eight: 8, sixteen: 16}.items()),
        *(("TypeCooperativeMatrixKHR", name, half, wave, *shape, zero) for name, shape in shapes.items()),
        ("Undef", total, 15),
        ("Function", void, main, 0, procedure),
        ("Label", 16),
        ("CooperativeMatrixLoadKHR", left, 17, data, zero, eight),
        ("CooperativeMatrixLoadKHR", right, 18, data, zero, sixteen),
        ("CooperativeMatrixMulAddKHR", total, 19, 17, 18, 15),
        ("FAdd", total, 20, 19, 19),
        ("CooperativeMatrixStoreKHR", data, 20, zero, sixteen),
        ("Return",),
        ("FunctionEnd",),
    ]
    parts = [[len(each) << 16 | OP[each[0]], *each[1:]] for each in instructions]
    run = analyze_snippet(join([[0x07230203, 0x10600, 0, 21, 0], *parts]), suffix=".spv")
    assert rows(run, "flops") == {("%19", 2 * 16 * 16 * 8 // 32), ("%20", 16 * 16 // 32)}
    assert rows(run, "access", "kind", "bytes") == {("read", 8), ("write", 16)}
    assert rows(run, "access_property", "property") == {("matrix",)}
    assert not rows(run, "access_displacement") and not rows(run, "unknown_access")


KERNEL = """; Version: 1.4
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpCapability Float16Buffer
%cl = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main" %table
OpDecorate %sum NoSignedWrap
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%half = OpTypeFloat 16
%float = OpTypeFloat 32
%v3float = OpTypeVector %float 3
%record = OpTypeStruct %uint %v3float %float
%u0 = OpConstant %uint 0
%u2 = OpConstant %uint 2
%u20 = OpConstant %ulong 20
%one = OpConstant %float 1
%two = OpConstant %float -2.5
%pair = OpTypeArray %float %u2
%records = OpTypePointer CrossWorkgroup %record
%floats = OpTypePointer CrossWorkgroup %float
%halves = OpTypePointer CrossWorkgroup %half
%pairs = OpTypePointer CrossWorkgroup %pair
%both = OpConstantComposite %pair %one %two
%table = OpVariable %pairs CrossWorkgroup %both
%behind = OpSpecConstantOp %floats InBoundsPtrAccessChain %table %u2 %u2
%signature = OpTypeFunction %void %records %halves %ulong
%main = OpFunction %void None %signature
%p = OpFunctionParameter %records
%h = OpFunctionParameter %halves
%n = OpFunctionParameter %ulong
%entry = OpLabel
%sum = OpIAdd %ulong %n %n
%last = OpInBoundsPtrAccessChain %floats %p %n %u2
%packed = OpExtInst %v3float %cl vloadn %n %last 3
%padded = OpExtInst %v3float %cl vloada_halfn %sum %h 3
%sine = OpExtInst %float %cl sincos %one %behind
OpCopyMemorySized %last %behind %u20 Aligned 8 Aligned 2
OpReturn
OpFunctionEnd
"""


def test_an_opencl_kernel():
    run = assembly(KERNEL)
    assert rows(run, "address_base", "address", "base", "offset") == {("%last", "%p", 32), ("%behind", "%table", 24)}
    assert rows(run, "address_index") == {("%last", 1, "%n", 48)}
    assert rows(run, "access") == {
        ("%packed", "%last", "read", 12, 4),
        ("%padded", "%h", "read", 6, 8),
        ("%sine", "%behind", "write", 4, 4),
        ("%entry:5", "%last", "write", 20, 8),
        ("%entry:5", "%behind", "read", 20, 2),
    }
    assert rows(run, "access_offset", "instruction", "index", "stride") == {
        ("%packed", "%n", 12),
        ("%padded", "%sum", 8),
    }
    assert rows(run, "flag") == {("%sum", "nsw"), ("%last", "inbounds")}
    assert rows(run, "global_initializer") == {("%table", "%both")}
    assert rows(run, "constant_element") == {("%both", 0, "%one"), ("%both", 1, "%two")}
    assert rows(run, "float_constant") == {("%one", 1.0), ("%two", -2.5)}


def test_every_name_is_in_the_vocabulary():
    names = [entry.name[2:] for entry in INSTRUCTIONS.values()]
    names += [f"{set_name}.{entry.name}" for set_name, entries in EXTENDED.items() for entry in entries.values()]
    assert set(map(opcode_name, names)) - set(words("opcode")) == {None}


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_ordinary_shaders_have_no_nameless_instruction(path):
    assert ("other",) not in rows(analyze_snippet(compiled(path), suffix=".spv"), "opcode", "opcode")
