"""What instructions read and write, and how they order it."""

import re

from warplog.ir.details import UNKNOWN_SIZE, Atomic, Detail, Fence, Index, Step, Touch
from warplog.ir.spirv.site import Site
from warplog.ir.spirv.threads import ORDERINGS, SCOPES, fences_of
from warplog.ir.spirv.types import declared, pointee_in_place
from warplog.ir.types import Space, Type, TypeKind

_UPDATES = {
    **{name: name.lower() for name in "Load Store Exchange SMin UMin SMax UMax And Or Xor".split()},
    **{"IAdd": "add", "IIncrement": "add", "ISub": "sub", "IDecrement": "sub"},
    **{"FAddEXT": "fadd", "FMinEXT": "fmin", "FMaxEXT": "fmax", "FlagTestAndSet": "exchange", "FlagClear": "store"},
    **dict.fromkeys(("CompareExchange", "CompareExchangeWeak"), "compare_exchange"),
}
_STORED_BY_ATOMICS = {"Store": 3, "Exchange": 3, "CompareExchange": 4, "CompareExchangeWeak": 4}
_BARRIERS = {"ControlBarrier": (), "ControlBarrierArriveINTEL": ("arrive",), "ControlBarrierWaitINTEL": ("wait",)}
_PROPERTIES = {"Volatile": "volatile", "VolatileTexel": "volatile", "Nontemporal": "nontemporal"}
_SECOND_RESULTS = {
    **{f"GLSL.std.450.{name}": 1 for name in ("Modf", "Frexp")},
    **{f"OpenCL.std.{name}": 1 for name in ("fract", "frexp", "lgamma_r", "modf", "sincos")},
    "OpenCL.std.remquo": 2,
}
_VECTOR_ACCESS = re.compile(r"OpenCL\.std\.v(load|store)(a?)(_half)?n?(_r)?")


def of_memory(site: Site, opcode: str | None) -> Detail | None:
    """`opcode` is its shared name. None for an instruction that names no memory."""
    name = site.name
    if name == "Load":
        return _load(site)
    if name == "Store":
        return _plain(site, _whole(site, 1, "write", site.operands[0].type)._replace(stored=0))
    if opcode == "memcpy":
        return _copy(site)
    if name.removeprefix("Atomic") in _UPDATES and name.startswith("Atomic"):
        return _atomic(site, name.removeprefix("Atomic"))
    if name in _BARRIERS or name == "MemoryBarrier":
        return _barrier(site)
    if opcode in ("sample", "image_read", "image_write"):
        return _texels(site)
    if name in _SECOND_RESULTS:
        return Detail(touches=(_whole(site, _SECOND_RESULTS[name], "write"),))
    if opcode == "interpolate":
        return Detail(touches=(_whole(site, 0, "read"),))
    if match := _VECTOR_ACCESS.fullmatch(name):
        return _vector(site, is_load=match[1] == "load", is_aligned=bool(match[2]), is_half=bool(match[3]))
    if opcode in ("matrix_load", "matrix_store"):
        return _by_wave(site, is_load=opcode == "matrix_load")
    if opcode == "async_copy":
        touches = Touch(1, "write", offset=None), Touch(2, "read", offset=None)
        return Detail(touches=touches, access_properties=("asynchronous", "collective"))
    if name.startswith("RayQuery"):
        return Detail(touches=(Touch(0, "read"), Touch(0, "write")))
    return None


def _whole(site: Site, address: int, kind: str, moved: Type | None = None, which: int = 0) -> Touch:
    """All that a pointer leads to; through an untyped one, a `moved`. `which` chooses among the memory operands."""
    target = pointee_in_place(site.operands[address].type) or moved
    layout = declared(target or site.declarations.types.opaque).layout
    # Vulkan's loosest layout aligns nothing beyond its scalars.
    align = target.align if target and "Kernel" in site.declarations.capabilities else layout.scalar_align
    return Touch(address, kind, layout.extent or UNKNOWN_SIZE, _stated_align(site, which) or align)


def _stated_align(site: Site, which: int) -> int:
    """The first memory operand stands for the second too, if there is none."""
    stated = []
    for kind, word in site.literals:
        if kind == "MemoryAccess":
            stated.append(0)
        elif kind == "LiteralInteger" and stated:
            stated[-1] = word
    return stated[min(which, len(stated) - 1)] if stated else 0


def _properties(site: Site) -> tuple[str, ...]:
    return tuple(
        {_PROPERTIES[each]: 0 for each in site.enumerants("MemoryAccess", "ImageOperands") if each in _PROPERTIES}
    )


def _plain(site: Site, *touches: Touch) -> Detail:
    # The column of a matrix that lies by rows has the other columns between its elements.
    targets = (declared(site.operands[touch.address].type).placed for touch in touches)
    has_gaps = any(each and each.kind is TypeKind.VECTOR for each in targets)
    return Detail(touches=touches, access_properties=_properties(site) + ("masked",) * has_gaps)


def _load(site: Site) -> Detail:
    is_handle = site.result and site.result.kind is TypeKind.HANDLE
    if is_handle and declared(site.operands[0].type).storage == "UniformConstant":
        # The variable stands for the image itself, and only an access to its texels touches it.
        return Detail(step=Step(0, None), touches=())
    return _plain(site, _whole(site, 0, "read", site.result))


def _copy(site: Site) -> Detail:
    moved = pointee_in_place(site.operands[0].type) or pointee_in_place(site.operands[1].type)
    touches = [_whole(site, 0, "write", moved), _whole(site, 1, "read", moved, which=1)]
    if site.name == "CopyMemorySized":
        touches = [
            Touch(at, each.kind, align=_stated_align(site, at) or 1, length=2) for at, each in enumerate(touches)
        ]
    return _plain(site, *touches)


def _atomic(site: Site, name: str) -> Detail:
    update, operands = _UPDATES[name], site.operands
    whole = _whole(site, 0, "read", site.result or operands[-1].type)
    read, write = whole, whole._replace(kind="write", stored=_STORED_BY_ATOMICS.get(name))
    semantics = operands[2].literal or 0
    ordering = next((word for bit, word in ORDERINGS.items() if semantics & bit), "relaxed")
    return Detail(
        touches={"load": (read,), "store": (write,)}.get(update, (read, write)),
        access_properties=("image",) if declared(operands[0].type).storage == "Image" else (),
        atomic=Atomic(update, ordering, SCOPES.get(operands[1].literal, "thread")),
    )


def _barrier(site: Site) -> Detail:
    fences = fences_of(site.operands[-2].literal, site.operands[-1].literal)
    if site.name == "MemoryBarrier":
        return Detail(touches=(), fences=fences)
    stages = {stage for entries in site.declarations.entry_points.values() for stage, _ in entries}
    if stages == {"TessellationControl"}:
        fences += (Fence("group", Space.OUTPUT),)
    meeting = SCOPES.get(site.operands[0].literal)
    return Detail(barrier=meeting, barrier_properties=_BARRIERS[site.name], fences=fences)


def _texels(site: Site) -> Detail:
    touch = Touch(0, "read", offset=None, space=Space.GLOBAL)
    if site.name == "ImageWrite":
        touch = touch._replace(kind="write", stored=2)
    return Detail(touches=(touch,), access_properties=("image", *_properties(site)))


def _vector(site: Site, is_load: bool, is_aligned: bool, is_half: bool) -> Detail:
    """OpenCL's `vloadn` and its kin, whose offset counts whole vectors."""
    moved = site.result if is_load and site.result else site.operands[0].type
    size, count = 2 if is_half else moved.scalar.size, moved.count or 1
    stride = size * (4 if is_aligned and count == 3 else count)
    index = 0 if is_load else 1
    touch = Touch(index + 1, "read", size * count, max(stride if is_aligned else size, 1), 0, (Index(index, stride),))
    return Detail(touches=(touch if is_load else touch._replace(kind="write", stored=None if is_half else 0),))


def _by_wave(site: Site, is_load: bool) -> Detail:
    """Which lane moves which bytes is the driver's choice."""
    moved = [site.result] if is_load else [each.type for each in site.operands[1:]]
    shares = [share for each in moved if each and (share := declared(each).share)]
    size = shares[0].each(shares[0].element.size) if shares else UNKNOWN_SIZE
    touch = Touch(0, "read" if is_load else "write", size, offset=None)
    return Detail(touches=(touch,), access_properties=("matrix",))
