"""A rule file as it is written, before any name is resolved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal as OneOf

from warplog.engine.source import Location


@dataclass(slots=True)
class Node:
    location: Location


@dataclass(slots=True)
class Name(Node):
    text: str


@dataclass(slots=True)
class Variable(Node):
    name: str


@dataclass(slots=True)
class Wildcard(Node):
    pass


@dataclass(slots=True)
class Number(Node):
    text: str


@dataclass(slots=True)
class String(Node):
    value: str


@dataclass(slots=True)
class Nil(Node):
    pass


@dataclass(slots=True)
class Call(Node):
    """An operator or a functor. Unary minus is `neg`; a user's functor keeps its `@`."""

    function: str
    arguments: tuple[Term, ...]


@dataclass(slots=True)
class Cast(Node):
    value: Term
    type: Name


@dataclass(slots=True)
class Record(Node):
    """`[a, b]`, or `$Branch(a, b)`."""

    branch: str | None
    arguments: tuple[Term, ...]


@dataclass(slots=True)
class Aggregate(Node):
    function: str
    target: Term | None
    body: Literal


Term = Variable | Wildcard | Number | String | Nil | Call | Cast | Record | Aggregate


@dataclass(slots=True)
class Atom(Node):
    relation: str
    arguments: tuple[Term, ...]


@dataclass(slots=True)
class Comparison(Node):
    """An ordering, an equality, `match` or `contains`."""

    operator: str
    left: Term
    right: Term


@dataclass(slots=True)
class Negation(Node):
    literal: Literal


@dataclass(slots=True)
class Conjunction(Node):
    """With no parts, `true`."""

    parts: tuple[Literal, ...]


@dataclass(slots=True)
class Disjunction(Node):
    parts: tuple[Literal, ...]


Literal = Atom | Comparison | Negation | Conjunction | Disjunction


@dataclass(slots=True)
class Clause(Node):
    """A fact or a rule. With `dominator`, the subsumption `head <= dominator :- body`."""

    head: Atom
    body: Literal
    text: str
    dominator: Atom | None = None
    plan: tuple[tuple[int, tuple[int, ...]], ...] = ()


@dataclass(slots=True)
class Attribute(Node):
    name: str
    type: Name
    is_lattice: bool = False


@dataclass(slots=True)
class Declaration(Node):
    name: str
    attributes: tuple[Attribute, ...]
    qualifiers: frozenset[str]
    choice: tuple[tuple[str, ...], ...]
    doc: str
    delta_of: str | None = None


@dataclass(slots=True)
class Branch(Node):
    name: str
    fields: tuple[Attribute, ...]


@dataclass(slots=True)
class TypeDeclaration(Node):
    name: str
    form: OneOf["subtype", "union", "record", "adt"]
    members: tuple[Name, ...] = ()
    fields: tuple[Attribute, ...] = ()
    branches: tuple[Branch, ...] = ()


@dataclass(slots=True)
class Directive(Node):
    """`.input`, `.output`, `.printsize` or `.limitsize`."""

    action: str
    relation: str
    parameters: dict[str, str]


@dataclass(slots=True)
class ComponentType(Node):
    name: str
    arguments: tuple[str, ...]


@dataclass(slots=True)
class Component(Node):
    signature: ComponentType
    bases: tuple[ComponentType, ...]
    items: Sequence[Item]


@dataclass(slots=True)
class Instance(Node):
    name: str
    component: ComponentType


@dataclass(slots=True)
class Override(Node):
    relation: str


@dataclass(slots=True)
class Include(Node):
    path: str


@dataclass(slots=True)
class Once(Node):
    pass


@dataclass(slots=True)
class Pragma(Node):
    key: str
    value: str


@dataclass(slots=True)
class Foreign(Node):
    """The declaration of something that lives in a C++ library: a functor or a lattice."""

    name: str


Item = (
    Clause
    | Declaration
    | TypeDeclaration
    | Directive
    | Component
    | Instance
    | Override
    | Include
    | Once
    | Pragma
    | Foreign
)


def children(node: Node) -> Sequence[Node]:
    match node:
        case Atom() | Call() | Record():
            return node.arguments
        case Conjunction() | Disjunction():
            return node.parts
        case Comparison():
            return node.left, node.right
        case Negation():
            return (node.literal,)
        case Cast():
            return (node.value,)
        case Aggregate():
            return (node.target, node.body) if node.target else (node.body,)
        case Clause():
            return (node.head, node.dominator, node.body) if node.dominator else (node.head, node.body)
        case Component():
            return node.items
    return ()


def walk(*roots: Node, into_aggregates: bool = True) -> Iterator[Node]:
    """Every node, in the order of the text."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        if into_aggregates or not isinstance(node, Aggregate):
            pending += reversed(children(node))
