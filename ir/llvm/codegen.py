"""Machine code for a module, by LLVM's back ends in the worker process."""

import re
import signal
from collections.abc import Collection
from dataclasses import dataclass, replace

from warplog.ir.errors import IRError
from warplog.ir.llvm.builder import LLVMDialect
from warplog.ir.llvm.processor import features_of, processor_of, target_machine
from warplog.ir.llvm.toolchain import load
from warplog.ir.llvm.worker import LLVMError, run_isolated, start
from warplog.ir.model import Block, Function
from warplog.ir.module import Module


@dataclass(frozen=True)
class Compilation:
    """All that the back end's output depends on, beside LLVM itself."""

    text: str
    machine: tuple[str, str, str]
    as_object: bool = False
    level: int = 2
    stop_before: str | None = None
    """The name of a pass. The output is then machine IR."""
    seconds: int = 0
    """After which LLVM's process ends. 0 is never."""

    def run(self) -> tuple[str, bytes]:
        """LLVM's name and release, and its output. Raises LLVMError."""
        try:
            return run_isolated(_compile, self)
        finally:
            if self.stop_before:  # LLVM's options cannot be taken back.
                start().stop()


def emit(module: Module, *, as_object: bool = False, target: str | None = None) -> bytes:
    """Assembly or an object file, as `llc` makes them."""
    try:
        return replace(compilation(module, target=target), as_object=as_object).run()[1]
    except LLVMError as error:
        raise IRError.at(module.path, None, failure(error)) from None


def compilation(module: Module, *, only: Collection[Function] | None = None, target: str | None = None) -> Compilation:
    """With `only`, the other functions are compiled as empty ones."""
    processor, dialect = processor_of(module, target), module.dialect
    assert isinstance(dialect, LLVMDialect)
    for construct in dialect.parser.outline.too_new:
        raise IRError.at(module.path, None, f"the {construct} is too new for LLVM 22 to compile; write IR instead")
    if only is not None:
        empty = [Block("", [dialect.unreachable()])]
        functions = [each if each in only else replace(each, blocks=empty) for each in module.functions]
        module = replace(module, functions=functions)
    return Compilation(dialect.text(module), (dialect.parser.outline.triple, processor, features_of(module)))


def failure(error: LLVMError) -> str:
    cause = str(error).split("\nPLEASE submit")[0].strip().split("\n")[0]
    return f"LLVM's back end failed: {cause}"


def _compile(job: Compilation) -> tuple[str, bytes]:
    import llvmlite.binding as llvm

    if job.stop_before:
        llvm.set_option("warplog", f"-stop-before={job.stop_before}")
    signal.alarm(job.seconds)
    try:
        with target_machine(*job.machine, job.level) as machine, load(job.text) as module:
            module.verify()
            machine.set_asm_verbosity(True)
            output = bytes(machine.emit_object(module) if job.as_object else machine.emit_assembly(module).encode())
    finally:
        signal.alarm(0)
    # LLVM writes this for mere line tables too, and ptxas then optimizes less.
    if job.machine[0].startswith("nvptx") and "emissionKind: FullDebug" not in job.text:
        output = re.sub(rb"(?m)^(\.target .*), debug$", rb"\1", output, count=1)
    return f"LLVM {'.'.join(map(str, llvm.llvm_version_info))}", output
