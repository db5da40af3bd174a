"""NVIDIA's intrinsics, by what follows `llvm.nvvm.`. Operands are as in IntrinsicsNVVM.td and NVPTXUsage."""

import re

from warplog.ir.details import Atomic, Detail, Touch
from warplog.ir.llvm.callees.site import (
    Site,
    Table,
    builtin,
    fences,
    image_access,
    same_names,
    stored_bytes,
    update,
)

_WAVE_SIZE = 32
_REGISTERS = {
    **{"tid": "thread_id", "ntid": "group_size", "ctaid": "group_id", "nctaid": "group_count"},
    **{"clusterid": "cluster_id", "nclusterid": "cluster_count", "laneid": "lane_id", "warpsize": "wave_size"},
    **{"cluster.ctaid": "group_in_cluster", "cluster.nctaid": "cluster_size"},
}
_SCOPES = {"cta": "group", "cluster": "cluster", "gl": "device", "gpu": "device", "sys": "system"}
_ATOMICS = {
    **same_names("add and or xor"),
    **{"exch": "exchange", "cas": "compare_exchange", "inc": "increment", "dec": "decrement"},
}


def _special_register(site: Site, name: re.Match[str]) -> Detail:
    register, _, axis = name[1].rpartition(".") if re.search(r"\.[xyz]$", name[1]) else (name[1], "", "")
    return builtin(_REGISTERS[register], axis) if register in _REGISTERS else Detail()


def _group_barrier(site: Site, name: re.Match[str]) -> Detail:
    words = name.string.split(".")
    is_named = words[0] != "barrier0" and site.literal(0) != 0
    properties = {"arrive": "arrive" in words, "named": is_named, "counted": "count" in words or "cnt" in words}
    held = tuple(each for each, holds in properties.items() if holds)
    return Detail(barrier="group", barrier_properties=held, fences=() if "arrive" in words else fences("group"))


def _wave_barrier(site: Site, name: re.Match[str]) -> Detail:
    return Detail(barrier="wave", barrier_properties=("counted",) * (site.literal(0) != -1), fences=fences("wave"))


def _cluster_barrier(site: Site, name: re.Match[str]) -> Detail:
    ordered = () if "relaxed" in name.string else fences("cluster")
    return Detail(barrier="cluster", barrier_properties=(name[1],), fences=ordered)


def _copy(site: Site, name: re.Match[str]) -> Detail:
    size, is_partial = int(name[1]), len(site.arguments) > 2
    touches = Touch(0, "write", size, size), Touch(1, "read", size, size)
    return Detail(touches=touches, access_properties=("asynchronous", *("masked",) * is_partial))


def _matrix_rows(site: Site, name: re.Match[str]) -> Detail:
    """A lane gives the address of one row of 16 bytes. Unless there are four matrices, some lanes give none."""
    touch = Touch(site.pointers()[0], "read" if name[0] == "ldmatrix" else "write", 16, 16)
    return Detail(touches=(touch,), access_properties=("matrix", *("masked",) * (".x4" not in name.string)))


def _fragment(site: Site, name: re.Match[str]) -> Detail:
    touch = Touch(site.pointers()[0], "read" if name[1] == "load" else "write", offset=None)
    return Detail(touches=(touch,), access_properties=("matrix",))


def _matrix_multiply(site: Site, name: re.Match[str]) -> Detail:
    if re.search(r"\.(?:[su][48]|b1)\b", name.string):
        return Detail()
    # With this shape and 16-bit inputs, each quarter of the wave has a product of its own.
    products = 4 if name.groups() == ("8", "8", "4") and "f64" not in name.string else 1
    return Detail(flops=2 * products * int(name[1]) * int(name[2]) * int(name[3]) // _WAVE_SIZE)


def _atomic(site: Site, name: re.Match[str]) -> Detail:
    operation = "fadd" if name[2] == "f" else _ATOMICS.get(name[1], "other")
    touches = update(Touch(0, "read", site.bytes(1)))
    return Detail(touches=touches, atomic=Atomic(operation, "relaxed", _SCOPES[name[3]]))


def _load(site: Site, name: re.Match[str]) -> Detail:
    return Detail(touches=(Touch(site.pointers()[0], "read", stored_bytes(site.result), site.literal(1) or 1),))


_ROUNDED = r"\.r[nzmp](?:\.ftz)?\.[fd]$"
TABLE = Table(
    {
        r"read\.ptx\.sreg\.(?:clock\w*|globaltimer)": "clock",
        r"read\.ptx\.sreg\.(.*)": ("builtin", _special_register),
        r"barrier\.cluster\.(arrive|wait)": ("barrier", _cluster_barrier),
        r"bar\.warp\.sync": ("barrier", _wave_barrier),
        r"barrier0|barrier\.(?:cta|sync|n)|bar\.sync": ("barrier", _group_barrier),
        r"(?:membar|fence\.sc)\.(\w+)": ("fence", lambda _, name: Detail(fences=fences(_SCOPES[name[1]]))),
        r"cp\.async\.(?:bulk\.)?(?:commit|wait)|wgmma\.(?:fence|commit_group|wait_group)": "wait",
        r"tcgen05\.(?:wait|fence)|fence\.(?:proxy|mbarrier_init)|griddepcontrol": "wait",
        r"cp\.async\.c[ag]\.shared\.global\.(\d+)": ("async_copy", _copy),
        r"ldmatrix": ("matrix_load", _matrix_rows),
        r"stmatrix": ("matrix_store", _matrix_rows),
        r"wmma\.\w+\.(load)": ("matrix_load", _fragment),
        r"wmma\.\w+\.(store)": ("matrix_store", _fragment),
        r"w?mma\.(?:[a-z_.]+\.)?m(\d+)n(\d+)k(\d+)": ("matrix_multiply", _matrix_multiply),
        r"atomic\.(\w+)\.gen\.([if])\.(cta|sys)": ("atomic", _atomic),
        r"ld[gu]\.global": ("vector_load", _load),
        r"tex|tld4": ("sample", lambda *_: image_access(0, "read")),
        r"suld": ("image_read", lambda *_: image_access(0, "read")),
        r"sust": ("image_write", lambda *_: image_access(0, "write")),
        r"txq|suq": "image_query",
        r"texsurf\.handle": "image",
        r"prefetchu?": "prefetch",
        r"nanosleep|setmaxnreg|reflect|pm\.event": "hint",
        r"isspacep": "address_test",
        r"shfl": "lane_shuffle",
        r"vote\.ballot|match|activemask": "ballot",
        **{"vote": "lane_vote", "redux": "lane_reduce", "elect": "lane_elect", "exit": "exit"},
        **same_names("fma fmin fmax fabs rcp rsqrt sqrt sin cos tanh floor ceil saturate"),
        **{"ex2": "exp2", "lg2": "log2", "trunc": "ftrunc", "round": "roundeven", "div": "fdiv"},
        **{"add" + _ROUNDED: "fadd", "mul" + _ROUNDED: "fmul", r"mulhi\.u\w+": "umulhi", "mulhi": "smulhi"},
        **{"mul24": "mul24", "prmt": "permute_bytes", "idp[24]a": "integer_dot"},
        r"sad|flo|fns|bmsk|[sz]ext|fsh[lr]": "integer_math",
        r"(?:[a-z]+|bf16x2|e\dm\dx2|f16x2)2[a-z]\w*|lohi": "convert",
    }
)
