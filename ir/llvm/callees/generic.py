"""LLVM's own intrinsics, by what follows `llvm.`."""

import re

from warplog.ir.details import Detail, Step, Touch
from warplog.ir.llvm.callees.site import Site, Table, all_named, same_names, stored_bytes


def _copy_or_fill(site: Site, name: re.Match[str]) -> Detail:
    kinds = ("write",) if name[0] == "memset" else ("write", "read")
    touches = (Touch(at, kind, align=site.arguments[at].align, length=2) for at, kind in enumerate(kinds))
    is_volatile = site.literal(3) and ".element." not in name.string
    return Detail(touches=tuple(touches), access_properties=("volatile",) if is_volatile else ())


def _masked(site: Site, name: re.Match[str]) -> Detail:
    is_store = name[1] in ("store", "scatter", "compressstore")
    address, data = int(is_store), site.arguments[0].type if is_store else site.result
    mask = next(at for at, each in enumerate(site.arguments) if at > address and each.type.count)
    align = site.literal(address + 1) or site.arguments[address].align
    touch = Touch(address, "write" if is_store else "read", stored_bytes(data), align, condition=mask)
    if name[1] in ("gather", "scatter"):
        touch = touch._replace(bytes=stored_bytes(data.scalar), offset=None)
    return Detail(touches=(touch._replace(stored=0) if name[1] == "store" else touch,))


def _float_reduction(site: Site, name: re.Match[str]) -> Detail:
    return Detail(flops=site.arguments[-1].type.count + len(site.arguments) - 2)


TABLE = Table(
    {
        **same_names("abs smin smax umin umax fshl fshr assume expect prefetch trap"),
        **same_names("fma fabs sqrt pow exp exp2 exp10 log log2 log10 ldexp frexp modf copysign canonicalize"),
        **same_names("sin cos tan asin acos atan atan2 sinh cosh tanh sincos floor ceil round roundeven"),
        **{"fmuladd": "fma", "trunc": "ftrunc", "powi": "pow", "sincospi": "sincos", r"is\.fpclass": "fclass"},
        **{"ctpop": "popcount", "ctlz": "clz", "cttz": "ctz", "bitreverse": "bit_reverse", "bswap": "byte_swap"},
        **all_named("fmin", "minnum minimum minimumnum"),
        **all_named("fmax", "maxnum maximum maximumnum"),
        **all_named("roundeven", "rint nearbyint"),
        **{rf"{name}\.sat": f"{name}_sat" for name in ("sadd", "uadd", "ssub", "usub")},
        **{rf"[su]{name}\.with\.overflow": f"{name}_overflow" for name in ("add", "sub", "mul")},
        r"[su]cmp|[su]shl\.sat|[su](?:mul|div)\.fix": "integer_math",
        r"fpto[su]i\.sat|ll?rint|ll?round|fptrunc\.round|convert": "convert",
        r"vector\.reduce\.f[a-z]+": ("reduce", _float_reduction),
        r"vector\.reduce": "reduce",
        r"memcpy|memmove": ("memcpy", _copy_or_fill),
        r"memset(?!\.pattern)": ("memset", _copy_or_fill),
        r"masked\.(load|gather|expandload)": ("masked_load", _masked),
        r"masked\.(store|scatter|compressstore)": ("masked_store", _masked),
        r"lifetime": "lifetime",
        r"ptrmask": ("address_mask", lambda *_: Detail(step=Step(offset=None))),
        r"(?:launder|strip)\.invariant\.group": ("expect", lambda *_: Detail(step=Step())),
        r"debugtrap|ubsantrap": "trap",
        r"read(?:cycle|steady)counter": "clock",
        r"experimental\.(?:noalias|convergence)|invariant|sideeffect|donothing|fake\.use|pseudoprobe": "hint",
    }
)
