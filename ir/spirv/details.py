"""What an instruction means to the analyses: its name, arithmetic, address step and accesses."""

from warplog.ir.details import NO_DETAIL, Detail, Step
from warplog.ir.spirv.accesses import of_memory
from warplog.ir.spirv.addresses import CHAINS, follow
from warplog.ir.spirv.opcodes import shared_name
from warplog.ir.spirv.site import Site
from warplog.ir.spirv.types import declared
from warplog.ir.types import Type, TypeKind

_FLAGS = {
    "NoSignedWrap": "nsw",
    "NoUnsignedWrap": "nuw",
    "NotNaN": "nnan",
    "NotInf": "ninf",
    "NSZ": "nsz",
    "AllowRecip": "arcp",
    "AllowContract": "contract",
    "AllowReassoc": "reassoc",
}
_STEPS = {
    **dict.fromkeys(("SampledImage", "Image", "GenericCastToPtrExplicit"), Step()),
    "ImageTexelPointer": Step(0, None),
}
# Their effects keep them in place, but they reach none of the program's memory.
_TOUCH_NOTHING = frozenset(
    """lifetime prefetch print clock demote assume wait image_query Kill TerminateInvocation IgnoreIntersectionKHR
    TerminateRayKHR IsHelperInvocationEXT SetMeshOutputsEXT BeginInvocationInterlockEXT EndInvocationInterlockEXT
    CooperativeMatrixMulAddKHR CooperativeMatrixMulAddNV""".split()
)
_BY_OPERANDS = ("Atomic", "Group", "ControlBarrier", "MemoryBarrier", "CopyMemory", "CooperativeMatrix")
# By the order of the matrix, through cofactors.
_SQUARE_FLOPS = {"determinant": {2: 3, 3: 14, 4: 47}, "inverse": {2: 8, 3: 42, 4: 144}}


def depends_on_operands(site: Site) -> bool:
    """Whether the detail needs more of the operands than the type of the first: other types, or constants."""
    if site.name == "Store":
        return declared(site.operands[1].type).pointee is None
    writes_second_result = "." in site.name and any(each.type.space for each in site.operands[1:])
    return (
        _follows_pointer(site) or writes_second_result or (bool(site.operands) and site.name.startswith(_BY_OPERANDS))
    )


def describe(site: Site) -> Detail:
    if _follows_pointer(site):
        return Detail(flags=("inbounds",) if "InBounds" in site.name else (), step=follow(site).step)
    opcode = shared_name(site)
    detail = of_memory(site, opcode) or NO_DETAIL
    touches_nothing = opcode in _TOUCH_NOTHING or site.name in _TOUCH_NOTHING or site.name.startswith("NonSemantic.")
    made = detail._replace(
        opcode=opcode,
        flops=_flops(site, opcode),
        flags=_flags(site, opcode),
        step=_STEPS.get(site.name, detail.step),
        touches=() if touches_nothing else detail.touches,
    )
    return NO_DETAIL if made == NO_DETAIL else made


def _follows_pointer(site: Site) -> bool:
    return site.name in CHAINS or (site.name == "CopyObject" and site.operands[0].type.kind is TypeKind.POINTER)


def _flags(site: Site, opcode: str | None) -> tuple[str, ...]:
    said = site.decorations and (*site.decorations, *site.decorations.get("FPFastMathMode", "").split("|"))
    flags = [_FLAGS[each] for each in said if each in _FLAGS]
    if opcode == "derivative" or site.name.endswith(("ImplicitLod", "ImageQueryLod")):
        flags.append("derivatives")
    return tuple(flags)


def _scalars(type_: Type) -> int:
    """Of a vector or a matrix."""
    return type_.count * (type_.element.count or 1) if type_.element else 1


def _flops(site: Site, opcode: str | None) -> int | None:
    """Only where matrices are involved: the rules count the rest."""
    if not site.result or not site.operands:
        return None
    first = site.operands[0].type
    if share := declared(site.result).share:
        if share.element.kind is not TypeKind.FLOAT:
            return None
        if opcode == "matrix_multiply":
            left = declared(first).share
            return share.each(2 * left.columns) if left else None
        return share.each(1) if site.name in ("FAdd", "FSub", "FMul", "FDiv", "MatrixTimesScalar") else None
    if opcode in ("matrix_times_scalar", "outer_product"):
        return _scalars(site.result)
    if opcode in ("vector_times_matrix", "matrix_times_vector", "matrix_times_matrix"):
        return _scalars(site.result) * (2 * first.count - 1)
    return _SQUARE_FLOPS.get(opcode or "", {}).get(first.count)
