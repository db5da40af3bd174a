"""What became of each file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from warplog.corpus.builds import build_record
from warplog.results.columns import KEY, Numbers, Tables, numbers

DONE, FAILED, PENDING = "done", "failed", "pending"


@dataclass(frozen=True)
class FileStatus:
    file: str
    relative: str
    status: str = PENDING
    cause: str = ""
    format: str | None = None
    functions: int | None = None
    instructions: int | None = None
    sha256: str | None = None
    part: str | None = None
    """Of a stored run: the part that has the file's facts and, once it is done, its results."""
    origin: str | None = None
    """Of a stored run: the way from its folder to the file."""
    options: str = ""
    """Of a stored run: the id of the `ReadingOptions` that its facts were read with, or are to be read with."""
    build: str = ""
    """Of a Triton build: what `builds` makes of its facts, which a run need not keep."""

    @classmethod
    def done(cls, file: str, relative: str, sha256: str | None, facts: Tables) -> FileStatus:
        return all_done([cls(file, relative, sha256=sha256)], [facts], facts)[0]

    @property
    def complaint(self) -> str:
        """The cause, naming the file once."""
        return self.cause if self.cause.startswith(f"{self.file}:") else f"{self.file}: {self.cause}"


def all_done(files: Sequence[FileStatus], own: Sequence[Tables], together: Tables) -> list[FileStatus]:
    """With what their facts say of them. Counting in the tables of a whole batch spares building each file's `own`."""
    formats = dict(zip(_keys(together["module_format"]), together["module_format"]["format"].to_pylist(), strict=True))
    functions = np.bincount(_keys(together["function_name"]), minlength=len(files)).tolist()
    owners = _keys(together["instruction_operation"])[own_instructions(together)]
    instructions = np.bincount(owners, minlength=len(files)).tolist()
    builds = set(_keys(together["build_setting"])) if "build_setting" in together else set()
    return [
        replace(
            file,
            status=DONE,
            cause="",
            format=formats[key],
            functions=functions[key],
            instructions=instructions[key],
            build=build_record(own[key]) if key in builds else "",
        )
        for key, file in enumerate(files)
    ]


def _keys(table: pa.Table) -> Numbers:
    return numbers(table, KEY) if KEY in table.column_names else np.zeros(table.num_rows, np.int32)


def own_instructions(facts: Tables) -> NDArray[np.bool_]:
    """For each row of `instruction_operation`, of one file or of a batch: whether the input has that instruction."""

    def operations(table: pa.Table) -> NDArray[np.int64]:
        return _keys(table).astype(np.int64) << 32 | numbers(table, "operation")

    traits = facts["operation_trait"]
    implied = operations(traits)[np.array([each == "implied" for each in traits["trait"].to_pylist()], bool)]
    return np.isin(operations(facts["instruction_operation"]), implied, invert=True)


def status_table(files: Iterable[FileStatus]) -> pa.Table:
    text, number = pa.string(), pa.int64()
    fields: dict[str, pa.DataType] = {
        "file": text,
        "status": text,
        "cause": text,
        "format": text,
        "functions": number,
        "instructions": number,
        "sha256": text,
    }
    return pa.Table.from_pylist([vars(file) for file in files], pa.schema(fields))
