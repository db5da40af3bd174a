"""Findings that the user has seen: by a comment in the source, or in a baseline."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from warplog import symbols
from warplog.errors import RunError
from warplog.files import StrPath
from warplog.lint.findings import OF_KERNELS, Finding, Outcome, without_numbers
from warplog.rulebook.sheets import from_csv

_COMMENT = re.compile(
    r"(?://|#|/\*).*?\bwarplog:\s*ignore\b(?:\s*[\[(](?P<listed>[^\])]*)|(?: +(?P<bare>\w[\w, -]*))?)", re.IGNORECASE
)
_COLUMNS = ("file", "function", "check", "severity", "source", "line", "message", "code")
_ADVICE = "a baseline is what `warplog lint --format csv` or `--format json` prints"


def is_silenced(check: str, line: str, above: str) -> bool:
    """By a comment on its line, or by one that is alone on the line above."""
    for found in (_COMMENT.search(line), _COMMENT.match(above.lstrip())):
        if found:
            named = found["bare"] if found["listed"] is None else found["listed"]
            if named is None or check.lower() in re.split(r"[\s,]+", named.lower()):
                return True
    return False


class Mark(NamedTuple):
    """What stays of a finding when lines move, or when the project is built in another folder."""

    check: str
    severity: str
    file_name: str
    function: str
    code: str
    message: str

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Mark":
        is_whole = row["check"] in OF_KERNELS
        name = PureWindowsPath(row["source"] or row["file"]).name
        message = without_numbers(row["message"]).partition(";")[0] if is_whole else without_numbers(row["message"])
        code = "" if is_whole else row["code"]
        return cls(row["check"], row["severity"], name, symbols.short(row["function"]), code, message)

    @classmethod
    def of_finding(cls, finding: Finding, function: str) -> "Mark":
        return cls.of(vars(finding) | vars(finding.place) | {"function": function, "code": finding.place.quote})

    def fits(self, other: "Mark") -> bool:
        """Of two in one function. A message, which may hold a witness, counts only where there is no source text."""
        return self.code == other.code if self.code and other.code else self.message == other.message


class Baseline:
    def __init__(self, path: StrPath) -> None:
        self._rows: dict[tuple[str, ...], list[tuple[Mark, str]]] = {}
        for row in _rows(Path(path)):
            mark = Mark.of(row)
            self._rows.setdefault(mark[:4], []).append((mark, row["line"]))

    def silence(self, outcome: Outcome) -> None:
        """Each row silences one finding, so a second copy of an old bug is new. Lines that stayed are matched first."""
        left = {key: Counter(rows) for key, rows in self._rows.items()}

        def take(finding: Finding, line: str | None) -> bool:
            for function in dict.fromkeys(each.function for each in finding.copies):
                mark = Mark.of_finding(finding, function)
                for row, count in (rows := left.get(mark[:4], Counter())).items():
                    if count and line in (None, row[1]) and mark.fits(row[0]):
                        rows[row] -= 1
                        return True
            return False

        moved = [each for each in outcome.findings if not take(each, str(each.place.line))]
        new = [each for each in moved if not take(each, None)]
        outcome.silenced["the baseline"] += len(outcome.findings) - len(new)
        outcome.findings = new


def _rows(path: Path) -> list[dict[str, str]]:
    data = path.read_bytes()
    if not data.strip():
        raise RunError(f"{path}: the file is empty; {_ADVICE}")
    if data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"[", b"{")):
        try:
            rows = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise RunError(f"{path}: {error}") from None
        if not isinstance(rows, list) or not all(isinstance(row, dict) and set(_COLUMNS) <= set(row) for row in rows):
            raise RunError(f"{path}: this is no list of findings; {_ADVICE}")
        return [{name: "" if row[name] is None else str(row[name]) for name in _COLUMNS} for row in rows]
    table = from_csv(path).table
    table = table.rename_columns([name.lower() for name in table.column_names])
    if missing := [name for name in _COLUMNS if table.column_names.count(name) != 1]:
        raise RunError(f"{path}: it needs one column '{missing[0]}'; {_ADVICE}")
    # The quote is what keeps a spreadsheet from running a cell.
    return [{name: re.sub(r"^'(?=[-+=@])", "", row[name] or "") for name in _COLUMNS} for row in table.to_pylist()]
