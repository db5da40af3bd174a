"""`warplog report`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warplog.cli.commands import limits, lint, options
from warplog.cli.terminal import counted, note

if TYPE_CHECKING:
    from warplog.reading import ReadingOptions


@options.reads_ir
def report(
    reading: ReadingOptions,
    path: options.Target,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", help="Where to write the page.")
    ] = Path("report.html"),
    files: options.Files = None,
    functions: options.Functions = None,
    no_source: Annotated[bool, typer.Option("--no-source", help="Put no source text in the page.")] = False,
    select: lint.Select = None,
    ignore: lint.Ignore = None,
    baseline: lint.BaselineFile = None,
    rules: options.Rules = None,
    inputs: options.Inputs = None,
    engine: options.Engine = None,
    timeout: limits.Timeout = None,
    memory_limit: limits.MemoryLimit = None,
) -> None:
    """Write one web page, which works offline, with each kernel's findings, registers and live values."""
    from warplog.files import as_text, check_outputs, write_whole
    from warplog.lowering.outputs import PAGE, TEXT, mismatch, promise_of

    check_outputs([output])
    if promise_of(output) not in (None, TEXT, PAGE):
        raise typer.BadParameter(str(mismatch(output, f"report writes {PAGE}")), param_hint="-o")
    analysis = limits.applied(options.open_target(path, reading, rules, inputs, engine, files), timeout, memory_limit)
    analysis = analysis.filtered(files or (), functions or ())
    check_outputs([output], [*analysis.corpus.file_names, *(rules or ()), *filter(None, [baseline])])

    from warplog.lint.checks import Selection
    from warplog.lint.silence import Baseline
    from warplog.views.report.page import build_page

    selection = Selection.given(analysis.rules.program, select or (), ignore or ())
    page = build_page(analysis, as_text(path), selection, Baseline(baseline) if baseline else None, not no_source)
    write_whole(output, page.html)
    for message in filter(None, [*page.omissions, page.source_notice]):
        note(message)
    note(f"wrote {output}: {counted(page.functions, 'function')}, {len(page.html) / 1e6:.1f} MB")
    options.exit_if_files_failed(analysis)
