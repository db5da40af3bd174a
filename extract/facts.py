"""The facts of one module."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, count
from typing import Any

import pyarrow as pa

from warplog.extract.control_flow import export_control_flow
from warplog.extract.details import export_details
from warplog.extract.instructions import export_instructions, export_operations
from warplog.extract.numbering import Numbering
from warplog.extract.tables import TableBuilder
from warplog.extract.values import export_registers, export_types, export_values
from warplog.ir.errors import IRError
from warplog.ir.formats import FORMATS
from warplog.ir.listing import up_to
from warplog.ir.model import Function
from warplog.ir.module import Module, Row


@dataclass(frozen=True)
class Facts:
    tables: Mapping[str, pa.Table]
    """Every input relation of the shipped rules. Those that can be costly are built when they are first read."""
    numbering: Numbering
    """Leads from the numbers in the tables back to the model."""
    too_deep: IRError | None = None
    """To be raised before `loop_contains` is evaluated."""


def extract(
    module: Module, functions: Iterable[Function] | None = None, *, defer_text: bool = False, any_depth: bool = False
) -> Facts:
    """With `functions`, the module is taken to define those alone.

    `defer_text` saves time where names and text may never be read, but keeps the model alive until they are.
    With `any_depth`, loops that nest past the limit are the caller's to refuse.
    """
    assert functions is None or not module.listing
    numbering = Numbering(module.functions if functions is None else functions, module.listing)
    out = TableBuilder()
    out.rows("module_format", [(module.format,)])
    out.rows("format_property", ((name,) for name in FORMATS[module.format].properties))
    if (too_deep := export_control_flow(numbering, out, module.path)) and not any_depth:
        raise too_deep
    for export in (
        _export_functions,
        export_instructions,
        export_operations,
        export_details,
        export_values,
        export_types,
        export_registers,
    ):
        export(numbering, out)
    if defer_text:
        out.defer(["value_name"], partial(_export_names, numbering, out))
        out.defer(["instruction_text", "source_line"], partial(_export_origins, numbering, out))
    else:
        _export_names(numbering, out)
        _export_origins(numbering, out)
    for name, rows in module.notes.items():
        out.rows(name, _numbered(rows, numbering))
    return Facts(out, numbering, too_deep)


def _export_names(numbering: Numbering, out: TableBuilder) -> None:
    names = numbering.listing.value_names()
    out.columns("value_name", up_to(len(names)), names)


def _export_origins(numbering: Numbering, out: TableBuilder) -> None:
    texts, locations = numbering.listing.texts(), numbering.listing.locations()
    out.columns("instruction_text", up_to(len(texts)), texts)
    if located := list(compress(count(), locations)):
        out.columns("source_line", located, *zip(*filter(None, locations), strict=True))


def _export_functions(numbering: Numbering, out: TableBuilder) -> None:
    functions = list(enumerate(numbering.functions))
    out.rows("function_name", ((number, function.name) for number, function in functions))
    out.rows("kernel", ((number,) for number, function in functions if function.is_kernel))
    out.rows("target", ((number, *function.target) for number, function in functions))
    out.rows("function_property", ((number, *item) for number, each in functions for item in each.properties.items()))
    launches = [(number, function.launch) for number, function in functions]
    out.rows("group_size", ((number, *each.group_size) for number, each in launches if each.group_size))
    out.rows("group_count", ((number, *each.group_count) for number, each in launches if each.group_count))
    out.rows("dynamic_shared", ((number, size) for number, (*_, size) in launches if isinstance(size, int)))
    out.rows(
        "argument",
        (
            (number, position, numbering.listing.values[value])
            for number, function in functions
            for position, value in enumerate(function.arguments)
        ),
    )


def _numbered(rows: Sequence[Row], numbering: Numbering) -> Iterator[tuple[int | str, ...]]:
    columns: list[Any] = list(zip(*rows, strict=True))
    columns = [cells if isinstance(cells[0], int | str) else map(numbering.find, cells) for cells in columns]
    return (row for row in zip(*columns, strict=True) if None not in row)
