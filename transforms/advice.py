"""Tries settings that `lower` never changes, and says what they would bring."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import NamedTuple

from warplog.ir import Function, Module
from warplog.ir.llvm.attributes import with_attributes
from warplog.ir.llvm.processor import outline_of
from warplog.transforms.meter import Group, Meter
from warplog.transforms.results import Reading
from warplog.transforms.standing import Standing

# Once a group has been compiled so often, only cures for spills are tried. That keeps `lower` within eight times `llc`.
MAX_COMPILES = 6
_STRATEGY = "amdgpu-sched-strategy"


class Advice(NamedTuple):
    function: str
    setting: str
    brings: str


class _Idea(NamedTuple):
    setting: str
    attributes: Mapping[str, str]
    frees_registers: bool = False
    """Such an idea trades waves for spills, and the user must weigh the two."""


def advise(module: Module, meter: Meter) -> Reading[list[Advice]]:
    """Each idea is tried alone, on the kernel as it is written."""
    standing = {group: list((meter.kept[group].kernels or {}).values()) for group in meter.kept}
    found = [advice for kernels in standing.values() for each in kernels for advice in _on_shared_memory(each)]
    ideas = {each.kernel: _ideas(each) for kernels in standing.values() for each in kernels}
    while True:
        tried: dict[Function, _Idea] = {}
        copies: dict[Group, Group] = {}
        for group in standing:
            has_time = meter.compiles[group] < MAX_COMPILES
            offered = ((each, next(ideas[each], None)) for each in group if each in ideas)
            if own := {each: idea for each, idea in offered if idea and (has_time or idea.frees_registers)}:
                tried |= own
                copies[group] = _copy(module, group, own)
        if not copies:
            order = {function.name: number for number, function in enumerate(module.functions)}
            return sorted(found, key=lambda advice: order[advice.function])
        for group, kernels in (yield from meter.figures(copies)).items():
            for old in standing[group]:
                if (idea := tried.get(old.kernel)) and (new := kernels.get(old.kernel.name)) and _pays(idea, old, new):
                    found.append(Advice(old.kernel.name, idea.setting, _difference(old, new)))


def _copy(module: Module, group: Group, ideas: Mapping[Function, _Idea]) -> Group:
    """A compiler hands a kernel's settings on to its callees, which it can where the kernels agree."""
    asked = [ideas[each].attributes if each in ideas else {} for each in group if each.is_kernel]
    inherited = asked[0] if all(each == asked[0] for each in asked) and group[0].target.architecture == "amdgcn" else {}
    changes = {each: ideas[each].attributes if each in ideas else inherited for each in group}
    return tuple(with_attributes(each, outline_of(module), changes[each]) if changes[each] else each for each in group)


def _ideas(standing: Standing) -> Iterator[_Idea]:
    kernel = standing.kernel
    is_amd = kernel.target.architecture == "amdgcn"
    launched = prod(kernel.launch.group_size or ())
    if standing.roomy_bound and launched < kernel.properties.get("max_group_size", 1024):
        threads = launched if kernel.launch.group_size else standing.roomy_bound
        bound = {"amdgpu-flat-work-group-size": f"1,{threads}"} if is_amd else {"nvvm.maxntid": str(threads)}
        condition = "" if kernel.launch.group_size else ", if no group is larger"
        yield _Idea(f"a launch bound of {threads} threads{condition}", bound, frees_registers=True)
    if standing.has_tight_bound:
        names = ["amdgpu-waves-per-eu"] if is_amd else ["nvvm.minctasm", "nvvm.maxnreg"]
        yield _Idea("no bound on its waves or registers", dict.fromkeys(names, ""), frees_registers=True)
    if standing.next_bound and "vector" in standing.steps:
        threads, minimum = standing.next_bound
        if is_amd:
            yield _Idea(f'"amdgpu-waves-per-eu"="{minimum}"', {"amdgpu-waves-per-eu": str(minimum)})
        else:
            sized = {} if "max_group_size" in kernel.properties else {"nvvm.maxntid": str(threads)}
            yield _Idea(f"a launch bound of ({threads}, {minimum})", sized | {"nvvm.minctasm": str(minimum)})
    if is_amd and standing.steps:
        strategy = "max-memory-clause"
        yield _Idea(f'"{_STRATEGY}"="{strategy}"', {_STRATEGY: strategy})


def _pays(idea: _Idea, old: Standing, new: Standing) -> bool:
    if idea.frees_registers:
        return new.compiled.spilled < old.compiled.spilled
    return bool(new.gains_over(old)) and not new.losses_to(old)


def _on_shared_memory(standing: Standing) -> Iterator[Advice]:
    """No compiler can try this, since the program would have to change."""
    if step := standing.steps.get("shared_bytes"):
        less, waves = step
        yield Advice(standing.kernel.name, f"{less:,} bytes less shared memory", f"waves {standing.waves} -> {waves}")


def _difference(old: Standing, new: Standing) -> str:
    a, b = old.counts, new.counts
    pairs = {
        "scratch bytes": (a.scratch, b.scratch),
        "waves": (old.waves, new.waves),
        "instructions": (a.instructions, b.instructions),
        "waits": (a.waits, b.waits),
    }
    words = ["no spills"] * (old.compiled.spilled > 0 == new.compiled.spilled)
    return ", ".join([*words, *(f"{name} {x:,} -> {y:,}" for name, (x, y) in pairs.items() if x != y)])
