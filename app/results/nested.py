"""The entities inside the text of a record, or of a value of an algebraic type."""

import re
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from warplog.engine import Column
from warplog.engine.language.types import Type

NAMED_ENTITIES = ("Function", "Block", "Instruction", "Value", "Unit", "Type")

_OPENING = re.compile(r"\s*(?:(nil)|(\[)|\$([\w?.]+)(\s*\()?)")
_MARKS = {mark: re.compile(rf"\s*{re.escape(mark)}\s*") for mark in ",])"} | {"": re.compile(r"\s*\Z")}
_MOST_ENDS = 200
"""Commas or brackets in one symbol. Without a bound, a long list of symbols would cost its square."""
_NUMBER, _INTEGER = re.compile(r"[-+\w.]+"), re.compile(r"-?[0-9]+")

_Link = Any
"""A first item and the link to the rest, or None."""


class Field(NamedTuple):
    entity: str
    start: int
    end: int


def entity_of(column: Column) -> str | None:
    return next((name for name in column.base_lineage if name in (*NAMED_ENTITIES, "Region")), None)


@lru_cache(maxsize=1024)
def _named_entity(type: Type) -> str | None:
    entity = entity_of(Column.of("", type))
    return entity if entity in NAMED_ENTITIES else None


def entities_in(column: Column) -> set[str]:
    """The named ones that its records may hold."""
    types = [column.declared]
    for type in types:  # It grows.
        parts = (*type.root.fields, *(each for branch in type.root.branches for each in branch.fields))
        types += [each for each in dict.fromkeys(parts) if each not in types]
    return set(filter(None, map(_named_entity, types[1:])))


def fields(text: str, column: Column, are_named: bool = False) -> list[Field] | None:
    """None if the text is no such value. A symbol has no quotes, so each place where it might end is tried."""
    # What is still to come, and the fields so far, are linked lists, so that a try costs no copy.
    tries: list[tuple[int, _Link, _Link]] = [(0, (column.declared, ("", None)), None)]
    tried: dict[tuple[int, int], _Link] = {}
    while tries:
        at, rest, found = tries.pop()
        if rest is None:
            return _listed(found)
        if (at, id(rest)) in tried:
            continue
        tried[at, id(rest)] = rest
        part, rest = rest
        if isinstance(part, str):
            tries += [(mark.end(), rest, found)] if (mark := _MARKS[part].match(text, at)) else []
        elif part.kind not in ("record", "adt"):
            entity = _named_entity(part)
            if part.kind == "symbol" or (entity and are_named):
                ends = [mark.start() for mark in islice(_MARKS[rest[0]].finditer(text, at), _MOST_ENDS)]
            else:
                ends = [number.end()] if (number := (_INTEGER if entity else _NUMBER).match(text, at)) else []
            tries += [(end, rest, (Field(entity, at, end), found) if entity else found) for end in reversed(ends)]
        elif opening := _OPENING.match(text, at):
            branches = {branch.name: branch.fields for branch in part.root.branches}
            inner = branches.get(opening[3], ()) if opening[3] else part.root.fields * bool(opening[2])
            if opening[2] or opening[4]:
                rest = ("]" if opening[2] else ")", rest)
            for position, each in enumerate(reversed(inner)):
                rest = (each, (",", rest) if position else rest)
            tries.append((opening.end(), rest, found))
    return None


def replaced(text: str, places: list[Field], parts: list[str]) -> str:
    starts, ends = [*(each.start for each in places), len(text)], [0, *(each.end for each in places)]
    return "".join(text[end:start] + part for end, start, part in zip(ends, starts, [*parts, ""], strict=True))


def _listed(link: _Link) -> list[Field]:
    found = []
    while link:
        field, link = link
        found.append(field)
    return found[::-1]
