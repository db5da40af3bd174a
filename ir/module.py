"""One file's functions, and what writes them back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from warplog.ir.built.kernel import Built
from warplog.ir.dialect import Dialect
from warplog.ir.model import Entity, Function

if TYPE_CHECKING:
    from warplog.ir.listing import Listing

Row = tuple[Entity | int | str, ...]


class Writer(Dialect, Protocol):
    def write(self, module: Module) -> bytes:
        """The module in its own format. Raises `IRError` rather than return an invalid one."""


@dataclass(eq=False, slots=True)
class Module:
    path: str
    format: str
    """Its name in `FORMATS`."""
    functions: list[Function]
    dialect: Writer | None = None
    """Builds and writes instructions. None for a format that is only read."""
    notes: dict[str, list[Row]] = field(default_factory=dict)
    """Rows of the facts that only this format has, by relation. Rows about entities since removed are ignored."""
    listing: Listing | None = None
    """Of a module that was read only for its facts. Its blocks then have no `instructions`."""
    built: Built = field(default_factory=Built)
    """What a binary says of its kernels, as they were read."""
