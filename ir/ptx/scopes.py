"""Declarations, the scopes that they stand in, and the operands that name them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from warplog.ir.ptx.constants import constant, integer, quoted
from warplog.ir.ptx.specials import SPECIAL
from warplog.ir.ptx.syntax import Address, Broken, Label, Modified, Operand, Register, Special, Variable, Vector
from warplog.ir.ptx.types import BITS

NAME = r"[A-Za-z_$%][\w$]*+"
MAX_NESTING = 100

_QUALIFIER = re.compile(r"\s*+\.(\w+)(?:::\w+)?(?:\s*\((?:[^()]|\([^()]*\))*+\)|\s+(\d\w*))?")
_DECLARATOR = re.compile(rf"\s*+({NAME})\s*+(?:<([^<>]*)>|((?:\[[^\[\]]*\]\s*+)*+))\s*+(?:=(.*))?", re.DOTALL)
_REFERENCE = re.compile(rf"({NAME})(?:\.(\w+)|\s*+\[(.*)\]|\s*+([-+].*))?", re.DOTALL)
_PUNCTUATION = re.compile(r"[][(){},]")
_BRACKET = re.compile(r"[][(){}]")
_MAY_NEST = re.compile(r"[({]|\[[^\[\],]*+[\[,]")
_SELECTOR = re.compile(r"b[0-7]{1,4}|h[0-3]{1,2}")
_SPACES = ("reg", "param", "local", "shared", "global", "const", "tex")
_PLAIN_QUALIFIERS = frozenset("extern visible weak common align ptr attribute v2 v4 v8".split())


@dataclass(eq=False, slots=True)
class Scope:
    outer: Scope | None = None
    depth: int = 0
    names: dict[str, Operand] = field(default_factory=dict)
    families: dict[str, tuple[int, Variable]] = field(default_factory=dict)
    """By the `%r` of `%r<9>`: how many there are, and what each is like."""
    labels: dict[str, Label] = field(default_factory=dict)

    def label(self, name: str) -> Label:
        scope: Scope | None = self
        while scope:
            if name in scope.labels:
                return scope.labels[name]
            scope = scope.outer
        raise Broken(f"there is no label {quoted(name)}")

    def find(self, name: str) -> Operand:
        scope: Scope | None = self
        stem = len(name.rstrip("0123456789"))
        while scope:
            if name in scope.names:
                return scope.names[name]
            for cut in range(stem, len(name)) if scope.families and len(name) - stem < 20 else ():
                if (family := scope.families.get(name[:cut])) and int(name[cut:]) < family[0]:
                    meaning = scope.names[name] = _instance(family[1], name)
                    return meaning
            scope = scope.outer
        if SPECIAL.fullmatch(name):
            return Special(name, "")
        if name not in ("_", "WARP_SZ"):
            raise Broken(f"{quoted(name)} is not declared")
        return None if name == "_" else constant(name)


def split(text: str) -> list[str]:
    """At the commas that no bracket encloses."""
    if not _MAY_NEST.search(text):
        return text.split(",") if text and not text.isspace() else []
    parts, start, depth, at = [], 0, 0, 0
    while mark := (_BRACKET if depth else _PUNCTUATION).search(text, at):
        at = mark.end()
        if mark[0] == ",":
            parts.append(text[start : at - 1])
            start = at
        elif not 0 <= (depth := depth + (1 if mark[0] in "[({" else -1)) <= MAX_NESTING:
            break
    if depth:
        raise Broken(f"the brackets of {quoted(text)} do not pair up, or nest deeper than {MAX_NESTING}")
    return [*parts, text[start:]]


class _Known(dict[str, Operand]):
    """What names and constants mean in the current scope, as far as they have been asked for."""

    def __init__(self) -> None:
        self.scope = Scope()

    def __missing__(self, name: str) -> Operand:
        meaning = self[name] = self.scope.find(name)
        return meaning


class Names:
    def __init__(self) -> None:
        self.known = _Known()

    @property
    def scope(self) -> Scope:
        return self.known.scope

    def enter(self) -> None:
        if self.scope.depth == MAX_NESTING:
            raise Broken(f"braces nest deeper than the limit of {MAX_NESTING}")
        self.known.scope = Scope(self.scope, self.scope.depth + 1)

    def leave(self) -> None:
        for name in self.scope.names:
            self.known.pop(name, None)
        assert self.scope.outer
        self.known.scope = self.scope.outer

    # ---- Declarations ----

    def add(self, name: str, meaning: Operand) -> None:
        """A module may declare a name before it defines it."""
        before = self.scope.names.get(name)
        if before and self.scope.outer and name != "_":
            raise Broken(f"{quoted(name)} is declared twice")
        if isinstance(before, Variable) and isinstance(meaning, Variable):
            if not meaning.is_external:
                before.count = meaning.count
        elif name != "_":
            self.scope.names[name] = self.known[name] = meaning

    def declare(self, text: str) -> list[Register | Variable]:
        declared: list[Register | Variable] = []
        # Inline assembly repeats its declarations.
        for like, family in _declared(text) if "=" in text else _declared_again(text):
            if family is None:
                self.add(like.name, meaning := _instance(like, like.name))
                declared += _parts(meaning)
            else:
                self.scope.families[like.name] = family, like
                self.known.clear()
        return declared

    # ---- Operands ----

    def operands(self, text: str) -> list[Operand]:
        known = self.known
        return [known[part] if part in known else self.operand(part) for part in map(str.strip, split(text))]

    def operands_apart(self, parts: list[str]) -> tuple[list[Operand], list[Operand]]:
        """Every second part is a name. Gives what each means, and the operands, with a register for each mention."""
        slots, spelt = [self.known[name] for name in parts[1::2]], parts.copy()
        for number, each in enumerate(slots):
            if type(each) is Register:
                spelt[2 * number + 1] = name = f"%$slot{number}"
                slots[number] = self.known[name] = Register(each.name, each.type)
        try:
            return slots, self.operands("".join(spelt))
        except Broken:
            self.operands("".join(parts))  # This says the same in the input's names.
            raise

    def operand(self, text: str) -> Operand:
        if text in self.known:
            return self.known[text]
        if not text:
            raise Broken("an operand is missing")
        first = text[0]
        if first == "[" and (inner := text.removesuffix(".unified")).endswith("]"):
            return self._address(inner[1:-1])
        if first == "{" and text[-1] == "}":
            return Vector(tuple(self.operands(text[1:-1])))
        if "|" in text and not (first.isdigit() or first in "(-~"):
            return Vector(tuple(self.operand(part.strip()) for part in text.split("|")))
        if first in "!-" and (found := _REFERENCE.fullmatch(text[1:].lstrip())) and found[1] != "WARP_SZ":
            return Modified(self.operand(found[0]), first)
        if not (found := _REFERENCE.fullmatch(text)) or found[1] == "WARP_SZ":
            return self.known.setdefault(text, constant(text))
        name, component, index, offset = found.groups()
        named = self.known[name]
        if component:
            return _component(named, component, text)
        if index is not None and isinstance(named, Variable):
            return Address(named, integer(index) * (BITS[named.type] // 8))
        if offset and isinstance(named, Variable | Register):
            return Address(named, integer(offset))
        if name != text:
            raise Broken(f"cannot read {quoted(text)}")
        return named

    def _address(self, text: str) -> Address:
        first, *rest = self.operands(text) or [None]
        if isinstance(first, Address):
            return first._replace(rest=tuple(rest)) if rest else first
        if isinstance(first, int):
            return Address(None, first, tuple(rest))
        if isinstance(first, Register | Variable):
            return Address(first, 0, tuple(rest))
        raise Broken(f"{quoted(text)} is no address")


def _declared(text: str) -> list[tuple[Variable, int | None]]:
    """What each name is like, and how many there are if it is a family."""
    qualifiers, at = {}, 0
    while found := _QUALIFIER.match(text, at):
        qualifiers[found[1]], at = found[2], found.end()
    spaces = [each for each in qualifiers if each in _SPACES]
    types = [each for each in qualifiers if each in BITS]
    if unknown := qualifiers.keys() - _PLAIN_QUALIFIERS - {*spaces, *types}:
        raise Broken(f"a declaration cannot have {quoted('.' + min(unknown))}")
    if not spaces or len(types) != 1 or not text[at:].strip():
        raise Broken(f"the declaration {quoted(text)} needs a state space, one type and a name")
    lanes = next((count for count in (2, 4, 8) if f"v{count}" in qualifiers), None)
    align = integer(qualifiers.get("align") or "0")
    pointee = (spaces[1] if spaces[1:] else "generic") if "ptr" in qualifiers else None
    declared = []
    for part in split(text[at:]):
        if not (found := _DECLARATOR.fullmatch(part)):
            raise Broken(f"cannot read the declaration of {quoted(part)}")
        name, family, lengths, initializer = found.groups()
        variable = Variable(name, spaces[0], types[0], lanes, align, pointee, "extern" in qualifiers)
        if lengths:
            _make_array(variable, re.findall(r"\[([^]]*)]", lengths), (initializer or "").strip())
        declared.append((variable, None if family is None else integer(family)))
    return declared


_declared_again = lru_cache(maxsize=256)(_declared)


def _make_array(variable: Variable, lengths: list[str], initializer: str) -> None:
    if variable.space == "reg":
        raise Broken(f"the register {quoted(variable.name)} cannot be an array")
    count = variable.count or 1
    for length in lengths:
        if length.strip():
            count *= integer(length)
        else:
            count *= len(split(initializer[1:-1]))
        if not 0 <= count < 2**48:
            raise Broken(f"the array {quoted(variable.name)} has no possible size")
    variable.count = count


def _instance(like: Variable, name: str) -> Operand:
    if like.space != "reg":
        return replace(like, name=name)
    if like.count is None:
        return Register(name, like.type)
    return Vector(tuple(Register(f"{name}.{letter}", like.type) for letter in "xyzwabcd"[: like.count]))


def _parts(meaning: Operand) -> list[Register | Variable]:
    parts = meaning.parts if isinstance(meaning, Vector) else (meaning,)
    return [part for part in parts if isinstance(part, Register | Variable)]


def _component(named: Operand, component: str, text: str) -> Operand:
    position = max("xyzw".find(component), "rgba".find(component)) if len(component) == 1 else -1
    if isinstance(named, Vector) and 0 <= position < len(named.parts):
        return named.parts[position]
    if isinstance(named, Special) and position >= 0:
        return named._replace(component="xyzw"[position])
    if isinstance(named, Register) and _SELECTOR.fullmatch(component):
        return Modified(named, component)
    raise Broken(f"cannot read {quoted(text)}")
