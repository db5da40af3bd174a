"""`warplog analyze`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warplog.cli.commands import options
from warplog.cli.terminal import TableFormat, note

if TYPE_CHECKING:
    from warplog.reading import ReadingOptions


@options.reads_ir
def analyze(
    reading: ReadingOptions,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="IR files, and folders of them. A stored run as --out needs none."),
    ] = None,
    rules: options.Rules = None,
    inputs: options.Inputs = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="Store the run in this folder, or add to it.")
    ] = None,
    store: Annotated[
        list[str] | None,
        typer.Option("--store", metavar="RELATION", help="Keep this relation's rows in the run too. May be repeated."),
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Delete the run's files, rules and inputs that this command does not name.")
    ] = False,
    jobs: options.Jobs = 1,
    scheduler: Annotated[
        str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
    ] = None,
    timeout: options.Timeout = None,
    memory_limit: options.MemoryLimit = None,
    top: Annotated[
        int | None,
        typer.Option(
            "--top", metavar="N", min=0, help="Show this many rows of each table. Default: 10, and every Triton build."
        ),
    ] = None,
    measure: Annotated[
        bool, typer.Option("--measure", help="Compile the kernels, to show and store their allocated registers.")
    ] = False,
    profile: options.Profile = False,
    format: options.Format = TableFormat.TABLE,
    engine: options.Engine = None,
) -> None:
    """Analyze files and folders, and show the functions and loops that need the most registers."""
    if not paths and out is None:
        raise typer.BadParameter("name IR files, or folders of them", param_hint="PATH")

    from warplog.cli import summary
    from warplog.corpus.driver import Request, analyze_corpus
    from warplog.corpus.options import Options
    from warplog.corpus.progress import Progress
    from warplog.engine.session import chosen_engine
    from warplog.results.analysis import Analysis
    from warplog.results.opening import unused_launches
    from warplog.results.rule_costs import profile_text
    from warplog.rulebook.ruleset import read_sources

    paths = paths or []
    request = Request(
        paths,
        read_sources(rules),
        options.input_tables(inputs),
        chosen_engine(engine),
        Options(jobs, scheduler, timeout, memory_limit, profile),
        prune,
        keep_only=None if out or inputs or reading.launches else summary.RELATIONS,
        keep_if_built=summary.BUILT_RELATIONS,
        reading=options.measuring(reading, measure),
        store=store or (),
    )
    progress = Progress(sys.stderr)
    try:
        update = analyze_corpus(request, out, progress)
    except KeyboardInterrupt:
        note("Interrupted. The same command resumes the run." if out else "Interrupted.")
        raise
    analysis = Analysis(update.corpus)
    failures = [each.complaint for each in analysis.files if each.cause]
    is_one_file = len(paths) == 1 and not os.path.isdir(paths[0])
    if analysis.done:
        summary.print_results(analysis, [relation.name for relation in update.rules.outputs()], top, format)
    if profile:
        note(profile_text(progress.costs))
    unused = update.corpus.unused_inputs(update.rules, request.inputs, analysis.done)
    unused += unused_launches(analysis, reading)
    for message in (*update.warnings, *unused, *summary.assumptions(analysis), *failures):
        note(message)
    if not (is_one_file and len(analysis.files) == len(failures)):
        note(summary.totals(analysis, progress.unchanged))
    if any(each.cause for each in analysis.files if each.file in update.attempted):
        raise typer.Exit(1)
