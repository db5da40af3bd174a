"""Builds fact tables in the shape that the schema declares."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, groupby
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from warplog.extract.schema import fact_schemas

Cells = NDArray[Any] | Sequence[int | float | str]

# Arrow takes as long to start an array as to fill it with this many cells, so shorter ones wait for other files.
_WORTH_PACKING = 500


def fits_word(number: int) -> bool:
    return -(2**63) <= number < 2**63


@cache
def _types(name: str) -> list[pa.DataType]:
    return list(fact_schemas()[name].types)


class TableBuilder(Mapping[str, pa.Table]):
    """Holds columns, and makes a table of them when it is read. A relation that nothing fills is empty."""

    def __init__(self) -> None:
        self._names: Collection[str] = fact_schemas().keys()
        self._columns: dict[str, Sequence[Any]] = {}
        self._tables: dict[str, pa.Table] = {}
        self._deferred: dict[str, Callable[[], None]] = {}

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self._tables:
            self._tables[name] = stacked(name, [self])[0]
        return self._tables[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def cells(self, name: str) -> Sequence[Any]:
        """The columns of a relation, or none if it is empty."""
        if name not in self._names:
            raise KeyError(name)
        if fill := self._deferred.get(name):
            self._deferred = {other: each for other, each in self._deferred.items() if each is not fill}
            fill()
        return self._columns.get(name, ())

    def defer(self, names: Iterable[str], fill: Callable[[], None]) -> None:
        """`fill` runs when one of these tables is first read. It must not look at what an edit can change."""
        self._deferred.update(dict.fromkeys(names, fill))

    def settle(self, wanted: Collection[str]) -> None:
        """Fill those of the deferred tables that are wanted. The others are absent from now on, and not empty."""
        for name in self._deferred.keys() & wanted:
            self.cells(name)
        if self._deferred:
            self._names, self._deferred = dict.fromkeys(name for name in self._names if name not in self._deferred), {}

    def columns(self, name: str, *columns: Cells) -> None:
        if len(columns[0]) >= _WORTH_PACKING:
            pairs = zip(columns, _types(name), strict=True)
            self._columns[name] = [
                cells if isinstance(cells, np.ndarray | pa.Array) else pa.array(cells, kind) for cells, kind in pairs
            ]
        elif len(columns[0]):
            self._columns[name] = columns

    def rows(self, name: str, rows: Iterable[tuple[int | float | str, ...]]) -> None:
        if distinct := dict.fromkeys(rows):
            self.columns(name, *zip(*distinct, strict=True))

    def pairs(self, name: str, left: NDArray[np.int32], right: NDArray[np.int32]) -> None:
        """Two columns of entities, with repeated rows removed."""
        packed = np.sort(left.astype(np.int64) << 32 | right)
        is_new = np.ones(len(packed), bool)
        is_new[1:] = packed[1:] != packed[:-1]
        packed = packed[is_new]
        self.columns(name, (packed >> 32).astype(np.int32), packed.astype(np.int32))


def stacked(name: str, builders: Sequence[TableBuilder]) -> tuple[pa.Table, list[int]]:
    """One table with the rows of them all, and how many each gave."""
    parts, schema = [builder.cells(name) for builder in builders], fact_schemas()[name]
    columns = list(zip(*filter(None, parts), strict=True)) or [()] * len(schema)
    arrays = [_joined(pieces, kind) for pieces, kind in zip(columns, _types(name), strict=True)]
    return pa.Table.from_arrays(arrays, schema=schema), [len(part[0]) if part else 0 for part in parts]


def _joined(pieces: Sequence[Any], kind: pa.DataType) -> Any:
    arrays: list[Any] = []
    for form, group in groupby(pieces, type):
        run = list(group)
        if issubclass(form, pa.Array):
            arrays += run
        else:
            arrays.append(pa.array(np.concatenate(run) if form is np.ndarray else list(chain(*run)), kind))
    return arrays[0] if len(arrays) == 1 else pa.concat_arrays(arrays) if arrays else pa.array([], kind)
