"""Reads a program's files: `.include`, `.once`, and the C preprocessor for a file that asks for it."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from warplog.engine import cache, deferred
from warplog.engine.diagnostics import Report
from warplog.engine.errors import EngineError
from warplog.engine.language import syntax as s
from warplog.engine.language.builder import Text
from warplog.engine.language.parser import parse
from warplog.engine.source import Location, Source

MAX_INCLUDE_DEPTH = 32
MAX_INCLUDES = 2000


def needs_preprocessor(text: str) -> bool:
    return re.search(r"^[ \t]*#[ \t]*[a-z]", text, re.MULTILINE) is not None


class Reader:
    def __init__(
        self,
        include_dirs: Sequence[Path],
        once: Iterable[Path],
        report: Report,
        macros: Sequence[str] = (),
        version: str | None = None,
    ) -> None:
        self._version = version
        self._include_dirs = include_dirs
        self._macros = macros
        self._report = report
        self.once = set(once)
        self.sources: list[Source] = []

    def read(self, source: Source, depth: int = 0) -> list[s.Item]:
        """The items of `source`, with those of included files in place."""
        if source.path and source.path.resolve() in self.once:
            return []
        self.sources.append(source)
        text = Text(source.text, functools.partial(Location, source))
        if self._macros or needs_preprocessor(text.content):
            from warplog.engine.language.preprocessor.directives import preprocess

            text = preprocess(source, self._macros, self._paste, self._report)
        elif self._version:
            return self._expand(self._cached(source, text, self._version), depth)
        return self._expand(parse(text, self._report), depth)

    def _cached(self, source: Source, text: Text, version: str) -> tuple[s.Item, ...]:
        """A change to one file of many costs the parsing of that one."""
        items: tuple[s.Item, ...]
        if data := cache.fetch("syntax", [version, source.text]):
            items = deferred.loads(data, [source])
        else:
            items = parse(text, own := Report())
            if own.diagnostics():
                return parse(text, self._report)
            cache.store("syntax", [version, source.text], deferred.dumps(items, [source]))
        return items

    def _expand(self, items: Iterable[s.Item], depth: int) -> list[s.Item]:
        expanded: list[s.Item] = []
        for item in items:
            if isinstance(item, s.Include):
                source = self._find(item.path, item.location, depth + 1)
                expanded += self.read(source, depth + 1) if source else ()
            elif isinstance(item, s.Once):
                if path := item.location.source.path:
                    self.once.add(path.resolve())
            elif isinstance(item, s.Component):
                expanded.append(dataclasses.replace(item, items=tuple(self._expand(item.items, depth + 1))))
            else:
                expanded.append(item)
        return expanded

    def _paste(self, path: str, location: Location, depth: int) -> Source | None:
        if source := self._find(path, location, depth):
            self.sources.append(source)
        return source

    def _find(self, path: str, location: Location, depth: int) -> Source | None:
        if depth > MAX_INCLUDE_DEPTH or len(self.sources) > MAX_INCLUDES:
            self._report.error(location, f"'{path}' is included without end; does it lack a .once or a #pragma once?")
            self._report.raise_errors()
        including = location.source.path
        folders = [including.parent if including else Path(), *self._include_dirs]
        try:
            for folder in folders:
                if (folder / path).is_file():
                    return Source.read(folder / path)
        except (OSError, EngineError) as error:
            self._report.error(location, str(error))
        else:
            self._report.error(location, f"cannot find '{path}' in {', '.join(map(str, folders))}")
        return None
