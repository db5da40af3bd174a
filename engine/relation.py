"""What a checked program says about one relation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from warplog.engine.source import Location

if TYPE_CHECKING:
    from warplog.engine.core import Rule
    from warplog.engine.language.syntax import Directive
    from warplog.engine.language.types import Type


@dataclass(frozen=True)
class Column:
    name: str
    declared: Type = field(repr=False, compare=False)
    type: str
    kind: str
    """`number`, `unsigned`, `float`, `symbol`, `record` or `adt`."""
    lineage: tuple[str, ...]
    """The type, then what it is an alias or a subtype of."""
    base_lineage: tuple[str, ...]
    """The same, less the types that a later layer declared: a user's own `Block` is not the base's."""

    @classmethod
    def of(cls, name: str, type: Type) -> Column:
        lineage = type.lineage()
        base = tuple(ancestor.name for ancestor in lineage if ancestor.layer == 0)
        return cls(name, type, type.name, type.kind, tuple(ancestor.name for ancestor in lineage), base)


@dataclass(eq=False)
class Relation:
    name: str
    columns: tuple[Column, ...]
    doc: str
    location: Location
    layer: int
    depends_on: tuple[str, ...] = ()
    """The names of the relations that its rules read."""
    qualifiers: frozenset[str] = frozenset()
    choice: tuple[tuple[str, ...], ...] = ()
    directives: tuple[Directive, ...] = field(default=(), repr=False)
    rules: Sequence[Rule] = field(default=(), repr=False)
    subsumptions: tuple[Rule, ...] = field(default=(), repr=False)
    reads: tuple[str, ...] = field(default=(), repr=False)
    """`depends_on` as ids."""
    solver: str = ""
    """The Python function that finds its rows from those of `reads`."""

    @cached_property
    def id(self) -> str:
        """Unlike the name, unique among all layers."""
        return f"{self.name}@{self.layer}" if self.layer else self.name

    @cached_property
    def is_input(self) -> bool:
        return not self.solver and any(directive.action == "input" for directive in self.directives)

    @property
    def is_output(self) -> bool:
        return any(directive.action == "output" for directive in self.directives)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(f'{column.name}: {column.type}' for column in self.columns)})"


def listed(relations: Sequence[Relation], most: int = 6) -> str:
    """Their names, for a message."""
    names = ", ".join(f"'{relation.name}'" for relation in relations[:most])
    return f"{names} and {len(relations) - most} more" if len(relations) > most else names
