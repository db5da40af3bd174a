"""Runs passes, and reads relations, on one module in the test's own process."""

from unittest.mock import patch

from warplog.lowering.driver import Driver
from warplog.results import sessions
from warplog.rules.program import shipped
from warplog.transforms.pipeline import stages


def drive(*jobs, engine=None, program=None):
    """One after the other. Gives what the last returns."""
    driver = Driver(program or shipped(), engine)
    with patch.object(sessions, "is_supervised", lambda: True):
        return [driver.run(job) for job in jobs][-1]


def run_passes(context, names):
    drive(*stages(context, names), program=context.program)


def rows_of(context, relation):
    return drive(context.analyses.read(relation)).rows(relation)
