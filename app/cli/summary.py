"""What `analyze` says when it is done."""

import heapq
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from warplog import symbols
from warplog.cli.terminal import TableFormat, counted, print_table, printable, write
from warplog.corpus.builds import builds_among
from warplog.corpus.parquet import schema_of
from warplog.corpus.status import FAILED
from warplog.errors import RunError
from warplog.ir.formats import may_have_binary
from warplog.ir.vocabulary import BANKS
from warplog.results.analysis import Analysis

RELATIONS = ("function_pressure", "loop_pressure", "assumption")
BUILT_RELATIONS = ("allocation", "occupancy", "occupancy_limit", "spills")
ESTIMATE = "estimated peak of 32-bit registers"
_SHOWN_ASSUMPTIONS = 5
_TOP = 10
_ALLOCATED = "Kernels as built (allocated registers, and the waves that they give)"
_BUILT_COLUMNS = {"allocated": "int64", "scratch_bytes": "int64", "shared_bytes": "int64", "waves": "int64"}


def hottest(pressure: pa.Table, top: int, always: Collection[tuple[str, str]] = ()) -> pa.Table:
    """The rows of a pressure relation with the highest peaks, and those of the functions `always`.

    Each bank has a column.
    """
    places = [name for name in pressure.column_names if name not in ("bank", "peak")]
    peaks: dict[tuple[Any, ...], list[Any]] = {}
    columns = (pressure.column(name).to_pylist() for name in ("bank", "peak", *places))
    for bank, peak, *place in zip(*columns, strict=True):
        peaks.setdefault(tuple(place), [0] * len(BANKS))[BANKS.index(str(bank))] = peak
    chosen = {*heapq.nlargest(top, peaks, key=peaks.__getitem__), *always}
    rows = [
        (*place, *peaks[place])
        for place in sorted(filter(chosen.__contains__, peaks), key=peaks.__getitem__, reverse=True)
    ]
    schema = _schema(places)
    return pa.Table.from_pylist([dict(zip(schema.names, row, strict=True)) for row in rows], schema)


def as_built(analysis: Analysis) -> list[dict[str, Any]]:
    """The kernels that have an allocation: first those that spill, then those with the most registers."""
    corpus = analysis.corpus
    files = [name for name, each in analysis.done.items() if may_have_binary(name) or corpus.options_of(each).measure]
    if not files:
        return []
    chosen = replace(analysis, chosen_files=frozenset(files))
    try:
        tables = {name: chosen.shipped(name).to_pylist() for name in BUILT_RELATIONS}
    except RunError:  # The user's rules hide one of them, and the run has no facts.
        return []
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for row in tables["allocation"]:
        place = {"file": row["file"], "function": row["function"]}
        kernel = found.setdefault((row["file"], row["function"]), place | {"spills": "no"})
        if (column := "allocated" if row["resource"] == "vector" else row["resource"]) in _BUILT_COLUMNS:
            kernel[column] = row["amount"]
    for row in tables["spills"]:
        found.get((row["file"], row["function"]), {})["spills"] = "yes"
    for row in tables["occupancy"]:
        found.get((row["file"], row["function"]), {})["waves"] = row["waves"]
    for row in tables["occupancy_limit"]:
        kernel = found.get((row["file"], row["function"]), {})
        if kernel.get("waves") == row["waves"]:
            others = [kernel["limit"]] if "limit" in kernel and row["resource"] != "waves" else []
            kernel["limit"] = ", ".join([*others, row["resource"]])
    return sorted(found.values(), key=lambda each: (each["spills"], each["allocated"]), reverse=True)


def _schema(places: Sequence[str]) -> pa.Schema:
    return schema_of(dict.fromkeys(places, "string") | dict.fromkeys(BANKS, "int64"))


def print_results(analysis: Analysis, outputs: Sequence[str], top: int | None, format: TableFormat) -> None:
    """As CSV or JSON this is one table, in which a function has an empty `header`.

    Unless `top` is given, every Triton build has its row.
    """
    builds = builds_among(analysis.done.values())
    always, top = ({(file, each.kernel) for file, each in builds.items()}, _TOP) if top is None else (set(), top)
    tables = {
        title: hottest(analysis.table(name), top, always)
        for title, name in (("functions", "function_pressure"), ("loops", "loop_pressure"))
        if _has_shipped(analysis, name)
    }
    built = {(each["file"], each["function"]): each for each in as_built(analysis)}
    shown = [each for rank, (place, each) in enumerate(built.items()) if rank < top or place in always]
    built_schema = schema_of(_BUILT_COLUMNS | {"limit": "string", "spills": "string"})
    if format != TableFormat.TABLE:
        rows = [{"header": ""} | row for table in tables.values() for row in table.to_pylist()]
        own = {(row["file"], row["function"]): row for row in rows if not row["header"]}
        for place in own.keys() & built.keys():
            own[place] |= built[place]
        rows += (each | {"header": ""} for each in shown if (each["file"], each["function"]) not in own)
        schema = pa.schema([*_schema(["file", "function", "header"]), *(built_schema if built else ())])
        print_table(with_builds(pa.Table.from_pylist(rows, schema), [analysis], format), format)
        return
    tables = {title: with_builds(table, [analysis], format) for title, table in tables.items()}
    sections = [(f"Hottest {title} ({ESTIMATE})", table) for title, table in tables.items() if table.num_rows]
    if shown:
        schema = pa.schema([*schema_of({"file": "string", "function": "string"}), *built_schema])
        sections.insert(0, (_ALLOCATED, with_builds(pa.Table.from_pylist(shown, schema), [analysis])))
    for name in outputs:
        table = analysis.table(name)
        cut = f", the first {top:,}" if table.num_rows > top else ""
        sections.append((f"{name} ({counted(table.num_rows, 'row')}{cut})", table.slice(0, top)))
    for title, table in sections:
        write(f"{printable(title)}\n")
        if table.num_rows:
            print_table(table)
        write("\n")


def with_builds(table: pa.Table, sides: Sequence[Analysis], format: TableFormat = TableFormat.TABLE) -> pa.Table:
    """Adds the `processor` and the `build` of Triton builds. For people, their long paths then go last."""
    builds = builds_among(file for side in sides for file in side.files)
    files = set(table["file"].unique().to_pylist())
    if builds.keys().isdisjoint(files) or (format == TableFormat.TABLE and not builds.keys() >= files):
        return with_build_words(table, sides)
    figures = [name for name in table.column_names if name not in ("file", "function")]
    table = _appended(table, "processor", {file: each.processor for file, each in builds.items()})
    table = _appended(table, "build", _labels(sides))
    return table.select(["function", "processor", *figures, "build", "file"]) if format == TableFormat.TABLE else table


def with_build_words(table: pa.Table, sides: Sequence[Analysis]) -> pa.Table:
    """Both in one last column, which leaves the rows of other files as they are."""
    builds = builds_among(file for side in sides for file in side.files)
    if not builds or builds.keys().isdisjoint(table["file"].unique().to_pylist()):
        return table
    labels = _labels(sides)
    return _appended(table, "build", {file: f"{each.processor}, {labels[file]}" for file, each in builds.items()})


def _labels(sides: Sequence[Analysis]) -> dict[str, str]:
    return {file: label for side in sides for file, label in side.corpus.build_labels.items()}


def _appended(table: pa.Table, name: str, by_file: dict[str, str]) -> pa.Table:
    cells = pa.array(list(by_file.values()), pa.string())
    rows = pc.index_in(table["file"], pa.array(list(by_file), pa.string()))
    return table.append_column(name, cells.take(rows).fill_null(""))


def assumptions(analysis: Analysis) -> list[str]:
    return warnings_about(analysis.table("assumption").to_pylist()) if _has_shipped(analysis, "assumption") else []


def warnings_about(assumed: Iterable[dict[str, Any]]) -> list[str]:
    """From rows of `assumption`, the most widespread first."""
    places: dict[str, list[dict[str, Any]]] = {}
    for row in assumed:
        places.setdefault(row["reason"], []).append(row)
    lines = [
        f"warning: {printable(symbols.in_words(reason))}: {counted(len(rows), 'function')}, "
        f"such as {printable(symbols.short(rows[0]['function']))} in {printable(rows[0]['file'])}"
        for reason, rows in sorted(places.items(), key=lambda item: -len(item[1]))
    ]
    if len(lines) > _SHOWN_ASSUMPTIONS:
        lines[_SHOWN_ASSUMPTIONS:] = [
            f"warning: the relation 'assumption' has {len(lines) - _SHOWN_ASSUMPTIONS:,} more"
        ]
    return lines


def totals(analysis: Analysis, unchanged: int = 0) -> str:
    done = analysis.done.values()
    functions, instructions = sum(each.functions or 0 for each in done), sum(each.instructions or 0 for each in done)
    failed = sum(each.status == FAILED for each in analysis.files)
    kept = f" ({unchanged:,} unchanged)" if unchanged else ""
    sizes = f"{counted(functions, 'function')}, {counted(instructions, 'instruction')}"
    spare = f", {count:,} passed over" if (count := analysis.corpus.passed_over) else ""
    return f"{counted(len(done), 'file')} done{kept}, {failed:,} failed{spare}: {sizes}"


def _has_shipped(analysis: Analysis, name: str) -> bool:
    return name in analysis.corpus.stored_names() and name not in analysis.corpus.own_names()
