"""AMD's intrinsics, by what follows `llvm.amdgcn.`. Operands are as in IntrinsicsAMDGPU.td and AMDGPUUsage."""

import re

from warplog.ir.details import NO_DETAIL, UNKNOWN_SIZE, Atomic, Builtin, Detail, Index, Step, Touch
from warplog.ir.llvm.callees.site import Site, Table, builtin, image_access, same_names, stored_bytes, update
from warplog.ir.types import Space

_ATOMICS = {
    **same_names("add sub and or xor smin smax umin umax fadd fmin fmax"),
    **{"swap": "exchange", "cmpswap": "compare_exchange", "inc": "increment", "dec": "decrement"},
}
_SWIZZLE_BITS, _ADDS_LANE = 0xC000, 1 << 23
_BARRIER_SCOPES = {-1: "group", -3: "cluster"}


def _triple(name: str, offset: int, size: int) -> tuple[Builtin, ...]:
    return tuple(Builtin(name, dimension, offset + dimension * size, size) for dimension in range(3))


def _dispatch_packet(site: Site, name: re.Match[str]) -> Detail:
    return Detail(builtins=_triple("group_size", 4, 2) + _triple("global_size", 12, 4))


def _implicit_arguments(site: Site, name: re.Match[str]) -> Detail:
    if site.code_object_version < 500:
        return Detail(builtins=_triple("global_offset", 0, 8))
    sizes = _triple("group_count", 0, 4) + _triple("group_size", 12, 2) + _triple("group_remainder", 18, 2)
    return Detail(builtins=(*sizes, *_triple("global_offset", 40, 8), Builtin("dimensions", 0, 64, 2)))


def _descriptor(site: Site, name: re.Match[str]) -> Detail:
    stride, flags = site.literal(1), site.literal(3)
    is_linear = stride is not None and flags is not None and not stride & _SWIZZLE_BITS and not flags & _ADDS_LANE
    return Detail(step=Step(offset=0 if is_linear else None))


def _buffer_touch(name: str, descriptor: int, size: int, offsets: range) -> Touch:
    """A structured access steps by a stride that is inside the descriptor, and a typed one converts by a format."""
    if "format" in name or "tbuffer" in name:
        size = UNKNOWN_SIZE
    if name.startswith("struct"):
        return Touch(descriptor, "read", size, offset=None, space=Space.GLOBAL)
    return Touch(descriptor, "read", size, indices=tuple(Index(at, 1) for at in offsets), space=Space.GLOBAL)


def _buffer_properties(site: Site) -> tuple[str, ...]:
    return ("checked", "volatile") if (site.literal(-1) or 0) < 0 else ("checked",)


def _buffer_load(site: Site, name: re.Match[str]) -> Detail:
    offsets = range(1, 2 if name.string.startswith("s.") else 3)
    touch = _buffer_touch(name.string, 0, stored_bytes(site.result), offsets)
    atomic = Atomic("load", "relaxed", "device") if "atomic" in name[0] else None
    return Detail(touches=(touch,), access_properties=_buffer_properties(site), atomic=atomic)


def _buffer_store(site: Site, name: re.Match[str]) -> Detail:
    touch = _buffer_touch(name.string, 1, site.bytes(0), range(2, 4))
    stored = None if touch.bytes == UNKNOWN_SIZE else 0
    return Detail(touches=(touch._replace(kind="write", stored=stored),), access_properties=_buffer_properties(site))


def _atomic(word: str) -> Atomic:
    return Atomic(_ATOMICS.get(word, "other"), "relaxed", "device")


def _buffer_atomic(site: Site, name: re.Match[str]) -> Detail:
    descriptor = 1 + (name[1] == "cmpswap")
    touch = _buffer_touch(name.string, descriptor, site.bytes(0), range(descriptor + 1, descriptor + 3))
    touch = touch._replace(stored=0 if name[1] in ("swap", "cmpswap") else None)
    return Detail(touches=update(touch), access_properties=_buffer_properties(site), atomic=_atomic(name[1]))


def _to_lanes_of_shared(source: Touch, name: str, *properties: str) -> Detail:
    """The lanes write one after another from a single address, which no operand says."""
    target = Touch(1, "write", source.bytes, offset=None, space=Space.SHARED)
    return Detail(touches=(source, target), access_properties=properties + ("asynchronous",) * ("async" in name))


def _buffer_to_shared(site: Site, name: re.Match[str]) -> Detail:
    source = _buffer_touch(name.string, 0, site.literal(2) or UNKNOWN_SIZE, range(3, 6))
    return _to_lanes_of_shared(source, name[0], *_buffer_properties(site))


def _global_to_shared(site: Site, name: re.Match[str]) -> Detail:
    return _to_lanes_of_shared(Touch(0, "read", site.literal(2) or UNKNOWN_SIZE, offset=site.literal(3)), name[0])


def _copy_by_lane(site: Site, name: re.Match[str]) -> Detail:
    kinds = ("read", "write") if name[1] == "load" else ("write", "read")
    touches = (Touch(at, kind, int(name[2]) // 8, offset=site.literal(2)) for at, kind in enumerate(kinds))
    return Detail(touches=tuple(touches), access_properties=("asynchronous",))


def _transposing_load(site: Site, name: re.Match[str]) -> Detail:
    return Detail(
        touches=(Touch(site.pointers()[0], "read", stored_bytes(site.result)),), access_properties=("matrix",)
    )


def _image_position(site: Site, first: int) -> int:
    """The descriptor is the first vector of words after the data."""
    return [at for at, each in enumerate(site.arguments) if at >= first and each.type.count >= 4][0]  # noqa: RUF015


def _sample(site: Site, name: re.Match[str]) -> Detail:
    has_level = not {"l", "lz", "d", "cd"}.isdisjoint(name.string.split("."))
    return image_access(_image_position(site, 0), "read", *() if has_level else ("derivatives",))


def _image_atomic(site: Site, name: re.Match[str]) -> Detail:
    detail = image_access(_image_position(site, 1), "read")
    assert detail.touches
    return detail._replace(touches=update(detail.touches[0]), atomic=_atomic(name[1]))


def _pointer_atomic(site: Site, name: re.Match[str]) -> Detail:
    return Detail(touches=update(Touch(0, "read", site.bytes(1))), atomic=_atomic(name[1]))


def _matrix_multiply(site: Site, name: re.Match[str]) -> Detail:
    """Each element of the result takes a multiplication and an addition for each of K terms."""
    if name[1] == "i32":
        return Detail()
    elements, terms = max(site.result.count, 1), int(name[2])
    # On gfx11 a 16-bit result fills every other element.
    is_padded = name.string.startswith("wmma") and name[1] != "f32" and site.arguments[0].type.count == terms == 16
    return Detail(flops=2 * terms * elements // (1 + is_padded))


def _split_barrier(site: Site, name: re.Match[str]) -> Detail:
    half = "wait" if name[1] == "wait" else "arrive"
    if scope := _BARRIER_SCOPES.get(site.literal(0) or 0):
        return Detail(barrier=scope, barrier_properties=(half,))
    return Detail(barrier="group", barrier_properties=(half, "named", "counted"))


_BUFFER = r"(?:raw|struct)\.(?:ptr\.)?"
TABLE = Table(
    {
        r"workitem\.id\.([xyz])": ("builtin", lambda _, name: builtin("thread_id", name[1])),
        r"workgroup\.id\.([xyz])": ("builtin", lambda _, name: builtin("group_id", name[1])),
        r"cluster\.id\.([xyz])": ("builtin", lambda _, name: builtin("cluster_id", name[1])),
        r"cluster\.workgroup\.id\.([xyz])": ("builtin", lambda _, name: builtin("group_in_cluster", name[1])),
        r"wave\.id": ("builtin", lambda *_: builtin("wave_id")),
        r"wavefrontsize": ("builtin", lambda *_: builtin("wave_size")),
        r"dispatch\.ptr": ("builtin", _dispatch_packet),
        r"implicitarg\.ptr": ("builtin", _implicit_arguments),
        r"(?:kernarg\.segment|queue|implicit\.buffer)\.ptr|dispatch\.id|groupstaticsize": "builtin",
        r"s\.barrier$": ("barrier", lambda *_: Detail(barrier="group")),
        r"s\.barrier\.(signal|wait)": ("barrier", _split_barrier),
        r"s\.cluster\.barrier": ("barrier", lambda *_: Detail(barrier="cluster")),
        r"wave\.barrier": ("barrier", lambda *_: Detail(barrier="wave")),
        r"s\.wait\w*|wait\.asyncmark|asyncmark": "wait",
        r"sched|iglp|buffer\.wb\w*": "hint",
        r"s\.(?:setprio|sleep|nop|barrier|incperflevel|decperflevel|ttracedata|dcache)": "hint",
        r"(?:s|s\.buffer|flat|global)\.prefetch": "prefetch",
        r"s\.mem(?:real)?time": "clock",
        "endpgm": "exit",
        r"s\.sethalt": "trap",
        r"kill|wqm\.demote": "demote",
        r"make\.buffer\.rsrc": ("descriptor", _descriptor),
        _BUFFER + r"buffer\.load\.(?:async\.)?lds": ("async_copy", _buffer_to_shared),
        _BUFFER + r"(?:atomic\.|t)?buffer\.load|s\.buffer\.load": ("buffer_load", _buffer_load),
        _BUFFER + r"t?buffer\.store": ("buffer_store", _buffer_store),
        _BUFFER + r"buffer\.atomic\.(\w+)": ("buffer_atomic", _buffer_atomic),
        r"(?:global|cluster)\.(load|store)\.async\.(?:to|from)\.lds\.b(\d+)": ("async_copy", _copy_by_lane),
        r"global\.load\.(?:async\.)?lds|load\.(?:async\.)?to\.lds": ("async_copy", _global_to_shared),
        r"(?:ds|global)\.(?:read|load)\.tr\d*": ("matrix_load", _transposing_load),
        r"(?:global|flat)\.atomic\.(\w+)": ("atomic", _pointer_atomic),
        r"image\.(?:sample|gather4)": ("sample", _sample),
        r"image\.(?:msaa\.)?load": ("image_read", lambda site, _: image_access(_image_position(site, 0), "read")),
        r"image\.store": ("image_write", lambda site, _: image_access(_image_position(site, 1), "write", stored=0)),
        r"image\.atomic\.(\w+)": ("image_atomic", _image_atomic),
        r"image\.getlod": ("image_query", lambda *_: Detail(flags=("derivatives",))),
        r"image\.getresinfo": "image_query",
        r"interp": "interpolate",
        r"(?:s?mfmac?|s?wmmac?)\.(?:scale\w*\.)?(\w+)\.\d+x\d+x(\d+)\w*": ("matrix_multiply", _matrix_multiply),
        r"readfirstlane|readlane": "lane_broadcast",
        r"ds\.(?:b?permute|swizzle)|permlane\w*|(?:mov|update)\.dpp8?|writelane|wave\.shuffle": "lane_shuffle",
        r"ballot|[if]cmp": "ballot",
        r"wave\.reduce": "lane_reduce",
        r"mbcnt": "lane_count",
        r"is\.(?:shared|private)": "address_test",
        **same_names("rcp sqrt exp2 tanh fract ldexp"),
        **{"rsq": "rsqrt", "log": "log2", "class": "fclass", "fmed3": "fmedian", "frexp": "frexp"},
        r"fmad?\.(?:ftz|legacy)": "fma",
        # `sin` and `cos` take turns, not radians.
        r"sin|cos|trig\.preop|div|fdiv|fmul|cube\w+": "math",
        r"fdot(2)|dot(4)\.f32": ("math", lambda site, name: Detail(flops=4 if name[1] else 8)),
        r"(?:s|u|su)dot\d": "integer_dot",
        r"mul\.[iu]24": "mul24",
        **{"ubfe": "ubit_extract", "sbfe": "sbit_extract", "perm": "permute_bytes", "cvt": "convert"},
        r"mulhi|sffbh|alignbyte|lerp|m?q?sad|bitop3": "integer_math",
    }
)

# Instructions that compute in registers, wait or steer; and some that do floating-point work, with how much.
_OFF_MEMORY = re.compile(r"v_\w+|s_(?:nop|wait\w*|setprio|sleep|delay_alu|barrier|mov_b\d+|getreg_b32|mem\w*time)")
_FLOPS = {r"v_dot2c?_f32_b?f16": 4, r"v_pk_fma": 4, r"v_(?:fma|mad|mac)c?_f": 2, r"v_pk_(?:add|mul)_f": 2}
_FLOPS[r"v_(?:add|sub|mul|min|max)_f"] = 1


def assembly_detail(text: str, constraints: str) -> Detail:
    """Of inline assembly. Unless all of it stays off memory, nothing is known."""
    mnemonics = re.findall(r"(?m)^\s*([^\s;]+)", text.lower())
    if "*" in constraints or not all(map(_OFF_MEMORY.fullmatch, mnemonics)):
        return NO_DETAIL
    flops = sum(count for each in mnemonics for pattern, count in _FLOPS.items() if re.match(pattern, each))
    if "s_barrier" in mnemonics:
        return Detail("barrier", flops, touches=(), barrier="group")
    return Detail(flops=flops, touches=())
