"""Fills the relations of `rules/lint/answers.dl` for one module."""

import sys
from collections.abc import Collection, Iterator, Mapping

import pyarrow as pa

from warplog.lint.threads import barriers, bounds
from warplog.lint.threads.code import Code
from warplog.lint.threads.events import Sync, Unmodelled
from warplog.lint.threads.inquiry import Finding, Inquiry, Result
from warplog.lint.threads.prover import KERNEL_STEPS, SEARCH_STEPS
from warplog.lint.threads.races import Races
from warplog.lint.threads.trace import Trace, trace_of

Row = tuple[object, ...]
# Terms and nests have bounded depths, which this leaves room for.
_FRAMES = 20_000
_SUSPECTS = {
    "race": "suspects.conflicting",
    "divergent-barrier": "suspects.parted",
    "out-of-bounds": "suspects.indexed",
}


def solve(tables: Mapping[str, pa.Table]) -> dict[str, list[Row]]:
    code, checks = Code(tables), [str(each) for each in tables["suspects.checked"].column(0)]
    rows: dict[str, list[Row]] = {name: [] for name in ("found", "place", "witness", "verdict", "open")}
    found: dict[tuple[str, int], Finding] = {}
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    for kernel in code["suspects.examined"]:
        suspects = {check: set(code[_SUSPECTS[check]].each(kernel)) for check in _SUSPECTS}
        try:
            trace = trace_of(code, kernel, suspects["race"] | suspects["out-of-bounds"])
        except Unmodelled as reason:
            rows["open"] += [(kernel, check, -1, str(reason)) for check in checks if suspects[check] or check == "race"]
            continue
        for check, (findings, unknown) in _results(Inquiry(trace), checks, suspects):
            has_error = any(each.severity == "error" for each in findings)
            rows["open"] += [(kernel, check, at, reason) for reason, at in unknown.items() if not has_error]
            if check == "race" and (has_error or not unknown):
                rows["verdict"].append((kernel, "race" if has_error else "free"))
            for each in findings:
                rows["witness"] += [(kernel, each.instruction, *row) for row in _numbers(trace, each)]
                if not (known := found.get((check, each.instruction))) or each.severity < known.severity:
                    found[check, each.instruction] = each
    for (check, instruction), finding in found.items():
        rows["found"].append((instruction, check, finding.severity, finding.message))
        rows["place"] += [(instruction, check, *place) for place in finding.places]
    return {f"answers.{name}": each for name, each in rows.items()}


def _results(
    inquiry: Inquiry, checks: Collection[str], suspects: Mapping[str, set[int]]
) -> Iterator[tuple[str, Result]]:
    waits = (each for each in inquiry.trace.all(Sync) if each.role == "barrier")
    doubtful = barriers.doubtful(inquiry, [each for each in waits if each.instruction in suspects["divergent-barrier"]])
    if "divergent-barrier" in checks:
        yield "divergent-barrier", barriers.check(inquiry, doubtful)
    if "out-of-bounds" in checks:
        inquiry.prover.renew(SEARCH_STEPS)
        yield "out-of-bounds", bounds.check(inquiry, suspects["out-of-bounds"])
    if "race" in checks:
        inquiry.prover.renew(KERNEL_STEPS)
        yield "race", Races(inquiry, suspects["race"], list(doubtful)).result


def _numbers(trace: Trace, finding: Finding) -> Iterator[Row]:
    for thread, start in enumerate(finding.witness):
        for name in "size", "groups", "thread", "group":
            yield from ((thread, name, axis, number) for axis, number in enumerate(getattr(start, name)))
        for position, value in trace.code["argument"][trace.kernel]:
            numbers = {key: low for key, (low, _) in trace.bounds.items()}
            numbers |= {symbol.data: number for symbol, number in start.arguments.items()}
            yield from ((thread, "argument", position, number) for key, number in numbers.items() if key[1] == value)
