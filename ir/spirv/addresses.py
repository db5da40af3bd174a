"""How far one address lies from the one that it is made of."""

from typing import NamedTuple

from warplog.ir.details import Index, Step
from warplog.ir.spirv.site import Site
from warplog.ir.spirv.types import declared, fixed_size, pointee_in_place
from warplog.ir.types import Type, TypeKind

_TYPED_CHAINS = ("AccessChain", "InBoundsAccessChain", "PtrAccessChain", "InBoundsPtrAccessChain")
CHAINS = frozenset({*_TYPED_CHAINS, *(f"Untyped{name}KHR" for name in _TYPED_CHAINS), "RawAccessChainNV"})


class Way(NamedTuple):
    step: Step
    target: Type | None = None
    """What the address leads to, as it lies there."""


def follow(site: Site) -> Way:
    """Of an access chain, or of a copy of a pointer."""
    operands, base = site.operands, int(site.is_untyped)
    if site.name == "RawAccessChainNV":
        stride = operands[1].literal
        return Way(Step(0, None) if stride is None else Step(0, 0, (Index(2, stride), Index(3, 1))))
    pointer = operands[base].type
    target, stride = pointee_in_place(pointer), declared(pointer).layout.stride
    if site.is_untyped:
        named = site.declarations.types.get(operands[0].native)  # type: ignore[call-overload]
        if not (named and target and declared(named).words == declared(target).words):
            target = named
        stride = stride or fixed_size(target)
    # Operand 1 of a typed chain steps over whole objects. Where SPIR-V has no such index, the model has a 0.
    steps_over = "Ptr" in site.name
    strides: dict[int, int | None] = {base + 1: stride} if steps_over else {}
    offset: int | None = 0
    for position in range(2 + base * steps_over, len(operands)):
        if target is None:
            return Way(Step(base, None))
        layout, literal = declared(target).layout, operands[position].literal
        if target.kind is not TypeKind.STRUCT:
            strides[position], target = layout.stride, target.element
        elif literal is not None and 0 <= literal < len(target.fields):
            more = layout.offsets[literal]
            offset, target = None if offset is None or more is None else offset + more, target.fields[literal]
        else:
            return Way(Step(base, None))
    if offset is None or any(size is None and operands[at].literal != 0 for at, size in strides.items()):
        return Way(Step(base, None), target)
    return Way(Step(base, offset, tuple(Index(at, size) for at, size in strides.items() if size)), target)
