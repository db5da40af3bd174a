"""What the checks of one kernel share: its trace, a prover, and the launches in which to look for witnesses."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

from warplog.lint.threads.events import Access, Event, Loop
from warplog.lint.threads.launch import AXES, Shape, mask_of
from warplog.lint.threads.pair import Pair, Setting, Thread
from warplog.lint.threads.prover import QUESTION_STEPS, Answer, Prover
from warplog.lint.threads.replay import Replay, Start
from warplog.lint.threads.sizes import Sizes, sizes_of
from warplog.lint.threads.terms import Term, subterms
from warplog.lint.threads.trace import Trace

_REPLAYED_TRIPS = 34
_STEPS_PER_TERM_REPLAYED = 4


class Finding(NamedTuple):
    instruction: int
    severity: str
    message: str
    places: tuple[tuple[int, str], ...] = ()
    witness: tuple[Start, ...] = ()


class Result(NamedTuple):
    """Of one check. With no error and no reason, it has proved that there is nothing to find."""

    findings: list[Finding]
    unknown: dict[str, int]
    """For each reason why there is no proof, an instruction that it applies to."""


def unrelated(arguments: Iterable[Term], seed: int = 0) -> dict[Term, int]:
    """Large, aligned and far apart, as sizes and strides that no thread's id makes up for."""
    numbers = (
        (symbol, 64 * (131 + 2 * seed * (7 + place) + 94 * place + 6 * place**2))
        for place, symbol in enumerate(arguments)
    )
    return {symbol: min(max(symbol.low, number), symbol.high) for symbol, number in numbers}


class Inquiry:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.t, self.launch, self.prover = trace, trace.terms, trace.launch, Prover(trace.terms)
        self.pair = cache(self._pair)
        self.circumstances = "arguments" if self.launch.given else "arguments or group sizes"
        self.groups = self.launch.given_groups or tuple(2 if axis in self.launch.group_axes else 1 for axis in AXES)

    def _pair(self, size: Shape | None, same_group: bool, in_step: bool = False, fixed: int = 0) -> Pair:
        """With no size, for a proof. The arguments among the symbols `fixed` are large and unrelated."""
        if size is None:
            return Pair(self.trace, None, same_group, in_step)
        layout = {symbol: number for symbol, number in self.open_arguments.items() if symbol.symbols & fixed}
        return Pair(self.trace, Setting(size, self.groups, layout, self.short_loops), same_group, in_step)

    def ask(self, pair: Pair, condition: Term, steps: int = QUESTION_STEPS) -> Answer:
        return self.prover.ask(pair.completed(condition), steps)

    def holds_at_once(self, pair: Pair, condition: Term) -> bool:
        """Whether it holds for the first two threads or groups, with large arguments. That spares starting z3."""
        t, whole, second = self.t, pair.completed(condition), pair.second
        numbers = dict.fromkeys(self.launch.size + self.launch.count, 2) | unrelated(self.trace.arguments)
        numbers |= dict.fromkeys(second.place if pair.same_group else second.group, 1)
        symbols = t.symbols_in(whole.symbols)
        known = {each: t.constant(min(max(numbers.get(each, 0), each.low), each.high)) for each in symbols}
        return t.replaced(whole, known) is t.true

    @cached_property
    def implied(self) -> Sizes:
        return sizes_of(self.trace, self.groups, self.open_arguments)

    @property
    def sizes(self) -> list[tuple[Shape, str]]:
        """Each with the severity of what is found at it."""
        size, other, _ = self.implied
        return [(size, "error"), *([(other, "warning")] if other else [])]

    @cached_property
    def open_arguments(self) -> dict[Term, int]:
        """Those that no assumption keeps small, so that the caller may owe them something that we cannot know."""
        self.trace.settled()
        found, t = unrelated(self.trace.arguments), self.t
        assumed = mask_of(each.condition for each in self.trace.assumptions)
        pair, kept = self.pair(None, True), [t.true]

        def allows(symbols: Iterable[Term]) -> bool:
            conditions = [t.eq(symbol, t.constant(found[symbol])) for symbol in symbols]
            if holds := self.ask(pair, t.all(kept + conditions)).holds is not False:
                kept.extend(conditions)
            return holds

        bound = [symbol for symbol in found if symbol.data in self.trace.bounds and found[symbol] == symbol.high]
        doubted = [symbol for symbol in found if symbol.symbols & assumed and symbol not in bound]
        bound += [] if allows(doubted) else [symbol for symbol in doubted if not allows([symbol])]
        return {symbol: number for symbol, number in found.items() if symbol not in bound}

    def open_in(self, term: Term, loops: Iterable[Loop]) -> int:
        return self.trace.inputs(term.symbols, list(loops)) & mask_of(self.open_arguments)

    def layout(self, accesses: Iterable[Access]) -> int:
        """The open arguments in these addresses. A race that needs them small or related is the caller's."""
        return reduce(or_, (self.open_in(each.offset, each.loops) for each in accesses), 0)

    def is_patterned(self, access: Access) -> bool:
        """Whether its address looks something up in the bits of an open argument, of which few values make sense."""
        free = mask_of(self.open_arguments)
        shifts = (term.parts for term in subterms([access.offset]) if term.kind == "div")
        return any(by.kind == "pow2" and table.symbols and not table.symbols & ~free for table, by in shifts)

    @cached_property
    def short_loops(self) -> frozenset[Loop]:
        """Those that an open argument ends. The caller may owe them a limit."""
        return frozenset(loop for loop in self.trace.all(Loop) if self.open_in(loop.continues, loop.nest))

    def starts(self, pair: Pair, model: Mapping[Term, int]) -> list[Start]:
        assert pair.setting
        arguments = unrelated(self.trace.arguments) | {
            each: model[each] for each in self.trace.arguments if each in model
        }

        def start(thread: Thread) -> Start:
            assert pair.setting
            place, group = (tuple(model.get(each, each.low) for each in ids) for ids in (thread.place, thread.group))
            return Start(pair.setting.size, self.groups, place, group, arguments | dict(pair.setting.arguments))

        return list(map(start, pair.threads))

    def replay(
        self, start: Start, accesses: Collection[Access], longer: Mapping[Loop, int], with_values: bool = False
    ) -> Replay:
        replay = Replay(self.trace, start, accesses, _REPLAYED_TRIPS, longer, with_values)
        self.prover.spend(replay.work * _STEPS_PER_TERM_REPLAYED)
        return replay

    def trips_needed(self, pair: Pair, model: Mapping[Term, int], events: Iterable[Event]) -> dict[Loop, int]:
        loops = {loop for event in events for loop in event.loops}
        trips = {loop: 2 + max(model.get(thread.trip(loop), 0) for thread in pair.threads) for loop in loops}
        return {loop: number for loop, number in trips.items() if number > _REPLAYED_TRIPS}

    def models(self, pair: Pair, condition: Term) -> Iterator[Mapping[Term, int]]:
        """First with small arguments and early trips, which read better and replay sooner."""
        t, whole = self.t, pair.completed(condition)
        if not (answer := self.prover.ask(whole)).holds:
            return
        trips = [thread.trip(loop) for loop in self.trace.all(Loop) for thread in pair.threads]
        wishes = [t.le(each, t.one) for each in trips if each in answer.model]
        for each in filter(answer.model.__contains__, self.open_arguments):
            wishes += [t.le(t.one, each), t.le(each, t.constant(4096))]
        wished = t.all(wishes)
        is_granted = t.replaced(wished, {each: t.constant(number) for each, number in answer.model.items()}) is t.true
        if not is_granted and (better := self.prover.ask(t.all([whole, wished]))).holds:
            yield better.model
        yield answer.model
