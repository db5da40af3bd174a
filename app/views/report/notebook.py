"""What a notebook shows: a run's summary, and a function's pressure. Both are plain markup, with no script."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape

from warplog import symbols
from warplog.cli.terminal import counted, printable
from warplog.ir.vocabulary import BANKS
from warplog.results.analysis import Analysis
from warplog.results.opening import gaps
from warplog.views.explain.code import Code
from warplog.views.report.details import pressure_by_bank
from warplog.views.report.graphs import code_of

_HOTTEST = 10
_COLOURS = {"vector": "#1f66d0", "scalar": "#14855a", "predicate": "#9a4cc0"}
_WIDTH, _HEIGHT = 860, 260
_LEFT, _RIGHT, _TOP, _FLOOR = 40, 770, 48, 226


@dataclass(frozen=True)
class Plot:
    function: str
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def summary_html(analysis: Analysis) -> str:
    done = analysis.done.values()
    peaks: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for row in analysis.shipped("function_pressure").to_pylist():
        peaks[row["file"], row["function"]][row["bank"]] = row["peak"]
    formats = ", ".join(
        f"{count:,} {name}" for name, count in sorted(Counter(str(each.format) for each in done).items())
    )
    functions = sum(each.functions or 0 for each in done)
    totals = f"{counted(len(done), 'file')} ({formats or 'none'}), {counted(functions, 'function')}"
    hottest = sorted(peaks.items(), key=lambda item: -item[1]["vector"])[:_HOTTEST]
    rows = [_row("th", ["function", "file", *BANKS])]
    labels = symbols.labels(name for (_, name), _ in hottest)
    rows += [_row("td", [labels[name], file, *(str(banks[bank]) for bank in BANKS)]) for (file, name), banks in hottest]
    remarks = "".join(f"<p>{_text(each)}</p>" for each in gaps(analysis))
    return (
        f"<div><p><b>warplog run</b>: {_text(totals)}</p>{remarks}"
        f"<table><caption>The highest estimated peaks, in 32-bit registers</caption>{''.join(rows)}</table>"
        f"<p><code>run.relations</code> lists {counted(len(analysis.names()), 'relation')}; "
        "<code>run.pressure_plot(function)</code> draws a function.</p></div>"
    )


def pressure_plot(analysis: Analysis, function: str) -> Plot:
    code = code_of(analysis, function)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" viewBox="0 0 {_WIDTH} {_HEIGHT}"'
    )
    return Plot(code.name, f'{opening} font-family="sans-serif" font-size="11">{"".join(_shapes(code))}</svg>')


def _shapes(code: Code) -> Iterator[str]:
    pressure = pressure_by_bank(code)
    length, first = max(len(pressure["vector"]), 1), code.extents[min(code.extents)].start
    peaks = {bank: max(levels, default=0) for bank, levels in pressure.items()}
    top = 1.1 * max(4, *peaks.values())

    def x(line: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * min(line, length) / length, 1)

    def y(registers: int) -> float:
        return round(_FLOOR - (_FLOOR - _TOP) * registers / top, 1)

    yield f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>'
    yield _label(_LEFT, 17, f"{code.label[:70]}: estimated 32-bit registers at each instruction", "#1c2128", size=13)
    yield _label(_LEFT, _HEIGHT - 8, f"{counted(len(pressure['vector']), 'instruction')}; loops are shaded")
    for block, depth in code.rows("loop_depth"):
        if depth:
            left, right = x(code.extents[block].start - first), x(code.extents[block].stop - first)
            yield f'<path d="M{left} {_TOP}H{right}V{_FLOOR}H{left}Z" fill="#5b6b8c" opacity="{min(depth, 4) / 10}"/>'
    for registers in range(0, int(top) + 1, 1 << int(top / 5).bit_length()):
        yield f'<path d="M{_LEFT} {y(registers)}H{_RIGHT}" stroke="#dde1e6"/>'
        yield _label(_LEFT - 5, y(registers) + 4, str(registers), anchor="end")
    labelled = 0.0
    for _, waves, limit in code.rows("occupancy_step"):
        if limit <= top and y(limit) - labelled >= 11:
            labelled = y(limit)
            yield f'<path d="M{_LEFT} {labelled}H{_RIGHT}" stroke="#626b78" stroke-dasharray="4 4"/>'
            yield _label(_RIGHT + 4, labelled + 4, f"≤{limit}: {counted(waves, 'wave')}")
    stride = max(length // (_RIGHT - _LEFT), 1)
    for position, (bank, levels) in enumerate(pressure.items()):
        steps = "".join(f"V{y(max(levels[at : at + stride]))}H{x(at + stride)}" for at in range(0, len(levels), stride))
        yield f'<path class="{bank}" d="M{_LEFT} {_FLOOR}{steps}" fill="none" stroke="{_COLOURS[bank]}"/>'
        yield _label(_LEFT + 130 * position, 36, f"{bank}: peak {peaks[bank]}", _COLOURS[bank])


def _label(x: float, y: float, words: str, colour: str = "#626b78", anchor: str = "start", size: int = 11) -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" text-anchor="{anchor}" font-size="{size}">{_text(words)}</text>'


def _row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _text(words: str) -> str:
    return escape(printable(words))
