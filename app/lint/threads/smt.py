"""Terms as SMT-LIB text: over the integers, or over bit vectors that are wide enough never to wrap."""

from collections.abc import Callable, Iterable

from warplog.lint.threads.terms import CONDITIONS, Term, subterms

# Deeper than this, arithmetic on data decides nothing, and is left to the solver as an unknown.
_MAX_DATA_DEPTH = 14
_MAX_SPLIT_BITS = 12
_ARGUMENT_BITS = 80


def is_product(term: Term) -> bool:
    return term.kind == "mul" and bool(_parts(term)) and all(part.kind != "pow2" for part in term.parts)


def is_quotient(term: Term) -> bool:
    """Whether it divides by something unknown."""
    if term.kind not in ("div", "mod") or not _parts(term):
        return False
    divisor = term.parts[1]
    return divisor.kind != "pow2" and not (divisor.is_constant and divisor.low > 0)


def _parts(term: Term) -> tuple[Term, ...]:
    is_cut = term.trust and term.depth > _MAX_DATA_DEPTH and term.kind != "sum" and term.kind not in CONDITIONS
    return () if is_cut else term.parts


def printed(roots: Iterable[Term]) -> list[Term]:
    """The terms that a script names, each after its parts."""
    return sorted(subterms(roots, _parts), key=lambda term: term.number)


def width(term: Term) -> int:
    return max(term.high, ~term.low).bit_length() + 1


class Script:
    """With `in_bits`, there must be no product or quotient. Without, those are unknown functions."""

    def __init__(self, roots: list[Term], in_bits: bool) -> None:
        self._in_bits, self._declarations, self._bindings, self._bounds = in_bits, list[str](), list[str](), list[str]()
        self._functions: dict[object, str] = {}
        for term in printed(roots):
            if not term.is_constant:
                self._define(term)
        body = f"(and true {' '.join([*self._bounds, *map(self._truth, roots)])})"
        self.text = "\n".join([*self._declarations, "(assert", *self._bindings, body + ")" * (len(self._bindings) + 1)])

    def number(self, term: Term, raw: int) -> int:
        """From the solver's model."""
        return raw - (1 << width(term)) if self._in_bits and raw > term.high else raw

    def _define(self, term: Term) -> None:
        name, bits = f"t{term.number}", width(term)
        sort = self._sort(bits)
        if _parts(term) and (text := self._computed(term, bits)):
            self._bindings.append(f"(let (({name} {text}))")
            return
        if (parts := _parts(term)) and not (self._in_bits and max(map(width, parts)) > _ARGUMENT_BITS):
            if (key := (term.kind, term.data, len(parts))) not in self._functions:
                self._functions[key] = f"f{len(self._functions)}"
                sorts = " ".join([self._sort(_ARGUMENT_BITS)] * len(parts))
                self._declarations.append(f"(declare-fun {self._functions[key]} ({sorts}) {sort})")
            arguments = " ".join(self._value(part, _ARGUMENT_BITS) for part in parts)
            self._bindings.append(f"(let (({name} ({self._functions[key]} {arguments})))")
        else:
            self._declarations.append(f"(declare-const {name} {sort})")
        low, high, at_most = self._literal(term.low, bits), self._literal(term.high, bits), self._name("<=", "bvsle")
        self._bounds.append(f"({at_most} {low} {name}) ({at_most} {name} {high})")

    def _computed(self, term: Term, bits: int) -> str:
        """Nothing for what is known only by its bounds."""
        parts = term.parts
        match term.kind:
            case "and" | "not":
                return f"({term.kind} {' '.join(map(self._truth, parts))})"
            case "le" | "eq":
                name, bits = "=" if term.kind == "eq" else self._name("<=", "bvsle"), width(parts[0])
                return f"({name} {self._value(parts[0], bits)} {self._literal(0, bits)})"
            case "ite":
                return f"(ite {self._truth(parts[0])} {self._value(parts[1], bits)} {self._value(parts[2], bits)})"
            case "minimum":
                a, b = (self._value(part, max(map(width, parts))) for part in parts)
                return self._resized(
                    f"(ite ({self._name('<=', 'bvsle')} {a} {b}) {a} {b})", max(map(width, parts)), bits
                )
            case "sum":
                constant, summands = term.summands()
                scaled = " ".join(self._scaled(part, factor, bits) for factor, part in summands)
                return f"({self._name('+', 'bvadd')} {self._literal(constant, bits)} {scaled})"
            case "pow2":
                return self._by_power(term, lambda power: self._literal(power, bits))
            case "mul" if not is_product(term):
                other, powers = parts if parts[1].kind == "pow2" else parts[::-1]
                return self._by_power(powers, lambda power: self._scaled(other, power, bits))
            case "div" | "mod" if not is_quotient(term):
                if parts[1].is_constant:
                    return self._divided(term, parts[1].low, bits)
                return self._by_power(parts[1], lambda power: self._divided(term, power, bits))
            case "bitand" if self._in_bits:
                return f"(bvand {self._value(parts[0], bits)} {self._value(parts[1], bits)})"
            case "bitand" if bits <= _MAX_SPLIT_BITS:
                places = [1 << n for n in range(bits)]
                both = [" ".join(f"(<= {n} (mod {self._value(part, 0)} {2 * n}))" for part in parts) for n in places]
                return f"(+ {' '.join(f'(ite (and {test}) {n} 0)' for test, n in zip(both, places, strict=True))})"
        return ""

    def _divided(self, term: Term, divisor: int, bits: int) -> str:
        dividend = term.parts[0]
        if not self._in_bits:
            return f"({term.kind} {self._value(dividend, 0)} {divisor})"
        wide = max(width(dividend), divisor.bit_length()) + 1
        value = self._value(dividend, wide)
        if divisor & divisor - 1:
            rest = f"(bvsmod {value} {self._literal(divisor, wide)})"
            whole = f"(bvsdiv (bvsub {value} {rest}) {self._literal(divisor, wide)})"
        else:
            rest = f"(bvand {value} {self._literal(divisor - 1, wide)})"
            whole = f"(bvashr {value} {self._literal(divisor.bit_length() - 1, wide)})"
        return self._resized(whole if term.kind == "div" else rest, wide, bits)

    def _by_power(self, power: Term, case: Callable[[int], str]) -> str:
        (exponent,), text = power.parts, case(power.low)
        bits = width(exponent)
        for n in range(power.low.bit_length(), power.high.bit_length()):
            text = f"(ite (= {self._value(exponent, bits)} {self._literal(n, bits)}) {case(1 << n)} {text})"
        return text

    def _scaled(self, term: Term, factor: int, bits: int) -> str:
        value = self._value(term, bits)
        return value if factor == 1 else f"({self._name('*', 'bvmul')} {self._literal(factor, bits)} {value})"

    def _name(self, of_integers: str, of_bits: str) -> str:
        return of_bits if self._in_bits else of_integers

    def _sort(self, bits: int) -> str:
        return self._name("Int", f"(_ BitVec {bits})")

    def _literal(self, number: int, bits: int) -> str:
        if self._in_bits:
            return f"(_ bv{number % (1 << bits)} {bits})"
        return str(number) if number >= 0 else f"(- {-number})"

    def _truth(self, term: Term) -> str:
        return ("false", "true")[term.low] if term.is_constant else f"t{term.number}"

    def _value(self, term: Term, bits: int) -> str:
        if term.is_constant:
            return self._literal(term.low, bits)
        if term.kind in CONDITIONS:
            return f"(ite t{term.number} {self._literal(1, bits)} {self._literal(0, bits)})"
        return self._resized(f"t{term.number}", width(term), bits)

    def _resized(self, text: str, old: int, new: int) -> str:
        if old == new or not self._in_bits:
            return text
        return f"((_ sign_extend {new - old}) {text})" if new > old else f"((_ extract {new - 1} 0) {text})"
