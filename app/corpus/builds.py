"""Builds in Triton's cache. Their folders are named by hashes, so only their settings tell them apart."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, TypeVar

from warplog.cli.terminal import counted

if TYPE_CHECKING:
    import pyarrow as pa

    from warplog.corpus.status import FileStatus

T = TypeVar("T")

_LISTS = ("blocks", "arguments", "constants", "operations")
_NO_OPTIONS = (*_LISTS, "program", "triton_version")
_MAX_SHOWN = 4


@dataclass(frozen=True)
class Build:
    kernel: str
    processor: str
    settings: Mapping[str, str]
    """The rows of `build_setting`."""

    @cached_property
    def options(self) -> dict[str, str]:
        return {name: value for name, value in self.settings.items() if name not in _NO_OPTIONS}

    def listed(self, setting: str) -> dict[str, str]:
        return dict(word.partition("=")[::2] for word in self.settings.get(setting, "").split())


def build_record(facts: Mapping[str, pa.Table]) -> str:
    """What `FileStatus.build` holds, for a file that has settings."""
    if not facts["kernel"].num_rows:
        return ""
    kernel = min(facts["kernel"].column(0).to_pylist(), key=str)
    names, targets = ({row["function"]: row for row in facts[each].to_pylist()} for each in ("function_name", "target"))
    settings = {row["name"]: row["value"] for row in facts["build_setting"].to_pylist()}
    return json.dumps([names[kernel]["name"], targets[kernel]["processor"], settings])


def builds_among(files: Iterable[FileStatus]) -> dict[str, Build]:
    return {each.file: _parsed(each.build) for each in files if each.build}


@lru_cache(maxsize=2**14)
def _parsed(record: str) -> Build:
    return Build(*json.loads(record))


def grouped(items: Mapping[str, T], key: Callable[[T], Hashable]) -> dict[Hashable, dict[str, T]]:
    found: dict[Hashable, dict[str, T]] = {}
    for name, item in items.items():
        found.setdefault(key(item), {})[name] = item
    return found


def varying(records: Sequence[Mapping[str, str]]) -> list[str]:
    names = dict.fromkeys(name for record in records for name in record)
    return [name for name in names if len({record.get(name) for record in records}) > 1]


def build_labels(files: Iterable[FileStatus]) -> dict[str, str]:
    """For each build: its warps, stages and blocks, and as much more as tells it from the others of its kernel."""
    builds = builds_among(files)
    labels = {}
    for siblings in grouped(builds, lambda build: build.kernel).values():
        changing = varying([each.listed("blocks") for each in siblings.values()])
        for file, build in siblings.items():
            blocks = build.listed("blocks")
            shown = list(blocks) if len(blocks) <= _MAX_SHOWN else changing or list(blocks)[:_MAX_SHOWN]
            counts = {noun: build.settings.get(f"num_{noun}s", "") for noun in ("warp", "stage")}
            words = [counted(int(count), noun) for noun, count in counts.items() if count.isdecimal()]
            labels[file] = ", ".join(filter(None, [*words, " ".join(f"{n}={blocks[n]}" for n in shown if n in blocks)]))
    for details in _DETAILS:
        places = {file: (build.kernel, build.processor, labels[file]) for file, build in builds.items()}
        for alike in grouped(places, lambda place: place).values():
            records = {file: details(builds[file]) for file in alike}
            names = _telling(list(records.values()))
            for file, record in records.items() if names else ():
                labels[file] += ", " + ", ".join(_detail(name, record.get(name)) for name in names)
    return labels


_DETAILS: tuple[Callable[[Build], Mapping[str, str]], ...] = (
    lambda build: {"triton": build.settings.get("triton_version", "unknown")},
    lambda build: {name: value or '""' for name, value in build.options.items()},
    lambda build: build.listed("arguments"),
    lambda build: dict.fromkeys(build.listed("operations"), ""),
    lambda build: build.listed("constants"),
    lambda build: {"program": build.settings.get("program", "unknown")},
)


def _detail(name: str, value: str | None) -> str:
    return f"no {name}" if value is None else f"{name}={value}" if value else f"with {name}"


def _telling(records: Sequence[Mapping[str, str]]) -> list[str]:
    """A few names that tell the records apart as well as all do."""
    names: list[str] = []
    kinds = 1
    for name in varying(records):
        if (more := len({tuple(map(record.get, (*names, name))) for record in records})) > kinds:
            names, kinds = [*names, name], more
    return names
