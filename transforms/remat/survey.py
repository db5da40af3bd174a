"""What the rules say about the functions that `remat` works on, as plain lookups."""

from collections import defaultdict
from dataclasses import dataclass, field

from warplog.ir import Block, Function, Instruction, Value
from warplog.transforms.context import Context
from warplog.transforms.results import Reading

_RELATIONS = (
    "remat.weight",
    "remat.frequency",
    "remat.outgoing",
    "remat.view",
    "remat_candidate",
    "remat_proposed",
    "remat.order",
)
_STEERING_RELATIONS = ("steering.anchor", "steering.hoisted_constant")


@dataclass
class Survey:
    """Edits add entries for what they make, so one survey serves every candidate version of a function."""

    vector: dict[Value, int] = field(default_factory=dict)
    """The registers of each value in the vector bank."""
    other: dict[Value, int] = field(default_factory=dict)
    """Those of each value in another bank."""
    frequency: dict[Block, int] = field(default_factory=dict)
    """Of reachable blocks."""
    live_out: dict[Block, set[Value]] = field(default_factory=lambda: defaultdict(set))
    views: set[Instruction] = field(default_factory=set)
    cost: dict[Value, int] = field(default_factory=dict)
    """Of the values that may be recomputed."""
    proposed: set[Value] = field(default_factory=set)
    order: dict[Instruction, tuple[str, str]] = field(default_factory=dict)
    anchors: dict[Block, list[Value]] = field(default_factory=lambda: defaultdict(list))
    hoisted_constants: dict[Instruction, int] = field(default_factory=dict)
    orders: dict[Block, tuple[list[Instruction], int]] = field(default_factory=dict)
    """The best order of each block for which one was sought, and the registers that it saves."""


def read_survey(context: Context, functions: list[Function], steered: bool) -> Reading[Survey]:
    results = yield from context.analyses.read(*_RELATIONS, *_STEERING_RELATIONS * steered, of=functions)
    survey = Survey(
        frequency=dict(results.rows("remat.frequency")),
        views={instruction for (instruction,) in results.rows("remat.view")},
        cost=dict(results.rows("remat_candidate")),
        order={instruction: (role, area) for instruction, role, area in results.rows("remat.order")},
    )
    survey.proposed = {value for (value,) in results.rows("remat_proposed") if value in survey.cost}
    for value, bank, registers in results.rows("remat.weight"):
        (survey.vector if bank == "vector" else survey.other)[value] = registers
    for block, value in results.rows("remat.outgoing"):
        survey.live_out[block].add(value)
    if steered:
        survey.hoisted_constants = dict(results.rows("steering.hoisted_constant"))
        for block, value in results.rows("steering.anchor"):
            survey.anchors[block].append(value)
    return survey
