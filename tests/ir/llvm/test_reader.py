import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llvmlite.binding as llvm
import pytest

from tests.support import naive
from warplog import ir
from warplog.ir import Effect, IRError, Trait
from warplog.ir.llvm.toolchain import canonical_text, to_bitcode
from warplog.ir.llvm.worker import LLVMError, Worker, run_isolated
from warplog.ir.verifier import verify

SYNTAX = Path(__file__).with_name("syntax.ll")
SAMPLES = [SYNTAX, *sorted((Path(__file__).parents[3] / "datasets").glob("*.ll"))]
ADD = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n"


def parse(text, path="input.ll"):
    return ir.parse(text.encode() if isinstance(text, str) else text, path)


def written(module):
    return module.dialect.write(module).decode()


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_module_prints_as_it_did(path):
    module = ir.read(path)
    verify(module)
    assert written(module) == canonical_text(path.read_text(), path.name)


def test_operands_types_and_edges_are_those_that_llvm_sees():
    theirs = llvm.parse_assembly(SYNTAX.read_text(), llvm.create_context())
    bodies = naive.read_functions(SYNTAX.read_text())
    for function in ir.read(SYNTAX).functions:
        body = bodies[function.name]
        types = [str(each.type) for block in theirs.get_function(function.name).blocks for each in block.instructions]
        for instruction, expected in zip(function.instructions(), types, strict=True):
            ours = instruction.result.type.name if instruction.results else "void"
            assert ours == expected.split(" = type")[0] or ours == "%0", instruction.text
        for block in function.blocks:
            assert {successor.name for successor in block.successors} == body.successors[block.name]
            for instruction, step in zip(block.instructions, body.blocks[block.name], strict=True):
                reads = {each.name for each in instruction.operands if each.kind in ("argument", "result")}
                assert reads == step.reads | {value for _, value in step.incoming if value}, instruction.text


@pytest.mark.parametrize("layout", ["", "e-p:32:32-i64:64-v96:128-f80:128", "e-p1:160:256-i128:128-v16:16-i16:32"])
def test_sizes_and_alignments_are_llvms(layout):
    types = """i1|i8|i24|i64|i128|i200|half|double|x86_fp80|ptr|ptr addrspace(1)|<3 x float>|<2 x i8>|<5 x i1>|<3 x ptr>
        |[3 x i16]|{ i8, i64, i8 }|<{ i8, i64 }>|{ i8, [2 x { i16, double }], <3 x i32> }""".split("|")
    text = f'target datalayout = "{layout}"\ndefine void @f({", ".join(types)}) {{ ret void }}'
    data = llvm.create_target_data(layout)
    module = llvm.parse_assembly(text)
    for ours, theirs in zip(parse(text).functions[0].arguments, module.get_function("f").arguments, strict=True):
        expected = data.get_abi_size(theirs.type), data.get_abi_alignment(theirs.type)
        assert (ours.type.size, ours.type.align) == expected, ours.type.name


def test_effects_follow_attributes_and_the_unknown_is_the_worst():
    module = parse("""target triple = "amdgcn-amd-amdhsa"
        define void @f(float %x, ptr addrspace(4) %p) {
          %pure = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
          %ballot = call i64 @llvm.amdgcn.ballot.i64(i1 true)
          %new = call i32 @llvm.amdgcn.not.invented.yet()
          %outside = call i32 @outside()
          %constant = load i32, ptr addrspace(4) %p
          %volatile = load volatile i32, ptr addrspace(4) %p
          call void @llvm.amdgcn.s.barrier()
          ret void
        }
        declare i32 @llvm.amdgcn.not.invented.yet()
        declare i32 @outside()""")
    pure, ballot, new, outside, constant, volatile, barrier, _ = (
        i.operation for i in module.functions[0].instructions()
    )
    assert not pure.effects and Trait.VARYING not in pure.traits
    assert Effect.CONVERGENT in ballot.effects and Trait.UNIFORM in ballot.traits
    assert Effect.UNKNOWN in new.effects and {Trait.UNLISTED, Trait.VARYING} <= new.traits
    assert Effect.UNKNOWN in outside.effects
    assert Trait.INVARIANT in constant.traits and Trait.INVARIANT not in volatile.traits
    assert {Effect.BARRIER, Effect.CONVERGENT} <= barrier.effects


def test_typed_pointers_and_debug_intrinsics_are_upgraded():
    module = parse("""define i32 @f(i32* %p) !dbg !2 {
          %v = load i32, i32* %p, !dbg !3
          call void @llvm.dbg.value(metadata i32 %v, metadata !4, metadata !DIExpression()), !dbg !3
          ret i32 0
        }
        declare void @llvm.dbg.value(metadata, metadata, metadata)
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!5}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "caf\\C3\\A9.c", directory: "")
        !2 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocation(line: 7, column: 3, scope: !2)
        !4 = !DILocalVariable(name: "v", scope: !2)
        !5 = !{i32 2, !"Debug Info Version", i32 3}""")
    load, record, _ = module.functions[0].instructions()
    assert load.location == ("café.c", 7, 3)
    assert (record.opcode, record.operands) == ("debug", [load.result])
    assert "#dbg_value(i32 %v" in written(module)


def test_gaps_in_the_numbering_stay_in_the_names():
    module = parse("define i32 @f(i32 %0) {\n  %5 = add i32 %0, 1\n  br label %9\n9:\n  ret i32 %5\n}\n")
    (function,) = module.functions
    assert [block.name for block in function.blocks] == ["%1", "%9"]
    assert function.blocks[0].instructions[0].result.name == "%5"
    assert "ret i32 %2" in written(module)


@pytest.mark.parametrize(
    "data",
    [ADD.replace("\n", "\r\n").encode(), ADD.encode("utf-8-sig"), f"; коммент 注\n\n{ADD}".strip().encode()],
    ids=["crlf", "bom", "comment"],
)
def test_text_as_people_save_it(data):
    assert written(parse(data, "UPPER.LL")) == written(parse(ADD))


def test_bitcode_reads_as_its_text_does():
    assert written(parse(to_bitcode(ADD), "input.bc")) == written(parse(ADD))


BAD_ORDER = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n"
WITH_DEBUG = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "input.ll: the file is empty"),
        (ADD[:40], r"input.ll:2:\d+: not valid LLVM IR"),
        ("#include <stdio.h>\n", "input.ll:1:1: not valid LLVM IR"),
        (b"\x7fELF\x02\x01\x01\0\0", "input.ll: neither LLVM bitcode nor"),
        (b"\n; caf\xe9\n", "input.ll:2: the text is not UTF-8"),
        (BAD_ORDER, "input.ll:2: invalid LLVM IR in @f: Instruction does not dominate all uses: %a = add"),
        (BAD_ORDER + WITH_DEBUG, "input.ll:2: invalid LLVM IR in @f"),
        (f"define void @f({'[1 x ' * 2000}i8{']' * 2000} %a) {{ ret void }}", "nested too deeply"),
    ],
    ids=["empty", "cut", "source", "object", "latin1", "invalid", "invalid with debug information", "deep"],
)
def test_bad_input_is_named_with_its_place(data, message):
    with pytest.raises(IRError, match=message):
        parse(data)


def test_bitcode_cut_short():
    with pytest.raises(IRError, match=r"input\.bc: the bitcode is cut short"):
        parse(to_bitcode(ADD)[:200], "input.bc")


def test_a_fatal_error_costs_only_the_worker():
    with pytest.raises(LLVMError, match="LLVM crashed"):
        run_isolated(os.abort)
    assert parse(ADD).functions[0].name == "f"


def test_a_worker_ends_with_its_thread():
    with ThreadPoolExecutor(1) as pool:
        child = pool.submit(run_isolated, os.getpid).result()
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_a_broken_llvmlite_is_not_blamed_on_the_input(tmp_path, monkeypatch):
    (tmp_path / "llvmlite.py").write_text("raise ImportError('no such library')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ChildProcessError, match="could not start: ImportError: no such library"):
        Worker().ask((abs, (1,)))


def test_invalid_ir_is_never_written():
    module = parse(ADD)
    (function,) = module.functions
    add, ret = function.blocks[0].instructions
    add.operands[0] = add.result
    with pytest.raises(IRError, match="nothing was written"):
        written(module)
    function.blocks[0].instructions = [ret]
    with pytest.raises(IRError, match="function f: block %0 reads %b, which nothing defines"):
        verify(module)


@pytest.mark.skipif(not shutil.which("llvm-as-22"), reason="llvm-as-22 is not installed")
def test_bitcode_from_llvms_own_assembler():
    bitcode = subprocess.run(["llvm-as-22", SYNTAX, "-o", "-"], capture_output=True, check=True).stdout
    texts = [
        [each.text for f in module.functions for each in f.instructions()]
        for module in (parse(bitcode), ir.read(SYNTAX))
    ]
    assert texts[0] == texts[1]
