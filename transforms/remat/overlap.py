"""Lets guarded loads overlap, by delaying the stores between them.

`tile[i] = inside ? source[i] : 0` waits for its load before the next branch, and a back end orders one block at a time.
"""

from collections.abc import Collection, Iterator, Mapping

from warplog.ir import Block, Function, Instruction
from warplog.transforms.context import Step
from warplog.transforms.remat.dependences import ALL_AREAS

Order = Mapping[Instruction, tuple[str, str]]
"""The rows of `remat.order`."""

# What the stores that wait together may hold.
MAX_REGISTERS = 32


def delay_stores(function: Function, order: Order, stores: Collection[Instruction]) -> list[Step]:
    """Each of `stores` moves down past branches that meet again, and keeps its order with all that writes."""
    joins = {block: (join, sides) for block, join, sides in _diamonds(function)} if stores else {}
    inner = {join for join, _ in joins.values()}
    places = []
    for first in [each for each in joins if each not in inner]:
        chain = [first]
        while chain[-1] in joins:
            chain.append(joins[chain[-1]][0])
        waiting: list[Instruction] = []
        for block in chain:
            arrived, kept = set(waiting), list[Instruction]()
            for instruction in block.instructions:
                if instruction in stores:
                    goes_on = sum(each.operands[0].type.registers for each in (*waiting, instruction)) <= MAX_REGISTERS
                elif instruction is not block.terminator:
                    goes_on = _can_pass(waiting, instruction, order)
                else:
                    ahead = (
                        [each for side in joins[block][1] for each in side.instructions[:-1]] if block in joins else []
                    )
                    has_load = any(each.opcode == "load" for each in ahead)
                    goes_on = has_load and all(_can_pass(waiting, each, order) for each in ahead)
                if not goes_on:
                    places += [block] * (not arrived.isdisjoint(waiting))
                    kept, waiting = kept + waiting, []
                (waiting if instruction in stores else kept).append(instruction)
            block.instructions = kept
    return [Step(function.name, "delay", "", block.name or "(new)", 0) for block in places]


def _can_pass(stores: list[Instruction], other: Instruction, order: Order) -> bool:
    role, area = order.get(other, ("", ""))
    areas = {order[each][1] for each in stores}
    return not role or (role == "reads" and ALL_AREAS not in (area, *areas) and area not in areas)


def _diamonds(function: Function) -> Iterator[tuple[Block, Block, list[Block]]]:
    """A block, a join that runs exactly when it does, and the blocks that may run between them."""
    predecessors = function.predecessors()
    for block in function.blocks:
        sides = [each for each in block.successors if predecessors[each] == [block] and each.terminator.opcode == "br"]
        sides = [each for each in sides if len(each.successors) == 1]
        ends = {each.successors[0] if each in sides else each for each in block.successors}
        if (
            sides
            and len(ends) == 1
            and (join := ends.pop()) is not block
            and set(predecessors[join]) <= {block, *sides}
        ):
            yield block, join, sides
