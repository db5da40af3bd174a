"""A parsed and checked program, and layers of users' rules on top of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from warplog.engine.diagnostics import Diagnostic
from warplog.engine.errors import EngineError, suggestion
from warplog.engine.relation import Relation
from warplog.engine.source import Source
from warplog.engine.strata import strata

if TYPE_CHECKING:
    from warplog.engine.core import Rule
    from warplog.engine.language.components import Scope, Template
    from warplog.engine.language.syntax import Clause, Pragma
    from warplog.engine.language.types import Branch, Type


@dataclass
class Layer:
    """The text of one `load` or `extend`, and what names mean in it."""

    sources: tuple[Source, ...] = ()
    relations: dict[str, str] = field(default_factory=dict)
    """Ids by name."""
    types: dict[str, Type] = field(default_factory=dict)
    branches: dict[str, Branch] = field(default_factory=dict)
    templates: dict[str, Template] = field(default_factory=dict)
    clauses: Sequence[tuple[Clause, Scope]] = ()
    macros: dict[str, list[Rule]] = field(default_factory=dict)
    """The rules of the inline relations that cannot be computed on their own."""
    pragmas: list[Pragma] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Program:
    relations: Mapping[str, Relation]
    """By name, as the last layer sees them."""
    warnings: tuple[Diagnostic, ...]
    """Those of the last layer."""
    digest: str
    definitions: Mapping[str, Relation]
    """The relations of all layers, by id."""
    unsupported: Mapping[str, tuple[Diagnostic, ...]]
    """By relation id, the constructs that only Soufflé can evaluate."""
    extended: frozenset[str]
    """The base relations to which a later layer added rules."""
    layers: tuple[Layer, ...]
    include_dirs: tuple[Path, ...]
    once: frozenset[Path]
    loader: Callable[[], Program] | None = field(default=None, init=False)
    """Gives this very program in any process, and so can travel in its place."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        return (self.loader, ()) if self.loader else super().__reduce_ex__(protocol)

    def behind(self, ids: Iterable[str], is_leaf: Callable[[Relation], bool] = lambda _: False) -> list[Relation]:
        """These relations and all that they depend on, in the order of evaluation. What a leaf reads is left out."""
        relations = self.definitions
        order = strata(ids, lambda id: () if is_leaf(relations[id]) else relations[id].reads)
        return [relations[id] for stratum in order for id in stratum]

    def relation(self, name: str, *, base: bool = False) -> Relation:
        """The relation that the last layer calls `name`, or else the base's. With `base`, the base's even if hidden."""
        found = (None if base else self.relations.get(name)) or self.definitions.get(name)
        if found is None:
            raise EngineError(f"unknown relation '{name}'{suggestion(name, self.relations)}")
        return found
