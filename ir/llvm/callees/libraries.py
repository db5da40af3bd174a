"""The vendors' device libraries: AMD's ockl and ocml, and NVIDIA's libdevice."""

import re
from functools import partial

from warplog.ir.details import Detail
from warplog.ir.llvm.callees.opencl import IDS, MATH, second_results
from warplog.ir.llvm.callees.site import (
    Known,
    Table,
    all_named,
    builtin,
    builtin_by_argument,
    image_access,
    reads_pointers,
    same_names,
)

_OCKL = Table(
    {
        r"lane_u32": ("builtin", lambda *_: builtin("lane_id")),
        r"image_(?:sample|gather4)\w+": ("sample", lambda *_: image_access(0, "read")),
        r"image_load\w+": ("image_read", lambda *_: image_access(0, "read")),
        r"image_store\w+": ("image_write", lambda site, _: image_access(0, "write", stored=len(site.arguments) - 1)),
        r"image_(?:array_size|channel|depth|height|width|num_mip)\w+": "image_query",
        r"wf(?:all|any|same)_\w+": "lane_vote",
        r"wg(?:all|any|red)_\w+": "group_collective",
        **{r"wfred_\w+": "lane_reduce", r"wfscan_\w+": "lane_scan", r"wfbcast_\w+": "lane_broadcast"},
        **{rf"{name}_[iu]\d+": name for name in ("clz", "ctz", "popcount", "mul24")},
        **{rf"{name}_sat_{sign}\d+": f"{word}{name}_sat" for name in ("add", "sub") for sign, word in ("is", "uu")},
        **{r"mul_hi_i\d+": "smulhi", r"mul_hi_u\d+": "umulhi", r"median3_f\d+": "fmedian", r"[su]dot\d": "integer_dot"},
        r"(?:\w*ctr|mem\w*time)_u64": "clock",
        r"f?printf_\w+": ("print", lambda site, _: reads_pointers(site)),
        r"fdot2": ("math", lambda *_: Detail(flops=4)),
    }
)
_OCML = MATH | {"min": "fmin", "max": "fmax", "add": "fadd", "sub": "fsub", "mul": "fmul", "div": "fdiv"}
_OCML |= {"rcp": "rcp", "scalb": "ldexp"} | all_named("math", "len3 len4 rlen3 rlen4")
_LIBDEVICE = {
    **same_names("abs umin umax clz mul24 umulhi"),
    **{"min": "smin", "max": "smax", "llmin": "smin", "llmax": "smax", "ullmin": "umin", "ullmax": "umax"},
    **{"llabs": "abs", "clzll": "clz", "umul24": "mul24", "mulhi": "smulhi", "mul64hi": "smulhi", "umul64hi": "umulhi"},
    **all_named("popcount", "popc popcll"),
    **all_named("bit_reverse", "brev brevll"),
    **all_named("integer_math", "ffs ffsll sad usad hadd uhadd rhadd urhadd"),
    **{"byte_perm": "permute_bytes", "fast_fdividef": "fdiv", "fdividef": "fdiv"},
}


def find(name: str) -> Known | None:
    library, _, rest = name.removeprefix("__").partition("_")
    if library == "ockl":
        return Known("builtin", partial(builtin_by_argument, IDS[rest])) if rest in IDS else _OCKL.find(rest)
    opcode = None
    if library == "ocml" and (found := re.fullmatch(r"(?:native_)?(\w+?)(?:_rt[enpz])?_2?f\d\d", rest)):
        opcode = _OCML.get(found[1])
    elif library == "nv":
        opcode = _LIBDEVICE.get(rest) or _of_libdevice_floats(rest)
    return Known(opcode, second_results) if opcode else None


def _of_libdevice_floats(name: str) -> str | None:
    if found := re.fullmatch(r"[fd](add|sub|mul|div|rcp|sqrt|rsqrt)_r[nzud]", name):
        return _OCML.get(found[1], found[1])
    if re.match(r"[a-z]+(?:2|_as_)[a-z]{2}", name):
        return "convert"
    name = re.sub(r"^fast_|(?:_ieee)?_r[nzud]$", "", name)
    return MATH.get(name) or (MATH.get(name[:-1]) if name.endswith(("f", "d")) else None)
