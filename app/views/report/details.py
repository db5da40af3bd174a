"""All that the page shows of one function. Blocks, instructions and values are counted from the function's first."""

import re
from collections import defaultdict
from operator import itemgetter
from typing import Any

from warplog.ir.vocabulary import BANKS
from warplog.views.explain.code import Code, SourceLine
from warplog.views.explain.peaks import PEAK_RELATIONS, estimate, peaks
from warplog.views.report.layout import drawing_order

DETAIL_RELATIONS = (
    *PEAK_RELATIONS,
    *("instruction_pressure", "block_pressure", "loop_pressure", "region_pressure", "region_live_out"),
    *("peaks.filled", "divergent_branch"),
)
MAX_TEXT = 240
_MAX_LIVE_OUTS = 12
_METADATA = re.compile(r", (?:![\w.]+|debug-location) ![0-9]+")


class Quoter:
    """All source text passes through here, so that the page can say what it holds."""

    def __init__(self, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self.lines: set[SourceLine] = set()

    def kept(self, line: SourceLine | None, text: str | None) -> str:
        if not (self._is_wanted and line and text):
            return ""
        self.lines.add(line)
        return text.strip()[:MAX_TEXT]


def details(code: Code, quoter: Quoter) -> dict[str, Any]:
    first_block = min(code.extents)
    lines = range(code.extents[first_block].start, code.extents[max(code.extents)].stop)
    sources = {line: number for number, line in enumerate(dict.fromkeys(code.sources.values()))}
    values, numbers = _values(code, lines.start)
    return {
        "first": lines.start,
        "text": [cut(code.text(each)) for each in lines],
        "source": [sources.get(code.sources.get(each), -1) for each in lines] if sources else None,  # type: ignore[arg-type]
        "sources": list(map(str, sources)),
        "quotes": [quoter.kept(line, code.listing.quotes.whole_line(*line)) for line in sources],
        "pressure": pressure_by_bank(code),
        "blocks": _blocks(code, first_block, lines.start),
        "order": [block - first_block for block in drawing_order(code)],
        "loops": _loops(code, first_block),
        "regions": _regions(code, first_block),
        "values": values,
        "peaks": {
            bank: {
                "registers": peak.registers,
                "line": min(
                    code.extents[peak.block].start if peak.instruction is None else peak.instruction, lines.stop - 1
                )
                - lines.start,
                "values": [
                    [numbers[each.value], each.role, *(_from(lines.start, at) for at in (each.writer, each.reader))]
                    for each in peak.values
                    if each.bank == bank
                ],
            }
            for bank, peak in peaks(code).items()
        },
    }


def setting_lines(code: Code) -> dict[str, Any] | None:
    """Where the vector estimate is set by more than the values that are live: a block's loads or its temporaries."""
    cause = estimate(code).causes["vector"]
    if cause.owner != code.function or cause.kind not in ("loads", "temporaries"):
        return None
    first, extent = code.extents[min(code.extents)].start, code.extents[cause.block]
    is_early = code.pairs("load_pressure").get(cause.block, 0) > _vector_peaks(code, "block_pressure")[cause.block]
    loads = [each - first for each, name in code.rows("effect") if is_early and name == "reads" and each in extent]
    return {"block": cause.block - min(code.extents), "loads": loads, "hasTemporaries": cause.kind == "temporaries"}


def pressure_by_bank(code: Code) -> dict[str, list[int]]:
    """At each instruction, in the order of the text."""
    found: dict[str, list[int]] = {bank: [] for bank in BANKS}
    for _, bank, registers in code.rows("instruction_pressure"):
        found[bank].append(registers)
    return found


def cut(text: str) -> str:
    text = _METADATA.sub("", text)
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 1] + "…"


def _from(first: int, number: int | None) -> int:
    return -1 if number is None else number - first


def _vector_peaks(code: Code, relation: str) -> dict[int, int]:
    return {place: peak for place, bank, peak in code.rows(relation) if bank == "vector"}


def _blocks(code: Code, first_block: int, first_line: int) -> dict[str, list[Any]]:
    peak, divergent = _vector_peaks(code, "block_pressure"), {block for (block,) in code.rows("divergent_branch")}
    return {
        "name": list(map(code.block_name, code.extents)),
        "first": [extent.start - first_line for extent in code.extents.values()],
        "phis": [code.bodies[block] - extent.start for block, extent in code.extents.items()],
        "successors": [[each - first_block for each in targets] for targets in code.successors.values()],
        "loop": [_from(first_block, code.pairs("innermost_loop").get(block)) for block in code.extents],
        "peak": [peak[block] for block in code.extents],
        "divergent": [int(block in divergent) for block in code.extents],
    }


def _loops(code: Code, first_block: int) -> list[dict[str, Any]]:
    return [
        {
            "header": header - first_block,
            "parent": _from(first_block, code.pairs("loop_parent").get(header)),
            "source": str(code.loop_sources.get(header, "")),
            "peak": peak,
        }
        for header, peak in _vector_peaks(code, "loop_pressure").items()
    ]


def _regions(code: Code, first_block: int) -> list[dict[str, Any]]:
    """Parents come first, and the root is left out. A region lists only the blocks that no smaller one has."""
    peak, parents = _vector_peaks(code, "region_pressure"), code.pairs("region_parent")
    numbers = {region: number for number, region in enumerate(sorted(parents))}
    innermost = {block: region for region, block in code.rows("region_contains")}
    own: defaultdict[int, list[int]] = defaultdict(list)
    for block, region in innermost.items():
        own[region].append(block - first_block)
    live_out: defaultdict[int, list[int]] = defaultdict(list)
    for region, value in code.rows("region_live_out"):
        live_out[region].append(value)
    return [
        {
            "entry": entry - first_block,
            "exit": exit_block - first_block,
            "parent": numbers.get(parents[region], -1),
            "blocks": own[region],
            "peak": peak[region],
            "liveOut": list(map(code.value_name, live_out[region][:_MAX_LIVE_OUTS])),
            "moreLiveOut": max(len(live_out[region]) - _MAX_LIVE_OUTS, 0),
        }
        for region, entry, exit_block in code.rows("region")
        if region in parents
    ]


def _values(code: Code, first_line: int) -> tuple[dict[str, list[Any]], dict[int, int]]:
    """Those that ever fill a register. `ranges` holds triples: a start, a length in points, and registers."""
    spans: defaultdict[tuple[int, int, int], list[list[int]]] = defaultdict(list)
    banks: dict[int, int] = {}
    for block, bank, value, part, start, stop, registers in sorted(code.rows("peaks.filled"), key=itemgetter(2, 4)):
        # A range that leaves its block takes one more point, which on the page is the next block's first.
        stop = min(stop, 2 * code.extents[block].stop)
        banks[value], found = BANKS.index(bank), spans[value, part, registers]
        if found and found[-1][1] == start:
            found[-1][1] = stop
        elif start < stop:
            found.append([start, stop])
    ranges: defaultdict[int, defaultdict[tuple[int, int], int]] = defaultdict(lambda: defaultdict(int))
    for (value, _, registers), found in spans.items():
        for start, stop in found:
            ranges[value][start - 2 * first_line, stop - start] += registers
    touched: dict[str, dict[int, dict[int, None]]] = {
        name: {value: {} for value in banks} for name in ("def", "operand")
    }
    for relation, lines in touched.items():
        for instruction, *_, value in code.rows(relation):
            if value in lines:
                lines[value][instruction - first_line] = None
    columns: dict[str, list[Any]] = {
        "name": list(map(code.value_name, banks)),
        "type": [cut(code.type_name(value)) for value in banks],
        "bank": list(banks.values()),
        "ranges": [[number for span, count in ranges[value].items() for number in (*span, count)] for value in banks],
        "writers": list(map(list, touched["def"].values())),
        "readers": list(map(list, touched["operand"].values())),
    }
    _make_relative(columns)
    return columns, {value: number for number, value in enumerate(banks)}


def _make_relative(columns: dict[str, list[Any]]) -> None:
    """Small numbers compress far better: lines count from the value's `base`, and each base from the one before."""
    previous = 0
    columns["base"] = []
    for ranges, writers, readers in zip(columns["ranges"], columns["writers"], columns["readers"], strict=True):
        base = writers[0] if writers else previous
        columns["base"].append(base - previous)
        ranges[::3] = [start - 2 * base for start in ranges[::3]]
        writers[:] = [line - base for line in writers]
        readers[:] = [line - base for line in readers]
        previous = base
