"""Terms over the unbounded integers, kept in a normal form. Equal terms are one object, and each knows its bounds."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache
from math import gcd
from operator import attrgetter, mul
from typing import Any, Literal

Kind = Literal[
    "sum", "symbol", "apply", "mul", "div", "mod", "pow2", "bitand", "minimum", "ite", "le", "eq", "and", "not"
]
CONDITIONS = ("le", "eq", "and", "not")
_by_number, _divisor = attrgetter("number"), attrgetter("divisor")


class Trust(IntEnum):
    """How much a value may count in a witness."""

    EXACT = 0
    DATA = 1  # follows from the contents of memory, which may be anything
    UNMODELLED = 2


_EXACT = Trust.EXACT


class Term:
    """A `sum` has its constant and its factors in `data`, and with no `parts` is a constant. An `apply` is a function
    that we know nothing of, with its name and trust in `data`. `div` rounds down. `le` and `eq` compare with 0.
    """

    __slots__ = (
        "data",
        "depth",
        "divisor",
        "high",
        "is_constant",
        "kind",
        "low",
        "number",
        "parts",
        "symbols",
        "trust",
    )

    def __init__(self, number: int, kind: Kind, data: Any, parts: tuple["Term", ...], low: int, high: int) -> None:
        self.number, self.kind, self.data, self.parts, self.low, self.high = number, kind, data, parts, low, high
        symbols, depth, trust = 0, 0, data[1] if kind == "apply" else _EXACT
        for part in parts:
            symbols |= part.symbols
            if part.depth >= depth:
                depth = part.depth + 1
            if part.trust > trust:
                trust = part.trust
        self.symbols: int = symbols
        """A bit for each one in it."""
        self.depth: int = depth
        self.trust: Trust = trust
        self.is_constant = low == high
        self.divisor: int = gcd(data[0], *map(mul, data[1], map(_divisor, parts))) if kind == "sum" else 1

    def summands(self) -> tuple[int, list[tuple[int, "Term"]]]:
        if self.kind == "sum":
            return self.data[0], list(zip(self.data[1], self.parts, strict=True))
        return 0, [(1, self)]

    def conjuncts(self) -> tuple["Term", ...]:
        return self.parts if self.kind == "and" else () if self.low == 1 else (self,)


def trust_in(terms: Iterable[Term]) -> Trust:
    return max([term.trust for term in terms], default=Trust.EXACT)


def subterms(roots: Iterable[Term], parts: Callable[[Term], Iterable[Term]] = attrgetter("parts")) -> Iterator[Term]:
    seen, pending = set(), list(roots)
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            yield term
            pending += parts(term)


class Terms:
    """Makes the terms of one kernel. Conditions are 0 or 1."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self.symbols: list[Term] = []
        # Most calls of these repeat an earlier one.
        for name in "constant", "sub", "div", "mod", "le", "lt", "eq", "not_", "_core":
            setattr(self, name, cache(getattr(self, name)))
        self.false = self.zero = self.constant(0)
        self.true = self.one = self.constant(1)

    def __len__(self) -> int:
        return len(self._made)

    def _make(self, kind: Kind, data: Hashable, parts: tuple[Term, ...], low: int, high: int) -> Term:
        if low == high and (parts or kind != "sum"):
            return self.constant(low)
        if (term := self._made.get(key := (kind, data, parts))) is None:
            term = self._made[key] = Term(len(self._made), kind, data, parts, low, high)
        return term

    def constant(self, number: int) -> Term:
        return self._make("sum", (number, ()), (), number, number)

    def symbol(self, name: Hashable, low: int, high: int) -> Term:
        term = self._make("symbol", name, (), low, high)
        if term.kind == "symbol" and not term.symbols:
            term.symbols = 1 << len(self.symbols)
            self.symbols.append(term)
        return term

    def symbols_in(self, mask: int) -> Iterator[Term]:
        while mask:
            yield self.symbols[(mask & -mask).bit_length() - 1]
            mask &= mask - 1

    def apply(self, name: Hashable, trust: Trust, parts: Iterable[Term], low: int, high: int) -> Term:
        return self._make("apply", ((name, low, high), trust), tuple(parts), low, high)

    # ---- Arithmetic ----

    def linear(self, constant: int, summands: Iterable[tuple[int, Term]]) -> Term:
        factors: dict[Term, int] = {}
        for factor, term in summands:
            if term.kind != "sum":
                factors[term] = factors.get(term, 0) + factor
                continue
            constant += factor * term.data[0]
            for place, part in enumerate(term.parts):
                factors[part] = factors.get(part, 0) + factor * term.data[1][place]
        parts = tuple(sorted(filter(factors.get, factors), key=_by_number))
        if len(parts) == 1 and not constant and factors[parts[0]] == 1:
            return parts[0]
        low = high = constant
        for part in parts:
            k = factors[part]
            low += k * (part.low if k > 0 else part.high)
            high += k * (part.high if k > 0 else part.low)
        return self._make("sum", (constant, tuple(map(factors.get, parts))), parts, low, high)

    def add(self, a: Term, b: Term | int) -> Term:
        if not isinstance(b, int):
            return self.linear(0, [(1, a), (1, b)])
        (constant, factors), parts = (a.data, a.parts) if a.kind == "sum" else ((0, (1,)), (a,))
        if constant + b == 0 and factors == (1,):
            return parts[0]
        return self._make("sum", (constant + b, factors), parts, a.low + b, a.high + b)

    def sub(self, a: Term, b: Term) -> Term:
        return self.linear(0, [(1, a), (-1, b)])

    def scale(self, a: Term, factor: int) -> Term:
        return self.linear(0, [(factor, a)])

    def _core(self, term: Term) -> tuple[int, int, Term]:
        """c, k and t such that `term` is c + k * t, and t has no constant and no common factor."""
        constant, summands = term.summands()
        common = gcd(*(k for k, _ in summands)) * (1 if summands[0][0] > 0 else -1)
        return constant, common, self.linear(0, [(k // common, part) for k, part in summands])

    def mul(self, a: Term, b: Term) -> Term:
        """Sums are not multiplied out, so that the factor that two rows share stays in sight."""
        if a.is_constant or b.is_constant:
            return self.scale(b, a.low) if a.is_constant else self.scale(a, b.low)
        (c, k, x), (d, m, y) = self._core(a), self._core(b)
        x_, y_ = sorted((x, y), key=_by_number)
        corners = [p * q for p in (x.low, x.high) for q in (y.low, y.high)]
        if x.low == 0 and x.high == 1:
            product = self.ite(self.truth(x), y, self.zero)
        elif y.low == 0 and y.high == 1:
            product = self.ite(self.truth(y), x, self.zero)
        else:
            product = self._make("mul", None, (x_, y_), min(corners), max(corners))
        return self.linear(c * d, [(k * d, x), (c * m, y), (k * m, product)])

    def _split(self, term: Term, divisor: int) -> tuple[Term, Term]:
        """q and r such that `term` is q * divisor + r."""
        constant, summands = term.summands()
        whole = [(k // divisor, part) for k, part in summands if k % divisor == 0]
        rest = [(k, part) for k, part in summands if k % divisor]
        return self.linear(constant // divisor, whole), self.linear(constant % divisor, rest)

    def div(self, a: Term, b: Term) -> Term:
        """It means nothing unless `b` is positive."""
        if not b.is_constant or b.low <= 0:
            return self._make("div", None, (a, b), min(a.low // max(b.low, 1), 0), max(a.high // max(b.low, 1), 0))
        divisor = b.low
        if a.low // divisor == a.high // divisor:
            return self.constant(a.low // divisor)
        whole, rest = self._split(a, divisor)
        if (common := gcd(rest.divisor, divisor)) > 1:
            rest, divisor = self._split(rest, common)[0], divisor // common
        if rest.kind == "div" and rest.parts[1].is_constant:
            rest, divisor = rest.parts[0], divisor * rest.parts[1].low
        quotient = self._make("div", None, (rest, self.constant(divisor)), rest.low // divisor, rest.high // divisor)
        return self.add(whole, quotient)

    def mod(self, a: Term, b: Term) -> Term:
        """It means nothing unless `b` is positive."""
        if not b.is_constant or b.low <= 0:
            high = max(b.high - 1, 1)
            return self._make("mod", None, (a, b), 0, min(high, a.high) if a.low >= 0 else high)
        divisor = b.low
        if a.low // divisor == a.high // divisor:
            return self.add(a, -(a.low // divisor) * divisor)
        constant, summands = a.summands()
        summands = [
            (
                k,
                part.parts[0]
                if part.kind == "mod" and part.parts[1].is_constant and k * part.parts[1].low % divisor == 0
                else part,
            )
            for k, part in summands
        ]
        if (rest := self._split(self.linear(constant, summands), divisor)[1]) is not a:
            return self.mod(rest, b)
        if (common := gcd(divisor, *(k for k, _ in summands))) > 1:
            whole, left = self._split(a, common)
            return self.add(self.scale(self.mod(whole, self.constant(divisor // common)), common), left)
        return self._make("mod", None, (a, b), 0, divisor - 1)

    def minimum(self, a: Term, b: Term) -> Term:
        if (is_less := self.le(a, b)).is_constant or self.le(b, a) is self.true:
            return a if is_less.low else b
        return self._make("minimum", None, (a, b), min(a.low, b.low), min(a.high, b.high))

    def maximum(self, a: Term, b: Term) -> Term:
        return self.scale(self.minimum(self.scale(a, -1), self.scale(b, -1)), -1)

    def pow2(self, exponent: Term) -> Term:
        """`exponent` is small, and not negative."""
        return self._make("pow2", None, (exponent,), 1 << max(exponent.low, 0), 1 << min(max(exponent.high, 0), 128))

    def ones(self, term: Term) -> int:
        """The bits that may be set."""
        if term.low < 0 or term.is_constant:
            return term.low if term.is_constant else -(term.divisor & -term.divisor)
        bound = (1 << term.high.bit_length()) - (term.divisor & -term.divisor)
        if term.kind != "sum":
            return bound
        found, summands = term.summands()
        for k, part in summands:
            bits = (1 << (k * part.high).bit_length()) - (k & -k)
            if k < 0 or part.low < 0 or found & bits:
                return bound
            found |= bits
        return found

    def bitand(self, a: Term, b: Term) -> Term:
        """As in two's complement of any width. Unless one is a constant, neither is negative."""
        if a.is_constant:
            a, b = b, a
        if not (shared := self.ones(a) & self.ones(b)):
            return self.zero
        if b.is_constant:
            return self._masked(a, b.low) if b.low >= 0 else self.sub(a, self._masked(a, ~b.low))
        for x, y in (a, b), (b, a):
            if (above := self.add(y, 1)).kind == "pow2":
                return self.mod(x, above)
        if a is b:
            return a
        if shared & shared - 1 == 0:
            both = self.all(self.truth(self._masked(each, shared)) for each in (a, b))
            return self.scale(both, shared)
        x, y = sorted((self._masked(a, shared), self._masked(b, shared)), key=_by_number)
        unit = self.constant(shared & -shared)
        x, y = self.div(x, unit), self.div(y, unit)
        return self.mul(unit, self._make("bitand", None, (x, y), 0, min(x.high, y.high)))

    def _masked(self, term: Term, mask: int) -> Term:
        ones = self.ones(term)
        if not ones & ~mask:
            return term
        fields = []
        while mask & ones:
            lowest = mask & -mask
            run = mask & ~(mask + lowest)
            if run & ones:
                below = self.mod(term, self.constant(run + lowest))
                fields.append((lowest, self.div(below, self.constant(lowest))))
            mask -= run
        return self.linear(0, fields)

    # ---- Conditions ----

    def ite(self, condition: Term, a: Term, b: Term) -> Term:
        if condition.is_constant or a is b:
            return a if condition.low else b
        if condition.kind == "not":
            condition, a, b = condition.parts[0], b, a
        if all(each.kind in CONDITIONS or each in (self.true, self.false) for each in (a, b)):
            if a is self.true or b is self.true:
                return self.any([condition, b] if a is self.true else [self.not_(condition), a])
            return self.any([self.all([condition, a]), self.all([self.not_(condition), b])])
        if (difference := self.sub(a, b)).is_constant:
            return self.linear(0, [(1, b), (difference.low, condition)])
        return self._make("ite", None, (condition, a, b), min(a.low, b.low), max(a.high, b.high))

    def le(self, a: Term, b: Term) -> Term:
        difference = self.sub(a, b)
        if difference.high <= 0 or difference.low > 0:
            return self.constant(int(difference.high <= 0))
        constant, factor, core = self._core(difference)
        if factor < 0:
            return self.not_(self.le(self.add(b, 1), a))
        bounded = self.add(core, -(-constant // factor))
        # What is too small to matter is dropped: 64 * wave + lane < 128 is about the wave alone.
        if (unit := max(abs(k) for k, _ in core.summands()[1])) > 1:
            whole, rest = self._split(self.add(bounded, -1), unit)
            if rest.low // unit == rest.high // unit:
                return self.lt(self.add(whole, rest.low // unit), self.zero)
        return self.not_(core) if core.kind in CONDITIONS else self._make("le", None, (bounded,), 0, 1)

    def lt(self, a: Term, b: Term) -> Term:
        return self.le(self.add(a, 1), b)

    def eq(self, a: Term, b: Term) -> Term:
        difference = self.sub(a, b)
        if difference.is_constant or difference.low > 0 or difference.high < 0:
            return self.constant(int(difference is self.zero))
        constant, factor, core = self._core(difference)
        if constant % factor:
            return self.false
        if core.kind in CONDITIONS:
            return core if constant else self.not_(core)
        return self._make("eq", None, (self.add(core, constant // factor),), 0, 1)

    def truth(self, term: Term) -> Term:
        return term if term.kind in CONDITIONS else self.not_(self.eq(term, self.zero))

    def not_(self, condition: Term) -> Term:
        if condition.is_constant:
            return self.constant(1 - condition.low)
        return condition.parts[0] if condition.kind == "not" else self._make("not", None, (condition,), 0, 1)

    def all(self, conditions: Iterable[Term]) -> Term:
        found: set[Term] = set()
        for condition in conditions:
            if condition is self.false:
                return condition
            found.update(condition.conjuncts())
        if any(each.kind == "not" and found.issuperset(each.parts[0].conjuncts()) for each in found):
            return self.false
        parts = tuple(sorted(found, key=_by_number))
        return self._make("and", None, parts, 0, 1) if len(parts) > 1 else parts[0] if parts else self.true

    def any(self, conditions: Iterable[Term]) -> Term:
        return self.not_(self.all(self.not_(each) for each in conditions))

    def implies(self, premise: Term, conclusion: Term) -> Term:
        return self.any([self.not_(premise), conclusion])

    def rebuilt(self, term: Term, parts: Sequence[Term]) -> Term:
        """`term` with other parts."""
        match term.kind:
            case "sum":
                return self.linear(term.data[0], zip(term.data[1], parts, strict=True))
            case "apply":
                return self._make("apply", term.data, tuple(parts), term.low, term.high)
            case "le" | "eq":
                return (self.le if term.kind == "le" else self.eq)(parts[0], self.zero)
            case "and":
                return self.all(parts)
            case "not":
                return self.not_(parts[0])
        made: Term = getattr(self, term.kind)(*parts)
        return made

    def replaced(self, term: Term, known: dict[Term, Term]) -> Term:
        """With some symbols replaced. `known` gains what becomes of each part."""
        if term.symbols and term not in known and term.parts:
            known[term] = self.rebuilt(term, [self.replaced(part, known) for part in term.parts])
        return known.get(term, term)
