"""Writes a routed graph back into its function."""

from collections import defaultdict
from collections.abc import Callable, Collection

from warplog.ir import Block, Function, Instruction
from warplog.ir.graph import NONE
from warplog.transforms.ssa import Repair
from warplog.transforms.structurize.graph import Edge, Graph, Node


def emit(
    function: Function,
    graph: Graph,
    routed: list[Node],
    dominates: Callable[[int, int], bool],
    cycles: Collection[Node],
) -> None:
    """`dominates` holds in the graph before it was routed, and `cycles` are the headers that it was given."""
    nodes = [each for node in routed for each in (node, *graph.part_parallel_edges(node))]
    arrivals: defaultdict[Node, list[Edge]] = defaultdict(list)
    for node in nodes:
        for edge in node.edges:
            arrivals[edge.target].append(edge)
    if graph.dialect.declares_structure:
        nodes = _drop_needless_merges(nodes, arrivals)
    changed = [phi for node in nodes for phi in _write(node, arrivals[node], graph)]
    function.blocks = [node.block for node in nodes]

    number = {node.block: node.number for node in nodes}
    position = {node.block: index for index, node in enumerate(nodes)}

    def may_carry(home: Block, block: Block) -> bool:
        if number[block] == NONE or number[home] == NONE:
            return position[home] <= position[block]
        return dominates(number[home], number[block])

    repair = Repair(function, graph.dialect)
    added = repair.reconnect(may_carry)
    new = [phi for node in nodes for phi in node.phis if phi in graph.new_phis]
    repair.simplify([phi for phi in changed if phi not in graph.new_phis], new + added)
    for node in cycles:
        for phi in node.block.phis:
            undefined, zero = graph.dialect.undefined(phi.result.type), graph.dialect.zero(phi.result.type)
            phi.operands = [zero if value is undefined else value for value in phi.operands]


def _write(node: Node, arrivals: list[Edge], graph: Graph) -> list[Instruction]:
    """Returns the phis whose predecessors are no longer the same."""
    block, changed = node.block, []
    by_source = {edge.source.block: edge for edge in arrivals}
    for phi in node.phis:
        if by_source.keys() != set(phi.blocks):
            phi.blocks = list(by_source)
            changed.append(phi)
        undefined = graph.dialect.undefined(phi.result.type)
        phi.operands = [by_source[source].arguments.get(phi.result, undefined) for source in phi.blocks]
    node.terminator.blocks = [edge.target.block for edge in node.ways]
    block.instructions = [*node.phis, *node.body, node.terminator]
    block.merge = node.merge.block if node.merge else None
    block.continue_target = node.continue_target.block if node.continue_target else None
    return changed


def _drop_needless_merges(nodes: list[Node], arrivals: dict[Node, list[Edge]]) -> list[Node]:
    """Routing makes a block for every merge and continue target. Let the neighbouring one serve where it can."""
    declared = {target for node in nodes for target in (node.merge, node.continue_target) if target}
    dropped = set()
    for header in nodes:
        merge, repeat = header.merge, header.continue_target
        if merge and _only_forwards(merge):
            (onward,) = merge.ways
            if onward.target not in declared and len(arrivals[onward.target]) == 1:
                # Later guards may read the selector.
                onward.target.phis += merge.phis
                onward.arguments.update({phi.result: phi.result for phi in merge.phis})
                _bypass(merge, arrivals)
                header.merge = onward.target
                declared.add(onward.target)
                dropped.add(merge)
        if repeat and _only_forwards(repeat) and len(arrivals[repeat]) == 1:
            latch = arrivals[repeat][0].source
            plain = latch.terminator.opcode == "br" and len(latch.ways) == 1 and not latch.continue_target
            if plain and latch not in declared and not any(edge.source.is_switch for edge in arrivals[latch]):
                _bypass(repeat, arrivals)
                header.continue_target = latch
                declared.add(latch)
                dropped.add(repeat)
    return [node for node in nodes if node not in dropped]


def _only_forwards(node: Node) -> bool:
    return node.number == NONE and len(node.ways) == 1 and not node.body


def _bypass(node: Node, arrivals: dict[Node, list[Edge]]) -> None:
    (onward,) = node.ways
    own = {phi.result for phi in node.phis}
    for edge in arrivals[node]:
        passed = {phi: edge.arguments.get(value) if value in own else value for phi, value in onward.arguments.items()}
        edge.target, edge.arguments = onward.target, {phi: value for phi, value in passed.items() if value}
    arrivals[onward.target].remove(onward)
    arrivals[onward.target] += arrivals[node]
