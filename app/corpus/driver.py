"""Analyzes many files into a stored run."""

import contextlib
import shutil
import weakref
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from warplog.cli.terminal import counted
from warplog.corpus.batching import in_pieces, plan_batches
from warplog.corpus.cluster import Cluster
from warplog.corpus.layout import is_run
from warplog.corpus.manifest import Manifest
from warplog.corpus.options import Options, require_engine
from warplog.corpus.parquet import columns_of
from warplog.corpus.pool import on_local_workers
from warplog.corpus.progress import Progress
from warplog.corpus.resume import carry_over, members
from warplog.corpus.rule_copy import RuleCopy, StoredRules
from warplog.corpus.scratch import temporary_folder
from warplog.corpus.status import DONE
from warplog.corpus.store import Store, locked
from warplog.corpus.stored import StoredCorpus
from warplog.corpus.versions import digest, evaluator, release_digest, tool_versions
from warplog.corpus.work import Item, Job, analyze_batch
from warplog.engine import Source
from warplog.errors import RunError
from warplog.files import InputFile, StrPath, search
from warplog.ir.formats import may_have_binary
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.results.names import result_schema
from warplog.rulebook.ruleset import Ruleset
from warplog.rulebook.sheets import Sheets


@dataclass(frozen=True)
class Request:
    paths: Sequence[str]
    sources: Sequence[Source]
    inputs: Sheets
    engine: str | None
    options: Options
    prune: bool = False
    """Whether the run is to mirror the request, rather than add it to what it holds."""
    keep_only: Collection[str] | None = None
    """If given, the run has no facts, and only these results beside the user's."""
    reading: ReadingOptions = NO_OPTIONS
    keep_if_built: Collection[str] = ()
    """Added to `keep_only` where a file may have an allocation."""
    store: Sequence[str] = ()
    """More relations for the run to keep, from now on."""


class Update(NamedTuple):
    corpus: StoredCorpus
    rules: Ruleset
    attempted: set[str]
    """The files that were worked on."""
    warnings: list[str]


def analyze_corpus(request: Request, out: StrPath | None, progress: Progress | None = None) -> Update:
    """Without `out` the run lasts as long as the result. A run that is there needs no paths."""
    is_new = out is None or not is_run(out)
    if request.prune and out is None:
        raise RunError("--prune is for a stored run; give --out")
    if request.store and out is None:
        raise RunError("--store is for a stored run; give --out")
    for path in filter(is_run, request.paths):
        raise RunError(f"{path}: this is a stored run; query takes a run, and analyze takes one as --out")
    inputs, passed_over = search(request.paths) if request.paths or is_new else ([], 0)
    require_engine(request.engine)
    rules = _fresh_rules(request) if is_new or request.prune else None
    folder = temporary_folder() if out is None else Path(out)
    with contextlib.ExitStack() as stack:
        cleanup = stack.enter_context(contextlib.ExitStack())
        if out is None:
            cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        address = request.options.scheduler
        cluster = stack.enter_context(contextlib.closing(Cluster(address))) if address else None
        with locked(folder):
            update = _update(folder, request, inputs, rules, cluster, progress or Progress(None))
        update.corpus.passed_over = passed_over
        weakref.finalize(update.corpus, cleanup.pop_all().close)
    return update


def _fresh_rules(request: Request) -> Ruleset:
    return Ruleset.shipped().extended(request.sources, request.inputs).storing(request.store)


def _update(
    folder: Path,
    request: Request,
    inputs: Sequence[InputFile],
    rules: Ruleset | None,
    cluster: Cluster | None,
    progress: Progress,
) -> Update:
    """All that can be refused is refused before the first change."""
    earlier = Manifest.read(folder)
    stored = StoredRules(folder, earlier)
    files, dropped = members(earlier, stored.places, request.paths, inputs, request.prune and bool(request.paths))
    if rules is None or (earlier.user_rules and not request.prune):
        rules = stored.ruleset(request.sources, request.inputs)
    rules = rules.storing(request.store, () if request.prune else earlier.requested).over(
        [each.file.file for each in files]
    )
    copy, is_whole = RuleCopy.of(rules, stored), request.keep_only is None
    if is_whole and rules.sources:
        copy.check()
    kept = {*(request.keep_only or ()), *(each.name for each in rules.outputs())}
    results = [each for each in rules.results() if is_whole or each.name in kept]
    if not is_whole and (request.reading.measure or any(may_have_binary(each.path) for each in files)):
        wanted = (rules.visible()[name] for name in request.keep_if_built)
        results += [each for each in wanted if not each.layer and each not in results]
    tools = evaluator(rules, request.engine)
    manifest = Manifest(
        versions=tool_versions() | {"engine": request.engine or "embedded"},
        release=release_digest(),
        identity=digest(tools, copy.id),
        rules=copy.id,
        rule_files=copy.hashes,
        user_rules=copy.user_rules,
        rule_origins=copy.origins,
        home=stored.places.home,
        inputs=list(rules.inputs),
        results={each.name: columns_of(result_schema(each)) for each in results},
        user_results=[each.name for each in results if each.layer],
        requested={name: rules.reads_allocation(rules.visible()[name]) for name in rules.requested},
    )
    plan = carry_over(folder, earlier, manifest, files, rules, request.reading)
    for line in _losses(earlier, rules, dropped):
        progress.say(line)

    store = Store(folder, manifest)
    if is_whole:
        copy.write(folder)
    store.begin()
    job = Job(
        folder=folder.absolute(),
        rules=rules,
        engine=request.engine,
        options=request.options,
        relations=results,
        stores_facts=is_whole,
        evaluator=tools,
        salt=digest(manifest.identity, sorted(earlier.parts)),
    )
    attempted = {item.file.file: item.weight for item in plan.items}
    progress.begin(attempted, unchanged=sum(each.status == DONE for each in manifest.files))
    try:
        _work(job, plan.items, cluster, store, progress)
    except BaseException:
        with contextlib.suppress(OSError):  # On a full disk, the last manifest stands.
            store.save()
        raise
    finally:
        progress.end()
    store.finish()
    about_rules = map(str, rules.program.warnings if request.sources else ())
    corpus = StoredCorpus(folder)
    unmeasured = [
        f"note: '{name}' was stored with estimates, so questions derive it again; --measure avoids that"
        for name in request.store
        if name in corpus.estimated_names
    ]
    return Update(corpus, rules, set(attempted), [*about_rules, *plan.warnings, *unmeasured])


def _losses(old: Manifest, rules: Ruleset, files: Sequence[str]) -> Iterable[str]:
    if files:
        yield f"Dropping {counted(len(files), 'file')} of the run that the arguments do not name"
    own = {each.name for each in rules.own()}
    for kind, before, after in (("input", old.inputs, rules.inputs.keys()), ("result", old.user_results, own)):
        for name in before:
            if name not in after:
                yield f"Dropping the {kind} '{name}', which the rules no longer have"
    for name in old.requested:
        if name not in {*old.user_results, *(each.name for each in rules.results())}:
            yield f"Dropping the result '{name}', which --store does not name"


def _batches(job: Job, items: list[Item], jobs: int) -> list[list[Item]]:
    """Facts that an earlier release read may lack some of today's, so they are kept apart."""
    readings = {item.stored and item.stored.part.reading: item for item in items}
    ids = {reading: item.reading.id for reading, item in readings.items()}
    alike: dict[str, list[Item]] = {}
    for item in items:
        alike.setdefault(ids[item.stored and item.stored.part.reading], []).append(item)
    load = job.rules.load(job.relations)
    batches = (batch for group in alike.values() for batch in plan_batches(group, lambda it: load * it.weight, jobs))
    return [piece for batch in batches for piece in in_pieces(batch, job.rules.files_per_batch)]


def _work(job: Job, items: list[Item], cluster: Cluster | None, store: Store, progress: Progress) -> None:
    if cluster:
        if not (threads := cluster.threads()) and items:
            progress.say("Waiting for a worker to join the scheduler")
        # Several batches for each thread, since workers may join later.
        batches = _batches(job, items, 2 * max(threads, job.options.jobs))
        outcomes = cluster.map(partial(analyze_batch, job, None), batches)
    else:
        batches = _batches(job, items, job.options.jobs)
        work = partial(analyze_batch, job, lambda item: progress.started(item.file.file))
        outcomes = on_local_workers(work, batches, job.options.jobs)
    with contextlib.closing(outcomes):
        for outcome in outcomes:
            store.add(outcome.files, outcome.parts, outcome.readings)
            progress.costs += outcome.costs
            progress.finished(each.file for each in outcome.files)
