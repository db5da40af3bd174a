"""The process in which a worker's work is done: how it is started and ended, and its life."""

from __future__ import annotations

import atexit
import contextlib
import fcntl
import gc
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import weakref
from functools import partial
from multiprocessing.connection import Connection, Pipe
from shutil import rmtree
from typing import Any, NoReturn

from warplog.corpus import startup
from warplog.corpus.scratch import temporary_folder
from warplog.engine import activity

_LARGE_SECONDS = 0.5
"""Smaller work leaves too little to clear up. Counting objects would not tell: a few may hold large arrays."""
_ACTIVITY_BYTES = 1 << 14
# The libraries would start a thread for each core in every worker.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

_our_ends: weakref.WeakSet[Connection] = weakref.WeakSet()
"""Of the pipes to all children. A fork that kept one open would keep that child alive."""


class Child:
    """A process in a session of its own: one signal ends LLVM or Soufflé with it, and Ctrl-C is the parent's alone."""

    def __init__(self, work: partial[Any] | None = None) -> None:
        self.steps = 0
        self._work: object = None
        self._status: int | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = temporary_folder()  # Ours to remove, since a killed process cannot.
        # An evaluation says hundreds of times what it is doing. A message for each would wake the supervisor.
        self._board = os.open(self._scratch / "activity", os.O_RDWR | os.O_CREAT, 0o600)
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
                    _serve(theirs, self._board, work)
            else:
                code = f"import {__name__} as it; it.serve({theirs.fileno()}, {self._board})"
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", code],
                    env=os.environ | _ONE_THREAD,
                    pass_fds=(theirs.fileno(), lifeline.fileno(), self._board),
                    start_new_session=True,  # conda's Python refuses this of `posix_spawn`.
                )
                self.pid = self._process.pid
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
        if self._process:
            return self._process.wait()
        if self._status is None:
            self._status = 0
            with contextlib.suppress(ChildProcessError):  # Where SIGCHLD is ignored.
                self._status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self._status

    def close(self) -> str:
        """Gives what the engine last said that it was doing."""
        self.pipe.close()
        self.wait()
        self._lifeline.close()
        said = os.pread(self._board, _ACTIVITY_BYTES, 0)
        os.close(self._board)
        rmtree(self._scratch, ignore_errors=True)
        return said.partition(b"\0")[0].decode(errors="surrogateescape")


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


class _Listener:
    """For one piece of work. The supervisor hears only when its limits are to pause or go on."""

    def __init__(self, pipe: Connection, board: int) -> None:
        self._pipe, self._board, self._marks = pipe, board, (False, False)

    def __call__(self, what: str, is_exempt: bool, is_solving: bool) -> None:
        with contextlib.suppress(OSError):  # A full disk costs only this.
            os.pwrite(self._board, what.encode(errors="surrogateescape") + b"\0", 0)
        if self._marks != (marks := (is_exempt, is_solving)):
            self._marks = marks
            self._pipe.send(("marks", marks))


def serve(pipe: int, board: int) -> None:
    startup.tune_process()
    startup.do_without_pandas()
    _serve(Connection(pipe), board, None)


def _serve(pipe: Connection, board: int, work: Any) -> NoReturn:
    """The child's whole life."""
    import pyarrow as pa  # Only once the process is tuned.

    global _supervisor
    _supervisor = pipe

    def step(item: int | None) -> None:
        activity.announce("")
        pipe.send(("step", item))

    try:
        atexit._clear()  # After a fork, they would remove the parent's temporary files.
        gc.freeze()
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        while True:
            new_work, arguments, folder, environment = pipe.recv()
            work, activity.listener = new_work or work, _Listener(pipe, board)
            activity.announce("")
            started = time.process_time()
            os.chdir(folder)
            if environment != dict(os.environ):
                os.environ.clear()
                os.environ.update(environment)
                tempfile.tempdir = None
            try:
                answer = ("result", work(*arguments, step))
                activity.announce("", is_exempt=True)  # It is done, and sending takes a copy.
            except Exception as error:
                answer = ("error", error)
            pipe.send(answer)
            del answer, arguments
            if time.process_time() - started > _LARGE_SECONDS:  # What it left must not count against the next.
                gc.collect()
                pa.default_memory_pool().release_unused()
    except (EOFError, ConnectionError):
        atexit._run_exitfuncs()
        os._exit(0)  # Taking DuckDB and Arrow apart piece by piece takes longer than a small batch.
    except BaseException:
        traceback.print_exc()
        os._exit(1)
