"""The value of an `#if`, in C's arithmetic on 64 bits."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from warplog.engine import words
from warplog.engine.language.preprocessor.tokens import Token

_LEVELS = ("?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_TESTS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(Fraction(a, b)),
    "%": lambda a, b: a - b * int(Fraction(a, b)),
}
_PREFIXES: dict[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}
_INTEGER = re.compile(r"(0x[0-9a-f]{1,40}|0b[01]{1,80}|0[0-7]{0,40}|[1-9][0-9]{0,40})(u?l{0,2}|ll?u)", re.IGNORECASE)


class _Number(NamedTuple):
    value: int
    unsigned: bool = False


def _number(value: int, unsigned: bool) -> _Number:
    return _Number(value & words.MASK if unsigned else words.wrap(value), unsigned)


def holds(directive: Token, tokens: Sequence[Token]) -> bool:
    """`tokens` are expanded, so a name that is left counts as 0."""
    parser = _Parser([directive._replace(text=""), *reversed(tokens)])
    value = parser.expression(0, True).value
    parser.expect("")
    return bool(value)


class _Parser:
    """A part that is not `live` is not evaluated in C, and so may divide by zero."""

    def __init__(self, pending: list[Token]) -> None:
        self._pending = pending

    def expect(self, text: str) -> None:
        if (token := self._pending.pop()).text != text:
            raise token.error(f"malformed condition: expected {repr(text) if text else 'an operator'}")

    def expression(self, level: int, live: bool) -> _Number:
        left = self._operand(live)
        while _PRECEDENCE.get(self._pending[-1].text, -1) >= level:
            sign = self._pending.pop()
            if sign.text == "?":
                first = self.expression(0, live and bool(left.value))
                self.expect(":")
                second = self.expression(0, live and not left.value)
                left = _number((first if left.value else second).value, first.unsigned or second.unsigned)
            elif sign.text in ("&&", "||"):
                decides = bool(left.value) == (sign.text == "||")
                right = self.expression(_PRECEDENCE[sign.text] + 1, live and not decides)
                left = _Number(bool((left if decides else right).value))
            else:
                left = _apply(sign, left, self.expression(_PRECEDENCE[sign.text] + 1, live), live)
        return left

    def _operand(self, live: bool) -> _Number:
        token = self._pending.pop()
        if token.text == "(":
            inner = self.expression(0, live)
            self.expect(")")
            return inner
        if token.text == "!":
            return _Number(not self._operand(live).value)
        if token.text in _PREFIXES:
            inner = self._operand(live)
            return _number(_PREFIXES[token.text](int(inner.value)), inner.unsigned)
        if token.text.isidentifier():
            return _Number(0)
        if re.fullmatch("'[ -~]'", token.text):
            return _Number(ord(token.text[1]))
        if found := _INTEGER.fullmatch(token.text):
            value = int(found[1], 8 if found[1].isdigit() and found[1][0] == "0" else 0)
            if value <= words.MASK:
                return _number(value, "u" in found[2].lower() or value > words.HIGHEST)
        raise token.error("malformed condition: expected a 64-bit integer")


def _apply(sign: Token, left: _Number, right: _Number, live: bool) -> _Number:
    if sign.text in ("<<", ">>"):
        places = right.value if sign.text == "<<" else -right.value
        return _number(left.value << min(places, words.BITS) if places > 0 else left.value >> -places, left.unsigned)
    unsigned = left.unsigned or right.unsigned
    a, b = _number(left.value, unsigned).value, _number(right.value, unsigned).value
    if sign.text in _TESTS:
        return _Number(_TESTS[sign.text](a, b))
    if sign.text in "/%" and not b:
        if live:
            raise sign.error("division by zero in a condition")
        b = 1
    return _number(_ARITHMETIC[sign.text](a, b), unsigned)
