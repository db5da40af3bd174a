"""All that the detail of an instruction is made from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from warplog.ir.model import Value
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.grammar import enumerant
from warplog.ir.types import Type


class Site(NamedTuple):
    declarations: Declarations
    name: str
    """Without `Op`; or that of an extended instruction, behind its set's."""
    operands: Sequence[Value]
    """In the model's order."""
    result: Type | None = None
    literals: Sequence[tuple[str, int]] = ()
    """The operands that are no ids, each with its kind."""
    decorations: Mapping[str, str] = {}

    @property
    def is_untyped(self) -> bool:
        """Whether the first operand is a type, which stands in for that of a pointer's target."""
        return self.name.startswith("Untyped")

    def enumerants(self, *kinds: str) -> list[str]:
        """By name, with the bits of a mask apart."""
        return [name for kind, word in self.literals if kind in kinds for name in enumerant(kind, word).split("|")]
