"""`warplog lint`."""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warplog.cli.commands import options
from warplog.cli.terminal import TableFormat, note, print_table, write

if TYPE_CHECKING:
    from warplog.reading import ReadingOptions


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    SARIF = "sarif"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    NEVER = "never"


Select = Annotated[list[str] | None, typer.Option("--select", metavar="CHECK,...", help="Run only these checks.")]
Ignore = Annotated[list[str] | None, typer.Option("--ignore", metavar="CHECK,...", help="Leave these checks out.")]
BaselineFile = Annotated[
    Path | None,
    typer.Option("--baseline", metavar="FILE", help="Silence the findings of this earlier CSV or JSON output of lint."),
]


@options.reads_ir
def lint(
    reading: ReadingOptions,
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="IR files and folders of them, or a stored run.")],
    select: Select = None,
    ignore: Ignore = None,
    fail_on: Annotated[
        Severity, typer.Option("--fail-on", help="Exit with 1 at a finding of this severity, or a worse one.")
    ] = Severity.ERROR,
    baseline: BaselineFile = None,
    show_unknown: Annotated[
        bool, typer.Option("--show-unknown", help="List what each check left undecided or assumed, and why.")
    ] = False,
    format: Annotated[Format, typer.Option("--format", help="How to print the findings.")] = Format.TEXT,
    rules: options.Rules = None,
    inputs: options.Inputs = None,
    files: options.Files = None,
    functions: options.Functions = None,
    jobs: options.Jobs = 1,
    timeout: options.Timeout = None,
    memory_limit: options.MemoryLimit = None,
    engine: options.Engine = None,
) -> None:
    """Find races, divergent barriers, overruns and slow patterns, with no GPU.

    The checks are race, divergent-barrier and out-of-bounds (errors); divergent-derivative, index-overflow,
    bank-conflict and spill (warnings); uncoalesced, private-array and double-precision (notes); and those of --rules.
    """
    from warplog import symbols
    from warplog.cli.summary import warnings_about
    from warplog.corpus.layout import is_run
    from warplog.corpus.options import Options
    from warplog.corpus.progress import Progress
    from warplog.corpus.status import DONE
    from warplog.engine.session import chosen_engine
    from warplog.errors import RunError, unknown
    from warplog.files import FileNames, search
    from warplog.lint import text
    from warplog.lint.checks import Selection
    from warplog.lint.driver import Request, lint_files, lint_stored
    from warplog.lint.findings import SEVERITIES, as_table, folded
    from warplog.lint.sarif import sarif_text
    from warplog.lint.silence import Baseline
    from warplog.rulebook.ruleset import Ruleset, read_sources

    if len(paths) > 1 and (run := next(filter(is_run, paths), None)):
        raise RunError(f"{run}: this is a stored run, which lint takes alone")
    known = Baseline(baseline) if baseline else None
    stored = options.open_target(paths[0], reading, rules, inputs, engine) if is_run(paths[0]) else None
    ruleset = stored.rules if stored else Ruleset.shipped().extended(read_sources(rules), options.input_tables(inputs))
    selection = Selection.given(ruleset.program, select or (), ignore or ())
    request = Request(selection, Options(jobs, None, timeout, memory_limit), functions or ())
    if stored:
        outcome = lint_stored(stored.filtered(files or ()), request, Progress(sys.stderr))
    else:
        for warning in ruleset.program.warnings:
            note(str(warning))
        found = search(paths, files or ()).files
        names = FileNames(each.name for each in found)
        if stray := next((each for each in files or () if not names.matching(each)), None):
            raise unknown("file", stray, (each.name for each in found))
        chosen = {name for each in files or () for name in names.matching(each)}
        found = [each for each in found if not files or each.name in chosen]
        outcome = lint_files(found, ruleset, chosen_engine(engine), reading, request, Progress(sys.stderr))
        if outcome.kernels and not files:
            outcome.remarks += reading.unused_rows([each.name for each in found], outcome.kernels)
    for message in (each.complaint for each in outcome.files if each.cause):
        note(message)
    if stray := next((each for each in functions or () if not symbols.matching(each, outcome.functions)), None):
        raise unknown("function", stray, symbols.labels(outcome.functions).values())
    if known:
        known.silence(outcome)

    shown = outcome.findings if format in (Format.CSV, Format.JSON) else folded(outcome.findings)
    if format is Format.TEXT:
        write("".join(f"{line}\n" for each in shown for line in text.finding_lines(each)))
    elif format is Format.SARIF:
        write(sarif_text(outcome))
    else:
        print_table(as_table(shown), TableFormat(format))
    unknowns = text.unknown_lines(outcome) if show_unknown else ()
    summary = text.summary_lines(outcome, shown, show_unknown)
    note("\n".join([*unknowns, *outcome.remarks, *warnings_about(outcome.uncompiled), *summary]))
    is_failing = fail_on is not Severity.NEVER and any(each.rank <= SEVERITIES.index(fail_on) for each in shown)
    if is_failing or any(each.status != DONE for each in outcome.files):
        raise typer.Exit(1)
