import pytest

from tests.support.kernels import FEW_RESULTS, loop_kernel, write_kernels
from warplog.corpus import batching
from warplog.rulebook import ruleset


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "count.ll").write_text(loop_kernel())
    return "count.ll"


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_kernels(tmp_path / "kernels", 4)
    return "kernels"


@pytest.fixture
def small_batches(monkeypatch):
    """Two of the test kernels to a batch."""
    monkeypatch.setattr(batching, "BATCH_INSTRUCTIONS", 650)


@pytest.fixture
def few_results(monkeypatch):
    monkeypatch.setattr(ruleset, "FIXED_SET", FEW_RESULTS)
