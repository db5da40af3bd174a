"""What `lower` keeps and advises when nobody gives it a budget."""

import re
import shutil
import subprocess

import pytest

import warplog
from tests.support import heavy_kernels
from warplog.corpus import measuring
from warplog.ir import IRError
from warplog.ir.llvm.counts import in_amd_assembly
from warplog.transforms.meter import Overdue
from warplog.transforms.pipeline import PASSES

needs_ptxas = pytest.mark.skipif(not shutil.which("ptxas"), reason="needs ptxas")


@pytest.fixture
def lower(tmp_path):
    def run(text, passes="cse,remat,dce", bound="1,256", attributes="", **options):
        header = heavy_kernels.HEADER.replace('"1,256"', f'"{bound}" {attributes}')
        (tmp_path / "k.ll").write_text(text if "target triple" in text else header + text)
        return warplog.lower(tmp_path / "k.ll", passes, **options)

    return run


def written(lowered):
    return lowered.data_for("out.ll").decode()


def for_nvidia(text):
    text = text.replace("amdgpu_kernel", "ptx_kernel").replace("amdgcn.workitem.id.x", "nvvm.read.ptx.sreg.tid.x")
    return f'target triple = "nvptx64-nvidia-cuda"\nattributes #0 = {{ "target-cpu"="sm_80" }}\n{text}'


def counted(*lines, processor="gfx942", scratch=0):
    code = "".join(f"{line}\n" if line[0] in ".;" else f"\t{line}\n" for line in lines)
    figures = f"; NumVgprs: 1\n; TotalNumSgprs: 1\n; ScratchSize: {scratch}\n; Occupancy: 8\n"
    return in_amd_assembly(f"; -- Begin function k\n{code}; -- End function\n{figures}", processor)["k"].counts


LOAD, LOOP = "global_load_dword v0, v1, off", ".LBB0_1:  ; =>This Inner Loop Header: Depth=1"


def test_loads_that_are_under_way_together_are_one_wait():
    assert counted(LOAD, LOAD, "s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(0)").waits == 1
    assert counted(LOAD, "s_waitcnt vmcnt(0)", LOAD, "s_waitcnt vmcnt(0) lgkmcnt(0)").waits == 2
    assert counted(LOAD, "s_waitcnt vmcnt(0)", LOAD, "s_waitcnt vmcnt(1)").waits == 1
    assert counted(LOOP, "ds_read_b32 v0, v1", "s_waitcnt lgkmcnt(0)").waits == 1
    assert counted(LOAD, "s_wait_loadcnt_dscnt 0x100", processor="gfx1201").waits == 0
    assert counted(LOAD, "s_wait_loadcnt_dscnt 0x1", LOAD, "s_wait_loadcnt 0x0", processor="gfx1201").waits == 2


def test_a_loop_counts_eight_times_and_a_debug_label_does_not_end_it():
    reload = "scratch_load_dword v0, off, off"
    counts = counted(reload, LOOP, "v_nop", ".Ltmp0:", reload, "; %bb.2:", "s_endpgm", scratch=4)
    assert (counts.instructions, counts.vector_instructions, counts.scratch_accesses) == (18, 8, 8)


def test_the_counts_of_any_nest_fit_a_table():
    assert 8**5 < counted(LOOP.replace("Depth=1", "Depth=1200"), "v_nop").instructions < 2**40


def test_a_step_in_waves_is_taken_if_nothing_pays_for_it(lower):
    (row,) = lower(heavy_kernels.polynomial(36) + heavy_kernels.invariants()).changes.itertuples()
    assert (row.function, row.why, row.cost) == ("polynomial", "more waves", "")


@pytest.mark.parametrize(("bound", "waves"), [("1,256", (5, 7)), ("1024,1024", (4, 4))])
def test_waves_count_in_whole_groups_and_no_more_is_given_up_than_is_asked(lower, bound, waves):
    (row,) = lower(heavy_kernels.invariants(), bound=bound, max_registers=80).changes.itertuples()
    assert (row.occupancy_before, row.occupancy_after) == waves
    assert 64 < row.registers_after <= 80


def test_waves_that_are_paid_for_by_waiting_need_a_budget(lower):
    kernel = heavy_kernels.early_loads(24)
    assert not any(lower(kernel).changes.cost)
    (row,) = lower(kernel, max_registers=24).changes.itertuples()
    assert (row.why, row.cost) == ("--max-registers", "more waits")


def test_a_budget_that_is_missed_is_said(lower):
    missed = lower(heavy_kernels.early_loads(24), max_registers=2)
    (row,) = missed.changes.itertuples()
    assert missed.messages[0].endswith(f"still over --max-registers 2: early_loads has {row.registers_after}")
    assert lower(heavy_kernels.early_loads(24), max_registers=24).messages == []


def test_a_compiler_that_ran_out_of_time_is_not_asked_again(lower, monkeypatch):
    def late(module, only, level):
        asked.append(len(only))
        raise Overdue.at(module.path, None, "it took too long")

    asked = []
    monkeypatch.setattr(measuring, "by_llvm", late)
    (message,) = lower(heavy_kernels.light() + heavy_kernels.invariants()).messages
    assert message.endswith("light, invariants could not be measured, since it took too long")
    assert asked == [2]


def test_guarded_loads_come_to_overlap(lower):
    (row,) = lower(heavy_kernels.guarded_loads()).changes.itertuples()
    assert "fewer waits" in row.why
    assert row.waits_after <= row.waits_before - 7


@pytest.mark.parametrize(
    "obstacle",
    [
        {"store": "store volatile"},
        {"between": "call void @llvm.amdgcn.s.barrier()"},
        {"between": "%again{k} = load i32, ptr addrspace(3) %mine"},
        {"between": "%again{k} = load i32, ptr null"},
        {"between": "store i32 1, ptr addrspace(3) %mine"},
    ],
    ids=str,
)
def test_a_store_is_delayed_past_nothing_that_could_see_it(lower, obstacle):
    assert "delay" not in set(lower(heavy_kernels.guarded_loads(**obstacle), "remat").plan.action)


def test_tidying_that_leaves_the_machine_code_as_it_is_stays_only_if_it_is_all_that_was_asked(lower):
    kernel = heavy_kernels.light().replace("  br label %loop", "  %dead = add i32 %n, 1\n  br label %loop", 1)
    lowered = lower(kernel, "dce")
    assert "%dead" not in written(lowered)
    assert lowered.changes.empty
    assert written(lower(kernel)) == written(lower(kernel, ""))


def test_an_optional_pass_that_loses_is_undone_and_structurize_is_not(lower, monkeypatch):
    def adds_work(context):
        one = context.dialect.constant(context.dialect.integer(32), 1)
        for block in context.module.functions[0].blocks:
            block.instructions.insert(-1, context.dialect.build("call void @llvm.amdgcn.s.sleep(i32 $)", [one]))
        yield from ()

    for name in ("cse", "structurize"):
        monkeypatch.setitem(PASSES, name, adds_work)
    assert "s.sleep" not in written(lower(heavy_kernels.light(), "cse"))
    lowered = lower(heavy_kernels.light(), "cse,structurize,cse")
    assert written(lowered).count("call void @llvm.amdgcn.s.sleep") == 3
    assert list(zip(lowered.changes.why, lowered.changes.cost, strict=True)) == [("structurize", "more instructions")]


def test_with_no_compiler_values_only_move(lower, monkeypatch):
    monkeypatch.setattr(measuring, "by_llvm", None)
    early = "".join(f"  %v{k} = add i32 %a, {k + 1}\n" for k in range(4))
    late = "".join(f"  store volatile i32 %v{k}, ptr %m\n" for k in range(4))
    wide = "  %w = load volatile <8 x i32>, ptr %m\n  store volatile <8 x i32> %w, ptr %m\n"
    host = f"define void @f(i32 %a, ptr %m) {{\n{early}  br label %b\nb:\n{wide}  br label %c\nc:\n{late}  ret void\n}}"
    moved = lower(f'target triple = "x86_64"\n{host}')
    assert set(moved.plan.place) == {"%c"}
    assert written(moved).count(" = add ") == 4
    kernels = heavy_kernels.invariants() + heavy_kernels.early_loads() + heavy_kernels.helper_call(count=76)
    assert written(lower(kernels, "remat", measure=False)) == written(lower(kernels, ""))


def test_a_launch_bound_that_would_end_the_spills_is_advised_and_not_set(lower):
    lowered = lower(heavy_kernels.state(), bound="1,1024")
    (row,) = lowered.advice.itertuples()
    assert row.setting.startswith("a launch bound of 256 threads")
    assert row.brings.startswith("no spills")
    assert '"1,1024"' in written(lowered)
    assert "of 128 threads" in lower(heavy_kernels.state(), bound="1,1024", group_size=128).advice.setting[0]
    assert lower(heavy_kernels.state(), bound="1,1024", group_size=1024).advice.empty


def test_settings_are_tried_only_once_the_advice_is_asked_for(lower, monkeypatch):
    def noting(module, only, level, compile=measuring.by_llvm):
        has_bound.append('"1,256"' in module.dialect.text(module))
        return compile(module, only, level=level)

    has_bound = []
    monkeypatch.setattr(measuring, "by_llvm", noting)
    lowered = lower(heavy_kernels.state(), bound="1,1024")
    assert has_bound and not any(has_bound)
    assert len(lowered.advice) == len(lowered.advice) == has_bound.count(True) == 1


def test_a_bound_on_waves_that_causes_spills_is_named(lower):
    advice = lower(heavy_kernels.state(80), attributes='"amdgpu-waves-per-eu"="8"').advice
    assert list(advice.setting) == ["no bound on its waves or registers"]


def test_shared_memory_that_keeps_waves_out_is_named(lower):
    (row,) = lower(heavy_kernels.light(), shared_bytes=33_000).advice.itertuples()
    assert (row.setting, row.brings) == ("232 bytes less shared memory", "waves 1 -> 2")


@needs_ptxas
def test_nvidia_is_judged_by_ptxas(lower, tmp_path):
    lowered = lower(for_nvidia(heavy_kernels.state(100)).replace('"sm_80"', '"sm_80" "nvvm.maxntid"="1024"'))
    lowered.write(tmp_path / "k.ptx")
    command = ["ptxas", "-v", "-arch=sm_80", "k.ptx", "-o", "k.cubin"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    (row,) = lowered.measurements.itertuples()
    assert f"Used {row.registers_after} registers" in report
    assert 0 < 4 * row.scratch_accesses_after == sum(map(int, re.findall(r"(\d+) bytes spill", report)))
    assert row.scratch_accesses_after <= row.scratch_accesses_before
    assert "a launch bound of 256 threads, if no group is larger: no spills" in row.advice


def test_without_ptxas_nothing_that_costs_is_done(lower, monkeypatch):
    def missing():
        raise IRError("there is no ptxas")

    monkeypatch.setattr(measuring, "find_ptxas", missing)
    text = for_nvidia(heavy_kernels.invariants() + heavy_kernels.early_loads())
    lowered = lower(text, "remat")
    assert written(lowered) == written(lower(text, ""))
    assert lowered.messages[0].endswith("k.ll: nothing could be measured, since there is no ptxas")
