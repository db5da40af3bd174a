"""Calls of functions outside the module, such as `vprintf` and OpenCL's, by the tables that LLVM IR is read with."""

from collections.abc import Sequence
from dataclasses import replace

from warplog.ir.details import Detail
from warplog.ir.llvm import callees
from warplog.ir.model import Instruction
from warplog.ir.operations import Effect, Operation
from warplog.ir.ptx.types import VOID, pointer
from warplog.ir.types import Space, TypeKind


def described(call: Instruction, literals: Sequence[int | None], address_bits: int) -> Operation:
    """A call widens short integers and passes vectors as bytes, so the opcodes of arithmetic do not fit it."""
    operation = call.operation
    known = callees.find(operation.callee or "")
    if not known or known.opcode in ("vector_load", "vector_store"):
        return operation
    arguments = []
    for value, literal in zip(call.operands, literals, strict=True):
        may_point = value.type.kind is TypeKind.INT and value.type.bits == address_bits and literal is None
        arguments.append(callees.Argument(pointer(Space.GENERIC, address_bits) if may_point else value.type, literal))
    detail = known.detail(callees.Site(arguments, call.results[0].type if call.results else VOID))
    if detail is None or any(max(each.address, each.stored or 0) >= len(arguments) for each in detail.touches or ()):
        return operation
    if not (detail.touches or detail.barrier or detail.fences or detail.builtins or detail.opcode in ("print", "trap")):
        detail = Detail(touches=())
    return replace(
        operation, effects=operation.effects | ({Effect.BARRIER} if detail.barrier else set()), detail=detail
    )
