import json
import re
from pathlib import Path

import pytest

from tests.support import explained
from tests.support.cli import warplog
from warplog import ir
from warplog.corpus.measuring import compiled
from warplog.ir.llvm import codegen

DATASETS = Path(__file__).parents[2] / "datasets"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return explained.write_all(tmp_path_factory.mktemp("explained"))


def rows(*arguments):
    result = warplog("explain", *arguments, "--format", "json")
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_each_format_gives_the_values_at_the_peak(folder):
    found = {}
    for row in rows(folder, "--no-measure"):
        if row["bank"] == "vector":
            figures = (row["registers"], row["role"], row["defined_at"], row["kept_alive_by"])
            found.setdefault((Path(row["file"]).suffix, row["peak"], row["loop"]), {})[row["value"]] = figures
    assert found == {
        (".ll", 7, "%loop"): {
            "%keep": (4, "passing", "%entry:2", "%done:0"),
            "%scale": (1, "invariant", "%entry:3", "%loop:1"),
            "%sum": (1, "carried", "%loop:0", "%loop:2"),
            "%t": (1, "temporary", "%loop:1", "%loop:2"),
        },
        (".mir", 7, "bb.1"): {
            "%0": (3, "passing", "bb.0:0", "bb.2:0"),
            "%1": (1, "invariant", "bb.0:1", "bb.1:0"),
            "%2": (1, "carried", "bb.0:2", "bb.1:1"),
            "%3": (2, "temporary", "bb.1:0", "bb.1:1"),
        },
        (".spvasm", 4, "%20"): {
            "%11": (1, "passing", "%10:0", "%30:0"),
            "%12": (1, "invariant", "%10:1", "%20:1"),
            "%21": (1, "carried", "%20:0", "%20:2"),
            "%22": (1, "temporary", "%20:1", "%20:2"),
        },
    }


def test_the_text_names_the_line_the_loop_and_the_source(folder):
    (folder / "k.cl").write_text("\n".join(f"source line {number}" for number in range(1, 7)))
    out = warplog("explain", folder / "k.ll", "--no-measure").out
    assert "The peak is estimated from the IR, since nothing is compiled with --no-measure" in out
    assert "Vector peak: 7 registers (estimate) at k.cl:5 (%loop:1)\n      source line 5\n" in out
    assert "in loop %loop (k.cl:4)" in out
    assert re.search(r"%keep +vector +4 +<4 x i32> +passing +k.cl:2 +k.cl:6 +store", out)
    assert re.search(r"%p +scalar +2 .* entry", out)


def test_a_stored_run_explains_like_its_files(folder, tmp_path):
    assert warplog("analyze", folder, "--out", tmp_path / "run").status == 0
    assert warplog("explain", tmp_path / "run").out == warplog("explain", folder).out != ""


@pytest.mark.parametrize(
    ("file", "value", "path"),
    [
        ("k.ll", "%keep", "defined %entry, through %before, peak %loop, through %after, read %done"),
        ("k.ll", "p", "given %entry, through %before, peak %loop, through %after, read %done"),
        ("k.ll", "%next", "defined %loop, read %loop"),
        ("k.mir", "%2", "defined bb.0, peak bb.1, read bb.1"),
    ],
)
def test_the_path_of_a_value(folder, file, value, path):
    assert ", ".join(f"{row['event']} {row['block']}" for row in rows(folder / file, "--value", value)) == path


def test_the_path_in_words(folder):
    out = warplog("explain", folder / "k.ll", "--value", "%keep").out
    assert "%keep (<4 x i32>) fills 4 vector registers (estimate) at the vector peak" in out
    assert re.search(r"defined at +k.cl:2 .*\n +live through +%before\n +live at the peak +k.cl:5", out)


def figures(*arguments):
    """The labelled lines above the first peak."""
    result = warplog("explain", *arguments)
    assert result.status == 0, result.err
    lines = result.out.split("\n\n")[0].splitlines()[1:]
    return dict(match.groups() for line in lines if (match := re.fullmatch(r"  (.*?)  +(.*)", line)))


def test_the_distance_to_the_occupancy_steps_by_the_estimate(tmp_path):
    found = {}
    for registers in (60, 168, 520):
        (tmp_path / "k.ll").write_text(explained.wide_kernel(registers))
        found[registers] = figures(tmp_path / "k.ll", "--no-measure")
        assert not {"Allocated", "Spills", "Occupancy"} & found[registers].keys()
    assert found[60]["Estimated occupancy"].startswith("8 waves per SIMD in groups of 256, the most")
    assert found[168]["Estimated occupancy"].endswith("limited by registers; room for 0 more vector registers")
    assert found[168]["To run 4 waves"] == "40 fewer vector registers, by the estimate"
    assert found[168][""].startswith("__launch_bounds__(256, 4)")
    assert found[520]["Estimated spills"] == "8 vector registers over the 512 that the processor allows"


def test_shared_memory_as_the_limit(tmp_path):
    (tmp_path / "k.ll").write_text(explained.held_kernel(4, 256))
    found = figures(tmp_path / "k.ll", "--shared-bytes", "40000")
    assert next(iter(found)) == "Allocated"
    assert "40,000 bytes of shared memory; from LLVM" in found["Allocated"]
    assert found["Spills"] == "none"
    assert found["Occupancy"].startswith("1 wave per SIMD in groups of 256, limited by shared memory")
    assert found["To run 2 waves"] == "7,232 bytes less shared memory"
    assert "cannot be launched" in figures(tmp_path / "k.ll", "--shared-bytes", "70000")["Occupancy"]


def test_the_peak_is_the_one_that_the_allocator_gets(tmp_path):
    (path := tmp_path / "k.ll").write_text(explained.held_kernel(40, 256))
    found = [row for row in rows(path) if row["bank"] == "vector"]
    assert {row["peak_in"] for row in found} == {"compiled"}
    assert sum(row["registers"] for row in found) == found[0]["peak"]
    assert abs(found[0]["peak"] - found[0]["allocated_registers"]) <= 2
    assert sum(row["registers"] for row in found if row["defined_source"] == "k.cl:2") == 40
    assert [row["event"] for row in rows(path, "--value", found[0]["value"])] == ["defined", "peak", "read"]
    assert "(in machine IR, before allocation)" in warplog("explain", path).out


def test_a_chosen_kernel_has_the_rows_that_it_has_among_all(tmp_path):
    other = 'define amdgpu_kernel void @other(ptr %p) "target-cpu"="gfx90a" {\n  store i32 1, ptr %p\n  ret void\n}\n'
    (path := tmp_path / "k.ll").write_text(explained.held_kernel(8, 256) + other)
    among_all = [row for row in rows(path) if row["function"] == "other"]
    assert rows(path, "--function", "other") == among_all and among_all[0]["peak_in"] == "compiled"


def test_spills_go_by_source_line(tmp_path):
    (path := tmp_path / "k.ll").write_text(explained.held_kernel(160, 1024))
    found, out = figures(path), warplog("explain", path).out
    spilled = int(re.fullmatch(r"(\d+) vector registers, .* the 128 that its group size allows", found["Spills"])[1])
    assert "__launch_bounds__(512)" in found["To stop spilling"]
    assert re.search(rf"^ +{spilled} +0 +0  k.cl:2$", out, re.MULTILINE)
    assert re.search(rf"^ +0 +{spilled} +0  k.cl:6$", out, re.MULTILINE)


def test_a_second_explanation_compiles_nothing(tmp_path, monkeypatch):
    (path := tmp_path / "k.ll").write_text(explained.held_kernel(150, 1024))
    first = warplog("explain", path)
    monkeypatch.setattr(codegen.Compilation, "run", lambda _: pytest.fail("compiled again"))
    assert warplog("explain", path) == first
    assert "What is spilled" in first.out


def test_a_binary_and_a_stored_run_need_no_ir(tmp_path):
    (path := tmp_path / "k.ll").write_text(explained.held_kernel(160, 1024))
    expected = figures(path)
    (tmp_path / "other.s").write_bytes(compiled(ir.read(path)))
    assert warplog("analyze", path, "--measure", "--out", tmp_path / "run").status == 0
    path.unlink()
    assert figures(tmp_path / "run") == expected
    assert re.search("changed or gone.*Vector peak", warplog("explain", tmp_path / "run").out, re.DOTALL)
    assert figures(tmp_path / "other.s")["Spills"] == expected["Spills"]
    (row,) = rows(tmp_path / "other.s")
    assert (row["allocated_registers"], row["waves"], row["estimated_registers"], row["value"]) == (128, 4, None, None)


def test_a_value_in_the_registers_of_another(tmp_path):
    text = explained.LLVM.replace("  %scale =", "  %same = bitcast <4 x i32> %keep to <2 x i64>\n  %scale =")
    (path := tmp_path / "k.ll").write_text(text.replace("store <4 x i32> %keep", "store <2 x i64> %same"))
    assert "lies in those of %keep." in warplog("explain", path, "--value", "%same").out
    assert [row["block"] for row in rows(path, "--value", "%keep")] == ["%entry", "%before", "%loop", "%after", "%done"]


def test_a_callee_that_sets_the_estimate_is_explained_too():
    out = warplog("explain", DATASETS / "matmul.nvptx.ll", "--no-measure").out
    callee = re.search(r"The vector .* set by the callee (\w+)\.", out)[1]
    assert f"\nfunction {callee} " in out
    assert "since only LLVM IR for AMD has machine IR" in out


def test_a_target_stands_for_the_processor_that_a_module_lacks(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (folder / "k.ll").read_text()
    Path("k.ll").write_text(text)
    expected = warplog("explain", "k.ll", "--measure").out
    assert "is for gfx90a" in warplog("explain", "k.ll", "--target", "gfx942").err
    Path("k.ll").write_text(text.replace('"target-cpu"="gfx90a"', "nounwind"))
    assert "--target" in warplog("explain", "k.ll").out
    assert warplog("explain", "k.ll", "--measure", "--target", "gfx90a").out == expected != ""


@pytest.mark.parametrize(("option", "name", "nearest"), [("--value", "%kep", "'%keep'"), ("--function", "kk", "'k'")])
def test_an_unknown_name_gets_the_nearest(folder, option, name, nearest):
    result = warplog("explain", folder / "k.ll", option, name)
    assert (result.status, result.out) == (1, "")
    assert nearest in result.err


def test_names_do_not_act_on_the_terminal(tmp_path):
    (tmp_path / "k.ll").write_text(explained.WITH_MARKUP)
    out = warplog("explain", tmp_path / "k.ll").out
    assert "<img" in out
    assert "\x1b" not in out
