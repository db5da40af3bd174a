"""Checked rules in normal form: what the planner reads.

Every value is one 64-bit word, as in Soufflé: a float is its bits, a symbol or a record its number in a table.
So casts are gone, and each operation says which kind of word it takes. A body is a conjunction.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field, replace

from warplog.engine.source import Location


@dataclass(slots=True)
class Constant:
    value: int | str
    """A signed word, or a symbol."""


@dataclass(slots=True)
class Call:
    function: str
    kind: str
    """Of the first operand."""
    arguments: tuple[Term, ...]
    location: Location | None = field(default=None, compare=False)
    """None for one that the planner makes."""


Term = str | Constant | Call
"""A string names a variable. Names that the engine makes up start with `+`."""

Argument = str | Constant | None
"""None is the wildcard."""


@dataclass(slots=True)
class Atom:
    relation: str
    arguments: tuple[Argument, ...]
    location: Location
    negated: bool = False


@dataclass(slots=True)
class Compare:
    """`=`, `!=`, `<`, `<=`, `>`, `>=`, `match`, `contains`, `!match` or `!contains`. An `=` can bind a variable."""

    operator: str
    kind: str
    left: Term
    right: Term
    location: Location


@dataclass(slots=True)
class Record:
    """`result = [fields]`, which packs or unpacks. A value of an algebraic type has its branch as first field."""

    result: str
    fields: tuple[Argument, ...]
    location: Location


@dataclass(slots=True)
class Range:
    result: str
    kind: str
    arguments: tuple[Term, ...]
    location: Location


@dataclass(slots=True)
class Aggregate:
    result: str
    function: str
    kind: str
    target: Term | None
    body: tuple[Literal, ...]
    location: Location
    outer: tuple[str, ...] = ()
    """The variables that the enclosing body binds."""
    groups: tuple[str, ...] = ()
    """Variables that it binds itself, to each combination that has a match. Only the planner makes these."""
    counts_wildcards: bool = False
    """Whether matches that differ only in a `_` column count separately."""


Literal = Atom | Compare | Record | Range | Aggregate


@dataclass(slots=True)
class Rule:
    relation: str
    head: tuple[Term, ...]
    body: tuple[Literal, ...]
    location: Location
    text: str


OPPOSITE = {"=": "!=", "<": ">=", ">": "<=", "match": "!match", "contains": "!contains"}
OPPOSITE |= {negative: positive for positive, negative in OPPOSITE.items()}


def term_variables(*terms: Term | None) -> list[str]:
    names = []
    for term in terms:
        if type(term) is str:
            names.append(term)
        elif type(term) is Call:
            names += term_variables(*term.arguments)
    return names


def terms(literal: Literal) -> tuple[Term | None, ...]:
    """What a literal shares with the body that holds it."""
    match literal:
        case Atom():
            return literal.arguments
        case Compare():
            return literal.left, literal.right
        case Record():
            return literal.result, *literal.fields
        case Range():
            return literal.result, *literal.arguments
        case Aggregate():
            return literal.result, *literal.outer, *literal.groups


def variables(*literals: Literal) -> list[str]:
    names = []
    for literal in literals:
        names += term_variables(*terms(literal))
    return names


def walk(body: Iterable[Literal]) -> Iterator[Literal]:
    """Every literal, those inside aggregates too."""
    for literal in body:
        yield literal
        if isinstance(literal, Aggregate):
            yield from walk(literal.body)


def atoms(body: Iterable[Literal]) -> list[Atom]:
    """Those inside aggregates too."""
    found = []
    for literal in body:
        if isinstance(literal, Atom):
            found.append(literal)
        elif isinstance(literal, Aggregate):
            found += atoms(literal.body)
    return found


def positive_atoms(body: Iterable[Literal]) -> list[Atom]:
    """Those outside aggregates."""
    return [literal for literal in body if isinstance(literal, Atom) and not literal.negated]


def is_bound(term: Term | None, bound: Set[str]) -> bool:
    if isinstance(term, str):
        return term in bound
    return not isinstance(term, Call) or bound >= set(term_variables(term))


def is_ready(literal: Literal, bound: Set[str]) -> bool:
    """Whether `literal` can be evaluated once `bound` is known. Afterwards all its variables are bound."""
    match literal:
        case Atom():
            return not literal.negated or bound >= set(term_variables(*literal.arguments))
        case Compare():
            left, right = is_bound(literal.left, bound), is_bound(literal.right, bound)
            if left == right or literal.operator != "=":
                return left and right
            return isinstance(literal.right if left else literal.left, str)
        case Record():
            return literal.result in bound or all(f is not None and is_bound(f, bound) for f in literal.fields)
        case Range():
            return all(is_bound(argument, bound) for argument in literal.arguments)
        case Aggregate():
            return all(name in bound for name in literal.outer)


def closure(body: Iterable[Literal], given: Iterable[str] = ()) -> set[str]:
    """The variables that `body` can bind."""
    bound, pending = set(given), list(body)
    while True:
        waiting = []
        for literal in pending:
            if is_ready(literal, bound):
                bound.update(variables(literal))
            else:
                waiting.append(literal)
        if len(waiting) in (0, len(pending)):
            return bound
        pending = waiting


def calls(*terms: Term | None) -> Iterator[Call]:
    for term in terms:
        if isinstance(term, Call):
            yield term
            yield from calls(*term.arguments)


def may_divide_by_zero(call: Call) -> bool:
    if call.function not in ("/", "%") or call.kind == "float":
        return False
    return not (isinstance(divisor := call.arguments[1], Constant) and divisor.value)


def parses_symbol(call: Call) -> bool:
    return call.kind == "symbol" and call.function in ("to_number", "to_unsigned", "to_float")


def truncates_float(call: Call) -> bool:
    return call.kind == "float" and call.function in ("to_number", "to_unsigned")


def may_overflow(call: Call) -> bool:
    return call.kind == "number" and call.function in ("+", "-", "*", "/", "^", "neg")


def may_fail(*terms: Term | None) -> bool:
    """Other than by a value that is too large."""
    return any(may_divide_by_zero(call) or parses_symbol(call) for call in calls(*terms))


def name_wildcards(body: Iterable[Literal], prefix: str) -> list[Literal]:
    """Give a variable to each `_` of the positive atoms."""
    names = (f"{prefix}_{number}" for number in itertools.count())
    return [
        replace(
            literal, arguments=tuple(next(names) if argument is None else argument for argument in literal.arguments)
        )
        if isinstance(literal, Atom) and not literal.negated
        else literal
        for literal in body
    ]


def rename_term(term: Term, new: Callable[[str], str]) -> Term:
    if isinstance(term, Call):
        return replace(term, arguments=tuple(rename_term(argument, new) for argument in term.arguments))
    return new(term) if isinstance(term, str) else term


def rename(literal: Literal, new: Callable[[str], str]) -> Literal:
    match literal:
        case Atom():
            return replace(literal, arguments=tuple(new(a) if isinstance(a, str) else a for a in literal.arguments))
        case Compare():
            return replace(literal, left=rename_term(literal.left, new), right=rename_term(literal.right, new))
        case Record():
            fields = tuple(new(field) if isinstance(field, str) else field for field in literal.fields)
            return replace(literal, result=new(literal.result), fields=fields)
        case Range():
            arguments = tuple(rename_term(argument, new) for argument in literal.arguments)
            return replace(literal, result=new(literal.result), arguments=arguments)
        case Aggregate():
            return replace(
                literal,
                result=new(literal.result),
                target=None if literal.target is None else rename_term(literal.target, new),
                body=tuple(rename(inner, new) for inner in literal.body),
                outer=tuple(dict.fromkeys(map(new, literal.outer))),
            )
