"""Test rules on a snippet of IR, in pytest or any other runner."""

import hashlib
import os
import textwrap
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from warplog.corpus.base import MemoryCorpus
from warplog.corpus.batch import module_facts
from warplog.corpus.status import FileStatus
from warplog.engine import Source
from warplog.files import StrPath
from warplog.launches import Sizes
from warplog.reading import ReadingOptions
from warplog.results.analysis import Analysis
from warplog.rulebook.sheets import from_frames
from warplog.run import Run, analysis_of

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["analyze_snippet", "rows"]


def analyze_snippet(
    ir: str | bytes,
    rules: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    *,
    suffix: str = ".ll",
    inputs: "Mapping[str, pd.DataFrame] | None" = None,
    target: str | None = None,
    group_size: Sizes | None = None,
    groups: Sizes | None = None,
    shared_bytes: int | None = None,
    launch: "StrPath | pd.DataFrame | None" = None,
    measure: bool | None = None,
    engine: str | None = None,
) -> Run:
    """A run of one module, given as text in the format that `suffix` names.

    Each of `rules` is the path of a rule file, or Datalog text. A string is a path if it is one line ending in `.dl`.
    """
    name = f"snippet{suffix}"
    data = textwrap.dedent(ir).encode() if isinstance(ir, str) else ir
    reading = ReadingOptions.given(target, group_size, groups, shared_bytes, launch, measure).by_file([name])[name]
    facts = module_facts(data, name, reading)
    status = FileStatus.done(name, name, hashlib.sha256(data).hexdigest(), facts)

    class Snippet(MemoryCorpus):
        def data_of(self, file: FileStatus) -> bytes:
            return data

    corpus = Snippet([status], {name: facts}, {name: (name, reading)})
    sources = map(_source, [rules] if isinstance(rules, str | os.PathLike) else rules)
    return Run(Analysis(corpus, engine).with_rules(sources, from_frames(inputs)))


def rows(run: Run, relation: str, *columns: str) -> set[tuple[Any, ...]]:
    """A relation's rows as a set, to compare with the expected ones: `columns`, or all but `file` and `function`."""
    table = analysis_of(run).table(relation)
    chosen = columns or table.column_names[2:] or ["function"]
    return set(zip(*(table.column(name).to_pylist() for name in chosen), strict=True))


def _source(rules: str | os.PathLike[str]) -> Source:
    if isinstance(rules, str) and ("\n" in rules or not rules.lower().endswith(".dl")):
        return Source(rules, "<rules>")
    return Source.read(rules)
