"""What a proof may take from the function around a rewrite, and from the analyses."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from warplog.ir import Block, Function, Instruction, Value
from warplog.ir.model import LOCAL_KINDS
from warplog.ir.operations import Effect
from warplog.transforms.results import Results
from warplog.transforms.rewrite.terms import is_alike

RELATIONS = ("idom", "builtin", "value_range", "premises.source", "premises.merge", "premises.known_bits")


class Knowledge:
    """With no results, nothing is known."""

    def __init__(self, results: Results | None = None) -> None:
        rows = {name: results.rows(name) if results else () for name in RELATIONS}
        self.parents: Mapping[Block, Block] = dict(rows["idom"])
        self.sources: Mapping[Value, Value] = {
            value: source for value, source in rows["premises.source"] if is_alike(value.type, source.type)
        }
        self.merges: Mapping[Value, int] = dict(rows["premises.merge"])
        self.builtins: Mapping[Value, tuple[str, int]] = {value: (name, at) for value, name, at in rows["builtin"]}
        self.ranges, self.bits = _pairs(rows["value_range"]), _pairs(rows["premises.known_bits"])


def _pairs(rows: Sequence[tuple[Value, int, int]]) -> Mapping[Value, list[tuple[int, int]]]:
    found = defaultdict(list)
    for value, first, second in rows:
        found[value].append((first, second))
    return found


class Condition(NamedTuple):
    """`value` is one of the `literals`, or none of them."""

    value: Value
    literals: Sequence[int]
    holds: bool = True


class Surroundings:
    def __init__(self, function: Function, known: Knowledge) -> None:
        self._function, self.known = function, known
        self.makers = {each.results[0]: each for each in function.instructions() if each.results}

    def source(self, value: Value) -> Value:
        return self.known.sources.get(value, value)

    def identity(self, value: Value) -> Hashable:
        """Equal for values that are always equal."""
        if builtin := self.known.builtins.get(value):
            return builtin, value.type.bits
        return self.known.merges.get(value, value)

    def ranges(self, value: Value) -> Sequence[tuple[int, int]]:
        return self.known.ranges.get(value, ())

    def known_bits(self, value: Value) -> Sequence[tuple[int, int]]:
        return self.known.bits.get(value, ())

    def may_be_poison(self, value: Value) -> bool:
        maker = self.makers.get(value)
        is_settled = maker and (maker.opcode == "freeze" or "noundef" in maker.operation.detail.flags)
        return not (is_settled or "noundef" in value.attributes or value in self.known.builtins)

    @cached_property
    def _homes(self) -> dict[Instruction, Block]:
        return {each: block for block in self._function.blocks for each in block.instructions}

    @cached_property
    def _predecessors(self) -> dict[Block, list[Block]]:
        return self._function.predecessors()

    def conditions(self, value: Value) -> Iterator[Condition]:
        """What the branches and assumptions on the way to its definition have settled, the nearest first."""
        maker = self.makers.get(value)
        block = self._homes[maker] if maker else None
        while block:
            for each in takewhile(lambda each: each is not maker, block.instructions):
                if each.operation.detail.opcode == "assume" and each.operands[0].kind in LOCAL_KINDS:
                    yield Condition(each.operands[0], [1])
            parent = self.known.parents.get(block)
            if parent and self._predecessors[block] == [parent] and len(parent.successors) > 1:
                yield from _taken(parent.terminator, block)
            block = parent

    def shape(self, value: Value, depth: int = 6) -> Hashable:
        """Equal for values that are computed alike, and that only a write in between could tell apart."""
        maker = self.makers.get(value := self.source(value))
        if not maker or not depth or maker.opcode in ("phi", "alloca") or Effect.WRITES in maker.operation.effects:
            return self.identity(value)
        return maker.operation.signature or maker, *(self.shape(each, depth - 1) for each in maker.operands)

    def last_stored(self, load: Instruction) -> Value | None:
        """What the nearest store before it in the text put at its address."""
        address, found = self.shape(load.operands[0]), None
        for each in takewhile(lambda each: each is not load, self._function.instructions()):
            if each.opcode == "store" and self.shape(each.operands[1]) == address:
                found = each.operands[0]
        return found


def _taken(terminator: Instruction, target: Block) -> Iterator[Condition]:
    if terminator.opcode == "br":
        yield Condition(terminator.operands[0], [int(terminator.blocks[0] is target)])
    elif terminator.opcode == "switch":
        (selector, *cases), (default, *blocks) = terminator.operands, terminator.blocks
        is_case = default is not target
        chosen = [case for case, block in zip(cases, blocks, strict=True) if (block is target) == is_case]
        yield Condition(selector, [case.literal or 0 for case in chosen], is_case)
