"""Explains rows of relations that are already computed.

Going backwards from the row, stratum by stratum, SQL finds every rule instance that could take part. The smallest
derivation among those is then found as Dijkstra finds a path, in Knuth's generalization to several premises.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from warplog.engine import core
from warplog.engine.embedded import rewrite
from warplog.engine.embedded.probe import Probe, Row, ground
from warplog.engine.errors import EngineError
from warplog.engine.evidence import Derivation, Total
from warplog.engine.relation import Relation
from warplog.engine.strata import strata

SAMPLE_SIZE = 8

Node = tuple[str, Row]


@dataclass
class _Open:
    """A rule, rewritten so that a match shows every row that it uses."""

    rule: core.Rule
    head: tuple[str, ...]
    body: tuple[core.Literal, ...]
    premises: list[core.Atom]
    variables: tuple[str, ...]


class _Instance(NamedTuple):
    head: Node
    premises: tuple[Node, ...]
    rule: _Open | None
    match: Row


def derive(probe: Probe, relation: Relation, row: Row, given: Callable[[Relation], str]) -> Derivation:
    """`given` names the table of an input relation's own rows."""
    goal = relation.id, row
    chosen = _smallest(_instances(probe, goal, given), goal)
    if goal not in chosen:
        raise EngineError(f"{probe.fact(*goal)} cannot be explained: rows that it came from were subsumed or not kept")
    used, pending = {goal}, [goal]
    while pending:
        fresh = set(chosen[pending.pop()].premises) - used
        used |= fresh
        pending += fresh
    built: dict[Node, Derivation] = {}
    for node, instance in chosen.items():  # Premises come first.
        if node in used:
            built[node] = _derivation(probe, instance, built)
    return built[goal]


def _open(rule: core.Rule) -> _Open:
    body = list(rule.body)
    for literal in body:  # It grows, so nested extremes are reached too.
        if isinstance(literal, core.Aggregate) and literal.function in ("min", "max") and literal.target is not None:
            body += (*literal.body, core.Compare("=", "number", literal.result, literal.target, literal.location))
    head = tuple(f"+head{index}" for index in range(len(rule.head)))
    equations = [core.Compare("=", "number", *pair, rule.location) for pair in zip(head, rule.head, strict=True)]
    body = core.name_wildcards(body, "+any")
    premises = core.positive_atoms(body)
    return _Open(rule, head, (*equations, *body), premises, tuple(dict.fromkeys([*head, *core.variables(*body)])))


def _instances(probe: Probe, goal: Node, given: Callable[[Relation], str]) -> list[_Instance]:
    relations = probe.relations
    wanted: dict[str, set[Row]] = defaultdict(set, {goal[0]: {goal[1]}})
    instances = []
    for stratum in reversed(strata([goal[0]], lambda id: relations[id].reads)):
        if not any(wanted[id] for id in stratum):
            continue
        rules = [rule for id in stratum for rule in (*relations[id].rules, *rewrite.equivalence_rules(relations[id]))]
        opened = [_open(rule) for rule in rules if not rewrite.is_fact(rule)]
        wanted |= _relevant(probe, opened, {id: wanted[id] for id in stratum})
        for rule in filter(rewrite.is_fact, rules):
            row = probe.words(rule.head)
            if row in wanted[rule.relation]:
                instances.append(_Instance((rule.relation, row), (), _Open(rule, (), (), [], ()), ()))
        for id in stratum:
            if (relations[id].is_input or relations[id].solver) and wanted[id]:
                rows = probe.among(given(relations[id]), wanted[id]) if rules else wanted[id]
                instances += [_Instance((id, row), (), None, ()) for row in sorted(rows)]
            own = [each for each in opened if each.rule.relation == id]
            start = probe.upload(wanted[id]) if own and wanted[id] else None
            for each in own if start else ():
                body = (core.Atom(start or "", each.head, each.rule.location), *each.body)
                for match in probe.matches(body, each.variables):
                    values = dict(zip(each.variables, match, strict=True))
                    premises = tuple((atom.relation, probe.words(ground(atom, values))) for atom in each.premises)
                    instances.append(_Instance((id, match[: len(each.head)]), premises, each, match))
                    for premise, row in premises:
                        wanted[premise].add(row)
    return instances


def _relevant(probe: Probe, opened: Sequence[_Open], wanted: Mapping[str, set[Row]]) -> Mapping[str, set[Row]]:
    """The rows of one stratum from which its `wanted` rows might follow: its own rules, run backwards."""
    backwards = []
    for each in opened:
        goal = core.Atom("+wanted" + each.rule.relation, each.head, each.rule.location)
        for atom in (atom for atom in each.premises if atom.relation in wanted):
            head = tuple(argument for argument in atom.arguments if argument is not None)
            backwards.append(replace(each.rule, relation="+wanted" + atom.relation, head=head, body=(goal, *each.body)))
    if not backwards:
        return wanted
    widths = {"+wanted" + id: len(probe.relations[id].columns) for id in wanted}
    for id, rows in wanted.items():
        if rows:
            names, location = tuple(column.name for column in probe.relations[id].columns), backwards[0].location
            backwards.append(
                core.Rule("+wanted" + id, names, (core.Atom(probe.upload(rows), names, location),), location, "")
            )
    return dict(zip(wanted, probe.fixpoint(backwards, widths), strict=True))


def _smallest(instances: Sequence[_Instance], goal: Node) -> dict[Node, _Instance]:
    """For each row up to `goal`, the instance at the root of its smallest derivation."""
    users: dict[Node, list[int]] = defaultdict(list)
    for number, instance in enumerate(instances):
        for premise in instance.premises:
            users[premise].append(number)
    missing = [len(instance.premises) for instance in instances]
    sizes = [1] * len(instances)
    ready = [(1, number) for number, count in enumerate(missing) if not count]
    chosen: dict[Node, _Instance] = {}
    while ready and goal not in chosen:
        size, number = heapq.heappop(ready)
        if (node := instances[number].head) not in chosen:
            chosen[node] = instances[number]
            for user in users[node]:
                sizes[user] += size
                missing[user] -= 1
                if not missing[user]:
                    heapq.heappush(ready, (sizes[user], user))
    return chosen


def _derivation(probe: Probe, instance: _Instance, built: Mapping[Node, Derivation]) -> Derivation:
    fact, opened = probe.fact(*instance.head), instance.rule
    if opened is None:
        return Derivation(fact)
    values = dict(zip(opened.variables, instance.match, strict=True))
    negations = [literal for literal in opened.body if isinstance(literal, core.Atom) and literal.negated]
    return Derivation(
        fact,
        opened.rule.location,
        opened.rule.text,
        tuple(built[premise] for premise in dict.fromkeys(instance.premises)),
        tuple(probe.pattern(atom, values) for atom in negations),
        tuple(_total(probe, part, values) for part in opened.body if isinstance(part, core.Aggregate)),
    )


def _total(probe: Probe, aggregate: core.Aggregate, outer: Mapping[str, int]) -> Total:
    body: Iterable[core.Literal] = aggregate.body
    if aggregate.counts_wildcards:
        body = core.name_wildcards(body, "+any")
    names = tuple(dict.fromkeys(core.variables(*body)))
    fixed = [core.Compare("=", "number", n, core.Constant(outer[n]), aggregate.location) for n in aggregate.outer]
    matches = probe.matches((*fixed, *body), names)
    atoms = core.positive_atoms(body)
    sample = tuple(
        tuple(probe.pattern(atom, dict(zip(names, match, strict=True))) for atom in atoms)
        for match in matches[:SAMPLE_SIZE]
    )
    value = probe.value(outer[aggregate.result], aggregate.kind)
    return Total(aggregate.function, aggregate.location, value, len(matches), sample)
