"""What `lint` says about each function of the page."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from warplog.lint.findings import SEVERITIES, Finding, Outcome, Place, folded
from warplog.views.explain.code import SourceLine
from warplog.views.report.details import Quoter, cut

_MAX_FINDINGS = 100
_MAX_REASONS = 3
_TITLES = {"divergent-barrier": "Divergent barriers", "out-of-bounds": "Overruns"}
_VERDICTS = {"free": "none, by proof", "race": "found", "unknown": "not known"}


class Findings:
    def __init__(self, outcome: Outcome, quoter: Quoter) -> None:
        self._quoter = quoter
        self._found: dict[tuple[str, str], list[Finding]] = {}
        for finding in outcome.findings:
            for copy in {each.function: each for each in reversed(finding.copies)}.values():
                own = replace(finding, place=replace(finding.place, function=copy.function, number=copy.instruction))
                self._found.setdefault((copy.file, copy.function), []).append(replace(own, copies=(copy,)))
        self._verdicts = {(file, kernel): verdict for file, kernel, verdict in outcome.verdicts}
        self._reasons: dict[tuple[str, str], dict[str, list[str]]] = {}
        for file, place, check, reason in (*outcome.unknowns, *outcome.assumptions):
            self._reasons.setdefault((file, place.function), {}).setdefault(check, []).append(reason)

    def of(self, file: str, functions: Collection[str]) -> dict[str, Any]:
        """Those of a function and of all that it calls, the worst first."""
        found = folded(each for function in functions for each in self._found.get((file, function), ()))
        found.sort(key=lambda each: each.rank)
        return {
            "severities": [sum(each.severity == severity for each in found) for severity in SEVERITIES],
            "findings": [
                {
                    "check": each.check,
                    "severity": each.severity,
                    "places": [self._place(*place) for place in ((each.place, each.message), *each.related)],
                }
                for each in found[:_MAX_FINDINGS]
            ],
        }

    def races(self, file: str, kernel: str) -> Iterator[tuple[str, str]]:
        """And the solver's other checks, where they are undecided."""
        reasons = {check: each[:_MAX_REASONS] for check, each in self._reasons.get((file, kernel), {}).items()}
        if verdict := self._verdicts.get((file, kernel)):
            start, between = (", if ", " and ") if verdict == "free" else (": ", "; ")
            said = between.join(reasons.pop("race", ()))
            yield "Races", _VERDICTS[verdict] + (said and start + said)
        for check, each in reasons.items():
            yield _TITLES[check], f"not known: {'; '.join(each)}"

    def _place(self, place: Place, words: str) -> dict[str, Any]:
        line = SourceLine(place.source, place.line)
        return {
            "function": place.function,
            "instruction": place.number,
            "source": str(line) if place.source else "",
            "label": replace(place, path=place.source).label,
            "words": words,
            "quote": self._quoter.kept(line, place.quote) if place.source else cut(place.code),
        }
