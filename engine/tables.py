"""The shape of the Arrow tables that enter and leave a session."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from warplog.engine.errors import EngineError
from warplog.engine.relation import Relation

KEY_COLUMN = "_key"
ARROW_TYPES: dict[str, pa.DataType] = {
    "number": pa.int64(),
    "unsigned": pa.uint64(),
    "float": pa.float64(),
    "symbol": pa.string(),
    "record": pa.string(),
    "adt": pa.string(),
}


def build(relation: Relation, arrays: Sequence[Any], rows: int, keys: Any = None) -> pa.Table:
    names = [column.name for column in relation.columns]
    if keys is not None:
        return pa.table([pa.array(keys, pa.int32()), *arrays], names=[KEY_COLUMN, *names])
    return pa.table(list(arrays), names=names) if names else pa.table([pa.nulls(rows)], names=["_"]).select([])


def split(relation: Relation, table: pa.Table, keys: int | None) -> tuple[Any, list[pa.ChunkedArray[Any]]]:
    """A table of facts as its keys, if there are any, and its columns in the declared types or narrower."""
    arrays = list(table.columns)
    if len(arrays) != len(relation.columns) + (keys is not None):
        found = len(arrays) - (keys is not None)
        raise EngineError(f"the rows given for {relation.signature} have {found} columns")
    key_array = None
    if keys is not None:
        key_array = arrays.pop(0).to_numpy().astype(np.int32, copy=False)
        if len(key_array) and not 0 <= key_array.min() <= key_array.max() < keys:
            raise EngineError(f"the rows given for '{relation.name}' have a key outside 0..{keys - 1}")
    for index, column in enumerate(relation.columns):
        array, wanted = arrays[index], ARROW_TYPES[column.kind]
        place = f"column '{column.name}' of '{relation.name}'"
        if array.null_count:
            raise EngineError(f"{place} has missing values")
        if not _serves_as(array.type, wanted):
            try:
                arrays[index] = array.cast(wanted, safe=column.kind != "float")
            except pa.ArrowException as error:
                raise EngineError(f"{place} has type {column.type}: {error}") from None
    return key_array, arrays


def by_key(table: pa.Table, count: int) -> list[pa.Table]:
    """The rows of each key, without it."""
    keys = table.column(KEY_COLUMN).to_numpy()
    rows = table.take(np.argsort(keys, kind="stable")) if count > 1 else table
    lengths = np.bincount(keys, minlength=count)
    starts = np.cumsum(lengths) - lengths
    return [rows.slice(start, length).remove_column(0) for start, length in zip(starts, lengths, strict=True)]


def _serves_as(type: pa.DataType, wanted: pa.DataType) -> bool:
    if wanted == pa.string():
        plain = type.value_type if isinstance(type, pa.DictionaryType) else type
        return plain in (pa.string(), pa.large_string(), pa.binary())
    return type == wanted or (type, wanted) == (pa.int32(), pa.int64())


def with_strings(table: pa.Table) -> pa.Table:
    """Engines work on bytes. Those that are not UTF-8, as `substr` can leave them, are shown as escapes."""
    for index, field in enumerate(table.schema):
        if field.type == pa.binary():
            column: Any = table.column(index)
            try:
                column = column.cast(pa.string())
            except pa.ArrowInvalid:
                column = pa.array([text.decode(errors="backslashreplace") for text in column.to_pylist()])
            table = table.set_column(index, field.name, column)
    return table
