"""Builds syntax nodes as the parser reduces. Each method is named after a rule of grammar.lark."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

from lark import Token, Transformer, v_args

from warplog.engine.diagnostics import Diagnostic, RuleError
from warplog.engine.language import syntax as s
from warplog.engine.source import Location

_ESCAPES = {'"': '"', "'": "'", "\\": "\\", "a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


class Text(NamedTuple):
    """What is being parsed, and where each of its lines and columns came from."""

    content: str
    locate: Callable[[int, int], Location]


# One parser serves all files and threads, so the file cannot be a field of the builder.
current: ContextVar[Text] = ContextVar("current")


def _at(token: Token) -> Location:
    return current.get().locate(token.line or 1, token.column or 1)


def _unquote(token: Token) -> str:
    def unescape(found: re.Match[str]) -> str:
        if found[1] not in _ESCAPES:
            raise RuleError([Diagnostic(_at(token), f"unknown escape \\{found[1]} in a string; a backslash is \\\\")])
        return _ESCAPES[found[1]]

    return re.sub(r"\\(.)", unescape, token[1:-1])


def _doc_above(location: Location) -> str:
    lines = location.source.text.split("\n", location.line)[: location.line - 1]
    doc = []
    while lines and (line := lines.pop().strip()).startswith("//"):
        if line.startswith("///") and not line.startswith("////"):
            doc.append(line[3:].removeprefix(" "))
    return "\n".join(reversed(doc))


def _clause_text(head: s.Atom, end: Token) -> str:
    """The text from the line of `head` to `end`; it starts at the head unless a macro moved that."""
    text = current.get().content
    stop = end.end_pos or 0
    start = text.rfind("\n", 0, stop)
    for _ in range(_at(end).line - head.location.line):
        start = text.rfind("\n", 0, max(start, 0))
    return text[start + head.location.column : stop]


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def _tuple(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    names = attributes = choice = bases = terms = plan = functor_parameter = lattice_mark = _tuple

    def _token(self, token: Token) -> Token:
        return token

    function = aggregator = _token

    def start(self, *items: s.Item | list[s.Item]) -> tuple[s.Item, ...]:
        return tuple(one for item in items for one in (item if isinstance(item, list) else [item]))

    def qualified(self, *parts: Token) -> s.Name:
        return s.Name(_at(parts[0]), "".join(parts))

    # Declarations

    def declaration(
        self,
        keyword: Token,
        names: tuple[Token, ...],
        attributes: tuple[s.Attribute, ...],
        qualifiers: frozenset[str],
        choice: tuple[tuple[str, ...], ...],
    ) -> list[s.Item]:
        doc = _doc_above(_at(keyword))
        items: list[s.Item] = [s.Declaration(_at(n), str(n), attributes, qualifiers, choice, doc) for n in names]
        for action in sorted(qualifiers & {"input", "output", "printsize"}):
            items += [s.Directive(_at(name), action, str(name), {}) for name in names]
        return items

    def delta(self, _keyword: Token, name: Token, mirrored: Token, qualifiers: frozenset[str]) -> s.Declaration:
        return s.Declaration(_at(name), str(name), (), qualifiers, (), "", str(mirrored))

    def attribute(self, name: Token, type: s.Name, lattice: object) -> s.Attribute:
        return s.Attribute(_at(name), str(name), type, lattice is not None)

    def qualifiers(self, *words: Token) -> frozenset[str]:
        return frozenset(map(str, words))

    def domain(self, *names: Token) -> tuple[str, ...]:
        return tuple(map(str, names))

    def subtype(self, name: Token, parent: s.Name) -> s.TypeDeclaration:
        return s.TypeDeclaration(_at(name), str(name), "subtype", (parent,))

    def old_symbol_type(self, name: Token) -> s.TypeDeclaration:
        return self.subtype(name, s.Name(_at(name), "symbol"))

    def old_number_type(self, name: Token) -> s.TypeDeclaration:
        return self.subtype(name, s.Name(_at(name), "number"))

    def union(self, name: Token, *members: s.Name) -> s.TypeDeclaration:
        return s.TypeDeclaration(_at(name), str(name), "union", members)

    def record_type(self, name: Token, fields: tuple[s.Attribute, ...]) -> s.TypeDeclaration:
        return s.TypeDeclaration(_at(name), str(name), "record", fields=fields)

    def algebraic_type(self, name: Token, *branches: s.Branch) -> s.TypeDeclaration:
        return s.TypeDeclaration(_at(name), str(name), "adt", branches=branches)

    def branch(self, name: Token, fields: tuple[s.Attribute, ...]) -> s.Branch:
        return s.Branch(_at(name), str(name), fields)

    def directive(self, keyword: Token, *rest: Any) -> list[s.Item]:
        *names, parameters = rest
        return [s.Directive(name.location, keyword[1:], name.text, parameters) for name in names]

    def parameters(self, *pairs: tuple[str, str]) -> dict[str, str]:
        return dict(pairs)

    def parameter(self, key: Token, _: Token, value: Token) -> tuple[str, str]:
        return str(key), _unquote(value) if value.type == "STRING" else str(value)

    def component(
        self, signature: s.ComponentType, bases: tuple[s.ComponentType, ...], items: tuple[s.Item, ...]
    ) -> s.Component:
        return s.Component(signature.location, signature, bases, items)

    def component_type(self, name: Token, arguments: tuple[Token, ...] | None) -> s.ComponentType:
        return s.ComponentType(_at(name), str(name), tuple(map(str, arguments or ())))

    def instance(self, name: Token, component: s.ComponentType) -> s.Instance:
        return s.Instance(_at(name), str(name), component)

    def override(self, name: Token) -> s.Override:
        return s.Override(_at(name), str(name))

    def include(self, path: Token) -> s.Include:
        return s.Include(_at(path), _unquote(path))

    def once(self, keyword: Token) -> s.Once:
        return s.Once(_at(keyword))

    def pragma(self, key: Token, value: Token | None) -> s.Pragma:
        return s.Pragma(_at(key), _unquote(key), _unquote(value) if value else "")

    def functor(self, name: Token, *_: object) -> s.Foreign:
        return s.Foreign(_at(name), str(name))

    lattice = functor

    # Clauses

    def fact(self, head: s.Atom, end: Token) -> s.Clause:
        return s.Clause(head.location, head, s.Conjunction(head.location, ()), _clause_text(head, end))

    def rule(self, *parts: Any) -> list[s.Item]:
        *heads, body, end, plan = parts
        text = _clause_text(heads[0], end)
        return [s.Clause(head.location, head, body, text, plan=plan or ()) for head in heads]

    def subsumption(self, head: s.Atom, dominator: s.Atom, body: s.Literal, end: Token, _: object) -> s.Clause:
        return s.Clause(head.location, head, body, _clause_text(head, end), dominator)

    def plan_entry(self, *numbers: Token) -> tuple[int, tuple[int, ...]]:
        version, *order = (int(number[:9]) if number.isdigit() else 0 for number in numbers)
        return version, tuple(order)

    def disjunction(self, *parts: s.Literal) -> s.Literal:
        return parts[0] if len(parts) == 1 else s.Disjunction(parts[0].location, parts)

    def conjunction(self, *parts: s.Literal) -> s.Literal:
        return parts[0] if len(parts) == 1 else s.Conjunction(parts[0].location, parts)

    def atom(self, name: s.Name, arguments: tuple[s.Term, ...]) -> s.Atom:
        return s.Atom(name.location, name.text, arguments)

    def negation(self, mark: Token, literal: s.Literal) -> s.Negation:
        return s.Negation(_at(mark), literal)

    def comparison(self, left: s.Term, operator: Token, right: s.Term) -> s.Comparison:
        return s.Comparison(_at(operator), str(operator), left, right)

    def text_test(self, name: Token, _open: Token, left: s.Term, _comma: Token, right: s.Term, _: Token) -> s.Literal:
        return self.comparison(left, name, right)

    def truth(self, word: Token) -> s.Literal:
        true = s.Conjunction(_at(word), ())
        return true if word == "true" else s.Negation(true.location, true)

    # Terms

    def infix(self, left: s.Term, operator: Token, right: s.Term) -> s.Call:
        return s.Call(_at(operator), str(operator), (left, right))

    def prefix(self, operator: Token, operand: s.Term) -> s.Term:
        if operator == "-" and isinstance(operand, s.Number) and operand.text[0] != "-" and operand.text[-1] != "u":
            return s.Number(_at(operator), "-" + operand.text)
        return s.Call(_at(operator), "neg" if operator == "-" else str(operator), (operand,))

    def variable(self, name: Token) -> s.Term:
        location = _at(name)
        if name == "__LINE__":
            return s.Number(location, str(location.line))
        if name == "__FILE__":
            return s.String(location, location.file)
        return s.Variable(location, str(name))

    def string(self, token: Token) -> s.String:
        return s.String(_at(token), _unquote(token))

    def number(self, token: Token) -> s.Number:
        if token.type == "ADDRESS":
            value = sum(int(part[:9]) << shift for part, shift in zip(token.split("."), (24, 16, 8, 0), strict=True))
            return s.Number(_at(token), hex(value))
        return s.Number(_at(token), str(token))

    def cast(self, value: s.Term, type: s.Name) -> s.Cast:
        return s.Cast(value.location, value, type)

    def construct(self, name: s.Name, arguments: tuple[s.Term, ...]) -> s.Record:
        return s.Record(name.location, name.text, arguments)

    def record(self, bracket: Token, arguments: tuple[s.Term, ...], _: Token) -> s.Record:
        return s.Record(_at(bracket), None, arguments)

    def user_call(self, name: Token, arguments: tuple[s.Term, ...]) -> s.Call:
        return s.Call(_at(name), f"@{name}", arguments)

    def user_aggregate(self, name: Token, *_: object) -> s.Call:
        return s.Call(_at(name), f"@{name}", ())

    def call(self, name: Token, arguments: tuple[s.Term, ...]) -> s.Call:
        return s.Call(_at(name), str(name), arguments)

    def extremum(self, name: Token, *arguments: s.Term) -> s.Call:
        return self.call(name, arguments)

    def aggregate(self, name: Token, target: s.Term | None, body: s.Literal) -> s.Aggregate:
        return s.Aggregate(_at(name), str(name), target, body)

    def wildcard(self, token: Token) -> s.Wildcard:
        return s.Wildcard(_at(token))

    def nil(self, token: Token) -> s.Nil:
        return s.Nil(_at(token))

    def counter(self, token: Token) -> s.Call:
        return s.Call(_at(token), "autoinc", ())
