"""What became of each file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from warplog.corpus.builds import build_record

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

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
    def done(cls, file: str, relative: str, sha256: str | None, facts: Mapping[str, pa.Table]) -> FileStatus:
        format = facts["module_format"].column(0)[0].as_py()
        functions, instructions = facts["function_name"].num_rows, int(own_instructions(facts).sum())
        return cls(file, relative, DONE, "", format, functions, instructions, sha256, build=build_record(facts))

    @property
    def complaint(self) -> str:
        """The cause, naming the file once."""
        return self.cause if self.cause.startswith(f"{self.file}:") else f"{self.file}: {self.cause}"


def own_instructions(facts: Mapping[str, pa.Table]) -> NDArray[np.bool_]:
    """For each row of `instruction_operation`, of one file or of a batch: whether the input has that instruction."""
    import numpy as np

    from warplog.results.columns import KEY, numbers

    def operations(table: pa.Table) -> NDArray[np.int64]:
        keys = numbers(table, KEY).astype(np.int64) if KEY in table.column_names else np.int64(0)
        return keys << 32 | numbers(table, "operation")

    traits = facts["operation_trait"]
    implied = operations(traits)[np.array([each == "implied" for each in traits["trait"].to_pylist()], bool)]
    return np.isin(operations(facts["instruction_operation"]), implied, invert=True)


def status_table(files: Iterable[FileStatus]) -> pa.Table:
    import pyarrow as pa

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
