"""Bulk operations on the tables of a batch, whose first column says which file a row is from."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from warplog.engine.tables import KEY_COLUMN

KEY = KEY_COLUMN

Tables = Mapping[str, pa.Table]
Numbers = NDArray[np.integer[Any]]


def numbers(table: pa.Table, column: str | int) -> Numbers:
    return table.column(column).to_numpy()


def keyed(tables: Sequence[pa.Table]) -> pa.Table:
    """One table of a relation from those of several files."""
    return with_keys(pa.concat_tables(tables).combine_chunks(), [table.num_rows for table in tables])


def with_keys(rows: pa.Table, lengths: Sequence[int]) -> pa.Table:
    """`lengths` says how many of the rows each file has."""
    keys = pa.array(np.repeat(np.arange(len(lengths), dtype=np.int32), lengths))
    return rows.add_column(0, KEY, keys) if rows.num_columns else pa.table({KEY: keys})


def row_order(columns: Sequence[NDArray[Any]]) -> Numbers:
    """The order that sorts rows by `columns`. Small integers are packed into one word, which sorts much faster."""
    words: list[NDArray[Any]] = []
    room = 0
    for column in columns:
        bits = (int(column.max()) - int(column.min())).bit_length() if column.dtype.kind == "i" and len(column) else 64
        if bits > 63:
            words.append(column)
            room = 0
            continue
        shifted = column.astype(np.int64) - column.min()
        if room and bits <= room:
            words[-1] = words[-1] << bits | shifted
            room -= bits
        else:
            words.append(shifted)
            room = 63 - bits
    return np.argsort(words[0]) if len(words) == 1 else np.lexsort(words[::-1])


class Lookup:
    """Finds the row that describes an entity. A file's entities are dense, so this is one array for all files."""

    def __init__(self, keys: Numbers, entities: Numbers, file_count: int) -> None:
        self._counts = np.zeros(file_count, entities.dtype)
        np.maximum.at(self._counts, keys, entities + 1)
        self._starts = np.cumsum(self._counts, dtype=np.int64) - self._counts
        self._rows = np.full(self._counts.sum() + 1, -1, np.int32)
        self._rows[self._starts[keys] + entities] = np.arange(len(keys))

    def rows(self, keys: Numbers, entities: Numbers) -> Numbers:
        """-1 where there is none."""
        known = (entities >= 0) & (entities < self._counts[keys])
        return self._rows[np.where(known, self._starts[keys] + entities, -1)]


class LazyTables(Mapping[str, pa.Table]):
    """Tables that are built or read when first asked for."""

    def __init__(self, names: Collection[str], load: Callable[[str], pa.Table]) -> None:
        self._names = names
        self._load = load
        self._loaded: dict[str, pa.Table] = {}

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self._names:
            raise KeyError(name)
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
