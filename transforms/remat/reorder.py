"""Reorders a block so that fewer registers are live at its peak.

An instruction that frees at least as many registers as it fills loses nothing by running as early as it can, and one
that fills at least as many loses nothing by running as late. Sweeps in the two directions apply that to a starting
order.
"""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush

from warplog.ir import Block, Instruction, Value
from warplog.transforms.remat.dependences import Dependences

Order = list[int]


def best_order(graph: Dependences) -> tuple[Order, int]:
    """An order, and by how many registers it lowers the peak."""
    written = list(range(len(graph.body)))
    tried = [written]
    for start in (written, *_depth_first_orders(graph)):
        order = _sink(graph, _hoist(graph, start))
        tried.append(_sink(graph, _hoist(graph, order)))
    scores = [(max(levels), sum(levels)) for levels in map(graph.levels, tried)]
    best = min(range(len(tried)), key=scores.__getitem__)
    return tried[best], scores[0][0] - scores[best][0]


def apply_order(block: Block, body: Sequence[Instruction]) -> None:
    """Each debug record stays behind the instruction that it followed, or behind the last of its operands."""
    place = {instruction: index for index, instruction in enumerate(body)}
    made_at: dict[Value, int] = {result: index for index, each in enumerate(body) for result in each.results}
    keys, latest = {}, -1
    for instruction in block.instructions[:-1]:
        if instruction.opcode == "debug":
            keys[instruction] = max([latest, *(made_at.get(value, -1) for value in instruction.operands)])
        else:
            keys[instruction] = latest = place.get(instruction, -1)
    # The sort is stable, and a record comes after whatever it is keyed to.
    block.instructions[:-1] = sorted(keys, key=keys.__getitem__)


def _depth_first_orders(graph: Dependences) -> Iterator[Order]:
    """Each finishes one expression before it starts the next: in the written order, and deepest first."""
    depth: list[int] = []
    for before, is_view in zip(graph.before, graph.is_view, strict=True):
        depth.append(max((depth[node] for node in before), default=0) + (not is_view))
    yield _postorder(graph, lambda node: (0, node))
    yield _postorder(graph, lambda node: (-depth[node], node))


def _postorder(graph: Dependences, key: Callable[[int], tuple[int, int]]) -> Order:
    order: Order = []
    seen: set[int] = set()
    stack = [(-1, iter([node for node, after in enumerate(graph.after) if not after]))]
    while stack:
        for node in stack[-1][1]:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(sorted(graph.before[node], key=key))))
                break
        else:
            order.append(stack.pop()[0])
    return order[:-1]


def _hoist(graph: Dependences, order: Order) -> Order:
    unread = {register: len(nodes) + (register in graph.live_out) for register, nodes in graph.readers.items()}
    growth = [
        len(fills) - sum(unread[register] == 1 for register in reads)
        for reads, fills in zip(graph.reads, graph.fills, strict=True)
    ]

    def helped_by(node: int) -> Iterator[int]:
        for register in graph.reads[node]:
            unread[register] -= 1
            if unread[register] == 1:
                yield from graph.readers[register]

    return _sweep(order, list(map(len, graph.before)), graph.after, growth, helped_by)


def _sink(graph: Dependences, order: Order) -> Order:
    live = set(graph.live_out)
    growth = [len(reads - live) - len(fills) for reads, fills in zip(graph.reads, graph.fills, strict=True)]

    def helped_by(node: int) -> Iterator[int]:
        for register in graph.reads[node] - live:
            live.add(register)
            yield from graph.readers[register]

    return _sweep(order[::-1], list(map(len, graph.after)), graph.before, growth, helped_by)[::-1]


def _sweep(
    order: Order,
    blockers: list[int],
    unblocks: Sequence[Sequence[int] | set[int]],
    growth: list[int],
    helped_by: Callable[[int], Iterator[int]],
) -> Order:
    """Follows `order`, but first takes any node that is ready and adds no register."""
    rank = [0] * len(order)
    for position, node in enumerate(order):
        rank[node] = position
    eager = [position for position, node in enumerate(order) if not blockers[node] and growth[node] <= 0]
    is_placed = [False] * len(order)
    placed: Order = []
    remaining = iter(order)
    while len(placed) < len(order):
        node = order[heappop(eager)] if eager else next(remaining)
        if is_placed[node]:
            continue
        is_placed[node] = True
        placed.append(node)
        for other in helped_by(node):
            growth[other] -= 1
            if not blockers[other] and not growth[other]:
                heappush(eager, rank[other])
        for other in unblocks[node]:
            blockers[other] -= 1
            if not blockers[other] and growth[other] <= 0:
                heappush(eager, rank[other])
    return placed
