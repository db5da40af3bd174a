"""The details of LLVM's instructions."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from warplog.ir.details import NO_DETAIL, Atomic, Detail, Touch
from warplog.ir.llvm import callees
from warplog.ir.llvm.callees.site import fences, stored_bytes, update
from warplog.ir.llvm.constants import signed_bounds
from warplog.ir.llvm.effects import Call
from warplog.ir.llvm.outline import Outline
from warplog.ir.types import Space, Type

_FAST = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")
_ORDERINGS = {"unordered": "relaxed", "monotonic": "relaxed"} | {
    name: name for name in ("acquire", "release", "acq_rel", "seq_cst")
}
_SCOPES = {
    **{"singlethread": "thread", "wavefront": "wave", "subgroup": "wave", "workgroup": "group", "block": "group"},
    **{"cluster": "cluster", "agent": "device", "device": "device", "": "system", "one": "system"},
}
_UPDATES = {
    **{name: name for name in "add sub and nand or xor umin umax fadd fsub fmin fmax".split()},
    **{"xchg": "exchange", "min": "smin", "max": "smax", "uinc_wrap": "increment", "udec_wrap": "decrement"},
    **{"fminimum": "fmin", "fmaximum": "fmax", "cmpxchg": "compare_exchange"},
}
_BUFFER_POINTERS = (7, 9)


@lru_cache(maxsize=4096)
def with_flags(detail: Detail, flags: tuple[str, ...]) -> Detail:
    return detail._replace(flags=(*detail.flags, *(_FAST if flags == ("fast",) else flags)))


def with_bounds(detail: Detail, result: Type | None, *ranges: str) -> Detail:
    """Each of `ranges` is a `range` attribute or node."""
    found = [*filter(None, (detail.bounds, *map(signed_bounds, ranges)))]
    if not found or not result or result.count:
        return detail
    low, high = max(low for low, _ in found), min(high for _, high in found)
    return detail._replace(bounds=(low, high) if low <= high else None)


def _scope(words: Sequence[str]) -> str:
    """One that is not known is taken for the narrowest."""
    name = words[words.index("syncscope") + 2].strip('"') if "syncscope" in words else ""
    return _SCOPES.get(name.partition("-")[0], "thread")


def access_detail(
    mnemonic: str, words: Sequence[str], pointer: Type, data: Type, align: int, outline: Outline, is_nontemporal: bool
) -> Detail:
    """Of a load, a store or an atomic, given its words."""
    atomic = None
    if mnemonic not in ("load", "store") or "atomic" in words:
        operation = (
            mnemonic if mnemonic in ("load", "store") else next((_UPDATES[w] for w in words if w in _UPDATES), "other")
        )
        atomic = Atomic(operation, next(_ORDERINGS[word] for word in words if word in _ORDERINGS), _scope(words))
    is_checked = pointer.native in _BUFFER_POINTERS and outline.architecture == "amdgcn"
    properties = ("volatile",) * ("volatile" in words) + ("nontemporal",) * is_nontemporal + ("checked",) * is_checked
    return _access_detail(mnemonic, stored_bytes(data), align, properties, atomic)


@cache
def _access_detail(mnemonic: str, size: int, align: int, properties: tuple[str, ...], atomic: Atomic | None) -> Detail:
    touches: tuple[Touch, ...]
    if mnemonic == "load":
        touches = (Touch(0, "read", size, align),)
    elif mnemonic == "store":
        touches = (Touch(1, "write", size, align, stored=0),)
    else:
        stored = {"exchange": 1, "compare_exchange": 2}.get(atomic.operation if atomic else "")
        touches = update(Touch(0, "read", size, align, stored=stored))
    return Detail(touches=touches, access_properties=properties, atomic=atomic)


def fence_detail(words: Sequence[str], annotations: str) -> Detail:
    """`annotations` is the text of its `!mmra` nodes, which can limit it to one address space."""
    named = re.findall(r'"amdgpu-(?:synchronize-)?as", !"(local|global)"', annotations)
    spaces = [
        space for word, space in (("local", Space.SHARED), ("global", Space.GLOBAL)) if word in named or not named
    ]
    return Detail(fences=fences(_scope(words), spaces))


def call_detail(
    spelt: str | None, call: Call, arguments: Sequence[callees.Argument], result: Type, outline: Outline
) -> Detail:
    """`spelt` is the callee as the module spells it."""
    header = outline.headers.get(spelt or "", "")
    is_defined, detail = header.startswith("define"), None
    # A definition may be the program's own, unless the name is reserved.
    is_library = not is_defined or (spelt or "").startswith("__") or outline.is_opencl
    if spelt and is_library and (known := callees.find(spelt)):
        detail = known.detail(callees.Site(arguments, result, outline.code_object_version))
    if detail is None or not _fits(detail, len(arguments)):
        touches = None if is_defined else _touches_by_attributes(call, arguments)
        detail = NO_DETAIL if touches is None else Detail(touches=touches)
    if "noundef" in (call.result or ""):
        detail = with_flags(detail, ("noundef",))
    if call.result is None or ("range(" not in call.result and "range(" not in header):
        return detail
    return with_bounds(detail, result, *re.findall(r"\brange\([^)]*\)", f"{call.result} {header.partition('@')[0]}"))


def _fits(detail: Detail, count: int) -> bool:
    """A module can declare a well-known name with fewer parameters."""
    touches = detail.touches or ()
    positions = [at for each in touches for at in (each.address, *(index.position for index in each.indices))]
    return all(at < count for at in positions)


def _touches_by_attributes(call: Call, arguments: Sequence[callees.Argument]) -> tuple[Touch, ...] | None:
    """Of a callee that says that it reaches the program's memory only through its arguments."""
    if not (stated := re.search(r"(?:^| )memory\(([^)]*)\)", f"{call.site} {call.declared}")):
        return None
    places = {place or "other": mode for place, mode in re.findall(r"(?:(\w+): )?(\w+)", stated[1])}
    if places.get("other", "none") != "none":
        return None
    kinds = [kind for kind in ("read", "write") if kind in places.get("argmem", "")]
    pointers = [at for at, each in enumerate(arguments) if each.type.scalar.space]
    attributes = dict(zip(pointers, call.addresses, strict=False))
    excluded = {"read": ("writeonly", "readnone"), "write": ("readonly", "readnone")}
    return tuple(
        Touch(at, kind, offset=None)
        for at in pointers
        for kind in kinds
        if not any(word in attributes.get(at, "") for word in excluded[kind])
    )
