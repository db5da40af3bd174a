"""What `lint` found, as records and as a table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow as pa

from warplog import symbols
from warplog.corpus.status import FileStatus

SEVERITIES = ("error", "warning", "note")
"""The worst first."""
# These are about a whole kernel, and only shown at its first line, which two kernels may have inlined.
OF_KERNELS = ("spill",)


@dataclass(frozen=True)
class Place:
    function: str
    instruction: str = ""
    source: str = ""
    """As in `source_line`. Empty without debug information."""
    line: int = 0
    column: int = 0
    """In bytes, from 1. 0 is unknown."""
    path: str = ""
    """Where the source was found, or else `source`."""
    code: str = ""
    """The source line, if it was found. Without debug information, the instruction's text."""
    number: int = -1
    """Of the instruction."""

    @property
    def label(self) -> str:
        if self.source:
            return f"{self.path}:{self.line}" + (f":{self.column}" if self.column else "")
        return symbols.short(self.function) + (f", {self.instruction}" if self.instruction else "")

    @property
    def quote(self) -> str:
        """The source line without its layout. An instruction's text has numbers that every edit changes."""
        return " ".join(self.code.split()) if self.source else ""

    @property
    def characters_before(self) -> int:
        before = max(self.column - 1, 0)
        return len(self.code.encode()[:before].decode(errors="ignore")) if self.code else before


class Copy(NamedTuple):
    file: str
    function: str
    instruction: int
    """-1 in a binary."""


@dataclass(frozen=True)
class Finding:
    file: str
    check: str
    severity: str
    message: str
    place: Place
    related: tuple[tuple[Place, str], ...]
    """Other places, each with its label."""
    copies: tuple[Copy, ...]
    """All that it stands for, itself included."""

    @property
    def rank(self) -> int:
        return SEVERITIES.index(self.severity)


class Unknown(NamedTuple):
    """What a check could not decide about a kernel, or had to assume."""

    file: str
    place: Place
    check: str
    reason: str

    def said(self, word: str) -> str:
        return f"{word}: {symbols.short(self.place.function)}: {self.reason} [{self.check}]"


@dataclass
class Outcome:
    files: list[FileStatus] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """One for each file and place."""
    silenced: Counter[str] = field(default_factory=Counter)
    """How many, by what silenced them."""
    verdicts: list[tuple[str, str, str]] = field(default_factory=list)
    """The file, the kernel and its `race_verdict`."""
    unknowns: list[Unknown] = field(default_factory=list)
    assumptions: list[Unknown] = field(default_factory=list)
    """Rows of `race_assumption`."""
    kernels: list[tuple[str, str]] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)
    uncompiled: list[dict[str, str]] = field(default_factory=list)
    """Rows of `allocation_problem`."""
    remarks: list[str] = field(default_factory=list)

    def add(self, other: Outcome) -> None:
        for name, part in vars(other).items():
            own = getattr(self, name)
            (own.extend if isinstance(own, list) else own.update)(part)

    def sort(self) -> None:
        """So that the order does not depend on the batches."""
        self.files.sort(key=lambda each: each.file)
        self.findings.sort(key=lambda each: (each.file, each.place.source, each.place.line, each.place.column))
        for each in self.unknowns, self.assumptions:
            each.sort(key=lambda row: (row.file, row.place.function, row.check, row.reason, row.place.number))
        self.uncompiled.sort(key=lambda each: each["file"])
        self.verdicts.sort()
        self.remarks = sorted(set(self.remarks))


def kernels_by_check(unknowns: Iterable[Unknown]) -> Counter[str]:
    return Counter(check for check, *_ in sorted({(each.check, each.file, each.place.function) for each in unknowns}))


def without_numbers(message: str) -> str:
    return re.sub(r"-?\d+", "N", message)


def merged(groups: Iterable[Sequence[Finding]]) -> list[Finding]:
    """The first of each group's worst findings speaks for it."""
    return [
        replace(min(group, key=lambda each: each.rank), copies=tuple(copy for each in group for copy in each.copies))
        for group in groups
    ]


def folded(findings: Iterable[Finding]) -> list[Finding]:
    """For people: one finding for all the builds of a source place, or for a function's like findings with none."""
    groups: dict[object, list[Finding]] = {}
    for each in findings:
        place = each.place
        if not place.source:
            key: object = (each.file, place.function, each.severity, without_numbers(each.message))
        else:
            # Until a source is found, another of the same name may be meant.
            owner = place.function if each.check in OF_KERNELS or not place.code else ""
            key = (place.path, place.line, place.column, owner)
        groups.setdefault((each.check, key), []).append(each)
    return merged(groups.values())


def as_table(findings: Iterable[Finding]) -> pa.Table:
    names = "file function check severity source line column message instruction code related".split()
    schema = pa.schema({name: pa.int64() if name in ("line", "column") else pa.string() for name in names})
    rows = [
        vars(each)
        | vars(each.place)
        | {
            "code": each.place.quote,
            "related": "; ".join(
                f"{replace(place, path=place.source).label}: {label}" for place, label in each.related
            ),
        }
        for each in findings
    ]
    return pa.Table.from_pylist(rows, schema)
