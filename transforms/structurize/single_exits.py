"""Leads all the ways out of each loop to one block, which then branches to their targets."""

from collections import defaultdict
from collections.abc import Iterator

from warplog.ir import Function
from warplog.ir.dialect import Dialect
from warplog.transforms.structurize.emission import emit
from warplog.transforms.structurize.exits import ENTRY, Shape
from warplog.transforms.structurize.graph import Edge, Graph
from warplog.transforms.structurize.junctions import Bundle, Junction


def unite_exits(function: Function, dialect: Dialect) -> None:
    """For a reducible function with no switch. Raises `Stranded`."""
    graph = Graph(function, dialect)
    while loops := list(_deepest_with_several(graph)):
        for edges in loops:
            ranks = {target: rank for rank, target in enumerate(dict.fromkeys(edge.target for edge in edges))}
            bundle = Bundle.union([Bundle.of(edge, ranks[edge.target]) for edge in edges])
            for limit in range(1, len(ranks)):
                junction = Junction(graph, list(ranks), bundle, "exit")
                graph.enrol(junction.node)
                _, bundle = junction.part(limit)
    emit(function, graph, graph.nodes, lambda *_: True, ())


def _deepest_with_several(graph: Graph) -> Iterator[list[Edge]]:
    """The exits of each loop that has several targets, and lies as deep as any that has."""
    shape = Shape(graph)
    exits: defaultdict[int, list[Edge]] = defaultdict(list)
    depth = {ENTRY: 0}
    for number in shape.order[1:]:
        depth[number] = depth[shape.nest.parent[number]] + 1
        for edge in graph.nodes[number].edges:
            header = number if shape.latches[number] else shape.nest.parent[number]
            while not shape.nest.dominates(header, edge.target.number):
                exits[header].append(edge)
                header = shape.nest.parent[header]
    several = [header for header, edges in exits.items() if len({edge.target for edge in edges}) > 1]
    deepest = max(map(depth.__getitem__, several), default=0)
    return (exits[header] for header in several if depth[header] == deepest)
