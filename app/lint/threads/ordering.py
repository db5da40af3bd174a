"""When no barrier lies between two accesses, as a condition on the two threads' trips and branches."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache

from warplog.lint.threads.events import Event, Loop, Sync
from warplog.lint.threads.pair import Pair, Thread, Trips
from warplog.lint.threads.terms import Term


class Ordering:
    """Both threads must wait at all the same `barriers`, so either one's branches say which are passed."""

    def __init__(self, barriers: Sequence[Sync]) -> None:
        self._barriers, self._positions = barriers, [each.position for each in barriers]
        self.span = cache(self._span)

    def segment(self, event: Event) -> int:
        """Events of the same loops and segment have the same barriers around them."""
        return bisect_left(self._positions, event.position)

    def _between(self, first: int, end: int) -> Sequence[Sync]:
        return self._barriers[bisect_left(self._positions, first) : bisect_left(self._positions, end)]

    def _nest(self, event: Event) -> tuple[Loop, ...]:
        return tuple(loop for loop in event.loops if self._between(loop.position, loop.end))

    def _span(self, event: Event) -> tuple[float, float]:
        """The positions of the nearest barriers before and after it that whoever makes it surely passes."""
        guard, place = set(event.guard), self.segment(event)

        def nearest(barriers: Iterable[Sync], otherwise: float) -> float:
            sure = (
                each for each in barriers if each.loops == event.loops[: len(each.loops)] and guard >= set(each.guard)
            )
            return next((each.position for each in sure), otherwise)

        return nearest(reversed(self._barriers[:place]), -1), nearest(self._barriers[place:], float("inf"))

    def may_follow(self, a: Event, b: Event) -> list[int]:
        """The ways in which `b` may come after `a`: on a later trip of the loop at this depth, or at -1 on the same."""
        after, before = self.span(a)[1], self.span(b)[0]
        is_open = self.segment(a) <= self.segment(b) and b.position < after and before < a.position
        common = [x for x, y in zip(self._nest(a), self._nest(b), strict=False) if x is y]
        return [-1] * is_open + [
            depth for depth, loop in enumerate(common) if before < loop.position and loop.end <= after
        ]

    def unordered(self, pair: Pair, a: Event, b: Event) -> Term:
        """The first thread makes `a`, and the second `b`."""
        ways = [self._follows(pair.first, a, pair.second, b, depth) for depth in self.may_follow(a, b)]
        return pair.t.any(
            ways + [self._follows(pair.second, b, pair.first, a, depth) for depth in self.may_follow(b, a)]
        )

    def _follows(self, early: Thread, a: Event, late: Thread, b: Event, depth: int) -> Term:
        t, ours, theirs = early.t, early.trips(self._nest(a)), late.trips(self._nest(b))
        shared = sum(x is y for (x, _), (y, _) in zip(ours, theirs, strict=False))
        conditions = [t.eq(ours[each][1], theirs[each][1]) for each in range(shared if depth < 0 else depth)]
        if depth < 0:
            inner = shared
            left = min(ours[shared][0].end if len(ours) > shared else a.position, b.position)
            conditions += [self._quiet(early, ours, a.position, left), self._quiet(late, theirs, left, b.position)]
        else:
            inner, (loop, trip), later = depth + 1, ours[depth], theirs[depth][1]
            conditions += [
                t.lt(trip, later),
                self._quiet(early, ours, a.position, loop.end),
                self._quiet(late, theirs, loop.position, b.position),
                t.any([t.eq(t.add(trip, 1), later), self._is_idle(early, ours[:inner], 1)]),
            ]
        for each in range(inner + 1, len(ours) + 1):
            conditions.append(t.any([early.ends(ours[:each]), self._is_idle(early, ours[:each], 1)]))
        for each in range(inner + 1, len(theirs) + 1):
            conditions.append(t.any([t.eq(theirs[each - 1][1], t.zero), self._is_idle(late, theirs[:each], -1)]))
        return t.all(conditions)

    def _is_idle(self, thread: Thread, trips: Trips, distance: int) -> Term:
        """Whether the next or the previous trip passes no barrier."""
        loop, trip = trips[-1]
        return self._quiet(thread, (*trips[:-1], (loop, thread.t.add(trip, distance))), loop.position, loop.end)

    def _quiet(self, thread: Thread, trips: Trips, first: int, end: int) -> Term:
        """A loop that lies between passes none on its first trip."""
        t, passed = thread.t, []
        for barrier in self._between(first, end):
            known = tuple(each for each, loop in zip(trips, barrier.loops, strict=False) if each[0] is loop)
            passed.append(
                thread.holds(barrier.guard, known + tuple((loop, t.zero) for loop in barrier.loops[len(known) :]))
            )
        return t.not_(t.any(passed))
