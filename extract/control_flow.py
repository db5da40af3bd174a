"""Facts about blocks: edges, orders, dominator trees and regions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache, partial
from itertools import chain

import numpy as np

from warplog.extract.numbering import Numbering
from warplog.extract.tables import TableBuilder
from warplog.ir.errors import IRError
from warplog.ir.graph import NONE, Graph, Tree, depth_first, dominator_tree, post_dominator_tree, reverse
from warplog.ir.listing import column, starts_of
from warplog.ir.loops import LoopNest, find_loops, nests_deeper
from warplog.ir.regions import Region, find_regions

MAX_REGION_ROWS = 20_000_000
# `loop_contains`, and all that is built on it, has a row for each block and each loop around it.
MAX_LOOP_DEPTH = 1200
Rows = defaultdict[str, list[tuple[int, ...]]]


class _Flow:
    """What follows from a graph."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.order = depth_first(graph).postorder[::-1]
        self.dominators = dominator_tree(graph)

    @cached_property
    def loops(self) -> LoopNest:
        return find_loops(self.graph, self.dominators)

    @cached_property
    def post_dominators(self) -> Tree:
        return post_dominator_tree(self.graph)

    @cached_property
    def regions(self) -> tuple[list[Region], dict[int, Region]]:
        return find_regions(self.graph, self.dominators, self.post_dominators)


# Functions often have the same graph. A small one is likely to come again in the next module too.
_MOST_BLOCKS_KEPT = 32
_kept_flow = lru_cache(maxsize=1024)(_Flow)


def export_control_flow(numbering: Numbering, out: TableBuilder, path: str) -> IRError | None:
    """Gives the refusal of a function whose loops nest past the limit."""
    blocks, functions = numbering.blocks, numbering.functions
    if not blocks:  # The kernels of a binary have none.
        return None
    sizes = column(len(function.blocks) for function in functions)
    entries = starts_of(sizes)
    out.columns("block_function", blocks.all(), np.repeat(functions.all(), sizes))
    out.columns("block_name", blocks.all(), [block.name for block in blocks])
    out.columns("entry_block", functions.all(), entries)
    number = blocks.number
    out.rows("merge_target", ((number[block], number[block.merge]) for block in blocks if block.merge))
    out.rows(
        "continue_target", ((number[each], number[each.continue_target]) for each in blocks if each.continue_target)
    )

    flow_of = cache(_Flow)
    flows = [
        (_kept_flow(graph) if len(graph) <= _MOST_BLOCKS_KEPT else flow_of(graph), base)
        for graph, base in zip(_graphs(numbering), entries.tolist(), strict=True)
    ]

    def export(add: Callable[[_Flow, int, Rows], None]) -> None:
        rows: Rows = defaultdict(list)
        for flow, base in flows:
            add(flow, base, rows)
        for name, found in rows.items():
            if found:
                out.columns(name, *zip(*found, strict=True))

    def export_returning() -> None:
        listing = numbering.listing
        is_return = np.array([each.opcode == "ret" for each in listing.operations], bool)
        last = np.append(is_return[listing.instruction_operations], False)[listing.block_lengths.cumsum() - 1].tolist()
        rows = (_returning_post_dominators(flow.graph, base, last) for flow, base in flows)
        out.rows("returning_ipdom", chain.from_iterable(rows))

    def export_regions() -> None:
        export(_add_regions)
        _add_outer_regions(out, path)

    export(_add_graph)
    out.defer(["natural_loop_block", "natural_loop_parent"], partial(export, _add_loops))
    out.defer(["ipdom", "post_dominator_interval"], partial(export, _add_post_dominators))
    out.defer(["returning_ipdom"], export_returning)
    # Regions grow with the square of the nesting depth, and few rules ask for them.
    out.defer(["region", "region_parent", "region_contains"], export_regions)
    for function, (flow, _) in zip(functions, flows, strict=True):
        if len(flow.graph) > MAX_LOOP_DEPTH and nests_deeper(flow.graph, flow.order, MAX_LOOP_DEPTH):
            cause = f"function {function.name}: its loops nest deeper than the limit of {MAX_LOOP_DEPTH:,}"
            return IRError.at(path, None, cause)
    return None


def _graphs(numbering: Numbering) -> Iterator[tuple[tuple[int, ...], ...]]:
    """The successors of each block by position in its function, each as often as the terminator names it."""
    listing, number = numbering.listing, numbering.blocks.number
    bounds = np.concatenate([[0], listing.blocks.lengths.cumsum()])
    ends, named = listing.block_lengths.cumsum(), listing.blocks.items.tolist()
    spans = zip(bounds[ends - 1].tolist(), bounds[ends].tolist(), strict=True)
    for function in numbering.functions:
        graph, base = [], number[function.blocks[0]]
        for block, (start, end) in zip(function.blocks, spans, strict=False):
            targets = named[start:end] if block.edges is None else map(number.__getitem__, block.successors)
            graph.append(tuple([target - base for target in targets]))
        yield tuple(graph)


def _add_graph(flow: _Flow, base: int, rows: Rows) -> None:
    rows["succ"] += [
        (base + block, base + target) for block, targets in enumerate(flow.graph) for target in dict.fromkeys(targets)
    ]
    rows["block_order"] += [(base + block, place) for place, block in enumerate(flow.order)]
    _add_tree(flow.dominators, flow.dominators.preorder, base, rows["idom"], rows["dominator_interval"])


def _add_loops(flow: _Flow, base: int, rows: Rows) -> None:
    for block, (header, outer) in enumerate(zip(*flow.loops, strict=True)):
        if header != NONE:
            rows["natural_loop_block"].append((base + block, base + header))
        if header == block and outer != NONE:
            rows["natural_loop_parent"].append((base + block, base + outer))


def _add_post_dominators(flow: _Flow, base: int, rows: Rows) -> None:
    tree = flow.post_dominators
    _add_tree(tree, tree.preorder[1:], base, rows["ipdom"], rows["post_dominator_interval"])


def _returning_post_dominators(graph: Graph, base: int, is_return: list[bool]) -> list[tuple[int, int]]:
    """No rows where every way returns, since `ipdom` then says the same."""
    ends = [block for block, targets in enumerate(graph) if not targets]
    returns = [block for block in ends if is_return[base + block]]
    if len(returns) == len(ends):
        return []
    going_on = set(depth_first([*reverse(graph), returns], len(graph)).preorder)
    if 0 not in going_on:  # It ends in another way, or never.
        going_on = set(range(len(graph))).difference(ends)
    kept = [
        [each for each in targets if each in going_on or block not in going_on] for block, targets in enumerate(graph)
    ]
    parents = post_dominator_tree([some or targets for some, targets in zip(kept, graph, strict=True)]).parent[:-1]
    return [(base + block, base + up if NONE < up < len(graph) else NONE) for block, up in enumerate(parents)]


def _add_regions(flow: _Flow, base: int, rows: Rows) -> None:
    regions, innermost = flow.regions
    number = {region: place for place, region in enumerate(regions, len(rows["region"]))}
    for region, own in number.items():
        rows["region"].append((own, base + region.entry, NONE if region.exit == NONE else base + region.exit))
        if region.parent:
            rows["region_parent"].append((own, number[region.parent]))
    rows["region_contains"] += [(number[region], base + block) for block, region in innermost.items()]


def _add_outer_regions(out: TableBuilder, path: str) -> None:
    """`region_contains` has each block's innermost region so far. This adds those around it, a level at a time."""
    if not out.cells("region_parent"):
        return
    child, above = map(np.asarray, out.cells("region_parent"))
    parent = np.full(len(out.cells("region")[0]), NONE, np.int32)
    parent[child] = above
    levels = [[np.asarray(cells, np.int32) for cells in out.cells("region_contains")]]
    total = 0
    while len(levels[-1][0]):
        regions, blocks = levels[-1]
        if (total := total + len(regions)) > MAX_REGION_ROWS:
            cause = f"its regions nest so deeply that `region_contains` passes the limit of {MAX_REGION_ROWS:,} rows"
            raise IRError.at(path, None, cause)
        nested = parent[regions] != NONE
        levels.append([parent[regions][nested], blocks[nested]])
    out.columns("region_contains", *map(np.concatenate, zip(*levels, strict=True)))


def _add_tree(
    tree: Tree, blocks: list[int], base: int, parents: list[tuple[int, ...]], intervals: list[tuple[int, ...]]
) -> None:
    real = set(blocks)
    parents += [(base + block, base + tree.parent[block]) for block in blocks if tree.parent[block] in real]
    intervals += [(base + block, base + tree.first[block], base + tree.last[block]) for block in blocks]
