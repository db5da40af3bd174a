"""Which integers of a module are addresses. A register has only a width, so this follows where its values come and go.

An address starts at a variable, a `cvta` or a `.ptr` parameter; or at an argument, a load or a call, where an access
leads back to just that one. It stays one through copies, calls, and adding an integer that holds no other address.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto

from warplog.ir.model import LOCAL_KINDS, Function, Instruction, Value, ValueKind
from warplog.ir.ptx.syntax import Variable
from warplog.ir.ptx.types import BOOL, integer, width
from warplog.ir.types import Space, TypeKind


class Link(Enum):
    JOIN = auto()  # it is one of its sources
    ADD = auto()
    SUB = auto()
    RESIZE = auto()
    MASK = auto()


JOIN, ADD, SUB, RESIZE, MASK = Link  # In Python 3.11, reading a member from its class is slow.

_LINKS = {"add": ADD, "sub": SUB, "trunc": RESIZE, "zext": RESIZE}
_LINKS |= dict.fromkeys(("copy", "phi", "select"), JOIN) | dict.fromkeys(("and", "or", "xor"), MASK)
_OPENINGS = ("load", "call", "atomic", "extractelement")
# Their addresses fit in 32 bits, and compilers hold them in registers of either width.
_SMALL_SPACES = (Space.SHARED, Space.PRIVATE, Space.CONSTANT)
_MAX_ROUNDS = _MAX_DEPTH = 8


class Flows:
    """How each value is made of others, across calls too."""

    def __init__(self, functions: Sequence[Function], returned: Mapping[Function, list[Value]], bits: int) -> None:
        self.links: dict[Value, Link] = {}
        self.sources: dict[Value, list[Value]] = {}
        self.users: defaultdict[Value, list[Value]] = defaultdict(list)
        self.definitions: dict[Value, Instruction] = {}
        self.accessed: list[tuple[Value, Space | None]] = []
        openings = [argument for each in functions for argument in each.arguments]
        callees = {each.name: each for each in functions if not each.is_kernel}
        for function in functions:
            for instruction in function.instructions():
                operation, operands, results = instruction.operation, instruction.operands, instruction.results
                if len(results) == 1:
                    self.definitions[results[0]] = instruction
                if link := _LINKS.get(opcode := operation.opcode):
                    self._link(results[0], link, operands[1:] if opcode == "select" else operands)
                    continue
                if type(operation.native) is tuple:
                    self.accessed += [(operands[position], space) for position, space in operation.native]
                if opcode == "ret":
                    self._join(returned[function], operands)
                elif operation.callee in callees:
                    self._join(callees[operation.callee].arguments, operands)
                    self._join(results, returned[callees[operation.callee]])
                elif opcode in _OPENINGS:
                    openings += results
        address = integer(bits)
        self.openings = {each: None for each in openings if each.type is address}
        """What may be an address, whatever it is made of."""
        for value, link in self.links.items():
            if link is MASK and self._sets_clear_bits(self.definitions[value]):
                self.links[value] = ADD

    def _link(self, value: Value, link: Link, sources: Sequence[Value]) -> None:
        if value.type is not BOOL:
            self.links[value] = link
            self.sources.setdefault(value, []).extend(sources)
            for source in sources:
                self.users[source].append(value)

    def _join(self, values: Sequence[Value], sources: Sequence[Value]) -> None:
        for value, source in zip(values, sources, strict=False):
            if value.type.kind is not TypeKind.POINTER and width(value.type) == width(source.type):
                self._link(value, JOIN, (source,))

    def _sets_clear_bits(self, instruction: Instruction) -> bool:
        """Compilers add a small offset to an aligned address with `or`."""
        base, offset = instruction.operands
        if instruction.opcode != "or" or offset.literal is None or offset.literal < 0:
            return False
        return offset.literal < self._alignment(base, _MAX_DEPTH)

    def _alignment(self, value: Value, depth: int) -> int:
        """A power of two that divides it."""
        if value.literal is not None:
            return value.literal & -value.literal or 2**64
        if isinstance(value.native, Variable):
            return value.native.align & -value.native.align or 1
        if not depth or not (instruction := self.definitions.get(value)):
            return 1
        opcode, operands = instruction.opcode, instruction.operands
        if opcode == "alloca":
            return instruction.operation.align & -instruction.operation.align or 1
        if opcode == "shl":
            return 1 << min(max(operands[1].literal or 0, 0), 64)
        if opcode in ("mul", "and"):
            return max(self._alignment(each, 0) for each in operands)
        if opcode in ("copy", "addrspacecast", "trunc", "zext", "sext", "add", "sub", "or"):
            return min(self._alignment(each, depth - 1) for each in operands)
        return 1

    def literal(self, value: Value) -> int | None:
        """Of a constant, or of copies of one."""
        for _ in range(_MAX_DEPTH):
            if (instruction := self.definitions.get(value)) and instruction.opcode == "copy":
                value = instruction.operands[0]
        return value.literal

    def closure(self, starts: Iterable[Value], passes: Callable[[Value], bool]) -> dict[Value, None]:
        """`starts`, and what is made of them by way of values that `passes` allows."""
        reached = list(found := dict.fromkeys(starts))
        for value in reached:
            for user in self.users.get(value, ()):
                if user not in found and passes(user):
                    found[user] = None
                    reached.append(user)
        return found


def find_addresses(flows: Flows) -> dict[Value, Space]:
    starts = {value: value.type.space for value in flows.users if value.type.space}
    carrying = _carrying(flows, starts)
    for _ in range(_MAX_ROUNDS):
        known = len(starts)
        _trace_accesses(flows, starts, carrying)
        if len(starts) == known:
            break
        carrying = _carrying(flows, starts)
    spaces = dict(starts)
    pending = list(starts)
    for value in pending:
        for user in flows.users.get(value, ()):
            if user in carrying and user not in starts and _meets(spaces, user, spaces[value]):
                pending.append(user)

    def holds_one(value: Value) -> bool:
        link, sources = flows.links[value], flows.sources[value]
        if link is JOIN:
            return all(each in spaces or each.kind in (ValueKind.CONSTANT, ValueKind.UNDEFINED) for each in sources)
        if link is RESIZE:
            return spaces.get(sources[0]) in _SMALL_SPACES and value.type.bits in (32, 64)
        carried = [each for each in sources if each in carrying]
        return len(carried) == 1 and carried[0] in spaces and (link is ADD or carried[0] is sources[0])

    pending = list(carrying)
    for value in pending:
        if value in spaces and value not in starts and not holds_one(value):
            del spaces[value]
            pending += flows.users.get(value, ())
    return spaces


def _carrying(flows: Flows, starts: Iterable[Value]) -> dict[Value, None]:
    """An address, or a sum or difference with one in it."""
    return flows.closure(starts, lambda user: flows.links[user] is not MASK)


def _meets(spaces: dict[Value, Space], value: Value, space: Space) -> bool:
    """Whether that changes what is known of `value`."""
    before = spaces.get(value)
    spaces[value] = space if before in (None, space) else Space.GENERIC
    return spaces[value] is not before


def _trace_accesses(flows: Flows, starts: dict[Value, Space], carrying: Mapping[Value, None]) -> None:
    """Adds to `starts`. Where two terms of a sum could each be the address, neither is chosen."""

    def keeps_high_bits(value: Value) -> bool:
        if flows.links[value] is MASK and flows.definitions[value].opcode == "and":
            return not any(0 <= (each.literal or -1) < 2**32 for each in flows.sources[value])
        return flows.links[value] is not RESIZE

    def joins_halves(value: Value) -> bool:
        shifts = (flows.definitions.get(each) for each in flows.sources[value])
        return any(each and each.opcode == "shl" and each.operands[1].literal == 32 for each in shifts)

    packed = (value for value, link in flows.links.items() if link is MASK and joins_halves(value))
    possible = flows.closure([*carrying, *flows.openings, *packed], keeps_high_bits)
    pending = list(seen := dict.fromkeys(flows.accessed))
    for value, space in pending:
        if value in flows.openings:
            _meets(starts, value, space or Space.GENERIC)
        link, sources = flows.links.get(value), flows.sources.get(value, [])
        if link is SUB:
            sources = sources[:1]
        elif link in (ADD, MASK):
            sources = [each for each in sources if each in carrying] or [each for each in sources if each in possible]
            sources = sources if len(sources) == 1 else []
        for source in sources:
            if source.kind in LOCAL_KINDS and source in possible and (source, space) not in seen:
                seen[source, space] = None
                pending.append((source, space))
