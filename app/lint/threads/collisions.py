"""Where the replays of two threads meet, and that in words."""

from collections.abc import Iterator
from typing import NamedTuple

from warplog.lint.threads import phrases
from warplog.lint.threads.barriers import is_plainly_uniform
from warplog.lint.threads.events import Event
from warplog.lint.threads.inquiry import Finding, Inquiry
from warplog.lint.threads.launch import mask_of
from warplog.lint.threads.replay import Replay, Start, Visit
from warplog.lint.threads.terms import Trust

_LINE = 64


class Collision(NamedTuple):
    write: Visit
    writer: Start
    other: Visit
    thread: Start


def collisions(inquiry: Inquiry, first: Replay, second: Replay) -> dict[tuple[int, int], Collision]:
    """The earliest for each pair of instructions."""
    if not (first.is_allowed and second.is_allowed):
        return {}
    level, found = _level(inquiry, first.start, second.start), dict[tuple[int, int], Collision]()
    index: dict[object, list[Visit]] = {}
    harmless = [_read_backs(each, level) for each in (first, second)]
    for visit in _counted(inquiry, second):
        for key in _lines(visit, level):
            index.setdefault(key, []).append(visit)
    for ours in _counted(inquiry, first):
        if level == 2 and inquiry.trace.is_shared(ours.object):
            continue
        for theirs in (each for key in _lines(ours, level) for each in index.get(key, ())):
            if _conflict(ours, theirs) and ours not in harmless[0] and theirs not in harmless[1]:
                is_ours = (ours.access.is_write, theirs.access.position) >= (
                    theirs.access.is_write,
                    ours.access.position,
                )
                each = (
                    Collision(ours, first.start, theirs, second.start)
                    if is_ours
                    else Collision(theirs, second.start, ours, first.start)
                )
                found.setdefault((each.write.access.instruction, each.other.access.instruction), each)
    return found


def _read_backs(replay: Replay, level: int) -> set[Visit]:
    """The reads of what the thread wrote itself in that phase. They go wrong only if two writes do."""
    written, found = set(), set()
    for visit in replay.visits:
        place = visit.object, visit.offset, visit.size, visit.phases[level]
        if not visit.access.is_write and place in written:
            found.add(visit)
        elif visit.access.is_write and "atomic" not in visit.access.marks:
            written.add(place)
    return found


def _level(inquiry: Inquiry, a: Start, b: Start) -> int:
    """Which of a visit's phases applies."""
    waves = {inquiry.launch.wave_of(each.thread, each.size) for each in (a, b)}
    return 2 if a.group != b.group else len(waves) - 1


def _counted(inquiry: Inquiry, replay: Replay) -> Iterator[Visit]:
    for visit in replay.visits:
        extent, trips = inquiry.trace.extent(visit.object), zip(visit.access.loops, visit.moment[1::2], strict=True)
        is_inside = not extent or 0 <= visit.offset < extent
        if is_inside and all(trip < 2 or loop not in inquiry.short_loops for loop, trip in trips):
            yield visit


def _lines(visit: Visit, level: int) -> list[object]:
    last = visit.offset + min(visit.size, 64 * _LINE) - 1
    return [(visit.object, visit.phases[level], line) for line in range(visit.offset // _LINE, last // _LINE + 1)]


def _conflict(a: Visit, b: Visit) -> bool:
    if a.offset >= b.offset + b.size or b.offset >= a.offset + a.size:
        return False
    if "atomic" in a.access.marks and "atomic" in b.access.marks:
        return False
    if not (a.access.is_write and b.access.is_write):
        return a.access.is_write or b.access.is_write
    if not (a.stored and b.stored) or (trust := max(a.stored[1], b.stored[1])) is Trust.UNMODELLED:
        return False
    if (a.offset, a.size) == (b.offset, b.size):
        return a.stored[0] != b.stored[0]
    first, end = max(a.offset, b.offset), min(a.offset + a.size, b.offset + b.size)
    difference = (a.stored[0] >> 8 * (first - a.offset)) ^ (b.stored[0] >> 8 * (first - b.offset))
    return trust is Trust.EXACT and difference % 256 ** (end - first) != 0


def described(inquiry: Inquiry, collision: Collision, severity: str) -> Finding:
    trace, (write, writer, other, thread) = inquiry.trace, collision
    is_far = writer.group != thread.group
    first, second = (phrases.thread(each, is_far) for each in (writer, thread))
    conditions = [
        term
        for each in (write.access, other.access)
        for term in (*each.guard, *(loop.continues for loop in each.loops))
    ]
    symbols = trace.inputs(mask_of(conditions), write.access.loops + other.access.loops) & ~inquiry.layout(
        [write.access, other.access]
    )
    if all(writer.arguments.get(each) == number for each, number in inquiry.open_arguments.items()):
        symbols &= ~mask_of(inquiry.open_arguments)
    place = phrases.element(trace, write.object, max(write.offset, other.offset), min(write.size, other.size))
    if inquiry.open_in(write.access.offset, write.access.loops):
        place = f"the same element of {phrases.object_name(trace, write.object)}"
    group = f" of group {phrases.spelt(writer.group, writer.groups)}" * (not is_far and any(writer.group))
    message = (
        f"threads {first} and {second}{group} both reach {place}{phrases.on_trips(write.trips, other.trips)}"
        f"{phrases.circumstances(trace, writer, symbols)}; "
        f"{'they write different values' if other.access.is_write else 'the first writes what the second reads'}"
    )
    places = []
    if other.access.instruction != write.access.instruction:
        places.append(
            (other.access.instruction, f"thread {second} {'writes' if other.access.is_write else 'reads'} it here")
        )
    if not is_far and (cure := _cure(inquiry, *sorted((write, other), key=lambda each: each.moment))):
        places.append((cure.instruction, "a barrier before this would keep them apart"))
    return Finding(write.access.instruction, severity, message, tuple(places), (writer, thread))


def _cure(inquiry: Inquiry, early: Visit, late: Visit) -> Event | None:
    """The last place between the two that the whole group comes to."""
    depth = next((place for place, (a, b) in enumerate(zip(early.moment, late.moment, strict=False)) if a != b), None)
    if depth is None:
        return None
    is_later_trip = depth % 2 == 1
    first = late.moment[depth - 1] if is_later_trip else early.access.position
    for event in inquiry.trace.events[late.access.position : first : -1]:
        is_on_the_way = event.loops == late.access.loops[: len(event.loops)] and set(event.guard) <= set(
            late.access.guard
        )
        if is_on_the_way and is_plainly_uniform(inquiry, event):
            return event
    return None
