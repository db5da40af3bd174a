"""Whether all the threads of a group wait at the same barriers."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from warplog.lint.threads import phrases
from warplog.lint.threads.events import Event, Loop, Sync
from warplog.lint.threads.inquiry import Finding, Inquiry, Result
from warplog.lint.threads.launch import mask_of
from warplog.lint.threads.pair import Pair
from warplog.lint.threads.prover import BUDGET
from warplog.lint.threads.replay import Halt, Replay
from warplog.lint.threads.terms import Term, Trust, trust_in

_NO_WITNESS = "threads may part, but no run shows it"


def _deciding(event: Event) -> list[Term]:
    return [*event.guard, *(loop.continues for loop in event.loops)]


def is_plainly_uniform(inquiry: Inquiry, event: Event) -> bool:
    return not inquiry.trace.inputs(mask_of(_deciding(event)), event.loops) & inquiry.launch.thread_symbols


def _parting(pair: Pair, barrier: Event) -> Term:
    """On the same trips, the first thread comes to it or goes round a loop around it, and the second does not."""
    t, ways = pair.t, []
    for loops, guard, conditions in [
        *((loop.nest, loop.guard, (loop.continues,)) for loop in barrier.loops),
        *((loop.loops, (), loop.guard) for loop in barrier.loops),
        (barrier.loops, (), barrier.guard),
    ]:
        trips = pair.first.trips(loops)
        pair.second.trips(loops)
        entered = (*guard, *(loops[-1].guard if loops else ()))
        both = [t.all([thread.reaches(trips), thread.holds(entered, trips)]) for thread in pair.threads]
        ways.append(t.all([*both, pair.first.holds(conditions, trips), t.not_(pair.second.holds(conditions, trips))]))
    return t.any(ways)


def doubtful(inquiry: Inquiry, barriers: Sequence[Sync], in_wave: bool = False) -> dict[Sync, str]:
    """Those that two threads of a group, or of a wave, are not proved to pass together, each with the reason."""
    pair, t, found = inquiry.pair(None, True, True), inquiry.t, dict[Sync, str]()
    premise = pair.share_wave if in_wave else t.true
    for each in barriers:
        if is_plainly_uniform(inquiry, each):
            continue
        if (holds := inquiry.ask(pair, t.all([premise, _parting(pair, each)])).holds) is None:
            found[each] = BUDGET
        elif holds:
            found[each] = phrases.doubt("a condition", trust_in(_deciding(each))) or _NO_WITNESS
    return found


def check(inquiry: Inquiry, barriers: Mapping[Sync, str]) -> Result:
    """`barriers` are the doubtful ones."""
    found, unknown = dict[int, Finding](), dict[str, int]()
    for barrier, reason in barriers.items():
        if barrier.instruction not in found and (finding := _witness(inquiry, barrier) or _by_memory(inquiry, barrier)):
            found.setdefault(finding.instruction, finding)
        unknown.setdefault(BUDGET if inquiry.prover.is_spent else reason, barrier.instruction)
    return Result(list(found.values()), unknown)


def _witness(inquiry: Inquiry, barrier: Sync) -> Finding | None:
    for size, severity in inquiry.sizes:
        pair = inquiry.pair(size, True, True)
        for model in inquiry.models(pair, _parting(pair, barrier)):
            longer = inquiry.trips_needed(pair, model, [barrier])
            replays = [inquiry.replay(start, (), longer) for start in inquiry.starts(pair, model)]
            # Whole waves may take turns, at different barriers, as long as each passes as many.
            waves = {inquiry.launch.wave_of(each.start.thread, size) for each in replays}
            is_staggered = len(waves) > 1 and len(replays[0].halts) == len(replays[1].halts)
            if (
                not is_staggered
                and all(each.is_allowed for each in replays)
                and (parted := _first_difference(*replays))
            ):
                return _described(inquiry, severity, *parted)
    return None


def _first_difference(a: Replay, b: Replay) -> tuple[Halt, Replay, Replay] | None:
    """The first barrier that one thread surely waits at while the other surely does not."""
    for ours, theirs in zip_longest(a.halts, b.halts):
        if ours and theirs and ours.moment == theirs.moment:
            continue
        is_ours = not theirs or bool(ours and ours.moment < theirs.moment)
        halt, waiting, other = (ours, a, b) if is_ours else (theirs, b, a)
        cuts = (each.moment[:-1] for each in other.halts if isinstance(each.event, Loop))
        is_cut = any(halt.moment[: len(each)] == each for each in cuts)
        return (halt, waiting, other) if halt.is_sure and not is_cut else None
    return None


def _described(inquiry: Inquiry, severity: str, halt: Halt, waiting: Replay, other: Replay) -> Finding:
    trace, barrier, start = inquiry.trace, halt.event, waiting.start
    symbols = trace.inputs(mask_of(_deciding(barrier)), barrier.loops)
    group = f" of group {phrases.spelt(start.group, start.groups)}" * bool(symbols & trace.launch.group_symbols)
    message = (
        f"only part of a group reaches this barrier: thread {phrases.thread(start, False)}{group} waits here"
        f"{phrases.on_trips(halt.trips, halt.trips)}, and thread {phrases.thread(other.start, False)} does not"
        f"{phrases.circumstances(trace, start, symbols)}"
    )
    return Finding(barrier.instruction, severity, message, _branch(inquiry, barrier))


def _branch(inquiry: Inquiry, barrier: Event) -> tuple[tuple[int, str], ...]:
    code = inquiry.trace.code
    branches = code["group_divergent_block"].each(code["instruction_block"].one(barrier.instruction))
    return tuple((code.blocks[each].end, "the threads part here") for each in branches[:1] if each in code.blocks)


def _by_memory(inquiry: Inquiry, barrier: Sync) -> Finding | None:
    """Only the caller knows whether what the threads read agrees."""
    trace, threads = inquiry.trace, inquiry.launch.thread_symbols
    varying = [each for each in _deciding(barrier) if each.symbols & threads]
    inputs = [each for each in trace.inputs_read(varying) if each.symbols & threads]
    pair = inquiry.pair(inquiry.sizes[0][0], True, True) if inputs and trust_in(varying) is Trust.DATA else None
    if not pair or not inquiry.ask(pair, _parting(pair, barrier)).holds:
        return None
    message = "only part of a group reaches this barrier, unless what its threads read from memory agrees"
    return Finding(barrier.instruction, "warning", message, _branch(inquiry, barrier))
