"""The `structurize` pass."""

from collections.abc import Collection, Iterator

from warplog.ir import Block, Function, Instruction, IRError
from warplog.transforms.context import Context
from warplog.transforms.results import Reading
from warplog.transforms.ssa import Stranded
from warplog.transforms.structurize.cycles import add_headers
from warplog.transforms.structurize.emission import emit
from warplog.transforms.structurize.exits import Shape
from warplog.transforms.structurize.graph import Graph, Node
from warplog.transforms.structurize.placement import Placement
from warplog.transforms.structurize.plan import Plan, read_plan
from warplog.transforms.structurize.routing import Router

# SPIR-V's universal limit.
MAX_DECLARED_DEPTH = 1023

Risk = tuple[Function, Instruction, Instruction]
"""A convergent instruction on a cycle with several entries, and the branch that now picks the entry."""


def structurize(context: Context) -> Reading[None]:
    """Rewrite each function that is not structured, or does not declare its structure as its format demands."""
    functions = context.module.functions if any(map(_has_control_flow, context.module.functions)) else []
    fault = "declared.fault" if context.dialect.declares_structure else "structure.fault"
    # The rules pick one reading of a loop's exits. A rewrite can, rarely, make them pick another; `strict` leaves one.
    for strict in (False, True, None):
        if not functions:
            return
        results = yield from context.analyses.read(fault, of=functions)
        reasons = {row[0]: row[-1] for row in results.rows(fault)}
        faults = {function: reasons[block] for function in functions for block in function.blocks if block in reasons}
        functions = list(faults)
        for function in functions:
            if cause := context.dialect.why_frozen(function):
                raise _refusal(context, function, cause)
            if strict is None:
                raise _refusal(context, function, f"the result is not structured ({faults[function]}); this is a bug")
        if functions:
            plan = yield from read_plan(results, strict=bool(strict))
            risks = [risk for function in functions for risk in _rewrite(context, function, plan)]
            yield from _check_lanes(context, risks)


def _has_control_flow(function: Function) -> bool:
    return len(function.blocks) > 1 or bool(function.blocks[0].successors or function.blocks[0].merge)


def _rewrite(context: Context, function: Function, plan: Plan) -> list[Risk]:
    graph = Graph(function, context.dialect)
    cycles = [] if plan.irreducible.isdisjoint(function.blocks) else add_headers(graph)
    shape = Shape(graph)
    risks = [(function, *pair) for pair in _convergent_in(cycles, graph, shape, plan)]
    routed = Router(graph, Placement(graph, shape, plan), plan).route()
    try:
        emit(function, graph, routed, shape.dominators.dominates, cycles)
    except Stranded as stranded:
        cause = f"the result of {_describe(stranded.definition)} would have to pass a phi, which its type forbids"
        raise _refusal(context, function, cause) from None
    if _declared_depth(function) > MAX_DECLARED_DEPTH:
        raise _refusal(context, function, f"it would nest deeper than the format's limit of {MAX_DECLARED_DEPTH}")
    return risks


def _convergent_in(
    cycles: Collection[Node], graph: Graph, shape: Shape, plan: Plan
) -> Iterator[tuple[Instruction, Instruction]]:
    found: dict[int, Instruction] = {}
    for number in shape.nest.postorder[:-1] if cycles else ():
        if instruction := plan.convergent.get(graph.nodes[number].block) or found.get(number):
            found.setdefault(shape.nest.parent[number], instruction)
    return ((found[node.number], node.terminator) for node in cycles if node.number in found)


def _check_lanes(context: Context, risks: list[Risk]) -> Reading[None]:
    """Such a cycle has no trips in which lanes are known to meet. A loop is safe only if they all take one entry."""
    if risks:
        results = yield from context.analyses.read("agreement.disputed_branch", of=[each for each, _, _ in risks])
        divergent = {block.terminator for (block,) in results.rows("agreement.disputed_branch")}
        for function, instruction, dispatch in risks:
            if dispatch in divergent:
                cause = f"{_describe(instruction)} is convergent, and lanes can enter its cycle at different blocks"
                raise _refusal(context, function, f"{cause}, so a loop could change which of them run it together")


def _declared_depth(function: Function) -> int:
    deepest, merges = 0, list[Block]()
    for block in function.blocks:
        while merges and merges[-1] is block:
            merges.pop()
        deepest = max(deepest, len(merges))
        merges += [block.merge] if block.merge else []
    return deepest


def _describe(instruction: Instruction) -> str:
    return f"`{instruction.text.strip() or instruction.operation.mnemonic}`"


def _refusal(context: Context, function: Function, cause: str) -> IRError:
    return IRError.at(context.module.path, None, f"function {function.name} cannot be structurized: {cause}")
