"""LLVM IR that is bound for SPIR-V: the intrinsics after `llvm.spv.`, and the `__spirv_` names that SYCL uses."""

from functools import partial

from warplog.ir.details import Builtin, Detail, Step
from warplog.ir.llvm.callees.site import Known, Site, Table, builtin_by_argument, fences, same_names
from warplog.ir.types import Space, Type

_BUILTINS = {
    **{"LocalInvocationId": "thread_id", "WorkgroupId": "group_id", "GlobalInvocationId": "global_id"},
    **{"WorkgroupSize": "group_size", "NumWorkgroups": "group_count", "GlobalSize": "global_size"},
    **{"GlobalOffset": "global_offset", "LocalInvocationIndex": "thread_index", "GlobalLinearId": "global_index"},
    **{"SubgroupLocalInvocationId": "lane_id", "SubgroupId": "wave_id", "SubgroupMaxSize": "wave_size"},
    **{"NumSubgroups": "wave_count", "WorkDim": "dimensions"},
}
_INTRINSIC_BUILTINS = {
    **{r"thread\.id\.in\.group": "thread_id", r"thread\.id": "global_id", r"group\.id": "group_id"},
    **{r"workgroup\.size": "group_size", r"num\.workgroups": "group_count", r"global\.size": "global_size"},
    **{r"global\.offset": "global_offset", r"flattened\.thread\.id\.in\.group": "thread_index"},
    **{r"subgroup\.local\.invocation\.id": "lane_id", r"subgroup\.id": "wave_id", r"num\.subgroups": "wave_count"},
}
_SCOPES = dict(enumerate(("system", "device", "group", "wave", "thread")))
# The bits of a memory semantics operand: uniform, cross-workgroup and image memory are all global.
_SPACES = {Space.SHARED: 0x100, Space.GLOBAL: 0x40 | 0x200 | 0x800}


def _fences(site: Site) -> Detail:
    scope, semantics = site.literal(-2), site.literal(-1) or 0
    spaces = (space for space, bits in _SPACES.items() if semantics & bits)
    return Detail(fences=fences("thread" if scope is None else _SCOPES.get(scope, "thread"), spaces))


def _barrier(site: Site) -> Detail:
    return _fences(site)._replace(barrier="group" if site.literal(0) == 2 else "wave")


def find(name: str) -> Known | None:
    """`name` is what follows `__spirv_`."""
    if builtin := _BUILTINS.get(name.removeprefix("BuiltIn")):
        return Known("builtin", partial(builtin_by_argument, builtin))
    return {"ControlBarrier": Known("barrier", _barrier), "MemoryBarrier": Known("fence", _fences)}.get(name)


def builtins_in(variable: str, held: Type) -> tuple[Builtin, ...]:
    if not (name := _BUILTINS.get(variable.removeprefix("@__spirv_BuiltIn"))):
        return ()
    size = held.scalar.size
    return tuple(Builtin(name, at, at * size, size) for at in range(min(max(held.count, 1), 3)))


TABLE = Table(
    {
        **{
            pattern: ("builtin", partial(lambda name, site, _: builtin_by_argument(name, site), name))
            for pattern, name in _INTRINSIC_BUILTINS.items()
        },
        r"group\.memory\.barrier\.with\.group\.sync": (
            "barrier",
            lambda *_: Detail(barrier="group", fences=fences("group", [Space.SHARED])),
        ),
        r"resource\.getpointer": ("descriptor", lambda *_: Detail(step=Step(offset=None))),
        **same_names("all any cross distance length normalize reflect refract faceforward rsqrt saturate"),
        **{"fdot": "dot", "lerp": "mix", "frac": "fract", "nclamp": "fclamp", "sclamp": "sclamp", "uclamp": "uclamp"},
        **{r"wave\.(?:all|any)": "lane_vote", r"wave\.readlane": "lane_shuffle", r"wave\.reduce": "lane_reduce"},
        r"dd[xy]|fwidth": "derivative",
        r"discard": "demote",
    }
)
