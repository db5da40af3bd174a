"""Where a run's facts are: in memory, or in a folder."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from warplog.corpus import allocations
from warplog.corpus.batch import Batch, Tables, collector_paused, module_facts
from warplog.corpus.batching import in_pieces, plan_batches
from warplog.corpus.builds import build_labels
from warplog.corpus.status import FAILED, FileStatus
from warplog.engine import Source
from warplog.files import InputFile, as_text
from warplog.ir import IRError
from warplog.ir.formats import FORMATS, read_bytes
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.results.columns import LazyTables, keyed
from warplog.rulebook.ruleset import Ruleset
from warplog.rulebook.sheets import Sheets


class Corpus(ABC):
    files: Sequence[FileStatus]
    """Sorted by name."""
    measures = False
    """Whether a question about `allocation` compiles the files that have none."""
    passed_over = 0
    """As the search of its folders counted."""

    @property
    def file_names(self) -> list[str]:
        return [each.file for each in self.files]

    @cached_property
    def build_labels(self) -> dict[str, str]:
        return build_labels(self.files)

    @cached_property
    def own_rules(self) -> Ruleset:
        return self.rules_with((), None).over(self.file_names)

    def rules_with(self, sources: Sequence[Source], inputs: Sheets | None) -> Ruleset:
        """The rules that come with these facts, and a user's laid over them."""
        return Ruleset.shipped().extended(sources, inputs)

    def batches(self, files: Collection[str], rules: Ruleset) -> Iterator[Batch]:
        """The facts of those of `files` that are done, in batches that leave room for the inputs of `rules`."""
        for batch in map(self._with_measures, self._whole_batches(files)):
            if len(batch.files) <= rules.files_per_batch:
                yield batch
            else:
                pieces = in_pieces(list(batch.per_file().items()), rules.files_per_batch)
                yield from (Batch.of(dict(piece)) for piece in pieces)

    def data_of(self, file: FileStatus) -> bytes | None:
        """What its facts were read from, unless that has changed or gone."""
        try:
            data = read_bytes(self.path_of(file))
        except IRError:
            return None
        return data if hashlib.sha256(data).hexdigest() == file.sha256 else None

    def _with_measures(self, batch: Batch) -> Batch:
        if not self.measures:
            return batch
        own = batch.per_file()

        def load(name: str) -> pa.Table:
            if name not in allocations.FACTS:
                return batch.facts[name]
            return keyed([self._measured(self._statuses[file], facts)[name] for file, facts in own.items()])

        return Batch(batch.files, LazyTables(batch.facts, load))

    def _measured(self, file: FileStatus, facts: Tables) -> Tables:
        options = self.options_of(file)
        if not FORMATS[str(file.format)].is_compiled or options.measure or not (kernels := allocations.lacking(facts)):
            return facts
        if file.file not in self._measurements:
            if (data := self.data_of(file)) is None:
                reason = "its registers are estimated, since its file has changed or gone"
                rows: allocations.Rows = {"allocation_problem": [(each, reason) for each in kernels]}
            else:
                with collector_paused():
                    rows = allocations.measured_rows(data, file.file, options)
            self._measurements[file.file] = allocations.as_tables(rows)
        return self._measurements[file.file]

    @cached_property
    def _measurements(self) -> dict[str, Tables]:
        return {}

    @cached_property
    def _statuses(self) -> dict[str, FileStatus]:
        return {each.file: each for each in self.files}

    def unused_inputs(self, rules: Ruleset, names: Iterable[str], files: Collection[str]) -> list[str]:
        """Warnings about the rows of these inputs that fit none of `files`."""
        return list(filter(None, (rules.inputs[name].unused_rows(self.batches(files, rules)) for name in names)))

    @abstractmethod
    def options_of(self, file: FileStatus) -> ReadingOptions:
        """What its facts were read with."""

    @abstractmethod
    def path_of(self, file: FileStatus) -> str:
        """Where it was read from. It may have changed or gone since."""

    @abstractmethod
    def _whole_batches(self, files: Collection[str]) -> Iterator[Batch]: ...

    @property
    def as_stored(self) -> "Corpus":
        """Without the options of this command, which change no name."""
        return self

    @property
    def is_current(self) -> bool:
        """Whether its stored tables are what today's rules derive."""
        return True

    @property
    def engine(self) -> str | None:
        """What derived its stored tables."""
        return None

    def stored_names(self) -> Collection[str]:
        return ()

    @property
    def estimated_names(self) -> Collection[str]:
        """Those of `stored_names` that were asked for, and rest on estimates where compiling would give figures."""
        return ()

    def own_names(self) -> Collection[str]:
        """Those of `stored_names` that a user's rules declared."""
        return ()

    def stored(self, name: str, files: Collection[str], functions: Collection[str] | None) -> pa.Table:
        """One of `stored_names`, with each file's rows together and in order."""
        raise KeyError(name)

    def scan(self, name: str, files: Collection[str], functions: Collection[str] | None) -> Any:
        """The same as an Arrow dataset, of which DuckDB reads only what a query needs."""
        raise KeyError(name)


class MemoryCorpus(Corpus):
    def __init__(
        self, files: Sequence[FileStatus], facts: dict[str, Tables], origins: Mapping[str, tuple[str, ReadingOptions]]
    ) -> None:
        """`origins` has the path and the options of each file."""
        self.files, self._origins = files, origins
        self.measures = all(options.measure is not False for _, options in origins.values())
        plan = plan_batches(list(facts), lambda name: facts[name]["instruction_block"].num_rows + 100)
        self._batches = [Batch.of({name: facts[name] for name in names}) for names in plan]

    @classmethod
    def read(cls, inputs: Sequence[InputFile], strict: bool, given: ReadingOptions = NO_OPTIONS) -> "MemoryCorpus":
        """Unless `strict`, a file that cannot be read costs only itself."""
        files: list[FileStatus] = []
        facts: dict[str, Tables] = {}
        options = given.by_file(each.name for each in inputs)
        for each in inputs:
            status = FileStatus(each.name, as_text(each.relative))
            try:
                data = read_bytes(each.path)
                status = replace(status, sha256=hashlib.sha256(data).hexdigest())
                tables = module_facts(data, each.name, options[each.name])
                # A table that fails to build later would fail the whole batch.
                facts[each.name] = tables if strict else dict(tables)
            except IRError as error:
                if strict:
                    raise
                files.append(replace(status, status=FAILED, cause=as_text(str(error))))
            else:
                files.append(FileStatus.done(status.file, status.relative, status.sha256, facts[each.name]))
        return cls(files, facts, {each.name: (os.path.abspath(each.path), options[each.name]) for each in inputs})

    def options_of(self, file: FileStatus) -> ReadingOptions:
        return self._origins[file.file][1]

    def path_of(self, file: FileStatus) -> str:
        return self._origins[file.file][0]

    def _whole_batches(self, files: Collection[str]) -> Iterator[Batch]:
        return (batch.only(files) for batch in self._batches if any(file in files for file in batch.files))
