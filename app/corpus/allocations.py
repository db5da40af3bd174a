"""The facts about what a compiler allocated."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from warplog.extract.tables import TableBuilder
from warplog.ir import Module
from warplog.ir.built.kernel import Built
from warplog.reading import ReadingOptions

FACTS = ("allocation", "allocation_source", "allocation_problem", "compiler_report")
_RESOURCES = ("vector", "accumulator", "scalar", "scratch_bytes", "shared_bytes")
_FIGURES = ("spilled_vector", "claimed_vector")

Rows = dict[str, list[Any]]


def allocation_rows(module: Module, built: Built) -> Rows:
    """Of each of `FACTS`."""
    rows: Rows = {name: [] for name in FACTS}
    if not built.kernels and not built.problems:
        return rows
    numbers = {function.name: number for number, function in enumerate(module.functions)}
    rows["allocation_problem"] = [(numbers[name], reason) for name, reason in built.problems]
    for number, function in enumerate(module.functions):
        if kernel := built.kernels.get(function.name):
            said = vars(kernel) | {"shared_bytes": kernel.shared_bytes + (function.launch.shared_bytes or 0)}
            rows["allocation"] += [(number, name, said[name]) for name in _RESOURCES if said[name] is not None]
            rows["compiler_report"] += [(number, name, said[name]) for name in _FIGURES if said[name] is not None]
            rows["compiler_report"] += [(number, "dynamic_stack", 1)] * kernel.dynamic_stack
            rows["allocation_source"].append((number, built.source))
    return rows


def measured_rows(data: bytes, path: str, options: ReadingOptions) -> Rows:
    """The same, by compiling where no binary has them."""
    from warplog.corpus.measuring import measure

    module = options.module(data, path)
    return allocation_rows(module, measure(module, data))


def can_compile_for(architecture: str, processor: str) -> bool:
    return architecture in ("amdgcn", "nvptx64") and processor != ""


def lacking(facts: Mapping[str, pa.Table]) -> list[int]:
    """The kernels of a file's facts that have no allocation, though they name a processor to compile for."""
    kernels = set(facts["kernel"].column(0).to_pylist()) - set(facts["allocation_source"].column(0).to_pylist())
    targets = facts["target"].to_pylist() if kernels else []
    return [
        each["function"]
        for each in targets
        if each["function"] in kernels and can_compile_for(each["architecture"], each["processor"])
    ]


def as_tables(rows: Mapping[str, list[Any]]) -> TableBuilder:
    tables = TableBuilder()
    for name, each in rows.items():
        tables.rows(name, each)
    return tables
