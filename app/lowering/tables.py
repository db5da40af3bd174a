"""What a run of `lower` did to one module, as tables. A figure has two columns, `_before` and `_after`."""

from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa

from warplog.files import as_text
from warplog.ir import Function
from warplog.ir.llvm.counts import Counts
from warplog.transforms.advice import Advice
from warplog.transforms.context import Context, Step
from warplog.transforms.meter import Change
from warplog.transforms.results import Row

Estimates = Mapping[Function, list[Row]]
"""The `function_pressure` of each function."""


def functions(context: Context) -> pa.Table:
    judged = _judged(context)
    rows = [(each.name, each.is_kernel, each in judged) for each in context.module.functions]
    return _table(context, {"function": pa.string(), "is_kernel": pa.bool_(), "is_judged": pa.bool_()}, rows)


def pressure(context: Context, before: Estimates, after: Estimates) -> pa.Table:
    rows = [
        (function.name, bank, old, new)
        for function in before
        for (bank, old), (_, new) in zip(before[function], after[function], strict=True)
    ]
    return _table(context, _texts("function", "bank") | _pairs(["estimate"]), rows)


def plan(context: Context) -> pa.Table:
    return _table(context, _texts(*Step._fields[:-1]) | {Step._fields[-1]: pa.int32()}, context.steps)


def advice(context: Context) -> pa.Table:
    return _table(context, _texts(*Advice._fields), context.advice)


def changes(context: Context) -> pa.Table:
    rows = [
        (each.after.kernel.name, _why(each), ", ".join(each.after.losses_to(each.before)), *_figures(each))
        for each in _in_order(context, context.meter.changes() if context.meter else ())
    ]
    return _table(context, _texts("function", "why", "cost") | _pairs(Counts._fields), rows)


def measurements(context: Context) -> pa.Table:
    """For after the meter has compiled both ends."""
    meter, rows = context.meter, []
    whys: dict[str, list[str]] = {}
    tips: dict[str, list[str]] = {}
    for change in meter.changes() if meter else ():
        whys.setdefault(change.after.kernel.name, []).append(_why(change))
    for name, setting, brings in context.advice:
        tips.setdefault(name, []).append(f"{setting}: {brings}")
    pairs = [pair for group in meter.kept for pair in meter.kept[group].beside(meter.inputs[group])] if meter else []
    for each in _in_order(context, (Change("", old, new) for new, old in pairs)):
        name = each.after.kernel.name
        rows.append((name, *_figures(each), "; ".join(whys.get(name, ())), "; ".join(tips.get(name, ()))))
    return _table(context, _texts("function") | _pairs(Counts._fields) | _texts("why", "advice"), rows)


def unjudged_edits(context: Context) -> list[Function]:
    judged = _judged(context)
    return [each for each in context.module.functions if each in context.editors and each not in judged]


def edits(context: Context, sizes: Mapping[Function, int], before: Estimates, after: Estimates) -> pa.Table:
    rows = [
        (
            each.name,
            ", ".join(dict.fromkeys(context.editors[each])),
            sizes[each],
            size_of(each),
            *(peak for estimates in (before, after) for bank, peak in estimates[each] if bank == "vector"),
        )
        for each in unjudged_edits(context)
    ]
    return _table(context, _texts("function", "passes") | _pairs(["instructions", "estimate"]), rows)


def size_of(function: Function) -> int:
    return sum(len(block.instructions) for block in function.blocks)


def _judged(context: Context) -> set[Function]:
    return {function for group in (context.meter.judged() if context.meter else ()) for function in group}


def _in_order(context: Context, found: Iterable[Change]) -> list[Change]:
    numbers = {function.name: number for number, function in enumerate(context.module.functions)}
    return sorted(found, key=lambda each: numbers[each.after.kernel.name])


def _why(change: Change) -> str:
    return change.cause or ", ".join(change.after.gains_over(change.before)) or "no loss"


def _figures(change: Change) -> list[int | None]:
    return [figure for pair in zip(change.before.counts, change.after.counts, strict=True) for figure in pair]


def _texts(*names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names, pa.string())


def _pairs(names: Iterable[str]) -> dict[str, pa.DataType]:
    return {f"{name}_{when}": pa.int64() for name in names for when in ("before", "after")}


def _table(context: Context, types: Mapping[str, pa.DataType], rows: Sequence[Row]) -> pa.Table:
    columns = {name: pa.array([row[at] for row in rows], type_) for at, (name, type_) in enumerate(types.items())}
    return pa.table({"file": pa.array([as_text(context.module.path)] * len(rows), pa.string()), **columns})
