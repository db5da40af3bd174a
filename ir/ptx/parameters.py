"""Which parameters are values, and which lie in memory."""

from collections.abc import Iterator

from warplog.ir.ptx.mnemonics import Mnemonic, parts_of
from warplog.ir.ptx.syntax import Address, Definition, Operand, Repeat, Statement, Variable
from warplog.ir.ptx.types import BITS, type_of

_LARGEST_VALUE = 16


def parameter_address(mnemonic: Mnemonic, operands: list[Operand]) -> Address | None:
    """Of an `ld.param` or `st.param`."""
    if mnemonic.spaces != ("param",) or mnemonic.head not in ("ld", "st") or len(operands) != 2:
        return None
    address = operands[mnemonic.head == "ld"]
    return address if isinstance(address, Address) and len(mnemonic.types) == 1 else None


def in_memory(definition: Definition) -> Iterator[Variable]:
    """The scalars that it takes the address of or reaches in part, and the structs that it is given by address.

    A device function gets a small struct as a value, unless it may hold a pointer, which is followed better in memory.
    """
    structs = (each for each in definition.parameters if isinstance(each, Variable) and each.count is not None)
    yield from (each for each in structs if definition.is_kernel or not 0 < type_of(each).size <= _LARGEST_VALUE)
    items = dict.fromkeys(each.pattern if type(each) is Repeat else each for each in definition.body)
    for statement in (each for each in items if isinstance(each, Statement)):
        for operand in statement.operands:
            named = operand.base if isinstance(operand, Address) else operand
            if isinstance(named, Variable) and named.space == "param" and not _is_plain(statement, operand, named):
                yield named


def _is_plain(statement: Statement, operand: Operand, parameter: Variable) -> bool:
    mnemonic = parts_of(statement.mnemonic)
    if not (address := parameter_address(mnemonic, statement.operands)) or address is not operand:
        return False
    if parameter.count is not None:
        return BITS[mnemonic.types[0]] < 64
    return not address.offset and mnemonic.lanes == 1 and BITS[mnemonic.types[0]] <= BITS[parameter.type]
