"""A Datalog program analyzer for GPU IR."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from warplog.api import analyze, diff, join, lower, open, pairs
    from warplog.engine import EngineError
    from warplog.errors import RunError
    from warplog.ir import IRError
    from warplog.run import Run

__all__ = ["EngineError", "IRError", "Run", "RunError", "analyze", "diff", "join", "lower", "open", "pairs"]

# Imported on first use, so that the command line starts without pandas, DuckDB or LLVM.
_HOMES = {
    "EngineError": "warplog.engine",
    "IRError": "warplog.ir",
    "Run": "warplog.run",
    "RunError": "warplog.errors",
    "analyze": "warplog.api",
    "diff": "warplog.api",
    "join": "warplog.api",
    "lower": "warplog.api",
    "open": "warplog.api",
    "pairs": "warplog.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'warplog' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
