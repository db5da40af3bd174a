"""The cost of a whole process, for comparing it with a peer in the same run."""

import compileall
import os
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

WARPLOG = [sys.executable, "-m", "warplog"]


class Cost(NamedTuple):
    cpu: float
    """Seconds, of the process and the children that it waited for."""
    wall: float
    megabytes: float
    """The most memory that the process and its children held at once."""


def measure(
    command: Sequence[str | Path],
    *,
    one_core: bool = True,
    check: bool = True,
    output: str | Path = os.devnull,
    errors: str | Path = os.devnull,
) -> Cost:
    """Pinning needs Linux."""
    core = {min(os.sched_getaffinity(0))}
    started = time.perf_counter()
    with open(output, "wb") as stdout, open(errors, "wb") as stderr:
        process = psutil.Popen(
            [str(word) for word in command],
            stdout=stdout,
            stderr=stderr,
            preexec_fn=(lambda: os.sched_setaffinity(0, core)) if one_core else None,
        )
    resident, pause = 0, 0.0005
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        if pause > 0.02:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                resident = max(resident, sum(member.memory_info().rss for member in family))
        time.sleep(pause)
        pause = min(max(pause, (time.perf_counter() - started) / 50), 0.1)
    _, status, usage = ended
    if check and status:
        raise SystemExit(f"failed with status {os.waitstatus_to_exitcode(status)}: {' '.join(map(str, command))[:300]}")
    return Cost(
        usage.ru_utime + usage.ru_stime, time.perf_counter() - started, max(resident / 2**20, usage.ru_maxrss / 2**10)
    )


def warm_up() -> None:
    """Leaves warplog as an install and a first command do: with its bytecode, and its parsed rules in the cache."""
    root = Path(__file__).parents[1]
    for layer in ("app", "engine", "extract", "ir", "rules", "transforms"):
        compileall.compile_dir(root / layer, quiet=1)
    measure([*WARPLOG, "analyze", root / "datasets/matmul.ll"])


def total(costs: Iterable[Cost]) -> Cost:
    """Of processes that ran one after another."""
    cpu, wall, megabytes = zip(*costs, strict=True)
    return Cost(sum(cpu), sum(wall), max(megabytes))
