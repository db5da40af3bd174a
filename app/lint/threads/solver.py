"""Fills the relations of `rules/lint/answers.dl` for one module."""

import sys
from collections.abc import Iterator, Mapping

import pyarrow as pa

from warplog.lint.threads import barriers, bounds
from warplog.lint.threads.code import Code
from warplog.lint.threads.events import Sync, Unmodelled
from warplog.lint.threads.inquiry import Finding, Inquiry
from warplog.lint.threads.prover import KERNEL_STEPS, SEARCH_STEPS
from warplog.lint.threads.races import Races
from warplog.lint.threads.trace import Trace, trace_of

Row = tuple[object, ...]
# Terms and nests have bounded depths, which this leaves room for.
_FRAMES = 20_000


def solve(tables: Mapping[str, pa.Table]) -> dict[str, list[Row]]:
    code, checks = Code(tables), [str(each) for each in tables["suspects.checked"].column(0)]
    rows: dict[str, list[Row]] = {}
    found: dict[tuple[str, int], tuple[int, Finding]] = {}
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    for kernel in code["suspects.examined"]:
        for check, finding in _check(code, kernel, checks, rows):
            known = found.get((check, finding.instruction))
            if not known or finding.severity < known[1].severity:
                found[check, finding.instruction] = kernel, finding
    for (check, instruction), (_, finding) in found.items():
        rows.setdefault("answers.found", []).append((instruction, check, finding.severity, finding.message))
        rows.setdefault("answers.place", []).extend((instruction, check, *place) for place in finding.places)
    return rows


def _check(code: Code, kernel: int, checks: list[str], rows: dict[str, list[Row]]) -> Iterator[tuple[str, Finding]]:
    conflicting = set(code["suspects.conflicting"].each(kernel))
    try:
        trace = trace_of(code, kernel, conflicting | set(code["suspects.indexed"].each(kernel)))
    except Unmodelled as reason:
        rows.setdefault("answers.open", []).append((kernel, -1, str(reason)))
        return
    inquiry = Inquiry(trace)
    waits = (each for each in trace.all(Sync) if each.role == "barrier")
    parted = [
        each for each in waits if code["instruction_block"].one(each.instruction) in code["group_divergent_block"]
    ]
    doubtful = barriers.doubtful(inquiry, parted)
    findings: list[tuple[str, Finding]] = []
    if "divergent-barrier" in checks:
        findings += [("divergent-barrier", each) for each in barriers.findings(inquiry, doubtful)]
    if "out-of-bounds" in checks:
        inquiry.prover.renew(SEARCH_STEPS)
        findings += [("out-of-bounds", each) for each in bounds.findings(inquiry)]
    if "race" in checks:
        inquiry.prover.renew(KERNEL_STEPS)
        races = Races(inquiry, conflicting, doubtful)
        findings += [("race", each) for each in races.findings.values()]
        rows.setdefault("answers.verdict", []).extend([(kernel, races.verdict)] if races.verdict else [])
        rows.setdefault("answers.open", []).extend((kernel, at, reason) for reason, at in races.unknown.items())
        numbers = (
            (kernel, each.instruction, *row) for each in races.findings.values() for row in _numbers(trace, each)
        )
        rows.setdefault("answers.witness", []).extend(numbers)
    yield from findings


def _numbers(trace: Trace, finding: Finding) -> Iterator[Row]:
    for thread, start in enumerate(finding.witness):
        for name in "size", "groups", "thread", "group":
            yield from ((thread, name, axis, number) for axis, number in enumerate(getattr(start, name)))
        for position, value in trace.code["argument"][trace.kernel]:
            numbers = {key: low for key, (low, _) in trace.bounds.items()}
            numbers |= {symbol.data: number for symbol, number in start.arguments.items()}
            yield from ((thread, "argument", position, number) for key, number in numbers.items() if key[1] == value)
