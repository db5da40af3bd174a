"""What a machine instruction reads and writes, from its name and its memory operands."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from warplog.ir.details import UNKNOWN_SIZE, Atomic, Detail, Index, Touch
from warplog.ir.mir.machine import Addressing, Machine
from warplog.ir.mir.operands import Operand
from warplog.ir.types import Space

_MEMORY_OPERAND = re.compile(r"(?:^|, )\(")
_SIZE = re.compile(r"\((?:<([0-9]{1,9}) x )?([sp])([0-9]{1,9})>?\)")
_NUMBERED = re.compile(r", (align|addrspace) ([0-9]{1,12})")
_ORDERING = re.compile(r'(?:syncscope\("([^"]*)"\) )?\b(unordered|monotonic|acquire|release|acq_rel|seq_cst) ')
_STACK_OBJECTS = ("%stack.", "%fixed-stack.")
_KINDS = {"load": ("read",), "store": ("write",), "atomic": ("read", "write")}


class _Stated(NamedTuple):
    """By the memory operands."""

    size: int | None
    align: int
    space: Space | None


def describe_access(
    machine: Machine, addressing: Addressing, mnemonic: str, opcode: str, operands: Sequence[Operand], memory: str
) -> Detail | None:
    """`operands` are those that it reads. None if they do not fit its name."""
    address = _address(addressing, operands)
    if address is None:
        return None
    starts = [0, *accumulate(len(each.values) for each in operands)]
    stated = _stated(machine, memory)
    size = UNKNOWN_SIZE if addressing.is_image else stated.size or machine.access_bytes(mnemonic) or UNKNOWN_SIZE
    touch = Touch(starts[address], "", size, stated.align, None, space=stated.space or addressing.space)
    # A value is a whole register, so an operand that is only a part of one has no value to be displaced from.
    if address == addressing.address and addressing.offsets is not None and not operands[address].is_part:
        added = [operands[at].values if at < len(operands) else () for at in addressing.offsets]
        if all(len(values) == 1 and values[0].literal is not None for values in added):
            touch = touch._replace(offset=0, indices=tuple(Index(starts[at], 1) for at in addressing.offsets))
    data = operands[addressing.data] if addressing.data is not None and addressing.data < len(operands) else None
    is_whole = opcode == "store" and data and len(data.values) == 1 and not data.is_part
    stored = starts[addressing.data or 0] if is_whole else None
    properties = (*addressing.properties, *(("volatile",) if re.search(r"[( ]volatile ", memory) else ()))
    return Detail(
        touches=tuple(touch._replace(kind=kind, stored=stored) for kind in _KINDS[opcode]),
        access_properties=properties,
        atomic=_atomic(machine, mnemonic, opcode, memory),
    )


def _address(addressing: Addressing, operands: Sequence[Operand]) -> int | None:
    """A stack object says more than the descriptor of all scratch memory does."""
    firsts = {at: each.values[0] for at, each in enumerate(operands) if each.values}
    for at, value in firsts.items():
        if value.name.startswith(_STACK_OBJECTS) and at != addressing.data:
            return at
    if addressing.address is None:
        return next((at for at, value in firsts.items() if value.bank == "scalar"), None)
    return addressing.address if addressing.address in firsts else None


def _stated(machine: Machine, memory: str) -> _Stated:
    """Several memory operands may be parts of the access, or alternatives to each other."""
    parts = [_one_stated(machine, each) for each in _MEMORY_OPERAND.split(memory)[1:]]
    if len(parts) == 1:
        return parts[0]
    spaces = {each.space for each in parts}
    return _Stated(None, min((each.align for each in parts), default=1), spaces.pop() if len(spaces) == 1 else None)


def _one_stated(machine: Machine, text: str) -> _Stated:
    numbers = {name: int(digits) for name, digits in _NUMBERED.findall(text)}
    size = None
    if shape := _SIZE.search(text):
        bits = int(shape[3]) if shape[2] == "s" else machine.pointer_bits(int(shape[3]))
        size = -(-int(shape[1] or 1) * bits // 8)
    # LLVM leaves out an alignment that equals the size.
    return _Stated(
        size, numbers.get("align", size and size & -size) or 1, machine.spaces.get(numbers.get("addrspace", 0))
    )


def _atomic(machine: Machine, mnemonic: str, opcode: str, memory: str) -> Atomic | None:
    stated = _ORDERING.search(memory)
    if not stated and opcode != "atomic":
        return None
    update = machine.atomic_update(mnemonic) if opcode == "atomic" else opcode
    if not stated:
        return Atomic(update, "relaxed", "thread")
    ordering = "relaxed" if stated[2] in ("unordered", "monotonic") else stated[2]
    return Atomic(update, ordering, machine.scopes.get((stated[1] or "").removesuffix("one-as").rstrip("-"), "thread"))
