import os
from pathlib import Path

import pandas as pd
import pytest

import warplog
from tests.support.kernels import loop_kernel
from warplog.testing import analyze_snippet, rows

WIDE = ".decl wide(value: Value)\nwide(value) :- unit(_, value, weight), weight > 2.\n"


def test_every_public_name_resolves():
    assert all(callable(getattr(warplog, name)) for name in warplog.__all__)
    assert not hasattr(warplog, "analyse")


def test_rules_from_files_and_from_text_build_on_each_other(kernel):
    Path("wide.dl").write_text(WIDE)
    run = warplog.analyze(kernel, rules="wide.dl")
    more = run.query(".decl held(block: Block)\nheld(block) :- wide(value), live_in(block, value).")
    assert rows(more, "held") == {("%loop",), ("%done",)}
    assert "held" in more and "held" not in run
    assert rows(analyze_snippet(loop_kernel(), "wide.dl"), "wide") == {("%wide",)}


def test_mistakes_in_rules_raise_at_once_and_warnings_warn(kernel):
    run = warplog.analyze(kernel)
    with pytest.raises(warplog.EngineError, match=r"<query>:2:9: .*did you mean 'live_in'"):
        run.query(".decl x(b: Block)\nx(b) :- livein(b, _).")
    with pytest.warns(UserWarning, match="has no rules"):
        run.query(".decl x(b: Block)")


def test_a_folder_is_walked_in_order_and_named_as_found(kernels):
    Path("kernels/deep").mkdir()
    Path("kernels/deep/UPPER.LL").write_text(loop_kernel())
    for skipped in ("notes.txt", "._k0.ll"):
        Path("kernels", skipped).write_text("not IR")
    os.mkfifo("kernels/pipe.ll")
    status = warplog.analyze(["./kernels/", "kernels/k1.ll"]).status
    assert list(status["file"]) == ["./kernels/deep/UPPER.LL", *(f"./kernels/k{n}.ll" for n in range(4))]


def test_a_bad_file_raises_alone_and_gets_a_status_among_others(kernels):
    Path("kernels/k1.ll").write_text("define void @cut(")
    with pytest.raises(warplog.IRError, match=r"kernels/k1\.ll:1"):
        warplog.analyze("kernels/k1.ll")
    with pytest.warns(UserWarning, match="1 of 4 files failed"):
        run = warplog.analyze(kernels)
    failed = run.status.set_index("file").loc["kernels/k1.ll"]
    assert failed["status"] == "failed" and "k1.ll:1" in failed["cause"] and failed["instructions"] is pd.NA
    assert set(run["function_pressure"]["function"]) == {"f0", "f2", "f3"}


def test_a_missing_path_or_a_folder_with_no_ir_raises(kernels):
    with pytest.raises(warplog.IRError, match="kernel: No such file"):
        warplog.analyze([kernels, "kernel"])
    Path("empty").mkdir()
    with pytest.raises(warplog.IRError, match="empty: found no IR file"):
        warplog.analyze("empty")


def test_unknown_names_get_the_nearest(kernel):
    run = warplog.analyze(kernel)
    with pytest.raises(KeyError, match="did you mean 'loop_pressure'"):
        run["loop_presure"]
    with pytest.raises(warplog.RunError, match="unknown relation 'block_extent'"):
        run["block_extent"]
    with pytest.raises(warplog.RunError, match="unknown function 'cuont'; did you mean 'count'"):
        run.filter(function="cuont")
    with pytest.raises(warplog.RunError, match=r"unknown file 'zzz'; the nearest are 'count\.ll'"):
        run.filter(file="zzz")
    with pytest.raises(warplog.RunError, match="did you mean 'live_out'"):
        run.sql("select * from liveout")


def test_filters(kernels):
    run = warplog.analyze(kernels)
    assert rows(run.filter(file="k[12].ll"), "kernel") == {("f1",), ("f2",)}
    assert rows(run.filter(function=["@f0", "f3"]), "loop", "file") == {("kernels/k0.ll",), ("kernels/k3.ll",)}


def test_one_measure_needs_no_list(kernel):
    warplog.analyze(kernel).write_baseline("one.csv", "vector")
    assert list(pd.read_csv("one.csv")["vector"]) == [5]


def test_sql_joins_relations_and_takes_parameters(kernels):
    query = """
        select sum(peak) as total, count(distinct file) as files
        from Function_Pressure join status using (file) where bank = ? and status = 'done'
    """
    frame = warplog.analyze(kernels).sql(query, ["vector"])
    assert frame.to_dict("records") == [{"total": 3 + 4 + 5 + 6, "files": 4}]
    assert frame["total"].dtype == "int64"
    with pytest.raises(warplog.RunError, match="syntax error"):
        warplog.analyze(kernels).sql("selec 1")


BUDGET = """
    .decl budget(function: Function, registers: number)
    .input budget
    .decl over(function: Function, by: number)
    over(function, peak - allowed) :-
        budget(function, allowed), function_pressure(function, "vector", peak), peak > allowed.
"""


def test_a_dataframe_is_an_input_relation(kernels):
    budget = pd.DataFrame({"registers": [9, 4, 4, 1], "function": ["f2", "f3", "f3", "absent"]})
    with pytest.warns(UserWarning, match="no file has the names in 1 of 4 rows, such as .*'absent'"):
        run = warplog.analyze(kernels).query(BUDGET, inputs={"budget": budget})
    assert rows(run, "over", "file", "function", "by") == {("kernels/k3.ll", "f3", 2)}


def test_a_result_goes_back_in_as_it_came_out(kernels):
    run = warplog.analyze(kernels)
    columns = {
        "operand": "instruction: Instruction, position: number, value: Value",
        "region": "region: Region, entry: Block, exit: Block",
        "function_name": "function: Function, name: symbol",
    }
    for name, declared in columns.items():
        given = run[name][1:].reset_index(drop=True)
        copy = run.query(f".decl {name}({declared})\n.input {name}", inputs={name: given})
        pd.testing.assert_frame_equal(copy[name], given)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({}, "nothing fills the input relation 'budget'"),
        ({"budgte": {"a": [1]}}, "did you mean 'budget'"),
        ({"budget": {"function": ["count"]}}, "needs one column called 'registers'"),
        ({"budget": {"function": ["count"], "registers": [1.5]}}, "column 'registers'"),
        ({"budget": {"function": ["count"], "registers": [2**63]}}, "column 'registers'"),
        ({"budget": {"function": ["count"], "registers": [None]}}, "missing values"),
    ],
)
def test_an_input_that_does_not_fit_is_refused(kernel, inputs, message):
    frames = {name: pd.DataFrame(columns) for name, columns in inputs.items()}
    with pytest.raises(warplog.RunError, match=message):
        warplog.analyze(kernel).query(BUDGET, inputs=frames)["over"]
