"""Sorting, grouping and looking up rows of integers, by packing several columns into one word."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MOST_ROWS = 1 << 22
"""DuckDB streams what is larger."""
_ROW_BITS = MOST_ROWS.bit_length()
_WORD_BITS = 64
_FREE_BITS = _WORD_BITS - 1 - _ROW_BITS
_FEW_RUNS = 2000
"""So few sorted runs are merged faster than all is sorted anew."""
_SEARCH_COST = 32
"""So many places of a table can be filled in the time of one binary search."""
_SMALL_TABLE = 1 << 12


class Declined(Exception):
    """Arrays are not the way to compute this."""


class TooMany(Declined):
    def __init__(self, rows: int) -> None:
        self.rows = rows


def limited(rows: int, most: int = MOST_ROWS) -> int:
    if rows > most:
        raise TooMany(rows)
    return rows


def _range(column: Array) -> tuple[int, int]:
    """The least value, and how many there are from it to the greatest."""
    low = column.item(column.argmin())  # For few rows, `min` takes three times as long.
    return low, column.item(column.argmax()) - low + 1


def _packed(columns: Sequence[Array]) -> list[Array]:
    """Fewer columns that sort the same, each with room for a row's number."""
    words: list[Array] = []
    room = 0
    pending = list(reversed(columns))
    while pending:
        low, count = _range(column := pending.pop())
        if (bits := (count - 1).bit_length()) > _FREE_BITS:
            pending += (column & 0xFFFFFFFF, column >> 32)
        elif bits > room:
            words.append(np.subtract(column, low, dtype=np.int64))
            room = _FREE_BITS - bits
        elif bits:
            words[-1] <<= bits
            words[-1] += np.subtract(column, low, dtype=np.int64) if low else column
            room -= bits
    return words


def _order(words: Sequence[Array]) -> Array | slice:
    """What sorts the rows. Sorting words that end in the row's number is several times as fast as `argsort`."""
    order: Array | slice = slice(None)
    for word in reversed(words):
        if descents := np.count_nonzero((word := word[order])[1:] < word[:-1]):
            numbered = word << _ROW_BITS
            numbered |= np.arange(limited(len(word)))
            numbered.sort(kind="stable" if descents < _FEW_RUNS else None)
            numbered &= (1 << _ROW_BITS) - 1
            order = numbered if isinstance(order, slice) else order[numbered]
    return order


def _is_first(word: Array) -> Array:
    """Whether each starts a run of equal ones."""
    is_first = np.empty(len(word), bool)
    is_first[0] = True
    np.not_equal(word[1:], word[:-1], out=is_first[1:])
    return is_first


def grouped(columns: Sequence[Array], rows: int) -> tuple[Array | slice, Array]:
    """The order that sorts some rows, of which there is at least one, and where in it each run of equal ones starts."""
    words, is_first = _packed(columns), np.zeros(rows, bool)
    order, is_first[0] = _order(words), True
    for word in words:
        is_first[1:] |= (word := word[order])[1:] != word[:-1]
    return order, is_first.nonzero()[0]


def picked(order: Array | slice, places: Array) -> Array:
    """The numbers of the rows at these places of an order."""
    return places if isinstance(order, slice) else order.take(places)


def distinct(columns: Sequence[Array]) -> list[Array]:
    """Sorted."""
    ranges = list(map(_range, columns))
    widths = [(count - 1).bit_length() for _, count in ranges]
    if sum(widths) >= _WORD_BITS:
        chosen = picked(*grouped(columns, len(columns[0])))
        return [column.take(chosen) for column in columns]
    word = np.subtract(columns[0], ranges[0][0], dtype=np.int64)
    for column, (low, _), bits in zip(columns[1:], ranges[1:], widths[1:], strict=True):
        if bits:
            word <<= bits
            word += np.subtract(column, low, dtype=np.int64) if low else column
    if not (descents := np.count_nonzero(word[1:] <= word[:-1])):
        return list(columns)
    word = word.astype(np.int32) if sum(widths) < 32 else word  # Those sort twice as fast.
    word.sort(kind="stable" if descents < _FEW_RUNS else None)
    word = word.compress(_is_first(word))
    found = []
    for column, (low, _), bits in zip(reversed(columns), reversed(ranges), reversed(widths), strict=True):
        found.append((word & (1 << bits) - 1).astype(np.int64 if bits > 31 else column.dtype, copy=False))
        found[-1] += low
        word >>= bits
    return found[::-1]


def spread(counts: Array, starts: Array | int, most: int = MOST_ROWS) -> tuple[Array, Array]:
    """For each row that is to come `counts` times: its number, and a number that counts up from its start."""
    ends = counts.cumsum()
    steps = np.arange(limited(int(ends[-1]), most))
    rows = np.arange(len(counts)).repeat(counts)
    steps += (starts + counts - ends).take(rows)
    return rows, steps


def product(count: int, rows: Array, most: int) -> tuple[Array, Array]:
    """Each of `count` rows with each of these."""
    limited(count * len(rows), most)
    return np.arange(count).repeat(len(rows)), np.tile(rows, count)


def small(column: Array) -> Array:
    """As 64-bit words that would fit in 32."""
    if len(column) and (column.min() < -(2**31) or column.max() >= 2**31):
        raise Declined
    return column.astype(np.int64, copy=False)


def _cap(digit: Array, most: Array | np.uint64) -> None:
    """A negative one is capped too."""
    np.minimum(unsigned := digit.view(np.uint64), most, out=unsigned)


class _Runs(NamedTuple):
    """The rows that share a code."""

    codes: Array
    order: Array | slice
    bounds: Array | None
    """Where in the order each run starts, and the last ends. None if each is one row."""


class Index:
    """Finds the rows that have given values in some columns. There is at least one row, and one column.

    A row's code has a digit for each column. Each digit has one more value, which stands for all that are out of range.
    """

    def __init__(self, columns: Sequence[Array]) -> None:
        self._ranges = list(map(_range, columns))
        self._size = math.prod(count + 1 for _, count in self._ranges)
        if self._size >> _WORD_BITS - 1:
            raise Declined
        self._rooms: Array | None = None
        self._asked = 0
        rows, count = limited(len(columns[0])), self._ranges[0][1]
        if len(columns) == 1 or self._size < 4 * (rows + _SMALL_TABLE) or count > rows + _SMALL_TABLE:
            codes = self._number(columns, 0, caps=False)
        else:  # Modules differ in size, so each value of the first column gets only the room that it needs.
            first, codes = self._number(columns[:1], 0, caps=False), self._number(columns[1:], 1, caps=False)
            rooms = np.full(count + 1, -1)
            np.maximum.at(rooms, first, codes)
            ends = (rooms + 2).cumsum()
            self._rooms, self._starts, self._size = (rooms + 1).view(np.uint64), ends - rooms - 2, int(ends[-1])
            codes += self._starts.take(first)
        self._codes = codes.astype(np.int32) if self._size < 2**31 else codes

    def _number(self, columns: Sequence[Array], start: int, caps: bool) -> Array:
        """Of some neighbouring columns. A difference that wraps is out of range too."""
        number = None
        for column, (low, count) in zip(columns, self._ranges[start:], strict=False):
            digit = np.subtract(column, low, dtype=np.int64)
            if caps:
                _cap(digit, np.uint64(count))
            if number is not None:
                number *= count + 1
                digit += number
            number = digit
        return digit

    def _codes_of(self, columns: Sequence[Array]) -> Array:
        self._asked += len(columns[0])
        if self._rooms is None:
            return self._number(columns, 0, caps=True)
        first, codes = self._number(columns[:1], 0, caps=True), self._number(columns[1:], 1, caps=len(columns) > 2)
        _cap(codes, self._rooms.take(first))
        codes += self._starts.take(first)
        return codes

    def _table_pays(self, itemsize: int) -> bool:
        """Whether to keep a place for every code, rather than search for each."""
        return self._size * itemsize < 4 * min(_SEARCH_COST * self._asked + _SMALL_TABLE, MOST_ROWS)

    @cached_property
    def _runs(self) -> _Runs:
        codes = self._codes
        if not np.count_nonzero(codes[1:] <= codes[:-1]):
            return _Runs(codes, slice(None), None)
        order = _order(_packed([codes]))
        starts = _is_first(codes := codes[order]).nonzero()[0]
        self._codes = codes.take(starts)  # The order is all that is still needed of the others.
        return _Runs(self._codes, order, None if len(starts) == len(codes) else np.append(starts, len(codes)))

    @cached_property
    def _run_of(self) -> Array:
        """By code, or -1."""
        found = np.full(self._size, -1, np.int32)
        found[self._runs.codes.astype(np.intp)] = np.arange(len(self._runs.codes), dtype=np.int32)
        return found

    @cached_property
    def _is_ours(self) -> Array:
        found = np.zeros(self._size, bool)
        found[self._codes.astype(np.intp)] = True
        return found

    def _search(self, codes: Array) -> tuple[Array, Array]:
        """For each code, a run, and whether it is that code's."""
        ours = self._runs.codes
        runs = ours.searchsorted(codes := codes.astype(ours.dtype, copy=False))
        return runs, ours.take(runs, mode="clip") == codes

    def matches(self, columns: Sequence[Array], most: int = MOST_ROWS) -> tuple[Array | slice, Array]:
        """The pairs that agree: the numbers of the rows given, and of ours."""
        codes = self._codes_of(columns)
        if self._table_pays(4):
            is_found = (ours := self._run_of.take(codes)) >= 0
        else:
            ours, is_found = self._search(codes)
        theirs: Array | slice = slice(None)
        if np.count_nonzero(is_found) < len(codes):
            ours = ours.take(theirs := is_found.nonzero()[0])
        ours, (_, order, bounds) = ours.astype(np.intp, copy=False), self._runs
        if bounds is not None and len(ours):
            starts = bounds.take(ours)
            rows, ours = spread(bounds[1:].take(ours) - starts, starts, most)
            theirs = picked(theirs, rows)
        return theirs, picked(order, ours)

    def has(self, columns: Sequence[Array]) -> Array:
        """For each of some rows, whether one of ours agrees."""
        codes = self._codes_of(columns)
        return self._is_ours.take(codes) if self._table_pays(1) else self._search(codes)[1]
