"""The command line. A command imports what it needs when it runs, so `--help` is quick."""

import io
import sys
from collections.abc import Sequence

from warplog.cli.terminal import note
from warplog.corpus.startup import do_without_pandas, tune_process
from warplog.errors import user_errors

# These print Arrow tables, and start a third faster for not importing pandas.
_WITHOUT_PANDAS = ("analyze", "query", "lint", "lower", "explain", "report", "facts", "relations", "why")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    from warplog.cli.application import application  # Not at the top: the API and the workers need no typer.

    first = next(iter(sys.argv[1:] if arguments is None else arguments), "")
    if arguments is None:
        tune_process()
        if first in _WITHOUT_PANDAS:
            do_without_pandas()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        application(first)(arguments, prog_name="warplog")
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        note(f"{error.filename or 'warplog'}: {error.strerror or error}")
        return 1
    except user_errors() as error:
        note(str(error))
        return 1
    return 0
