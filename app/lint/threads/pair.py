"""Two threads of one launch. Each gets its own copy of the trace's terms, in which loops have closed forms."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import takewhile
from math import gcd

from warplog.lint.threads.events import Assumption, Event, Loop, Variable
from warplog.lint.threads.launch import AXES, Shape, mask_of
from warplog.lint.threads.smt import printed
from warplog.lint.threads.terms import Term, Trust
from warplog.lint.threads.trace import Trace
from warplog.lint.threads.words import Word

Trips = tuple[tuple[Loop, Term], ...]
"""A trip for each loop of a nest. Any other loop is at its last."""

MAX_WITNESS_TRIP = 1100
_TRIED_TRIPS = (0, 1, 3, 16, 2**10, 2**20)


@dataclass(frozen=True)
class Setting:
    """A launch in which to look for a witness."""

    size: Shape
    groups: Shape
    arguments: Mapping[Term, int] = field(default_factory=dict)
    short_loops: frozenset[Loop] = frozenset()
    """Only their first two trips count."""


class Thread:
    def __init__(self, trace: Trace, ids: dict[Term, Term], name: int, setting: Setting | None) -> None:
        self.trace, self.t, self.ids, self._name, self._setting = trace, trace.terms, ids, name, setting
        self.facts: dict[Term, list[Callable[[], Term]]] = {}
        """What holds wherever a term is used."""
        self._closed: dict[Trips, dict[Term, Term]] = {}
        self._lasts: dict[tuple[Loop, Trips], Term] = {}
        self._highest: dict[Loop, int] = {}
        self._real = {self.t.zero}
        """The trips that it may really make, and not only be asked about."""

    @property
    def place(self) -> list[Term]:
        return [self.close(each, ()) for each in self.trace.launch.thread]

    @property
    def group(self) -> list[Term]:
        return [self.close(each, ()) for each in self.trace.launch.group]

    def trip(self, loop: Loop) -> Term:
        most = self._most(loop)
        if self._setting:
            most = min(most, 1 if loop in self._setting.short_loops else MAX_WITNESS_TRIP)
        self._real.add(symbol := self.t.symbol((loop.trip, self._name, most), 0, most))
        return symbol

    def _most(self, loop: Loop) -> int:
        """Its highest trip. The fewer there are, the fewer sums can wrap."""
        if loop not in self._highest:
            outer, self._highest[loop] = self.trips(loop.loops), loop.trip.high
            for trip in takewhile(lambda each: each < loop.trip.high, _TRIED_TRIPS):
                if self.close(loop.continues, (*outer, (loop, self.t.constant(trip)))) is self.t.false:
                    self._highest[loop] = trip
                    break
        return self._highest[loop]

    def trips(self, loops: Iterable[Loop]) -> Trips:
        return tuple((loop, self.trip(loop)) for loop in loops)

    def holds(self, conditions: Iterable[Term], trips: Trips) -> Term:
        return self.t.all([self.close(each, trips) for each in conditions])

    def reaches(self, trips: Trips) -> Term:
        """Whether it gets as far as these trips, if it enters their loops."""
        return self.t.all([self._reaches(trips[: depth + 1]) for depth in range(len(trips))])

    def assumed(self, event: Event) -> Term:
        """What the loops around `event` assume."""
        trips = self.trips(event.loops)
        inner = (each for each in self.trace.assumptions if each.loops and each.loops == event.loops[: len(each.loops)])
        return self.t.all([self.assumption(each, trips) for each in inner if each.position < event.position])

    def assumption(self, assumption: Assumption, trips: Trips) -> Term:
        return self.t.implies(self.holds(assumption.guard, trips), self.close(assumption.condition, trips))

    def close(self, term: Term, trips: Trips) -> Term:
        if not term.symbols:
            return term
        while trips and not trips[-1][0].symbols & term.symbols:
            trips = trips[:-1]
        known = self._closed.setdefault(trips, {})
        if term not in known:
            if term.parts:
                known[term] = self.t.rebuilt(term, [self.close(part, trips) for part in term.parts])
            elif variable := self.trace.variables.get(term):
                known[term] = self._value(variable, self._within(variable.loop, trips))
            elif loop := self.trace.loops.get(term):
                known[term] = self._within(loop, trips)[-1][1]
            else:
                known[term] = self.ids.get(term, term)
        return known[term]

    def _within(self, loop: Loop, trips: Trips) -> Trips:
        found: Trips = ()
        for depth, each in enumerate(loop.nest):
            is_given = depth < len(trips) and trips[depth][0] is each
            found += (trips[depth] if is_given else (each, self._last(each, found)),)
        return found

    def _function_of(self, name: object, symbols: int, trips: Trips, low: int, high: int) -> Term:
        """Two threads agree on it if they agree on all that it is computed from."""
        inputs = self.trace.inputs(symbols, [loop for loop, _ in trips])
        return self.t.apply(
            name, Trust.EXACT, [self.close(each, trips) for each in self.t.symbols_in(inputs)], low, high
        )

    def _note(self, term: Term, trips: Trips, loop: Loop, fact: Callable[[], Term]) -> None:
        if not term.is_constant and self._real.issuperset(trip for _, trip in trips):
            self.facts.setdefault(term, []).append(cache(lambda: self.t.implies(self.holds(loop.guard, trips), fact())))

    def _last(self, loop: Loop, outer: Trips) -> Term:
        if loop.is_counted:
            return self.t.constant(loop.trip.high)
        if (loop, outer) not in self._lasts:
            last = self._function_of(("last", loop.position), loop.continues.symbols, outer, 0, self._most(loop))
            self._lasts[loop, outer], trips = last, (*outer, (loop, last))
            self._real.add(last)
            self._note(last, outer, loop, lambda: self.t.all([self._reaches(trips), self.ends(trips)]))
        return self._lasts[loop, outer]

    def ends(self, trips: Trips) -> Term:
        return self.t.not_(self.close(trips[-1][0].continues, trips))

    def _value(self, variable: Variable, trips: Trips) -> Term:
        t, words, outer, (loop, trip) = self.t, self.trace.words, trips[:-1], trips[-1]
        first = self.close(variable.first, outer)
        if trip is t.zero:
            return first
        if (step := _step(self.trace, variable)) is None:
            symbol = variable.symbol
            value = self._function_of(symbol.data, symbol.symbols, trips, symbol.low, symbol.high)
            self._note(value, trips, loop, partial(self._recurrence, variable, value, trips))
            return value
        added = t.mul(trip, self.close(step, outer))
        if variable.following.is_signed and t.sub(variable.following.term, variable.symbol) is step:
            return t.add(first, added)
        unsigned = words.unsigned(Word(variable.symbol, variable.bits))
        if variable.following.is_unsigned and t.sub(variable.following.term, unsigned) is step:
            total = t.add(words.unsigned(Word(first, variable.bits)), added)
            self._note(
                trip, trips, loop, lambda: t.all([t.le(t.zero, total), t.lt(total, t.constant(1 << variable.bits))])
            )
        return words.signed(Word(t.add(first, added), variable.bits))

    def _recurrence(self, variable: Variable, value: Term, trips: Trips) -> Term:
        t, outer, (loop, trip) = self.t, trips[:-1], trips[-1]
        first, before = self.close(variable.first, outer), (*outer, (loop, t.add(trip, -1)))
        facts = [t.eq(value, t.ite(t.eq(trip, t.zero), first, self.close(variable.next, before)))]
        step, gained = t.sub(self.close(variable.following.term, trips), value), t.sub(value, first)
        if variable.following.is_signed:
            facts += [t.le(t.scale(trip, step.low), gained)] * (step.low >= 0)
            facts += [t.le(gained, t.scale(trip, step.high))] * (step.high <= 0)
        divisor = gcd(step.divisor, 0 if variable.following.is_signed else 1 << variable.bits)
        return t.all([*facts, t.eq(t.mod(gained, t.constant(divisor)) if divisor else gained, t.zero)])

    def _reaches(self, trips: Trips) -> Term:
        """Every earlier trip went on. That is said of the first, of the latest, and of those where it may be false."""
        t, outer, (loop, trip) = self.t, trips[:-1], trips[-1]

        def at(earlier: Term, term: Term) -> Term:
            return self.close(term, (*outer, (loop, earlier)))

        earlier = [t.zero, t.add(trip, -1)]
        for condition in loop.continues.conjuncts():
            if condition.kind == "not" and condition.parts[0].kind == "eq":
                start, second = (at(each, condition.parts[0].parts[0]) for each in (t.zero, t.one))
                if (slope := self.trace.words.signed(Word(t.sub(second, start), 32))).is_constant and slope.low:
                    earlier.append(t.div(t.scale(start, -1 if slope.low > 0 else 1), t.constant(abs(slope.low))))
        for variable in list(loop.variables):
            if variable.symbol.symbols & loop.continues.symbols and not variable.following.is_signed:
                step = _step(self.trace, variable)
                if step and (step := self.close(step, outer)).is_constant and step.low > 0:
                    # The last trip before it would wrap.
                    first = Word(self.close(variable.first, outer), variable.bits)
                    room = t.sub(t.constant((1 << variable.bits) - 1), self.trace.words.unsigned(first))
                    earlier.append(t.add(t.div(room, step), -1))
                    earlier.append(t.add(t.div(t.sub(t.constant(variable.symbol.high), first.term), step), -1))
        premises = [t.all([t.le(t.zero, each), t.lt(each, trip)]) for each in earlier]
        return t.all(
            [
                t.implies(premise, at(each, loop.continues))
                for premise, each in zip(premises, earlier, strict=True)
                if premise is not t.false
            ]
        )


def _step(trace: Trace, variable: Variable) -> Term | None:
    """What each trip adds to it, modulo its width, if that is always the same."""
    step = trace.terms.sub(variable.following.term, variable.symbol)
    if step.symbols & variable.loop.symbols:
        step = trace.words.signed(Word(step, variable.bits))
    return None if step.symbols & variable.loop.symbols or variable.following.object is not None else step


class Pair:
    """Different threads: of one group, or of two. With `in_step`, they are on the same trips."""

    def __init__(self, trace: Trace, setting: Setting | None, same_group: bool, in_step: bool = False) -> None:
        self.trace, self.setting, self.same_group = trace, setting, same_group
        self.t, launch = trace.terms, trace.launch
        fixed: dict[Term, Term] = {}
        if setting:
            pairs = [
                *zip(launch.size + launch.count, setting.size + setting.groups, strict=True),
                *setting.arguments.items(),
            ]
            fixed = {symbol: self.t.constant(number) for symbol, number in pairs}

        def thread(name: int) -> Thread:
            ids = dict(fixed)
            for own, size, owner in [
                *((launch.thread[axis], launch.size[axis], name) for axis in AXES),
                *((launch.group[axis], launch.count[axis], 0 if same_group else name) for axis in AXES),
            ]:
                most = min(fixed.get(size, size).high - 1, own.high)
                ids[own] = self.t.symbol((own, owner, most), 0, most)
            return Thread(trace, ids, 0 if in_step else name, setting)

        self.threads = self.first, self.second = thread(0), thread(1)

    @cached_property
    def _given(self) -> list[Term]:
        outer = [each for each in self.trace.assumptions if not each.loops]
        facts = [thread.assumption(each, ()) for thread in self.threads for each in outer]
        facts += [thread.close(each, ()) for thread in self.threads for each in self.trace.launch.limits()]
        return list(dict.fromkeys(each for each in facts if each is not self.t.true))

    def everything_given(self) -> Term:
        return self.t.all(self._given)

    @cached_property
    def are_apart(self) -> Term:
        ids = [thread.place if self.same_group else thread.group for thread in self.threads]
        return self.t.not_(self.t.all([self.t.eq(*each) for each in zip(*ids, strict=True)]))

    @cached_property
    def share_wave(self) -> Term:
        wave = self.trace.launch.builtin("wave_id", 0)
        return self.t.eq(*(thread.close(wave, ()) for thread in self.threads)) if wave else self.t.false

    def completed(self, condition: Term) -> Term:
        """With what is known of its terms. A proof can leave out assumptions about other things."""
        if condition is self.t.false:
            return condition
        found, seen, unused = [condition], set[Term](), self._given
        pending = [condition]
        while pending:
            fresh = [term for term in printed(pending) if term not in seen]
            seen.update(fresh)
            symbols = mask_of(fresh)
            pending = [each for each in unused if self.setting or each.symbols & symbols or not each.symbols]
            unused = [each for each in unused if each not in pending]
            pending += [
                fact() for term in fresh for thread in self.threads for fact in list(thread.facts.get(term, ()))
            ]
            found += pending
        return self.t.all(found)
