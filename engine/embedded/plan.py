"""From a rule's body to a sequence of steps. Knows nothing of SQL."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace

from warplog.engine import core

KEY = "+key"
"""The variable that tells independent evaluations apart."""

FOUND = "+found"
"""Marks the result of an aggregate or range that is then compared with a value known before."""

_ONLY_KEY = {KEY}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass
class Join:
    atom: core.Atom
    only_tests: bool = False
    """Nothing later reads what it would bind."""
    scans_table: bool = False
    """The matches so far are hashed and the table streams past them, rather than the reverse."""
    interval: tuple[core.Compare, core.Compare] | None = None
    """Two later tests that are selective enough to join by sorting."""


@dataclass
class Exclude:
    atom: core.Atom
    scans_table: bool = False


@dataclass
class Filter:
    test: core.Compare


@dataclass
class Bind:
    variable: str
    value: core.Term


@dataclass
class Generate:
    range: core.Range


@dataclass
class Running:
    """An aggregate's test `inner OPERATOR outer`, answered from running totals in the order of `inner`."""

    inner: core.Term
    operator: str
    outer: core.Term


@dataclass
class Group:
    aggregate: core.Aggregate
    keys: tuple[str, ...]
    steps: list[Step]
    on_demand: bool
    """Its steps start from the values of `keys` that occur outside. Otherwise they find every group themselves."""
    distinct: tuple[str, ...] | None
    """The variables that tell matches apart, if the steps can find one match twice."""
    running: Running | None


Step = Join | Exclude | Filter | Bind | Generate | Group


def step_variables(step: Step) -> Iterable[str]:
    match step:
        case Join() | Exclude():
            return core.variables(step.atom)
        case Filter():
            return core.variables(step.test)
        case Bind():
            return core.term_variables(step.variable, step.value)
        case Generate():
            return core.variables(step.range)
        case Group():
            return core.variables(step.aggregate)


def joins_by_sorting(steps: Iterable[Step]) -> bool:
    """DuckDB can do that only in a statement with no WITH."""
    return any(joins_by_sorting(s.steps) if isinstance(s, Group) else isinstance(s, Join) and s.interval for s in steps)


def plan(
    body: Sequence[core.Literal], results: Iterable[str], given: Collection[str] = (), repeats: bool = False
) -> list[Step]:
    """Atoms keep their written order, unless that makes a cross product. Tests come as early as they can.

    A plan that `repeats` in a recursive query has no running aggregates, since DuckDB has no ASOF join there.
    """
    steps = order(body, set(given), repeats)
    names = [set(step_variables(step)) for step in steps]
    needed = set(results)
    for index in reversed(range(len(steps))):
        if isinstance(step := steps[index], Join):
            step.only_tests = not (needed & names[index]).difference(given, *names[:index])
        needed |= names[index]
    return steps


def order(body: Sequence[core.Literal], bound: set[str], repeats: bool = False) -> list[Step]:
    pending = _with_names(body)
    steps: list[Step] = []
    while pending:
        ranks = [(_rank(*each, bound), at) for at, each in enumerate(pending) if core.is_ready(each[0], bound)]
        literal, names = pending.pop(min(ranks)[1])
        if isinstance(literal, core.Record):
            pending[:0] = _with_names(_record_equations(literal, bound))
            continue
        if isinstance(literal, core.Range | core.Aggregate) and literal.result in bound:
            found = FOUND + literal.result
            pending += _with_names([core.Compare("=", literal.kind, literal.result, found, literal.location)])
            literal, names = replace(literal, result=found), names | {found}
        steps.append(_step(literal, bound, repeats))
        bound |= names
    return steps


def _with_names(body: Iterable[core.Literal]) -> list[tuple[core.Literal, set[str]]]:
    return [(literal, set(core.variables(literal))) for literal in body]


def _rank(literal: core.Literal, names: set[str], bound: set[str]) -> int:
    if isinstance(literal, core.Atom):
        if literal.negated:
            return 2
        return 4 if names & bound <= _ONLY_KEY and not (names <= _ONLY_KEY or bound <= _ONLY_KEY) else 3
    if isinstance(literal, core.Compare):
        # Equal floats can differ in their bits, so an atom must get the first chance to bind them.
        return 0 if bound >= names else 5 if literal.kind == "float" else 1
    return 2 if isinstance(literal, core.Record) else 3


def _step(literal: core.Atom | core.Compare | core.Range | core.Aggregate, bound: Set[str], repeats: bool) -> Step:
    match literal:
        case core.Atom():
            return Exclude(literal) if literal.negated else Join(literal)
        case core.Range():
            return Generate(literal)
        case core.Aggregate():
            return _group(literal, repeats)
    for target, value in ((literal.left, literal.right), (literal.right, literal.left)):
        if isinstance(target, str) and target not in bound:
            return Bind(target, value)
    return Filter(literal)


def _record_equations(record: core.Record, bound: Set[str]) -> list[core.Compare]:
    def equation(operator: str, left: core.Term, right: core.Term) -> core.Compare:
        return core.Compare(operator, "record", left, right, record.location)

    if record.result not in bound:
        fields = tuple(field for field in record.fields if field is not None)
        return [equation("=", record.result, core.Call("pack", "record", fields or (core.Constant(0),)))]
    return [equation("!=", record.result, core.Constant(0))] + [
        equation("=", field, core.Call("field", "record", (record.result, core.Constant(index))))
        for index, field in enumerate(record.fields)
        if field is not None
    ]


def _group(aggregate: core.Aggregate, repeats: bool) -> Group:
    body, keys, running = list(aggregate.body), aggregate.outer + aggregate.groups, None
    if not repeats and (split := _split_running(aggregate)):
        body, keys, running = split
    positive = core.positive_atoms(body)
    anchor = next((atom for atom in positive if set(keys) <= set(core.variables(atom))), None)
    is_whole = core.closure(body) >= set(core.variables(*body)) and (anchor is not None or _is_connected(positive))
    # A key that is computed inside might have no value, and then could not say which group has failed.
    may_fail = core.may_fail(aggregate.target, *(term for literal in core.walk(body) for term in core.terms(literal)))
    on_demand = bool(keys) and not aggregate.groups and (may_fail or not is_whole)
    if anchor and not on_demand:
        body = [anchor, *(literal for literal in body if literal is not anchor)]
    results = [*keys, *core.term_variables(aggregate.target, running.inner if running else None)]
    distinct = None
    if aggregate.function not in ("min", "max"):
        if aggregate.counts_wildcards:
            return Group(
                aggregate, keys, order(body, set(keys if on_demand else ()), repeats), on_demand, None, running
            )
        results += [name for name in core.variables(*body) if not name.startswith("+")]
        if not all(_shows_all(literal, results) for literal in body):
            distinct = tuple(dict.fromkeys(results))
    return Group(aggregate, keys, plan(body, results, keys if on_demand else (), repeats), on_demand, distinct, running)


def _is_connected(atoms: Sequence[core.Atom]) -> bool:
    """Whether each shares a variable with one before it."""
    seen: set[str] = set()
    for atom in atoms:
        names = set(core.variables(atom)) - {KEY}
        if seen and names and seen.isdisjoint(names):
            return False
        seen |= names
    return True


def _shows_all(literal: core.Literal, names: Sequence[str]) -> bool:
    """Whether two matches of `literal` always differ in one of `names`."""
    if isinstance(literal, core.Atom) and not literal.negated:
        return all(isinstance(argument, core.Constant) or argument in names for argument in literal.arguments)
    return not isinstance(literal, core.Range)


def _split_running(aggregate: core.Aggregate) -> tuple[list[core.Literal], tuple[str, ...], Running] | None:
    """Look for an ordering that is the only use of some outer variables."""
    for test in aggregate.body:
        if isinstance(test, core.Compare) and test.operator in MIRRORED and test.kind == "number" == aggregate.kind:
            rest = [literal for literal in aggregate.body if literal is not test]
            used = {*core.variables(*rest), *core.term_variables(aggregate.target)}
            keys = tuple(name for name in aggregate.outer if name in used)
            if not core.closure(rest) >= set(core.variables(*rest)):
                continue  # With a second bound, the running totals would be needed for each of its values.
            for running in (
                Running(test.left, test.operator, test.right),
                Running(test.right, MIRRORED[test.operator], test.left),
            ):
                splits = core.is_bound(running.inner, used) and core.is_bound(running.outer, set(aggregate.outer))
                if splits and len(keys) < len(aggregate.outer) and not isinstance(running.inner, core.Constant):
                    return rest, keys, running
    return None
