"""The record of a stored run. Later releases must read what this one writes: add fields, and change none."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from warplog.corpus.layout import FACTS, FORMAT, ID, MANIFEST, RESULTS, SPARE_MANIFEST, is_run
from warplog.corpus.status import FileStatus
from warplog.errors import RunError
from warplog.files import StrPath, write_whole
from warplog.reading import NO_OPTIONS, ReadingOptions

T = TypeVar("T")

FORMAT_VERSION = 2

Columns = dict[str, str]

_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, FileNotFoundError)


@dataclass
class Reading:
    """What kind of facts a part has. Files whose IR is gone keep those of the release that read them."""

    extractor: str
    version: int
    """Counts the changes in what facts mean; see `migration`."""
    facts: dict[str, Columns]

    @property
    def id(self) -> str:
        return _checksum(vars(self))[:16]


@dataclass
class Part:
    """The tables of one batch. A part never changes once it is written."""

    files: list[str]
    tables: dict[str, int]
    """The size in bytes of each table that has rows, by folder, as in `facts/def`."""
    checksums: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each. Format 1 has none."""
    reading: str = ""
    seconds: dict[str, float] = field(default_factory=dict)


@dataclass
class Manifest:
    format_version: int = FORMAT_VERSION
    versions: dict[str, str] = field(default_factory=dict)
    release: str = ""
    """Changes with warplog's code, its rules and the libraries that it computes with."""
    identity: str = ""
    """Changes with anything that a file's results depend on, other than the file."""
    rules: str = ""
    """Changes with the user's rules and their input tables. It names their copy under `rules/`."""
    rule_files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file in that copy."""
    user_rules: dict[str, str] = field(default_factory=dict)
    """The files in that copy that the user gave, each with the name that it was given by."""
    rule_origins: dict[str, str] = field(default_factory=dict)
    home: str = ""
    """Changes when the run is moved, which outdates the origins."""
    inputs: list[str] = field(default_factory=list)
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The target and the launch that files were given, by id."""
    readings: dict[str, Reading] = field(default_factory=dict)
    results: dict[str, Columns] = field(default_factory=dict)
    user_results: list[str] = field(default_factory=list)
    requested: dict[str, bool] = field(default_factory=dict)
    """The results that `--store` named, and whether each reads the allocation."""
    seconds: float = 0.0
    parts: dict[str, Part] = field(default_factory=dict)
    files: list[FileStatus] = field(default_factory=list)

    @classmethod
    def read(cls, folder: StrPath) -> Manifest:
        path = Path(folder, MANIFEST)
        if not is_run(folder):
            cause = "not a stored run; analyze --out makes one" if os.path.exists(folder) else "no such folder"
            raise RunError(f"{folder}: {cause}")
        if not any(Path(folder, name).exists() for name in (MANIFEST, FACTS, RESULTS)):
            return cls()  # It was killed before it stored anything.
        try:
            return cls._parse(path)
        except _DAMAGE as error:
            problem = f"damaged ({type(error).__name__}: {error})" if path.exists() else "gone"
        spare = Path(folder, SPARE_MANIFEST)
        try:
            cls._parse(spare)
            remedy = f"copy {spare} over it"
        except _DAMAGE:
            remedy = (
                "restore it from a backup, or analyze the IR into a new folder; the run's tables are still plain "
                "Parquet, and your rules and inputs are in its folder rules/"
            )
        raise RunError(f"{path}: the manifest is {problem}. To recover, {remedy}")

    @classmethod
    def _parse(cls, path: Path) -> Manifest:
        record = json.loads(path.read_bytes())
        checksum, version = record.pop("checksum", None), record["format_version"]
        if (checksum is not None or version == FORMAT_VERSION) and checksum != _checksum(record):
            raise ValueError("its checksum does not match")
        if version > FORMAT_VERSION:
            raise RunError(f"{path.parent}: a newer warplog stored this run (format {version})")
        if version == 1:
            reading = Reading(record["extractor"], 1, record["facts"])
            record["readings"] = {reading.id: vars(reading)}
            record["parts"] = {id: part | {"reading": reading.id} for id, part in record["parts"].items()}
        record["readings"] = {id: _known_fields(Reading, each) for id, each in record["readings"].items()}
        record["parts"] = {id: _known_fields(Part, each) for id, each in record["parts"].items()}
        record["files"] = [_known_fields(FileStatus, each) for each in record["files"]]
        manifest = _known_fields(cls, record)
        manifest._check()
        return manifest

    def reading_options(self) -> dict[str, ReadingOptions]:
        return {"": NO_OPTIONS} | {id: ReadingOptions.from_record(record) for id, record in self.options.items()}

    def write(self, folder: Path) -> None:
        used = {file.options: self.options[file.options] for file in self.files if file.options}
        record = {"format": FORMAT, **vars(self), "options": used}
        data = json.dumps(record | {"checksum": _checksum(record)}, indent=1, default=vars).encode() + b"\n"
        write_whole(folder / MANIFEST, data)
        write_whole(folder / SPARE_MANIFEST, data)

    def _check(self) -> None:
        """These become paths, which must stay inside the run."""
        tables = [table for part in self.parts.values() for table in part.tables]
        paths = [*tables, *self.rule_files, *self.user_rules, *self.inputs, *self.results]
        strays = [path for path in paths if path.startswith("/") or ".." in path.split("/")]
        strays += [id for id in (*self.parts, self.rules) if not ID.fullmatch(id)]
        strays += [file.part for file in self.files if file.part is not None and file.part not in self.parts]
        strays += [part.reading for part in self.parts.values() if part.reading not in self.readings]
        strays += [file.options for file in self.files if file.options and file.options not in self.options]
        if strays:
            raise ValueError(f"unexpected name {strays[0]!r}")


def _checksum(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record, default=vars).encode()).hexdigest()


def _known_fields(kind: type[T], record: dict[str, Any]) -> T:
    return kind(**{each.name: record[each.name] for each in fields(kind) if each.name in record})  # type: ignore[arg-type]
