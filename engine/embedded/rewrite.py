"""Rules to simpler rules, using what is known of their inputs when they are about to run."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from warplog.engine import core
from warplog.engine.embedded.plan import KEY
from warplog.engine.relation import Relation

KEYS = "+keys"
"""The relation that lists every key."""


def with_key(rule: core.Rule, keyed: Container[str]) -> core.Rule:
    """Make the key a first column of the head and of every atom in `keyed`."""

    def add(body: Sequence[core.Literal]) -> tuple[core.Literal, ...]:
        changed: list[core.Literal] = []
        for literal in body:
            if isinstance(literal, core.Atom) and literal.relation in keyed:
                literal = replace(literal, arguments=(KEY, *literal.arguments))
            elif isinstance(literal, core.Aggregate) and any(a.relation in keyed for a in core.atoms(literal.body)):
                if literal.groups:
                    literal = replace(literal, body=add(literal.body), groups=(KEY, *literal.groups))
                else:
                    literal = replace(literal, body=add(literal.body), outer=(KEY, *literal.outer))
            changed.append(literal)
        return tuple(changed)

    body = add(rule.body)
    if KEY not in core.closure(body):
        body = (core.Atom(KEYS, (KEY,), rule.location), *body)
    return replace(rule, head=(KEY, *rule.head), body=body)


def is_fact(rule: core.Rule) -> bool:
    return not rule.body and all(isinstance(term, core.Constant) for term in rule.head)


def copied_relation(rule: core.Rule) -> str | None:
    """The relation of which `rule` makes a plain copy, if it does."""
    match rule.body:
        case (core.Atom(negated=False) as atom,) if atom.arguments == rule.head:
            return atom.relation if len(set(core.variables(atom))) == len(rule.head) else None
    return None


def with_constants(rule: core.Rule) -> core.Rule:
    """`r(x), x = 1` becomes `r(1)`. Equal floats can differ in their bits, so those stay."""
    for test in rule.body:
        if isinstance(test, core.Compare) and test.operator == "=" and test.kind != "float":
            for name, value in ((test.left, test.right), (test.right, test.left)):
                if isinstance(name, str) and isinstance(value, core.Constant) and _is_plain(name, rule.body):
                    body = tuple(_replaced(part, name, value) for part in rule.body if part is not test)
                    head = tuple(_with_value(term, name, value) for term in rule.head)
                    return with_constants(replace(rule, head=head, body=body))
    return rule


def _is_plain(name: str, body: Sequence[core.Literal]) -> bool:
    return all(isinstance(part, core.Atom | core.Compare) or name not in core.variables(part) for part in body)


def _replaced(literal: core.Literal, name: str, value: core.Constant) -> core.Literal:
    if isinstance(literal, core.Atom) and name in literal.arguments:
        return replace(literal, arguments=tuple(value if each == name else each for each in literal.arguments))
    if isinstance(literal, core.Compare) and name in core.variables(literal):
        return replace(
            literal, left=_with_value(literal.left, name, value), right=_with_value(literal.right, name, value)
        )
    return literal


def _with_value(term: core.Term, name: str, value: core.Constant) -> core.Term:
    if isinstance(term, core.Call):
        return _folded(replace(term, arguments=tuple(_with_value(each, name, value) for each in term.arguments)))
    return value if term == name else term


def _folded(call: core.Call) -> core.Term:
    """A variable that is bound to `1 - 0` would pass for a link between atoms, where it only picks rows."""
    match call:
        case core.Call("+" | "-", "number", (core.Constant(int(left)), core.Constant(int(right)))):
            result = left + right if call.function == "+" else left - right
            return core.Constant(result) if abs(result) < 2**31 else call
    return call


def simplify(rule: core.Rule, stratum: Container[str]) -> core.Rule:
    return _separate_conditions(_group_directly(rule, stratum), stratum)


def _group_directly(rule: core.Rule, stratum: Container[str]) -> core.Rule:
    """In `r(k, _), m = max x : r(k, x)` the atom only lists the groups, which the aggregate finds by itself."""
    if not (
        len(rule.body) > 1
        and isinstance(atom := rule.body[0], core.Atom)
        and isinstance(group := rule.body[1], core.Aggregate)
    ):
        return rule
    match group.body:
        case (core.Atom(negated=False) as inner,) if inner.relation == atom.relation and not atom.negated:
            local = [name for name in core.variables(inner) if name not in group.outer]
            pattern = tuple(None if argument in local else argument for argument in inner.arguments)
            is_plain = len(set(local)) == len(local) and set(group.outer) <= set(core.variables(inner))
            if group.outer and is_plain and pattern == atom.arguments and atom.relation not in stratum:
                return replace(rule, body=(replace(group, outer=(), groups=group.outer), *rule.body[2:]))
    return rule


def _separate_conditions(rule: core.Rule, stratum: Container[str]) -> core.Rule:
    """A part of the body that shares no variable with the rest only has to match once, not once for every row."""
    if len(core.positive_atoms(rule.body)) < 2:
        return rule
    parts: list[tuple[set[str], list[int]]] = [(set(core.term_variables(*rule.head)), [-1])]
    for index, literal in enumerate(rule.body):
        names, indices, others = set(core.variables(literal)), [], []
        for own, places in parts:
            if names.isdisjoint(own):
                others.append((own, places))
            else:
                names |= own
                indices += places
        parts = [*others, (names, [*indices, index])]
    body = dict(enumerate(rule.body))
    for _, indices in parts if sum(bool(names) for names, _ in parts) > 1 else ():
        if len(indices) > 1 and -1 not in indices:
            part = tuple(rule.body[index] for index in sorted(indices))
            if not any(atom.relation in stratum for atom in core.atoms(part)):
                body = {index: literal for index, literal in body.items() if index not in indices}
                body[indices[0]] = core.Aggregate(
                    f"+some{indices[0]}", "min", "number", core.Constant(0), part, rule.location
                )
    return replace(rule, body=tuple(body.values()))


def with_sieves(rule: core.Rule, stratum: Container[str], name: str) -> list[core.Rule]:
    """The rule, after helpers that are called `name` and a number.

    In `load(p, q), to(q, x), to(x, y)` a new `to(x, y)` would meet every `to(q, x)`, though few `q` are loaded from. So
    a helper keeps just those.
    """
    atoms = [(atom, set(core.variables(atom)) - {KEY}) for atom in core.positive_atoms(rule.body)]
    recursive = [(atom, names) for atom, names in atoms if atom.relation in stratum]
    helpers: list[core.Rule] = []
    for atom, own in recursive:
        links = {each for other, names in recursive if other is not atom for each in own & names}
        tests = [test for test, names in atoms if test.relation not in stratum and names & own and not names & links]
        if links and tests:
            head = tuple(dict.fromkeys(core.variables(atom)))
            arguments = [a if a in head or isinstance(a, core.Constant) else None for a in tests[0].arguments]
            body = (atom, replace(tests[0], arguments=tuple(arguments)))
            helpers.append(replace(rule, relation=f"{name}{len(helpers)}", head=head, body=body))
            sieved = core.Atom(helpers[-1].relation, head, atom.location)
            rule = replace(rule, body=tuple(sieved if part is atom else part for part in rule.body))
    return [*helpers, rule]


def required_atoms(body: Sequence[core.Literal]) -> Iterator[core.Atom]:
    """Those that must have a row for `body` to match."""
    for literal in body:
        if isinstance(literal, core.Atom) and not literal.negated:
            yield literal
        elif isinstance(literal, core.Aggregate) and literal.function not in ("count", "sum"):
            yield from required_atoms(literal.body)


def without_negations(rule: core.Rule, is_empty: Callable[[str], bool]) -> core.Rule:
    """Drop the negations of empty relations."""
    body = (
        part for part in rule.body if not (isinstance(part, core.Atom) and part.negated and is_empty(part.relation))
    )
    return replace(rule, body=tuple(body))


def equivalence_rules(relation: Relation) -> list[core.Rule]:
    """What `eqrel` stands for."""
    if "eqrel" not in relation.qualifiers:
        return []
    own = relation.id
    return [
        _rule(relation, "xx", (own, "xy")),
        _rule(relation, "yx", (own, "xy")),
        _rule(relation, "xz", (own, "xy"), (own, "yz")),
    ]


def equivalence_closure(relation: Relation, pairs: str) -> list[core.Rule]:
    """The same, when all the pairs are known first. Being linear, these cost a class its square, not its cube."""
    starts = [_rule(relation, head, (pairs, "xy")) for head in ("xx", "yy")]
    return starts + [_rule(relation, "xz", (relation.id, "xy"), (pairs, step)) for step in ("yz", "zy")]


def _rule(relation: Relation, head: str, *body: tuple[str, str]) -> core.Rule:
    """Each letter is a variable."""
    atoms = tuple(core.Atom(id, tuple(letters), relation.location) for id, letters in body)
    return core.Rule(relation.id, tuple(head), atoms, relation.location, relation.location.line_text.strip())
