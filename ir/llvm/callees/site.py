"""A call as the tables of callees see it, and what they share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from warplog.ir.details import UNKNOWN_SIZE, Builtin, Detail, Fence, Touch
from warplog.ir.types import Space, Type, TypeKind


class Argument(NamedTuple):
    type: Type
    literal: int | None = None
    align: int = 1
    """Of what a pointer points to, where the call says."""


class Site(NamedTuple):
    """`arguments` and `result` may be any that a module declares; a table raises `LookupError` if they do not fit."""

    arguments: Sequence[Argument]
    result: Type
    code_object_version: int = 500

    def literal(self, position: int) -> int | None:
        return self.arguments[position].literal

    def bytes(self, position: int) -> int:
        return stored_bytes(self.arguments[position].type)

    def pointers(self) -> list[int]:
        return [at for at, each in enumerate(self.arguments) if each.type.scalar.kind is TypeKind.POINTER]


Describe = Callable[[Site, re.Match[str]], Detail]


class Known(NamedTuple):
    """A callee. Its opcode follows from its name alone."""

    opcode: str
    describe: Callable[[Site], Detail] | None = None

    def detail(self, site: Site) -> Detail | None:
        """Unless `describe` says otherwise, it touches no memory."""
        try:
            detail = self.describe(site) if self.describe else Detail()
        except LookupError:
            return None
        return detail._replace(opcode=self.opcode, touches=detail.touches or ())


class Table:
    """Maps patterns for the start of a name, up to a dot or its end, to an opcode and perhaps more. The first wins."""

    def __init__(self, entries: Mapping[str, str | tuple[str, Describe]]) -> None:
        self._entries = entries

    def find(self, name: str) -> Known | None:
        for pattern, entry in self._entries.items():
            if not _may_match(pattern, name):
                continue
            if found := re.match(rf"(?:{pattern})(?=\.|$)", name):
                if isinstance(entry, str):
                    return Known(entry)
                opcode, describe = entry
                return Known(opcode, lambda site: describe(site, found))  # noqa: B023 - the loop ends here
        return None


def _may_match(pattern: str, name: str) -> bool:
    """Compiling all the patterns would take longer than reading a small module."""
    alternatives = re.sub(r"\([^()]*\)", "()", pattern).split("|")
    return any(name.startswith(re.split(r"\w?[?*]|\W", each)[0]) for each in alternatives)


def same_names(names: str) -> dict[str, str]:
    return {name: name for name in names.split()}


def all_named(opcode: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), opcode)


def stored_bytes(type_: Type) -> int:
    """What a load or a store covers, which leaves out the padding after a vector."""
    if type_.size and type_.scalar.bits:
        return -(-type_.scalar.bits * max(type_.count, 1) // 8)
    return type_.size or UNKNOWN_SIZE


def builtin(name: str, axis: str | None = None) -> Detail:
    return Detail(builtins=(Builtin(name, "xyz".index(axis or "x")),))


def builtin_by_argument(name: str, site: Site) -> Detail:
    dimension = site.literal(0) if site.arguments else 0
    return builtin(name, "xyz"[dimension]) if dimension is not None and 0 <= dimension < 3 else Detail()


def fences(scope: str, spaces: Iterable[Space] = (Space.SHARED, Space.GLOBAL)) -> tuple[Fence, ...]:
    return tuple(Fence(scope, space) for space in spaces)


def reads_pointers(site: Site) -> Detail:
    return Detail(touches=tuple(Touch(at, "read", offset=None) for at in site.pointers()))


def update(touch: Touch) -> tuple[Touch, Touch]:
    """The two halves of an atomic."""
    return touch._replace(kind="read", stored=None), touch._replace(kind="write")


def image_access(address: int, kind: str, *flags: str, stored: int | None = None) -> Detail:
    touch = Touch(address, kind, offset=None, space=Space.GLOBAL, stored=stored)
    return Detail(flags=flags, touches=(touch,), access_properties=("image",))
