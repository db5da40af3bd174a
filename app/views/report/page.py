"""One self-contained web page for a run. It stays within a size, by leaving out the least pressing functions."""

import base64
import gzip
import hashlib
import html
import json
from dataclasses import dataclass, replace
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

import networkx as nx

from warplog.cli.terminal import counted
from warplog.engine import LimitError
from warplog.errors import RunError
from warplog.ir.vocabulary import BANKS
from warplog.lint.checks import Selection
from warplog.lint.collect import collect
from warplog.lint.findings import Outcome
from warplog.lint.silence import Baseline
from warplog.results.analysis import Analysis
from warplog.results.file_view import file_views
from warplog.views.explain.code import Code, Listing
from warplog.views.explain.machine import Backend, spill_title
from warplog.views.explain.peaks import ESTIMATE_RELATIONS, ROLES, estimate, remarks
from warplog.views.explain.standing import STANDING_RELATIONS, Standing
from warplog.views.report.details import DETAIL_RELATIONS, Quoter, details, setting_lines
from warplog.views.report.findings import Findings

MAX_BYTES = 28_000_000
MAX_LISTED = 50_000
_MAX_FAILURES = 100
_MAX_NAME = 300
_MAX_REMARKS = 6
_MAX_SPILLS = 10
_SCRIPTS = ("dom.js", "model.js", "table.js", "plot.js", "graph.js", "code.js", "values.js", "summary.js", "main.js")


class Page(NamedTuple):
    html: bytes
    functions: int
    omissions: list[str]
    source_notice: str


@dataclass
class _Entry:
    file: str
    function: int
    is_wanted: bool
    """A kernel, or the callee that sets a kernel's figure."""
    row: dict[str, Any]
    packed: str = ""

    @property
    def urgency(self) -> tuple[int, ...]:
        row = self.row
        return self.is_wanted, row["severities"][0], row["spilled"] or 0, row["allocated"] or row["vector"] or 0

    @property
    def expected_bytes(self) -> int:
        """Roughly. It only spares us from preparing code that will not fit."""
        return 1000 + 18 * int(self.row["instructions"])


def build_page(analysis: Analysis, title: str, selection: Selection, baseline: Baseline | None, quotes: bool) -> Page:
    omissions, quoter = [], Quoter(quotes)
    try:
        outcome = collect(analysis, selection, analysis.chosen_functions or ())
    except (LimitError, RunError) as error:
        # A run of an earlier release may lack facts that only the checks read.
        if isinstance(error, RunError) and analysis.corpus.is_current:
            raise
        outcome = None
        omissions.append(f"The page has no findings, since the checks could not finish: {error}.")
    if outcome and baseline:
        baseline.silence(outcome)
    findings = Findings(outcome or Outcome(), quoter)
    entries = sorted(_summaries(analysis, findings), key=lambda each: each.urgency, reverse=True)
    listed = entries[:MAX_LISTED]
    table = _pack([each.row for each in listed])
    _add_details(analysis, [each for each in listed if each.row["blocks"]], MAX_BYTES - len(table), quoter)

    if bare := [each for each in listed if each.row["blocks"] and not each.packed]:
        kernels = sum(each.row["kernel"] for each in bare)
        omissions.append(
            f"To keep the page small, the code of {counted(len(bare), 'function')} ({counted(kernels, 'kernel')} among "
            "them) is left out. Kernels go in first, by their errors, spills and registers, then the other "
            "functions of their files. A report with --file or --function shows any of them."
        )
    if len(entries) > len(listed):
        omissions.append(
            f"The table leaves out the {counted(len(entries) - len(listed), 'function')} with the fewest registers."
        )
    missing = [each for each in analysis.files if each.file not in analysis.done]
    causes = [each.complaint[:1000] if each.cause else f"{each.file}: not analyzed yet" for each in missing]
    sources = counted(len({line.file for line in quoter.lines}), "source file")
    notice = f"This page holds {counted(len(quoter.lines), 'line')} of {sources}; --no-source leaves them out."
    notice *= bool(quoter.lines)
    data = {
        "isChecked": outcome is not None,
        "sourceNotice": notice,
        "files": len(analysis.done),
        "omissions": omissions,
        "missing": len(missing),
        "causes": causes[:_MAX_FAILURES],
        "roles": ROLES,
        "table": table,
        "details": [each.packed for each in listed],
    }
    return Page(_render(title, data), len(listed), omissions, notice)


def _summaries(analysis: Analysis, findings: Findings) -> list[_Entry]:
    """Chosen functions come with all that they call."""
    entries, chosen = [], analysis.chosen_functions
    for view in file_views(analysis, (*STANDING_RELATIONS, *ESTIMATE_RELATIONS, "calls")):
        listing = Listing(view)
        blocks, instructions = listing.counts("block"), listing.counts("instruction")
        owners = {cause.owner for each in listing.kernels for cause in estimate(Code(listing, each)).causes.values()}
        calls: nx.DiGraph[Any] = nx.DiGraph()
        calls.add_nodes_from(range(len(listing.names)))
        calls.add_edges_from((caller, callee) for caller, callee in view.rows("calls"))
        roots = [function for function, name in enumerate(listing.names) if chosen is None or name in chosen]
        for function in sorted(each for layer in nx.bfs_layers(calls, roots) for each in layer):
            code = Code(listing, function)
            callees = sorted(nx.descendants(calls, function)) if code.is_kernel else []
            row = _row(code) | {"blocks": blocks[function], "instructions": instructions[function]}
            row |= findings.of(view.file, [listing.names[each] for each in (function, *callees)])
            row["figures"] += findings.races(view.file, code.name)
            entries.append(_Entry(view.file, function, code.is_kernel or function in owners, row))
    return entries


def _row(code: Code) -> dict[str, Any]:
    estimated, standing, names = estimate(code), Standing(code), code.listing.names
    occupancy = standing.occupancy if code.is_kernel else None
    return {
        "name": code.label[:_MAX_NAME],
        "symbol": code.name,
        "file": code.file,
        "build": code.listing.view.build,
        "kernel": code.is_kernel,
        "target": standing.target,
        **{bank: estimated.registers.get(bank) for bank in BANKS},
        "allocated": standing.allocated.get("vector"),
        "spilled": standing.spilled if standing.allocated and standing.knows_spills else None,
        "scratch": standing.allocated.get("scratch_bytes"),
        "basis": occupancy and standing.basis,
        "waves": occupancy and occupancy.waves,
        "limit": occupancy and (standing.limit_words or "wave slots"),
        "toNext": (occupancy and occupancy.to_next) or None,
        "figures": list(standing.figures()),
        "steps": list(dict(step[1:] for step in code.rows("waves.open_step")).items()) if occupancy else [],
        "causes": {bank: [names[cause.owner], cause.kind] for bank, cause in estimated.causes.items()},
        "notes": [note[:_MAX_NAME] for note in (*standing.assumptions(), *remarks(code, estimated))[:_MAX_REMARKS]],
    }


def _add_details(analysis: Analysis, entries: list[_Entry], room: int, quoter: Quoter) -> None:
    """`entries` come most pressing first. One that is too large does not keep smaller ones out."""
    candidates = entries
    if sum(each.expected_bytes for each in entries) > room:
        # Evaluating a whole library for the few of its functions that would fit is not worth the time.
        with_kernels = {each.file for each in entries if each.is_wanted}
        candidates = [each for each in entries if each.file in with_kernels] or entries
    chosen: dict[str, list[_Entry]] = {}
    expected = 0
    for each in candidates:
        if expected + each.expected_bytes <= room:
            expected += each.expected_bytes
            chosen.setdefault(each.file, []).append(each)
    if len(chosen) < len(analysis.done):
        analysis = replace(analysis, chosen_files=frozenset(chosen))
    for view in file_views(
        analysis, (*STANDING_RELATIONS, *ESTIMATE_RELATIONS, *DETAIL_RELATIONS, "effect", "load_pressure")
    ):
        listing = Listing(view)
        backend = Backend(
            analysis, view, {listing.names[each.function] for each in chosen[view.file]}, DETAIL_RELATIONS
        )
        for each in chosen[view.file]:
            each.packed = _pack(_shown(Code(listing, each.function), backend, quoter))
    for each in entries:
        if len(each.packed) + 3 > room:
            each.packed = ""
        room -= len(each.packed) + 3


def _shown(code: Code, backend: Backend, quoter: Quoter) -> dict[str, Any]:
    machine, standing = backend.code(code), Standing(code)
    spills = backend.spills(code, standing)
    return details(machine or code, quoter) | {
        "setting": None if machine else setting_lines(code),
        "isCompiled": bool(machine),
        "remark": " ".join([backend.remark(code, standing), *code.source_remarks()]),
        "spillTitle": None if spills is None else spill_title(spills, standing),
        "spills": [
            [*each[1:4], str(each.line or ""), quoter.kept(each.line, each.quote)]
            for each in (spills or [])[:_MAX_SPILLS]
        ],
    }


def _pack(data: Any) -> str:
    return base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()


def _render(title: str, data: dict[str, Any]) -> bytes:
    def asset(name: str) -> str:
        return (files("warplog.views.report") / name).read_text(encoding="utf-8")

    script = '"use strict";\n' + "\n".join(map(asset, _SCRIPTS))
    page = Template(asset("page.html")).substitute(
        title=html.escape(title),
        style=asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page.encode()
