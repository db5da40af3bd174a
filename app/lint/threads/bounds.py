"""Accesses that surely leave an array of a fixed size."""

from collections.abc import Collection, Iterator

from warplog.lint.threads import phrases
from warplog.lint.threads.events import Access
from warplog.lint.threads.inquiry import Finding, Inquiry, Result
from warplog.lint.threads.launch import mask_of
from warplog.lint.threads.pair import Pair
from warplog.lint.threads.prover import BUDGET
from warplog.lint.threads.replay import Start, Visit
from warplog.lint.threads.terms import Term, trust_in

_BY_CALLER = "an argument decides whether an index stays inside"


def check(inquiry: Inquiry, indexed: Collection[int]) -> Result:
    """`indexed` are the accesses that the rules could not keep inside an array."""
    result, by_object = Result([], {}), dict[int, list[Access]]()
    for access in inquiry.trace.all(Access):
        if _is_plainly_inside(inquiry, access):
            continue
        if not (obstacle := _obstacle(inquiry, access)):
            by_object.setdefault(access.object.low, []).append(access)
        elif access.instruction in indexed:
            result.unknown.setdefault(obstacle, access.instruction)
    for object_, accesses in by_object.items():
        extent, anywhere = inquiry.trace.extent(object_), inquiry.pair(None, True)
        holds = inquiry.ask(anywhere, inquiry.t.any([_outside(anywhere, each, extent) for each in accesses])).holds
        if holds is not False:
            result.findings.extend(_overruns(inquiry, extent, accesses))
            reason = f"an index may be outside for some {inquiry.circumstances}, or late in a loop"
            reason = BUDGET if holds is None or inquiry.prover.is_spent else reason
            if suspect := next((each for each in accesses if each.instruction in indexed), None):
                result.unknown.setdefault(reason, suspect.instruction)
    return result


def _is_plainly_inside(inquiry: Inquiry, access: Access) -> bool:
    """Or else it is to something with no fixed size."""
    if not access.object.is_constant or access.object is inquiry.trace.unknown_object:
        return False
    if not (extent := inquiry.trace.extent(access.object.low)):
        return True
    return access.size is not None and access.offset.low >= 0 and access.offset.high + access.size.high <= extent


def _obstacle(inquiry: Inquiry, access: Access) -> str | None:
    """Why there can be no witness."""
    trace = inquiry.trace
    if not access.object.is_constant or access.object is trace.unknown_object:
        return "an access may be to one of several objects"
    if access.size is None or not {"masked", "checked", "matrix"}.isdisjoint(access.marks):
        return phrases.UNPLACED
    end, passed = inquiry.t.add(access.offset, access.size), mask_of(trace.arguments)
    if reason := phrases.doubt("an index", end.trust) or phrases.doubt("a condition", trust_in(access.guard)):
        return reason
    if trace.inputs(end.symbols, access.loops) & passed:
        return _BY_CALLER
    # A condition that compares the index with an argument is the caller's way to keep it in bounds.
    index = trace.inputs(end.symbols, access.loops) & ~mask_of(trace.launch.size + trace.launch.count)
    for condition in (*access.guard, *(loop.continues for loop in access.loops)):
        inputs = trace.inputs(condition.symbols, access.loops)
        is_about_index = inputs & index and not inputs & ~index & trace.launch.group_symbols
        if is_about_index and inputs & passed:
            return _BY_CALLER
    return None


def _outside(pair: Pair, access: Access, extent: int) -> Term:
    t, thread = pair.t, pair.first
    trips = thread.trips(access.loops)
    assert access.size
    start, end = (thread.close(each, trips) for each in (access.offset, t.add(access.offset, access.size)))
    if (beyond := t.any([t.lt(start, t.zero), t.lt(t.constant(extent), end)])) is t.false:
        return beyond
    return t.all(
        [beyond, thread.holds((*access.guard, access.used()), trips), thread.reaches(trips), thread.assumed(access)]
    )


def _overruns(inquiry: Inquiry, extent: int, accesses: list[Access]) -> Iterator[Finding]:
    reported = set[int]()
    for size, severity in inquiry.sizes[: 1 + inquiry.implied.is_near]:
        pair = inquiry.pair(size, True)
        left = [each for each in accesses if each.instruction not in reported]
        while left:
            condition = pair.t.any([_outside(pair, each, extent) for each in left])
            found: dict[int, Finding] = {}
            for model in inquiry.models(pair, condition):
                start = inquiry.starts(pair, model)[0]
                replay = inquiry.replay(start, set(left), inquiry.trips_needed(pair, model, left))
                for visit in replay.visits if replay.is_allowed else ():
                    if visit.size and not 0 <= visit.offset <= extent - visit.size:
                        found.setdefault(visit.access.instruction, _described(inquiry, visit, start, severity))
                if found:
                    break
            yield from found.values()
            reported.update(found)
            left = [each for each in left if found and each.instruction not in reported]


def _described(inquiry: Inquiry, visit: Visit, start: Start, severity: str) -> Finding:
    trace, access, extent = inquiry.trace, visit.access, inquiry.trace.extent(visit.object)
    symbols = trace.inputs(mask_of([access.offset, *access.guard]), access.loops)
    by_group, by_thread = bool(symbols & trace.launch.group_symbols), symbols & trace.launch.thread_symbols
    who = f"thread {phrases.thread(start, by_group)}" if by_group or by_thread else "a thread"
    place = phrases.element(
        trace, visit.object, max(visit.offset, extent) if visit.offset >= 0 else visit.offset, visit.size
    )
    elements = extent // trace.code["symbolic.element"].one(visit.object, visit.size)
    message = (
        f"{who} {'writes' if access.is_write else 'reads'} {place}{phrases.on_trips(visit.trips, visit.trips)}"
        f"{phrases.circumstances(trace, start, symbols)}, "
        f"but it has {elements} element{'s' * (elements != 1)} ({extent} bytes)"
    )
    return Finding(access.instruction, severity, message)
