"""From the paths that a user gives to an analysis of them."""

import os
from collections.abc import Iterable, Sequence

from warplog.cli.terminal import counted
from warplog.corpus.base import MemoryCorpus
from warplog.corpus.layout import is_run
from warplog.corpus.status import FAILED, PENDING
from warplog.engine import Source
from warplog.engine.session import chosen_engine
from warplog.files import StrPath, path_list, search
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.results.analysis import Analysis
from warplog.rulebook.ruleset import Ruleset
from warplog.rulebook.sheets import Sheets


def read_files(
    paths: StrPath | Iterable[StrPath],
    rules: Sequence[Source] = (),
    inputs: Sheets | None = None,
    engine: str | None = None,
    reading: ReadingOptions = NO_OPTIONS,
    named: Iterable[str] = (),
) -> Analysis:
    """Keeps the facts in memory. A single file that cannot be read raises; among several it gets a status."""
    arguments = path_list(paths)
    engine = chosen_engine(engine)
    files, passed_over = search(arguments, named)
    if len(files) > 1:  # A mistake in the rules should not wait for a whole folder to be read.
        Ruleset.shipped().extended(rules, inputs)
    corpus = MemoryCorpus.read(files, strict=len(arguments) == 1 and not os.path.isdir(arguments[0]), given=reading)
    corpus.passed_over = passed_over
    return Analysis(corpus, engine).with_rules(rules, inputs)


def open_path(
    path: StrPath,
    rules: Sequence[Source] = (),
    inputs: Sheets | None = None,
    engine: str | None = None,
    reading: ReadingOptions = NO_OPTIONS,
    named: Iterable[str] = (),
) -> Analysis:
    """A file, a folder of files, or a stored run. `named` has the patterns of `--file`."""
    if not is_run(path):
        return read_files(path, rules, inputs, engine, reading, named)
    from warplog.corpus.reread import open_run

    return Analysis(open_run(path, reading), chosen_engine(engine)).with_rules(rules, inputs)


def unused_launches(analysis: Analysis, reading: ReadingOptions) -> list[str]:
    """A warning about the rows of `--launch` that fit no kernel."""
    if not reading.launches or not analysis.done:
        return []
    rows = Analysis(analysis.corpus.as_stored).shipped("kernel")
    return reading.unused_rows(list(analysis.done), ((row["file"], row["function"]) for row in rows.to_pylist()))


def unmeasured(analysis: Analysis, relation: str) -> list[dict[str, str]]:
    """The rows of `allocation_problem`, if `relation` has had to read the allocation."""
    wanted = analysis.rules.visible().get(relation)
    if not wanted or relation in analysis.stored_names():
        return []
    reads = analysis.rules.reads_allocation(wanted)
    return analysis.shipped("allocation_problem").to_pylist() if reads and relation != "assumption" else []


def gaps(analysis: Analysis) -> list[str]:
    """What a reader of the results should know is missing from them."""
    statuses = [each.status for each in analysis.files]
    of_all = f"of {counted(len(statuses), 'file')}"
    found = []
    if failed := statuses.count(FAILED):
        found.append(f"{failed:,} {of_all} failed, and gave no rows; the table 'status' has the causes")
    if pending := statuses.count(PENDING):
        found.append(f"the run is unfinished, with {pending:,} {of_all} still to do; the same analyze resumes it")
    return found
