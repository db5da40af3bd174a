"""The commands as one typer application."""

from collections.abc import Callable
from typing import Annotated

import typer

from warplog.cli.commands import analyze, datalog, diff, explain, facts, lint, lower, query, relations, report, why
from warplog.cli.terminal import write

COMMANDS: dict[str, Callable[..., None]] = {
    "analyze": analyze.analyze,
    "query": query.query,
    "lint": lint.lint,
    "lower": lower.lower,
    "explain": explain.explain,
    "report": report.report,
    "diff": diff.diff,
    "baseline": diff.baseline,
    "why": why.why,
    "facts": facts.facts,
    "relations": relations.relations,
    "check": datalog.check,
    "run": datalog.run,
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        write(f"warplog {version('warplog')}\n")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Answer questions about GPU programs with Datalog, and rewrite the programs from the answers."""


def application(first: str) -> typer.Typer:
    """Where the `first` argument names a command, the others are left out, since each takes time to build."""
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for name, command in COMMANDS.items():
        if name == first or first not in COMMANDS:
            app.command(name, short_help=(command.__doc__ or "").split("\n")[0])(command)
    return app
