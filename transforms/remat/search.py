"""Finds the best version of each kernel by compiling a few. The least intrusive come first."""

import gc
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace

from warplog.ir import Function, TypeKind, Value
from warplog.ir.dialect import Dialect
from warplog.transforms.calls import with_groups
from warplog.transforms.context import Context, Step
from warplog.transforms.meter import Group, Meter, Version
from warplog.transforms.remat.arguments import move_arguments, uniform_arguments
from warplog.transforms.remat.overlap import delay_stores
from warplog.transforms.remat.recipe import DENSE_FENCES, TO_GIVEN_BUDGET, Fences, Recipe, Rewrite, steering_of
from warplog.transforms.remat.survey import Survey, read_survey
from warplog.transforms.results import Reading

Trial = tuple[str, list[Step]]
"""What is new in a version, and all that was done to get it."""
Trials = Generator[Trial, Version, None]
"""Rewrites a group, yields what it did, and gets the compiled version back."""

# The back end needs registers of its own, so the values get these shares of a goal: the first, and then the second.
ROOMY, TIGHT = 0.75, 0.5
# Recomputing frees this many registers more than are missing, since the back end takes some back.
MARGIN = 4
_HELD = Recipe(anchors=True, shields=True)


@dataclass
class _Search:
    group: Group
    meter: Meter
    budget: int | None
    start: Version
    """What the next trial starts from."""
    start_steps: list[Step] = field(default_factory=list)
    best_steps: list[Step] = field(default_factory=list)
    gains: list[Step] = field(default_factory=list)
    goals: dict[str, int] = field(default_factory=dict)
    """The registers that each kernel should fit into, with no spills."""

    @property
    def best(self) -> Version:
        return self.meter.kept[self.group]

    def set_goals(self) -> None:
        self.goals = {}
        for name, each in (self.best.kernels or {}).items():
            if self.budget:
                self.goals[name] = self.budget
            elif each.compiled.spilled:
                self.goals[name] = each.counts.registers
            elif step := each.steps.get("vector"):
                self.goals[name] = each.counts.registers - step[0]

    def missing(self, version: Version) -> int:
        """The most registers by which a kernel is over its goal."""
        kernels = version.kernels or self.best.kernels or {}
        needs = {
            name: each.counts.registers + each.compiled.spilled * (not self.budget) for name, each in kernels.items()
        }
        return max([0, *(needs[name] - goal for name, goal in self.goals.items())])

    def is_content(self) -> bool:
        return not self.missing(self.best)

    def aims(self) -> dict[Function, int]:
        """The functions to rewrite, each with its goal. A callee must suit every kernel."""
        lowest = min(self.goals.values())
        return {f: self.goals.get(f.name, lowest) for f in self.group if f.name in self.goals or not f.is_kernel}

    def advance(self, steps: Sequence[Step]) -> None:
        """Later trials start from the group as it is now."""
        self.start, self.start_steps = self.meter.now(self.group), [*self.start_steps, *steps]

    def try_out(self, idea: str, steps: Sequence[Step]) -> Trials:
        """For an edit that later ones build on, if it pays."""
        if steps and (yield idea, [*self.start_steps, *steps]) is self.best:
            self.advance(steps)
        self.start.restore()


def search(context: Context, meter: Meter) -> Reading[None]:
    """For after the meter has compiled what stands."""
    searches = [_Search(group, meter, context.max_registers, meter.now(group)) for group in meter.judged()]
    if context.max_registers is None:
        yield from _overlap_loads(context, searches)
    for each in searches:
        each.set_goals()
    if wanting := [each for each in searches if not each.is_content()]:
        functions = with_groups(context.module, [function for each in wanting for function in each.group])
        arguments = yield from uniform_arguments(context, functions)
        yield from _run(wanting, lambda each: _try_arguments(each, arguments, context.dialect))
        survey = yield from read_survey(context, functions, steered=True)
        ladder = _to_budget if context.max_registers else _to_next_step
        yield from _run(wanting, lambda each: ladder(_Attempts(each, survey, context.dialect)))
    for each in searches:
        if each.best_steps:
            each.best.restore()
            context.steps += each.best_steps + each.gains


def _run(searches: Sequence[_Search], trials_of: Callable[[_Search], Trials]) -> Reading[None]:
    """One run of the back end judges the next trial of every group."""
    running = {each.group: (each, trials_of(each)) for each in searches}
    pending = {group: trial for group, (_, trials) in running.items() if (trial := next(trials, None))}
    while pending:
        meter = searches[0].meter
        yield from meter.measure(versions := {group: meter.now(group) for group in pending})
        for group, version in versions.items():
            (each, trials), (idea, steps) = running[group], pending.pop(group)
            earlier = each.best
            if meter.offer(group, version):
                each.best_steps = steps
                each.gains += [
                    Step(new.kernel.name, "measured", idea, "", old.counts.vgprs - new.counts.vgprs)
                    for new, old in version.beside(earlier)
                ]
            if trial := _resume(trials, version):
                pending[group] = trial
    for each in searches:
        each.start.restore()


def _resume(trials: Trials, version: Version) -> Trial | None:
    try:
        return trials.send(version)
    except StopIteration:
        return None


def _overlap_loads(context: Context, searches: Sequence[_Search]) -> Reading[None]:
    """Only AMD's assembly shows the waits that this saves."""
    searches = [each for each in searches if steering_of(each.group[0], context.dialect)]
    if not searches:
        return
    delayable = yield from context.analyses.by_function("remat.delayable")
    searches = [each for each in searches if not delayable.keys().isdisjoint(each.group)]
    if not searches:
        return
    results = yield from context.analyses.read("remat.order", of=with_groups(context.module, list(delayable)))
    order = {instruction: (role, area) for instruction, role, area in results.rows("remat.order")}

    def trials(each: _Search) -> Trials:
        stores = {function: {store for (store,) in delayable.get(function, ())} for function in each.group}
        return each.try_out("overlap", [step for f in each.group for step in delay_stores(f, order, stores[f])])

    yield from _run(searches, trials)


def _try_arguments(search: _Search, arguments: dict[Function, list[Value]], dialect: Dialect) -> Trials:
    """A callee that runs out of scalar registers spills, so for a budget fewer arguments are tried too."""
    for kinds in (set(TypeKind), {TypeKind.INT}, {TypeKind.POINTER})[: 3 if search.budget else 1]:
        if not search.start_steps or not search.budget:
            chosen = {f: [each for each in arguments.get(f, ()) if each.type.kind in kinds] for f in search.group}
            steps = [step for function in search.group for step in move_arguments(function, chosen[function], dialect)]
            yield from search.try_out("arguments", steps)


class _Attempts:
    """Applies recipes to a group, and has each result compiled unless an earlier one was alike."""

    def __init__(self, search: _Search, survey: Survey, dialect: Dialect) -> None:
        self.search, self._survey, self._dialect = search, survey, dialect
        self.is_steered = steering_of(search.group[0], dialect) is not None
        self._tried = [(self._outline([]), search.best)]

    def make(self, idea: str, recipe: Recipe, share: float | None) -> Generator[Trial, Version, Version]:
        """Blocks that are over `share` of the goal are reordered first, and get fences for that level."""
        search, steps = self.search, []
        if search.is_content():
            return search.best
        search.start.restore()
        for function, goal in search.aims().items():
            rewrite, own = Rewrite(function, self._survey, self._dialect), recipe
            if share is not None:
                rewrite.reorder(level := int(goal * share))
                own = recipe if recipe.fences or not level else replace(recipe, fences=Fences(level))
            steps += rewrite.apply(own, 0)
        gc.collect(0)  # The collector may be paused, and each minimum cut leaves a cyclic graph behind.
        outline = self._outline(steps)
        version = next((version for other, version in self._tried if other == outline), None)
        if version is None:
            version = yield idea, [*search.start_steps, *steps]
            self._tried.append((outline, version))
        return version

    def _outline(self, steps: list[Step]) -> object:
        """What differs only in its new instructions' identity has the same."""
        return steps, [len(block.instructions) for each in self.search.group for block in each.blocks]


def _to_next_step(attempts: _Attempts) -> Trials:
    """Stops at the first version that reaches the goal and pays."""
    search = attempts.search
    closest, share = search.best, None
    # `ptxas` orders the loads itself, and what it makes of another order cannot be seen.
    if attempts.is_steered:
        first = yield from attempts.make("order", _HELD, ROOMY)
        if search.missing(first) == search.missing(closest) or not search.missing(first):
            tried = [
                (first, ROOMY),
                ((yield from attempts.make("constants", replace(_HELD, constants=True), None)), None),
            ]
        else:
            tried = [(first, ROOMY), ((yield from attempts.make("order", _HELD, TIGHT)), TIGHT)]
        harmless = [each for each in tried if each[0].is_no_worse_than(search.meter.bases[search.group])]
        closest, share = min([(closest, share), *harmless], key=lambda each: search.missing(each[0]))
    spills = any(each.compiled.spilled for each in (search.best.kernels or {}).values())
    recomputing = replace(_HELD, rates=(0.1, 0.5), sheds=search.missing(closest) + MARGIN, in_loops=spills)
    yield from attempts.make("recomputing", recomputing, share)


def _to_budget(attempts: _Attempts) -> Trials:
    """What helped stays in the later ones."""
    search, best = attempts.search, _HELD
    yield from attempts.make("order", best, 0)
    for idea, recipe in (("constants", {"constants": True}), ("fences", {"fences": DENSE_FENCES})):
        if (yield from attempts.make(idea, other := replace(best, **recipe), 0)) is search.best:
            best = other
    # Without fences, the scheduler spends whatever recomputing saves.
    sheds = search.missing(search.best) + MARGIN
    yield from attempts.make("recomputing", replace(best, rates=(0.1, 0.5), sheds=sheds, fences=DENSE_FENCES), 0)
    yield from attempts.make("recomputing", replace(TO_GIVEN_BUDGET, sheds=2 * sheds, constants=best.constants), 0)
