import shutil

import pyarrow as pa
import pytest

from warplog.engine import Session, Source, load
from warplog.engine.embedded.arrays.rows import Declined
from warplog.engine.embedded.arrays.steps import Runner

needs_souffle = pytest.mark.skipif(not shutil.which("souffle"), reason="souffle is not installed")


def program(text):
    return load([Source(text, "test.dl")])


def table(*rows):
    return pa.table({f"c{index}": list(column) for index, column in enumerate(zip(*rows, strict=True))})


def outcome(text, engine="embedded", facts=None, **options):
    """The sorted rows of the relation `out`; a row of one column is its value."""
    with Session(program(text), facts or {}, engine=engine, **options) as session:
        rows = [tuple(row.values()) for row in session.tables(["out"])["out"].to_pylist()]
    return sorted(row[0] if len(row) == 1 else row for row in rows)


def decline_arrays(patch):
    """So that tiny programs run as SQL, as large ones do."""

    def declining(*_, **__):
        raise Declined

    patch(Runner, "prepare", declining)
