"""The group size that a kernel implies where nothing gives one: as large as its arrays and its own stores allow."""

from collections.abc import Iterator, Mapping
from functools import cache
from math import prod
from typing import NamedTuple

from warplog.lint.threads.events import Access
from warplog.lint.threads.launch import AXES, MAX_GROUP_SIZE, Shape
from warplog.lint.threads.replay import Replay, Start, Visit
from warplog.lint.threads.terms import Term, trust_in
from warplog.lint.threads.trace import Trace

_ROUND = (2, 4, 8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
_LEAST, _USUAL = (32, 2, 2), 256
_ORIGIN: Shape = (0, 0, 0)

_Fault = tuple[str, int, int]
"""`overrun`, `row` or `overlap`, and the instructions."""


class Sizes(NamedTuple):
    implied: Shape
    other: Shape | None
    """A larger one that the kernel does not rule out."""
    is_near: bool = False
    """Whether that is the round size just past the end of an array."""


def _along(axis: int, number: int, others: Shape = _ORIGIN) -> Shape:
    return tuple(number if each == axis else others[each] for each in AXES)


class _Probes:
    """Each runs one thread for two trips of each loop."""

    def __init__(self, trace: Trace, groups: Shape, arguments: Mapping[Term, int]) -> None:
        self._trace, self._groups, self._arguments = trace, groups, arguments
        launch, free = trace.launch, sum(symbol.symbols for symbol in arguments)
        self._sized = {each for each in trace.all(Access) if not trace.inputs(each.offset.symbols, each.loops) & free}
        common = (
            each for each in trace.all(Access) if trace.objects_of(each) and not trust_in([each.offset, *each.guard])
        )
        self._accesses = {each for each in common if each.is_write or each in self._sized}
        self._size = tuple(launch.bound if axis in launch.thread_axes else 1 for axis in AXES)
        self.visits = cache(self._visits)
        self.faults = cache(self._faults)

    def _visits(self, thread: Shape, group: Shape = _ORIGIN, size: Shape | None = None) -> list[Visit]:
        start = Start(size or self._size, self._groups, thread, group, self._arguments)
        if not self._accesses:
            return []
        replay = Replay(self._trace, start, self._accesses, 2, {})
        return replay.visits if replay.is_allowed else []

    def overruns(self, thread: Shape, size: Shape) -> set[_Fault]:
        extent = self._trace.extent
        return {
            ("overrun", each.access.instruction, 0)
            for each in self.visits(thread, _ORIGIN, size)
            if each.access in self._sized and not 0 <= each.offset <= (extent(each.object) or 2**64) - each.size
            if extent(each.object)
        }

    def _faults(self, axis: int, number: int) -> frozenset[_Fault]:
        """Of the thread `number` along `axis`, in a group that is just wide enough for it."""
        launch, thread = self._trace.launch, _along(axis, number)
        size = _along(axis, number + 1, tuple(min(2, each) for each in self._size))
        own = {(each.object, each.offset): each for each in self.visits(thread, _ORIGIN, size) if _is_store(each)}
        others = [("overlap", _ORIGIN, _ORIGIN)] if number else []
        others += [("row", _along(each, 1), _ORIGIN) for each in launch.thread_axes if each != axis]
        others += [("overlap", _ORIGIN, _along(each, 1)) for each in launch.group_axes if self._groups[each] > 1]
        found = self.overruns(thread, size)
        for name, place, group in others:
            for visit in filter(_is_store, self.visits(place, group, size)):
                mine = own.get((visit.object, visit.offset))
                is_near = group == _ORIGIN
                if mine and (mine.phases[1] == visit.phases[1] if is_near else not self._trace.is_shared(visit.object)):
                    found.add((name, mine.access.instruction, visit.access.instruction))
        return frozenset(found)

    def ignores(self, axis: int) -> bool:
        """Whether threads overwrite each other in shared memory that is laid out by the other axes alone."""
        trace, own = self._trace, self._trace.launch.thread[axis].symbols
        overlapping = {instruction for name, instruction, _ in self.faults(axis, 1) if name == "overlap"}
        stores = (
            each for each in self._accesses if each.instruction in overlapping and trace.is_shared(each.object.low)
        )
        ids = (trace.inputs(each.offset.symbols, each.loops) & trace.launch.thread_symbols for each in stores)
        return any(each and not each & own for each in ids)

    def pitches(self, axis: int) -> Iterator[int]:
        """The lengths of rows, which padding makes odd."""
        size = tuple(min(2, each) for each in self._size)
        offsets = [
            {each.moment: each.offset for each in self.visits(thread, _ORIGIN, size) if _is_store(each)}
            for thread in (
                _ORIGIN,
                _along(axis, 1),
                *(_along(each, 1) for each in self._trace.launch.thread_axes if each != axis),
            )
        ]
        for moment, start in offsets[0].items():
            step, *rows = (each.get(moment, start) - start for each in offsets[1:])
            yield from (row // step for row in rows if 0 < step < row and row % step == 0)


def _is_store(visit: Visit) -> bool:
    return visit.access.is_write and "atomic" not in visit.access.marks


def _limit(probes: _Probes, axis: int, bound: int, is_alone: bool) -> tuple[int | None, int | None]:
    """The size along `axis`, if anything limits it, and a larger one that is worth a warning."""
    if probes.ignores(axis):
        return 1, 2
    always = probes.faults(axis, 1) | probes.faults(axis, 0)
    below = 1
    for number in sorted({*_ROUND, *probes.pitches(axis)}):
        if number > bound:
            break
        if faults := probes.faults(axis, number) - always:
            if number not in _ROUND:
                return below, None
            if faults - probes.faults(axis, number - 1):
                is_ruled_out = any(name != "overlap" for name, _, _ in faults)
                more = _LEAST[0] if is_alone and number < _LEAST[0] else None if is_ruled_out else 2 * number
                return number, more
            is_full = probes.faults(axis, (below + number) // 2 - 1) - always
            return below, None if is_full else number
        below = number if number in _ROUND else below
    return None, None


def sizes_of(trace: Trace, groups: Shape, arguments: Mapping[Term, int]) -> Sizes:
    launch = trace.launch
    if launch.given:
        return Sizes(launch.given, None)
    probes, size, larger, is_near = _Probes(trace, groups, arguments), [1, 1, 1], None, False
    for axis in launch.thread_axes:
        limit, more = _limit(probes, axis, launch.bound, launch.thread_axes == [0])
        if limit is None and launch.thread_axes == [0] and launch.bound < MAX_GROUP_SIZE and launch.bound != _USUAL:
            limit = launch.bound
        elif limit is None and launch.thread_axes == [0]:
            more = min(_USUAL, launch.bound)
        size[axis] = limit or min(_LEAST[axis], launch.bound)
        is_near |= bool(
            limit
            and more
            and not larger
            and any(name == "overrun" for name, _, _ in probes.faults(axis, limit) | probes.faults(axis, more - 1))
        )
        larger = larger or ((axis, more) if more else None)
    always = probes.overruns(_ORIGIN, tuple(size))
    while max(size) > 1 and (
        prod(size) > launch.bound
        or (len(launch.thread_axes) > 1 and probes.overruns(tuple(each - 1 for each in size), tuple(size)) - always)
    ):
        # Rows are kept whole for as long as there are several.
        size[max((1, 2), key=size.__getitem__) if max(size[1:]) > 2 else size.index(max(size))] //= 2
    other = _along(*larger, tuple(size)) if larger else None
    return Sizes(tuple(size), other if other and prod(size) < prod(other) <= launch.bound else None, is_near)
