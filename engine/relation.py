"""What a checked program says about one relation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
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
    base_lineage: tuple[str, ...]
    """The type, then what it is an alias or a subtype of, if the base declared them: a user's `Block` is another."""

    @staticmethod
    @lru_cache(maxsize=4096)  # Relations that share their columns load faster.
    def of(name: str, type: Type) -> Column:
        base = tuple(ancestor.name for ancestor in type.lineage() if ancestor.layer == 0)
        return Column(name, type, type.name, type.kind, base)


@dataclass(eq=False)
class Relation:
    name: str
    columns: tuple[Column, ...]
    doc: str
    location: Location
    layer: int
    qualifiers: frozenset[str] = frozenset()
    choice: tuple[tuple[str, ...], ...] = ()
    directives: tuple[Directive, ...] = field(default=(), repr=False)
    rules: Sequence[Rule] = field(default=(), repr=False)
    subsumptions: tuple[Rule, ...] = field(default=(), repr=False)
    reads: tuple[str, ...] = field(default=(), repr=False)
    """The ids of the relations that its rules read."""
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
