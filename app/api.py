"""The functions that `import warplog` offers."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from warplog.corpus.isolation import Bounds
from warplog.corpus.options import Options
from warplog.engine.session import chosen_engine
from warplog.errors import RunError
from warplog.files import StrPath, as_text, path_list
from warplog.launches import Sizes
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.results.analysis import Analysis
from warplog.results.opening import gaps, open_path, read_files, unused_launches
from warplog.rulebook.ruleset import read_sources
from warplog.rulebook.sheets import from_frames
from warplog.run import Run, analysis_of, name_list

if TYPE_CHECKING:
    import pandas as pd

    from warplog.lowering.module import Lowered


def analyze(
    paths: StrPath | Iterable[StrPath],
    rules: StrPath | Iterable[StrPath] | None = None,
    *,
    inputs: Mapping[str, pd.DataFrame] | None = None,
    engine: str | None = None,
    out: StrPath | None = None,
    store: str | Iterable[str] = (),
    prune: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
    memory_limit: int | None = None,
    target: str | None = None,
    group_size: Sizes | None = None,
    groups: Sizes | None = None,
    shared_bytes: int | None = None,
    launch: StrPath | pd.DataFrame | None = None,
    measure: bool | None = None,
) -> Run:
    """Analyze IR files and folders of them, with the shipped rules and those in the files `rules`.

    `inputs` fills the relations that the rules mark `.input`. With `out`, the run is stored in that folder, or added
    to the run there; `store` names more relations to keep in it, and `prune` deletes what it holds and this call does
    not name. `jobs` local processes do the work, or the workers of the Dask `scheduler`. A file may take `timeout`
    seconds and `memory_limit` MB.

    `target` names the processor where a file does not. `group_size`, `groups` and `shared_bytes` say how the kernels
    are launched, and `launch`, a CSV file or a DataFrame, says that for each of them.

    A relation that reads `allocation` compiles the kernels, unless `measure` is False. A run in `out` stores
    what compiling gives only if `measure` is True.

    A single file that cannot be read raises IRError. Among several, it gets a warning and a row in `Run.status`.
    """
    sources, tables = read_sources(rules), from_frames(inputs)
    reading = ReadingOptions.given(target, group_size, groups, shared_bytes, launch, measure)
    options = Options(jobs, scheduler, timeout, memory_limit)
    if out is None and not (prune or store) and options == Options():
        analysis = read_files(paths, sources, tables, engine, reading)
        return _warned(analysis, reading, analysis.warnings)

    from warplog.corpus.driver import Request, analyze_corpus

    request = Request(
        path_list(paths),
        sources,
        tables,
        chosen_engine(engine),
        options,
        prune,
        reading=reading,
        store=name_list(store),
    )
    update = analyze_corpus(request, out)
    update.corpus.measures = reading.measure is not False
    analysis = Analysis(update.corpus, chosen_engine(engine), bounds=Bounds.given(timeout, memory_limit))
    unused = update.corpus.unused_inputs(update.rules, tables, analysis.done)
    return _warned(analysis, reading, [*update.warnings, *unused])


def open(
    folder: StrPath,
    rules: StrPath | Iterable[StrPath] | None = None,
    *,
    inputs: Mapping[str, pd.DataFrame] | None = None,
    engine: str | None = None,
    timeout: float | None = None,
    memory_limit: int | None = None,
    target: str | None = None,
    group_size: Sizes | None = None,
    groups: Sizes | None = None,
    shared_bytes: int | None = None,
    launch: StrPath | pd.DataFrame | None = None,
    measure: bool | None = None,
) -> Run:
    """A run that `analyze` stored. Its tables are read when they are asked for.

    Its IR files are read only for another target or launch than they were stored with, or to be compiled
    for an `allocation` that it was stored without, unless `measure` is False.
    """
    from warplog.corpus.reread import open_run

    reading = ReadingOptions.given(target, group_size, groups, shared_bytes, launch, measure)
    analysis = Analysis(open_run(folder, reading), chosen_engine(engine), bounds=Bounds.given(timeout, memory_limit))
    analysis = analysis.with_rules(read_sources(rules), from_frames(inputs))
    return _warned(analysis, reading, analysis.warnings)


def diff(
    before: Run | StrPath,
    after: Run | StrPath,
    *,
    measures: str | Iterable[str] = (),
    file: StrPath | Iterable[StrPath] = (),
    function: str | Iterable[str] = (),
    rules: StrPath | Iterable[StrPath] | None = None,
    inputs: Mapping[str, pd.DataFrame] | None = None,
    target: str | None = None,
    group_size: Sizes | None = None,
    groups: Sizes | None = None,
    shared_bytes: int | None = None,
    launch: StrPath | pd.DataFrame | None = None,
    measure: bool | None = None,
) -> pd.DataFrame:
    """Compare two runs, files, folders or baselines: a row for each function and measure, with both its figures.

    `measures` chooses among the shipped ones and the relations of `rules`. The target, the launch and `measure` are for
    both sides, which must then be paths.

    With `function`, the rows are instead the registers at its peaks, by bank, role and source line.
    """
    from warplog.views.diff.baseline import Baseline, is_baseline, read_baseline
    from warplog.views.diff.comparison import Comparison

    if not isinstance(measure, bool | None):
        raise RunError("`measure` says whether to compile; `measures` chooses what is compared")
    reading = ReadingOptions.given(target, group_size, groups, shared_bytes, launch, measure)
    if reading != NO_OPTIONS and (isinstance(before, Run) or isinstance(after, Run)):
        raise RunError("a Run has its target and launch already; give them to analyze or open")

    def opened(side: Run | StrPath) -> Analysis | Baseline:
        if not isinstance(side, Run) and is_baseline(side):
            return read_baseline(side)
        return _analysis(side, reading).with_rules(read_sources(rules), from_frames(inputs))

    files, functions = list(map(as_text, path_list(file))), name_list(function)
    comparison = Comparison(opened(before), opened(after), name_list(measures), files, functions)
    if not functions:
        return comparison.frame()
    from warplog.views.diff.peaks import PeakChanges

    return PeakChanges(*comparison.chosen, comparison.partner).table().to_pandas()


def join(
    before: Run | StrPath, after: Run | StrPath, relation: str, *, on: str | Iterable[str] | None = None
) -> pd.DataFrame:
    """A relation of two runs side by side, with their files paired as `diff` pairs them.

    Rows match if they agree in `function` and in the columns `on`: by default, all that are not numbers. Every other
    column comes twice, as `NAME_before` and `NAME_after`. `side` is `both`, or the only one that has the row.
    """
    from warplog.views.diff.joining import joined

    sides = _analysis(before), _analysis(after)
    for gap in (gap for side in sides for gap in gaps(side)):
        warnings.warn(f"{gap}; their partners are left out too", stacklevel=2)
    return joined(*sides, relation, None if on is None else name_list(on))


def pairs(before: Run | StrPath, after: Run | StrPath) -> pd.DataFrame:
    """The files that `diff` pairs, as `file_before` and `file_after`. One without a partner has a missing value."""
    from warplog.views.diff.joining import file_pairs

    return file_pairs(_analysis(before), _analysis(after))


def lower(
    path: StrPath,
    passes: str | Iterable[str] | None = None,
    *,
    rules: StrPath | Iterable[StrPath] | None = None,
    engine: str | None = None,
    max_registers: int | None = None,
    timeout: float | None = None,
    memory_limit: int | None = None,
    target: str | None = None,
    group_size: Sizes | None = None,
    groups: Sizes | None = None,
    shared_bytes: int | None = None,
    launch: StrPath | pd.DataFrame | None = None,
    measure: bool | None = None,
) -> Lowered:
    """Rewrite the LLVM or SPIR-V module at `path`. Nothing is written until `write` is called on the result.

    `passes` are names in a list or between commas; the default is `rewrite,structurize,cse,remat,dce`. The files in
    `rules` may add to their hooks. `max_registers` is the budget of `remat`, in vector registers. An evaluation of the
    rules may take `timeout` seconds and `memory_limit` MB. `target` and the launch are given as for `analyze`.

    Kernels are compiled where there is a back end, and each keeps only a version that gains. `measure=False` compiles
    nothing, and `measure=True` refuses a module with no back end.
    """
    from warplog.lowering.module import lower_each

    bounds = Bounds.given(timeout, memory_limit)
    reading = ReadingOptions.given(target, group_size, groups, shared_bytes, launch, measure)
    (outcome,) = lower_each(
        [path], passes, rules=rules, engine=engine, max_registers=max_registers, reading=reading, bounds=bounds
    )
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _analysis(side: Run | StrPath, reading: ReadingOptions = NO_OPTIONS) -> Analysis:
    return analysis_of(side) if isinstance(side, Run) else open_path(side, reading=reading)


def _warned(analysis: Analysis, reading: ReadingOptions, about_rules: Iterable[object]) -> Run:
    for warning in (*about_rules, *unused_launches(analysis, reading), *gaps(analysis)):
        warnings.warn(str(warning), stacklevel=3)
    return Run(analysis)
