"""Settings for a process that is warplog's alone. A user's Python process gets none of them."""

import atexit
import gc
import os
import sys
import threading

_is_ours = False


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("this process works without pandas", name=name)


def do_without_pandas() -> None:
    """Arrow imports pandas whenever it can, and that takes as long as all other imports together."""
    sys.meta_path.insert(0, _NoPandas())


def tune_process() -> None:
    """Most objects here last until the end: modules, rules and plans. Looking for garbage among them is wasted."""
    global _is_ours
    _is_ours = True
    gc.set_threshold(200_000, 5, 5)
    atexit.register(gc.freeze)
    # numpy would start a thread for each core, for linear algebra that nothing here does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With a heap of its own, Arrow could not use what numpy has freed, nor give that back.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def may_fork() -> bool:
    """A user's process may have threads that we cannot see, and a fork would inherit the locks that they hold."""
    return _is_ours and threading.active_count() == 1
