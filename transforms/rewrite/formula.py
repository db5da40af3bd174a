"""One element of a value and of its replacement, as a script for the solver. Equal rewrites give equal scripts."""

from collections import deque
from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from warplog.ir import Instruction, Value, ValueKind
from warplog.ir.types import Type, TypeKind
from warplog.transforms.rewrite import semantics
from warplog.transforms.rewrite.semantics import Bits, any_of, number
from warplog.transforms.rewrite.surroundings import Surroundings
from warplog.transforms.rewrite.terms import Replacement

_MOVES = frozenset({"extractelement", "insertelement", "shufflevector", "construct"})
_WIDEST = 256


class Node(NamedTuple):
    bits: Bits
    poison: str = "false"
    inputs: frozenset[Value] = frozenset()
    """The values behind it that are not computed here."""


def is_integer(type_: Type) -> bool:
    return type_.scalar.kind in (TypeKind.INT, TypeKind.BOOL) and type_.scalar.bits <= _WIDEST


def opcode_of(instruction: Instruction) -> str:
    return instruction.operation.detail.opcode or instruction.opcode


def operands_of(instruction: Instruction | None) -> list[Value] | None:
    """Those that its result is computed from; None if the solver does not know how."""
    if instruction is None or not is_integer(type_ := instruction.results[0].type):
        return None
    opcode, operands = opcode_of(instruction), instruction.operands
    if opcode in _MOVES:
        index = operands[-1].literal if opcode.endswith("element") else 0
        is_known = index is not None and 0 <= index < max(operands[0].type.count, 1)
        is_known &= opcode != "construct" or sum(max(each.type.count, 1) for each in operands) == type_.count
    else:
        operands = operands[: semantics.ARITY.get(opcode, 0)]
        is_known = len(operands) == semantics.ARITY.get(opcode)
        is_known &= all(
            each.type.count in ((type_.count,) if opcode == "bitcast" else (0, type_.count)) for each in operands
        )
    return operands if is_known and all(is_integer(each.type) for each in operands) else None


class Formula:
    """The instructions behind the old value have run, so none of them trapped. The new ones may."""

    def __init__(self, around: Surroundings, replacement: Replacement, has_poison: bool) -> None:
        self._around, self._has_poison = around, has_poison
        self._made = {each.result: each for each in replacement.instructions}
        self._roots = replacement.old, replacement.new
        self._opened: set[Value] = set()
        self._lines: list[str] = []
        self.nodes: dict[tuple[Hashable, int], tuple[Value, Node]] = {}
        self.traps: list[str] = []

    def script(self, *conditions: str) -> str:
        return "".join([*self._lines, *(f"(assert {each})" for each in conditions)])

    def assume(self, condition: str) -> None:
        self._lines.append(f"(assert {condition})")

    def open(self, roots: Iterable[Value], most: int, closed: Collection[Value] = ()) -> None:
        """Chooses the nearest values to be computed from their operands. All others are inputs."""
        pending = deque(roots)
        while pending and most:
            value = self._around.source(pending.popleft())
            is_new = value not in self._opened and value not in closed
            if is_new and (operands := operands_of(self._around.makers.get(value))):
                self._opened.add(value)
                pending += operands
                most -= 1

    def node(self, value: Value, lane: int) -> Node:
        value = self._around.source(value)
        lane, width = lane if value.type.count else 0, value.type.scalar.bits
        if value.literal is not None:
            return Node(Bits(number(value.literal, width), width))
        if value.detail and value.detail.elements:
            return self.node(value.detail.elements[lane], 0)
        if value.kind is ValueKind.UNDEFINED:  # Each read may see another value.
            return self._declare(width, None, "true" if value.name == "poison" else "false", frozenset({value}))
        if (key := (self._around.identity(value), lane)) not in self.nodes:
            maker = self._made.get(value) or (self._around.makers[value] if value in self._opened else None)
            if maker and (operands := operands_of(maker)):
                node = self._computed(maker, operands, lane)
            else:
                poison = None if self._has_poison and self._around.may_be_poison(value) else "false"
                node = self._declare(width, None, poison, frozenset({value}))
            self.nodes[key] = value, node
            self._bound(value, node)
        return self.nodes[key][1]

    def _declare(self, width: int, bits: str | None, poison: str | None, inputs: frozenset[Value]) -> Node:
        """None is anything."""
        name = f"v{len(self._lines)}"
        self._lines.append(f"(declare-const {name} (_ BitVec {width}))")
        if bits:
            self.assume(f"(= {name} {bits})")
        if poison == "false":
            return Node(Bits(name, width), poison, inputs)
        self._lines.append(f"(declare-const p{name} Bool)")
        if poison:
            self.assume(f"(= p{name} {poison})")
        return Node(Bits(name, width), f"p{name}", inputs)

    def _bound(self, value: Value, node: Node) -> None:
        name, width = node.bits
        for low, high in self._around.ranges(value) if width > 1 else ():
            inside = f"(and (bvsle {number(low, width)} {name}) (bvsle {name} {number(high, width)}))"
            self.assume(any_of([node.poison, inside]))
        for zeros, ones in self._around.known_bits(value):
            self.assume(
                any_of([node.poison, f"(= (bvand {name} {number(zeros | ones, width)}) {number(ones, width)})"])
            )

    def _computed(self, maker: Instruction, operands: list[Value], lane: int) -> Node:
        opcode, value, width = opcode_of(maker), maker.result, maker.result.type.scalar.bits
        if opcode in _MOVES:
            source, place = _element_source(maker, lane)
            return self.node(source, place) if source else self._declare(width, None, None, frozenset({value}))
        nodes = [self.node(each, lane) for each in operands]
        given, poisons = [each.bits for each in nodes], [each.poison for each in nodes]
        bits = semantics.result(opcode, maker.operation.predicate, given, width)
        if opcode == "select":
            poisons[1:] = [f"(ite (= {given[0].text} #b1) {poisons[1]} {poisons[2]})"]
        elif opcode == "abs" and len(maker.operands) > 1 and maker.operands[1].literal:
            poisons.append(f"(= {given[0].text} {number(1 << width - 1, width)})")
        elif opcode in semantics.SHIFTS and (self._has_poison or value in self._roots):
            poisons.append(semantics.shifts_too_far(given))
        elif opcode in semantics.SHIFTS:  # The result is some value, which spoils no more than it reaches.
            anything = self._declare(width, None, "false", frozenset()).bits.text
            bits = f"(ite {semantics.shifts_too_far(given)} {anything} {bits})"
        elif opcode in semantics.DIVISIONS:
            # A dividend that is poison may be the lowest number.
            overflow = f"(and {poisons[0]} (= {given[1].text} {number(-1, width)}))" if opcode[0] == "s" else "false"
            trap = any_of([semantics.traps(opcode, given), poisons[1], overflow])
            if value in self._made:
                self.traps.append(self._declare(1, None, trap, frozenset()).poison)
            else:
                self.assume(f"(not {trap})")
        poisons += semantics.broken_promises(opcode, maker.operation.detail.flags, given, Bits(bits, width))
        return self._declare(width, bits, any_of(poisons), frozenset().union(*(each.inputs for each in nodes)))


def _element_source(maker: Instruction, lane: int) -> tuple[Value | None, int]:
    """The vector and place, or the scalar, that an element is a copy of."""
    opcode, operands = opcode_of(maker), maker.operands
    if opcode == "extractelement":
        return operands[0], operands[1].literal or 0
    if opcode == "insertelement":
        return operands[operands[2].literal == lane], lane
    if opcode == "shufflevector" and (lane := maker.operation.immediates[lane]) < 0:
        return None, 0
    return [(each, at) for each in operands for at in range(max(each.type.count, 1))][lane]
