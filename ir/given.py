"""What a user says about a module, beside what it declares. Where the two disagree, the module is refused."""

import re
from collections.abc import Callable
from math import prod

from warplog.ir.errors import IRError
from warplog.ir.llvm.targets import target_of
from warplog.ir.model import Function, Launch
from warplog.ir.module import Module

_ARCHITECTURES = {"gfx": "amdgcn", "sm_": "nvptx64"}
# On every AMD and NVIDIA processor.
_MAX_THREADS = 1024


def give_processor(module: Module, data: bytes, processor: str) -> None:
    """For the formats that LLVM does not read. SPIR-V runs on any processor, and has that one's waves."""
    known = re.fullmatch(r"(gfx)(?:\d+[\da-f]{2}|\d+(?:-\d)?-generic)|(sm_)\d{2,3}[af]?", processor)
    if not known:
        raise IRError.at(module.path, None, f"the target {processor} is no processor like gfx942 or sm_90")
    architecture = _ARCHITECTURES[known[1] or known[2]]
    features = b" ".join(re.findall(rb"\+wavefrontsize\d\d", data)).decode()
    wave_size = target_of(architecture, f'"target-cpu"="{processor}" {features}').wave_size
    for function in module.functions:
        own = function.target
        is_portable = own.architecture == "spirv"
        if own.processor not in ("", processor) or not (is_portable or architecture.startswith(own.architecture)):
            cause = f"function {function.name} is for {own.processor or own.architecture}"
            raise IRError.at(module.path, None, f"{cause}, not for the target {processor}")
        if not own.processor:
            is_stated = is_portable and own.wave_size != 32
            function.target = own._replace(processor=processor, wave_size=own.wave_size if is_stated else wave_size)


def give_launches(module: Module, launch_of: Callable[[str], Launch]) -> None:
    """`launch_of` takes the name of a kernel."""
    for function in module.functions:
        if function.is_kernel and (module.format != "spirv" or "graphics" not in function.properties):
            given = launch_of(function.name)
            if cause := _conflict(function, given):
                raise IRError.at(module.path, None, f"the kernel {function.name} {cause}")
            if given.group_size and function.properties.pop("specializable_group_size", None):
                function.properties["max_group_size"] = prod(given.group_size)
            function.launch = launch_over(given, function.launch)


def launch_over(upper: Launch, lower: Launch) -> Launch:
    """`lower` counts where `upper` says nothing."""
    return lower._replace(**{name: said for name, said in upper._asdict().items() if said is not None})


def spelt(amount: int | tuple[int, ...]) -> str:
    """As the options take it."""
    return ",".join(map(str, amount)) if isinstance(amount, tuple) else str(amount)


def _conflict(function: Function, given: Launch) -> str | None:
    own, size = function.launch, given.group_size
    if None not in (own.shared_bytes, given.shared_bytes) and own.shared_bytes != given.shared_bytes:
        return f"was built for {own.shared_bytes} bytes of dynamic shared memory, not for {given.shared_bytes}"
    if size is None or size == own.group_size or function.properties.get("specializable_group_size"):
        return None
    if own.group_size:
        return f"was built for the group size {spelt(own.group_size)}, not for {spelt(size)}"
    is_limited = function.target.architecture.startswith(("amdgcn", "nvptx"))
    bound = function.properties.get("max_group_size", _MAX_THREADS if is_limited else None)
    if bound is not None and prod(size) > bound:
        return f"allows at most {bound} threads in a group, and the group size {spelt(size)} has {prod(size)}"
    if prod(size) < (least := function.properties.get("min_group_size", 1)):
        return f"needs at least {least} threads in a group, and the group size {spelt(size)} has {prod(size)}"
    return None
