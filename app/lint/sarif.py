"""Findings as SARIF 2.1.0, which code scanning reads."""

import hashlib
import json
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from warplog import symbols
from warplog.corpus.status import DONE
from warplog.lint.checks import described_checks
from warplog.lint.findings import Finding, Outcome, Place, folded
from warplog.lint.silence import Mark

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

Json = dict[str, Any]


def sarif_text(outcome: Outcome) -> str:
    findings, descriptions = folded(outcome.findings), described_checks()
    checks = list(dict.fromkeys([*descriptions, *(each.check for each in findings)]))
    rules = [
        {"id": check, "shortDescription": _message(descriptions.get(check, check))}
        | {key: _message(descriptions[check]) for key in ("fullDescription", "help") if check in descriptions}
        for check in checks
    ]
    seen: Counter[str] = Counter()
    results = [_result(each, checks.index(each.check), seen) for each in findings]
    failures = [
        {"level": "error", "message": _message(each.complaint if each.cause else f"{each.file}: not analyzed yet")}
        for each in outcome.files
        if each.status != DONE
    ]
    doubts = [
        {
            "level": level,
            "message": _message(each.said(word)),
            "associatedRule": {"id": each.check, "index": checks.index(each.check)},
            "locations": [_location(each.file, each.place)],
        }
        for level, word, rows in (("warning", "unknown", outcome.unknowns), ("note", "assumed", outcome.assumptions))
        for each in rows
    ]
    run = {
        "tool": {"driver": {"name": "warplog", "version": version("warplog"), "rules": rules}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures + doubts}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(finding: Finding, rule: int, seen: Counter[str]) -> Json:
    mark = Mark.of_finding(finding, finding.place.function)
    digest = hashlib.sha256(ascii((*mark[:4], mark.code or mark.message)).encode()).hexdigest()[:16]
    seen[digest] += 1
    related = [
        {"id": number, "message": _message(label), **_location(finding.file, place)}
        for number, (place, label) in enumerate(finding.related, 1)
    ]
    return {
        "ruleId": finding.check,
        "ruleIndex": rule,
        "level": finding.severity,
        "message": _message(finding.message),
        "locations": [_location(finding.file, finding.place)],
        "relatedLocations": related,
        "analysisTarget": {"uri": _uri(finding.file)},
        "occurrenceCount": len(finding.copies),
        "partialFingerprints": {"warplog/v1": f"{digest}:{seen[digest]}"},
    }


def _location(file: str, place: Place) -> Json:
    physical: Json = {"artifactLocation": {"uri": _uri(place.path or file)}}
    if place.source:
        physical["region"] = {"startLine": place.line}
        if place.column:
            physical["region"]["startColumn"] = place.characters_before + 1
    function = {"name": symbols.short(place.function), "decoratedName": place.function, "kind": "function"}
    return {"physicalLocation": physical, "logicalLocations": [function]}


def _message(text: str) -> Json:
    """Brackets before a parenthesis would be a link."""
    return {"text": text.replace("](", "] (")}


def _uri(path: str) -> str:
    return Path(path).as_uri() if Path(path).is_absolute() else quote(Path(path).as_posix())
