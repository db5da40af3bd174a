"""Reads modules, runs passes over them, and holds the results."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from warplog import symbols
from warplog.corpus.batch import collector_paused
from warplog.corpus.isolation import DEFAULT_BOUNDS, Bounds
from warplog.engine import Program
from warplog.engine.session import chosen_engine
from warplog.errors import RunError, unknown
from warplog.files import StrPath, write_whole
from warplog.ir import IRError, Module
from warplog.ir.formats import format_of, read_bytes
from warplog.lowering.backend import attach_meter
from warplog.lowering.driver import Driver
from warplog.lowering.outputs import check_output
from warplog.lowering.tables import Tables
from warplog.lowering.writing import compiles_to_spirv, data_for
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.rulebook import library
from warplog.rulebook.ruleset import read_sources
from warplog.transforms.context import Context
from warplog.transforms.pipeline import DEFAULT_PASSES, PASSES, stages
from warplog.transforms.results import Reading

if TYPE_CHECKING:
    import pandas as pd


def lower_each(
    paths: Sequence[StrPath],
    passes: str | Iterable[str] | None = None,
    *,
    rules: StrPath | Iterable[StrPath] | None = None,
    engine: str | None = None,
    max_registers: int | None = None,
    reading: ReadingOptions = NO_OPTIONS,
    bounds: Bounds = DEFAULT_BOUNDS,
    advises: bool = False,
) -> list[Lowered | IRError]:
    """What `lower` gives or raises for each file. The rules are evaluated for all at once, which is much quicker.

    `advises` works out the advice in the same way. Otherwise that waits until it is asked for.
    """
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
                if context.meter or names != ["structurize"]:  # Before anything is compiled or edited.
                    context.analyses.now().require_depth(["loop_contains"])
                tables = Tables(context, has_advice="remat" in names)
                outcomes[number] = Lowered(tables, driver, [*warnings, *problems], reading.target)
                # Pressure is estimated along with the passes where they share that work.
                is_eager = not context.meter and (len(paths) > 1 or "remat" in names)
                work[number] = [
                    tables.estimate(is_eager),
                    *stages(context, names),
                    _finish(tables, driver, is_eager, advises),
                ]
            except IRError as error:
                outcomes[number] = error
        while any(work.values()):
            for number, fault in zip(list(work), driver.run_all([left.pop(0) for left in work.values()]), strict=True):
                if fault:
                    outcomes[number] = fault
                    del work[number]
    return list(outcomes.values())


def _finish(tables: Tables, driver: Driver, is_eager: bool, advises: bool) -> Reading[None]:
    yield from tables.estimate(is_eager)
    if is_eager:
        tables.context.analyses.clear()
        driver.clear()
    if advises:
        yield from tables.advise()


def _read(path: str, reading: ReadingOptions) -> Module:
    data = read_bytes(path)
    if not (format := format_of(path, data)).written_as:
        cause = f"{format.title} can be analyzed, but not lowered; give the LLVM IR that it was compiled from"
        raise IRError.at(path, None, cause)
    return reading.by_file([path])[path].module(data, path)


def rule_files(program: Program) -> list[Path]:
    """The user's, with those that they include."""
    return [source.path.absolute() for layer in program.layers[1:] for source in layer.sources if source.path]


def pass_names(passes: str | Iterable[str] | None) -> list[str]:
    words = DEFAULT_PASSES if passes is None else passes.split(",") if isinstance(passes, str) else passes
    names = [word.strip() for word in words if word.strip()]
    for name in names:
        if name not in PASSES:
            raise RunError(f"{unknown('pass', name, PASSES)} (there are {', '.join(PASSES)})")
    return names


class Lowered:
    """A rewritten module, and what was done to it."""

    def __init__(self, tables: Tables, driver: Driver, warnings: Sequence[str], target: str | None) -> None:
        self._tables, self._driver, self._warnings, self._target = tables, driver, warnings, target
        self._context = tables.context
        self._sources = os.path.abspath(self._context.module.path), rule_files(self._context.program)

    @property
    def messages(self) -> list[str]:
        """Warnings about the rules, what could not be measured, and the kernels that are still over the budget."""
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
        return data_for(self._context, self._driver, path, emit, self._target)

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
        """Settings that `lower` does not change, and what each would bring a kernel. Trying them takes compiles."""
        return self._frame("advice")

    def _frame(self, name: str) -> pd.DataFrame:
        frame: pd.DataFrame = table_of(self, name).to_pandas()
        return frame


def object_name(lowered: Lowered, path: str) -> str:
    """In a folder, the object of a SPIR-V triple is named for what it is."""
    return f"{path.removesuffix('.o')}.spv" if compiles_to_spirv(lowered._context.module) else path


def table_of(lowered: Lowered, name: str) -> pa.Table:
    """Without pandas."""
    return lowered._driver.run(lowered._tables.table(name))
