"""The rewrites that only a GPU runs, judged by the executor; and the executor, by LLVM and by planted faults."""

from pathlib import Path
from random import Random
from unittest.mock import patch

import llvmlite.binding as llvm
import numpy as np
import pytest

import warplog
from tests.support import heavy_kernels
from tests.support.executor import Launch, difference, run
from tests.support.executor.values import to_float
from tests.support.generator_runs import context_for, written
from tests.support.passes import run_passes
from tests.support.planted import FAULTS, planted
from warplog.transforms.remat import overlap

LAUNCH = Launch(lanes=128, argument_bits=(2, 2), memory_bits=(2, 6))
DATASETS = Path(__file__).parents[2] / "datasets"


def exchange(count=8):
    """Lanes read what their neighbours stored, and hold it across a second barrier."""
    loads = "".join(
        f"  %q{k} = getelementptr i32, ptr addrspace(3) %mine, i32 {k + 1}\n"
        f"  %w{k} = load i32, ptr addrspace(3) %q{k}\n"
        for k in range(count)
    )
    sums = "".join(f"  %s{k + 1} = add i32 {f'%s{k}' if k else '%lane'}, %w{k}\n" for k in range(count))
    stores = "".join(f"  store i32 %s{k + 1}, ptr addrspace(1) %own\n" for k in range(count))
    return f"""
@tile = addrspace(3) global [256 x i32] poison
define amdgpu_kernel void @exchange(ptr addrspace(1) %data) #0 {{
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store i32 %lane, ptr addrspace(3) %mine
  call void @llvm.amdgcn.s.barrier()
{loads}  call void @llvm.amdgcn.s.barrier()
{sums}{stores}  ret void
}}
"""


KERNELS = {
    "caller": heavy_kernels.helper_call(count=6),
    "polynomial": heavy_kernels.polynomial(1),
    "invariants": heavy_kernels.invariants(8),
    "early_loads": heavy_kernels.early_loads(12).replace("  store", "  br label %tail\ntail:\n  store"),
    "exchange": exchange(),
}
WHERE = {
    "scalar": "caller",
    "constant": "polynomial",
    "shield": "invariants",
    "fence": "early_loads",
    "anchor": "early_loads",
    "reorder": "exchange",
}


def lowered(text):
    context = context_for(text)
    run_passes(context, ["remat"])
    return written(context), {step.action for step in context.steps}


def differences(before, after, names):
    old, new = context_for(before).module, context_for(after).module
    outcomes = {name: run(old, name, LAUNCH) for name in names}
    assert all(each.events and not each.undefined and not each.is_cut for each in outcomes.values())
    return {name: found for name in names if (found := difference(outcomes[name], run(new, name, LAUNCH)))}


def test_every_rewrite_keeps_what_each_lane_stores():
    text = heavy_kernels.HEADER + "".join(KERNELS.values())
    after, actions = lowered(text)
    assert actions == {"scalar", "constant", "recompute", "fence", "anchor", "reorder"}
    assert '"=v,0"' in after
    assert differences(text, after, KERNELS) == {}


def test_delayed_stores_keep_what_each_lane_stores(tmp_path):
    (tmp_path / "k.ll").write_text(text := heavy_kernels.HEADER + heavy_kernels.guarded_loads(40))
    result = warplog.lower(tmp_path / "k.ll", "remat")
    assert list(result.plan.action).count("delay") == 2
    assert differences(text, result.data_for("k.ll").decode(), ["guarded_loads"]) == {}
    with patch.object(overlap, "_can_pass", lambda *_: True):
        wrong = warplog.lower(tmp_path / "k.ll", "remat").data_for("k.ll").decode()
    assert differences(text, wrong, ["guarded_loads"])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    text = heavy_kernels.HEADER + KERNELS[WHERE[fault]]
    with planted(fault):
        after, _ = lowered(text)
    assert differences(text, after, [WHERE[fault]])


def one_store(lines):
    text = f"""define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {{
    entry:
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
      %odd = trunc i32 %lane to i1
      br i1 %odd, label %side, label %done
    side:
      {lines}
      store i32 %x, ptr addrspace(1) %own
      br label %done
    done:
      ret void
    }}"""
    return run(context_for(heavy_kernels.HEADER + text).module, "k", LAUNCH)


def test_a_value_may_become_more_defined_and_never_less():
    poison, undef, defined = (one_store(f"%x = add i32 {each}, 1") for each in ("poison", "undef", "%lane"))
    assert difference(poison, undef) is difference(undef, defined) is None
    assert "became store of poison" in difference(undef, poison)
    assert "became store of undef" in difference(defined, undef)


def test_an_inactive_lane_holds_poison():
    active, inactive = (one_store(f"%x = call i32 @llvm.amdgcn.readlane.i32(i32 %lane, i32 {lane})") for lane in (3, 2))
    assert [active.of_lane(lane)[0][2] for lane in (1, 65)] == [[3], [67]]
    assert "became store of poison" in difference(active, inactive)


def test_a_tree_sum_gives_the_sum_of_what_it_read():
    module, launch = context_for((DATASETS / "reduction.ll").read_text()).module, Launch(2, 256, argument_bits=(9, 9))
    outcome = run(module, "reduction", launch)  # n and the stride are 256
    single = module.dialect.types.of("float")
    inputs = to_float(launch.made_up(np.arange(256, dtype=np.uint64) * 4 + (1 << 44), single), single)
    *_, (_, _, total) = outcome.of_lane(0)
    assert to_float(np.array(total, np.uint64), single) == pytest.approx(inputs.sum(), rel=1e-5)
    assert not outcome.races


def constant_operations(rng):
    for type_ in ("i8", "i32", "i64", "i128"):
        bits = int(type_[1:])
        a, b = (rng.choice([rng.randrange(1, 9), rng.getrandbits(bits) - 2 ** (bits - 1) or 1, -1]) for _ in "ab")
        for words in "add sub mul and or xor shl lshr ashr udiv urem srem sdiv".split():
            yield type_, f"{words} {type_} {a}, {b}"
        for predicate in ("slt", "ult", "sge", "ne"):
            yield "i1", f"icmp {predicate} {type_} {a}, {b}"
        yield "i5", f"trunc {type_} {a} to i5"
        yield "i200", f"sext {type_} {a} to i200"
        yield f"<{bits // 4} x i4>", f"bitcast {type_} {a} to <{bits // 4} x i4>"
        if bits <= 64:
            yield "float", f"sitofp {type_} {a} to float"
            yield type_, f"fptosi double {rng.uniform(-300, 300):.0f}.5 to {type_}"
            yield type_, f"call {type_} @llvm.ctlz.{type_}({type_} {a}, i1 false)"
            yield type_, f"call {type_} @llvm.fshl.{type_}({type_} {a}, {type_} {b}, {type_} {a})"
            for name in ("smin", "umax", "usub.sat", "uadd.sat", "sadd.sat"):
                yield type_, f"call {type_} @llvm.{name}.{type_}({type_} {a}, {type_} {b})"


def test_the_executor_computes_what_llvm_folds():
    rng = Random(0)
    operations = [each for _ in range(4) for each in constant_operations(rng)]
    lines = (f"%v{k} = {text}\nstore volatile {type_} %v{k}, ptr %out" for k, (type_, text) in enumerate(operations))
    text = "define void @f(ptr %out) {{\n{}\nret void\n}}".format("\n".join(lines))
    llvm.initialize_native_target()
    folded = llvm.parse_assembly(text)
    machine = llvm.Target.from_default_triple().create_target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    builder.getModulePassManager().run(folded, builder)
    assert "%v" not in str(folded)
    ours, theirs = (run(context_for(each).module, "f", Launch(lanes=1)) for each in (text, str(folded)))
    assert len(ours.events) == len(operations)
    ours.witnesses.clear()
    assert difference(ours, theirs) is difference(theirs, ours) is None
