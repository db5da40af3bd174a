"""`warplog.lower`: read one module, run passes over it, and hold the result."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from warplog import symbols
from warplog.corpus.batch import collector_paused
from warplog.corpus.isolation import DEFAULT_BOUNDS, Bounds
from warplog.engine import Program
from warplog.engine.session import chosen_engine
from warplog.errors import RunError, unknown
from warplog.files import StrPath, check_outputs, write_whole
from warplog.ir import IRError, Module
from warplog.ir.formats import FORMATS, format_of, read_bytes
from warplog.ir.llvm import codegen
from warplog.ir.llvm.processor import outline_of, processor_of
from warplog.ir.llvm.toolchain import to_bitcode
from warplog.ir.llvm.worker import LLVMError
from warplog.launches import Sizes
from warplog.lowering import outputs, tables
from warplog.lowering.backend import attach_meter
from warplog.lowering.driver import Driver
from warplog.lowering.outputs import emit_for, promise_of
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.rulebook import library
from warplog.rulebook.ruleset import read_sources
from warplog.transforms.context import Context
from warplog.transforms.pipeline import DEFAULT_PASSES, PASSES, stages
from warplog.transforms.results import Reading, Results, fetch

if TYPE_CHECKING:
    import pandas as pd

_TEXTS = (outputs.LLVM_TEXT, outputs.ASSEMBLY, outputs.PTX, outputs.GCN)


def lower(
    path: StrPath,
    passes: str | Iterable[str] | None = None,
    *,
    rules: StrPath | Iterable[StrPath] | None = None,
    engine: str | None = None,
    max_registers: int | None = None,
    measure: bool | None = None,
    target: str | None = None,
    group_size: Sizes | None = None,
    groups: Sizes | None = None,
    shared_bytes: int | None = None,
    launch: StrPath | pd.DataFrame | None = None,
    timeout: float | None = None,
    memory_limit: int | None = None,
) -> Lowered:
    """Rewrite the LLVM or SPIR-V module at `path`. Nothing is written until `write` is called on the result.

    `passes` are names in a list or between commas; the default is `rewrite,structurize,cse,remat,dce`. The files in
    `rules` may add to their hooks. `max_registers` is the budget of `remat`, in vector registers. Kernels are
    compiled where there is a back end, and each keeps only a version that gains; `measure=False` compiles nothing, and
    `measure=True` refuses a module with no back end. `target` names the
    processor, such as `gfx942` or `sm_90`, where the module does not, and the launch is given as for `analyze`. An
    evaluation of the rules may take `timeout` seconds and `memory_limit` MB.
    """
    bounds = Bounds.given(timeout, memory_limit)
    (outcome,) = lower_each(
        [path],
        passes,
        rules=rules,
        engine=engine,
        max_registers=max_registers,
        reading=ReadingOptions.given(target, group_size, groups, shared_bytes, launch, measure),
        bounds=bounds,
    )
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def lower_each(
    paths: Sequence[StrPath],
    passes: str | Iterable[str] | None = None,
    *,
    rules: StrPath | Iterable[StrPath] | None = None,
    engine: str | None = None,
    max_registers: int | None = None,
    reading: ReadingOptions = NO_OPTIONS,
    bounds: Bounds = DEFAULT_BOUNDS,
) -> list[Lowered | IRError]:
    """What `lower` gives or raises for each file. The rules are evaluated for all at once, which is much quicker."""
    names = pass_names(passes)
    if max_registers is not None and not 0 < max_registers < 2**31:
        raise RunError(f"the register budget must be a positive number, not {max_registers}")
    sources = read_sources(rules)
    program, engine = library.with_rules(library.shipped(), sources), chosen_engine(engine)
    warnings = list(map(str, program.warnings)) if sources else []
    driver = Driver(program, engine, bounds)
    outcomes: dict[int, Lowered | IRError] = {}
    work: dict[int, list[Reading[None]]] = {}
    with collector_paused():
        for number, path in enumerate(paths):
            try:
                context = Context(_read(os.fspath(path), reading), program, max_registers)
                problems = attach_meter(context, reading.measure) if names or reading.measure else []
                outcomes[number] = lowered = Lowered(context, driver, [*warnings, *problems], reading.target)
                work[number] = lowered._around(stages(context, names), is_eager=len(paths) > 1 or "remat" in names)
            except IRError as error:
                outcomes[number] = error
        while any(work.values()):
            for number, fault in zip(list(work), driver.run_all([left.pop(0) for left in work.values()]), strict=True):
                if fault:
                    outcomes[number] = fault
                    del work[number]
    return list(outcomes.values())


def _read(path: str, reading: ReadingOptions) -> Module:
    data = read_bytes(path)
    if not (format := format_of(path, data)).written_as:
        cause = f"{format.title} can be analyzed, but not lowered; give the LLVM IR that it was compiled from"
        raise IRError.at(path, None, cause)
    return reading.by_file([path])[path].module(data, path)


def rule_files(program: Program) -> list[Path]:
    """The user's, with those that they include."""
    return [source.path.absolute() for layer in program.layers[1:] for source in layer.sources if source.path]


def check_output(output: StrPath, emit: str | None, module: str, rules: Iterable[StrPath]) -> None:
    """A module may replace itself, in its own format, and no other input."""
    is_same_kind = emit_for(output, emit) == "ir" and promise_of(output) == promise_of(module)
    check_outputs([output], rules if is_same_kind else [module, *rules])


def pass_names(passes: str | Iterable[str] | None) -> list[str]:
    words = DEFAULT_PASSES if passes is None else passes.split(",") if isinstance(passes, str) else passes
    names = [word.strip() for word in words if word.strip()]
    for name in names:
        if name not in PASSES:
            raise RunError(f"{unknown('pass', name, PASSES)} (there are {', '.join(PASSES)})")
    return names


class Lowered:
    """A rewritten module, and what was done to it."""

    def __init__(self, context: Context, driver: Driver, warnings: Sequence[str], target: str | None) -> None:
        self._context, self._driver, self._warnings, self._target = context, driver, warnings, target
        self._sources = os.path.abspath(context.module.path), rule_files(context.program)
        self._format = FORMATS[context.module.format]
        self._input: Results | None = None
        self._estimates: list[tables.Estimates] = []
        self._sizes = {function: tables.size_of(function) for function in context.module.functions}

    def _around(self, passes: list[Reading[None]], is_eager: bool) -> list[Reading[None]]:
        """Pressure is estimated along with the passes if they share that work, and else only if it is asked for."""
        if not is_eager or self._context.meter:
            self._input = self._context.analyses.now()
        return [self._estimate(), *passes, self._estimate(is_last=True)]

    def _estimate(self, is_last: bool = False) -> Reading[None]:
        if self._input:
            return
        self._estimates.append((yield from self._context.analyses.by_function("function_pressure")))
        if is_last:
            self._context.analyses.clear()
            self._driver.clear()

    @property
    def messages(self) -> list[str]:
        """Warnings about the rules, and what could not be measured."""
        meter = self._context.meter
        return [
            *self._warnings,
            *map(symbols.in_words, [*self._context.messages, *(meter.messages() if meter else ())]),
        ]

    def write(self, path: StrPath, emit: str | None = None) -> None:
        """Write the module whole, or not at all.

        It is what the suffix of `path` says: `.ll`, `.bc`, `.spv`, `.s`, `.ptx` or `.o`. Where the suffix names no
        format, `emit` chooses `ir` (the default), `asm`, `obj` or `tree`.
        """
        check_output(path, emit, *self._sources)
        write_whole(path, self.data_for(path, emit))

    def data_for(self, path: StrPath, emit: str | None = None) -> bytes:
        """What `write` would put at `path`."""
        emit, promise = emit_for(path, emit), promise_of(path)
        content = self._content(emit, promise)
        fitting = {outputs.ASSEMBLY: (outputs.PTX, outputs.GCN), outputs.TEXT: _TEXTS}.get(promise or "", ())
        module = self._context.module
        if promise not in (None, content) and content not in fitting:
            if emit == "ir":
                cause = f"can be written as {', '.join(self._format.written_as)}, but not as {Path(path).suffix}"
            else:
                cause = f"compiles to {content} for {outline_of(module).triple}, not to {promise}"
            raise IRError.at(os.fspath(path), None, f"{module.path} {cause}")
        if emit == "tree":
            from warplog.transforms.structurize import format_tree

            return self._driver.run(format_tree(self._context)).encode()
        if self._format.uses_llvm and content == outputs.SPIRV and "vulkan" in outline_of(module).triple:
            from warplog.lowering.shader import shader_of

            return shader_of(module, self._driver)
        if emit != "ir" or (self._format.uses_llvm and content == outputs.SPIRV):
            return codegen.emit(module, as_object=emit != "asm", target=self._target)
        try:
            return to_bitcode(self._written.decode()) if content == outputs.BITCODE else self._written
        except LLVMError as error:
            raise IRError.at(module.path, None, f"LLVM could not write bitcode: {error}") from None

    @property
    def _compiles_to_spirv(self) -> bool:
        return self._format.uses_llvm and outline_of(self._context.module).architecture.startswith("spirv")

    def _content(self, emit: str, promise: str | None) -> str | None:
        """The nearest to the promise that this module can give."""
        module = self._context.module
        if emit == "tree":
            return outputs.TEXT
        own = [promise_of(f"module{suffix}") for suffix in self._format.written_as]
        if emit == "ir" and not self._format.uses_llvm:
            return own[0]
        architecture = outline_of(module).architecture
        if self._compiles_to_spirv and (emit == "obj" or promise == outputs.SPIRV):
            return outputs.SPIRV
        if emit == "ir":
            return promise if promise in own else own[0]
        processor_of(module, self._target)
        if architecture.startswith("nvptx"):
            if emit == "obj":
                raise IRError.at(module.path, None, "LLVM makes no object for NVIDIA; write a .ptx, and run `ptxas`")
            return outputs.PTX
        return outputs.OBJECT if emit == "obj" else outputs.GCN if architecture == "amdgcn" else outputs.ASSEMBLY

    @property
    def pressure(self) -> pd.DataFrame:
        """The `function_pressure` of each function and bank, before and after. These are estimates."""
        return self._frame("pressure")

    @property
    def plan(self) -> pd.DataFrame:
        """What `rewrite` and `remat` did: each action, its value, its blocks, and the vector registers it frees."""
        return self._frame("plan")

    @property
    def measurements(self) -> pd.DataFrame:
        """What the back end made of each kernel, before and after. Empty where there is none."""
        return self._frame("measurements")

    @property
    def changes(self) -> pd.DataFrame:
        """The same for the kernels that changed, with why and at what cost. `structurize` has rows of its own."""
        return self._frame("changes")

    @property
    def advice(self) -> pd.DataFrame:
        """Settings that `lower` does not change, and what each would bring a kernel."""
        return self._frame("advice")

    def _frame(self, name: str) -> pd.DataFrame:
        frame: pd.DataFrame = table_of(self, name).to_pandas()
        return frame

    @cached_property
    def _written(self) -> bytes:
        return self._context.dialect.write(self._context.module)

    def _pressures(self) -> list[tables.Estimates]:
        if self._input and not self._estimates:
            ends = self._input, self._context.analyses.now()
            for each in ends:
                self._driver.run(fetch(["function_pressure"], each))
            self._estimates = [each.by_function("function_pressure") for each in ends]
        return self._estimates


def object_name(lowered: Lowered, path: str) -> str:
    """In a folder, the object of a SPIR-V triple is named for what it is."""
    return f"{path.removesuffix('.o')}.spv" if lowered._compiles_to_spirv else path


def table_of(lowered: Lowered, name: str) -> pa.Table:
    """A table of `lowering/tables.py`, without pandas. What it takes is worked out only now."""
    context = lowered._context
    if name == "pressure":
        return tables.pressure(context, *lowered._pressures())
    if name == "edits":
        before, after = lowered._pressures() if tables.unjudged_edits(context) else ({}, {})
        return tables.edits(context, lowered._sizes, before, after)
    if name == "measurements" and (meter := context.meter):
        for versions in (meter.inputs, meter.kept):
            lowered._driver.run(meter.measure(versions))
    makers = tables.functions, tables.plan, tables.advice, tables.changes, tables.measurements
    return next(make for make in makers if make.__name__ == name)(context)
