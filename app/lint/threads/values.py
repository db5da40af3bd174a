"""The term for each node of the graph, in each call and on each trip. A node is translated only when it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from warplog.lint.threads.code import NO_LOOP, Code
from warplog.lint.threads.events import Guard, Loop, Variable
from warplog.lint.threads.launch import Launch
from warplog.lint.threads.terms import Term, Terms, Trust
from warplog.lint.threads.words import UNKNOWN_OBJECT, Word, Words

# Longer chains are arithmetic on data, such as a hash.
_MAX_DEPTH = 80
_MANY_TERMS, _DEPTH_AMONG_MANY = 12_000, 12
_OFFSET_BITS = 64
_MAX_BUFFER_BYTES = 2**31 - 2


class Edge(NamedTuple):
    source: int
    guard: Guard
    scope: Scope


@dataclass(eq=False)
class Scope:
    """One call of a function, or one trip of a loop in it. A trip with a `loop` stands for all that are left."""

    function: int
    guard: Guard
    loops: tuple[Loop, ...] = ()
    trips: tuple[tuple[int, Term], ...] = ()
    header: int = NO_LOOP
    parent: Scope | None = None
    loop: Loop | None = None
    caller: tuple[int, Scope] | None = None
    words: dict[int, Word] = field(default_factory=dict)
    guards: dict[int, Guard] = field(default_factory=dict)
    edges: dict[int, list[Edge]] = field(default_factory=dict)
    """By target. Those that enter this trip are under its header."""
    back_edges: list[Edge] = field(default_factory=list)
    inner: dict[int, list[Scope]] = field(default_factory=dict)
    calls: dict[int, Scope] = field(default_factory=dict)
    returns: list[Edge] = field(default_factory=list)


class Values:
    def __init__(self, code: Code, kernel: int, bounds: Mapping[Any, tuple[int, int]]) -> None:
        self.code, self.kernel, self.terms = code, kernel, Terms()
        self.words, self.launch = Words(self.terms), Launch(self.terms, code, kernel)
        self.arguments: dict[Term, str] = {}
        """The symbol for each number that the launch passes, with its name."""
        self.variables: dict[Term, Variable] = {}
        self.passed_objects: dict[int, str] = {}
        """The pointers inside a structure that the launch passes."""
        self._written = {self._canonical(each) for each in code["symbolic.written"].each(kernel)}
        self._numbers, self._depth, self.bounds = count(), 0, bounds

    def word(self, node: int, scope: Scope) -> Word:
        if (block := self.code["graph.block"].one(node)) is None:
            return self._constant(node, scope)
        around = self.code.loops_around(block)
        while scope.header not in around and scope.parent:
            scope = scope.parent
        if node not in scope.words:
            self._depth += 1
            most = _MAX_DEPTH if len(self.terms) < _MANY_TERMS else _DEPTH_AMONG_MANY
            if self._depth > most or self.code.blocks[block].function != scope.function:
                found = None
            elif scope.header == around[0]:
                found = self._computed(node, block, scope)
            else:
                found = self._after(node, block, scope.inner.get(around[around.index(scope.header) - 1], []))
            self._depth -= 1
            scope.words[node] = found if found and found.term.depth <= _MAX_DEPTH else self._unmodelled(node, scope)
        return scope.words[node]

    def test(self, node: int, scope: Scope) -> Term:
        return self.words.test(self.word(node, scope))

    def address(self, instruction: int, row: Sequence[Any], scope: Scope) -> tuple[Term, Term, Term]:
        """For a row of `symbolic.transfer`: the object, the offset, and whether no check of bounds drops it."""
        t, (address, base, _, _, _, offset, _) = self.terms, row
        word, is_checked = self._pointer(self.word(base, scope), base), "checked" in self.code.marks(instruction)
        assert word.object is not None
        read = self.words.unsigned if is_checked else self.words.signed
        shifts = self.code["symbolic.shift"][instruction]
        added = t.linear(
            offset, [(by, read(self.word(index, scope))) for own, _, index, by in shifts if own == address]
        )
        if not is_checked:
            return word.object, t.add(word.term, added), t.true
        # Compilers mask such an access by choosing an offset past any buffer.
        return word.object, t.add(word.term, added), t.lt(added, t.constant(_MAX_BUFFER_BYTES))

    def choice(self, cases: Sequence[tuple[Guard, Word]]) -> Word:
        """The word whose guard holds, given that one does."""
        shared = common_length([guard for guard, _ in cases])
        found = cases[-1][1]
        for guard, word in cases[-2::-1]:
            found = self.words.select(self.terms.all(guard[shared:]), word, found)
        return found

    # ---- What is not known ----

    def _bits(self, node: int) -> int:
        bits: int = self.code["graph.width"].one(node, _OFFSET_BITS)
        return bits

    def _is_pointer(self, node: int) -> bool:
        return self.code["type_kind"].one(self.code["graph.type"].one(node, -1)) in ("pointer", "handle")

    def _unknown(self, node: int, name: object, trust: Trust, parts: Iterable[Term]) -> Word:
        bits = self._bits(node)
        low, high = (0, 1) if bits == 1 else (-(1 << bits - 1), (1 << bits - 1) - 1)
        if node >= 0 and (declared := self.code["declared_range"][node]):
            low, high = declared[0]
        term = self.terms.apply(name, trust, parts, low, high)
        word = Word(self.terms.truth(term), 1, is_unsigned=True) if bits == 1 else Word(term, bits, is_signed=True)
        return self._pointer(word, node) if self._is_pointer(node) else word

    def _unmodelled(self, node: int, scope: Scope) -> Word:
        is_inside = scope.header == self.code.blocks[self.code["graph.block"].one(node)].loop
        is_uniform = node >= 0 and is_inside and node not in self.code["varies_in_group"]
        ids = self.launch.group if is_uniform else self.launch.group + self.launch.thread
        return self._unknown(node, next(self._numbers), Trust.UNMODELLED, ids + [loop.trip for loop in scope.loops])

    def _pointer(self, word: Word, node: int) -> Word:
        """An address that was lost on the way is somewhere in the one object that the rules allow, or else in any."""
        if word.object is not None:
            return word
        objects = {self._canonical(each) for each in self.code["points_to"].each(node)}
        anywhere = self.terms.apply("offset", Trust.UNMODELLED, [word.term], -(2**63), 2**63)
        return Word(
            anywhere, word.bits, object=self.terms.constant(objects.pop() if len(objects) == 1 else UNKNOWN_OBJECT)
        )

    def _canonical(self, object_: int) -> int:
        first: int = self.code["symbolic.alias"].one(object_, object_)
        return first

    def _start_of(self, object_: int, bits: int) -> Word:
        return Word(self.terms.zero, bits, object=self.terms.constant(self._canonical(object_)))

    def _argument(self, node: int, key: object, name: str) -> Word:
        bits = self._bits(node)
        if self._is_pointer(node):
            objects = {name: number for number, name in self.passed_objects.items()}
            self.passed_objects[number := objects.get(name, UNKNOWN_OBJECT - 1 - len(objects))] = name
            return Word(self.terms.zero, bits, object=self.terms.constant(number))
        if node not in self.code["graph.integer"]:
            return self._unknown(node, ("argument", key), Trust.DATA, [])
        widest = (0, 1) if bits == 1 else (-(1 << bits - 1), (1 << bits - 1) - 1)
        symbol = self.terms.symbol(("argument", key, bits), *self.bounds.get(("argument", key, bits), widest))
        if not symbol.is_constant:
            self.arguments[symbol] = name
        return self.words.boolean(self.terms.truth(symbol)) if bits == 1 else Word(symbol, bits, is_signed=True)

    # ---- Nodes ----

    def _constant(self, node: int, scope: Scope) -> Word:
        code, bits = self.code, self._bits(node)
        if (literal := code["integer_constant"].one(node)) is not None:
            return Word(self.terms.constant(literal), bits, is_signed=bits > 1)
        if (known := self._builtin(node)) is not None:
            return known
        if node in code["global_variable"]:
            return self._start_of(node, bits)
        for base, offset, is_exact in code["constant_address"][node]:
            if is_exact and (word := self._constant(base, scope)).object is not None:
                return Word(self.terms.add(word.term, offset), bits, object=word.object)
        if node in code["graph.undefined"] and (node < 0 or node in code["graph.width"]):
            ids = self.launch.group + self.launch.thread + [loop.trip for loop in scope.loops]
            return self._unknown(node, next(self._numbers), Trust.UNMODELLED, ids)
        trust = Trust.UNMODELLED if node in code["specialization_constant"] else Trust.DATA
        return self._unknown(node, ("constant", node), trust, [])

    def _builtin(self, node: int) -> Word | None:
        for name, axis in self.code["graph.builtin"][node]:
            if (term := self.launch.builtin(name, axis)) is not None:
                fits = not self.launch.given_groups and name != "global_index" and self._bits(node) >= 32
                return Word(term, self._bits(node), fits, fits)
        return None

    def _after(self, node: int, block: int, trips: Sequence[Scope]) -> Word | None:
        """Its value on the trip that left the loop."""
        found, later = None, None
        for trip in reversed(trips):
            if self._reaches(trip, block):
                word = self.word(node, trip)
                goes_on = self.terms.all(later.guard[len(trip.guard) :]) if later else self.terms.false
                found = self.words.select(goes_on, found, word) if found else word
            later = trip
        return found

    def _reaches(self, scope: Scope, block: int) -> bool:
        around = self.code.loops_around(block)
        if scope.header == around[0]:
            return block in scope.guards
        return any(self._reaches(trip, block) for trip in scope.inner.get(around[around.index(scope.header) - 1], []))

    def _computed(self, node: int, block: int, scope: Scope) -> Word | None:
        code = self.code
        if (known := self._builtin(node)) is not None:
            return known
        for opcode, instruction in code["graph.operation"][node]:
            return self._operation(node, opcode, instruction, scope)
        if node in code["graph.parameter"]:
            if scope.caller:
                source = dict(code["graph.passed"][node]).get(scope.caller[0])
                return None if source is None else self.word(source, scope.caller[1])
            if node >= 0 and self._is_pointer(node):
                return self._start_of(node, self._bits(node))
            return self._argument(node, node, code.name(node) or "a part of an argument")
        if scope.loop and block == scope.header:
            return self._carried(node, scope, scope.loop)
        return self._merged(node, scope.edges.get(block, []))

    def _merged(self, node: int, edges: Sequence[Edge]) -> Word | None:
        sources: dict[int, int] = dict(self.code["graph.incoming"][node])
        defined = [edge for edge in edges if sources.get(edge.source, -1) not in self.code["graph.undefined"]]
        # What is undefined on one way is not used there, or may as well be any other value.
        return (
            self.choice([(edge.guard, self.word(sources[edge.source], edge.scope)) for edge in defined])
            if defined
            else None
        )

    def _carried(self, node: int, scope: Scope, loop: Loop) -> Word:
        assert scope.parent
        first = self._merged(node, scope.edges[scope.header]) or self._unmodelled(node, scope.parent)

        def following() -> Word:
            return self._merged(node, scope.back_edges) or scope.words[node]

        if not self._is_pointer(node):
            symbol = self._variable(loop, first, following)
            return self.words.boolean(self.terms.truth(symbol)) if first.bits == 1 else Word(symbol, first.bits, True)

        def part(is_offset: bool, word: Word | None = None) -> Word:
            word = self._pointer(word or following(), node)
            assert word.object is not None
            return Word(word.term if is_offset else word.object, _OFFSET_BITS, is_signed=True)

        offset, object_ = self._variable(loop, part(True, first), partial(part, True)), part(False, first).term
        if not self._stays_in_object(node):
            object_ = self._variable(loop, part(False, first), partial(part, False))
        return Word(offset, first.bits, object=object_)

    def _variable(self, loop: Loop, first: Word, following: Callable[[], Word]) -> Term:
        half = 1 << first.bits - 1
        symbol = self.terms.symbol(next(self._numbers), -half, half - 1)

        def find_next() -> tuple[Word, Term]:
            word = following()
            return word, self.words.signed(word)

        self.variables[symbol] = Variable(symbol, loop, self.words.signed(first), first.bits, find_next)
        loop.variables.append(self.variables[symbol])
        for each in loop.nest:
            each.symbols |= symbol.symbols
        return symbol

    def _stays_in_object(self, merge: int) -> bool:
        """Whether all that comes round the loop is some steps from what the trip began with."""
        code, header = self.code, self.code["graph.block"].one(merge)
        pending = [source for block, source in code["graph.incoming"][merge] if header in code.loops_around(block)]
        seen = {merge}
        while pending:
            if (node := pending.pop()) in seen:
                continue
            seen.add(node)
            opcode, instruction = next(iter(code["graph.operation"][node]), ("phi", -1))
            operands = [operand for _, operand in code["graph.operand"][node]]
            if steps := code["symbolic.stepping"][instruction]:
                pending.append(operands[steps[0][0]])
            elif opcode == "select":
                pending += operands[1:]
            elif incoming := code["graph.incoming"][node]:
                pending += [source for _, source in incoming]
            else:
                return len({self._canonical(each) for each in code["points_to"].each(merge)}) == 1
        return True

    def _operation(self, node: int, opcode: str, instruction: int, scope: Scope) -> Word | None:
        code, t, bits = self.code, self.terms, self._bits(node)
        nodes: dict[int, int] = dict(code["graph.operand"][node])
        if opcode == "alloca":
            return self._start_of(node, bits)
        for position, offset, is_exact in code["symbolic.stepping"][instruction] if opcode != "element" else ():
            base = self._pointer(self.word(nodes[position], scope), nodes[position])
            steps = code["symbolic.stride"][instruction]
            added = [(stride, self.words.signed(self.word(nodes[place], scope))) for place, stride in steps]
            term = t.linear(offset, [(1, base.term), *added]) if is_exact else self._unmodelled(node, scope).term
            return Word(term, bits, object=base.object)
        if opcode != "element" and instruction in code["symbolic.transfer"]:
            return self._loaded(node, instruction, scope)
        if opcode != "element" and instruction in scope.calls:
            return self._returned(node, scope.calls[instruction])
        marks, operands = code.marks(instruction), [self.word(each, scope) for each in nodes.values()]
        is_scalar = all(each in code["graph.width"] or self._is_pointer(each) for each in (node, *nodes.values()))
        if opcode == "lane_broadcast":
            return self._broadcast([each for each in operands if not each.term.is_constant], bits, scope)
        if opcode == "icmp" and is_scalar:
            return self.words.boolean(self._compared(marks, *operands))
        if operands and is_scalar and (word := self.words.compute(opcode, operands, bits, marks)):
            return word
        if opcode != "element" and ("impure" in marks or not operands):
            return None
        signature = code["symbolic.signature"].one(instruction)
        if opcode in ("element", "extractvalue", "extractelement") and (whole := self._passed_whole(nodes)) is not None:
            return self._argument(node, node, f"a part of {code.name(whole)}")
        name = ("element", node) if opcode == "element" else ("operation", signature)
        return self._unknown(node, name, Trust.DATA, map(self.words.number, operands))

    def _passed_whole(self, operands: dict[int, int]) -> int | None:
        is_passed = self.code["graph.parameter"].one(operands[0]) == self.kernel
        return (
            operands[0]
            if is_passed and all(each in self.code["integer_constant"] for each in list(operands.values())[1:])
            else None
        )

    def _broadcast(self, varying: Sequence[Word], bits: int, scope: Scope) -> Word | None:
        t, launch = self.terms, self.launch
        if len(varying) != 1 or (word := varying[0]).bits != bits or (word.object and word.object.symbols):
            return None
        if any(symbol in self.variables for symbol in t.symbols_in(word.term.symbols)):
            return None
        place = [*launch.group, *launch.thread, *(loop.trip for loop in scope.loops)]
        lane = t.apply(next(self._numbers), Trust.UNMODELLED, place, 0, launch.wave_size - 1)
        return word._replace(term=term) if (term := launch.in_lane(word.term, lane)) else None

    def _compared(self, marks: Sequence[str], a: Word, b: Word) -> Term:
        predicate = next(each for each in marks if each in _PREDICATES)
        found = self.words.compare(predicate, a, b, marks)
        for truth in self.launch.truths:
            if found in (truth, self.terms.not_(truth)):
                return self.terms.constant(int(found is truth))
        return found

    def _returned(self, node: int, callee: Scope) -> Word | None:
        code, cases = self.code, []
        for edge in callee.returns:
            sources = [source for _, source in code["graph.returned"][node]]
            if len(sources) > 1:
                given = code["operand"][code.blocks[edge.source].end] if node >= 0 else []
                sources = [code["graph.node"].one(value) for _, value in given]
            if len(sources) != 1:
                return None
            cases.append((edge.guard, self.word(sources[0], edge.scope)))
        return self.choice(cases) if cases else None

    def _loaded(self, node: int, instruction: int, scope: Scope) -> Word | None:
        """Until the first race, the threads of a group find the same at one address at one moment."""
        rows, marks = self.code["symbolic.transfer"][instruction], self.code.marks(instruction)
        _, _, kind, size, space, _, is_exact = rows[0]
        if len(rows) > 1 or kind != "read" or not is_exact or not {"atomic", "volatile", "matrix"}.isdisjoint(marks):
            return None
        object_, offset, _ = self.address(instruction, rows[0], scope)
        if not object_.is_constant or object_.low == UNKNOWN_OBJECT:
            spaces = {space}
        else:
            spaces = {self.code["object_space"].one(object_.low, "global"), space} - {"generic"}
        if not spaces or not spaces.isdisjoint({"private", "input", "output", "generic"}):
            return None
        is_kept = object_.is_constant and self._written.isdisjoint({object_.low, UNKNOWN_OBJECT})
        if object_.is_constant and offset.is_constant and object_.low in self.code["symbolic.parameters"]:
            return self._argument(
                node, (object_.low, offset.low), f"byte {offset.low} of {self.code.name(object_.low)}"
            )
        parts = [object_, offset]
        if "masked" in marks or self.code.given(instruction, "condition") is not None:
            parts += [self.words.number(self.word(each, scope)) for _, each in self.code["graph.operand"][node]]
        if "constant" in spaces or (is_kept and "shared" not in spaces and object_.low >= 0):
            return self._unknown(node, ("input", size, self.code["graph.type"].one(node)), Trust.DATA, parts)
        parts += self.launch.group + [loop.trip for loop in scope.loops]
        # Lanes that reduce together leave copies of one result at several addresses.
        is_copy = "shared" in spaces and ("lanes", 0) in self.code["axes.reads"][self.kernel]
        return self._unknown(node, ("load", next(self._numbers)), Trust.UNMODELLED if is_copy else Trust.DATA, parts)


_PREDICATES = frozenset("eq ne slt sle sgt sge ult ule ugt uge".split())


def common_length(guards: Sequence[Guard]) -> int:
    differing = (place for place, each in enumerate(zip(*guards, strict=False)) if len(set(each)) > 1)
    return next(differing, min(map(len, guards)))
