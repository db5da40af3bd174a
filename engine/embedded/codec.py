"""Arrow columns to words, and back."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa

from warplog.engine.embedded import records
from warplog.engine.embedded.values import Values
from warplog.engine.errors import EngineError
from warplog.engine.language.inference import NUMERIC
from warplog.engine.relation import Column
from warplog.engine.tables import ARROW_TYPES


def encode(array: pa.ChunkedArray[Any], column: Column, values: Values) -> Any:
    if column.kind in NUMERIC:
        return array if column.kind == "number" else array.to_numpy().view(np.int64)
    coded: Any = array.dictionary_encode().unify_dictionaries().combine_chunks()
    texts = coded.dictionary.cast(pa.large_binary()).to_pylist()
    if column.kind == "symbol":
        numbers = [values.intern(text) for text in texts]
    else:
        numbers = [records.parse(text, column.declared, values) for text in texts]
    return np.array(numbers, np.int32)[coded.indices.to_numpy()]


def decode(words: Any, column: Column, values: Values) -> pa.Array[Any]:
    """Symbols and records come out as bytes."""
    if np.ma.is_masked(words):
        raise EngineError(f"column '{column.name}' depends on as(..., symbol) of a number that is no symbol")
    if column.kind in NUMERIC:
        return pa.array(words, pa.int64()).view(ARROW_TYPES[column.kind])
    coded: Any = pa.array(words).dictionary_encode()
    texts = [records.show(number, column.declared, values) for number in coded.dictionary.to_pylist()]
    return pa.array(texts, pa.binary()).take(coded.indices)
