"""LLVM IR that is bound for SPIR-V: the intrinsics after `llvm.spv.`, and the `__spirv_` names that SYCL uses."""

from functools import partial

from warplog.ir.details import Detail, Step
from warplog.ir.llvm.callees.site import Known, Site, Table, builtin_by_argument, fences, same_names
from warplog.ir.spirv.threads import BUILT_INS, SCOPES, fences_of
from warplog.ir.types import Space

_INTRINSIC_BUILTINS = {
    **{r"thread\.id\.in\.group": "thread_id", r"thread\.id": "global_id", r"group\.id": "group_id"},
    **{r"workgroup\.size": "group_size", r"num\.workgroups": "group_count", r"global\.size": "global_size"},
    **{r"global\.offset": "global_offset", r"flattened\.thread\.id\.in\.group": "thread_index"},
    **{r"subgroup\.local\.invocation\.id": "lane_id", r"subgroup\.id": "wave_id", r"num\.subgroups": "wave_count"},
}


def _fences(site: Site) -> Detail:
    return Detail(fences=fences_of(site.literal(-2), site.literal(-1)))


def _barrier(site: Site) -> Detail:
    return _fences(site)._replace(barrier=SCOPES.get(site.literal(0)))


def find(name: str) -> Known | None:
    """`name` is what follows `__spirv_`."""
    if builtin := BUILT_INS.get(name.removeprefix("BuiltIn")):
        return Known("builtin", partial(builtin_by_argument, builtin))
    return {"ControlBarrier": Known("barrier", _barrier), "MemoryBarrier": Known("fence", _fences)}.get(name)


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
