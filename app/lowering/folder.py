"""`lower` as a command: in this process, or in worker processes so that a file that fails costs only itself."""

import contextlib
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from warplog.cli.terminal import counted, note
from warplog.corpus.batch import collector_paused
from warplog.corpus.batching import estimated_instructions, plan_batches
from warplog.corpus.blame import BatchError, do_all_but_culprits
from warplog.corpus.isolation import Bounds, Step, Worker, cause_of
from warplog.corpus.layout import is_run
from warplog.corpus.options import Options, require_engine
from warplog.corpus.pool import on_local_workers
from warplog.corpus.progress import Progress
from warplog.engine import RuleError
from warplog.engine.session import chosen_engine
from warplog.errors import RunError
from warplog.files import InputFile, StrPath, as_text, check_outputs, find_files, write_whole
from warplog.ir import IRError
from warplog.ir.formats import FORMATS, format_of
from warplog.lowering.module import lower_each, object_name, rule_files, table_of
from warplog.lowering.outputs import mismatch, promise_of
from warplog.lowering.tables import WITH_ADVICE
from warplog.reading import ReadingOptions
from warplog.rulebook import library

_SUFFIXES = {"asm": ".s", "obj": ".o", "tree": ".txt"}
# The passes hold several versions of a module and their analyses, where `analyze` holds one.
_MEMORY_FACTOR = 3


@dataclass(frozen=True)
class Request:
    passes: tuple[str, ...]
    emit: str | None
    rules: tuple[Path, ...]
    engine: str | None
    max_registers: int | None
    reading: ReadingOptions
    tables: tuple[str, ...]
    """Those to send back."""


class Task(NamedTuple):
    file: InputFile
    output: str
    """Only says which kind of file is wanted. Nothing is written until the outcome is back."""
    is_in_folder: bool = False


class Outcome(NamedTuple):
    data: bytes
    tables: dict[str, pa.Table]
    messages: list[str]


def lower_file(path: str, output: str, request: Request, options: Options | None) -> Outcome:
    """With `options`, a worker does it within their limits."""
    if options:
        tasks = [Task(file, output) for file in find_files(path)]
        ((_, outcome),) = _on_workers(tasks, request, options, Progress(None))
    else:
        ((_, outcome),) = _lower(request, [Task(InputFile(path, path), output)], lambda _: None)
    if isinstance(outcome, IRError):
        raise outcome
    return outcome


def lower_folder(folder: str, out: str, request: Request, options: Options) -> tuple[dict[str, pa.Table], bool]:
    """Writes each file under the same name in `out`. Gives their tables joined, and whether any failed."""
    files, skipped = _inputs(folder, out)
    tasks = [Task(*pair, is_in_folder=True) for pair in _output_paths(files, out, request.emit).items()]
    inputs: list[StrPath] = [*(file.path for file in files), *rule_files(library.load_rules(request.rules))]
    check_outputs([out, *(task.output for task in tasks)], inputs)
    tables: dict[InputFile, dict[str, pa.Table]] = {}
    messages: dict[InputFile, list[str]] = {}
    for (file, output, _), outcome in _on_workers(tasks, request, options, Progress(sys.stderr)):
        if isinstance(outcome, IRError):
            cause = as_text(str(outcome))
            messages[file] = [cause if cause.startswith(f"{file.name}:") else f"{file.name}: {cause}"]
            continue
        Path(output).parent.mkdir(parents=True, exist_ok=True)
        write_whole(output, outcome.data)
        tables[file], messages[file] = outcome.tables, outcome.messages
    for message in dict.fromkeys(message for file in files for message in messages[file]):
        note(message)
    left_out = "".join(f"; {counted(count, f'{title} file')} left out" for title, count in skipped.items())
    note(f"{counted(len(tables), 'file')} lowered into {out}, {len(files) - len(tables):,} failed{left_out}")
    done = [tables[file] for file in files if file in tables]
    joined = {name: pa.concat_tables(each[name] for each in done) for name in (done[0] if done else ())}
    return joined, len(done) < len(files)


Answer = tuple[Task, Outcome | IRError]


def _on_workers(tasks: Sequence[Task], request: Request, options: Options, progress: Progress) -> Iterator[Answer]:
    require_engine(chosen_engine(request.engine))
    bounds = Bounds.of(options, options.jobs)

    def supervise(worker: Worker, batch: list[Task]) -> list[Answer]:
        pieces, culprits = do_all_but_culprits(partial(_lower_batch, request), batch, worker, bounds)
        failures = [(task, IRError.at(task.file.name, None, cause)) for task, cause in culprits]
        return [*failures, *(answer for piece in pieces for answer in piece)]

    weights = {task.file.name: estimated_instructions(task.file.path) for task in tasks}
    batches = plan_batches(tasks, lambda task: weights[task.file.name] * _MEMORY_FACTOR, options.jobs)
    # Compiling takes long, and each file should have the whole timeout.
    if request.reading.measure is not False and options.timeout:
        batches = [[task] for batch in batches for task in batch]
    progress.begin(weights)
    try:
        with contextlib.closing(on_local_workers(supervise, batches, options.jobs)) as results:
            for answers in results:
                progress.finished(task.file.name for task, _ in answers)
                yield from answers
    finally:
        progress.end()


def _lower_batch(request: Request, tasks: list[Task], step: Step) -> list[Answer]:
    try:
        with collector_paused():  # Until the modules are garbage, so that it walks them once.
            return _lower(request, tasks, step)
    except RuleError:
        raise
    except Exception as error:
        raise BatchError(cause_of(error)) from None


def _lower(request: Request, tasks: list[Task], step: Step) -> list[Answer]:
    is_shared = len(tasks) > 1
    step(None if is_shared else 0)
    results = lower_each(
        [task.file.path for task in tasks],
        request.passes,
        rules=request.rules,
        engine=request.engine,
        max_registers=request.max_registers,
        reading=request.reading,
        advises=not WITH_ADVICE.isdisjoint(request.tables),
    )
    answers: list[Answer] = []
    for position, (task, lowered) in enumerate(zip(tasks, results, strict=True)):
        if is_shared:
            step(position)
        try:
            if isinstance(lowered, IRError):
                raise lowered
            if task.is_in_folder and request.emit == "obj":
                task = task._replace(output=object_name(lowered, task.output))
            data = lowered.data_for(task.output, request.emit)
            tables = {name: table_of(lowered, name) for name in request.tables}
            answers.append((task, Outcome(data, tables, lowered.messages)))
        except IRError as error:
            answers.append((task, error))
    return answers


def _inputs(folder: str, out: str) -> tuple[list[InputFile], Counter[str]]:
    """What can be lowered, and how many files of each format cannot. An earlier run's output is no input."""
    source, target = Path(folder).resolve(), Path(out).resolve()
    if source.is_relative_to(target) or is_run(out):
        raise RunError(f"{out}: this {'is a stored run' if is_run(out) else 'holds the input'}; give -o another folder")
    if promise_of(out) and not target.is_dir():
        raise mismatch(out, f"{folder} is a folder, so give -o the name of one")
    found = [file for file in find_files(folder) if not (source / file.relative).resolve().is_relative_to(target)]
    files = [file for file in found if format_of(file.path).written_as]
    if not files:
        titles = [each.title for each in FORMATS.values() if each.written_as]
        raise RunError(f"{folder}: found no {' or '.join(titles)} to lower")
    return files, Counter(format.title for file in found if not (format := format_of(file.path)).written_as)


def _new_suffix(path: str, emit: str | None) -> str:
    """Empty if the file keeps its own."""
    own = format_of(path).written_as
    return _SUFFIXES.get(emit or "", "" if path.lower().endswith(own) else own[0])


def _output_paths(files: Sequence[InputFile], out: str, emit: str | None) -> Mapping[InputFile, str]:
    """`a.ll` gives `a.s`. With an `a.bc` beside it, they give `a.ll.s` and `a.bc.s`. `a.spvasm` gives `a.spv`."""
    wanted = {file: _new_suffix(file.path, emit) for file in files}
    short = {file: os.path.splitext(file.relative)[0] + end if end else file.relative for file, end in wanted.items()}
    long = {file: file.relative + end for file, end in wanted.items()}
    uses = Counter([*short.values(), *(long[file] for file in files if wanted[file])])
    paths = {file: os.path.join(out, short[file] if uses[short[file]] == 1 else long[file]) for file in files}
    for path, count in Counter(paths.values()).items():
        if count > 1:
            raise RunError(f"{path}: two inputs would both be written here; rename one")
    return paths
