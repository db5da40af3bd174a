"""What a run of `lower` did to one module, as tables. A figure has two columns, `_before` and `_after`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa

from warplog.files import as_text
from warplog.ir import Function
from warplog.ir.llvm.counts import Counts
from warplog.transforms.advice import Advice, advise
from warplog.transforms.context import Context, Step
from warplog.transforms.meter import Change
from warplog.transforms.results import Reading, Results, Row, fetch

WITH_ADVICE = frozenset({"advice", "measurements"})

Estimates = Mapping[Function, list[Row]]
"""The `function_pressure` of each function."""


class Tables:
    """Made before the passes run. What a table takes is worked out only when that is asked for."""

    def __init__(self, context: Context, has_advice: bool) -> None:
        self.context = context
        self._sizes = {function: _size_of(function) for function in context.module.functions}
        self._input: Results | None = None
        self._estimates: list[Estimates] = []
        self._advice: list[Advice] | None = None if has_advice else []

    def estimate(self, is_eager: bool) -> Reading[None]:
        """For before the passes, and again for after them."""
        if is_eager:
            self._estimates.append((yield from self.context.analyses.by_function("function_pressure")))
        elif not self._input:
            self._input = self.context.analyses.now()

    def advise(self) -> Reading[None]:
        if self._advice is None and self.context.meter:
            self._advice = yield from advise(self.context.module, self.context.meter)

    def table(self, name: str) -> Reading[pa.Table]:
        context = self.context
        if name in WITH_ADVICE:
            yield from self.advise()
        match name:
            case "pressure":
                return _pressure(context, *(yield from self._both_estimates()))
            case "edits":
                return (yield from self._edits())
            case "advice":
                return _table(context, _texts(*Advice._fields), self._advice or ())
            case "measurements":
                return (yield from _measurements(context, self._advice or ()))
        return {"functions": _functions, "plan": _plan, "changes": _changes}[name](context)

    def _both_estimates(self) -> Reading[list[Estimates]]:
        if self._input and not self._estimates:
            ends = self._input, self.context.analyses.now()
            for each in ends:
                yield from fetch(["function_pressure"], each)
            self._estimates = [each.by_function("function_pressure") for each in ends]
        return self._estimates

    def _edits(self) -> Reading[pa.Table]:
        """Of the functions that no compiler judged."""
        context, judged = self.context, _judged(self.context)
        edited = [each for each in context.module.functions if each in context.editors and each not in judged]
        ends = (yield from self._both_estimates()) if edited else []
        rows = [
            (
                each.name,
                ", ".join(dict.fromkeys(context.editors[each])),
                self._sizes[each],
                _size_of(each),
                *(peak for estimates in ends for bank, peak in estimates[each] if bank == "vector"),
            )
            for each in edited
        ]
        return _table(context, _texts("function", "passes") | _pairs(["instructions", "estimate"]), rows)


def _functions(context: Context) -> pa.Table:
    judged = _judged(context)
    rows = [(each.name, each.is_kernel, each in judged) for each in context.module.functions]
    return _table(context, {"function": pa.string(), "is_kernel": pa.bool_(), "is_judged": pa.bool_()}, rows)


def _pressure(context: Context, before: Estimates, after: Estimates) -> pa.Table:
    rows = [
        (function.name, bank, old, new)
        for function in before
        for (bank, old), (_, new) in zip(before[function], after[function], strict=True)
    ]
    return _table(context, _texts("function", "bank") | _pairs(["estimate"]), rows)


def _plan(context: Context) -> pa.Table:
    return _table(context, _texts(*Step._fields[:-1]) | {Step._fields[-1]: pa.int32()}, context.steps)


def _changes(context: Context) -> pa.Table:
    rows = [
        (each.after.kernel.name, _why(each), ", ".join(each.after.losses_to(each.before)), *_figures(each))
        for each in _in_order(context, context.meter.changes() if context.meter else ())
    ]
    return _table(context, _texts("function", "why", "cost") | _pairs(Counts._fields), rows)


def _measurements(context: Context, advice: Iterable[Advice]) -> Reading[pa.Table]:
    rows = []
    if meter := context.meter:
        for versions in (meter.inputs, meter.kept):
            yield from meter.measure(versions)
        whys, tips = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for change in meter.changes():
            whys[change.after.kernel.name].append(_why(change))
        for name, setting, brings in advice:
            tips[name].append(f"{setting}: {brings}")
        pairs = (pair for group, kept in meter.kept.items() for pair in kept.beside(meter.inputs[group]))
        for each in _in_order(context, (Change("", old, new) for new, old in pairs)):
            name = each.after.kernel.name
            rows.append((name, *_figures(each), "; ".join(whys[name]), "; ".join(tips[name])))
    return _table(context, _texts("function") | _pairs(Counts._fields) | _texts("why", "advice"), rows)


def _size_of(function: Function) -> int:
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
