"""What real compilers give a module's kernels. Each run of one goes through the user's cache."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, files, version
from pathlib import Path
from typing import NamedTuple

from warplog.cli.terminal import note
from warplog.corpus.allocations import can_compile_for
from warplog.engine import cache
from warplog.ir import Function, IRError, Module, Trait
from warplog.ir.built import amd, reader
from warplog.ir.built.kernel import Built, Kernel
from warplog.ir.formats import FORMATS
from warplog.ir.llvm import codegen
from warplog.ir.llvm.worker import LLVMError
from warplog.ir.ptx.text import for_ptxas
from warplog.transforms.calls import call_groups
from warplog.transforms.meter import Overdue

# For each of the two compilers, so that both end before the default timeout of a file does.
MAX_SECONDS = 280
# As hipcc, nvcc and Triton compile.
_LEVEL = 3
# The driver supplies these, and LLVM the last.
_CUDA_CALLS = frozenset({"vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect"})
_PTXAS_INFO = re.compile(r"^(?:ptxas info| +\d+ bytes stack frame).*\n", re.MULTILINE)
_CACHE = "compiled"


class Refused(IRError):
    """A compiler will not take this code, however often it is asked."""


class _Output(NamedTuple):
    compiler: str
    content: bytes
    fault: str = ""
    report: str = ""
    """What `ptxas -v` printed."""


def compiled(module: Module, *, stop_before: str | None = None) -> bytes:
    """Assembly, or machine IR as it stands before the pass `stop_before`. Raises IRError."""
    return by_llvm(module, None, stop_before).content


def measure(module: Module, data: bytes) -> Built:
    """Compiles the kernels that no binary has figures for. A failure costs only its own kernels' figures."""
    kernels = [each for each in module.functions if each.is_kernel and can_compile_for(*each.target[:2])]
    if not FORMATS[module.format].is_compiled or module.built.kernels or not kernels:
        return module.built
    built = Built(problems=list(module.built.problems))
    try:
        ptxas = None if kernels[0].target.architecture == "amdgcn" else find_ptxas()
        if module.dialect:
            codegen.compilation(module, only=())
    except IRError as error:
        _give_up(built, kernels, _cause(error, module))
        return built
    groups = []
    for group in call_groups(module.functions):
        lacking = dict(lacking_callees(group))
        for kernel in filter(lacking.__contains__, kernels):
            _give_up(built, [kernel], f"the module lacks the callee '{lacking[kernel]}'")
        if any(each.is_kernel and each not in lacking for each in group):
            groups.append([each for each in group if each not in lacking])
    if groups and module.dialect:
        _compile(module, groups, ptxas, built, is_first=True)
    elif groups and ptxas:
        kernels = [each for group in groups for each in group if each.is_kernel]
        _assemble(module, for_ptxas(data, _CUDA_CALLS), kernels, ptxas, built)
    return built


def _assemble(module: Module, ptx: bytes, kernels: list[Function], ptxas: str, built: Built) -> None:
    try:
        built.source, cubin, *_ = by_ptxas(module, ptx, ptxas)
        _take(built, kernels, reader.kernels(cubin, module.path))
    except IRError as error:
        _give_up(built, kernels, _cause(error, module))


def _compile(module: Module, groups: Sequence[list[Function]], ptxas: str | None, built: Built, is_first: bool) -> None:
    """All at once, and then by halves to find the groups that fail."""
    functions = [function for group in groups for function in group]
    kernels = [each for each in functions if each.is_kernel]
    is_whole = is_first and len(kernels) == sum(each.is_kernel for each in module.functions)
    try:
        built.source, found = _figures(module, None if is_whole else set(functions), ptxas)
    except IRError as error:
        if len(groups) == 1 or not isinstance(error, Refused) or (is_first and _fails_when_empty(module, ptxas)):
            _give_up(built, kernels, _cause(error, module))
        else:
            for half in (groups[: len(groups) // 2], groups[len(groups) // 2 :]):
                _compile(module, half, ptxas, built, is_first=False)
    else:
        _take(built, kernels, found)


def _take(built: Built, kernels: Collection[Function], found: dict[str, Kernel]) -> None:
    built.kernels |= {each.name: found[each.name] for each in kernels if each.name in found}
    _give_up(built, [each for each in kernels if each.name not in found], "the compiler gave no figures")


def _fails_when_empty(module: Module, ptxas: str | None) -> bool:
    with suppress(IRError):
        _figures(module, (), ptxas)
        return False
    return True


def _give_up(built: Built, kernels: Collection[Function], cause: str) -> None:
    built.problems += [(each.name, f"its registers are estimated, since {cause}") for each in kernels]


def _cause(error: IRError, module: Module) -> str:
    return str(error).removeprefix(f"{module.path}: ").removesuffix("; write IR instead")


def lacking_callees(group: Sequence[Function]) -> Iterator[tuple[Function, str]]:
    """The functions that come to call one with no body, each with such a callee. Linking would change their figures."""
    supplied = () if group[0].target.architecture == "amdgcn" else _CUDA_CALLS
    callees = {
        function: {
            operation.callee
            for operation in {each.operation for each in function.instructions()}
            if operation.callee and Trait.INTRINSIC not in operation.traits
        }
        for function in group
    }
    defined = {each.name: each for each in group}
    for function in group:
        reached = [function.name]
        for name in reached:
            reached += sorted(callees[defined[name]].difference(reached)) if name in defined else ()
        if callee := next((name for name in reached if name not in defined and name not in supplied), None):
            yield function, callee


def _figures(module: Module, only: Collection[Function] | None, ptxas: str | None) -> tuple[str, dict[str, Kernel]]:
    compiler, assembly, *_ = by_llvm(module, only)
    if ptxas:
        assembler, cubin, *_ = by_ptxas(module, assembly, ptxas)
        return f"{compiler} and {assembler}", reader.kernels(cubin, module.path)
    if b".amdgpu_metadata" in assembly:
        return compiler, reader.kernels(assembly, module.path)
    return compiler, {each.name: each for each in amd.in_comments(assembly.decode(errors="replace"))}


def by_llvm(
    module: Module, only: Collection[Function] | None, stop_before: str | None = None, level: int = _LEVEL
) -> _Output:
    job = replace(codegen.compilation(module, only=only), level=level, stop_before=stop_before, seconds=MAX_SECONDS)

    def run() -> _Output:
        try:
            return _Output(*job.run())
        except LLVMError as error:
            if not str(error).startswith("LLVM crashed"):
                return _Output("", b"", codegen.failure(error))
            if "Alarm" in str(error):
                raise Overdue.at(module.path, None, f"LLVM's back end took over {MAX_SECONDS} seconds") from None
            raise IRError.at(module.path, None, codegen.failure(error)) from None

    return _through_cache(module, [version("llvmlite"), repr(job)], run)


def by_ptxas(module: Module, ptx: bytes, program: str) -> _Output:
    target = re.search(rb"\.target\s[\w\s,]*?\b(?:sm|compute)_(\w+)", ptx)
    assert target

    def run() -> _Output:
        try:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "module.ptx").write_bytes(ptx)
                command = [program, "-v", f"--gpu-name=sm_{target[1].decode()}", "module.ptx", "-o", "module.cubin"]
                done = subprocess.run(command, cwd=folder, capture_output=True, timeout=MAX_SECONDS)
                report = (done.stderr + done.stdout).decode(errors="replace")
                said = " ".join(_PTXAS_INFO.sub("", report).strip().split("\n")[0].split())
                if done.returncode < 0 or "out of memory" in said.lower():
                    raise IRError.at(module.path, None, f"ptxas was stopped: {said or f'signal {-done.returncode}'}")
                if done.returncode:
                    return _Output("", b"", f"ptxas failed: {said.removeprefix('ptxas ')}")
                release = re.search(rb"V([\d.]+)", subprocess.run([program, "--version"], capture_output=True).stdout)
                name = f"ptxas {release[1].decode()}" if release else "ptxas"
                return _Output(name, Path(folder, command[-1]).read_bytes(), report=report)
        except subprocess.TimeoutExpired:
            raise Overdue.at(module.path, None, f"ptxas took over {MAX_SECONDS} seconds") from None
        except OSError as error:
            raise IRError.at(module.path, None, f"ptxas could not be run: {error.strerror}") from None

    status = os.stat(program)
    identity = f"{os.path.realpath(program)} {status.st_size} {status.st_mtime_ns}"
    return _through_cache(module, [identity, ptx.decode(errors="replace")], run)


def _through_cache(module: Module, key: list[str], run: Callable[[], _Output]) -> _Output:
    """What `run` raises may not happen again, so it is not kept."""

    def packed() -> tuple[str, bytes, str, str]:
        if sys.stderr.isatty():
            _announce(module.path)
        compiler, content, fault, report = run()
        return compiler, zlib.compress(content, 1), fault, report

    output = _Output(*cache.cached(_CACHE, [*_Output._fields, *key], packed))
    if output.fault:
        raise Refused.at(module.path, None, output.fault)
    return output._replace(content=zlib.decompress(output.content))


@lru_cache(maxsize=64)
def _announce(path: str) -> None:
    """Once, though `lower` compiles several versions."""
    note(f"Compiling {path} to find its registers; --no-measure skips this")


def find_ptxas() -> str:
    """That of the user's own toolkit goes first."""
    if found := shutil.which("ptxas"):
        return os.path.abspath(found)
    for package in ("nvidia-cuda-nvcc", "nvidia-cuda-nvcc-cu12"):
        with suppress(PackageNotFoundError):
            for file in files(package) or ():
                if file.name == "ptxas":
                    return str(file.locate())
    raise IRError("there is no ptxas; `pip install nvidia-cuda-nvcc` brings one")
