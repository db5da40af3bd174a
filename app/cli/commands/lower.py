"""`warplog lower`."""

from __future__ import annotations

import os
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from warplog.cli.commands import options
from warplog.cli.terminal import TableFormat, note, print_table, printable, write

if TYPE_CHECKING:
    import pyarrow as pa

    from warplog.reading import ReadingOptions

STANDARD_OUTPUT = "-"


class Emit(StrEnum):
    IR = "ir"
    ASM = "asm"
    OBJ = "obj"
    TREE = "tree"


@options.reads_ir
def lower(
    reading: ReadingOptions,
    path: Annotated[str, typer.Argument(metavar="PATH", help="LLVM IR or SPIR-V, or a folder of such files.")],
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="OUT", help="The file or folder to write, or - for standard output."),
    ] = None,
    passes: Annotated[
        str | None,
        typer.Option(
            "--passes",
            metavar="A,B",
            help="Any of rewrite, structurize, cse, remat, allocas, shuffles and dce. "
            "Default: rewrite,structurize,cse,remat,dce.",
        ),
    ] = None,
    emit: Annotated[
        Emit | None, typer.Option("--emit", help="What to write, where the suffix of OUT does not say. Default: ir.")
    ] = None,
    max_registers: Annotated[
        int | None,
        typer.Option(
            "--max-registers",
            metavar="N",
            min=1,
            max=2**31 - 1,
            help="The vector registers that remat aims for, even at a cost in speed.",
        ),
    ] = None,
    measure: Annotated[
        bool, typer.Option("--measure", help="Refuse what no back end can compile; as CSV or JSON, print its counts.")
    ] = False,
    plan: Annotated[bool, typer.Option("--plan", help="Print what rewrite and remat did to each value.")] = False,
    rules: options.Rules = None,
    jobs: options.Jobs = 1,
    timeout: options.Timeout = None,
    memory_limit: options.MemoryLimit = None,
    format: options.Format = TableFormat.TABLE,
    engine: options.Engine = None,
) -> None:
    """Rewrite a module or a folder of them, and print what changed and why."""
    if output is None and emit is not Emit.TREE:
        raise typer.BadParameter("name the file to write, or - for standard output", param_hint="--output")
    is_folder = os.path.isdir(path)
    if is_folder and output in (None, STANDARD_OUTPUT):
        raise typer.BadParameter("name a folder to write the files to", param_hint="--output")
    is_isolated = is_folder or timeout is not None or memory_limit is not None
    if not is_isolated:
        from warplog.ir.formats import prepare_for

        prepare_for([path])

    from warplog.corpus.options import Options
    from warplog.errors import RunError
    from warplog.files import write_whole
    from warplog.lowering import summary
    from warplog.lowering.folder import Request, lower_file, lower_folder
    from warplog.lowering.module import pass_names, rule_files
    from warplog.lowering.outputs import check_output
    from warplog.rulebook.library import load_rules

    try:
        names = pass_names(passes)
    except RunError as error:
        raise typer.BadParameter(str(error), param_hint="--passes") from None
    reading = options.measuring(reading, measure)
    output = output or STANDARD_OUTPUT
    if output == STANDARD_OUTPUT:
        shown = ["functions"]
    elif format is TableFormat.TABLE:
        shown = [*summary.TABLES, *["plan"] * plan]
    else:  # CSV and JSON hold one table.
        shown = ["functions", "plan" if plan else "measurements" if measure else "pressure"]
    request = Request(tuple(names), emit and emit.value, tuple(rules or ()), engine, max_registers, reading, (*shown,))
    limits = Options(jobs, None, timeout, memory_limit)
    if is_folder:
        tables, failed = lower_folder(path, output, request, limits)
        if tables:
            _note_unused_launches(reading, tables["functions"])
            _print_report(tables, format)
        raise typer.Exit(int(failed))
    check_output(output, request.emit, path, rule_files(load_rules(request.rules)))
    outcome = lower_file(path, output, request, limits if is_isolated else None)
    for message in outcome.messages:
        note(message)
    _note_unused_launches(reading, outcome.tables["functions"])
    if output == STANDARD_OUTPUT:
        _print_data(outcome.data)
    else:
        write_whole(output, outcome.data)
        _print_report(outcome.tables, format)


def _note_unused_launches(reading: ReadingOptions, table: pa.Table) -> None:
    if reading.launches:
        functions = {(row["file"], row["function"]) for row in table.to_pylist()}
        for message in reading.unused_rows([file for file, _ in functions], functions):
            note(message)


def _print_report(tables: dict[str, pa.Table], format: TableFormat) -> None:
    from warplog.lowering.summary import summary

    if format is not TableFormat.TABLE:
        print_table(list(tables.values())[-1], format)
        return
    if (plan := tables.get("plan")) is not None:
        print_table(plan.drop_columns("file") if len(plan["file"].unique()) <= 1 else plan)
        write("\n")
    write("\n".join(summary(tables)))


def _print_data(data: bytes) -> None:
    if b"\0" not in data:
        text = data.decode(errors="backslashreplace")
        write("\n".join(map(printable, text.expandtabs().split("\n"))) if sys.stdout.isatty() else text)
    elif sys.stdout.isatty():
        raise typer.BadParameter("the output is binary, so name a file for it", param_hint="--output")
    else:
        sys.stdout.buffer.write(data)
