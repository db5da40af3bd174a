import json
import shutil
from functools import cache
from pathlib import Path

import pytest

import warplog
from tests.support import heavy_kernels
from tests.support.cli import warplog as cli
from tests.support.kernels import loop_kernel
from warplog.ir import read
from warplog.lowering.module import lower_each
from warplog.transforms import pipeline

DATASETS = Path(__file__).parents[2] / "datasets"


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.ll").write_text(loop_kernel())


def test_the_suffix_chooses_the_output():
    lowered = warplog.lower(DATASETS / "reduction.ll", "dce")
    for name in ("a.ll", "a.BC", "a.s", "a.o"):
        lowered.write(name)
    assert [each.name for each in read("a.BC").functions] == [each.name for each in read("a.ll").functions]
    assert Path("a.BC").read_bytes().startswith(b"BC\xc0\xde")
    assert "s_endpgm" in Path("a.s").read_text()
    assert Path("a.o").read_bytes().startswith(b"\x7fELF")
    assert b".entry stencil" in warplog.lower(DATASETS / "stencil.nvptx.ll", []).data_for("x", "asm")


def test_pressure_is_that_of_the_input_and_of_the_output():
    Path("heavy.ll").write_text(heavy_kernels.HEADER + heavy_kernels.helper_call(count=76) + heavy_kernels.light())
    result = cli("lower", "heavy.ll", "-o", "out.ll", "--format", "json", "--max-registers", "48", "--no-measure")
    rows = json.loads(result.out)
    peaks = warplog.analyze(["heavy.ll", "out.ll"])["function_pressure"].set_index(["file", "function", "bank"]).peak
    assert len(rows) == 9
    assert any(row["estimate_after"] < row["estimate_before"] for row in rows)
    for row in rows:
        assert row["estimate_before"] == peaks["heavy.ll", row["function"], row["bank"]]
        assert row["estimate_after"] == peaks["out.ll", row["function"], row["bank"]]


def test_only_what_changed_is_printed_with_a_total():
    Path("heavy.ll").write_text(heavy_kernels.HEADER + heavy_kernels.guarded_loads() + heavy_kernels.light())
    plan, changed, total = cli("lower", "heavy.ll", "-o", "out.ll", "--plan").out.split("\n\n")
    assert plan.split()[:7] == ["function", "action", "value", "place", "saves", "guarded_loads", "delay"]
    _, _, row = changed.split("\n")
    assert row.startswith("guarded_loads  fewer instructions, fewer waits") and " -> " in row
    assert total.startswith("2 kernels compiled: 1 changed") and "No figure is a time measured on a GPU" in total
    rows = json.loads(cli("lower", "heavy.ll", "-o", "out.ll", "--measure", "--format", "json").out)
    assert [(row["function"], row["why"]) for row in rows] == [
        ("guarded_loads", "fewer instructions, fewer waits"),
        ("light", ""),
    ]


def test_what_was_not_compiled_is_shown_apart_with_its_estimates():
    Path("heavy.ll").write_text(heavy_kernels.HEADER + heavy_kernels.invariants() + heavy_kernels.light())
    changed, total = cli("lower", "heavy.ll", "-o", "out.ll", "--no-measure", "--max-registers", "48").out.split("\n\n")
    _, head, row = changed.split("\n")
    assert head.split() == ["function", "passes", "ir_instructions", "estimated_registers"]
    assert row.split()[:2] == ["invariants", "remat"]
    assert total.startswith("2 functions not compiled: 1 changed")


def test_standard_output_holds_only_the_module():
    assert cli("lower", "k.ll", "-o", "-", "--passes", "").out.encode() == warplog.lower("k.ll", []).data_for("x.ll")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("k.ll", 2, "name the file to write"),
        ("k.ll -o out.ll --passes cse,remet", 2, "did you mean 'remat'?"),
        ("k.ll -o out.ll --max-registers 0", 2, "--max-registers"),
        ("k.ll -o out.spv --passes dce", 1, "k.ll can be written as .ll, .llir, .bc, but not as .spv"),
        ("k.mir -o out.ll", 1, "k.mir: machine IR can be analyzed, but not lowered"),
        ("gone.ll -o out.ll", 1, "gone.ll: No such file"),
        ("host.ll -o out.ll --measure", 1, "host.ll: only amdgcn and nvptx64 LLVM IR can be measured"),
        ("host.ll -o out.ll --passes dce", 1, "function f: `indirectbr` cannot be rewritten"),
        ("k.ll -o gone/out.ll --passes dce", 1, "gone/out.ll: No such file"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, status, message):
    Path("host.ll").write_text("define void @f(ptr %p) {\n indirectbr ptr %p, [label %a]\na:\n ret void\n}\n")
    Path("k.mir").write_text("---\n")
    Path("out.ll").write_text("earlier")
    files = sorted(Path().iterdir())
    result = cli("lower", *arguments.split())
    assert (result.status, result.out) == (status, "")
    assert message in " ".join(result.err.split())
    assert Path("out.ll").read_text() == "earlier"
    assert sorted(Path().iterdir()) == files


def test_a_faulty_pass_is_caught_before_anything_is_written(monkeypatch):
    def reads_too_early(context):
        instructions = context.module.functions[0].blocks[0].instructions
        instructions[:2] = instructions[1::-1]
        yield from ()

    monkeypatch.setitem(pipeline.PASSES, "dce", reads_too_early)
    with pytest.raises(warplog.IRError, match=r"function count: nothing was written.*does not dominate"):
        warplog.lower("k.ll", "dce")


def test_a_module_without_functions():
    Path("empty.ll").write_text("@g = global i32 0\n")
    lowered = warplog.lower("empty.ll")
    assert b"@g = global" in lowered.data_for("out.ll")
    assert list(lowered.pressure.columns) == ["file", "function", "bank", "estimate_before", "estimate_after"]


@pytest.mark.parametrize(
    "engine",
    [None, pytest.param("souffle", marks=pytest.mark.skipif(not shutil.which("souffle"), reason="needs souffle"))],
)
def test_a_batch_on_any_engine_gives_what_each_file_does_alone(engine):
    paths = [DATASETS / "reduction.O0.ll", "gone.ll", DATASETS / "stencil.ll"]
    passes = "cse,allocas,shuffles,remat,dce"
    first, missing, last = lower_each(paths, passes, max_registers=4, engine=engine)
    assert isinstance(missing, warplog.IRError)
    for path, lowered in ((paths[0], first), (paths[2], last)):
        assert lowered.data_for("x.ll") == alone(path, passes)


@cache
def alone(path, passes):
    return warplog.lower(path, passes, max_registers=4).data_for("x.ll")
