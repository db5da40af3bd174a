"""What an atom reads: rows that stay as they are, or a relation that a recursion is still filling."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from warplog.engine.embedded.arrays.hashing import Groups, Numbering
from warplog.engine.embedded.arrays.rows import MOST_ROWS, Array, Declined, Index

Places = tuple[int, ...]
Finder = Index | Groups

_FEW_ROWS = 64
_NO_ROWS = np.zeros(0, np.intp)
_PATIENCE = 20_000
"""So many rows can be passed over in the time that a small index takes to build."""


def index_of(columns: Sequence[Array]) -> Finder:
    try:
        return Index(columns)
    except Declined:
        groups = Groups(len(columns))
        groups.extend(columns, np.arange(len(columns[0])))
        return groups


class Source(Protocol):
    count: int
    """If it is 0, nothing else is asked."""
    columns: Sequence[Array]

    def listed(self, places: Places, words: tuple[int, ...]) -> Array | slice:
        """The numbers of the rows that have these constants."""

    def matches(self, places: Places, wanted: Sequence[Array], most: int) -> tuple[Array | slice, Array]:
        """The pairs that agree: the numbers of the rows wanted, and of ours."""

    def has(self, places: Places, wanted: Sequence[Array], most: int) -> Array:
        """For each row that is wanted, whether one of ours agrees."""


class Fixed:
    def __init__(self, columns: Sequence[Array], index: Callable[[Places], Finder] | None = None) -> None:
        self.count = len(columns[0]) if columns else 0
        self.columns = columns
        self._index = index or (lambda places: index_of([columns[at] for at in places]))
        self._indexes: dict[Places, Finder] = {}
        self._rows_with: dict[Places, dict[tuple[int, ...], list[int]]] = {}

    def listed(self, places: Places, words: tuple[int, ...]) -> Array | slice:
        if not places:
            return slice(None)
        if self.count <= _FEW_ROWS:  # Many rules may each look for another constant among a round's few rows.
            if places not in self._rows_with:
                found = self._rows_with.setdefault(places, {})
                for row, cells in enumerate(zip(*(self.columns[at].tolist() for at in places), strict=True)):
                    found.setdefault(cells, []).append(row)
            rows = self._rows_with[places].get(words)
            return np.array(rows) if rows else _NO_ROWS
        fits: Array = self.columns[places[0]] == words[0]
        for at, word in zip(places[1:], words[1:], strict=True):
            fits &= self.columns[at] == word
        return fits.nonzero()[0]

    def matches(self, places: Places, wanted: Sequence[Array], most: int) -> tuple[Array | slice, Array]:
        return self._finder(places).matches(wanted, most)

    def has(self, places: Places, wanted: Sequence[Array], most: int) -> Array:
        return self._finder(places).has(wanted)

    def _finder(self, places: Places) -> Finder:
        if places not in self._indexes:
            self._indexes[places] = self._index(places)
        return self._indexes[places]


class Growing:
    """Rows are added at any time, and count once they are shown. Subsumption may take them out again."""

    def __init__(self, width: int) -> None:
        self.rows = Numbering(width)
        self.shown = 0
        self.is_kept: Array | None = None
        """By the number of a row, where not all are."""
        self._indexes: dict[Places, tuple[Groups, list[Array]]] = {}
        """Each with the numbers of the rows that it has yet to be given."""
        self._passed_over = 0

    def show(self, numbers: Array) -> Shown:
        self.shown = self.rows.count
        for _, late in self._indexes.values():
            late.append(numbers)
        return Shown(self, self.shown)

    def groups(self, places: Places) -> Groups:
        """It may have rows that are no longer kept, and have a row twice that was kept again."""
        if places not in self._indexes:
            kept = np.arange(self.shown) if self.is_kept is None else self.is_kept.nonzero()[0]
            self._indexes[places] = Groups(len(places)), [kept] if len(kept) else []
        groups, late = self._indexes[places]
        if late:
            numbers = late[0] if len(late) == 1 else np.concatenate(late)
            groups.extend([self.rows.columns[at].take(numbers) for at in places], numbers)
            late.clear()
        return groups

    def pass_over(self, count: int) -> None:
        """Once the rows that are gone have cost as much as new indexes would, those are made."""
        self._passed_over += count
        if self._passed_over > 8 * self.shown + _PATIENCE:
            self._passed_over = 0
            self._indexes.clear()


class Shown:
    """The first rows of a growing relation. After its columns comes one with the number of each row."""

    def __init__(self, relation: Growing, count: int) -> None:
        self.count = count
        self.columns: Sequence[Array] = [column[:count] for column in relation.rows.columns]
        self._relation = relation

    def listed(self, places: Places, words: tuple[int, ...]) -> Array | slice:
        if places:
            return self.matches(places, [np.array([word]) for word in words], MOST_ROWS)[1]
        is_kept = self._relation.is_kept
        return slice(None) if is_kept is None else is_kept[: self.count].nonzero()[0]

    def matches(self, places: Places, wanted: Sequence[Array], most: int) -> tuple[Array, Array]:
        relation = self._relation
        if len(places) == len(self.columns):
            ours = relation.rows.find(wanted)
            ours = ours.take(theirs := ((ours >= 0) & (ours < self.count)).nonzero()[0])
        else:
            theirs, ours = relation.groups(places).matches(wanted, most)
            if self.count < relation.shown:
                theirs, ours = theirs.take(early := (ours < self.count).nonzero()[0]), ours.take(early)
        if relation.is_kept is not None:
            kept = relation.is_kept.take(ours).nonzero()[0]
            relation.pass_over(len(ours) - len(kept))
            theirs, ours = theirs.take(kept), ours.take(kept)
        return theirs, ours

    def has(self, places: Places, wanted: Sequence[Array], most: int) -> Array:
        relation = self._relation
        if relation.is_kept is None and len(places) < len(self.columns):
            return relation.groups(places).has(wanted, self.count if self.count < relation.shown else None)
        found = np.zeros(len(wanted[0]), bool)
        found[self.matches(places, wanted, most)[0]] = True
        return found
