"""The short answer of `lower`: what changed and why, what else would help, and a total."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

import pyarrow as pa

from warplog.cli.terminal import aligned, counted
from warplog.transforms.pipeline import NEVER_UNDONE

TABLES = ("functions", "changes", "edits", "advice")
MAX_ROWS = 40

_MEASURED = {
    "occupancy": "waves",
    "registers": "registers",
    "scratch": "scratch",
    "instructions": "instructions",
    "scratch_accesses": "scratch_accesses",
    "waits": "waits",
}
_ESTIMATED = {"instructions": "ir_instructions", "estimate": "estimated_registers"}
Rows = list[dict[str, Any]]


def summary(tables: Mapping[str, pa.Table]) -> Iterator[str]:
    """Paragraphs."""
    functions, changes, edits, advice = (tables[name].to_pylist() for name in TABLES)
    place = ["file"] * (len({row["file"] for row in functions}) > 1) + ["function"]
    imposed = sorted((row for row in changes if row["why"] in NEVER_UNDONE), key=lambda row: row["why"])
    for name, rows in groupby(imposed, lambda row: row["why"]):
        yield _section(f"Changed by {name}, which is never undone", list(rows), [*place, "cost"], _MEASURED)
    if chosen := [row for row in changes if row["why"] not in NEVER_UNDONE]:
        yield _section("Changed", chosen, [*place, "why", "cost"], _MEASURED)
    if edits:
        yield _section("Changed, and not compiled", edits, [*place, "passes"], _ESTIMATED, MAX_ROWS)
    if advice:
        yield _section("Not changed by lower, but would help", advice, [*place, "setting", "brings"], {})
    yield _total(functions, changes, edits)


def _section(title: str, rows: Rows, texts: list[str], figures: Mapping[str, str], most: int | None = None) -> str:
    """Only the cells that changed are filled, and a column with none is left out."""
    columns = {name: [row[name] for row in rows[:most]] for name in texts}
    for figure, name in figures.items():
        pairs = ((row[f"{figure}_before"], row[f"{figure}_after"]) for row in rows[:most])
        columns[name] = ["" if old == new else f"{old:,} -> {new:,}" for old, new in pairs]
    table = pa.table({name: cells for name, cells in columns.items() if any(cells)})
    more = f"and {len(rows) - most:,} more; --format csv has every estimate\n" if most and len(rows) > most else ""
    return f"{title}:\n{''.join(aligned(table))}{more}"


def _total(functions: Rows, changes: Rows, edits: Rows) -> str:
    kernels = sum(row["is_kernel"] and row["is_judged"] for row in functions)
    others = sum(not row["is_judged"] for row in functions)
    lines = []
    if kernels:
        changed = len({(row["file"], row["function"]) for row in changes})
        lines.append(f"{counted(kernels, 'kernel')} compiled: {changed:,} changed in machine code.")
    if others or not kernels:
        lines.append(f"{counted(others, 'function')} not compiled: {len(edits):,} changed.")
    weights = "Counts are of the compiler's output, with 8 trips for each loop. " * bool(changes)
    return f"{' '.join(lines)}\n{weights}No figure is a time measured on a GPU.\n"
