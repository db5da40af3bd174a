"""The `remat` pass."""

from collections.abc import Collection
from dataclasses import replace

from warplog.ir import Function
from warplog.ir.edit import Snapshot
from warplog.transforms.calls import with_groups
from warplog.transforms.context import Context, Step
from warplog.transforms.meter import Meter
from warplog.transforms.remat.arguments import move_arguments, uniform_arguments
from warplog.transforms.remat.recipe import FREE, TO_GIVEN_BUDGET, Recipe, Rewrite, steering_of
from warplog.transforms.remat.search import search
from warplog.transforms.remat.survey import read_survey
from warplog.transforms.results import Reading

_PROPOSED = Recipe(shields=True, proposals=True)


def remat(context: Context) -> Reading[None]:
    unjudged = set(context.module.functions)
    if meter := context.meter:
        yield from meter.measure(meter.kept)
        unjudged.difference_update(*meter.judged())
        yield from _follow_proposals(context, meter)
        yield from search(context, meter)
    if unjudged:
        yield from _by_estimate(context, unjudged)


def _follow_proposals(context: Context, meter: Meter) -> Reading[None]:
    proposing = yield from context.analyses.by_function("remat.proposal")
    groups = [group for group in meter.judged() if not proposing.keys().isdisjoint(group)]
    if groups:
        survey = yield from read_survey(context, [function for group in groups for function in group], steered=False)
        for function in (each for group in groups for each in group if each in proposing):
            context.steps += Rewrite(function, survey, context.dialect).apply(_PROPOSED, 0)
        yield from context.impose("remat_proposed", groups)


def _by_estimate(context: Context, functions: Collection[Function]) -> Reading[None]:
    """With no compiler to ask, only a budget is worth any cost."""
    found = yield from context.analyses.by_function("remat.wanted")
    if not (wanted := {function: rows for function, rows in found.items() if function in functions}):
        return
    has_budget = context.max_registers is not None
    budgets = {function: rows[0][0] for function, rows in wanted.items()}
    peaks = yield from context.analyses.peaks(list(wanted))
    before = {function: peaks[function]["vector"] for function in wanted}
    over = [function for function in wanted if before[function] > budgets[function]]
    originals = {function: Snapshot.of(function) for function in wanted}
    plans: dict[Function, list[Step]] = {function: [] for function in wanted}

    uniform = yield from uniform_arguments(context, over if has_budget else [])
    for function, arguments in uniform.items():
        plans[function] += move_arguments(function, arguments, context.dialect)
    steered = has_budget and any(steering_of(function, context.dialect) for function in wanted)
    survey = yield from read_survey(context, with_groups(context.module, list(wanted)), steered)
    proposing = {function for function, rows in wanted.items() if any(proposed for _, proposed in rows)}
    for function, budget in budgets.items():
        rewrite, recipe = Rewrite(function, survey, context.dialect), _PROPOSED if function in proposing else FREE
        if has_budget and before[function] > budget:
            rewrite.reorder(budget)
            recipe = replace(TO_GIVEN_BUDGET, proposals=True)
        plans[function] += rewrite.apply(recipe, budget)

    peaks = yield from context.analyses.peaks([function for function, steps in plans.items() if steps])
    for function, after in peaks.items():
        # The estimate counts no constant, so it cannot see what moving one saves.
        is_unseen = after["vector"] == before[function] and any(step.action == "constant" for step in plans[function])
        # Short of a known step, fewer registers gain nothing, and any edit stirs the back end.
        enough = before[function] - 1 if has_budget or not budgets[function] else budgets[function]
        if after["vector"] <= enough or is_unseen or function in proposing:
            context.steps += plans[function]
        else:
            originals[function].restore()
