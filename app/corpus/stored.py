"""Reading a stored run."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from warplog.corpus.base import Corpus
from warplog.corpus.batch import Batch
from warplog.corpus.layout import FACTS, RESULTS
from warplog.corpus.manifest import Manifest, Reading
from warplog.corpus.parquet import PartFiles, reading, schema_of
from warplog.corpus.places import Places
from warplog.corpus.status import DONE, FileStatus
from warplog.corpus.versions import release_digest
from warplog.engine import Source
from warplog.files import StrPath, as_text
from warplog.ir.formats import FORMATS
from warplog.reading import ReadingOptions
from warplog.rulebook.ruleset import Ruleset
from warplog.rulebook.sheets import Sheets


class StoredCorpus(Corpus):
    """The manifest says which rows count: a part may still hold rows of files that have since changed or gone."""

    def __init__(self, folder: StrPath) -> None:
        self.manifest = Manifest.read(folder)
        self.folder = Path(folder).absolute()
        self.files = self.manifest.files
        self._options, self._places = self.manifest.reading_options(), Places(self.folder, self.manifest)

    def rules_with(self, sources: Sequence[Source], inputs: Sheets | None) -> Ruleset:
        """A later version of a stored rule file takes its place. Other rules are a layer above the stored ones."""
        from warplog.corpus.rule_copy import StoredRules

        stored = StoredRules(self.folder, self.manifest)
        if not sources or stored.replaced(sources):
            return stored.ruleset(sources, inputs)
        return stored.ruleset(unwanted=inputs or ()).extended(sources, inputs)

    def options_of(self, file: FileStatus) -> ReadingOptions:
        return self._options[file.options]

    def path_of(self, file: FileStatus) -> str:
        return self._places.of(file.file, file.origin)

    def _whole_batches(self, files: Collection[str]) -> Iterator[Batch]:
        for id, names in self.by_part(files).items():
            part = self.manifest.parts[id]
            yield stored_batch(PartFiles(self.folder, id, part), self.manifest.readings[part.reading], names)

    @cached_property
    def is_current(self) -> bool:
        return not self.files or self.manifest.release == release_digest()

    @property
    def engine(self) -> str | None:
        return self.manifest.versions.get("engine")

    def stored_names(self) -> Collection[str]:
        return self.manifest.results

    @cached_property
    def estimated_names(self) -> Collection[str]:
        names = [name for name, reads_allocation in self.manifest.requested.items() if reads_allocation]
        compiled = (each for each in self.files if each.format in FORMATS and FORMATS[each.format].is_compiled)
        return names if names and not all(self.options_of(each).measure for each in compiled) else ()

    def own_names(self) -> Collection[str]:
        return self.manifest.user_results

    def stored(self, name: str, files: Collection[str], functions: Collection[str] | None) -> pa.Table:
        pieces = [schema_of(self.manifest.results[name]).empty_table()]
        for part, names in self._holding(name, files):
            is_whole = len(names) == len(part.part.files)
            pieces.append(part.read(f"{RESULTS}/{name}", _condition(None if is_whole else names, functions)))
        return pa.concat_tables(pieces)

    def scan(self, name: str, files: Collection[str], functions: Collection[str] | None) -> Any:
        from pyarrow import dataset

        table, parts = f"{RESULTS}/{name}", self._holding(name, files)
        is_whole = all(len(names) == len(part.part.files) for part, names in parts)
        # A dataset takes only paths that are UTF-8.
        if functions is not None or not is_whole or as_text(str(self.folder)) != str(self.folder):
            return self.stored(name, files, functions)
        for part, _ in parts:
            part.check(table)
        with reading(self.folder / table):
            paths = [str(part.path(table)) for part, _ in parts]
            return dataset.dataset(paths, schema_of(self.manifest.results[name]), format="parquet")

    def _holding(self, name: str, files: Collection[str]) -> list[tuple[PartFiles, list[str]]]:
        parts = self.manifest.parts
        found = self.by_part(files).items()
        return [
            (PartFiles(self.folder, id, parts[id]), names)
            for id, names in found
            if f"{RESULTS}/{name}" in parts[id].tables
        ]

    def by_part(self, files: Collection[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for each in self.files:
            if each.status == DONE and each.part and each.file in files:
                found.setdefault(each.part, []).append(each.file)
        return found


def stored_batch(part: PartFiles, kind: Reading, files: list[str]) -> Batch:
    from warplog.corpus.migration import migrated

    return Batch(files, migrated(kind, lambda name: part.read_facts(f"{FACTS}/{name}", kind.facts[name], files)))


def _condition(files: Collection[str] | None, functions: Collection[str] | None) -> Any:
    condition = None
    for column, names in (("file", files), ("function", functions)):
        if names is not None:
            test = pc.field(column).isin(pa.array(list(names), pa.string()))
            condition = test if condition is None else condition & test
    return condition
