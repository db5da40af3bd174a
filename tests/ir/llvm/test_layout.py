"""Sizes and offsets are LLVM's, whether the module states its layout or only its triple."""

import llvmlite.binding as llvm
import pytest

from warplog.ir import parse
from warplog.ir.llvm.toolchain import to_bitcode
from warplog.testing import analyze_snippet, rows

TYPES = [
    *("i1", "i24", "i64", "i128", "half", "double", "ptr", "ptr addrspace(3)", "<3 x i32>", "<5 x i8>", "<2 x ptr>"),
    *("{ i8, i64 }", "{ i8, double, [3 x i16] }", "<{ i8, i32 }>", "[3 x { i32, i8 }]", "{ [0 x i64], i8 }"),
]
TRIPLES = ["amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda", "x86_64-pc-linux-gnu", "i386-pc-linux-gnu", "armv7-none-eabi"]


def signature(triple):
    return f'target triple = "{triple}"\ndefine void @f({", ".join(TYPES)}) {{\n  ret void\n}}\n'


def sizes_by_llvm(triple):
    llvm.initialize_all_targets()
    layout = llvm.Target.from_triple(triple).create_target_machine().target_data
    arguments = llvm.parse_assembly(signature(triple)).get_function("f").arguments
    return [layout.get_abi_size(each.type) for each in arguments]


@pytest.mark.parametrize("triple", TRIPLES)
def test_a_module_with_no_layout_has_that_of_its_triple(triple):
    text = signature(triple)
    for data, name in ((text.encode(), "m.ll"), (to_bitcode(text), "m.bc")):
        assert [each.type.size for each in parse(data, name).functions[0].arguments] == sizes_by_llvm(triple)


def test_bitcode_keeps_a_layout_that_llvm_has_upgraded():
    """LLVM puts the mangling before the byte order."""
    text = 'target datalayout = "e-p:32:32"\ntarget triple = "amdgcn-amd-amdhsa"\ndefine void @f(ptr %p) {\nret void\n}'
    assert parse(to_bitcode(text), "m.bc").functions[0].arguments[0].type.size == 4


def test_with_no_triple_a_size_is_relied_on_only_if_all_targets_agree():
    module = parse(signature("").encode(), "m.ll")
    types = [each.type for each in module.functions[0].arguments]
    certain = {at: each.size for at, each in enumerate(types) if not module.dialect.types.is_size_assumed(each)}
    assert [TYPES[at] for at in certain] == ["i1", "i64", "i128", "half", "double"]
    for triple in TRIPLES:
        assert certain.items() <= dict(enumerate(sizes_by_llvm(triple))).items()


def test_what_is_not_known_is_no_zero_and_a_count_is_not_lost():
    run = analyze_snippet("""
    define void @f(i32 %n) {
      %event = alloca { i32, target("spirv.Event"), i32 }
      %many = alloca i16, i8 200
      %some = alloca i16, i32 %n
      %pointer = alloca ptr
      ret void
    }""")
    sized = run.query(".decl bytes(v: Value, n: number)\nbytes(v, n) :- variable(v, t), type_size(t, n, _).")
    assert rows(sized, "bytes", "v", "n") == {("%many", 400), ("%pointer", 8)}
    assert rows(run, "type_field", "position", "offset") == {(0, 0), (1, -1), (2, -1)}
    assert any("sizes are LLVM's defaults" in reason for reason in run["assumption"]["reason"])
