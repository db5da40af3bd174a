"""Checks files and stored runs in worker processes, so that a file that fails costs only itself."""

import contextlib
import hashlib
import os
import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from warplog.corpus.base import MemoryCorpus
from warplog.corpus.batch import Tables, module_facts
from warplog.corpus.batching import estimated_instructions, plan_batches
from warplog.corpus.blame import BatchError, do_all_but_culprits
from warplog.corpus.isolation import Bounds, Step, Worker, cause_of
from warplog.corpus.options import Options, require_engine
from warplog.corpus.pool import on_local_workers
from warplog.corpus.progress import Progress
from warplog.corpus.status import DONE, FAILED, FileStatus
from warplog.engine import RuleError
from warplog.errors import RunError
from warplog.files import InputFile, StrPath, as_text
from warplog.ir.formats import prepare_for, read_bytes
from warplog.lint.checks import FINDING, PLACE, Selection
from warplog.lint.collect import collect
from warplog.lint.findings import Outcome
from warplog.lint.silence import Baseline
from warplog.lint.text import undecided
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.results.analysis import Addition, Analysis
from warplog.rulebook.ruleset import Ruleset

# The checks keep several times the rows of `analyze`, so their batches are smaller.
_WEIGHT = 2


@dataclass(frozen=True)
class Request:
    selection: Selection
    options: Options
    functions: Collection[str] = ()


class _Item(NamedTuple):
    file: FileStatus
    weight: int
    path: str = ""
    reading: ReadingOptions = NO_OPTIONS


def lint_files(
    files: Sequence[InputFile],
    rules: Ruleset,
    engine: str | None,
    reading: ReadingOptions,
    request: Request,
    progress: Progress,
) -> Outcome:
    options = reading.by_file(each.name for each in files)
    items = [
        _Item(
            FileStatus(each.name, as_text(each.relative)),
            estimated_instructions(each.path),
            each.path,
            options[each.name],
        )
        for each in files
    ]
    blank = Analysis(MemoryCorpus([], {}, {}), engine, Addition(rules.over(list(options)), ()))
    return _spread(partial(_check_files, blank, request), blank, items, request.options, progress)


def lint_run(
    analysis: Analysis, select: str | Iterable[str], ignore: str | Iterable[str], baseline: StrPath | None, jobs: int
) -> Outcome:
    """For the API, where a file that cannot be checked raises."""
    known = None if baseline is None else Baseline(baseline)
    selection, functions = Selection.given(analysis.rules.program, select, ignore), analysis.chosen_functions or ()
    if jobs == 1:
        outcome = collect(analysis, selection, functions)
    elif isinstance(analysis.corpus, MemoryCorpus):
        raise RunError("workers cannot share a run that is in memory; give `jobs` or `out` to analyze as well")
    else:
        outcome = lint_stored(analysis, Request(selection, Options(jobs), functions), Progress(None))
        if failed := [each for each in outcome.files if each.cause and each.file in analysis.done]:
            raise RunError("\n".join(each.complaint for each in failed))
    if known:
        known.silence(outcome)
    if outcome.unknowns:
        warnings.warn(f"unknown: {undecided(outcome.unknowns)}; the relation 'check_unknown' says why", stacklevel=3)
    return outcome


def lint_stored(analysis: Analysis, request: Request, progress: Progress) -> Outcome:
    items = [_Item(each, (each.instructions or 0) + 100) for each in analysis.done.values()]
    fresh = replace(analysis)  # Without the evaluations that it holds, which cannot be sent.
    outcome = _spread(partial(_check_stored, fresh, request), analysis, items, request.options, progress)
    outcome.files += [each for each in analysis.files if each.status != DONE]
    return outcome


def _spread(
    work: partial[Outcome], analysis: Analysis, items: list[_Item], options: Options, progress: Progress
) -> Outcome:
    require_engine(analysis.engine)
    analysis.rules.require_inputs(analysis.rules.program.definitions[name] for name in (FINDING, PLACE))
    bounds = Bounds.of(options, options.jobs)

    def check(worker: Worker, batch: list[_Item]) -> list[Outcome]:
        pieces, culprits = do_all_but_culprits(work, batch, worker, bounds)
        return [*pieces, Outcome([_failed(item.file, cause) for item, cause in culprits])]

    outcome = Outcome()
    batches = plan_batches(items, lambda item: item.weight * _WEIGHT, options.jobs) if items else []
    progress.begin({item.file.file: item.weight for item in items})
    with contextlib.closing(on_local_workers(check, batches, options.jobs)) as results, contextlib.ExitStack() as stack:
        stack.callback(progress.end)
        for piece in (piece for pieces in results for piece in pieces):
            outcome.add(piece)
            progress.finished(each.file for each in piece.files)
    outcome.sort()
    return outcome


def _check_files(blank: Analysis, request: Request, items: Sequence[_Item], step: Step) -> Outcome:
    prepare_for(item.path for item in items)
    files: list[FileStatus] = []
    facts: dict[str, Tables] = {}
    for position, (file, _, path, reading) in enumerate(items):
        step(position)
        try:
            data = read_bytes(path)
            tables = module_facts(data, file.file, reading)
            files.append(FileStatus.done(file.file, file.relative, hashlib.sha256(data).hexdigest(), tables))
            facts[file.file] = tables
        except Exception as error:
            files.append(_failed(file, cause_of(error)))
    if not facts:
        return Outcome(files)
    origins = {item.file.file: (os.path.abspath(item.path), item.reading) for item in items}
    return _check(replace(blank, corpus=MemoryCorpus(files, facts, origins)), request, step)


def _check_stored(analysis: Analysis, request: Request, items: Sequence[_Item], step: Step) -> Outcome:
    return _check(replace(analysis, chosen_files=frozenset(item.file.file for item in items)), request, step)


def _check(analysis: Analysis, request: Request, step: Step) -> Outcome:
    step(None)
    try:
        return collect(analysis, request.selection, request.functions)
    except (RuleError, RunError):
        raise
    except Exception as error:
        raise BatchError(cause_of(error)) from None


def _failed(file: FileStatus, cause: str) -> FileStatus:
    return replace(file, status=FAILED, cause=as_text(cause))
