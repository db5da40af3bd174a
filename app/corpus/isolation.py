"""The supervisor: a child process does one piece of work at a time, and is killed at a limit or at Ctrl-C.

Nothing else bounds an evaluation. Code that is inside DuckDB or a regular expression cannot be asked to stop.
"""

from __future__ import annotations

import atexit
import contextlib
import math
import os
import signal
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from warplog.corpus.child import Child
from warplog.corpus.options import DEFAULT_MEMORY_LIMIT, DEFAULT_TIMEOUT, Options
from warplog.engine import LimitError
from warplog.errors import RunError, user_errors

T = TypeVar("T")

Step = Callable[[int | None], None]
"""Called by the work as it starts on one of its items, or with None on all of them together. It restarts the clock."""

_SHORTEST_WAIT, _LONGEST_WAIT = 0.02, 0.1
_FASTEST_GROWTH = 8000
"""Megabytes a second. Memory is measured again once it could have reached its limit."""
_LISTING_SECONDS = 0.25
_MEMORY_SHARE = 0.8


@dataclass(frozen=True)
class Bounds:
    seconds: float = DEFAULT_TIMEOUT
    megabytes: float = DEFAULT_MEMORY_LIMIT
    counts_growth: bool = True
    """Whether only the memory that the work adds counts, rather than all of its process."""
    times_solvers: bool = False
    """Whether the seconds were chosen. The default ones are meant for rules."""

    @classmethod
    def of(cls, options: Options, workers_here: int) -> Bounds:
        """For reading and evaluating one file."""
        share = int(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * _MEMORY_SHARE / workers_here) >> 20
        return replace(cls.given(options.timeout, options.memory_limit or share), counts_growth=False)

    @classmethod
    def given(cls, timeout: float | None, memory_limit: int | None) -> Bounds:
        """For one evaluation. None is the default."""
        options = Options(timeout=timeout, memory_limit=memory_limit)
        megabytes = options.memory_limit or DEFAULT_MEMORY_LIMIT
        return cls(options.timeout or DEFAULT_TIMEOUT, megabytes, times_solvers=options.timeout is not None)


DEFAULT_BOUNDS = Bounds()


class StoppedError(Exception):
    """The work did not finish, and its process is gone."""

    def __init__(self, cause: str, item: int | None, is_certain: bool, limit: str = "") -> None:
        super().__init__(cause)
        self.item = item
        """What the work was on."""
        self.is_certain = is_certain
        """False where earlier work in the same process may be to blame."""
        self.limit = limit
        """The one that was reached, if any."""


class Worker:
    """Started when first needed, and again after it was killed."""

    def __init__(self, is_unwanted: Callable[[], bool] = lambda: False) -> None:
        """`is_unwanted` is asked all through a call, which ends once it says so."""
        self._is_unwanted = is_unwanted
        self._child: Child | None = None
        self.activity = ""
        """What the engine was doing when the last process ended."""

    def start(self) -> None:
        """Before there are threads, so that it can be a fork."""
        self._child = self._child or Child()

    def call(self, work: partial[T], arguments: tuple[Any, ...], bounds: Bounds, on_step: Step) -> T:
        """`work(*arguments, step)` in the child. What it raises is raised here."""
        return self.supervise(work, arguments, bounds, on_step, repr)

    def supervise(
        self, work: partial[T], arguments: tuple[Any, ...], bounds: Bounds, on_step: Step, answer: Callable[[Any], Any]
    ) -> T:
        """The same, where `answer` replies when the work calls `ask`."""
        if self._child and not self._child.is_alive():
            self.kill()
        child = self._child = self._child or Child(work)
        watch = _Watch(child, bounds)
        try:
            child.send(work, arguments)
            while not self._is_unwanted():
                message: Any = child.pipe.recv() if child.pipe.poll(watch.patience()) else (None, None)
                kind, content = message
                if kind in ("result", "error"):
                    break
                watch.check()
                if kind == "step":
                    watch.step(content)
                    on_step(content)
                elif kind == "marks":
                    is_exempt, is_solving = content
                    watch.pause(is_exempt or (is_solving and not bounds.times_solvers), measures=not is_exempt)
                elif kind == "ask":
                    watch.pause(True)
                    child.pipe.send(answer(content))
                    watch.pause(False)
            else:
                raise RunError("the work was cancelled")
        except (EOFError, ConnectionError):
            self.kill()
            status = child.wait()
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            if not watch.has_begun and status >= 0:
                raise RunError(f"a worker process could not start ({how})") from None
            raise StoppedError(f"its worker process died ({how})", watch.item, child.steps <= 1) from None
        except BaseException:
            self.kill()
            raise
        if kind == "error":
            raise content
        return content  # type: ignore[no-any-return]

    def kill(self) -> None:
        if self._child:
            self._child.kill()
            self.close()

    def close(self) -> None:
        if self._child:
            child, self._child = self._child, None
            self.activity = child.close()


_idle: defaultdict[object, list[Worker]] = defaultdict(list)
"""The workers of `bounded`, by the function that they last ran."""
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _end_idle_workers() -> None:
    for workers in _idle.values():
        while workers:
            workers.pop().kill()


def bounded(
    work: partial[T], arguments: tuple[Any, ...], bounds: Bounds, what: str, answer: Callable[[Any], Any] = repr
) -> T:
    """`work(*arguments, step)` in a worker that stays for the next call."""
    try:
        worker = _idle[work.func].pop()
    except IndexError:
        worker = Worker()
    try:
        return worker.supervise(work, arguments, bounds, lambda _: None, answer)
    except StoppedError as stop:
        cause = f"the {stop.limit} was reached" if stop.limit else stop
        raise LimitError(f"{worker.activity or what}: {cause}") from None
    except MemoryError:
        worker.kill()
        raise LimitError(f"{worker.activity or what}: ran out of memory") from None
    finally:
        _idle[work.func].append(worker)


def cause_of(error: Exception) -> str:
    """What to record for an item that raised."""
    if isinstance(error, MemoryError):
        return "ran out of memory"
    return str(error) if isinstance(error, user_errors()) else f"internal error: {type(error).__name__}: {error}"


class _Watch:
    """The time and memory of one call. Start-up is nobody's fault, so both count from the first step."""

    def __init__(self, child: Child, bounds: Bounds) -> None:
        self._child, self._bounds = child, bounds
        self.item: int | None = None
        self.has_begun = False
        self._deadline = self._next_measure = self._listed = math.inf
        self._paused: float | None = None
        self._measures = True
        self._family: list[Any] = []
        self._baseline = 0

    def step(self, item: int | None) -> None:
        import psutil

        now = time.monotonic()
        if not self.has_begun:
            self._family, self._listed = [psutil.Process(self._child.pid)], now
            self._next_measure = now + _SHORTEST_WAIT
            self._baseline = self._megabytes() if self._bounds.counts_growth else 0
        self.item, self.has_begun, self._deadline = item, True, now + self._bounds.seconds
        self._child.steps += 1

    def pause(self, is_paused: bool, measures: bool = False) -> None:
        """The clock, and unless it still `measures`, the watch on memory."""
        now = time.monotonic()
        self._measures = measures or not is_paused
        if self._paused is not None:
            self._deadline += now - self._paused
        self._paused = now if is_paused else None

    def patience(self) -> float:
        """The seconds until `check` may have something to say."""
        due = min(self._deadline, self._next_measure) - time.monotonic()
        return min(max(due, _SHORTEST_WAIT), _LONGEST_WAIT)

    def check(self) -> None:
        now, bounds = time.monotonic(), self._bounds
        if self._paused is None and now > self._deadline:
            amount = f"{bounds.seconds:g} s"
            raise StoppedError(f"went past the timeout of {amount}", self.item, True, f"time limit of {amount}")
        if self._measures and now >= self._next_measure:
            room = bounds.megabytes - (self._megabytes() - self._baseline)
            self._next_measure = now + max(room / _FASTEST_GROWTH, _SHORTEST_WAIT)
            if room < 0:
                limit = f"memory limit of {bounds.megabytes} MB"
                raise StoppedError(f"went past the {limit}", self.item, self._child.steps <= 1, limit)

    def _megabytes(self) -> int:
        """Resident, in the process and its children. Libraries that come into use are no growth."""
        import psutil

        total = 0
        with contextlib.suppress(psutil.Error):
            if time.monotonic() - self._listed > _LISTING_SECONDS:  # It reads the whole process table.
                self._listed, self._family[1:] = time.monotonic(), self._family[0].children(recursive=True)
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                memory = process.memory_info()
                total += memory.rss - memory.shared * self._bounds.counts_growth
        return total >> 20
