"""From steps to a SELECT.

A term that has no value, such as a division by zero, is NULL, and its row carries the failure along. NULL passes every
test and join, so only a guard that does not need the value can drop the row. One that reaches the head is an error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from warplog.engine import core
from warplog.engine.diagnostics import OVERFLOW
from warplog.engine.embedded import plan
from warplog.engine.embedded.expressions import Expressions, Failure
from warplog.engine.embedded.table import Table, columns

FAILED = "warplog: "
"""Marks the errors that the SQL raises on purpose. The number of the message follows."""

_FAILURE = "+failure"
_ONE_ROW = "(SELECT 0) AS one"


class Select:
    """A query under construction, and the SQL for each variable bound so far."""

    def __init__(
        self, expressions: Expressions, table: Callable[[core.Atom], Table], aliases: Iterator[int], may_share: bool
    ) -> None:
        self._expressions = expressions
        self._table = table
        self._aliases = aliases
        self._may_share = may_share
        self._with = ""
        self._from = ""
        self._is_join = False
        self._where: list[str] = []
        self._variables: dict[str, str] = {}
        self._doubtful: set[str] = set()
        """The variables that a failure can leave NULL."""

    def rule(self, steps: Sequence[plan.Step], head: Sequence[core.Term]) -> str:
        self._run(steps, core.term_variables(*head))
        *others, last = [self._value(term) for term in head] or ["0"]
        if failed := self._variables.get(_FAILURE):
            # Errors are raised last, since DuckDB may compute a term before the tests that guard it.
            last = f"CASE WHEN {failed} IS NULL THEN {last} ELSE {_error(failed)} END"
        return self._text([*others, last])

    def _run(self, steps: Sequence[plan.Step], results: Iterable[str]) -> None:
        results = list(results)
        applied: Sequence[core.Compare] = ()
        for index, step in enumerate(steps):
            live = {*results, _FAILURE, *(name for later in steps[index:] for name in plan.step_variables(later))}
            match step:
                case plan.Join() if doubts := self._doubts(*step.atom.arguments):
                    self._join_in_doubt(step, doubts)
                case plan.Join():
                    if self._doubtful or self._expressions.checks:  # The interval's ends might have no value.
                        step = replace(step, interval=None)
                    self._join(step)
                    applied = step.interval or ()
                case plan.Exclude():
                    self._join(step)
                case plan.Filter() if not any(step.test is test for test in applied):
                    self._filter(step.test)
                case plan.Bind():
                    self._bind(step.variable, self._term(step.value), self._doubts(step.value))
                    if len(self._variables[step.variable]) > 200:  # Pasting it again and again could grow without end.
                        self._nest(live)
                case plan.Generate():
                    self._nest(live)  # The tests so far must come before a range that they keep short.
                    self._generate(step.range)
                case plan.Group():
                    self._group(step, live)

    def _alias(self) -> str:
        return f"t{next(self._aliases)}"

    def _text(self, values: Sequence[str], distinct: bool = False) -> str:
        listed = ", ".join(f"{value} AS c{index}" for index, value in enumerate(values or ["0"]))
        where = " WHERE " + " AND ".join(self._where) if self._where else ""
        return f"{self._with}SELECT {'DISTINCT ' * distinct}{listed} FROM {self._from or _ONE_ROW}{where}"

    def _nest(self, live: Iterable[str], shared: bool = False) -> None:
        """Make what there is so far a subquery, or a table expression that is computed once if read twice."""
        names = [name for name in self._variables if name in live]
        query, alias = self._text([self._variables[name] for name in names]), self._alias()
        self._with = f"WITH {alias} AS MATERIALIZED ({query}) " if shared else ""
        self._start(alias if shared else f"({query}) AS {alias}", alias, names)

    def _start(self, source: str, alias: str, names: Sequence[str]) -> None:
        self._from, self._is_join, self._where = source, False, []
        self._variables = {name: f"{alias}.c{index}" for index, name in enumerate(names)}

    def _term(self, term: core.Term) -> str:
        return self._expressions.term(term, self._variables)

    def _value(self, term: core.Term) -> str:
        return _unless(self._doubts(term), self._term(term))

    def _doubts(self, *terms: core.Term | None) -> list[str]:
        """The conditions under which one of `terms` has no value. Their own failures are noted."""
        names = dict.fromkeys(core.term_variables(*terms))
        doubts = [f"{self._variables[name]} IS NULL" for name in names if name in self._doubtful]
        failures = (each for term in terms if term for each in self._expressions.failures(term, self._variables))
        return doubts + [self._note(failure) for failure in failures]

    def _note(self, failure: Failure) -> str:
        self._carry(f"CASE WHEN {failure.condition} THEN {failure.message} END")
        return failure.condition

    def _carry(self, message: str) -> None:
        self._variables[_FAILURE] = f"coalesce({self._variables.get(_FAILURE, 'NULL')}, {message})"

    def _bind(self, name: str, value: str, doubts: Sequence[str]) -> None:
        self._variables[name] = _unless(doubts, value)
        if doubts:
            self._doubtful.add(name)

    def _require(self, condition: str, doubts: Sequence[str]) -> None:
        self._where.append(f"({' OR '.join([condition, *doubts])})" if doubts else condition)

    def _filter(self, test: core.Compare) -> None:
        doubts, condition = self._doubts(test.left, test.right), self._expressions.test(test, self._variables)
        if self._expressions.strict and test.operator.endswith("match"):
            malformed = f"{self._expressions.callback('pattern', 'symbol', self._term(test.left))} = 0"
            doubts.append(
                self._note(self._expressions.failure(malformed, test.location, "malformed regular expression"))
            )
        self._require(condition, doubts)

    def _join_in_doubt(self, step: plan.Join, doubts: Sequence[str]) -> None:
        """A row that lacks a value to join on goes on, and lacks what the atom would have bound."""
        names = [
            name for name in dict.fromkeys(core.variables(step.atom)) if name in self._variables or not step.only_tests
        ]
        inner, alias = Select(self._expressions, self._table, self._aliases, self._may_share), self._alias()
        inner._join(plan.Join(step.atom))
        rows = inner._text([inner._variables[name] for name in names], distinct=step.only_tests)
        own = {name: f"{alias}.c{index}" for index, name in enumerate(names)}
        equal = [f"{self._variables[name]} = {column}" for name, column in own.items() if name in self._variables]
        self._attach("LEFT JOIN", f"({rows}) AS {alias}", equal)
        self._require(f"{alias}.c0 IS NOT NULL", doubts)
        self._doubtful |= own.keys() - self._variables.keys()
        self._variables = own | self._variables

    def _join(self, step: plan.Join | plan.Exclude) -> None:
        atom, alias = step.atom, self._alias()
        own: dict[str, str] = {}
        local, shared = [], []
        for index, argument in enumerate(atom.arguments):
            column = f"{alias}.c{index}"
            if isinstance(argument, core.Constant):
                local.append(f"{column} = {self._term(argument)}")
            elif argument in own:
                local.append(f"{column} = {own[argument]}")
            elif argument is not None:
                own[argument] = column
                if argument in self._variables and not self._from and argument not in self._doubtful:
                    local.append(f"{column} = {self._variables[argument]}")
                elif argument in self._variables:
                    shared.append((self._variables[argument], column))
        source = f"{self._table(atom).source} AS {alias}"
        equal = [f"{old} = {new}" for old, new in shared]
        is_test = isinstance(step, plan.Exclude) or (step.only_tests and not step.scans_table)
        if local or (is_test and not shared):
            where = f"WHERE {' AND '.join(local) or 'true'}"
            source = f"(SELECT * FROM {source} {where}{' LIMIT 1' * (is_test and not shared)}) AS {alias}"
        if not is_test:
            self._variables = own | self._variables
        if isinstance(step, plan.Join) and step.interval:
            self._attach("JOIN", source, [self._lexicographic(test, shared, own) for test in step.interval])
        elif step.scans_table and shared and self._from:
            # DuckDB hashes the right side of a join.
            earlier = f"({self._from})" if self._is_join else self._from
            self._from = f"{source} {'RIGHT JOIN' if is_test else 'JOIN'} {earlier} ON {' AND '.join(equal)}"
            self._where += [f"{shared[0][1]} IS NULL"] if is_test else []
            self._is_join = True
        elif is_test:
            self._attach("ANTI JOIN" if isinstance(step, plan.Exclude) else "SEMI JOIN", source, equal)
        elif self._from:
            self._attach("JOIN", source, equal)
        else:
            self._from = source

    def _lexicographic(self, test: core.Compare, shared: Sequence[tuple[str, str]], own: Mapping[str, str]) -> str:
        """A pair of these, with the table once on either side, implies the equalities too. DuckDB joins on an equality
        if it sees one, and then tries all pairs in a group; on two orderings alone, it sorts."""
        left, right = (
            f"row({', '.join(pair[core.is_bound(term, own.keys())] for pair in shared)}, {self._term(term)})"
            for term in (test.left, test.right)
        )
        return f"{left} {test.operator} {right}"

    def _attach(self, how: str, source: str, conditions: Sequence[str]) -> None:
        self._from = f"{self._from or _ONE_ROW} {how} {source} ON {' AND '.join(conditions) or 'true'}"
        self._is_join = True

    def _generate(self, generator: core.Range) -> None:
        doubts, alias = self._doubts(*generator.arguments), self._alias()
        operands = [self._term(argument) for argument in generator.arguments]
        if doubts:  # Such a row goes on once: through a range from 0 to 1 in one step, as bits.
            operands = [
                f"CASE WHEN {' OR '.join(doubts)} THEN {min(index, 1)} ELSE {operand} END"
                for index, operand in enumerate(operands)
            ]
        source, value = self._expressions.range(generator.kind, f"{alias}.value", *operands)
        self._from = f"{self._from or _ONE_ROW} CROSS JOIN {source} AS {alias}(value)"
        self._is_join = True
        if generator.kind == "float":
            reason = "a range of floats that never ends"
            doubts.append(self._note(self._expressions.failure(f"{value} IS NULL", generator.location, reason)))
        self._bind(generator.result, value, doubts)

    def _group(self, group: plan.Group, live: set[str]) -> None:
        aggregate, running, alias = group.aggregate, group.running, self._alias()
        keys = columns(len(group.keys))[: len(group.keys)]
        if running:  # An ASOF join takes a column, and no constant.
            self._nest(live)
        matches, failure_column = self._matches(group, live)
        own = {name: f"{alias}.{key}" for name, key in zip(group.keys, keys, strict=True)}
        conditions = [f"{self._variables[name]} = {column}" for name, column in own.items() if name in self._variables]
        doubts = self._doubts(*group.keys, running.outer if running else None)
        is_total = aggregate.function in ("count", "sum")
        is_optional = is_total and not aggregate.groups
        how = "LEFT JOIN" if is_optional or doubts else "JOIN"
        value, failure = "count(*)", f"min({failure_column})"
        if aggregate.target is not None:
            value = self._expressions.aggregate(aggregate.function, aggregate.kind, f"c{len(keys) + bool(running)}")
        if running:
            position = f"c{len(keys)}"
            partition = f"PARTITION BY {', '.join(keys)} " if keys else ""
            order = f"ORDER BY {position}{'' if '<' in running.operator else ' DESC'} ROWS UNBOUNDED PRECEDING"
            value = f"{'sum' if is_total else aggregate.function}({value}) OVER ({partition}{order})"
            failure = f"min({failure}) OVER ({partition}{order})"
            conditions.append(f"{self._value(running.outer)} {plan.MIRRORED[running.operator]} {alias}.{position}")
            how, keys = "ASOF " + how, [*keys, position]
        if aggregate.kind != "number" or aggregate.function == "sum" or (running and is_total):  # Not yet a word.
            value = self._expressions.word(value, aggregate.kind)
        failures = [failure] if failure_column else []
        if self._expressions.checks and (aggregate.function, aggregate.kind) == ("sum", "number"):
            overflow = self._expressions.failure(f"{value} IS NULL", aggregate.location, OVERFLOW)
            failures.append(f"CASE WHEN {overflow.condition} THEN {overflow.message} END")
        listed = [*keys, f"{value} AS result", *["true AS found"] * bool(doubts)]
        listed += [f"coalesce({', '.join(failures)}) AS failure"] if failures else []
        grouping = f"GROUP BY {', '.join(keys)}" if keys else "HAVING count(*) > 0"
        source = f"(SELECT {', '.join(listed)} FROM ({matches}) {grouping}) AS {alias}"
        if self._from or conditions or how != "JOIN":
            self._attach(how, source, conditions)
        else:
            self._from = source
        if doubts and not is_optional:
            self._require(f"{alias}.found", doubts)
        self._variables = own | self._variables
        if failures:
            self._carry(f"{alias}.failure")
            doubts.append(f"{alias}.failure IS NOT NULL")
        self._bind(aggregate.result, f"coalesce({alias}.result, 0)" if is_total else f"{alias}.result", doubts)

    def _matches(self, group: plan.Group, live: set[str]) -> tuple[str, str | None]:
        """The rows to aggregate: the keys, a running aggregate's position, the target, and what tells rows apart.

        If they can fail, a last column says why, and its name comes with them.
        """
        inner = Select(self._expressions, self._table, self._aliases, self._may_share)
        if group.on_demand:
            self._nest(live, shared=self._may_share)
            listed = ", ".join(f"{self._variables[name]} AS c{index}" for index, name in enumerate(group.keys))
            where = f" WHERE NOT ({' OR '.join(doubts)})" if (doubts := self._doubts(*group.keys)) else ""
            alias = self._alias()
            inner._start(f"(SELECT DISTINCT {listed} FROM {self._from}{where}) AS {alias}", alias, group.keys)
        places = [*group.keys, *([group.running.inner] if group.running else ())]
        terms = [term for term in (*places, group.aggregate.target, *(group.distinct or ())) if term is not None]
        inner._run(group.steps, core.term_variables(*terms))
        function, target = group.aggregate.function, group.aggregate.target
        if group.aggregate.kind == "float" and function in ("min", "max") and target:  # A NaN is not equal to itself.
            inner._filter(core.Compare("=", "float", target, target, group.aggregate.location))
        values = [inner._value(term) for term in terms]
        if failed := inner._variables.get(_FAILURE):
            # A row that belongs to no group has nothing to carry its failure out.
            astray = " OR ".join(f"{value} IS NULL" for value in values[: len(places)]) or "false"
            values.append(f"CASE WHEN {astray} THEN {_error(failed)} ELSE {failed} END")
        return inner._text(values, distinct=group.distinct is not None), failed and f"c{len(values) - 1}"


def _unless(doubts: Sequence[str], value: str) -> str:
    return f"CASE WHEN {' OR '.join(doubts)} THEN NULL ELSE {value} END" if doubts else value


def _error(message: str) -> str:
    return f"error('{FAILED}' || {message})::INTEGER"
