"""The supervisor: a child process does one piece of work at a time, and is killed at a limit or at Ctrl-C.

Nothing else bounds an evaluation. Code that is inside DuckDB or a regular expression cannot be asked to stop.
"""

from __future__ import annotations

import atexit
import contextlib
import fcntl
import gc
import logging
import math
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
import weakref
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection, Pipe
from shutil import rmtree
from typing import Any, NoReturn, TypeVar

from warplog.corpus import startup
from warplog.corpus.options import DEFAULT_MEMORY_LIMIT, DEFAULT_TIMEOUT, Options
from warplog.corpus.scratch import temporary_folder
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
_GARBAGE_OBJECTS = 100_000
# The libraries would start a thread for each core in every worker.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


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
        self._child: _Child | None = None
        self.activity = ""
        """What the engine last said that it was doing."""

    def start(self) -> None:
        """Before there are threads, so that it can be a fork."""
        self._child = self._child or _Child()

    def call(self, work: partial[T], arguments: tuple[Any, ...], bounds: Bounds, on_step: Step) -> T:
        """`work(*arguments, step)` in the child. What it raises is raised here."""
        return self._supervise(work, arguments, bounds, {"step": on_step})  # type: ignore[no-any-return]

    def _supervise(
        self, work: partial[Any], arguments: tuple[Any, ...], bounds: Bounds, hearers: dict[str, Callable[[Any], Any]]
    ) -> Any:
        if self._child and not self._child.is_alive():
            self.kill()
        child = self._child = self._child or _Child(work)
        watch, self.activity = _Watch(child, bounds), ""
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
                    self.activity = ""
                    hearers["step"](content)
                elif kind == "activity":
                    self.activity, is_exempt, is_solving = content
                    watch.pause(is_exempt or (is_solving and not bounds.times_solvers), measures=not is_exempt)
                elif kind == "ask":
                    watch.pause(True)
                    child.pipe.send(hearers["ask"](content))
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
        return content

    def kill(self) -> None:
        if self._child:
            self._child.kill()
            self.close()

    def close(self) -> None:
        if self._child:
            child, self._child = self._child, None
            child.close()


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
    """`work(*arguments, step)` in a worker that stays for the next call. `answer` replies when the work calls `ask`."""
    try:
        worker = _idle[work.func].pop()
    except IndexError:
        worker = Worker()
    try:
        return worker._supervise(work, arguments, bounds, {"step": lambda _: None, "ask": answer})  # type: ignore[no-any-return]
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

    def __init__(self, child: _Child, bounds: Bounds) -> None:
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


_our_ends: weakref.WeakSet[Connection] = weakref.WeakSet()
"""Of the pipes to all children. A fork that kept one open would keep that child alive."""


class _Child:
    """A process in a session of its own: one signal ends LLVM or Soufflé with it, and Ctrl-C is the parent's alone."""

    def __init__(self, work: partial[Any] | None = None) -> None:
        self.steps = 0
        self._work: object = None
        self._status: int | None = None
        self._scratch = temporary_folder()  # Ours to remove, since a killed process cannot.
        self.pipe, theirs = Pipe()
        lifeline, self._lifeline = Pipe(duplex=False)
        _our_ends.update((self.pipe, self._lifeline))
        with theirs, lifeline:
            if startup.may_fork():  # The child has the imports and the parsed rules for nothing.
                self._work, self.pid = work and _parts(work), os.fork()
                if not self.pid:
                    os.setsid()
                    for end in _our_ends:
                        end.close()
                    _serve(theirs, work)
            else:
                code = f"import {__name__} as it; it.serve({theirs.fileno()})"
                self.pid = os.posix_spawn(
                    sys.executable,
                    [sys.executable, "-P", "-c", code],
                    os.environ | _ONE_THREAD,
                    file_actions=[(os.POSIX_SPAWN_DUP2, end.fileno(), end.fileno()) for end in (theirs, lifeline)],
                    setsid=True,
                )
            # When our end closes, even by `kill -9`, the kernel ends them all with SIGIO, whatever they are doing.
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -self.pid)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def send(self, work: partial[Any], arguments: tuple[Any, ...]) -> None:
        """The work holds the parsed rules, which are slow to send, so the child keeps it for the next call."""
        folder = "/"
        with contextlib.suppress(FileNotFoundError):
            folder = os.getcwd()
        environment = os.environ | _ONE_THREAD | {"TMPDIR": str(self._scratch)}
        self.pipe.send((None if _parts(work) == self._work else work, arguments, folder, environment))
        self._work = _parts(work)

    def is_alive(self) -> bool:
        """Between calls it has nothing to say, so what can be read is its end."""
        return not self.pipe.poll()

    def kill(self) -> None:
        for kill in (os.kill, os.killpg):  # It may not have its group yet.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        if self._status is None:
            self._status = 0
            with contextlib.suppress(ChildProcessError):  # Where SIGCHLD is ignored.
                self._status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self._status

    def close(self) -> None:
        self.pipe.close()
        self.wait()
        self._lifeline.close()
        rmtree(self._scratch, ignore_errors=True)


def _parts(work: partial[Any]) -> object:
    return work.func, work.args, work.keywords


_supervisor: Connection | None = None
_talking = threading.Lock()


def is_supervised() -> bool:
    """Whether this process is a worker."""
    return _supervisor is not None


def ask(question: object) -> Any:
    """In a worker of `bounded`, on any thread: what its `answer` replies."""
    assert _supervisor
    with _talking:
        _supervisor.send(("ask", question))
        return _supervisor.recv()


class _Activity(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        assert _supervisor
        marks = (getattr(record, mark, False) for mark in ("is_exempt", "is_solving"))
        _supervisor.send(("activity", (record.getMessage(), *marks)))


def serve(descriptor: int) -> None:
    startup.tune_process()
    startup.do_without_pandas()
    _serve(Connection(descriptor), None)


def _serve(pipe: Connection, work: Any) -> NoReturn:
    """The child's whole life."""
    global _supervisor
    _supervisor = pipe
    try:
        atexit._clear()  # After a fork, they would remove the parent's temporary files.
        gc.freeze()
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        engine = logging.getLogger("warplog.engine")
        engine.addHandler(_Activity())
        engine.setLevel(logging.DEBUG)
        while True:
            new_work, arguments, folder, environment = pipe.recv()
            work = new_work or work
            os.chdir(folder)
            if environment != dict(os.environ):
                os.environ.clear()
                os.environ.update(environment)
                tempfile.tempdir = None
            try:
                answer = ("result", work(*arguments, lambda item: pipe.send(("step", item))))
                engine.debug("", extra={"is_exempt": True})  # It is done, and sending takes a copy.
            except Exception as error:
                answer = ("error", error)
            pipe.send(answer)
            del answer, arguments
            if gc.get_count()[0] > _GARBAGE_OBJECTS or any(gc.get_count()[1:]):
                gc.collect()  # What this piece of work left must not count against the next.
    except (EOFError, ConnectionError):
        atexit._run_exitfuncs()
        os._exit(0)  # Taking DuckDB and Arrow apart piece by piece takes longer than a small batch.
    except BaseException:
        traceback.print_exc()
        os._exit(1)
