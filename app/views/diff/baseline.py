"""A side of a comparison as a small CSV file, with allowances that people add to it."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from warplog.cli.terminal import csv_text
from warplog.corpus.builds import Build, builds_among, grouped, varying
from warplog.corpus.status import DONE, FileStatus
from warplog.errors import RunError
from warplog.files import StrPath, check_outputs, write_whole
from warplog.results.analysis import Analysis
from warplog.rulebook.sheets import from_csv
from warplog.views.diff.pairing import pair_files
from warplog.views.diff.sides import MEASURES, OF_KERNELS, Figures, Place, Side, side_of

_ESTIMATED = "estimated"
_WHOLE, _FLOAT = re.compile(r"(-?\d{1,18})?"), re.compile(r"-?\d{1,18}(\.\d+)?([eE][-+]?\d{1,2})?")
_USUAL = [*OF_KERNELS, "vector"]
_REMARKS = ("allow", "note")
_NO_MEASURES = ("file", "function", "build", "source", *_REMARKS)
_CONFIGURATION = ("num_warps", "num_stages", "num_ctas", "blocks", "arguments", "triton_version")


class Allowance(NamedTuple):
    """How much worse a measure may get."""

    amount: float
    is_share: bool
    text: str

    @classmethod
    def of(cls, text: str) -> "Allowance | None":
        found = re.fullmatch(r"(\d+(?:\.\d+)?)(%?)", text)
        return cls(float(found[1]), bool(found[2]), text) if found else None


_ANY = Allowance(float("inf"), False, "any")


@dataclass
class Baseline:
    side: Side
    measures: list[str]
    settings: Collection[str] = ()
    """Those that it has of its Triton builds."""
    allowances: dict[Place, dict[str, Allowance]] = field(default_factory=dict)
    remarks: dict[Place, dict[str, str]] = field(default_factory=dict)

    @property
    def files(self) -> Sequence[FileStatus]:
        return self.side.files


def is_baseline(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".csv") and not os.path.isdir(path)


def read_baseline(path: StrPath) -> Baseline:
    sheet = from_csv(Path(path))
    table = sheet.table.rename_columns([_column_name(name) for name in sheet.table.column_names])
    names = table.column_names
    if not {"file", "function", "source"} <= set(names) or len(set(names)) < len(names):
        raise RunError(f"{path}: not a baseline, which has the columns file, function and source, each once")
    measures = [name for name in names if name and name not in _NO_MEASURES]
    baseline, files, settings = Baseline(Side([], {}), measures), {}, set[str]()
    for line, cells in zip(sheet.lines or (), table.to_pylist(), strict=True):
        row = {name: (cell or "").removeprefix("'") for name, cell in cells.items()}
        file, where = row["file"], f"{path}:{line}"
        if not file or not row["function"] or any(cells[name] is None for name in ("source", *measures)):
            raise RunError(f"{where}: the row lacks its file, its function or some of its cells")
        if build := row.get("build", ""):
            said = dict(word.strip().partition("=")[::2] for word in build.split(";"))
            file, build = f"{file} ({build})", json.dumps([row["function"], said.pop("processor", ""), said])
            settings.update(said)
        files[file] = FileStatus(file, file, DONE, build=build)
        if (place := (file, row["function"])) in baseline.side.functions:
            raise RunError(f"{where}: {row['function']} has a row already")
        for name in measures:
            if not (_WHOLE.fullmatch(row[name]) or (name not in MEASURES and _FLOAT.fullmatch(row[name]))):
                raise RunError(f"{where}: {name} must be a {'whole ' * (name in MEASURES)}number, not '{row[name]}'")
        amounts = {name: (int if _WHOLE.fullmatch(row[name]) else float)(row[name]) for name in measures if row[name]}
        source = "" if row["source"] == _ESTIMATED else row["source"]
        baseline.side.functions[place] = Figures(bool(row["source"]), amounts, source, "the baseline has none")
        baseline.allowances[place] = _allowances(row.get("allow", ""), measures, where)
        baseline.remarks[place] = {name: row[name] for name in _REMARKS if row.get(name)}
    baseline.side.files, baseline.settings = list(files.values()), settings
    return baseline


def _column_name(name: str) -> str:
    return name.lower() if name.lower() in (*_NO_MEASURES, *OF_KERNELS) else name


def _allowances(text: str, measures: Sequence[str], where: str) -> dict[str, Allowance]:
    found = dict.fromkeys(measures, _ANY) if text.lower() == _ANY.text else {}
    for word in () if found else filter(None, re.split(r"[\s,;]+", re.sub(r"\s*=\s*", "=", text))):
        name, _, amount = word.partition("=")
        allowance = _ANY if amount.lower() == _ANY.text else Allowance.of(amount)
        if _column_name(name) not in measures or not allowance:
            example = f"{(measures or ['scratch'])[0]}=8"
            raise RunError(f"{where}: '{word}' is no allowance; give a column and N, N% or any, as in {example}")
        found[_column_name(name)] = allowance
    return found


def write_baseline(analysis: Analysis, path: StrPath, measures: Sequence[str] = ()) -> list[str]:
    """The allowances and the notes of a baseline that is there stay with their functions. Gives warnings."""
    if not is_baseline(path):
        raise RunError(f"{path}: the name of a baseline ends in .csv")
    for file in analysis.files:
        if file.status != DONE:
            raise RunError(f"{file.file}: this has no results, so no baseline was written")
    check_outputs([path])
    earlier = read_baseline(path) if os.path.isfile(path) and os.path.getsize(path) else None
    wanted = list(dict.fromkeys(measures or (earlier.measures if earlier else _USUAL)))
    for name in set(wanted).intersection(_NO_MEASURES):
        raise RunError(f"a baseline has its own column '{name}'; rename the relation")
    side = side_of(analysis, analysis.files, wanted)
    rows = _rows(side, wanted, is_chosen=wanted != _USUAL)
    if not rows:
        raise RunError("no function has any of these measures, so no baseline was written")
    warnings = _carry_remarks(earlier, side, rows, wanted) if earlier else []
    lacks = Counter(each.lack for each in side.functions.values() if each.is_kernel and each.lack and not each.source)
    warnings += [
        f"warning: {count:,} of the kernels have estimates only, since {lack}" for lack, count in lacks.items()
    ]
    has_builds = any(row["build"] for row in rows.values())
    names = ["file", "function", *["build"] * has_builds, *wanted, "source", *_REMARKS]
    floats = {name: pa.float64() for row in rows.values() for name, cell in row.items() if isinstance(cell, float)}
    schema = pa.schema({name: pa.int64() if name in wanted else pa.string() for name in names} | floats)
    ordered = sorted(rows.values(), key=lambda row: (row["file"], row["function"], row["build"]))
    write_whole(path, csv_text(pa.Table.from_pylist(ordered, schema)).encode())
    return warnings


def _rows(side: Side, measures: Sequence[str], is_chosen: bool) -> dict[Place, dict[str, Any]]:
    """Unless the measures are chosen, the estimate stands in only for an allocation that is missing."""
    builds = builds_among(side.files)
    settings = _telling_settings(builds)
    uses = Counter(each.relative for each in side.files)
    names = {each.file: each.relative if uses[each.relative] == 1 else each.file for each in side.files}
    with_kernels = {file for (file, _), each in side.functions.items() if each.is_kernel}
    rows: dict[Place, dict[str, Any]] = {}
    seen: dict[tuple[str, ...], str] = {}
    for (file, function), figures in side.functions.items():
        amounts = {name: figures.amounts[name] for name in measures if name in figures.amounts}
        if not is_chosen and figures.source:
            amounts.pop("vector", None)
        if not amounts or (not figures.is_kernel and file in with_kernels and (not is_chosen or file in builds)):
            continue
        name, build = names[file], ""
        if file in builds:  # Its folder's name changes with every edit.
            said = {"processor": builds[file].processor} | _reduced(builds[file], settings)
            name, build = os.path.basename(file), "; ".join(f"{key}={text}" for key, text in said.items())
        if (twin := seen.setdefault((name, function, build), file)) != file:
            raise RunError(f"{file}: nothing tells this build from {twin}; build into an empty cache")
        source = figures.source or _ESTIMATED * figures.is_kernel
        rows[file, function] = {"file": name, "function": function, "build": build, "source": source, **amounts}
    return rows


def _carry_remarks(
    earlier: Baseline, side: Side, rows: dict[Place, dict[str, Any]], measures: Sequence[str]
) -> list[str]:
    partner, lost = pair_files(earlier.files, as_in(earlier, side.files)), []
    for (file, function), remarks in earlier.remarks.items():
        if (row := rows.get((partner.get(file, ""), function))) is not None:
            _allowances(remarks.get("allow", ""), measures, f"{file}: {function}")
            row |= remarks
        elif remarks:
            lost.append(f"warning: {file}: {function} is gone, and with it: {'; '.join(remarks.values())}")
    return lost


def as_in(baseline: Baseline, files: Iterable[FileStatus]) -> list[FileStatus]:
    """With only as much of each Triton build as the baseline has of its own, so that the two can be paired."""
    builds = builds_among(files := list(files))
    records = {file: [each.kernel, each.processor, _reduced(each, baseline.settings)] for file, each in builds.items()}
    return [replace(each, build=json.dumps(records[each.file])) if each.build else each for each in files]


def _telling_settings(builds: Mapping[str, Build]) -> list[str]:
    """Those that pair builds, and then as many more as tell them apart."""
    names = list(_CONFIGURATION)

    def identity(build: Build) -> tuple[str | None, ...]:
        return build.kernel, build.processor, *map(build.settings.get, names)

    for candidates in (lambda name: name not in ("constants", "program"), "constants".__eq__, "program".__eq__):
        twins = grouped(builds, identity)
        differing = {name for group in twins.values() for name in varying([each.settings for each in group.values()])}
        names += sorted(filter(candidates, differing))
    return names


def _reduced(build: Build, settings: Collection[str]) -> dict[str, str]:
    def short(name: str, text: str) -> str:
        is_long = name != "blocks" and (len(text) > 20 or ";" in text or text != text.strip())
        return hashlib.sha256(text.encode()).hexdigest()[:8] if is_long else text

    return {name: short(name, build.settings[name]) for name in sorted(settings) if name in build.settings}
