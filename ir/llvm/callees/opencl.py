"""OpenCL C's built-in functions, by their mangled names."""

import re
from collections.abc import Callable
from functools import partial

from warplog.ir.details import UNKNOWN_SIZE, Atomic, Detail, Fence, Index, Touch
from warplog.ir.llvm.callees import spirv
from warplog.ir.llvm.callees.site import (
    Known,
    Site,
    all_named,
    builtin_by_argument,
    fences,
    image_access,
    reads_pointers,
    same_names,
    stored_bytes,
    update,
)
from warplog.ir.types import Space

# The functions of floats that C has, or that OpenCL, ocml and libdevice spell alike.
MATH = {
    **same_names("fma fabs fmin fmax floor ceil round copysign sqrt rsqrt cbrt pow ldexp fract frexp modf sincos erf"),
    **same_names("exp exp2 exp10 log log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"),
    **{"mad": "fma", "fmuladd": "fma", "trunc": "ftrunc", "fmod": "frem", "divide": "fdiv", "recip": "rcp"},
    **{"scalbn": "ldexp", "sincospi": "sincos", "saturate": "saturate"},
    **all_named("roundeven", "rint nearbyint"),
    **all_named("pow", "powr pown powi"),
    **all_named("fclass", "isnan isinf isfinite isnormal signbit finite fpclassify"),
    **all_named(
        "math",
        """expm1 log1p logb ilogb hypot rhypot rootn rcbrt erfc erfcx erfinv erfcinv lgamma lgamma_r tgamma remainder
        remquo fdim nextafter maxmag minmag sinpi cospi tanpi asinpi acospi atanpi atan2pi degrees radians normcdf
        normcdfinv ncdf ncdfinv j0 j1 y0 y1 i0 i1""",
    ),
}
IDS = {
    **{"get_local_id": "thread_id", "get_group_id": "group_id", "get_global_id": "global_id"},
    **{"get_local_size": "group_size", "get_enqueued_local_size": "group_size", "get_num_groups": "group_count"},
    **{"get_global_size": "global_size", "get_global_offset": "global_offset", "get_work_dim": "dimensions"},
    **{"get_local_linear_id": "thread_index", "get_global_linear_id": "global_index", "get_sub_group_id": "wave_id"},
    **{"get_sub_group_local_id": "lane_id", "get_max_sub_group_size": "wave_size", "get_num_sub_groups": "wave_count"},
}
_ANY_TYPE = {
    **same_names("dot cross length distance normalize mix step smoothstep any all rotate clz ctz popcount mul24 mad24"),
    **all_named("integer_math", "abs_diff hadd rhadd mad_hi mad_sat upsample"),
    **all_named("bit_select", "bitselect select"),
    **all_named("construct", "shuffle shuffle2"),
    **all_named("fclass", "isequal isnotequal isgreater isgreaterequal isless islessequal isordered isunordered"),
    **{"sign": "fsign", "prefetch": "prefetch", "get_sub_group_size": "builtin"},
}
# For a signed, an unsigned and a floating-point first parameter.
_BY_TYPE = {
    "min": ("smin", "umin", "fmin"),
    "max": ("smax", "umax", "fmax"),
    "clamp": ("sclamp", "uclamp", "fclamp"),
    "abs": ("abs", "integer_math", "fabs"),
    "add_sat": ("sadd_sat", "uadd_sat", ""),
    "sub_sat": ("ssub_sat", "usub_sat", ""),
    "mul_hi": ("smulhi", "umulhi", ""),
}
_SIGNED, _UNSIGNED, _FLOAT = range(3)
_MANGLED = {
    **{letter: (_SIGNED, bits) for letter, bits in zip("casil", (8, 8, 16, 32, 64), strict=True)},
    **{letter: (_UNSIGNED, bits) for letter, bits in zip("htjm", (8, 16, 32, 64), strict=True)},
    **{"D": (_FLOAT, 16), "f": (_FLOAT, 32), "d": (_FLOAT, 64)},
}
_TYPE_LETTERS = dict(
    zip("char uchar short ushort int uint long ulong half float double".split(), "chstijlmDfd", strict=True)
)
_SCOPES = dict(enumerate(("thread", "group", "device", "system", "wave")))
_ORDERINGS = dict(enumerate(("relaxed", "acquire", "acquire", "release", "acq_rel", "seq_cst")))
_ATOMICS = {
    **same_names("add sub and or xor load store exchange"),
    **{"inc": "add", "dec": "sub", "xchg": "exchange", "cmpxchg": "compare_exchange", "init": "store"},
    **all_named("compare_exchange", "compare_exchange_strong compare_exchange_weak"),
    **{"flag_test_and_set": "exchange", "flag_clear": "store"},
}


def find(mangled: str) -> Known | None:
    if not (found := re.match(r"_Z(\d{1,2})", mangled)):
        return None
    end = found.end() + int(found[1])
    name, parameters = mangled[found.end() : end], mangled[end:]
    sort, bits = _first_type(parameters)
    if name.startswith("__spirv_"):
        return spirv.find(name.removeprefix("__spirv_"))
    if name in IDS:
        return Known("builtin", partial(builtin_by_argument, IDS[name]))
    plain = re.sub(r"^(?:native|half|fast)_", "", name)
    if plain in MATH and sort == _FLOAT:
        return Known(MATH[plain], second_results)
    if sort is not None and (opcode := _BY_TYPE[plain][sort] if plain in _BY_TYPE else _ANY_TYPE.get(plain)):
        return Known(opcode)
    if found := re.fullmatch(r"convert_([a-z]+)\d*((?:_sat)?(?:_rt[enpz])?)", name):
        target = _MANGLED.get(_TYPE_LETTERS.get(found[1], ""))
        return Known(_cast(sort, bits, *target) if target and sort is not None and not found[2] else "convert")
    return _of_memory(name, parameters, sort) or _of_threads(name)


def _first_type(parameters: str) -> tuple[int | None, int]:
    """The sort and width of the first parameter, or of what it holds or points to."""
    while found := re.match(r"[PVK]|Dv\d+_|U(\d{1,2})", parameters):
        parameters = parameters[found.end() + int(found[1] or 0) :]
    return _MANGLED.get(parameters[:1], (_UNSIGNED if parameters == "v" else None, 0))


def _cast(sort: int, bits: int, new_sort: int, new_bits: int) -> str:
    if (sort == _FLOAT) != (new_sort == _FLOAT):
        return ("fptosi", "fptoui")[new_sort] if sort == _FLOAT else ("sitofp", "uitofp")[sort]
    if bits == new_bits:
        return "bitcast"
    return ("sext", "zext", "fpext")[sort] if bits < new_bits else ("trunc", "trunc", "fptrunc")[sort]


def second_results(site: Site) -> Detail:
    """A function of floats writes through each pointer that it takes."""
    return Detail(touches=tuple(Touch(at, "write") for at in site.pointers()))


def _of_memory(name: str, parameters: str, sort: int | None) -> Known | None:
    if found := re.fullmatch(r"v(load|store)(a?_half)?(\d*)(?:_rt[enpz])?", name):
        return Known(f"vector_{found[1]}", partial(_vector_access, found))
    if re.fullmatch(r"read_image(?:f|h|u?i)", name):
        return Known("sample" if "ocl_sampler" in parameters else "image_read", lambda _: image_access(0, "read"))
    if re.fullmatch(r"write_image(?:f|h|u?i)", name):
        return Known("image_write", lambda site: image_access(0, "write", stored=len(site.arguments) - 1))
    if name.startswith("get_image_"):
        return Known("image_query")
    if re.fullmatch("async_work_group_(?:strided_)?copy", name):
        touches = Touch(0, "write", offset=None), Touch(1, "read", offset=None)
        return Known("async_copy", lambda _: Detail(touches=touches, access_properties=("asynchronous", "collective")))
    if name == "wait_group_events":
        return Known("wait", reads_pointers)
    found = re.fullmatch(r"atom(?:ic)?_(fetch_)?(\w+?)(_explicit)?", name)
    if found and sort is not None and (found[2] in _ATOMICS or found[2] in ("min", "max")):
        operation = _ATOMICS.get(found[2]) or _BY_TYPE[found[2]][sort]
        operation = f"f{operation}" if sort == _FLOAT and operation in ("add", "sub") else operation
        return Known("atomic", partial(_atomic, operation, parameters, bool(found[3])))
    return None


def _vector_access(name: re.Match[str], site: Site) -> Detail:
    is_store, count = name[1] == "store", int(name[3] or 1)
    element = 2 if name[2] else stored_bytes((site.arguments[0].type if is_store else site.result).scalar)
    stride = element * (4 if name[2] == "a_half" and count == 3 else count)
    touch = Touch(site.pointers()[0], "write" if is_store else "read", element * count, element)
    stored = 0 if is_store and not name[2] else None
    return Detail(touches=(touch._replace(indices=(Index(int(is_store), stride),), stored=stored),))


def _atomic(operation: str, parameters: str, is_explicit: bool, site: Site) -> Detail:
    is_c11, size = "_Atomic" in parameters, _first_type(parameters)[1] // 8
    has_scope, orders = "memory_scope" in parameters, 1 + (operation == "compare_exchange")
    scope = _SCOPES.get(site.literal(-1) or 0, "thread") if has_scope else "device"
    ordering = _ORDERINGS.get(site.literal(-orders - has_scope) or 0, "relaxed") if is_explicit else "seq_cst"
    touch = Touch(0, "read", size or UNKNOWN_SIZE, size or 1)
    if operation in ("store", "exchange", "compare_exchange") and len(site.arguments) > 1 + is_explicit + has_scope:
        touch = touch._replace(stored=orders)
    halves = update(touch)
    touches: tuple[Touch, ...] = halves[:1] if operation == "load" else halves[1:] if operation == "store" else halves
    if is_c11 and operation == "compare_exchange":
        touches += update(Touch(1, "read", touch.bytes, touch.align))
    return Detail(touches=touches, atomic=Atomic(operation, ordering if is_c11 else "relaxed", scope))


def _fences(scope: str, site: Site) -> tuple[Fence, ...]:
    """The flags are 1 for shared memory, 2 for global memory and 4 for images."""
    flags = site.literal(0) or 0
    if len(site.arguments) > 1:
        scope = _SCOPES.get(site.literal(-1) or 0, "thread")
    return fences(scope, (space for space, bits in ((Space.SHARED, 1), (Space.GLOBAL, 6)) if flags & bits))


def _barrier(scope: str) -> Callable[[Site], Detail]:
    return lambda site: Detail(barrier=scope, fences=_fences(scope, site))


def _of_threads(name: str) -> Known | None:
    if name in ("barrier", "work_group_barrier", "sub_group_barrier"):
        return Known("barrier", _barrier("wave" if name.startswith("sub") else "group"))
    if name in ("mem_fence", "read_mem_fence", "write_mem_fence", "atomic_work_item_fence"):
        return Known("fence", lambda site: Detail(fences=_fences("group", site)))
    if name.startswith("work_group_") and re.search("_(all|any|broadcast|reduce|scan)", name):
        return Known("group_scan" if "_scan" in name else "group_collective")
    lanes = {"broadcast": "lane_broadcast", "shuffle": "lane_shuffle", "rotate": "lane_shuffle", "scan": "lane_scan"}
    lanes |= {"reduce": "lane_reduce", "all": "lane_vote", "any": "lane_vote", "elect": "lane_elect"}
    if name == "sub_group_ballot":
        return Known("ballot")
    if name.startswith(("sub_group_", "intel_sub_group_")) and not re.search("ballot|block|clustered", name):
        return next((Known(lanes[word]) for word in name.split("_") if word in lanes), None)
    return None
