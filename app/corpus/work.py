"""One batch, from files to a stored part. Local workers and Dask workers both run this."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from warplog.corpus.batch import Batch, Tables, facts_that_name, module_facts
from warplog.corpus.blame import BatchError, do_all_but_culprits
from warplog.corpus.cluster import threads_here
from warplog.corpus.isolation import Bounds, Step, Worker, cause_of
from warplog.corpus.layout import FACTS, LOCK, RESULTS
from warplog.corpus.manifest import Part, Reading
from warplog.corpus.migration import migrated_reading, todays_reading
from warplog.corpus.options import Options
from warplog.corpus.parquet import PartFiles, with_file_names
from warplog.corpus.status import FAILED, FileStatus, all_done
from warplog.corpus.stored import stored_batch
from warplog.corpus.versions import digest, evaluator
from warplog.engine import Relation, RuleError
from warplog.errors import RunError
from warplog.files import as_text
from warplog.ir.formats import prepare_for, read_bytes
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.results.evaluation import Evaluation
from warplog.results.rule_costs import Cost, costs_of
from warplog.rulebook.ruleset import Ruleset


@dataclass(frozen=True)
class Job:
    folder: Path
    rules: Ruleset
    engine: str | None
    options: Options
    relations: list[Relation]
    """What is evaluated and stored."""
    stores_facts: bool
    evaluator: dict[str, str]
    salt: str
    """Keeps the names of its parts apart from those that the run has."""


@dataclass(frozen=True)
class StoredFacts:
    id: str
    part: Part
    reading: Reading
    file: str


@dataclass(frozen=True)
class Item:
    file: FileStatus
    path: str
    weight: int
    stored: StoredFacts | None = None
    """Facts of the same content, which save reading the file."""
    options: ReadingOptions = NO_OPTIONS
    earlier_options: str = ""
    """What the run keeps if the file cannot be read with `options`."""

    @property
    def reading(self) -> Reading:
        """Of the facts that it gives. The items of a batch all have the same."""
        return migrated_reading(self.stored.reading) if self.stored else todays_reading()


@dataclass
class Outcome:
    files: list[FileStatus] = field(default_factory=list)
    parts: dict[str, Part] = field(default_factory=dict)
    costs: list[Cost] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)


def analyze_batch(job: Job, on_read: Callable[[Item], None] | None, worker: Worker, batch: Sequence[Item]) -> Outcome:
    bounds = Bounds.of(job.options, _workers_here(job.options))
    pieces, culprits = do_all_but_culprits(partial(store_part, job), batch, worker, bounds, on_read)
    outcome = Outcome([_failed(item.file, cause) for item, cause in culprits])
    for piece in pieces:
        outcome.files += piece.files
        outcome.parts |= piece.parts
        outcome.costs += piece.costs
        outcome.readings += piece.readings
    return outcome


def _workers_here(options: Options) -> int:
    return threads_here() if options.scheduler else options.jobs


def _failed(file: FileStatus, cause: str) -> FileStatus:
    """It keeps the facts that the run has of it: its IR may be gone, and the fault a rule's."""
    return replace(file, status=FAILED, cause=as_text(cause), instructions=None)


def store_part(job: Job, items: Sequence[Item], step: Step) -> Outcome:
    """In the worker process."""
    prepare_for(item.path for item in items if item.stored is None)

    import warplog.engine.embedded.evaluator  # noqa: F401 - before any file's clock runs

    _check_place(job)
    started = time.monotonic()
    files, failed, modules = _read(job, items, step)
    if not modules:
        return Outcome(failed)
    if len(items) > 1:
        step(None)
    read, batch = time.monotonic(), Batch.of(modules)
    try:
        with Evaluation(job.rules, batch, job.engine) as evaluation:
            results = evaluation.raw(job.relations)
            costs = costs_of(evaluation) if job.options.profile else []
    except RuleError:
        raise
    except Exception as error:
        raise BatchError(cause_of(error)) from None
    evaluated = time.monotonic()

    hashes = [(file.file, file.sha256, file.options) for file in files]
    id, reading = part_id(job.salt, hashes), items[0].reading
    if not job.stores_facts:
        reading = replace(reading, facts={})
    new = PartFiles(job.folder, id, Part(list(modules), {}, reading=reading.id))
    for relation in list(results):
        new.write(f"{RESULTS}/{relation.name}", batch.names.pieces(relation, results.pop(relation)))
    for name in reading.facts:
        new.write(f"{FACTS}/{name}", with_file_names(batch.facts[name], batch.files))
    seconds = {"read": read - started, "evaluate": evaluated - read, "write": time.monotonic() - evaluated}
    new.part.seconds = {name: round(amount, 3) for name, amount in seconds.items()}
    files = all_done([replace(file, part=id) for file in files], list(modules.values()), batch.facts)
    return Outcome(files + failed, {id: new.part}, costs, [reading])


def part_id(*content: object) -> str:
    """A task that runs twice, as after the loss of a worker, writes the same files with the same rows."""
    return digest(*content)[:16]


def _check_place(job: Job) -> None:
    if not (job.folder / LOCK).exists():
        raise RunError(f"{job.folder}: a worker cannot see the run; give --out a folder that all machines share")
    for what, here in evaluator(job.rules, job.engine).items() if job.options.scheduler else ():
        if here != job.evaluator.get(what):
            raise RunError(f"a worker has another {what} than this machine, so its answers could differ")


def _wanted_facts(job: Job) -> set[str]:
    if job.stores_facts:
        return {name for name, relation in job.rules.base.definitions.items() if relation.is_input}
    inputs = job.rules.inputs_behind(job.relations)
    return {each.name for each in inputs} | facts_that_name([*job.relations, *(each for each in inputs if each.layer)])


def _read(job: Job, items: Sequence[Item], step: Step) -> tuple[list[FileStatus], list[FileStatus], dict[str, Tables]]:
    """The files that were read, those that failed, and the facts of the first."""
    files: list[FileStatus] = []
    failed: list[FileStatus] = []
    modules: dict[str, Tables] = {}
    parts: dict[str, dict[str, Tables]] = {}
    wanted = _wanted_facts(job)
    for position, item in enumerate(items):
        step(position)
        file = item.file
        try:
            if stored := item.stored:
                if stored.id not in parts:
                    part = PartFiles(job.folder, stored.id, stored.part)
                    parts[stored.id] = stored_batch(part, stored.reading, stored.part.files).per_file()
                facts: Tables = dict(parts[stored.id][stored.file])
            else:
                data = read_bytes(item.path)
                file = replace(file, sha256=hashlib.sha256(data).hexdigest())
                facts = module_facts(data, file.file, item.options, wanted)
        except Exception as error:
            failed.append(_failed(replace(file, options=item.earlier_options), cause_of(error)))
        else:
            modules[file.file] = facts
            files.append(replace(file, options=item.options.id))
    return files, failed, modules
