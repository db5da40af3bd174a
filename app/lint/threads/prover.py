"""Asks whether a condition can hold, within a kernel's budget of steps."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import combinations, islice
from typing import TYPE_CHECKING, NamedTuple

from warplog.lint.threads.smt import Script, is_product, is_quotient, printed
from warplog.lint.threads.terms import Term, Terms

if TYPE_CHECKING:
    from warplog.ir.solver import Solver

QUESTION_STEPS = 300_000
_INTEGER_STEP = 3
"""A step over the integers takes about as long as this many over bits."""
KERNEL_STEPS = 3_000_000
SEARCH_STEPS = 1_000_000
"""For witnesses, once there can be no proof."""
BUDGET = "the solver's budget ran out"
# What it takes to set up and read a question, which z3 does not count.
_STEPS_PER_QUESTION, _STEPS_PER_TERM = 6_000, 150
_MAX_LEMMAS = 40
_MANY_FIELDS = 8


class Answer(NamedTuple):
    holds: bool | None
    """None if the budget ran out."""
    model: Mapping[Term, int]


class Prover:
    """False is a proof. True is not, since a product of two unknowns is known only by some lemmas."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self._spent = terms, 0
        self._answers = {terms.false: Answer(False, {}), terms.true: Answer(True, {})}
        self._order = cache(partial(_order, terms))

    @cached_property
    def _solver(self) -> "Solver":
        from warplog.ir.solver import Solver

        return Solver()

    @property
    def is_spent(self) -> bool:
        return self._spent >= KERNEL_STEPS

    def renew(self, steps: int) -> None:
        self._spent = KERNEL_STEPS - steps

    def spend(self, steps: int) -> None:
        self._spent += steps

    def ask(self, condition: Term, steps: int = QUESTION_STEPS) -> Answer:
        if condition not in self._answers:
            self._answers[condition] = Answer(None, {}) if self.is_spent else self._solve(condition, steps)
        return self._answers[condition]

    def _solve(self, condition: Term, steps: int) -> Answer:
        used = printed([condition])
        is_linear = not any(is_product(term) or is_quotient(term) for term in used)
        fields = sum(term.kind in ("div", "mod") for term in used)
        prefers_bits = fields > _MANY_FIELDS or any(term.kind == "bitand" for term in used)
        for in_bits in (prefers_bits, not prefers_bits) if is_linear else (False,):
            script, before = Script([condition, *self._lemmas(used)], in_bits), self._solver.spent
            weight = 1 if in_bits else _INTEGER_STEP
            answer = self._solver.solve(script.text, steps // weight, "bits" if in_bits else "integers")
            self.spend(weight * (self._solver.spent - before) + _STEPS_PER_QUESTION + _STEPS_PER_TERM * len(used))
            if answer.holds is not None:
                known = ((term, answer.model.get(f"t{term.number}")) for term in used if term.kind == "symbol")
                return Answer(answer.holds, {term: script.number(term, raw) for term, raw in known if raw is not None})
        return Answer(None, {})

    def _lemmas(self, used: Sequence[Term]) -> list[Term]:
        t, found = self._terms, []
        for term in filter(is_quotient, used):
            a, b = term.parts
            rest = t.sub(a, t.mul(t.div(a, b), b))
            bounded = t.all([t.le(t.zero, rest), t.lt(rest, b), t.eq(rest, term) if term.kind == "mod" else t.true])
            found.append(t.implies(t.lt(t.zero, b), bounded))
        by_factor: dict[Term, dict[Term, Term]] = {}
        for term in filter(is_product, printed([*used, *found])):
            for factor, other in (term.parts, term.parts[::-1]):
                by_factor.setdefault(factor, {t.zero: t.zero})[other] = term
        return [*found, *islice(self._orders(by_factor), _MAX_LEMMAS)]

    def _orders(self, by_factor: Mapping[Term, Mapping[Term, Term]]) -> Iterator[Term]:
        for factor, products in sorted(by_factor.items(), key=lambda item: -len(item[1])):
            yield from (self._order(factor, *first, *second) for first, second in combinations(products.items(), 2))


def _order(t: Terms, factor: Term, a: Term, x: Term, b: Term, y: Term) -> Term:
    """`x` and `y`, which are `a` and `b` times `factor`, are equal or at least that factor apart."""
    cases = [t.implies(t.any([t.eq(a, b), t.eq(factor, t.zero)]), t.eq(x, y))]
    for less, more, gap in (a, b, t.sub(y, x)), (b, a, t.sub(x, y)):
        cases.append(t.implies(t.all([t.lt(less, more), t.le(t.zero, factor)]), t.le(factor, gap)))
        cases.append(t.implies(t.all([t.lt(less, more), t.le(factor, t.zero)]), t.le(gap, factor)))
        cases.append(t.implies(t.eq(t.add(less, 1), more), t.eq(gap, factor)))
    return t.all(cases)
