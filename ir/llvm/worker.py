"""Runs functions in a child process, because a fatal error inside LLVM ends the process that it happens in."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from typing import IO, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")


class LLVMError(Exception):
    """LLVM refused its input, or died on it."""


class Worker:
    def __init__(self) -> None:
        self.owner = os.getpid()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the child
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.log
        )
        self.has_greeted = False
        self.stop = weakref.finalize(self, _end, self.process, self.log, self.owner)
        """Also runs when its thread or the program ends."""

    def ask(self, request: object) -> tuple[bool, object]:
        assert self.process.stdin and self.process.stdout
        try:
            self.has_greeted = self.has_greeted or pickle.load(self.process.stdout)
            self.log.seek(0)
            self.log.truncate()
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            answer: tuple[bool, object] = pickle.load(self.process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = self.process.wait()
            self.log.seek(0)
            said = self.log.read(2000).decode(errors="replace").strip()
            self.stop()
            if not self.has_greeted:  # The input is not to blame.
                last_line = said.rpartition("\n")[2]
                raise ChildProcessError(f"LLVM's process could not start: {last_line}") from None
            return False, said or f"LLVM crashed ({signal.strsignal(-status) if status < 0 else f'status {status}'})"
        except BaseException:
            self.stop()  # An interrupted request would leave its answer for the next one.
            raise
        return answer

    def is_usable(self) -> bool:
        return self.owner == os.getpid() and self.stop.alive and self.process.poll() is None


def _end(process: subprocess.Popen[bytes], log: IO[bytes], owner: int) -> None:
    if owner == os.getpid():
        process.kill()
        process.communicate()
        log.close()


_current = threading.local()


def start() -> Worker:
    """This thread's worker. Calling this early lets LLVM load while the caller does something else."""
    worker: Worker | None = getattr(_current, "worker", None)
    if worker is None or not worker.is_usable():
        worker = _current.worker = Worker()
    return worker


def run_isolated(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """`function` stands at the top level of its module, and imports llvmlite itself."""
    succeeded, answer = start().ask((function, arguments))
    if not succeeded:
        raise LLVMError(answer)
    return answer  # type: ignore[return-value]


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever LLVM prints must not land among the answers.
    import llvmlite.binding as llvm

    # The upgrade verifies the module, and aborts if it is invalid.
    llvm.set_option("warplog", "-disable-auto-upgrade-debug-info")
    pickle.dump(True, answers)
    answers.flush()
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        function, arguments = pickle.load(requests)
        try:
            answer = (True, function(*arguments))
        except Exception as error:
            answer = (False, str(error).strip() or type(error).__name__)
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
