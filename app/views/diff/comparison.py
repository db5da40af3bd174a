"""What changed between two sides, function by function, and what a gate makes of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from warplog import symbols
from warplog.cli.summary import warnings_about
from warplog.corpus.base import MemoryCorpus
from warplog.corpus.status import DONE, FileStatus
from warplog.errors import RunError, unknown
from warplog.files import FileNames
from warplog.results.analysis import Analysis
from warplog.views.diff.baseline import Allowance, Baseline, as_in
from warplog.views.diff.pairing import ambiguous_files, pair_files, without_nested
from warplog.views.diff.sides import (
    ESTIMATES,
    MEASURES,
    OCCUPANCY,
    OF_KERNELS,
    RESOURCES,
    Figures,
    Place,
    side_of,
)

HELPED, HURT, SAME, ADDED, REMOVED, FAILED = "helped", "hurt", "same", "added", "removed", "failed"
AMBIGUOUS, UNCHECKED = "ambiguous", "unchecked"


class Row(NamedTuple):
    file: str
    """As the later side names it."""
    function: str
    measure: str
    before: float | None
    after: float | None
    verdict: str


class Comparison:
    """With no `measures`, those of a baseline are compared, or else all the shipped ones that a function has twice."""

    def __init__(
        self,
        before: Analysis | Baseline,
        after: Analysis | Baseline,
        measures: Sequence[str] = (),
        files: Sequence[str] = (),
        functions: Sequence[str] = (),
    ) -> None:
        """`files` and `functions` choose among the pairs, and change none."""
        baselines = [each for each in (before, after) if isinstance(each, Baseline)]
        self.measures = list(dict.fromkeys(measures or (baselines[0].measures if baselines else MEASURES)))
        self._is_chosen = bool(measures)
        self._may_compile = isinstance(after, Baseline) or after.corpus.measures
        compared = compared_files(before, after)
        old_files, new_files = (
            as_in(baselines[0], own) if baselines and isinstance(each, Analysis) else own
            for each, own in zip((before, after), compared, strict=True)
        )
        self.partner = partner = pair_files(old_files, new_files)
        if files or functions:
            if isinstance(before, Baseline) or isinstance(after, Baseline):
                raise RunError("a baseline holds no code, so it is compared as a whole; name no file or function")
            before, after = self.chosen = _chosen((before, after), compared, partner, files, functions)
            compared = before.files, after.files
        old, new = (
            each.side if isinstance(each, Baseline) else side_of(each, own, self.measures)
            for each, own in zip((before, after), compared, strict=True)
        )
        self._old = {(partner.get(file, file), name): each for (file, name), each in old.functions.items()}
        self._new, self._assumed = new.functions, new.assumed
        if isinstance(before, Baseline):  # It leaves out the helpers of kernels, so those are not new.
            self._new = {place: each for place, each in self._new.items() if each.is_kernel or place in self._old}
        allowances = before.allowances if isinstance(before, Baseline) else {}
        self._allowances = {(partner.get(file, file), name): each for (file, name), each in allowances.items()}
        unfinished = {partner.get(each.file, each.file) for each in old.files if each.status != DONE}
        unfinished |= {each.file for each in new.files if each.status != DONE}
        self._verdicts = dict.fromkeys(ambiguous_files(old_files, new_files, partner), AMBIGUOUS)
        self._verdicts |= dict.fromkeys(unfinished, FAILED)
        places = {*self._old, *self._new}
        silent = (unfinished | ({each.file for each in old.files} - partner.keys())) - {file for file, _ in places}
        self.rows = [row for place in sorted(places | {(file, "") for file in silent}) for row in self._rows_of(place)]

    def _rows_of(self, place: Place) -> Iterator[Row]:
        old, new = self._old.get(place), self._new.get(place)
        amounts = {name: [each.amounts.get(name) if each else None for each in (old, new)] for name in self.measures}
        if not (old and new):
            verdict = self._verdicts.get(place[0], ADDED if new else REMOVED)
            known = [name for name, pair in amounts.items() if pair != [None, None]]
            yield from (
                Row(*place, name, amounts[name][0], amounts[name][1], verdict) for name in known or self.measures
            )
            return
        for name, (before, after) in amounts.items():
            # An estimated occupancy and an allocated one say nothing about each other.
            if before is not None and after is not None and (name != OCCUPANCY or bool(old.source) == bool(new.source)):
                worse = _worsening(name, before, after)
                yield Row(*place, name, before, after, HURT if worse > 0 else HELPED if worse else SAME)
            elif self._is_owed(name, old, new):
                yield Row(*place, name, before, after, UNCHECKED)

    def _is_owed(self, measure: str, old: Figures, new: Figures) -> bool:
        """Whether a gate must have this comparison: it was asked for, or it could be made before."""
        if self._is_chosen and measure not in MEASURES:
            return measure in old.amounts or measure in new.amounts
        if self._is_chosen:
            return measure in ESTIMATES or old.is_kernel or new.is_kernel
        if measure not in old.amounts:
            return False
        if measure in ESTIMATES:  # A binary has none, and then its own figures must be what is compared.
            return not (old.source and new.source)
        if measure in OF_KERNELS:
            return self._may_compile and (bool(old.source) or measure not in new.amounts)
        return True

    def frame(self) -> pd.DataFrame:
        has_floats = any(isinstance(each, float) for row in self.rows for each in (row.before, row.after))
        types = dict.fromkeys(Row._fields, "str") | dict.fromkeys(
            ("before", "after"), "Float64" if has_floats else "Int64"
        )
        rows = pd.DataFrame(self.rows, columns=Row._fields, dtype=object).astype(types)
        change = (rows["after"] - rows["before"]).mask(rows["verdict"] == UNCHECKED)
        percent = 100 * change.astype(float) / rows["before"].astype(float).abs()
        rows.insert(5, "change", change)
        rows.insert(6, "percent", percent.mask(change.fillna(1) == 0, 0.0))
        return rows

    def warnings(self) -> list[str]:
        """What was not checked, or only on an assumption."""
        found: list[dict[str, Any]] = []
        for place in sorted(self._old.keys() & self._new.keys()) if set(self.measures) & {*OF_KERNELS} else ():
            old, new = self._old[place], self._new[place]
            if not (old.is_kernel or new.is_kernel) or (old.source and old.source == new.source):
                continue
            if old.source and new.source:
                reason = f"BEFORE's allocation is from {old.source}, and AFTER's from {new.source}"
            elif old.source or new.source:
                side, lack = ("AFTER", new.lack) if old.source else ("BEFORE", old.lack)
                reason = f"allocated registers, scratch and occupancy were not checked, since in {side} {lack}"
            else:
                also = ", and occupancy is estimated" * (OCCUPANCY in new.amounts)
                reason = f"allocated registers and scratch were not checked{also}, since {new.lack}"
            found.append({"file": place[0], "function": place[1], "reason": reason})
        return [
            *warnings_about(found),
            *warnings_about(row for row in self._assumed if "no processor" not in row["reason"]),
        ]

    def problems(self, threshold: Allowance) -> list[str]:
        """What fails a gate."""
        labels = symbols.labels(row.function for row in self.rows)
        had_results = {row.file for row in self.rows if row.before is not None}
        still_there = {file for file, _ in self._new}
        found = []
        for file, function, measure, before, after, verdict in self.rows:
            place = f"{file}: {labels[function]}"
            own = self._allowances.get((file, function), {}).get(measure)
            allowed = own or threshold
            limit = f"{'its allowance of ' * bool(own)}{allowed.text}"
            if verdict == FAILED:
                lost = "it had results before, and has none now"
                found.append(f"{file}: {lost if file in had_results else 'it has no results on one side or on both'}")
            elif verdict == AMBIGUOUS:
                advice = "start from empty caches, or name two builds"
                found.append(f"{file}: its partner is ambiguous, so it was not compared; {advice}")
            elif verdict == REMOVED:
                found.append(f"{place if file in still_there else file}: AFTER has nothing to compare it with")
            elif verdict == UNCHECKED and allowed.text != "any":
                found.append(f"{place}: {measure} could not be compared: {self._why_not((file, function), measure)}")
            elif verdict == ADDED and measure == "scratch" and after and _exceeds(after, 0, allowed):
                found.append(f"{place}: this new kernel has {after} bytes of scratch, which is more than {limit}")
            elif verdict == HURT and before is not None and after is not None:
                verb = "grew" if after > before else "fell"
                if _exceeds(_worsening(measure, before, after), before, allowed):
                    found.append(f"{place}: {measure} {verb} from {before} to {after}, by more than {limit}")
        found += self._likely_spills(threshold)
        if not any(row.verdict in (HELPED, HURT, SAME, UNCHECKED) for row in self.rows):
            what = "measure" if self._old.keys() & self._new.keys() else "function"
            found.append(f"the two sides have no {what} in common, so nothing was checked")
        elif not found and not any(row.verdict in (HELPED, HURT, SAME) for row in self.rows):
            found.append("no figure could be compared, so nothing was checked")
        return list(dict.fromkeys(found))

    def _likely_spills(self, threshold: Allowance) -> Iterator[str]:
        """A tighter bound makes a kernel spill, while its estimate stays the same and its occupancy rises."""
        for place in sorted(self._old.keys() & self._new.keys()):
            before, after = self._old[place].estimated_spills, self._new[place].estimated_spills
            if before is not None and after is not None and _exceeds(after - before, before, threshold):
                yield (
                    f"{place[0]}: {symbols.short(place[1])}: by the estimate, its spilled registers grew from {before} "
                    f"to {after}; scratch could not be measured, since {self._new[place].lack}"
                )

    def _why_not(self, place: Place, measure: str) -> str:
        sides = {"AFTER": self._new[place], "BEFORE": self._old[place]}
        lacking = [name for name, each in sides.items() if measure not in each.amounts]
        if measure in RESOURCES or not lacking:
            for name in (name for name, each in sides.items() if not each.source and each.lack):
                return f"{name} has no allocation, since {sides[name].lack}"
        return f"{' and '.join(lacking)} {'have' if len(lacking) > 1 else 'has'} no such figure"


def _worsening(measure: str, before: float, after: float) -> float:
    return before - after if measure == OCCUPANCY else after - before


def _exceeds(worsening: float, before: float, allowed: Allowance) -> bool:
    return 100 * worsening > allowed.amount * abs(before) if allowed.is_share else worsening > allowed.amount


def _chosen(
    sides: Sequence[Analysis],
    compared: Sequence[Sequence[FileStatus]],
    partner: Mapping[str, str],
    files: Sequence[str],
    functions: Sequence[str],
) -> tuple[Analysis, Analysis]:
    """A file may be named as either side names it."""
    old, new = ({each.file for each in own} for own in compared)
    if files:
        named = set()
        for pattern in files:
            if not (found := [name for own in (old, new) for name in FileNames(sorted(own)).matching(pattern)]):
                raise unknown("file", pattern, old | new)
            named.update(found)
        named |= {name for pair in partner.items() if not named.isdisjoint(pair) for name in pair}
        old, new = old & named, new & named
    chosen = []
    for name, side, own in zip(("BEFORE", "AFTER"), sides, (old, new), strict=True):
        try:
            chosen.append(replace(side, chosen_files=frozenset(own)).filtered(functions=functions))
        except RunError as error:
            raise RunError(f"in {name}: {error}") from None
    return chosen[0], chosen[1]


def compared_files(before: Analysis | Baseline, after: Analysis | Baseline) -> Sequence[Sequence[FileStatus]]:
    if isinstance(before, Baseline) or isinstance(after, Baseline):
        return before.files, after.files
    old, new = without_nested(before.files, after.files), without_nested(after.files, before.files)
    # A stored run of a folder that holds nothing but the other's may well be the same files at another time.
    is_fresh = isinstance(before.corpus, MemoryCorpus) and isinstance(after.corpus, MemoryCorpus)
    return (old, new) if is_fresh or (old and new) else (before.files, after.files)


def totals(rows: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """A row for each measure, over the functions that both sides have."""
    common = rows[rows["verdict"].isin([HELPED, HURT, SAME])]
    lines = []
    for measure in measures:
        if len(these := common[common["measure"] == measure]):
            before, after = these["before"].sum().item(), these["after"].sum().item()
            counts = {verdict: int((these["verdict"] == verdict).sum()) for verdict in (HELPED, HURT, SAME)}
            lines.append((measure, before, after, percent_text(before, after), *counts.values()))
    return pd.DataFrame(lines, columns=["measure", "before", "after", "change", HELPED, HURT, SAME])


def percent_text(before: float, after: float) -> str:
    return "0%" if before == after else f"{(after - before) / abs(before):+.2%}" if before else "from 0"
