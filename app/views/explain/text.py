"""An explanation as lines for the terminal."""

from __future__ import annotations

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from warplog.cli.terminal import counted, printable
from warplog.views.explain.code import Code
from warplog.views.explain.machine import MachineCode, Spill, spill_title
from warplog.views.explain.paths import Step, hosts, readers
from warplog.views.explain.peaks import ROLES, LiveValue, Peak, estimate, origin, remarks
from warplog.views.explain.standing import Standing

_TOP_SPILLS = 10
_TOP_ORIGINS = 5
_TEXT_WIDTH = 64
_MAX_CROSSED = 12
# Flags, alignments, metadata and memory operands say little at a glance.
_NOISE = re.compile(
    r",? (?:align \d+|![\w.]+ !\d+|debug-location !\d+|implicit \$(?:exec|mode))| #\d+| :: .*"
    r"|\b(?:renamable|killed|nofpexcept|nuw|nsw|inbounds|noundef|tail|contract|disjoint|nneg) "
)


def heading(code: Code, standing: Standing, remark: str) -> Iterator[str]:
    yield f"{'kernel' if code.is_kernel else 'function'} {code.label}  ({code.file}, {standing.target})"
    rows, estimated = list(map(list, standing.figures())), estimate(code)
    if estimated.registers:
        words = ", ".join(f"{count} {bank}" for bank, count in estimated.registers.items())
        rows.insert(len(rows) if standing.allocated else 0, ["Estimated registers", words])
    if build := code.listing.view.build:
        rows.insert(0, ["Triton build", build])
    yield from columns(rows)
    for words in (*standing.assumptions(), *remarks(code, estimated), *code.source_remarks(), remark):
        yield from [f"  {words}"] * bool(words)


def spill_lines(spills: Sequence[Spill], standing: Standing) -> Iterator[str]:
    yield ""
    yield f"  {spill_title(spills, standing)}"
    if not spills:
        return
    rows = [["stored", "reloaded", "of these in loops", "for the code at"]]
    for each in spills[:_TOP_SPILLS]:
        place = str(each.line or "no known line")
        rows.append([f"{each.stored:>6}", f"{each.reloaded:>8}", f"{each.in_loops:>17}", place, each.quote])
    yield from columns(rows, "    ")
    if rest := spills[_TOP_SPILLS:]:
        yield f"    and {sum(each.stored + each.reloaded for each in rest):,} more, for {counted(len(rest), 'line')}"


def basis(code: Code) -> str:
    return "in machine IR, before allocation" if isinstance(code, MachineCode) else "estimate"


def peak_lines(code: Code, peak: Peak, limit: int | None) -> Iterator[str]:
    yield ""
    figure = f"{counted(peak.registers, 'register')} ({basis(code)})"
    yield f"  {peak.bank.capitalize()} peak: {figure} at {peak_place(code, peak)}"
    if peak.instruction is not None:
        if quoted := code.quote(code.sources.get(peak.instruction)):
            yield f"      {quoted}"
        yield f"      {brief(code.text(peak.instruction), 110)}"
    loops = [_loop(code, header) for header in code.loops_around(peak.block)]
    shown = loops if len(loops) <= 4 else [*loops[:3], f"{len(loops) - 3} more"]
    yield f"    in loop {', inside '.join(shown)}" if loops else "    outside any loop"

    own = [each for each in peak.values if each.bank == peak.bank]
    yield ""
    yield "  Why they are live"
    by_role = {role: sum(each.registers for each in own if each.role == role) for role in ROLES}
    ranked = sorted(by_role.items(), key=lambda item: -item[1])
    yield from columns([[f"{count:>5}", role, ROLES[role]] for role, count in ranked if count])
    yield ""
    yield "  Where they come from"
    yield from columns(_origins(code, own))
    yield ""
    yield "  Values live there"
    values = peak.values[:limit]
    rows = [["value", "bank", "registers", "type", "role", "defined at", "kept alive by"]]
    rows += [_value_row(code, each) for each in values]
    yield from columns(rows, "    ")
    if len(values) < len(peak.values):
        yield f"    and {len(peak.values) - len(values):,} more; --function {shlex.quote(code.label)} lists them all"


def path_lines(code: Code, value: int, peak: Peak | None, path: Sequence[Step]) -> Iterator[str]:
    live = next((each for each in peak.values if each.value == value), None) if peak else None
    name = f"{code.value_name(value)} ({code.type_name(value)})"
    yield ""
    if peak and live:
        held = f"{counted(live.registers, f'{live.bank} register')} ({basis(code)})"
        yield f"  {name} fills {held} at the {peak.bank} peak. It is {live.role}: {ROLES[live.role]}."
    elif peak and (owners := hosts(code, peak, value)):
        yield f"  {name} takes no register of its own at the {peak.bank} peak: it lies in those of {', '.join(owners)}."
    else:
        yield f"  {name} is not live at the {f'{peak.bank} ' if peak else ''}peak."
    rows = []
    for event, group in groupby(path, key=lambda step: step.event):
        steps = list(group)
        if event == "through":
            names = [code.block_name(step.block) for step in steps]
            if len(names) > _MAX_CROSSED + 1:
                half = _MAX_CROSSED // 2
                names[half:-half] = [f"({len(names) - 2 * half:,} more)"]
            rows.append(["live through", " -> ".join(names)])
        else:
            rows += [_step_row(code, step) for step in steps]
    yield from columns(rows, "    ")
    others = [each for each in readers(code, value) if each != path[-1].instruction or path[-1].event != "read"]
    if path[-1].event != "read" and not others:
        yield "    Nothing reads it."
    elif others:
        yield "  Other reads"
        yield from columns([[_place(code, each), brief(code.text(each))] for each in others[:_MAX_CROSSED]], "    ")
        if len(others) > _MAX_CROSSED:
            yield f"    and {len(others) - _MAX_CROSSED:,} more"


def brief(text: str, width: int = _TEXT_WIDTH) -> str:
    text = _NOISE.sub("", text[:1000])
    return text if len(text) <= width else text[: width - 3] + "..."


def _step_row(code: Code, step: Step) -> list[str]:
    if step.event == "given":
        return ["given", f"at the start of {code.label}"]
    label = {"defined": "defined at", "peak": "live at the peak", "read": "read at"}[step.event]
    if step.instruction is None:
        return [label, code.block_name(step.block)]
    return [label, _place(code, step.instruction), brief(code.text(step.instruction))]


def _value_row(code: Code, live: LiveValue) -> list[str]:
    defined = "entry" if live.writer is None else _short_place(code, live.writer)
    kept = (
        "nothing" if live.reader is None else f"{_short_place(code, live.reader)}  {brief(code.text(live.reader), 48)}"
    )
    name, type_name = code.value_name(live.value), brief(code.type_name(live.value), 24)
    return [name, live.bank, f"{live.registers:>9}", type_name, live.role, defined, kept]


def _origins(code: Code, values: list[LiveValue]) -> list[list[str]]:
    groups: defaultdict[tuple[str, str], list[LiveValue]] = defaultdict(list)
    for each in values:
        source = origin(code, each)
        groups[source.place, source.text].append(each)
    totals = sorted(
        ((sum(each.registers for each in group), key) for key, group in groups.items()), key=lambda it: -it[0]
    )
    rows = [[f"{total:>5}", key[0], counted(len(groups[key]), "value"), key[1]] for total, key in totals[:_TOP_ORIGINS]]
    if rest := totals[_TOP_ORIGINS:]:
        rows.append([f"{sum(total for total, _ in rest):>5}", counted(len(rest), "other place")])
    return rows


def peak_place(code: Code, peak: Peak) -> str:
    if peak.instruction is None:
        return code.block_name(peak.block)
    at = peak.instruction
    located = [each for each in code.extents[peak.block] if each in code.sources]
    if located and at not in code.sources:
        return f"{code.position(at)}, near {code.sources[min(located, key=lambda each: abs(each - at))]}"
    return _place(code, at)


def _place(code: Code, instruction: int) -> str:
    line = code.sources.get(instruction)
    return f"{line} ({code.position(instruction)})" if line else code.position(instruction)


def _short_place(code: Code, instruction: int) -> str:
    line = code.sources.get(instruction)
    return str(line._replace(file=line.file.rpartition("/")[2])) if line else code.position(instruction)


def _loop(code: Code, header: int) -> str:
    line = code.loop_sources.get(header)
    return f"{code.block_name(header)} ({line})" if line else code.block_name(header)


def columns(rows: list[list[str]], indent: str = "  ") -> Iterator[str]:
    """A row's last cell widens no column."""
    rows = [list(map(printable, row)) for row in rows]
    widths: defaultdict[int, int] = defaultdict(int)
    for row in rows:
        for position, cell in enumerate(row[:-1]):
            widths[position] = max(widths[position], min(len(cell), _TEXT_WIDTH))
    for row in rows:
        yield (indent + "  ".join(cell.ljust(widths[position]) for position, cell in enumerate(row))).rstrip()
