"""Accesses that differ only by a constant, and the condition under which two threads meet in two such families."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import gcd

from warplog.lint.threads.events import Access
from warplog.lint.threads.ordering import Ordering
from warplog.lint.threads.pair import Pair, Thread
from warplog.lint.threads.terms import Term
from warplog.lint.threads.trace import Trace


@dataclass(eq=False)
class Family:
    """Unrolling makes these by the hundred, and one question covers all."""

    base: Term | None
    """The offset but for its constant. None if it may be anywhere."""
    members: list[Access]

    @property
    def first(self) -> Access:
        return self.members[0]


def families(trace: Trace, object_: int, accesses: Iterable[Access], orderings: Sequence[Ordering]) -> list[Family]:
    found: dict[object, Family] = {}
    for each in accesses:
        is_placed = (
            each.size is not None and each.object is not trace.unknown_object and object_ != trace.unknown_object.low
        )
        base = trace.terms.linear(0, each.offset.summands()[1]) if is_placed else None
        places = [(ordering.segment(each), ordering.span(each)) for ordering in orderings]
        key = (base, each.object, each.size, each.loops, each.is_write, *each.marks, *places)
        found.setdefault(key, Family(base, [])).members.append(each)
    return list(found.values())


class _Side:
    """One thread makes some member of a family."""

    def __init__(self, thread: Thread, name: int, family: Family, object_: int) -> None:
        t = self._t = thread.t
        self._thread, self._name, self._family, self._object = thread, name, family, object_
        self._trips = thread.trips(family.first.loops)
        constants = [each.offset.summands()[0] for each in family.members]
        lowest = min(constants)
        step = gcd(*(each - lowest for each in constants)) or 1
        self._indices = [(each - lowest) // step for each in constants]
        self._index = t.symbol(("member", name, max(self._indices)), 0, max(self._indices))
        self.start = self.size = None
        if family.base is not None and family.first.size is not None:
            self.start = t.linear(lowest, [(1, thread.close(family.base, self._trips)), (step, self._index)])
            self.size = thread.close(family.first.size, self._trips)

    def happens(self, is_refined: bool) -> tuple[Term, Term | None]:
        """With what it stores, if that is known. A refined load is one whose value is used."""
        t, thread, first = self._t, self._thread, self._family.first
        cases: dict[tuple[Term, Term | None], set[int]] = {}
        for member, index in zip(self._family.members, self._indices, strict=True):
            word = member.stored() if is_refined and member.is_write else None
            guard = thread.holds((*member.guard, member.used() if is_refined else t.true), self._trips)
            stored = thread.close(thread.trace.words.unsigned(word), self._trips) if word else None
            cases.setdefault((guard, stored), set()).add(index)
        values = {stored for _, stored in cases}
        if len(values) == 1 or None in values:
            value = None if None in values else values.pop()
        else:
            most = max(2**64, *(each.high for each in values if each))
            value = t.symbol(("stored", self._name, most), 0, most)
        ways = [
            t.all([guard, self._among(indices), t.eq(value, stored) if value and stored else t.true])
            for (guard, stored), indices in cases.items()
        ]
        there = t.eq(thread.close(first.object, self._trips), t.constant(self._object)) if self.start else t.true
        elsewhere = t.eq(thread.close(first.object, self._trips), thread.trace.unknown_object)
        return t.all(
            [t.any(ways), t.any([there, elsewhere]), thread.reaches(self._trips), thread.assumed(first)]
        ), value

    def _among(self, indices: set[int]) -> Term:
        t = self._t
        runs = zip(
            sorted(each for each in indices if each - 1 not in indices),
            sorted(each for each in indices if each + 1 not in indices),
            strict=True,
        )
        return t.any(
            [t.all([t.le(t.constant(low), self._index), t.le(self._index, t.constant(high))]) for low, high in runs]
        )


def meeting(pair: Pair, object_: int, a: Family, b: Family, is_refined: bool) -> Term:
    """The threads reach a byte in common, and do not both write the same value there. Barriers are left out."""
    t, x, y = pair.t, _Side(pair.first, 0, a, object_), _Side(pair.second, 1, b, object_)
    overlap, is_same_place = t.true, t.false
    if x.start and y.start and x.size and y.size:
        overlap = t.all([t.lt(x.start, t.add(y.start, y.size)), t.lt(y.start, t.add(x.start, x.size))])
        is_same_place = t.all([t.eq(x.start, y.start), t.eq(x.size, y.size)])
    if overlap is t.false or pair.are_apart is t.false:
        return t.false
    # What is stored takes long to translate, and matters only where the places can be the same.
    is_refined_write = a.first.is_write and b.first.is_write and is_same_place is not t.false
    (first, ours), (second, theirs) = (
        side.happens(is_refined and (is_refined_write or not family.first.is_write))
        for side, family in ((x, a), (y, b))
    )
    is_benign = t.all([is_same_place, t.eq(ours, theirs)]) if ours and theirs else t.false
    return t.all([pair.are_apart, overlap, first, second, t.not_(is_benign)])
