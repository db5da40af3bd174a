"""PTX as an input of the commands."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import warplog
from tests.support import built
from tests.support.cli import warplog as cli
from tests.support.ptx import HEADER, analyzed, kernel, rows
from warplog.files import search

SYNTAX = Path(__file__).with_name("syntax.ptx")
LOADS = "".join(f"ld.volatile.global.f32 %f{at}, [%rd1+{4 * at}];" for at in range(19))
STORES = "".join(f"st.volatile.global.f32 [%rd1+{8 * at}], %f{at};" for at in range(19))
BUSY = f"ld.param.u64 %rd1, [a]; {LOADS} {STORES} st.shared.f32 [tile], %f1;"


@pytest.fixture(autouse=True)
def inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folder_gives_ptx_only_where_it_has_no_ir():
    for name in ("a.ll", "a.ptx", "b.PTX", "b.cubin", "c.cubin"):
        Path(name).write_text("x")
    found, passed_over = search(".")
    assert [each.relative for each in found] == ["a.ll", "b.PTX", "c.cubin"] and passed_over == 2
    assert "a.ptx" in [each.relative for each in search(".", named=["a.ptx"]).files]


@built.needs_ptxas
def test_ptxas_gives_the_allocation_and_a_missing_callee_costs_only_its_kernel(tmp_path):
    text = kernel(BUSY, before=".shared .align 4 .b8 tile[400]; // größer")
    Path("plain.ptx").write_text(text.replace("größer", ""))
    said = subprocess.run(["ptxas", "-v", "-arch=sm_90", "plain.ptx"], capture_output=True, text=True).stderr
    run = analyzed(tmp_path, f"{text}.extern .func missing();\n.entry caller() {{ call missing; ret; }}")
    assert ("k", "vector", re.search(r"(\d+) registers", said)[1]) in rows(
        run, "allocation", "function", "resource", "amount"
    )
    assert ("shared_bytes", "400") in rows(run, "allocation", "resource", "amount")
    assert rows(run, "allocation", "function") == {("k",)}
    assert ("caller", "its registers are estimated, since the module lacks the callee 'missing'") in rows(
        run, "assumption", "function", "reason"
    )


@built.needs_ptxas
def test_a_version_that_ptxas_does_not_know_is_still_estimated(tmp_path):
    run = analyzed(tmp_path, kernel("").replace("8.0", "99.0"), measure=True)
    assert run["allocation"].empty and "ptxas failed" in str(rows(run, "assumption", "reason"))
    assert rows(run, "occupancy_basis", "basis") == {("estimated",)}


def test_parameters_fill_no_registers(tmp_path):
    run = analyzed(tmp_path, kernel(f"ld.param.u64 %rd2, [b]; {BUSY} st.u64 [%rd2], 0;", before=".shared .f32 tile;"))
    assert ("vector", "19") in rows(run, "function_pressure", "bank", "peak")


def test_counts_are_of_the_files_own_instructions():
    Path("old.ptx").write_text(kernel("mov.u32 %r1, %tid.x; add.s32 %r2, %r1, %r1;"))
    Path("new.ptx").write_text(kernel("mov.u32 %r1, %tid.x; mad.hi.s32 %r2, %r1, %r1, %r1;"))
    assert warplog.analyze("new.ptx").status.instructions.tolist() == [3]
    assert cli("diff", "old.ptx", "new.ptx", "--measure", "instructions", "--threshold", "0").status == 0


def test_every_command_but_lower_takes_it():
    shutil.copy(SYNTAX, "k.ptx")
    Path("src").mkdir()
    Path("src/kernel.cu").write_text("".join(f"statement({line});\n" for line in range(1, 14)))
    assert "statement(10);" in cli("explain", "k.ptx", "--function", "everything", "--no-measure").out
    assert cli("report", "k.ptx", "-o", "k.html", "--no-measure").status == 0
    refusal = cli("lower", "k.ptx", "-o", "out.ptx")
    assert refusal.status == 1 and "PTX can be analyzed, but not lowered" in refusal.err
    assert not Path("out.ptx").exists()


def test_another_target_is_a_conflict():
    Path("k.ptx").write_text(f"{HEADER}.entry k() {{ ret; }}")
    assert "is for sm_90, not for the target sm_80" in cli("query", "k.ptx", "target", "--target", "sm_80").err


@pytest.mark.parametrize("start", [b"\x7fELF" + bytes(14) + b"\x3e\0", b"!<arch>\n", b"\x50\xed\x55\xba"])
def test_an_object_is_told_how_to_extract_its_ptx(start):
    Path("my lib.so").write_bytes(start + bytes(64))
    assert "`cuobjdump -xptx all 'my lib.so'`" in cli("query", "my lib.so", "kernel").err
