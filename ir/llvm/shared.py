"""Which variables in shared memory each function names."""

import re
from collections.abc import Iterator, Mapping

from warplog.ir.details import UNKNOWN_SIZE
from warplog.ir.llvm.outline import Outline
from warplog.ir.llvm.tokens import NAME, Tokens
from warplog.ir.model import Function, Value

_VARIABLE = re.compile(rf"\n(@{NAME}) = [^\n\"]*?addrspace\(3\) (?:externally_initialized )?(?:global|constant) (.*)")
_GLOBAL = re.compile(f"@{NAME}")
_LARGEST = 2**40


def shared_variables(constants: Mapping[Function, set[Value]], outline: Outline) -> Iterator[tuple[Function, str, int]]:
    """The rows of `shared_variable`, from the operands of each function that are not local."""
    sizes = {name: _size(rest, outline) for gap in outline.gaps for name, rest in _VARIABLE.findall(gap)}
    for function, operands in constants.items() if sizes else ():
        for name in sorted(sizes.keys() & _GLOBAL.findall(" ".join(each.name for each in operands))):
            yield function, name, sizes[name]


def _size(definition: str, outline: Outline) -> int:
    type_ = outline.types.read(Tokens(definition))
    return min(type_.size, _LARGEST) if type_.size > 0 or type_.name.startswith("[0 x") else UNKNOWN_SIZE
