"""Terms against plain machine arithmetic: as they are simplified, as they are bounded, and as z3 reads them."""

import operator
from random import Random

import pytest

from warplog.ir.solver import Solver
from warplog.lint.threads.smt import Script, is_product, is_quotient, printed
from warplog.lint.threads.terms import Terms
from warplog.lint.threads.words import Word, Words

BITS = 8


def _signed(number):
    return (number + 128) % 256 - 128


def _toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


MACHINE = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor")},
    "and": operator.and_,
    "or": operator.or_,
    "shl": lambda a, b: a << b if b < BITS else None,
    "lshr": lambda a, b: a >> b if b < BITS else None,
    "ashr": lambda a, b: _signed(a) >> b if b < BITS else None,
    "udiv": lambda a, b: a // b if b else None,
    "urem": lambda a, b: a % b if b else None,
    "sdiv": lambda a, b: _toward_zero(_signed(a), _signed(b)) if b and (a, b) != (128, 255) else None,
    "srem": lambda a, b: _signed(a) - _toward_zero(_signed(a), _signed(b)) * _signed(b) if b else None,
    "smin": lambda a, b: min(a, b, key=_signed),
    "umax": max,
    "abs": lambda a, _: abs(_signed(a)),
    "clz": lambda a, _: BITS - a.bit_length(),
    "popcount": lambda a, _: a.bit_count(),
}
TESTS = {"eq": operator.eq, "ult": operator.lt, "sge": lambda a, b: _signed(a) >= _signed(b)}


def _program(rng, t):
    """Words, each with its number for one choice of the symbols."""
    words, chosen, made = Words(t), {}, []
    for name, (low, high) in enumerate([(0, 7), (0, 63), (-128, 127)]):
        chosen[symbol := t.symbol(name, low, high)] = rng.randint(low, high)
        made.append((Word(symbol, BITS, is_signed=True), chosen[symbol] % 256))
    for _ in range(12):
        literal = rng.choice([1, 2, 3, 4, 7, 8, 12, 16, 31, -1, -16, rng.randint(-128, 127)])
        (a, x), (b, y) = (
            rng.choice(made),
            rng.choice([rng.choice(made), (Word(t.constant(literal), BITS, True), literal % 256)]),
        )
        if (name := rng.choice([*MACHINE, *TESTS])) in TESTS:
            made.append(
                (words.select(words.compare(name, a, b, ()), a, made[0][0]), x if TESTS[name](x, y) else made[0][1])
            )
        elif (number := MACHINE[name](x, y)) is not None:
            is_arithmetic = name in ("add", "sub", "mul")
            flags = ["nuw"] * (is_arithmetic and 0 <= number < 256 and rng.random() < 0.5)
            flags += ["nsw"] * (
                is_arithmetic and MACHINE[name](_signed(x), _signed(y)) == _signed(number) and rng.random() < 0.5
            )
            made.append((words.compute(name, [a, b], BITS, flags), number % 256))
    return chosen, [
        pair
        for word, number in made
        for pair in ((words.unsigned(word), number), (words.signed(word), _signed(number)))
    ]


def test_a_term_has_the_machines_value_and_keeps_its_bounds():
    for seed in range(600):
        t = Terms()
        chosen, results = _program(Random(seed), t)
        known = {symbol: t.constant(number) for symbol, number in chosen.items()}
        for term, number in results:
            assert t.replaced(term, known) is t.constant(number), seed
            assert term.low <= number <= term.high and number % (term.divisor or 1) == 0, seed
            assert not number & ~t.ones(term), seed


@pytest.mark.parametrize("in_bits", [False, True])
def test_z3_gives_a_term_the_machines_value(in_bits):
    solver, asked = Solver(), 0
    for seed in range(60):
        t = Terms()
        chosen, results = _program(Random(seed), t)
        linear = [each for each in results if not any(is_product(at) or is_quotient(at) for at in printed(each[:1]))]
        given = [t.eq(symbol, t.constant(number)) for symbol, number in chosen.items()]
        right = t.all([t.eq(term, t.constant(number)) for term, number in linear])
        for claim, holds in (right, True), (t.not_(right), False):
            script = Script([*given, claim], in_bits)
            assert solver.solve(script.text, 10**7, "bits" if in_bits else "integers").holds is holds, seed
        asked += len(linear)
    assert asked > 1000
