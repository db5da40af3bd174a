"""`remat` with a budget on GPU kernels, judged by what the back end allocates."""

import re
import shutil
import subprocess

import pytest

import warplog
from tests.support import heavy_kernels, jit
from tests.support.generator import generate, module_text
from tests.support.passes import drive
from warplog.corpus import measuring
from warplog.ir import IRError, parse
from warplog.ir.llvm.counts import in_amd_assembly
from warplog.rulebook.library import shipped
from warplog.transforms.context import Context
from warplog.transforms.remat.arguments import uniform_arguments
from warplog.transforms.remat.recipe import Fences, Recipe, Rewrite
from warplog.transforms.remat.survey import read_survey

IDEAS = {"invariants": "recomputing", "polynomial": "constants", "early_loads": "fences", "caller": "arguments"}


def context_of(text):
    return Context(parse(text.encode(), "test.ll"), shipped())


def save(folder, *kernels):
    path = folder / "kernels.ll"
    path.write_text(heavy_kernels.HEADER + "".join(kernels))
    return path


def body_of(text, name):
    return re.search(rf"@{name}\(.*?\n(.*?)\n}}", text, re.DOTALL)[1]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    makers = "invariants", "polynomial", "early_loads", "helper_call", "light"
    return save(tmp_path_factory.mktemp("heavy"), *(getattr(heavy_kernels, name)() for name in makers))


@pytest.fixture(scope="module")
def measured(source):
    return warplog.lower(source, "cse,remat,dce", max_registers=48)


@pytest.mark.parametrize(("kernel", "idea"), IDEAS.items())
def test_each_idea_saves_real_registers(measured, kernel, idea):
    row = measured.measurements.set_index("function").loc[kernel]
    assert row.vgprs_after <= 48 < row.vgprs_before
    assert row.occupancy_after >= row.occupancy_before
    gains = measured.plan.query("action == 'measured' and function == @kernel")
    assert gains.saves.sum() == row.vgprs_before - row.vgprs_after
    assert gains.set_index("value").saves.idxmax() == idea


def test_a_kernel_within_its_budget_is_left_alone(source, measured):
    untouched = warplog.lower(source, []).data_for("out.ll").decode()
    assert body_of(measured.data_for("out.ll").decode(), "light") == body_of(untouched, "light")
    assert warplog.lower(source, "remat", max_registers=200).data_for("out.ll").decode() == untouched


@pytest.mark.skipif(not shutil.which("llc-22"), reason="needs llc-22 (llvm-22)")
def test_a_stock_llc_gives_the_reported_figures(measured):
    command = ["llc-22", "-mcpu=gfx90a", "-o", "-"]
    assembly = subprocess.run(command, input=measured.data_for("out.ll"), capture_output=True, check=True).stdout
    assert re.findall(rb"\.vgpr_count: +(\d+)", assembly) == [b"%d" % n for n in measured.measurements.vgprs_after]


def test_estimates_alone_save_real_registers_too(source):
    lowered = warplog.lower(source, "remat", max_registers=48, measure=False)
    before, after = (
        in_amd_assembly(each.data_for("k.s").decode(), "gfx90a") for each in (warplog.lower(source, []), lowered)
    )
    assert all(after[name].counts.vgprs < before[name].counts.vgprs for name in ("invariants", "early_loads"))
    recomputed = lowered.plan.query("function == 'invariants' and action == 'recompute'")
    assert "%loop" in set(recomputed.place)
    assert recomputed.value.str.fullmatch(r"%v\d+").any()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (heavy_kernels.helper_call(count=1), ["%n", "%key"]),
        (heavy_kernels.helper_call("%lane", count=1), ["%n"]),
        (heavy_kernels.helper_call(linkage="", count=1), []),
        (heavy_kernels.helper_call(count=1) + "@table = addrspace(1) global ptr @helper\n", []),
    ],
    ids=["uniform", "divergent", "exported", "address taken"],
)
def test_an_argument_is_uniform_only_if_every_caller_is_known_to_agree(text, names):
    context = context_of(heavy_kernels.HEADER + text)
    found = drive(uniform_arguments(context, context.module.functions))
    assert [argument.name for arguments in found.values() for argument in arguments] == names


def test_a_version_that_the_back_end_fails_on_is_dropped(tmp_path, monkeypatch):
    def fails_on_rewrites(module, only, level, compile=measuring.by_llvm):
        if "asm sideeffect" in module.dialect.text(module):
            raise IRError.at(module.path, None, "LLVM's back end failed: planted")
        return compile(module, only, level=level)

    monkeypatch.setattr(measuring, "by_llvm", fails_on_rewrites)
    lowered = warplog.lower(save(tmp_path, heavy_kernels.polynomial()), "remat", max_registers=48)
    assert b"asm sideeffect" not in lowered.data_for("out.ll")
    assert any("polynomial" in message and "planted" in message for message in lowered.messages)


def test_a_kernel_that_never_compiles_is_named_and_spares_the_others(tmp_path):
    broken = """define amdgpu_kernel void @broken(ptr addrspace(1) %out) #0 {
      %wrong = call i32 @llvm.amdgcn.s.sendmsg.rtn.i32(i32 128)
      store i32 %wrong, ptr addrspace(1) %out
      ret void
    }
    """
    lowered = warplog.lower(save(tmp_path, broken, heavy_kernels.polynomial()), "remat", max_registers=48)
    assert any("back end failed" in message and "broken" in message for message in lowered.messages)
    (row,) = lowered.measurements.itertuples()
    assert row.function == "polynomial"
    assert row.vgprs_after < row.vgprs_before


def test_steered_functions_keep_their_meaning():
    """The host runs them, with its own registers as constraints, and no fences or copies of vectors."""
    text = module_text(generate(seed, memory=False) for seed in range(40))
    text += heavy_kernels.HOST_LOOP
    context = context_of(heavy_kernels.HEADER + text)
    survey = drive(read_survey(context, context.module.functions, steered=True))
    recipe = Recipe(
        rates=(16,), growth=4, shields=True, anchors=True, constants=True, fences=Fences(0, 2, only_loads=False)
    )
    for function in context.module.functions:
        rewrite = Rewrite(function, survey, context.dialect)
        rewrite.reorder(0)
        rewrite.apply(recipe, 0)
    steered = context.dialect.write(context.module).decode()
    for device in ('"=v,0"', '"=s,0"', "fake.use", "sched.barrier"):
        assert device in steered
    on_host = re.sub(r"(?m)^(target |.*sched\.barrier).*", "", steered)
    on_host = re.sub(r"(= )call (<.*?>) asm .*\((<.*?> .*)\) #.*", r"\1bitcast \3 to \2", on_host)
    on_host = re.sub(r'"=[sv],0"', '"=r,0"', on_host)
    assert jit.differing(text, on_host) == []
