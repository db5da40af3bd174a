"""SPIR-V's built-ins, scopes and memory semantics in the shared words. LLVM IR that is bound for it has them too."""

from warplog.ir.details import Builtin, Fence
from warplog.ir.types import Space, Type

BUILT_INS = {
    "LocalInvocationId": "thread_id",
    "WorkgroupId": "group_id",
    "GlobalInvocationId": "global_id",
    "WorkgroupSize": "group_size",
    "NumWorkgroups": "group_count",
    "GlobalSize": "global_size",
    "GlobalOffset": "global_offset",
    "LocalInvocationIndex": "thread_index",
    "GlobalLinearId": "global_index",
    "SubgroupLocalInvocationId": "lane_id",
    "SubgroupId": "wave_id",
    "SubgroupMaxSize": "wave_size",
    "NumSubgroups": "wave_count",
    "WorkDim": "dimensions",
}
# By the numbers of Scope. A queue family is part of a device, and a shader call involves one invocation at a time.
SCOPES: dict[int | None, str] = dict(enumerate(("system", "device", "group", "wave", "thread", "device", "thread")))
# By the bits of Memory Semantics.
ORDERINGS = {0x10: "seq_cst", 0x8: "acq_rel", 0x4: "release", 0x2: "acquire"}
_ORDERED_SPACES = {Space.SHARED: 0x100, Space.GLOBAL: 0x40 | 0x200 | 0x400 | 0x800, Space.OUTPUT: 0x1000}


def builtins_of(name: str, held: Type) -> tuple[Builtin, ...]:
    """Of the variable of a built-in, which has an element for each dimension."""
    if name not in BUILT_INS:
        return ()
    size = held.scalar.size
    return tuple(Builtin(BUILT_INS[name], at, at * size, size) for at in range(min(held.count or 1, 3)))


def fences_of(scope: int | None, semantics: int | None) -> tuple[Fence, ...]:
    """An operand that is no constant promises nothing."""
    if scope not in SCOPES or not semantics or not any(semantics & bit for bit in ORDERINGS):
        return ()
    return tuple(Fence(SCOPES[scope], space) for space, bits in _ORDERED_SPACES.items() if semantics & bits)
