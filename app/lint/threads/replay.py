"""Runs one thread on numbers, trip by trip. A witness counts only if this confirms it, without reading memory."""

from collections.abc import Collection, Mapping
from math import prod
from operator import mul
from typing import NamedTuple
from zlib import crc32

from warplog.lint.threads.events import Access, Assumption, Event, Loop, Sync
from warplog.lint.threads.launch import Shape
from warplog.lint.threads.terms import Term, Trust
from warplog.lint.threads.trace import Trace

Value = tuple[int, Trust]
EXACT, DATA, UNMODELLED = Trust
_MAX_WORK = 30_000
"""Of terms. From there on, each loop is cut after two trips."""

Moment = tuple[int, ...]
"""The position and trip of each loop around an event, then its own position. Later ones are greater."""


class Start(NamedTuple):
    size: Shape
    groups: Shape
    thread: Shape
    group: Shape
    arguments: Mapping[Term, int]


class Visit(NamedTuple):
    """An access that surely happens. A phase is the moment of the last thing that may have ordered those threads."""

    access: Access
    moment: Moment
    trips: tuple[tuple[int, int], ...]
    object: int
    offset: int
    size: int
    stored: Value | None
    phases: tuple[Moment, Moment, Moment]
    """For the wave, the group and the device."""


class Halt(NamedTuple):
    """A group's barrier, which it surely waits at or perhaps does. A loop that was cut has one for all its rest."""

    event: Event
    moment: Moment
    trips: tuple[tuple[int, int], ...]
    is_sure: bool


_REACH = {"wave": 1, "wave_barrier": 1, "group": 2, "barrier": 2, "device": 3}


class Replay:
    def __init__(
        self,
        trace: Trace,
        start: Start,
        accesses: Collection[Access],
        most_trips: int,
        longer: Mapping[Loop, int],
        with_values: bool = False,
    ) -> None:
        self.start, self.visits, self.halts = start, list[Visit](), list[Halt]()
        self.is_allowed = True
        """False if it breaks an assumption."""
        self.work = 0
        self._trace, self._accesses, self._most, self._longer = trace, accesses, most_trips, longer
        self._stored = {each: each.stored() for each in accesses if with_values and each.is_write}
        self._used = {each: each.used() for each in accesses}
        launch = trace.launch
        symbols = launch.size + launch.count + launch.thread + launch.group
        numbers = [*zip(symbols, start.size + start.groups + start.thread + start.group, strict=True)]
        self._fixed: dict[Term, Value] = {
            symbol: (number, EXACT) for symbol, number in [*numbers, *start.arguments.items()]
        }
        self._state: dict[Term, Value] = {}
        self._known: dict[Term, Value] = {}
        self._changing = trace.settled()
        self._phases: tuple[Moment, Moment, Moment] = ((), (), ())
        self._run(0, len(trace.events), ())

    def _run(self, position: int, end: int, around: Moment) -> None:
        events = self._trace.events
        while position < end:
            event = events[position]
            position = event.end if isinstance(event, Loop) else position + 1
            if type(event) is Event or (isinstance(event, Access) and event not in self._accesses):
                continue
            holds, trust = self._all(event.guard)
            moment = (*around, event.position)
            if not holds and trust is EXACT:
                continue
            if isinstance(event, Loop):
                if trust is EXACT:
                    self._repeat(event, moment)
                else:
                    self._doubt(event, moment, UNMODELLED, is_waiting=self._waits(event))
            elif isinstance(event, Sync):
                self._order(_REACH.get(event.role, 0), moment)
                if event.role == "barrier":
                    self.halts.append(Halt(event, moment, self._trips(event), trust is EXACT))
            elif isinstance(event, Assumption):
                self.is_allowed &= trust is not EXACT or self.value(event.condition) != (0, EXACT)
            elif isinstance(event, Access) and trust is EXACT:
                self._visit(event, moment)

    def _order(self, reach: int, moment: Moment) -> None:
        """Hardware matches barriers by their count, so threads that have passed more are in another phase."""
        wave, group, device = (
            (*moment, len(self.halts)) if level < reach else each for level, each in enumerate(self._phases)
        )
        self._phases = wave, group, device

    def _trips(self, event: Event) -> tuple[tuple[int, int], ...]:
        return tuple((header, self.value(trip)[0]) for header, trip in event.trips)

    def _visit(self, access: Access, moment: Moment) -> None:
        if access.size is None or self.value(self._used[access]) != (1, EXACT):
            return
        values = [self.value(each) for each in (access.object, access.offset, access.size)]
        if all(trust is EXACT for _, trust in values):
            (object_, _), (offset, _), (size, _) = values
            word = self._stored.get(access)
            stored = self.value(self._trace.words.unsigned(word)) if word else None
            self.visits.append(Visit(access, moment, self._trips(access), object_, offset, size, stored, self._phases))

    def _repeat(self, loop: Loop, moment: Moment) -> None:
        trip, values = 0, [self.value(each.first) for each in loop.variables]
        while True:
            self._state.update(zip((each.symbol for each in loop.variables), values, strict=True))
            self._state[loop.trip], self._known = (trip, EXACT), {}
            self._run(loop.position + 1, loop.end, (*moment, trip))
            continues, trust = self.value(loop.continues)
            if not continues and trust is EXACT:
                return
            trip += 1
            most = self._longer.get(loop, self._most if self.work < _MAX_WORK else 2)
            if trust is not EXACT or trip >= most or self.work > 10 * _MAX_WORK:
                self._doubt(loop, (*moment, trip), max(trust, DATA), is_waiting=trust is UNMODELLED)
                return
            values = [self.value(each.next) for each in loop.variables]

    def _waits(self, loop: Loop) -> bool:
        return self.value(loop.continues)[1] is UNMODELLED

    def _doubt(self, loop: Loop, moment: Moment, trust: Trust, is_waiting: bool) -> None:
        """Skips the trips that are left. One that ends on something unmodelled may wait for any other thread."""
        for symbol in self._trace.terms.symbols_in(loop.symbols):
            number, old = self._state.get(symbol, (0, UNMODELLED))
            self._state[symbol] = number, max(old, trust)
        self._known = {}
        roles = {each.role for each in self._trace.events[loop.position : loop.end] if isinstance(each, Sync)}
        # Threads that skip from different trips have still passed the same last barrier.
        self._order(
            3 if is_waiting else max((_REACH.get(each, 0) for each in roles), default=0),
            (*moment[: 2 * len(loop.loops)], loop.end),
        )
        if "barrier" in roles:
            self.halts.append(Halt(loop, moment, (), False))

    def _all(self, conditions: tuple[Term, ...]) -> Value:
        holds, worst = 1, EXACT
        for condition in conditions:
            number, trust = self.value(condition)
            if not number and trust is EXACT:
                return 0, EXACT
            holds, worst = holds & number, max(worst, trust)
        return holds, worst

    def value(self, term: Term) -> Value:
        if term.is_constant:
            return term.low, EXACT
        known = self._known if term.symbols & self._changing else self._fixed
        if (found := known.get(term)) is None:
            self.work += 1
            found = known[term] = self._computed(term)
        return found

    def _computed(self, term: Term) -> Value:
        kind = term.kind
        if kind == "symbol":
            return self._state.get(term, (0, UNMODELLED))
        if kind == "and":
            return self._all(term.parts)
        if kind == "ite":
            chosen, doubt = self.value(term.parts[0])
            number, trust = self.value(term.parts[1 if chosen else 2])
            return number, max(doubt, trust)
        numbers, trust = [], EXACT
        for part in term.parts:
            number, doubt = self.value(part)
            numbers.append(number)
            if doubt > trust:
                trust = doubt
        match kind:
            case "sum":
                return term.data[0] + sum(map(mul, term.data[1], numbers)), trust
            case "apply":
                made_up = hash((crc32(repr(term.data[0]).encode()), *numbers))
                return term.low + made_up % (term.high - term.low + 1), max(trust, term.data[1])
            case "div" | "mod" if numbers[1] <= 0:
                return 0, UNMODELLED
            case "div" | "mod":
                return divmod(numbers[0], numbers[1])[kind == "mod"], trust
            case "mul":
                return prod(numbers), trust
            case "minimum":
                return min(numbers), trust
            case "pow2":
                return 1 << min(max(numbers[0], 0), 128), trust
            case "bitand":
                return numbers[0] & numbers[1], trust
        return int(numbers[0] <= 0 if kind == "le" else not numbers[0]), trust
