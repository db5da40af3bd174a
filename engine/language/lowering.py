"""Checks one clause and brings it into normal form."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeGuard

from warplog.engine import core, words
from warplog.engine.diagnostics import Report
from warplog.engine.language import syntax as s
from warplog.engine.language.inference import INTEGRAL, NUMERIC, Inference, Slot
from warplog.engine.language.types import PRIMITIVES, Branch, Type
from warplog.engine.relation import Relation
from warplog.engine.source import Location

MAX_ALTERNATIVES = 1024
MAX_LITERALS = 200

_SYMBOL, _NUMBER = ("symbol",), ("number",)
# Functors whose operands and result are all alike: the kinds they take, and the fewest and most operands.
_UNIFORM: dict[str, tuple[tuple[str, ...], int, float]] = {
    **dict.fromkeys(("-", "*", "/", "^"), (NUMERIC, 2, 2)),
    **dict.fromkeys(("%", "band", "bor", "bxor", "bshl", "bshr", "bshru", "land", "lor", "lxor"), (INTEGRAL, 2, 2)),
    **dict.fromkeys(("bnot", "lnot"), (INTEGRAL, 1, 1)),
    **dict.fromkeys(("min", "max"), (PRIMITIVES, 2, math.inf)),
    "+": (PRIMITIVES, 2, 2),
    "neg": (("number", "float"), 1, 1),
    "cat": (_SYMBOL, 1, math.inf),
    "range": (NUMERIC, 2, 3),
}
# The others: the kinds of each operand, and the kind of the result.
_FIXED: dict[str, tuple[tuple[tuple[str, ...], ...], str]] = {
    "strlen": ((_SYMBOL,), "number"),
    "substr": ((_SYMBOL, _NUMBER, _NUMBER), "symbol"),
    "ord": (((*PRIMITIVES, "record", "adt"),), "number"),
    "to_number": ((PRIMITIVES,), "number"),
    "to_unsigned": ((PRIMITIVES,), "unsigned"),
    "to_float": ((PRIMITIVES,), "float"),
    "to_string": ((PRIMITIVES,), "symbol"),
    "autoinc": ((), "number"),
    "recursive_iteration_cnt": ((), "unsigned"),
}

Signed = tuple[s.Atom | s.Comparison | s.Conjunction, bool]
"""A literal, and whether it is negated. The conjunction is the empty one, `true`."""


class Names(Protocol):
    """Resolves names where a clause stands, and reports those that it does not know."""

    def relation(self, atom: s.Atom) -> Relation | None: ...
    def type(self, name: s.Name) -> Type | None: ...
    def branch(self, record: s.Record) -> Branch | None: ...
    def functor(self, call: s.Call) -> None: ...


def alternatives(literal: s.Literal, negated: bool = False) -> Iterator[list[Signed]]:
    """Disjunctive normal form, cut off just past the limit."""
    if isinstance(literal, s.Negation):
        yield from alternatives(literal.literal, not negated)
    elif isinstance(literal, s.Atom | s.Comparison) or (isinstance(literal, s.Conjunction) and not literal.parts):
        yield [(literal, negated)]
    else:
        parts = [list(itertools.islice(alternatives(part, negated), MAX_ALTERNATIVES + 1)) for part in literal.parts]
        if isinstance(literal, s.Disjunction) != negated:
            yield from itertools.chain(*parts)
        else:
            yield from (list(itertools.chain(*choice)) for choice in itertools.product(*parts))


def warn_of_lone_variables(clauses: Sequence[s.Clause], report: Report) -> None:
    """The clauses are those of one rule, which has one for each head."""
    clause = clauses[0]
    found = [node for node in s.walk(clause, *(each.head for each in clauses[1:])) if isinstance(node, s.Variable)]
    uses = Counter(variable.name for variable in found)
    for variable in found:
        if uses[variable.name] == 1 and not variable.name.startswith("_") and not clause.dominator:
            report.warn(variable.location, f"variable '{variable.name}' is used only once; write _ if that is meant")


class Lowering:
    """One alternative of one clause."""

    def __init__(self, names: Names, report: Report) -> None:
        self._names = names
        self._report = report
        self._inference = Inference(report)
        self._counter = itertools.count(1)
        self._scope: dict[str, str] = {}
        self._slots: dict[str, Slot] = {}
        self._body: list[core.Literal] = []
        self._untyped: list[tuple[core.Call | core.Compare | core.Range | core.Aggregate, Slot]] = []
        self._numbers: list[tuple[core.Constant, s.Number, Slot]] = []
        self.calls: list[tuple[core.Call, Location]] = []
        self.places: dict[str, Location] = {}
        """Where each variable first stands."""

    def rule(self, clause: s.Clause, body: Sequence[Signed]) -> core.Rule | None:
        """A subsumption becomes the rule that derives the dominated rows; its first two atoms are the pair."""
        errors = self._report.error_count
        self._scope = {name: name for name in _own_variables(clause.head, *(literal for literal, _ in body))}
        relation = self._relation(clause.head)
        head: list[core.Term] = []
        if clause.dominator:
            self._scope |= {name: name for name in _own_variables(clause.dominator)}
            pair = [self._atom(atom, negated=False, name_all=True) for atom in (clause.head, clause.dominator)]
            self._body[:0] = [atom for atom in pair if atom]
            head = [argument for argument in pair[0].arguments if argument is not None] if pair[0] else []
        self._conjunction(body)
        if relation and not clause.dominator:
            for argument, column in zip(clause.head.arguments, relation.columns, strict=True):
                term, slot = self._term(argument, binds=False)
                place = f"column '{column.name}' of '{relation.name}'"
                self._inference.sink(slot, column.declared, argument.location, place, exact=True)
                head.append(term)
        if self._report.error_count == errors:
            self._inference.solve()
            self._apply_kinds()
        if len(self._body) > MAX_LITERALS and core.atoms(self._body):
            self._report.error(clause.location, f"a rule may have at most {MAX_LITERALS} parts")
        if self._report.error_count > errors or not relation:
            return None
        return core.Rule(relation.id, tuple(head), tuple(self._body), clause.location, clause.text)

    def _apply_kinds(self) -> None:
        for node, slot in self._untyped:
            node.kind = slot.kind
        for constant, number, slot in self._numbers:
            word = words.from_literal(number.text, slot.kind) if slot.kind in NUMERIC else 0
            if word is None:
                self._report.error(number.location, f"{number.text[:40]} does not fit a 64-bit {slot.kind}")
            constant.value = word or 0

    def _fresh(self, location: Location) -> str:
        name = f"+{next(self._counter)}"
        self.places[name] = location
        return name

    def _relation(self, atom: s.Atom) -> Relation | None:
        relation = self._names.relation(atom)
        if relation and len(relation.columns) != len(atom.arguments):
            count = f"{len(relation.columns)} column{'s' * (len(relation.columns) != 1)}"
            self._report.error(atom.location, f"{relation.signature} has {count}, not {len(atom.arguments)}")
            return None
        return relation

    def _conjunction(self, body: Sequence[Signed]) -> None:
        for literal, negated in body:
            if isinstance(literal, s.Atom):
                if atom := self._atom(literal, negated):
                    self._body.append(atom)
            elif isinstance(literal, s.Comparison):
                self._comparison(literal, negated)
            elif negated:
                self._body.append(core.Compare("!=", "number", core.Constant(0), core.Constant(0), literal.location))

    def _atom(self, atom: s.Atom, negated: bool, name_all: bool = False) -> core.Atom | None:
        if not (relation := self._relation(atom)):
            return None
        arguments = []
        for argument, column in zip(atom.arguments, relation.columns, strict=True):
            term, slot = self._argument(argument, binds=not negated)
            place = f"column '{column.name}' of '{relation.name}'"
            if negated:
                self._inference.sink(slot, column.declared, argument.location, place, exact=False)
            elif not slot.draw_from(column.declared):
                what = f"'{argument.name}'" if isinstance(argument, s.Variable) else "this"
                message = f"{place} has type {column.type}, but {what} is a {slot.describe()}"
                self._report.error(argument.location, f"{message}; the columns are {relation.signature}")
            arguments.append(self._fresh(argument.location) if term is None and name_all else term)
        return core.Atom(relation.id, tuple(arguments), atom.location, negated)

    def _comparison(self, node: s.Comparison, negated: bool) -> None:
        operator = core.OPPOSITE[node.operator] if negated else node.operator
        if operator == "=" and s.Wildcard in (type(node.left), type(node.right)):
            self._argument(node.left, binds=True)
            self._argument(node.right, binds=True)
            return
        (left, slot), (right, other) = (self._term(side, binds=operator == "=") for side in (node.left, node.right))
        if operator in ("=", "!=") and _is_ord(left) and _is_ord(right):
            left.function = right.function = "identity"  # Only the numbering is arbitrary, not whether two are equal.
        if node.operator in ("match", "contains"):
            if not (slot.restrict(_SYMBOL) and other.restrict(_SYMBOL)):
                self._report.error(node.location, f"'{node.operator}' takes two symbols")
        elif not slot.merge(other):
            self._report.error(node.location, f"cannot compare a {slot.describe()} with a {other.describe()}")
        elif operator not in ("=", "!=") and not slot.restrict(PRIMITIVES):
            self._report.error(node.location, f"values of type {slot.describe()} have no order")
        compare = core.Compare(operator, "", left, right, node.location)
        if operator == "=" and isinstance(node.left, s.Variable) and isinstance(node.right, s.Variable):
            slot = Slot(_NUMBER)  # Soufflé makes one variable of the two, so floats must agree in every bit.
        self._untyped.append((compare, slot))
        self._body.append(compare)

    def _argument(self, node: s.Term, binds: bool) -> tuple[core.Argument, Slot]:
        if isinstance(node, s.Wildcard):
            return None, Slot()
        term, slot = self._term(node, binds)
        if isinstance(term, core.Call):
            name = self._fresh(node.location)
            self._body.append(core.Compare("=", "number", name, term, node.location))
            return name, slot
        return term, slot

    def _term(self, node: s.Term, binds: bool) -> tuple[core.Term, Slot]:
        """`binds` says that the term is matched against a value, so a pattern there gives types to its variables."""
        match node:
            case s.Variable():
                name = self._scope[node.name]
                self.places.setdefault(name, node.location)
                return name, self._slots.setdefault(name, Slot())
            case s.String():
                return core.Constant(node.value), Slot(_SYMBOL)
            case s.Number():
                constant = core.Constant(0)
                slot = Slot(("float",) if "." in node.text else ("unsigned",) if node.text[-1] == "u" else NUMERIC)
                self._numbers.append((constant, node, slot))
                return constant, slot
            case s.Nil():
                return core.Constant(0), Slot(("record",))
            case s.Cast():
                term, inner = self._term(node.value, binds)
                slot = Slot()
                if type := self._names.type(node.type):
                    slot.draw_from(type)
                    if isinstance(node.value, s.Number | s.Record):
                        inner.resemble(type)
                return term, slot
            case s.Call():
                return self._call(node)
            case s.Record():
                return self._record(node, binds)
            case s.Aggregate():
                return self._aggregate(node)
        self._report.error(node.location, "'_' can only stand for a column in a rule's body")
        return core.Constant(0), Slot()

    def _call(self, node: s.Call) -> tuple[core.Term, Slot]:
        operands = [self._term(argument, binds=False) for argument in node.arguments]
        name = "-" if node.function == "neg" else node.function
        wanted: Sequence[tuple[str, ...]] = ()
        if node.function in _UNIFORM:
            kinds, fewest, most = _UNIFORM[node.function]
            result, wanted, fits = Slot(kinds), [kinds] * len(operands), fewest <= len(operands) <= most
            for _, slot in operands:
                self._inference.alike(slot, result, node.location, name)
        elif node.function in _FIXED:
            wanted, kind = _FIXED[node.function]
            result, fits = Slot((kind,)), len(wanted) == len(operands)
        elif name.startswith("@"):
            self._names.functor(node)
            result, fits = Slot(), True
        else:
            result, fits = Slot(), False
        if not fits:
            self._report.error(node.location, f"'{name}' cannot take {len(operands)} arguments")
        for (_, slot), kinds, argument in zip(operands, wanted, node.arguments, strict=False):
            if not slot.restrict(kinds):
                self._report.error(argument.location, f"'{name}' takes a {' or '.join(kinds)}, not a {slot.describe()}")
        arguments = tuple(term for term, _ in operands)
        if name == "range":
            generator = core.Range(self._fresh(node.location), "", arguments, node.location)
            self._untyped.append((generator, result))
            self._body.append(generator)
            return generator.result, result
        call = core.Call(node.function, "", arguments, node.location)
        self.calls.append((call, node.location))
        self._untyped.append((call, operands[0][1] if operands else result))
        return call, result

    def _record(self, node: s.Record, binds: bool) -> tuple[core.Term, Slot]:
        parts = [self._argument(argument, binds) for argument in node.arguments]
        fields = tuple(term for term, _ in parts)
        slot = Slot(("record",) if node.branch is None else ("adt",))
        if node.branch is None:
            self._inference.record(slot, [field for _, field in parts], node.location, binds)
        elif branch := self._names.branch(node):
            slot.resemble(branch.owner)
            if len(parts) != len(branch.fields):
                self._report.error(node.location, f"${branch.name} has {len(branch.fields)} fields, not {len(parts)}")
            for (_, field), type, argument in zip(parts, branch.fields, node.arguments, strict=False):
                if binds and not field.find().types:
                    field.draw_from(type)
                self._inference.sink(field, type, argument.location, f"this field of ${branch.name}", exact=False)
            if branch.owner.is_enum:
                return core.Constant(branch.tag), slot
            fields = (core.Constant(branch.tag), *fields)
        record = core.Record(self._fresh(node.location), fields, node.location)
        self._body.append(record)
        return record.result, slot

    def _aggregate(self, node: s.Aggregate) -> tuple[core.Term, Slot]:
        bodies = list(itertools.islice(alternatives(node.body), 2))
        if len(bodies) > 1:
            self._report.error(node.location, "the body of an aggregate cannot hold a disjunction")
        if (node.target is None) != (node.function == "count"):
            problem = "needs an expression" if node.target is None else "takes no expression"
            self._report.error(node.location, f"'{node.function}' {problem} before the ':'")
        scope, body, number = self._scope, self._body, next(self._counter)
        self._scope = {name: f"{name}#{number}" for name in _own_variables(*s.children(node))} | scope
        if isinstance(node.target, s.Variable):  # As in Soufflé, a bare target hides an outer variable of its name.
            self._scope[node.target.name] = f"{node.target.name}#{number}"
        self._body = []
        self._conjunction(bodies[0])
        result = Slot({"count": _NUMBER, "mean": ("float",)}.get(node.function, NUMERIC))
        target = None
        if node.target:
            target, slot = self._term(node.target, binds=False)
            if not result.merge(slot):
                wanted = "a float; to_float converts" if node.function == "mean" else "numbers"
                self._report.error(node.target.location, f"'{node.function}' takes {wanted}, not a {slot.describe()}")
        aggregate = core.Aggregate(self._fresh(node.location), node.function, "", target, (*self._body,), node.location)
        self._scope, self._body = scope, body
        self._untyped.append((aggregate, result))
        self._body.append(aggregate)
        return aggregate.result, result


def _is_ord(term: core.Term) -> TypeGuard[core.Call]:
    return isinstance(term, core.Call) and term.function == "ord"


def _own_variables(*nodes: s.Node) -> list[str]:
    return [node.name for node in s.walk(*nodes, into_aggregates=False) if isinstance(node, s.Variable)]
