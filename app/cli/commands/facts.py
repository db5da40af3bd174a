"""`warplog facts`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warplog.cli.commands import options
from warplog.cli.terminal import counted, note

if TYPE_CHECKING:
    from warplog.reading import ReadingOptions


@options.reads_ir
def facts(
    reading: ReadingOptions,
    path: options.Target,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="Where to write. Each file of a folder gets a folder.")
    ],
    files: options.Files = None,
) -> None:
    """Write the facts as .facts files, which `souffle -F DIR` and `warplog run -F DIR` read."""
    from warplog.corpus.layout import is_run
    from warplog.errors import RunError
    from warplog.extract.schema import fact_schemas
    from warplog.files import check_outputs
    from warplog.results.fact_files import folder_names, write_fact_files
    from warplog.results.file_view import file_views

    if is_run(out):
        raise RunError(f"{out}: this is a stored run; give --out another folder")
    analysis = options.open_target(path, reading, files=files).filtered(files or ())
    folders = folder_names(list(analysis.done.values())) if Path(path).is_dir() else dict.fromkeys(analysis.done, "")
    check_outputs(out / folder for folder in folders.values())
    lacking: set[str] = set()
    solved = {
        relation.name: {each.name for each in analysis.rules.inputs_behind([relation])}
        for relation in analysis.rules.base.definitions.values()
        if relation.solver
    }
    for view in file_views(analysis):
        lacking |= fact_schemas().keys() - view.facts.keys()
        answers = view.raw(*(name for name, needs in solved.items() if needs <= view.facts.keys()))
        write_fact_files({**view.facts, **answers}, out / folders[view.file])
    note(f"Wrote the facts of {counted(len(analysis.done), 'file')} to {out}")
    if lacking:
        note(f"warning: this run was stored without the facts {', '.join(sorted(lacking))}; analyze its files again")
    options.exit_if_files_failed(analysis)
