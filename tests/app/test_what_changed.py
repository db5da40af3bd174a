"""Two builds side by side: a user's measure, any relation, and the peaks of one function."""

import shutil
import subprocess
from pathlib import Path

import pytest

import warplog
from tests.support.cli import warplog as cli
from tests.support.kernels import loop_kernel, write_kernels
from warplog.results.analysis import Analysis

MEASURES = """
.decl third(amount: float, owner: Function)
third(to_float(n) / 3, f) :- function_pressure(f, "vector", n).
.decl block(f: Function, b: Block)
block(f, b) :- block_function(b, f).
"""
BLUR = """kernel void blur(global float4 *out, global const float4 *in, int n) {
    int x = __builtin_amdgcn_workitem_id_x();
    float4 a = 0;
    for (int i = 0; i < n; i++) {
        a += in[x + i * n];
    }
    out[x] = a;
}
"""


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    """f0 grows from 3 registers to 9, f1 and f2 stay, and g is new."""
    root = tmp_path_factory.mktemp("changed")
    old, new = write_kernels(root / "old", 3), write_kernels(root / "new", 3)
    (new / "k0.ll").write_text(loop_kernel("f0", 8))
    (new / "k4.ll").write_text(loop_kernel("g"))
    (root / "measures.dl").write_text(MEASURES)
    return old, new


def test_a_measure_may_be_a_float_in_either_column(sides, tmp_path):
    rules = sides[0].parent / "measures.dl"
    frame = warplog.diff(*sides, rules=rules, measures="third").set_index("function")
    assert list(frame.loc["f0", "before":"verdict"]) == [1, 3, 2, 200, "hurt"]
    warplog.analyze(sides[0], rules).write_baseline(baseline := tmp_path / "b.csv", ["third"])
    assert cli("diff", baseline, sides[1], "--rules", rules, "--threshold", "1.9").status == 1
    again = warplog.diff(baseline, sides[0], rules=rules)
    assert set(again["verdict"]) == {"same"} and 4 / 3 in set(again["before"])
    with pytest.raises(warplog.RunError, match="no measure"):
        warplog.diff(*sides, rules=rules, measures="block")


def test_a_relation_is_joined_on_the_pairing(sides):
    both = warplog.join(*sides, "function_pressure").query("bank == 'vector'").set_index("function")
    assert both["side"].to_dict() == {"f0": "both", "f1": "both", "f2": "both", "g": "after"}
    assert list(both.loc["f0"]) == [str(sides[0] / "k0.ll"), str(sides[1] / "k0.ll"), "vector", 3, 9, "both"]
    assert both["peak_before"].dtype == "Int64" and both["file_before"].isna()["g"]
    grown = warplog.join(*sides, "function_pressure", on=["bank", "peak"]).query(
        "function == 'f0' and bank == 'vector'"
    )
    assert grown[["peak", "side"]].values.tolist() == [[3, "before"], [9, "after"]]
    assert warplog.pairs(*sides)["file_before"].isna().tolist() == [False, False, False, True]
    with pytest.raises(warplog.RunError, match="did you mean 'bank'"):
        warplog.join(*sides, "function_pressure", on="banks")


def test_a_file_that_failed_does_not_pass_for_one_without_rows(sides, tmp_path):
    broken = shutil.copytree(sides[0], tmp_path / "broken")
    (broken / "k1.ll").write_text("define")
    with pytest.warns(UserWarning, match="partners are left out"):
        both = warplog.join(sides[0], broken, "live_in")
    assert set(both["function"]) == {"f0", "f2"} and set(both["side"]) == {"both"}


def test_the_rows_of_a_function_add_up_to_its_peaks(sides):
    rows = warplog.diff(*sides, function="f0", measure=False)
    assert rows.query("bank == 'vector'")[["before", "after"]].sum().tolist() == [3, 9]
    gate = ["--no-measure", "--measure", "vector", "--threshold", "0"]
    worse, same = (cli("diff", *sides, "--function", name, *gate) for name in ("f0", "f1"))
    assert worse.status == 1 and "Vector peak: 3 -> 9 registers (estimate)" in worse.out
    assert same.status == 0 and "Nothing changed" in same.out
    assert set(warplog.diff(*sides, file="old/k2.ll", measure=False)["function"]) == {"f2"}


@pytest.mark.skipif(not shutil.which("clang-22"), reason="clang-22 is not installed")
def test_lines_that_an_edit_moves_stay_paired(tmp_path):
    edited = "// New.\n" + BLUR.replace("a = 0", "a = 0, b = 1").replace("= a;", "= a / b;")
    edited = edited.replace("    }\n", "        b = 2 * in[i] + b * a;\n    }\n")
    for name, text in (("old", BLUR), ("new", edited)):
        (tmp_path / f"{name}.cl").write_text(text)
        flags = "-target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -g -S -emit-llvm"
        subprocess.run(["clang-22", *flags.split(), f"{name}.cl"], cwd=tmp_path, check=True)
    rows = warplog.diff(tmp_path / "old.ll", tmp_path / "new.ll", function="blur")
    assert set(rows["peak_in"]) == {"compiled"}
    pairs = set(zip(rows["source_before"].fillna(""), rows["source_after"].fillna(""), strict=True))
    assert {("old.cl:5", "new.cl:6"), ("", "new.cl:7")} <= pairs
    assert not [before for before, after in pairs if before and not after]


def test_a_run_keeps_the_relations_that_it_was_asked_to_store(sides, tmp_path, monkeypatch):
    out = tmp_path / "run"
    warplog.analyze(sides[0] / "k0.ll", out=out, store="live_at_peak")
    warplog.analyze(sides[0], out=out)
    expected = warplog.analyze(sides[0])["live_at_peak"]
    with pytest.raises(warplog.RunError, match="did you mean 'live_at_peak'"):
        warplog.analyze([], out=out, store="live_at_peek")
    with monkeypatch.context() as patch:
        patch.delattr(Analysis, "_derive")
        assert len(expected) and warplog.open(out)["live_at_peak"].equals(expected)
    assert "Dropping the result 'live_at_peak'" in cli("analyze", "--out", out, "--prune").err
    assert not (out / "results/live_at_peak").exists()


def test_a_stored_estimate_does_not_stand_in_for_an_allocation(sides, tmp_path):
    with pytest.warns(UserWarning, match="stored with estimates"):
        warplog.analyze(Path(__file__).parents[2] / "datasets/search.ll", out=tmp_path / "run", store="occupancy_basis")
    for measure, basis in ((None, "allocated"), (False, "estimated")):
        assert set(warplog.open(tmp_path / "run", measure=measure)["occupancy_basis"]["basis"]) == {basis}
