"""C++ names. The symbols are clang's."""

from pathlib import Path

import pandas as pd
import pytest

import warplog
from tests.support.cli import warplog as cli
from tests.support.kernels import loop_kernel
from warplog import symbols

FLOAT, HALF, WIDE, NARROW = "_ZN2nn5scaleIfLi4EEEvPT_i", "_ZN2nn5scaleIDhLi8EEEvPT_i", "_Z4copyPd", "_Z4copyPf"


@pytest.fixture
def module(kernel):
    bodies = (f"define amdgpu_kernel void @{name}() {{\n  ret void\n}}\n" for name in (HALF, WIDE, NARROW))
    Path(kernel).write_text(loop_kernel(FLOAT) + "".join(bodies))
    return kernel


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        (FLOAT, "nn::scale<float, 4>"),
        ("_ZN12_GLOBAL__N_14fillEPf", "fill"),
        ("_ZL3mulIL9ggml_type2ELb0EEvPFviE", "mul<(ggml_type)2, false>"),
        ("_Z3getIiEPKcv", "get<int>"),
        ("_ZltRK1AS1_", "operator<(A const&, A const&)"),
        ("_Zbroken", "_Zbroken"),
        ("i", "i"),
    ],
)
def test_short_names(symbol, name):
    assert symbols.short(symbol) == name


def test_people_read_names_and_programs_read_symbols(module):
    shown = cli("query", module, "kernel").out
    assert all(name in shown for name in ("nn::scale<float, 4>\n", "copy(double*)", "copy(float*)"))
    assert FLOAT in cli("query", module, "kernel", "--format", "csv").out
    for command in (["explain"], ["analyze"]):
        shown = cli(*command, module).out
        assert "nn::scale<float, 4>" in shown and "_Z" not in shown


def test_the_lists_of_diff_have_names_too(module):
    Path("less.ll").write_text(loop_kernel(FLOAT))
    shown = cli("diff", module, "less.ll", "--no-measure").out
    assert "copy(double*)" in shown and "_Z" not in shown


@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        (FLOAT, {FLOAT}),
        ("nn::scale<float,4>", {FLOAT}),
        ("void nn::scale<float, 4>(float*, int)", {FLOAT}),
        ("nn::scale", {FLOAT, HALF}),
        ("copy", {WIDE, NARROW}),
        ("copy(float *)", {NARROW}),
    ],
)
def test_either_form_chooses(module, name, chosen):
    assert set(warplog.analyze(module).filter(function=name)["kernel"]["function"]) == chosen
    launched = warplog.analyze(module, launch=pd.DataFrame({"kernel": [name], "groups": [2]}))
    assert set(launched["group_count"]["function"]) == chosen


def test_a_view_of_one_function_refuses_a_name_of_several(module):
    run = warplog.analyze(module)
    assert run.control_flow_graph("copy(double*)").name == WIDE
    assert "input" in run.why('kernel("copy(double*)")')
    with pytest.raises(warplog.RunError, match="2 functions fit 'copy'"):
        run.pressure_plot("copy")
    with pytest.raises(KeyError, match="did you mean 'nn::scale"):
        run.filter(function="scale")
