"""Sorting, grouping and looking up rows of integers, by packing several columns into one word."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MOST_ROWS = 1 << 22
"""DuckDB streams what is larger."""
_ROW_BITS = MOST_ROWS.bit_length()
_FREE_BITS = 63 - _ROW_BITS
_FEW_RUNS = 2000
"""So few sorted runs are merged faster than all is sorted anew."""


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
    low = int(column.min())
    return low, int(column.max()) - low + 1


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


def grouped(columns: Sequence[Array], rows: int) -> tuple[Array | slice, Array]:
    """The order that sorts some rows, of which there is at least one, and where in it each run of equal ones starts."""
    words, is_first = _packed(columns), np.zeros(rows, bool)
    order, is_first[0] = _order(words), True
    for word in words:
        is_first[1:] |= (word := word[order])[1:] != word[:-1]
    return order, np.flatnonzero(is_first)


def picked(order: Array | slice, places: Array) -> Array:
    """The numbers of the rows at these places of an order."""
    return places if isinstance(order, slice) else order.take(places)


def distinct(columns: Sequence[Array]) -> list[Array]:
    """Sorted."""
    order, starts = grouped(columns, rows := len(columns[0]))
    if len(starts) == rows and isinstance(order, slice):
        return list(columns)
    chosen = picked(order, starts)
    return [column.take(chosen) for column in columns]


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


class Index:
    """Finds the rows that have given values in some columns. There is at least one row, and one column."""

    def __init__(self, columns: Sequence[Array]) -> None:
        self._ranges = dict(enumerate(map(_range, columns)))
        if any(count >> _FREE_BITS for _, count in self._ranges.values()):
            raise Declined
        self._unpacked: dict[int, Array] = {}
        """The columns that a code has no room for. They are compared afterwards."""
        while math.prod(count for _, count in self._ranges.values()) >> _FREE_BITS:
            widest = max(self._ranges, key=lambda at: self._ranges[at][1])
            self._unpacked[widest] = columns[widest]
            del self._ranges[widest]
        (first, *rest), _ = self._digits(columns)
        self._limits = None
        if rest and (count := next(iter(self._ranges.values()))[1]) <= len(first):
            # Modules differ in size, so each value of the first column gets only the room that it needs.
            self._limits = np.zeros(count, np.int64)
            np.maximum.at(self._limits, first, self._number(rest))
            self._starts = (self._limits + 1).cumsum() - self._limits - 1
        codes = self._codes_of([first, *rest])[0]
        self._order = _order([codes])
        self._size = int(codes.max()) + 1
        self._codes: Array = codes[self._order].astype(np.int32 if self._size < 2**31 else np.int64)
        self._is_unique = bool((self._codes[1:] != self._codes[:-1]).all())

    def _digits(self, columns: Sequence[Array]) -> tuple[list[Array], list[Array]]:
        """The packed columns, counted from 0; and masks of the rows that are out of range."""
        digits, strays = [], []
        for at, (low, count) in self._ranges.items():
            # A difference that wraps is out of range too.
            digit = np.subtract(columns[at], low, dtype=np.int64)
            if (unsigned := digit.view(np.uint64)).max() >= count:
                strays.append(unsigned >= count)
                digit[strays[-1]] = 0
            digits.append(digit)
        return digits, strays

    def _number(self, digits: Sequence[Array]) -> Array:
        """Of the last columns."""
        number, counts = digits[0], [count for _, count in self._ranges.values()]
        for digit, count in zip(digits[1:], counts[len(counts) - len(digits) + 1 :], strict=True):
            number = number * count + digit
        return number

    def _codes_of(self, digits: Sequence[Array]) -> tuple[Array, list[Array]]:
        if self._limits is None:
            return self._number(digits), []
        rest = self._number(digits[1:])
        return self._starts.take(digits[0]) + rest, [rest > self._limits.take(digits[0])]

    @cached_property
    def _places(self) -> Array:
        """For each code up to one past the end, how many rows have a smaller one."""
        places = np.zeros(self._size + 2, np.int32)
        np.add.at(places[1:], self._codes, np.int32(1))
        return places.cumsum(out=places)

    def _probes(self, columns: Sequence[Array]) -> Array:
        """The codes of some rows. One that cannot be ours is just past our last."""
        digits, strays = self._digits(columns)
        codes, more = self._codes_of(digits)
        np.minimum(codes, self._size, out=codes)
        for is_stray in (*strays, *more):
            np.copyto(codes, self._size, where=is_stray)
        return codes

    def _is_dense_for(self, codes: Array) -> bool:
        """Whether a table with a place for every code pays, rather than a binary search for each."""
        return self._size < min(16 * len(codes), MOST_ROWS)

    @cached_property
    def _only_rows(self) -> Array:
        """For each code up to one past the end, its row or -1, where no two rows share one."""
        found = np.full(self._size + 1, -1, np.int32)
        found[self._codes] = picked(self._order, np.arange(len(self._codes)))
        return found

    def _find(self, codes: Array) -> tuple[Array, Array]:
        """For each code, where its rows start in the index, and how many they are."""
        if self._is_dense_for(codes):
            starts = self._places.take(codes)
            return starts, self._places[1:].take(codes) - starts
        codes = codes.astype(self._codes.dtype, copy=False)
        starts = self._codes.searchsorted(codes)
        if self._is_unique:
            return starts, self._codes.take(starts, mode="clip") == codes
        return starts, self._codes.searchsorted(codes, "right") - starts

    def matches(self, columns: Sequence[Array], most: int = MOST_ROWS) -> tuple[Array | slice, Array]:
        """The pairs that agree: the numbers of the rows given, and of ours."""
        codes = self._probes(columns)
        if self._is_unique and self._is_dense_for(codes) and not self._unpacked:
            if (is_found := (ours := self._only_rows.take(codes)) >= 0).all():
                return slice(None), ours.astype(np.intp)
            return (theirs := np.flatnonzero(is_found)), ours.take(theirs).astype(np.intp)
        starts, counts = self._find(codes)
        if not self._is_unique:
            theirs, ours = spread(counts, starts, most)
        else:
            ours = starts.take(theirs := np.flatnonzero(counts))
        ours = picked(self._order, ours)
        for at, column in self._unpacked.items():
            agree = column.take(ours) == columns[at].take(theirs)
            theirs, ours = theirs[agree], ours[agree]
        return theirs, ours

    def has(self, columns: Sequence[Array]) -> Array:
        """For each of some rows, whether one of ours agrees."""
        if not self._unpacked:
            return self._find(self._probes(columns))[1].astype(bool, copy=False)
        found = np.zeros(len(columns[0]), bool)
        found[self.matches(columns)[0]] = True
        return found
