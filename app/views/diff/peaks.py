"""What changed at the peaks of some functions, by role and by source line."""

import difflib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, NamedTuple

import pyarrow as pa

from warplog.cli.terminal import printable
from warplog.ir.vocabulary import BANKS
from warplog.results.analysis import Analysis
from warplog.views.explain.code import Code, SourceLine
from warplog.views.explain.explanation import Explanation, Subject
from warplog.views.explain.machine import MachineCode
from warplog.views.explain.peaks import ROLES, Peak, estimate, origin, peaks, remarks
from warplog.views.explain.text import basis, columns, peak_place

SIDES = ("BEFORE", "AFTER")
_MOST_INSERTED = 30
"""So many new lines may come before an edited one."""
_SCHEMA = pa.schema(
    dict.fromkeys(("file", "function", "bank", "peak_in", "role", "source_before", "source_after", "text"), pa.string())
    | dict.fromkeys(("before", "after", "change"), pa.int64())
)


class Place(NamedTuple):
    """Where some values come from: a line, as each side numbers it; or else just an operation, or the arguments."""

    before: SourceLine | None
    after: SourceLine | None
    text: str

    def __str__(self) -> str:
        if self.before and self.after and self.before.line != self.after.line:
            return f"{self.after} (was {self.before.line})"
        return str(self.after or (f"{self.before} (before)" if self.before else "no line"))


Registers = Counter[tuple[str, Place]]
"""By role and place."""


@dataclass
class Change:
    """Of one function."""

    subjects: tuple[Subject, Subject]

    def __post_init__(self) -> None:
        # Machine IR and the input count differently, so a side that lacks the first decides for both.
        is_alike = len({isinstance(each.shown, MachineCode) for each in self.subjects}) == 1
        self._codes = [each.shown if is_alike else each.code for each in self.subjects]
        self._peaks = list(map(peaks, self._codes))
        self._banks = [bank for bank in BANKS if any(bank in each for each in self._peaks)]
        self._places, self._by_number = _paired_lines(*self._codes)

    def _registers(self, bank: str) -> tuple[Registers, Registers]:
        found: tuple[Registers, Registers] = Counter(), Counter()
        for counts, code, own, places in zip(found, self._codes, self._peaks, self._places, strict=True):
            for value in own[bank].values if bank in own else ():
                if value.bank == bank:
                    source = origin(code, value)
                    place = places[source.line] if source.line else Place(None, None, source.text)
                    counts[value.role, place] += value.registers
        return found

    def rows(self) -> Iterator[tuple[Any, ...]]:
        code = self._codes[1]
        for bank in self._banks:
            shared = (
                self.subjects[1].code.file,
                code.name,
                bank,
                "compiled" if isinstance(code, MachineCode) else "input",
            )
            for (role, place), before, after in _compared(self._registers(bank), lambda key: key):
                lines = (line and str(line) for line in place[:2])
                yield *shared, role, *lines, place.text, before, after, after - before

    def lines(self, top: int) -> Iterator[str]:
        old, new = (each.code for each in self.subjects)
        yield f"{'kernel' if new.is_kernel else 'function'} {new.label}  ({old.file} -> {new.file})"
        said = [
            [*remarks(each.code, estimate(each.code)), *each.code.source_remarks(), each.remark]
            for each in self.subjects
        ]
        for words in filter(None, dict.fromkeys(said[0] + said[1])):
            sides = [name for name, own in zip(SIDES, said, strict=True) if words in own]
            yield f"  {words}" if len(sides) > 1 else f"  {sides[0]}: {words}"
        if not all(code.extents for code in self._codes):
            yield "  A side has no code, so there are no peaks to compare."
            return
        if lacking := [name for name, code in zip(SIDES, self._codes, strict=True) if not code.sources]:
            yield f"  There are no source lines in {' and '.join(lacking)}; compile with -g to have them."
        elif self._by_number:
            yield "  Lines are paired by number, since the source text of a side is not at hand."
        changed = [bank for bank in self._banks if len({frozenset(each.items()) for each in self._registers(bank)}) > 1]
        for bank in changed:
            yield from self._bank_lines(bank, top)
        if not changed:
            yield "  Nothing changed at the peaks."

    def _bank_lines(self, bank: str, top: int) -> Iterator[str]:
        found: list[Peak | None] = [each.get(bank) for each in self._peaks]
        before, after = (peak.registers if peak else 0 for peak in found)
        yield ""
        yield f"  {bank.capitalize()} peak: {before} -> {after} registers ({basis(self._codes[1])})"
        sites = zip(SIDES, self._codes, found, strict=True)
        yield from columns(
            [[side.lower(), f"at {peak_place(code, peak)}"] for side, code, peak in sites if peak], "    "
        )
        registers, heading = self._registers(bank), ["before", "after", "change"]
        roles = _compared(registers, lambda key: key[0])
        yield ""
        yield from columns(
            [[*heading, "role"], *([*_figures(*row), role, ROLES[role]] for role, *row in roles)], "    "
        )
        places = _compared(registers, lambda key: key[1])
        shown = [each for each in places if each[1] != each[2]][:top]
        rows = [[*_figures(*row), str(place), place.text] for place, *row in shown]
        if rest := places[len(shown) :]:
            rows.append([*_figures(*(sum(each[side] for each in rest) for side in (1, 2))), "elsewhere"])
        yield ""
        yield from columns([[*heading, "source"], *rows], "    ")


class PeakChanges:
    """Of the functions that both sides have chosen, and of the callees that set their estimates."""

    def __init__(self, before: Analysis, after: Analysis, partner: Mapping[str, str]) -> None:
        old, new = (_subjects(each) for each in (before, after))
        names = frozenset(name for _, name in (*old, *new))
        if any(names != each.chosen_functions for each in (before, after)):
            old, new = (_subjects(replace(each, chosen_functions=names)) for each in (before, after))
        old = {(partner[file], name): each for (file, name), each in old.items() if file in partner}
        self._changes = [Change((old[place], each)) for place, each in new.items() if place in old]

    def lines(self, top: int) -> Iterator[str]:
        for change in self._changes:
            yield from map(printable, ("", *change.lines(top)))

    def table(self) -> pa.Table:
        rows = (dict(zip(_SCHEMA.names, row, strict=True)) for change in self._changes for row in change.rows())
        return pa.Table.from_pylist(list(rows), _SCHEMA)


def _subjects(analysis: Analysis) -> dict[tuple[str, str], Subject]:
    return {(each.code.file, each.code.name): each for each in Explanation(analysis, None, None).subjects}


def _compared(registers: Iterable[Registers], group: Callable[[tuple[str, Place]], Any]) -> list[tuple[Any, int, int]]:
    """Each group with its registers before and after, the largest change first."""
    sums: dict[Any, list[int]] = {}
    for side, counts in enumerate(registers):
        for key, count in counts.items():
            sums.setdefault(group(key), [0, 0])[side] += count
    rows = ((key, before, after) for key, (before, after) in sums.items())
    return sorted(rows, key=lambda row: (-abs(row[2] - row[1]), -row[2], str(row[0])))


def _figures(before: int, after: int) -> list[str]:
    return [f"{before:>6}", f"{after:>5}", f"{after - before:>+6}" if before != after else f"{0:>6}"]


def _alike(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of the lines that are the same, or were edited."""
    for _, start, end, other, other_end in difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if end - start == other_end - other:
            yield from zip(range(start, end), range(other, other_end), strict=True)
            continue
        for at in range(start, end):
            near = theirs[other : min(other_end, other + _MOST_INSERTED)]
            for text in difflib.get_close_matches(ours[at], near, n=1, cutoff=0.5):
                yield at, (other := other + near.index(text))
                other += 1


def _paired_lines(old: Code, new: Code) -> tuple[list[dict[SourceLine, Place]], bool]:
    """The place of each line of each side. Edits move lines, so they go by their text; and whether some could not."""
    files: list[dict[str, list[SourceLine]]] = [{}, {}]
    for own, code in zip(files, (old, new), strict=True):
        for line in sorted(set(code.sources.values())):
            own.setdefault(PurePath(line.file).name, []).append(line)
    gone, come = files[0].keys() - files[1].keys(), files[1].keys() - files[0].keys()
    if len(gone) == len(come) == 1:  # As `v1.cl` and `v2.cl`.
        files[0][come.pop()] = files[0].pop(gone.pop())
    pairs: dict[SourceLine, SourceLine] = {}
    by_number = False
    for name in files[0].keys() & files[1].keys():
        ours, theirs = files[0][name], files[1][name]
        texts = [old.quote(line) for line in ours], [new.quote(line) for line in theirs]
        if None in texts[0] + texts[1]:
            numbered, by_number = {line.line: line for line in theirs}, True
            pairs |= {line: numbered[line.line] for line in ours if line.line in numbered}
            continue
        pairs |= {ours[one]: theirs[other] for one, other in _alike(*(list(map(str, each)) for each in texts))}
    after = {line: Place(None, line, new.quote(line) or "") for line in new.sources.values()}
    after |= {line: after[line]._replace(before=earlier) for earlier, line in pairs.items()}
    before = {
        line: after[pairs[line]] if line in pairs else Place(line, None, old.quote(line) or "")
        for line in old.sources.values()
    }
    return [before, after], by_number
