"""Hash tables of rows, filled and searched many rows at a time. They grow at the cost of what is added."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from warplog.engine.embedded.arrays.rows import MOST_ROWS, Array, Declined, spread

_MULTIPLIER = np.int64(0x9E3779B97F4A7C15 - 2**64)
_FEWEST_BITS = 12
_SPARSE_SLOTS = 1 << 21
_MOST_PROBES = 200
"""Only rows that were made to collide need more."""
_PIECE = 1 << 16
"""So many rows stay in the processor's cache from one step to the next."""


def with_room(array: Array, size: int) -> Array:
    """The same, or a longer one that continues with zeros."""
    if size <= len(array):
        return array
    larger = np.zeros(max(size, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


class Numbering:
    """Distinct rows, numbered as they come. The columns have spare room after `count` of them."""

    def __init__(self, width: int) -> None:
        self.count = 0
        self.columns: list[Array] = [np.zeros(64, np.int32) for _ in range(width)]
        self._bits = _FEWEST_BITS
        self._slots: Array = np.full(1 << self._bits, -1, np.int32)

    def find(self, columns: Sequence[Array]) -> Array:
        """The number of each row, or -1."""
        return self._search(columns, adds=False)

    def add(self, columns: Sequence[Array]) -> Array:
        """The number of each row, old or new."""
        if (rows := len(columns[0])) > _PIECE:
            pieces = ([column[start : start + _PIECE] for column in columns] for start in range(0, rows, _PIECE))
            return np.concatenate([self.add(piece) for piece in pieces])
        for at, (ours, theirs) in enumerate(zip(self.columns, columns, strict=True)):
            if theirs.itemsize > ours.itemsize and (theirs.astype(ours.dtype) != theirs).any():
                ours = ours.astype(np.int64)
            self.columns[at] = with_room(ours, self.count + rows)
        # Each collision costs another pass, so a table is kept emptier as long as that takes little memory.
        wanted = max(3 * (self.count + rows), min(8 * (self.count + rows), _SPARSE_SLOTS))
        if wanted > len(self._slots):
            self._grow((wanted * 4 // 3).bit_length())
        return self._search(columns, adds=True)

    def _first_slots(self, columns: Sequence[Array]) -> Array:
        mixed: Array = np.multiply(columns[0], _MULTIPLIER, dtype=np.int64)
        for column in columns[1:]:
            mixed ^= column
            mixed *= _MULTIPLIER
        mixed >>= 64 - self._bits  # A negative slot counts from the end.
        return mixed

    def _next(self, slots: Array, step: int) -> Array:
        moved: Array = (slots + step) & (len(self._slots) - 1)
        return moved

    def _search(self, columns: Sequence[Array], adds: bool) -> Array:
        slots = self._first_slots(columns)
        numbers = found = self._slots.take(slots).astype(np.intp)
        pending = None
        for step in range(1, _MOST_PROBES):
            if adds and len(free := (found < 0).nonzero()[0]):
                found[free] = self._claim(slots.take(free), free, columns)
            differs = self.columns[0].take(found) != columns[0]
            for ours, theirs in zip(self.columns[1:], columns[1:], strict=True):
                differs |= ours.take(found) != theirs
            if pending is not None:
                numbers[pending] = found
            if not len(rest := (differs if adds else differs & (found >= 0)).nonzero()[0]):
                return numbers
            pending = rest if pending is None else pending.take(rest)
            columns, slots = [column.take(rest) for column in columns], self._next(slots.take(rest), step)
            found = self._slots.take(slots).astype(np.intp)
        raise Declined

    def _claim(self, slots: Array, rows: Array, columns: Sequence[Array]) -> Array:
        """Of the rows that want one free slot, one gets it and a number. Returns what each slot then holds."""
        self._slots[slots] = rows
        has_won = self._slots.take(slots) == rows
        start, winners = self.count, rows[has_won]
        self.count += len(winners)
        for ours, theirs in zip(self.columns, columns, strict=True):
            ours[start : self.count] = theirs.take(winners)
        self._slots[slots[has_won]] = np.arange(start, self.count)
        return self._slots.take(slots)

    def _grow(self, bits: int) -> None:
        self._bits, self._slots = bits, np.full(1 << bits, -1, np.int32)
        for start in range(0, self.count, _PIECE):
            numbers = np.arange(start, stop := min(start + _PIECE, self.count), dtype=np.int32)
            slots, step = self._first_slots([column[start:stop] for column in self.columns]), 0
            while len(numbers):
                held = self._slots.take(slots)
                self._slots[slots] = np.where(held < 0, numbers, held)
                rest, step = (self._slots.take(slots) != numbers).nonzero()[0], step + 1
                numbers, slots = numbers.take(rest), self._next(slots.take(rest), step)


class Groups:
    """An index that takes any words, and more rows at any time. The rows of one key lie side by side in a pool."""

    def __init__(self, width: int) -> None:
        self._keys = Numbering(width)
        # By the number of a key. The last entry is never used, so -1 finds no rows.
        self._starts, self._sizes, self._rooms = (np.zeros(64, np.intp) for _ in range(3))
        self._pool: Array = np.zeros(64, np.int32)
        self._used = 0

    def extend(self, columns: Sequence[Array], numbers: Array) -> None:
        """With at least one row."""
        keys = self._keys.add(columns)
        self._starts, self._sizes, self._rooms = (
            with_room(each, self._keys.count + 1) for each in (self._starts, self._sizes, self._rooms)
        )
        rows = keys << 32 | numbers
        rows.sort()
        keys = rows >> 32
        is_edge = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
        edges = is_edge.nonzero()[0]
        keys, added = keys.take(edges[:-1]), edges[1:] - edges[:-1]
        sizes = self._sizes.take(keys)
        if len(full := (sizes + added > self._rooms.take(keys)).nonzero()[0]):
            self._move(keys.take(full), sizes.take(full), added.take(full))
        places = (self._starts.take(keys) + sizes - edges[:-1]).repeat(added) + np.arange(len(rows))
        self._pool[places] = rows.astype(np.int32)
        self._sizes[keys] = sizes + added

    def _move(self, keys: Array, sizes: Array, added: Array) -> None:
        """To the end of the pool, with room to double."""
        rooms = 2 * sizes + added
        ends = rooms.cumsum() + self._used
        starts, self._used = ends - rooms, int(ends[-1])
        self._pool = with_room(self._pool, self._used)
        if sizes.any():
            earlier = self._starts.take(keys)
            owners, places = spread(sizes, earlier, most=self._used)
            self._pool[places + (starts - earlier).take(owners)] = self._pool.take(places)
        self._starts[keys], self._rooms[keys] = starts, rooms

    def matches(self, columns: Sequence[Array], most: int = MOST_ROWS) -> tuple[Array, Array]:
        """The pairs that agree: the numbers of the rows given, and of ours."""
        keys = self._keys.find(columns)
        theirs, places = spread(self._sizes.take(keys), self._starts.take(keys), most)
        return theirs, self._pool.take(places).astype(np.intp)

    def has(self, columns: Sequence[Array], below: int | None = None) -> Array:
        """For each of some rows, whether one of ours agrees, and the first that came has a number `below` that."""
        keys = self._keys.find(columns)
        return keys >= 0 if below is None else (keys >= 0) & (self._pool.take(self._starts.take(keys)) < below)
