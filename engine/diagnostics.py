"""Mistakes at a place in a rule file, and how they are shown."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from warplog.engine.errors import EngineError, printable
from warplog.engine.source import Location

OVERFLOW = "signed overflow"
POWER_OVERFLOW = "overflow in a power, whose result must fit a word and be exact as a float"

_SHOWN_WIDTH = 160


@dataclass(frozen=True)
class Diagnostic:
    location: Location
    message: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return printable(f"{self.location}: {self.severity}: {self.message}") + _excerpt(self.location)


def in_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(sorted(diagnostics, key=lambda d: (d.location.file, d.location.line, d.location.column)))


def _excerpt(location: Location) -> str:
    start = max(0, location.column - _SHOWN_WIDTH + 20)
    line = printable(location.line_text[start : start + _SHOWN_WIDTH])
    return f"\n    {line}\n    {' ' * (location.column - 1 - start)}^"


def in_rule(reason: str, location: Location) -> str:
    """The message for an operation that has no result."""
    return printable(f"{reason}, in the rule at {location}") + _excerpt(location)


class RuleError(EngineError):
    """Mistakes in rule files: all that were found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class UnsupportedError(RuleError):
    """Valid Soufflé that the embedded engine refuses."""


class Report:
    """Collects diagnostics. A component's mistake is listed once, however often it is instantiated."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self.error_count = 0

    def error(self, location: Location, message: str) -> None:
        self._found[Diagnostic(location, message)] = None
        self.error_count += 1

    def recover(self) -> None:
        """The errors so far are kept, but do not stop the check from going on to find others."""
        self.error_count = 0

    def warn(self, location: Location, message: str) -> None:
        self._found[Diagnostic(location, message, "warning")] = None

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return in_order(self._found)

    def raise_errors(self, recovered_too: bool = False) -> None:
        errors = [diagnostic for diagnostic in self.diagnostics() if diagnostic.severity == "error"]
        if self.error_count or (recovered_too and errors):
            raise RuleError(errors)  # Most warnings beside an error only follow from it.
