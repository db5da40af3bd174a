"""Walks a kernel once, with its calls inlined, and lists its events."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from warplog.lint.threads.code import NO_LOOP, Code
from warplog.lint.threads.events import Access, Assumption, Event, Guard, Loop, Sync, Unmodelled
from warplog.lint.threads.launch import mask_of
from warplog.lint.threads.terms import Term, subterms
from warplog.lint.threads.uses import use_condition
from warplog.lint.threads.values import Edge, Scope, Values
from warplog.lint.threads.words import UNKNOWN_OBJECT, Word

MAX_STEPS = 40_000
"""Of blocks and events, with calls inlined."""
_MAX_NESTING = 60
# A counter that doubles or halves is done after this many trips.
_MAX_UNROLLED_TRIPS, _MAX_UNROLLED_STEPS = 33, 1_500
_MAX_TRIPS = 2**63

E = TypeVar("E", bound=Event)


class _Item(NamedTuple):
    """A block or an inner loop. One unit of flow enters a trip, and each branch shares out what it gets."""

    dominators: tuple[int, ...]
    flow: Fraction
    guard: Guard


def trace_of(code: Code, kernel: int, wanted: Collection[int]) -> "Trace":
    """Where assumptions bound the arguments, a second walk has simpler terms."""
    trace, bounds = Trace(code, kernel, wanted, {}), dict[object, tuple[int, int]]()
    for assumption in trace.assumptions:
        for condition in () if assumption.guard or assumption.loops else assumption.condition.conjuncts():
            for symbol in filter(trace.arguments.__contains__, trace.terms.symbols_in(condition.symbols)):
                low, high = bounds.get(symbol.data, (symbol.low, symbol.high))
                if (narrower := _narrowed(condition, symbol, low, high)) != (low, high) and narrower[0] <= narrower[1]:
                    bounds[symbol.data] = narrower
    return Trace(code, kernel, wanted, bounds) if bounds else trace


def _narrowed(condition: Term, symbol: Term, low: int, high: int) -> tuple[int, int]:
    test = condition.parts[0] if condition.kind == "not" else condition
    if test.kind not in ("le", "eq"):
        return low, high
    constant, [(_, part), *others] = test.parts[0].summands()
    is_plain = part is symbol and test.parts[0].summands()[1] == [(1, symbol)]
    if is_plain and test is condition:
        return max(low, -constant) if test.kind == "eq" else low, min(high, -constant)
    if is_plain and test.kind == "le":
        return max(low, 1 - constant), high
    is_unsigned = (
        not others and part.kind == "mod" and part.parts[0] is symbol and part.high >= symbol.high - symbol.low
    )
    if is_unsigned and test is condition and -constant <= symbol.high:
        return max(low, -constant if test.kind == "eq" else 0), min(high, -constant)
    return low, high


class Trace(Values):
    """Of the accesses, only the `wanted` ones become events."""

    def __init__(self, code: Code, kernel: int, wanted: Collection[int], bounds: Mapping[Any, tuple[int, int]]) -> None:
        super().__init__(code, kernel, bounds)
        self.events: list[Event] = []
        self.loops: dict[Term, Loop] = {}
        """By the symbol of its trip."""
        self._wanted, self._steps, self._nesting, self._settled = wanted, 0, 0, 0
        self._walk(Scope(kernel, ()))
        self.assumptions = self.all(Assumption)
        self.unknown_object = self.terms.constant(UNKNOWN_OBJECT)

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def inputs(self, symbols: int, loops: Sequence[Loop]) -> int:
        """The ids, sizes, arguments and trips of `loops` that decide the values of `symbols`."""
        found, seen = 0, 0
        while pending := symbols & ~seen:
            seen |= pending
            for symbol in self.terms.symbols_in(pending):
                if variable := self.variables.get(symbol):
                    symbols |= variable.first.symbols | variable.next.symbols | variable.loop.trip.symbols
                elif (loop := self.loops.get(symbol)) and loop not in loops:
                    symbols |= 0 if loop.is_counted else loop.continues.symbols
                else:
                    found |= symbol.symbols
        return found

    def settled(self) -> int:
        """The symbols of all loops, once all that their variables need is translated too."""
        while self._settled < len(self.variables):
            pending, self._settled = list(self.variables.values())[self._settled :], len(self.variables)
            mask_of(variable.next for variable in pending)  # Asking for them may add variables.
        return mask_of([*self.variables, *self.loops])

    def inputs_read(self, terms: Iterable[Term]) -> list[Term]:
        """The loads in them from memory that the kernel does not write."""
        applied = (term for term in subterms(terms) if term.kind == "apply")
        return [term for term in applied if isinstance(name := term.data[0][0], tuple) and name[0] == "input"]

    def objects_of(self, access: Access) -> list[int]:
        """Those that other threads can reach."""
        objects = [access.object.low] if access.object.is_constant else self.code["touches"].each(access.instruction)
        if not access.object.is_constant and self.passed_objects:
            objects = [UNKNOWN_OBJECT]
        spaces = self.code["object_space"]
        return sorted(
            {self._canonical(each) for each in objects if spaces.one(each) not in ("private", "input", "output")}
        )

    def is_shared(self, object_: int) -> bool:
        return bool(self.code["object_space"].one(object_) == "shared")

    def extent(self, object_: int) -> int:
        """Its size in bytes, or 0 if that is not fixed."""
        is_dynamic = self.code["global_variable"][object_] == [("shared", 0)]
        size: int = (
            self.code["dynamic_shared"].one(self.kernel, 0)
            if is_dynamic
            else self.code["symbolic.extent"].one(object_, 0)
        )
        return size

    def _place(
        self, instruction: int, guard: Guard, scope: Scope
    ) -> tuple[int, int, Guard, tuple[Loop, ...], tuple[tuple[int, Term], ...]]:
        self._steps += 1
        return len(self.events), instruction, guard, scope.loops, scope.trips

    def _walk(self, scope: Scope) -> dict[int, list[Edge]]:
        """Gives the edges that leave the loop, by target."""
        self._nesting += 1
        if self._nesting > _MAX_NESTING:
            raise Unmodelled("its calls and loops nest too deeply, or it is recursive")
        members, leaving = self.code.members[scope.function, scope.header], dict[int, list[Edge]]()
        items: dict[int, _Item] = {}
        flows: dict[int, list[tuple[int, Fraction]]] = {}
        for block in members:
            if block != members[0] and block not in flows:
                continue
            if self._steps > MAX_STEPS:
                raise Unmodelled(f"it has over {MAX_STEPS:,} blocks and accesses, with its calls inlined")
            item = items[block] = (
                self._joined(block, flows[block], items, scope) if items else _Item((block,), Fraction(1), scope.guard)
            )
            is_loop = self.code.blocks[block].loop != scope.header
            ways = self._loop(block, item.guard, scope) if is_loop else self._block(block, item.guard, scope)
            for target, edges in ways.items():
                if target == scope.header:
                    scope.back_edges += edges
                elif target in items or (target not in members and scope.header in self.code.loops_around(target)):
                    raise Unmodelled("it has a cycle with several entries")
                elif target in members:
                    scope.edges.setdefault(target, []).extend(edges)
                    flows.setdefault(target, []).append((block, item.flow / len(ways)))
                else:
                    leaving.setdefault(target, []).extend(edges)
        if not flows.keys() <= items.keys():
            raise Unmodelled("it has a cycle with several entries")
        self._nesting -= 1
        return leaving

    def _joined(
        self, block: int, flows: Sequence[tuple[int, Fraction]], items: dict[int, _Item], scope: Scope
    ) -> _Item:
        """Where all the flow of its dominator meets again, a block has that one's guard."""
        chains = [items[source].dominators for source, _ in flows]
        dominators = tuple(each[0] for each in zip(*chains, strict=False) if len(set(each)) == 1)
        above, flow = items[dominators[-1]], sum((part for _, part in flows), Fraction())
        guards, t = [edge.guard for edge in scope.edges[block]], self.terms
        if flow == above.flow:
            guard = above.guard
        elif len(guards) == 1:
            guard = guards[0]
        else:
            guard = above.guard + t.any(t.all(each[len(above.guard) :]) for each in guards).conjuncts()
        return _Item((*dominators, block), flow, guard)

    def _block(self, block: int, guard: Guard, scope: Scope) -> dict[int, list[Edge]]:
        code, t, facts = self.code, self.terms, self.code.blocks[block]
        scope.guards[block] = guard
        for instruction, role in code["symbolic.step"][block]:
            self._step(instruction, role, guard, scope)
        self.events.append(Event(*self._place(facts.end, guard, scope)))
        if facts.opcode == "ret":
            body = scope
            while body.parent:
                body = body.parent
            body.returns.append(Edge(block, guard, scope))
        conditions = self._conditions(block, scope)
        if not code.is_doomed(block):
            for target in [target for target in conditions if code.is_doomed(target)]:
                self.events.append(Assumption(*self._place(facts.end, guard, scope), t.not_(conditions.pop(target))))
        if len(conditions) == 1:
            conditions = dict.fromkeys(conditions, t.true)
        return {target: [Edge(block, guard + each.conjuncts(), scope)] for target, each in conditions.items()}

    def _conditions(self, block: int, scope: Scope) -> dict[int, Term]:
        t, ways = self.terms, self.code["symbolic.way"][block]
        node = self.code["graph.condition"].one(block)
        if len(ways) < 2:
            tests = [t.true] * len(ways)
        elif node is None:
            raise Unmodelled("it has a branch of an unknown kind")
        elif self.code.blocks[block].opcode == "switch":
            selector = self.word(node, scope)
            cases = [self.words.compare("eq", selector, self.word(case, scope), ()) for _, _, case in ways[1:]]
            tests = [t.not_(t.any(cases)), *cases]
        else:
            tests = [test := self.test(node, scope), t.not_(test)]
        grouped: dict[int, list[Term]] = {}
        for (_, target, _), test in zip(ways, tests, strict=True):
            grouped.setdefault(target, []).append(test)
        return {target: test for target, each in grouped.items() if (test := t.any(each)) is not t.false}

    def _loop(self, header: int, guard: Guard, scope: Scope) -> dict[int, list[Edge]]:
        """One whose counter is multiplied or divided is unrolled, since its addresses are linear on each trip."""
        t, entering, leaving = self.terms, scope.edges[header], dict[int, list[Edge]]()
        trips, limit = scope.inner.setdefault(header, []), self._steps + _MAX_UNROLLED_STEPS
        most, is_counted = next(iter(self.code["symbolic.counted"][header]), (_MAX_TRIPS, 0))
        is_geometric = header in self.code["symbolic.geometric"]
        while entering and len(trips) < most:
            number, loop = t.constant(len(trips)), None
            if not is_geometric or len(trips) == _MAX_UNROLLED_TRIPS or self._steps > min(limit, MAX_STEPS // 10):
                symbol = t.symbol(("trip", len(self.events)), 0, max(most - len(trips) - 1, 1))
                loop = Loop(*self._place(self.code.blocks[header].end, guard, scope), symbol, False)
                loop.is_counted = bool(is_counted) and most - len(trips) > 1
                self.loops[symbol], number = loop, t.add(number, symbol)
                self.events.append(loop)
                for each in loop.nest:
                    each.symbols |= symbol.symbols
            nest = loop.nest if loop else scope.loops
            trip = Scope(scope.function, guard, nest, (*scope.trips, (header, number)), header, scope, loop)
            trip.edges[header] = entering
            trips.append(trip)
            for target, edges in self._walk(trip).items():
                leaving.setdefault(target, []).extend(edges)
            continues = t.any(t.all(edge.guard[len(guard) :]) for edge in trip.back_edges)
            if loop:
                loop.continues, loop.end = continues, len(self.events)
                break
            entering, guard = trip.back_edges if continues is not t.false else [], guard + continues.conjuncts()
        return leaving

    def _step(self, instruction: int, role: str, guard: Guard, scope: Scope) -> None:
        code = self.code
        if role == "call":
            callee = Scope(code["call"].one(instruction), guard, scope.loops, scope.trips, NO_LOOP)
            callee.caller, scope.calls[instruction] = (instruction, scope), callee
            self._walk(callee)
        elif role == "assume":
            if (node := code.given(instruction, "assumed")) is not None:
                self.events.append(Assumption(*self._place(instruction, guard, scope), self.test(node, scope)))
        elif role != "access":
            self.events.append(Sync(*self._place(instruction, guard, scope), role, code.marks(instruction)))
        elif instruction in self._wanted:
            for row in code["symbolic.transfer"][instruction]:
                self._access(instruction, row, guard, scope)

    def _access(self, instruction: int, row: Sequence[Any], guard: Guard, scope: Scope) -> None:
        code, t, marks = self.code, self.terms, self.code.marks(instruction)
        _, _, kind, bytes_, space, _, is_exact = row
        condition, length, stored = (code.given(instruction, role) for role in ("condition", "length", "stored"))
        if condition is not None and condition in code["graph.integer"]:
            guard += self.test(condition, scope).conjuncts()
            marks = [each for each in marks if each != "masked"]
        size = (
            t.constant(bytes_)
            if bytes_ >= 0
            else None
            if length is None
            else self.words.unsigned(self.word(length, scope))
        )
        find_stored: Callable[[], Word | None] = (lambda: None) if stored is None else partial(self.word, stored, scope)
        used = (lambda: t.true) if kind == "write" else cache(partial(use_condition, self, instruction, scope))
        object_, offset, is_inside = self.address(instruction, row, scope)
        place = self._place(instruction, guard + is_inside.conjuncts(), scope)
        size = size if is_exact and "strided" not in marks else None
        self.events.append(Access(*place, kind == "write", object_, offset, size, space, marks, find_stored, used))
