"""Findings as a compiler prints them, and the summary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from warplog import symbols
from warplog.cli.terminal import counted, printable
from warplog.corpus.status import DONE
from warplog.lint.findings import SEVERITIES, Finding, Outcome, Place, Unknown, kernels_by_check

_WIDTH = 140
_MARGIN = 6


def finding_lines(finding: Finding) -> Iterator[str]:
    place = finding.place
    lines = [f"{_where(finding.file, place)}: {finding.severity}: {finding.message} [{finding.check}]", *_quote(place)]
    for other, label in finding.related:
        lines += [f"{_where(finding.file, other)}: note: {label}", *_quote(other)]
    said = [f"in {symbols.short(place.function)} of {finding.file}"] if place.source else []
    files = {each.file for each in finding.copies} - {finding.file}
    functions = {each.function for each in finding.copies} - {place.function}
    if others := [
        counted(len(each), f"other {noun}") for each, noun in ((functions, "function"), (files, "file")) if each
    ]:
        said.append(f"and in {' and '.join(others)}")
    if not place.source and len(finding.copies) > 1:
        said.append(f"and {len(finding.copies) - 1:,} more like it in this function")
    if said:
        lines.append(f"{'':{_MARGIN}} = {', '.join(said)}")
    return map(printable, lines)


def unknown_lines(outcome: Outcome) -> Iterator[str]:
    for word, rows in ("unknown", outcome.unknowns), ("assumed", outcome.assumptions):
        for each in rows:
            place = each.place
            yield f"{_where(each.file, place) if place.instruction else each.file}: {each.said(word)}"


def summary_lines(outcome: Outcome, shown: Sequence[Finding], lists_unknown: bool) -> Iterator[str]:
    done = [each for each in outcome.files if each.status == DONE]
    if binaries := sum(each.format in ("built", "mir") for each in done):
        yield f"note: of {counted(binaries, 'file')} of machine code or machine IR, only spills can be checked"
    if any(not each.place.source and each.place.instruction for each in shown):
        yield "note: compile with -g, -gline-tables-only or nvcc's -lineinfo to get places in the source"
    if verdicts := Counter(verdict for _, _, verdict in outcome.verdicts):
        assuming = kernels_by_check(outcome.assumptions)["race"]
        proviso = f" ({assuming:,} of them only if each axis whose id it never reads has size 1)" * bool(assuming)
        yield (
            f"Races: {counted(verdicts['free'], 'kernel')} proved free{proviso}, {verdicts['race']:,} with a race, "
            f"{verdicts['unknown']:,} unknown"
        )
    if others := undecided(each for each in outcome.unknowns if each.check != "race"):
        yield f"Unknown: {others}"
    if (outcome.unknowns or outcome.assumptions) and not lists_unknown:
        yield "note: --show-unknown lists what is unknown or assumed"
    severities = Counter(each.severity for each in shown)
    parts = [", ".join(counted(severities[each], each) for each in SEVERITIES) + f" in {counted(len(done), 'file')}"]
    parts += [f"{amount:,} silenced by {means}" for means, amount in sorted(outcome.silenced.items()) if amount]
    if unchecked := len(outcome.files) - len(done):
        parts.append(f"{counted(unchecked, 'file')} could not be checked")
    yield "; ".join(parts)


def undecided(unknowns: Iterable[Unknown]) -> str:
    return ", ".join(f"{check} in {counted(amount, 'kernel')}" for check, amount in kernels_by_check(unknowns).items())


def _where(file: str, place: Place) -> str:
    return place.label if place.source else f"{file}: {place.label}"


def _quote(place: Place) -> Iterator[str]:
    if not place.code:
        return
    before = place.characters_before
    start = max(before - _WIDTH // 2, 0) if before > _WIDTH else 0
    code = place.code.replace("\t", " ")
    yield f"{place.line or '':>{_MARGIN}} | {code[start : start + _WIDTH]}"
    if place.column:
        yield f"{'':{_MARGIN}} | {' ' * len(printable(code[start:before]))}^"
