"""Targets, launches and places, as today's compilers give them."""

import json

import pytest

from warplog.ir import IRError, Trait, parse, read
from warplog.ir.formats import read_bytes
from warplog.ir.llvm import codegen
from warplog.ir.model import Launch
from warplog.testing import analyze_snippet, rows

AMD = "define amdgpu_kernel void @k() {\n  ret void\n}\n"
NVIDIA = 'define ptx_kernel void @k() "nvvm.reqntid"="32,4" {\n  ret void\n}\n'
RECORD = {"target": {"backend": "cuda", "arch": 90, "warp_size": 32}, "num_warps": 4, "num_stages": 3, "shared": 512}


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (f'target triple = "amdgpu9.0a-amd-amdhsa"\n{AMD}', ("amdgcn", "gfx90a", 64)),
        (f'target triple = "amdgpu12.01-amd-amdhsa"\n{AMD}', ("amdgcn", "gfx1201", 32)),
        (f'target triple = "amdgpu9.4-amd-amdhsa"\n{AMD}', ("amdgcn", "gfx9-4-generic", 64)),
        ('target triple = "amdgpu9--"\n' + AMD.replace("{", '"target-cpu"="gfx908" {'), ("amdgcn", "gfx908", 64)),
        (AMD, ("amdgcn", "", 64)),
        (NVIDIA, ("nvptx64", "", 32)),
        (AMD + NVIDIA.replace("@k", "@l"), ("", "", 1)),
    ],
)
def test_the_target_is_read_or_follows_from_the_text_and_survives_writing(text, target):
    module = parse(text.encode(), "m.ll")
    assert module.functions[0].target == parse(module.dialect.write(module), "m.ll").functions[0].target == target


def build(folder, text, record):
    (folder / "k.json").write_text(json.dumps(record))
    (folder / "k.llir").write_text(text)
    return folder / "k.llir"


def test_a_triton_build_has_the_processor_and_the_launch_of_its_json(tmp_path):
    module = read(build(tmp_path, NVIDIA, RECORD))
    assert module.functions[0].target == ("nvptx64", "sm_90", 32)
    assert module.functions[0].launch == Launch((32, 4, 1), None, 512)
    assert dict(module.notes["build_setting"]) == {"num_warps": "4", "num_stages": "3"}
    assert b".target sm_90a" in codegen.emit(module)
    amd = RECORD | {"target": {"backend": "hip", "arch": "gfx1100", "warp_size": 64}}
    (function,) = read(build(tmp_path, AMD, amd)).functions
    assert (function.target, function.launch.group_size) == (("amdgcn", "gfx1100", 64), (256, 1, 1))


def test_the_json_is_part_of_what_is_read_and_must_fit(tmp_path):
    before = read_bytes(build(tmp_path, NVIDIA, RECORD))
    assert read_bytes(build(tmp_path, NVIDIA, RECORD | {"shared": 0})) != before
    with pytest.raises(IRError, match=r"k\.json: not the record of a Triton build"):
        read(build(tmp_path, NVIDIA, {"target": 3}))
    with pytest.raises(IRError, match="it is for gfx942, but the JSON beside it says sm_90"):
        read(build(tmp_path, f'target triple = "amdgpu9.42-amd-amdhsa"\n{AMD}', RECORD))


def test_assembly_with_a_scalar_result_is_uniform():
    body = '%s = call i32 asm "", "=s,v"(i32 %x)\n%v = call i32 asm "", "=v,s"(i32 1)\nret void'
    module = parse(f'target triple = "amdgcn--"\ndefine void @f(i32 %x) {{\n{body}\n}}'.encode(), "m.ll")
    scalar, vector, _ = module.functions[0].instructions()
    assert (scalar.operation.traits, vector.operation.traits) == ({Trait.UNIFORM}, {Trait.VARYING})


DEBUG = """
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(i32 %0) "target-cpu"="gfx1250" !dbg !5 !reqd_work_group_size !{i32 8, i32 4, i32 2} {
    #dbg_value(i32 %0, !20, !DIExpression(), !10)
  %slot = alloca i32, addrspace(5), !dbg !10
    #dbg_declare(ptr addrspace(5) %slot, !21, !DIExpression(), !10)
  %own = addrspacecast ptr addrspace(5) %slot to ptr, !dbg !11
  %library = add i32 %0, 1, !dbg !12
  %package = add i32 %0, 2, !dbg !13
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.hip", directory: "/home/app",
             checksumkind: CSK_MD5, checksum: "0123456789abcdef0123456789abcdef")
!2 = !DIFile(filename: "util/own.h", directory: "/home/app")
!3 = !DIFile(filename: "/opt/rocm/sync.h", directory: "/home/app")
!4 = !DIFile(filename: "core.py", directory: "/home/app/env/site-packages/triton")
!5 = distinct !DISubprogram(name: "k", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!6 = distinct !DISubprogram(name: "own, file: !3", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!7 = distinct !DISubprogram(name: "sync", file: !3, unit: !0, spFlags: DISPFlagDefinition)
!8 = distinct !DISubprogram(name: "sum", file: !4, unit: !0, spFlags: DISPFlagDefinition)
!9 = !{i32 2, !"Debug Info Version", i32 3}
!10 = !DILocation(line: 10, scope: !5)
!11 = !DILocation(line: 20, scope: !6, inlinedAt: !10)
!12 = !DILocation(line: 30, scope: !7, inlinedAt: !11)
!13 = !DILocation(line: 40, scope: !8, inlinedAt: !10)
!20 = !DILocalVariable(name: "count", arg: 1, scope: !5)
!21 = !DILocalVariable(name: "total", scope: !5)
"""


def test_places_names_and_the_launch_are_facts():
    run = analyze_snippet(DEBUG)
    assert rows(run, "source_line", "instruction", "source", "line") == {
        ("%slot", "k.hip", 10),
        ("%own", "util/own.h", 20),
        ("%library", "util/own.h", 20),
        ("%package", "k.hip", 10),
    }
    assert rows(run, "source_file", "source", "directory", "checksum") == {
        ("k.hip", "/home/app", "md5:0123456789abcdef0123456789abcdef"),
        ("util/own.h", "/home/app", ""),
    }
    assert rows(run, "source_name", "value", "name") == {("%0", "count"), ("%slot", "total")}
    assert rows(run, "group_size", "x", "y", "z") == {(8, 4, 2)}
    assert rows(run, "group_count") == rows(run, "dynamic_shared") == set()
    assert rows(run, "divergent", "value") == {("%own",)}


def test_a_file_that_holds_no_ir_is_told_how_to_get_some(tmp_path):
    with pytest.raises(IRError, match=r"run `clang -x hip .* 'my kernel\.HIP' -o 'my kernel'\.ll`"):
        parse(b"__global__ void k() {}", "my kernel.HIP")
    with pytest.raises(IRError, match=r"its IR is .*k\.llir"):
        parse(b"\0", str(build(tmp_path, NVIDIA, RECORD).with_suffix(".ttgir")))


def test_libdevices_question_to_the_back_end_is_no_unknown_call():
    run = analyze_snippet("""
target triple = "nvptx64-nvidia-cuda"
@name = constant [11 x i8] c"__CUDA_FTZ\\00"
declare i32 @__nvvm_reflect(ptr)
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %flushes = call i32 @__nvvm_reflect(ptr @name)
  store i32 %flushes, ptr addrspace(1) %out
  ret void
}""")
    assert rows(run, "divergent") == set()
    assert "reflect" not in str(rows(run, "assumption"))
