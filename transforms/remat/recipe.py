"""One way of rewriting a function for fewer registers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from warplog.ir import Block, Function, Instruction, Value
from warplog.ir.dialect import Dialect, Steerable, Steering
from warplog.ir.edit import insert_before
from warplog.transforms.context import Step
from warplog.transforms.remat.choose import Chooser, held_for
from warplog.transforms.remat.dependences import Dependences
from warplog.transforms.remat.recompute import Recomputer
from warplog.transforms.remat.reorder import apply_order, best_order
from warplog.transforms.remat.survey import Survey
from warplog.transforms.remat.windows import cut_into_windows


class Fences(NamedTuple):
    level: int
    """A fence stands where the loads that the scheduler could start early would fill more registers than this."""
    batch: int = 16
    """The fewest registers that are filled between two fences."""
    only_loads: bool = True


@dataclass(frozen=True)
class Recipe:
    rates: tuple[float, ...] = ()
    """What recomputing may cost, as `Chooser.choose` takes it."""
    growth: float | None = 0.06
    """By what share recomputing may lengthen the function. With None, values only move, and never into a loop."""
    sheds: int | None = None
    """How many registers recomputing is to free, in place of a budget."""
    in_loops: bool = False
    """Whether only the peaks inside loops count, if there are loops."""
    proposals: bool = False
    """Whether to recompute what the user's rules propose."""
    shields: bool = False
    """Whether to keep the back end from undoing what was recomputed."""
    anchors: bool = False
    constants: bool = False
    """Whether to keep constants in loops out of the vector bank."""
    fences: Fences | None = None


DENSE_FENCES = Fences(level=0, batch=32, only_loads=False)
FREE = Recipe(rates=(0.01,), growth=None)
TO_GIVEN_BUDGET = Recipe((0.1, 0.5, 2, 16), growth=1, shields=True, anchors=True, constants=True, fences=DENSE_FENCES)


def steering_of(function: Function, dialect: Dialect) -> Steering | None:
    return dialect.steering(function) if isinstance(dialect, Steerable) else None


class Rewrite:
    """Applies a recipe to a function that is as the survey saw it, or has only been reordered since."""

    def __init__(self, function: Function, survey: Survey, dialect: Dialect) -> None:
        self._function, self._survey, self._dialect = function, survey, dialect
        self._steering = steering_of(function, dialect)
        self._live_out = {block: survey.live_out[block] for block in function.blocks if block in survey.frequency}
        self._steps: list[Step] = []

    def apply(self, recipe: Recipe, budget: int) -> list[Step]:
        self._recompute(budget, recipe)
        if steering := self._steering:
            if recipe.fences:
                self._fence(steering, recipe.fences)
            if recipe.anchors:
                self._anchor(steering)
            if recipe.constants:
                self._make_constants_anew(steering)
        return self._steps

    def _note(self, action: str, value: Value | None, blocks: Iterable[Block], saves: int) -> None:
        place = " ".join(block.name or "(new)" for block in blocks)
        self._steps.append(Step(self._function.name, action, value.name or "(new)" if value else "", place, saves))

    def reorder(self, budget: int) -> None:
        """Of the blocks that are over `budget`, and as the survey saw them."""
        weights, orders = self._survey.vector, self._survey.orders
        for block, live_out in self._live_out.items():
            touched = {value for each in block.instructions for value in (*each.operands, *each.results)}
            if len(block.instructions) > 3 and sum(weights.get(value, 0) for value in touched | live_out) > budget:
                graph = Dependences(block, live_out, self._survey)
                if max(graph.levels(range(len(graph.body)))) > budget:
                    if block not in orders:
                        order, saves = best_order(graph)
                        orders[block] = [graph.body[node] for node in order], saves
                    body, saves = orders[block]
                    if saves:
                        apply_order(block, body)
                        self._note("reorder", None, [block], saves)

    def _recompute(self, budget: int, recipe: Recipe) -> None:
        survey = self._survey
        proposed = survey.proposed if recipe.proposals else set()
        if not recipe.rates and not proposed:
            return
        windows = cut_into_windows(self._function, survey)
        chooser = Chooser(windows, survey, recipe.in_loops)
        budget = budget if recipe.sheds is None else chooser.peak - recipe.sheds
        chosen = chooser.choose(budget, recipe.rates, recipe.growth, proposed)
        if chosen:
            self._live_out = {block: held_for(live, chosen, chooser.maker) for block, live in self._live_out.items()}
            recomputer = Recomputer(chosen, chooser, survey, self._dialect, self._steering if recipe.shields else None)
            for value, blocks in recomputer.apply(self._function, windows).items():
                self._note("recompute", value, blocks, survey.vector.get(value, 0))

    def _fence(self, steering: Steering, wanted: Fences) -> None:
        """The scheduler starts loads early while it sees spare registers. Each fence comes as late as it can."""
        survey = self._survey
        fences: dict[Instruction, list[Instruction]] = {}
        for block, live_out in self._live_out.items():
            loads = {each for each in block.instructions if survey.order.get(each, ("",))[0] == "reads"}
            counted = loads if wanted.only_loads else set(block.instructions)
            if sum(survey.vector.get(value, 0) for each in counted for value in each.results) <= wanted.batch:
                continue
            graph, earlier = Dependences(block, live_out, survey), len(fences)
            levels = graph.levels(range(len(graph.body)))[::-1]
            filled, worst = 0, levels[0]
            for node, instruction in enumerate(graph.body):
                early = len(graph.fills[node]) if instruction in counted else 0
                if early and filled >= wanted.batch and worst + early > wanted.level:
                    fences[instruction], filled, worst = [steering.fence()], 0, levels[node]
                filled, worst = filled + early, max(worst + early, levels[node + 1])
            if len(fences) > earlier:
                self._note("fence", None, [block], 0)
        insert_before(self._function, fences)

    def _anchor(self, steering: Steering) -> None:
        for block, live_out in self._live_out.items():
            for value in self._survey.anchors[block]:
                if value in live_out and (anchor := steering.anchor(value)):
                    block.instructions.insert(-1, anchor)
                    self._note("anchor", value, [block], 0)

    def _make_constants_anew(self, steering: Steering) -> None:
        additions = {}
        places: dict[Value, dict[Block, None]] = {}
        for block in self._live_out:
            for instruction in filter(self._survey.hoisted_constants.__contains__, block.instructions):
                position = self._survey.hoisted_constants[instruction]
                constant = instruction.operands[position]
                if made := steering.opaque_copy(constant, "scalar"):
                    additions[instruction], instruction.operands[position] = [made], made.result
                    places.setdefault(constant, {})[block] = None
        insert_before(self._function, additions)
        for constant, blocks in places.items():
            self._note("constant", constant, blocks, constant.type.registers)
