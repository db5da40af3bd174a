"""Places and names in the source, from a module's debug information."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from warplog.ir.llvm.tokens import unquote
from warplog.ir.model import Location

# A library may lie below the user's own folder, as a virtual environment does.
_LIBRARY = re.compile(r"(^|/)((site|dist)-packages|include/(hip|c\+\+)|lib/clang)/")
MAX_INLINING_DEPTH = 256


class SourceFile(NamedTuple):
    name: str
    directory: str
    checksum: str
    path: str


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf'[^"]*?(?:"[^"]*"[^"]*?)*?[( ]{key}: ("[^"]*"|!?\w+)')


class DebugInfo:
    def __init__(self, metadata: Mapping[str, str]) -> None:
        self._metadata = metadata
        self._locations: dict[str, Location | None] = {}
        self._scopes: dict[str, SourceFile] = {}
        self._links: dict[str, tuple[SourceFile, str]] = {}
        """The file of each location, and the one at which it was inlined."""
        self.files: dict[str, SourceFile] = {}
        """By the name that a location gives them. That is the whole path where a name alone is taken."""

    def location(self, node: str) -> Location | None:
        """Of inlined code: the innermost place that is in the user's own files, and not in a library's."""
        if node not in self._locations:
            frames = list(self._frames(node))
            home = posixpath.dirname(frames[-1][1].path)
            frame, file = next((each for each in frames if is_under(each[1].path, home)), frames[-1])
            line, column = (int(self.field(frame, key) or 0) for key in ("line", "column"))
            self._locations[node] = Location(self._name_of(file), line, column) if 0 < line < 2**31 else None
        return self._locations[node]

    def field(self, node: str, key: str) -> str:
        found = _pattern(key).match(self._metadata.get(node, ""))
        return unquote(found[1]) if found else ""

    def _frames(self, node: str) -> Iterator[tuple[str, SourceFile]]:
        for _ in range(MAX_INLINING_DEPTH):
            if node not in self._links:
                self._links[node] = self._file_of(self.field(node, "scope")), self.field(node, "inlinedAt")
            file, caller = self._links[node]
            yield node, file
            if not (node := caller):
                return

    def _file_of(self, scope: str) -> SourceFile:
        if scope not in self._scopes:
            file = self.field(scope, "file")
            kind, checksum = self.field(file, "checksumkind").removeprefix("CSK_"), self.field(file, "checksum")
            name, directory = self.field(file, "filename"), self.field(file, "directory")
            path = posixpath.normpath(posixpath.join(directory, name))
            self._scopes[scope] = SourceFile(name, directory, checksum and f"{kind.lower()}:{checksum}", path)
        return self._scopes[scope]

    def _name_of(self, file: SourceFile) -> str:
        name = file.name if self.files.get(file.name, file).path == file.path else file.path
        if name not in self.files or not self.files[name].checksum:
            self.files[name] = file
        return name


@lru_cache(maxsize=1024)
def is_under(path: str, folder: str) -> bool:
    inside = path.removeprefix(folder and f"{folder.rstrip('/')}/")
    is_below = inside != path if folder else not path.startswith(("/", "../"))
    return is_below and not _LIBRARY.search(inside)
