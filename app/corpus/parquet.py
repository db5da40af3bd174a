"""The Parquet files of a stored run.

Arrow opens them itself. Given a Python file or Python's bytes, one of its threads may let go of that object while the
interpreter shuts down, which aborts the process.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from warplog.corpus.layout import table_path
from warplog.corpus.manifest import Columns, Part
from warplog.errors import RunError
from warplog.files import replacing
from warplog.results.columns import KEY

# Small enough that a filter on `file` skips most of a large table.
_ROW_GROUP = 1 << 17


def columns_of(schema: pa.Schema) -> Columns:
    return {column.name: str(column.type) for column in schema}


def schema_of(columns: Columns) -> pa.Schema:
    return pa.schema({name: pa.type_for_alias(kind) for name, kind in columns.items()})  # type: ignore[call-overload]


def encoded(table: pa.Table, rest: Iterable[pa.Table] = ()) -> bytes:
    counting = [column.name for column in table.schema if pa.types.is_signed_integer(column.type)]
    options: dict[str, Any] = {
        "use_dictionary": [name for name in table.column_names if name not in counting],
        "column_encoding": dict.fromkeys(counting, "DELTA_BINARY_PACKED") or None,
        "write_statistics": ["file", "function"],
        "write_batch_size": 1 << 14,
    }
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, table.schema, compression="zstd", store_schema=False, **options) as writer:
        for piece in chain([table], rest):
            writer.write_table(piece, _ROW_GROUP)
    return sink.getvalue().to_pybytes()


def write_table(path: Path, table: pa.Table, rest: Iterable[pa.Table] = ()) -> bytes:
    """Gives what the file holds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    data = encoded(table, rest)
    with replacing(path) as draft:
        draft.write_bytes(data)
    return data


def read_checked(path: Path, checksum: str | None, size: int | None = None) -> pa.Buffer:
    with reading(path), pa.OSFile(os.fsencode(path), "r") as file:  # type: ignore[arg-type]
        data: Any = file.read_buffer()
    if size not in (None, data.size) or (checksum and hashlib.sha256(data).hexdigest() != checksum):
        raise RunError(f"{path}: the table is damaged; analyze with this run as --out redoes it")
    return data  # type: ignore[no-any-return]


def decoded(path: Path, data: pa.Buffer, filters: Any = None, dictionaries: Any = None) -> pa.Table:
    with reading(path):
        if filters is not None:
            return pq.read_table(pa.BufferReader(data), filters=filters)
        return pq.ParquetFile(pa.BufferReader(data), read_dictionary=dictionaries).read(use_threads=False)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise RunError(
            f"{path}: the table is gone. Open the run again if it has been updated since; else analyze restores it"
        ) from None
    except (OSError, pa.ArrowException) as error:
        raise RunError(f"{path}: cannot read the table: {error}") from None


class PartFiles:
    """The tables of one part. None is used before it has been checked."""

    def __init__(self, folder: Path, id: str, part: Part) -> None:
        self.folder, self.id, self.part = folder, id, part

    def path(self, table: str) -> Path:
        return table_path(self.folder, table, self.id)

    def write(self, table: str, rows: pa.Table | Iterator[pa.Table]) -> None:
        """The rows may come in pieces."""
        pieces = iter([rows]) if isinstance(rows, pa.Table) else rows
        if (first := next(pieces, None)) is not None and first.num_rows:
            data = write_table(self.path(table), first, pieces)
            self.part.tables[table], self.part.checksums[table] = len(data), hashlib.sha256(data).hexdigest()

    def check(self, table: str) -> pa.Buffer:
        return read_checked(self.path(table), self.part.checksums.get(table), self.part.tables[table])

    def damaged(self) -> list[str]:
        found = []
        for table in self.part.tables:
            try:
                data = self.check(table)
                if table not in self.part.checksums:  # All that can be asked of a table of format 1.
                    decoded(self.path(table), data)
            except RunError:
                found.append(table)
        return found

    def read(self, table: str, filters: Any = None) -> pa.Table:
        return decoded(self.path(table), self.check(table), filters)

    def read_facts(self, table: str, columns: Columns, files: Sequence[str]) -> pa.Table:
        """The rows of `files`, keyed by position in that list."""
        if table not in self.part.tables:
            return schema_of({KEY: "int32", **columns}).empty_table()
        rows = decoded(self.path(table), self.check(table), dictionaries=["file"])
        keys = pc.index_in(rows.column("file"), pa.array(files, pa.string()))
        rows = rows.set_column(0, KEY, keys)
        return (rows.filter(keys.is_valid()) if keys.null_count else rows).combine_chunks()


def with_file_names(facts: pa.Table, files: Sequence[str]) -> pa.Table:
    names = pa.DictionaryArray.from_arrays(facts.column(KEY).combine_chunks(), pa.array(files, pa.string()))
    return facts.set_column(0, "file", names)
