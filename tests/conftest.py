import pytest

from warplog.corpus import isolation
from warplog.results import sessions


@pytest.fixture
def inline_workers(monkeypatch):
    """Does the workers' work in this process, which saves their start-up. Gives the items of each batch."""
    batches = []

    def call(self, work, arguments, bounds, on_step):
        batches.append(list(arguments[0]))
        with monkeypatch.context() as inside:
            inside.setattr(sessions, "is_supervised", lambda: True)
            return work(*arguments, on_step)

    monkeypatch.setattr(isolation.Worker, "call", call)
    return batches
