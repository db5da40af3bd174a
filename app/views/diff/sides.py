"""One side of a comparison: its files, and the figures of their functions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from warplog.corpus.status import FileStatus, own_instructions
from warplog.errors import RunError, unknown
from warplog.ir.formats import FORMATS
from warplog.ir.vocabulary import BANKS
from warplog.results.analysis import Analysis
from warplog.results.columns import KEY, numbers
from warplog.results.names import entity_of, own_columns

ESTIMATES = (*BANKS, "instructions")
RESOURCES = {"allocated": "vector", "scratch": "scratch_bytes"}
"""The measures that only a compiler gives, with their names in `allocation`."""
OCCUPANCY = "occupancy"
OF_KERNELS = (*RESOURCES, OCCUPANCY)
MEASURES = (*ESTIMATES, *OF_KERNELS)

Place = tuple[str, str]
"""A file and a function."""


@dataclass
class Figures:
    """Of one function."""

    is_kernel: bool = False
    amounts: dict[str, float] = field(default_factory=dict)
    source: str = ""
    """Of its allocation. With none, its occupancy is estimated."""
    lack: str = ""
    """Why it has no allocation."""
    estimated_spills: int | None = None
    """Registers. None where it has an allocation, or is from a baseline."""


@dataclass
class Side:
    files: Sequence[FileStatus]
    functions: dict[Place, Figures]
    assumed: Sequence[dict[str, Any]] = ()
    """The rows of `assumption` that bear on occupancy."""


def side_of(analysis: Analysis, files: Sequence[FileStatus], measures: Sequence[str]) -> Side:
    """Nothing is derived or compiled that `measures` do not need."""
    if len(files) < len(analysis.files):
        analysis = replace(analysis, chosen_files=frozenset(each.file for each in files))
    own = {each.name for each in analysis.rules.own()}
    shipped = {name for name in measures if name in MEASURES and name not in own}
    relations = {name: _column_of(analysis, name) for name in measures if name not in shipped}
    side = Side(files, {_place(row): Figures() for row in analysis.functions().to_pylist()})

    def rows(relation: str) -> list[tuple[Figures, dict[str, Any]]]:
        return [(side.functions[_place(row)], row) for row in analysis.shipped(relation).to_pylist()]

    for figures, _ in rows("kernel"):
        figures.is_kernel = True
    for figures, row in rows("function_pressure") if shipped.intersection(BANKS) else ():
        figures.amounts[row["bank"]] = row["peak"]
    for place, size in _sizes(analysis).items() if "instructions" in shipped else ():
        side.functions.get(place, Figures()).amounts["instructions"] = size
    if shipped.intersection(OF_KERNELS):
        names = {resource: name for name, resource in RESOURCES.items()}
        for figures, row in rows("allocation"):
            figures.amounts |= {names[row["resource"]]: row["amount"]} if row["resource"] in names else {}
        for figures, row in rows("allocation_source"):
            figures.source = row["source"]
        for figures, row in rows("target"):
            figures.lack = _lack(analysis, row)
        for figures, row in rows("allocation_problem"):
            figures.lack = row["reason"].removeprefix("its registers are estimated, since ")
    if "scratch" in shipped:
        for figures, _ in rows("kernel"):
            figures.estimated_spills = None if figures.source else 0
        for figures, row in rows("spills"):
            if figures.estimated_spills is not None:
                figures.estimated_spills = row["registers"]
    if OCCUPANCY in shipped:
        for figures, row in rows("occupancy"):
            figures.amounts |= {OCCUPANCY: row["waves"]} if figures.is_kernel else {}
        side.assumed = [
            row for figures, row in rows("assumption") if figures.is_kernel and "occupancy" in row["reason"]
        ]
    for name, column in relations.items():
        found: dict[Place, float] = {}
        for row in analysis.table(name).to_pylist():
            if not math.isfinite(row[column]):
                continue
            if found.setdefault(_place(row), row[column]) != row[column]:
                raise RunError(f"{row['file']}: '{name}' has several rows for {row['function']}, so it is no measure")
        for place, figures in side.functions.items():
            figures.amounts.pop(name, None)
            figures.amounts |= {name: found[place]} if place in found else {}
    return side


def _place(row: Mapping[str, Any]) -> Place:
    return row["file"], row["function"]


def _lack(analysis: Analysis, target: Mapping[str, Any]) -> str:
    if not FORMATS[str(analysis.done[target["file"]].format)].is_compiled:
        return "only LLVM IR and PTX are compiled"
    if not target["processor"]:
        return "it names no processor; give --target"
    return "no compiler for its target is known" if analysis.corpus.measures else "--no-measure was given"


def _column_of(analysis: Analysis, name: str) -> str:
    """The one that has a relation's figure."""
    relations = analysis.rules.visible()
    if name not in relations:
        raise unknown("measure", name, [*MEASURES, *(each.name for each in analysis.rules.own())])
    columns = relations[name].columns
    amounts = [each for each in columns if each.kind in ("number", "unsigned", "float") and not entity_of(each)]
    if len(columns) != 2 or len(amounts) != 1 or "Function" not in map(entity_of, columns):
        raise RunError(f"'{name}' is no measure: its columns must be a Function and a number")
    return next(shown for shown, at in own_columns(relations[name]).items() if columns[at] is amounts[0])


def _sizes(analysis: Analysis) -> dict[Place, int]:
    sizes: dict[Place, int] = {}
    for batch in analysis.corpus.batches(analysis.done, analysis.rules):
        is_own, applied = own_instructions(batch.facts), batch.facts["instruction_operation"]
        keys, instructions = numbers(applied, KEY)[is_own], numbers(applied, "instruction")[is_own]
        owners = batch.names.owners("Instruction", keys, instructions)
        counts = (
            pa.table({"key": pa.array(keys), "function": pa.array(owners)})
            .group_by(["key", "function"])
            .aggregate([("key", "count")])
        )
        keys, functions = numbers(counts, "key"), numbers(counts, "function")
        places = zip(
            (batch.files[key] for key in keys), batch.names.of("Function", keys, functions).to_pylist(), strict=True
        )
        sizes.update(zip(places, numbers(counts, "key_count").tolist(), strict=True))
    return sizes
