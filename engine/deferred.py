"""Rules and syntax that stay pickled until they are read. Most commands need few of the shipped ones."""

from __future__ import annotations

import io
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from warplog.engine.source import Source

T = TypeVar("T")


def dumps(content: object, sources: Sequence[Source]) -> bytes:
    """Its places are all in `sources`, whose text is left out."""
    pickler = pickle.Pickler(data := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {Source: lambda source: (_source, (sources.index(source),))}
    pickler.dump(content)
    return zlib.compress(data.getvalue(), 1)  # Every command reads and checks all that the cache has of a program.


def loads(data: bytes, sources: Sequence[Source]) -> Any:
    unpickler = _Unpickler(io.BytesIO(zlib.decompress(data)))
    unpickler.sources = sources
    return unpickler.load()


def _source(position: int) -> Source:
    raise AssertionError("only a name for `_Unpickler` to replace")


class _Unpickler(pickle.Unpickler):
    sources: Sequence[Source]

    def find_class(self, module: str, name: str) -> Any:
        return self.sources.__getitem__ if module == __name__ else super().find_class(module, name)


class Deferred(Sequence[T]):
    def __init__(self, items: Iterable[T], sources: Sequence[Source]) -> None:
        self._items = tuple(items)
        self._count, self._data, self._sources = len(self._items), dumps(self._items, sources), sources

    @cached_property
    def _items(self) -> tuple[T, ...]:
        items: tuple[T, ...] = loads(self._data, self._sources)
        return items

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_items"}

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __getitem__(self, position: Any) -> Any:
        return self._items[position]
