"""The shipped rules with a user's rules and input tables laid over them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from warplog.engine import Location, Program, Relation, Source
from warplog.errors import RunError, unknown
from warplog.files import StrPath, as_text, path_list
from warplog.rulebook import library
from warplog.rules import DIRECTORY

if TYPE_CHECKING:
    from warplog.rulebook.input_tables import InputTable
    from warplog.rulebook.sheets import Sheets

# What `analyze` evaluates and stores, beside the outputs of the user's rules.
FIXED_SET = (
    "live_in",
    "live_out",
    "idom",
    "loop_contains",
    "region",
    "region_contains",
    "region_live_out",
    "divergent",
    "block_pressure",
    "loop_pressure",
    "function_pressure",
    "register_live_in",
    "assumption",
)
# A table that names no entity is copied for each file of a batch, up to this many rows in all.
MOST_COPIED_ROWS = 2_000_000
_MOST_LOAD = 4


@dataclass(frozen=True, eq=False)
class Ruleset:
    base: Program
    """The shipped rules."""
    program: Program
    """`base` with the user's layers."""
    sources: tuple[Source, ...] = ()
    """The user's files as they were given, without what they include."""
    inputs: Mapping[str, InputTable] = field(default_factory=dict)
    """The rows of the user's input relations, in the input's names."""
    as_stored: Program | None = None
    """The first layers of `program`, if they are those that a run stored."""
    requested: tuple[str, ...] = ()
    """The relations that a user wants stored, beside the fixed set and the outputs."""

    @classmethod
    def shipped(cls) -> Ruleset:
        return cls(library.shipped(), library.shipped())

    def extended(self, sources: Iterable[Source], inputs: Sheets | None = None) -> Ruleset:
        """Mistakes in the rules or the tables are raised here. A table replaces an earlier one of its name."""
        layer = tuple(sources)
        rules = replace(self, program=library.with_rules(self.program, layer), sources=self.sources + layer)
        declared = {relation.name: relation for relation in rules.own() if relation.is_input}
        tables = dict(self.inputs)
        for name, sheets in (inputs or {}).items():
            from warplog.rulebook.input_tables import InputTable

            if name not in declared:
                raise RunError(f"{unknown('input relation', name, declared)} (rules declare one with .decl and .input)")
            tables[name] = InputTable.given(declared[name], sheets)
        return replace(rules, inputs=tables)

    def over(self, files: Sequence[str]) -> Ruleset:
        """For a run of these files, among which an input's `file` column chooses."""
        return replace(self, inputs={name: replace(table, files=files) for name, table in self.inputs.items()})

    @property
    def files_per_batch(self) -> int:
        return max(1, MOST_COPIED_ROWS // (1 + sum(table.rows_in_every_file for table in self.inputs.values())))

    def is_as_stored(self, name: str) -> bool:
        """Whether all the rules and inputs behind a stored result are still those that it was derived from."""
        if not self.as_stored:
            return False
        stored = self.as_stored.definitions
        return all(
            each.id in stored
            and (len(each.rules), len(each.subsumptions))
            == (len(stored[each.id].rules), len(stored[each.id].subsumptions))
            and not (each.layer and each.is_input and each.name in self.inputs and not self.inputs[each.name].is_stored)
            for each in self.program.behind([self.program.relations[name].id] if name in self.program.relations else [])
        )

    def visible(self) -> dict[str, Relation]:
        """What a user can ask for: the public shipped relations, and all of their own."""
        public = {name: self.program.definitions[name] for name in library.public_names(self.base)}
        return public | {relation.name: relation for relation in self.own()}

    def own(self) -> list[Relation]:
        return [relation for relation in self.program.relations.values() if relation.layer]

    def outputs(self) -> list[Relation]:
        """What the user's rules mark with `.output`. Where they mark nothing, all that they derive."""
        marked = [
            relation
            for relation in self.visible().values()
            if relation.is_output
            and (relation.layer or relation.directives != self.base.definitions[relation.id].directives)
        ]
        return marked or [relation for relation in self.own() if not relation.is_input]

    def results(self) -> list[Relation]:
        visible = self.visible()
        named = (visible[name] for name in (*FIXED_SET, *self.requested) if name in visible)
        return list(dict.fromkeys([*named, *self.outputs()]))

    def storing(self, names: Iterable[str], earlier: Iterable[str] = ()) -> Ruleset:
        """Of the `earlier` ones, those that these rules lack are dropped."""
        visible = self.visible()
        requested = {*names, *(name for name in earlier if name in visible)}
        for name in sorted(requested - visible.keys()):
            raise unknown("relation", name, visible)
        rules = replace(self, requested=tuple(sorted(requested)))
        rules.require_inputs(rules.results())
        return rules

    def reads_allocation(self, relation: Relation) -> bool:
        return any(each.name == "allocation" and not each.layer for each in self.inputs_behind([relation]))

    def load(self, relations: Iterable[Relation]) -> int:
        """About how many times the memory of the fixed set they take. Smaller batches than that allows cost time."""
        usual = len(self.base.behind(FIXED_SET))
        return min(max(len(self.program.behind(each.id for each in relations)) // usual, 1), _MOST_LOAD)

    def inputs_behind(self, relations: Iterable[Relation]) -> list[Relation]:
        """The input relations that `relations` depend on."""
        return [each for each in self.program.behind(each.id for each in relations) if each.is_input]

    def require_inputs(self, relations: Iterable[Relation]) -> None:
        """An input that nothing fills must not pass for an empty one. One named after a public fact takes its rows."""
        facts = [name for name in library.public_names(self.base) if self.base.definitions[name].is_input]
        for needed in self.inputs_behind(relations):
            table = self.inputs.get(needed.name)
            # Later rules may have declared another input of this name.
            is_filled = table.relation.columns == needed.columns if table else needed.name in facts
            if needed.layer and not is_filled:
                raise RunError(
                    f"{needed.location}: nothing fills the input relation '{needed.name}'; "
                    f"give --input {needed.name}=FILE.csv, or inputs= in Python"
                )


def place_of(location: Location) -> str:
    """`FILE:LINE`, with a shipped file as `rules/NAME.dl`, wherever it is installed."""
    path = location.source.path
    is_shipped = path and path.resolve().is_relative_to(DIRECTORY.resolve())
    file = f"rules/{path.resolve().relative_to(DIRECTORY.resolve())}" if path and is_shipped else as_text(location.file)
    return f"{file}:{location.line}"


def read_sources(paths: StrPath | Iterable[StrPath] | None) -> list[Source]:
    return [Source.read(path) for path in dict.fromkeys(path_list(paths or ()))]
