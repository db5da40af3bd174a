"""PTX as it is written, with each name leading to what it declares."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from warplog.ir.model import Location


class Broken(Exception):
    """The message names no file. `at` is an offset in the text, which the first caller that knows it fills in."""

    def __init__(self, cause: str, at: int | None = None) -> None:
        super().__init__(cause)
        self.at = at


@dataclass(eq=False, slots=True)
class Register:
    name: str
    type: str
    """Without its dot, like every type and state space here."""


@dataclass(eq=False, slots=True)
class Variable:
    """A parameter, or a name in memory. That of a function has the space `func`."""

    name: str
    space: str
    type: str = "b8"
    count: int | None = None
    """Of elements. None for a scalar, and 0 for an array of no stated size."""
    align: int = 0
    pointee: str | None = None
    """The space of a `.ptr` parameter."""
    is_external: bool = False


class Special(NamedTuple):
    name: str
    """As in `%tid`."""
    component: str


class Real(NamedTuple):
    number: float
    text: str
    bits: int = 0
    """Of the pattern that `text` spells in hexadecimal; else 0."""


class Vector(NamedTuple):
    """Operands in braces, in parentheses, or on both sides of a bar."""

    parts: tuple[Operand, ...]


class Address(NamedTuple):
    base: Register | Variable | None
    offset: int
    rest: tuple[Operand, ...] = ()
    """A sampler or coordinates."""


class Modified(NamedTuple):
    """With `!` or `-` before it, or a selector such as `.b0` after it."""

    operand: Operand
    modifier: str


@dataclass(eq=False, slots=True)
class Label:
    name: str
    marks_code: bool
    is_target: bool = False
    members: list[Label] | None = None
    """Those that a `.branchtargets` lists."""


# None is the sink, `_`.
Operand = Register | Variable | Special | Real | Vector | Address | Modified | Label | int | None


@dataclass(eq=False, slots=True)
class Statement:
    mnemonic: str
    operands: list[Operand]
    text: str
    at: int
    location: Location | None = None
    guard: Register | None = None
    is_negated: bool = False
    slots: list[Operand] = field(default_factory=list)
    """Of the pattern of a `Repeat`: what each of its names means. Each register there is one of its own."""


@dataclass(eq=False, slots=True)
class Repeat:
    """A statement that is its `pattern`, with `named` in place of the slots."""

    pattern: Statement
    named: list[Any]
    text: str
    location: Location | None


@dataclass(eq=False, slots=True)
class Definition:
    """A function with a body."""

    name: str
    is_kernel: bool = False
    is_weak: bool = False
    parameters: list[Register | Variable] = field(default_factory=list)
    returns: list[Register | Variable] = field(default_factory=list)
    directives: dict[str, list[int]] = field(default_factory=dict)
    """Such as `maxntid`."""
    body: list[Statement | Repeat | Label] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Program:
    processor: str = ""
    address_bits: int = 32
    definitions: dict[str, Definition] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """The directives that were passed over."""


def leaves(operand: Operand) -> list[Operand]:
    """What an operand is made of, in order. An address counts as its base, and then the rest."""
    if isinstance(operand, Vector):
        return [leaf for part in operand.parts for leaf in ([part] if type(part) is Register else leaves(part))]
    if isinstance(operand, Address):
        return [operand.base, *leaves(Vector(operand.rest))]
    return leaves(operand.operand) if isinstance(operand, Modified) else [operand]
