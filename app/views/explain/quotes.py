"""The text of the source lines that debug information names. No text is better than that of a namesake."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from warplog.results.file_view import FileView

# A module from anywhere could name any file of this machine.
_SUFFIXES = re.compile(
    r"\.(py|cl|cu|cuh|hip|inc|inl|rs|mlir|[ch](c|pp|xx)?|[gh]lsl|slang|comp|frag|vert|geom|tes[ce]|mesh|task"
    r"|r(gen|int|ahit|chit|miss|call))",
    re.IGNORECASE,
)
_CHECKSUMS = ("md5", "sha1", "sha256")
_MAX_BYTES = 2**24
_MAX_WIDTH = 100


class _Text(NamedTuple):
    lines: Sequence[bytes] = ()
    remark: str = ""
    path: Path | None = None


class Quotes:
    """Of one module."""

    def __init__(self, view: FileView) -> None:
        self._view = view
        self._texts: dict[str, _Text] = {}

    def line(self, source: str, number: int) -> str | None:
        whole = self.whole_line(source, number)
        return whole and whole.replace("\t", " ").strip()[:_MAX_WIDTH]

    def whole_line(self, source: str, number: int) -> str | None:
        lines = self._text(source).lines
        return lines[number - 1].decode("utf-8-sig", "replace").rstrip() if 0 < number <= len(lines) else None

    def path(self, source: str) -> Path | None:
        """Of the file that is quoted."""
        return self._text(source).path

    def remark(self, source: str) -> str:
        """Why a file that is there is not quoted, or may be misquoted."""
        return self._text(source).remark

    def _text(self, source: str) -> _Text:
        if source not in self._texts:
            self._texts[source] = self._find(source) if _SUFFIXES.fullmatch(Path(source).suffix) else _Text()
        return self._texts[source]

    def _find(self, source: str) -> _Text:
        directory, checksum = self._origins.get(source, ("", ""))
        module, found = Path(self._view.path), _Text()
        for path in _candidates(Path(directory, source), Path(source), module.parent, bool(checksum)):
            if (data := _read(path)) is None:
                continue
            lines = data.split(b"\n")
            if _has_checksum(data, checksum) if checksum else self._fits(source, lines):
                is_newer = not checksum and module.exists() and path.stat().st_mtime > module.stat().st_mtime
                return _Text(lines, f"{path} is newer than the IR, so its lines may have changed." * is_newer, path)
            found = (
                found
                if found.remark
                else _Text((), f"{path} does not match the debug information, so it is not quoted.")
            )
        return found

    def _fits(self, source: str, lines: Sequence[bytes]) -> bool:
        """Without a checksum: whether there is code at every place that the module names."""
        return all(
            line <= len(lines)
            and column <= len(lines[line - 1]) + 1
            and not re.match(rb"\s*($|//|# )", lines[line - 1])
            for line, column in self._places[source]
        )

    @cached_property
    def _origins(self) -> dict[Any, tuple[Any, Any]]:
        rows = self._view.rows("source_file") if "source_file" in self._view.facts else ()
        return {source: (directory, checksum) for source, directory, checksum in rows}

    @cached_property
    def _places(self) -> dict[Any, list[tuple[int, int]]]:
        found: dict[Any, list[tuple[int, int]]] = {}
        for row in self._view.facts["source_line"].group_by(["source", "line", "column"]).aggregate([]).to_pylist():
            found.setdefault(row["source"], []).append((row["line"], row["column"]))
        return found


def _candidates(whole: Path, name: Path, beside: Path, can_verify: bool) -> Iterator[Path]:
    """A relative path is from where the compiler ran. A name with a folder is rare enough to look for further up."""
    if whole.is_absolute():
        yield whole
    else:
        yield beside / whole
        yield from (folder / whole for folder in beside.parents if can_verify or len(whole.parts) > 1)
    if can_verify:
        yield from (folder / each for folder in (beside, Path()) for each in (name, name.name))


def _read(path: Path) -> bytes | None:
    with suppress(OSError, ValueError):
        if os.path.isfile(path) and path.stat().st_size <= _MAX_BYTES:
            return path.read_bytes()
    return None


def _has_checksum(data: bytes, checksum: str) -> bool:
    """A checkout may have changed the line ends."""
    kind, _, expected = checksum.partition(":")
    plain = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return kind in _CHECKSUMS and any(
        hashlib.new(kind, each, usedforsecurity=False).hexdigest() == expected.lower()
        for each in (data, plain, plain.replace(b"\n", b"\r\n"))
    )
