"""`warplog diff` and `warplog baseline`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warplog.cli.commands import limits, options
from warplog.cli.terminal import TableFormat, counted, note, print_table, write

if TYPE_CHECKING:
    import pandas as pd

    from warplog.reading import ReadingOptions
    from warplog.results.analysis import Analysis
    from warplog.views.diff.comparison import Comparison


_MEASURES = "vector, scalar, predicate, instructions, allocated, scratch, occupancy, or a relation of your rules"


@options.reads_ir
def diff(
    reading: ReadingOptions,
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="A baseline, a stored run, a folder, or one file.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The same, after the change.")],
    threshold: Annotated[
        str | None,
        typer.Option(
            "--threshold",
            metavar="N|N%",
            help="Exit with 1 if a function's measure gets worse by more, or if part of BEFORE cannot be compared.",
        ),
    ] = None,
    measures: Annotated[
        list[str] | None,
        typer.Option("--measure", metavar="NAME", help=f"Compare only this: {_MEASURES}. May be repeated."),
    ] = None,
    rules: options.Rules = None,
    inputs: options.Inputs = None,
    files: options.Files = None,
    functions: Annotated[
        list[str] | None,
        typer.Option("--function", metavar="NAME", help="Only this function, and what changed at its peaks."),
    ] = None,
    top: Annotated[int, typer.Option("--top", metavar="N", min=0, help="Show this many rows of each list.")] = 10,
    format: options.Format = TableFormat.TABLE,
    engine: options.Engine = None,
    timeout: limits.Timeout = None,
    memory_limit: limits.MemoryLimit = None,
) -> None:
    """Compare two runs: the functions helped and hurt, totals, and the largest changes."""
    from warplog.views.diff.baseline import Allowance, Baseline, is_baseline, read_baseline
    from warplog.views.diff.comparison import Comparison

    if not (allowed := Allowance.of("0" if threshold is None else threshold)):
        raise typer.BadParameter("expected a number such as 4, or a share such as 5%", param_hint="--threshold")
    old, new = (
        read_baseline(path)
        if is_baseline(path)
        else limits.applied(options.open_target(path, reading, rules, inputs, engine), timeout, memory_limit)
        for path in (before, after)
    )
    runs = [each for each in (old, new) if not isinstance(each, Baseline)]
    _check_names(measures or (), runs)
    comparison = Comparison(old, new, measures or (), files or (), functions or ())
    if functions:
        _print_functions(comparison, format, top)
    elif format == TableFormat.TABLE:
        _print_report(comparison.frame(), comparison.measures, runs, top)
    else:
        _print(comparison.frame(), format)
    problems = [] if threshold is None else comparison.problems(allowed)
    for message in (*comparison.warnings(), *problems):
        note(message)
    if problems:
        raise typer.Exit(1)
    for run in runs:
        options.exit_if_files_failed(run)


@options.reads_ir
def baseline(
    reading: ReadingOptions,
    path: options.Target,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.csv", help="Where to write, or what to renew.")
    ],
    measures: Annotated[
        list[str] | None,
        typer.Option("--measure", metavar="NAME", help=f"Record only this: {_MEASURES}. May be repeated."),
    ] = None,
    rules: options.Rules = None,
    inputs: options.Inputs = None,
    engine: options.Engine = None,
    timeout: limits.Timeout = None,
    memory_limit: limits.MemoryLimit = None,
) -> None:
    """Write each kernel's registers, scratch and occupancy to a small file, for diff to compare with."""
    from warplog.views.diff.baseline import write_baseline

    analysis = limits.applied(options.open_target(path, reading, rules, inputs, engine), timeout, memory_limit)
    _check_names(measures or (), [analysis])
    for message in (*write_baseline(analysis, output, measures or ()), f"wrote {output}"):
        note(message)


def _check_names(measures: Sequence[str], runs: Sequence[Analysis]) -> None:
    from warplog.errors import unknown
    from warplog.views.diff.sides import MEASURES

    for run in runs:
        for name in (name for name in measures if name not in MEASURES and name not in run.rules.visible()):
            known = [*MEASURES, *(each.name for each in run.rules.own())]
            raise typer.BadParameter(str(unknown("measure", name, known)), param_hint="--measure")


def _print(rows: pd.DataFrame, format: TableFormat = TableFormat.TABLE) -> None:
    import pyarrow as pa

    print_table(pa.Table.from_pandas(rows, preserve_index=False), format)


def _print_functions(comparison: Comparison, format: TableFormat, top: int) -> None:
    from warplog.views.diff.peaks import PeakChanges

    changes = PeakChanges(*comparison.chosen, comparison.partner)
    if format == TableFormat.TABLE:
        _print(comparison.frame().drop(columns="percent"))
        write("".join(f"{line}\n" for line in changes.lines(top)))
    else:
        print_table(changes.table(), format)


def _print_report(rows: pd.DataFrame, measures: Sequence[str], sides: Sequence[Analysis], top: int) -> None:
    from warplog.views.diff import comparison

    write("Totals over the functions on both sides (vector, scalar and predicate are estimated peaks)\n")
    _print(comparison.totals(rows, measures))
    for verdict in (comparison.HURT, comparison.HELPED):
        changed = rows[rows["verdict"] == verdict]
        largest = changed.sort_values("change", key=abs, ascending=False, kind="stable")
        # Each measure in turn: a count of instructions would crowd out the registers.
        for measure in measures:
            shown = largest[largest["measure"] == measure]
            percents = list(map(comparison.percent_text, shown["before"], shown["after"]))
            shown = shown.assign(percent=percents).drop(columns=["measure", "verdict"])
            _print_list(f"{verdict.capitalize()}: {measure}", shown, sides, top)
    titles = {
        comparison.REMOVED: "Only before",
        comparison.ADDED: "Only after",
        comparison.AMBIGUOUS: "Ambiguous, since several builds have this kernel, processor and configuration",
        comparison.FAILED: "Not compared, since the file has no results on one side",
        comparison.UNCHECKED: "Not compared in every measure",
    }
    for verdict, title in titles.items():
        _print_list(title, rows.loc[rows["verdict"] == verdict, ["file", "function"]].drop_duplicates(), sides, top)


def _print_list(title: str, rows: pd.DataFrame, sides: Sequence[Analysis], top: int) -> None:
    import pyarrow as pa

    from warplog.cli.summary import with_builds

    if len(rows):
        write(f"\n{title} ({counted(len(rows), 'function')}{f', {top:,} shown' if len(rows) > top else ''})\n")
        if top:
            print_table(with_builds(pa.Table.from_pandas(rows.head(top), preserve_index=False), sides))
