"""Literals and constant expressions, which are C's on 64-bit words and doubles."""

import operator
import re
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from warplog.ir.ptx.syntax import Broken, Real

_TOKEN = re.compile(r"\(\s*\.[su]64\s*\)|(?:\d+\.?\d*|\.\d+)[eE][-+]?\d+|[\w.$]+|<<|>>|[<>=!]=|&&|\|\||\S")
_INTEGER = re.compile(r"(?:0[xX](?P<_16>[\da-fA-F]+)|0[bB](?P<_2>[01]+)|(?P<_8>0[0-7]*)|(?P<_10>[1-9]\d{0,19}))U?")
_PLAIN = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+")
_PATTERN = re.compile(r"0[fF][\da-fA-F]{8}|0[dD][\da-fA-F]{16}")
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {word: level for level, words in enumerate(_LEVELS, 1) for word in words.split()}
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": lambda left, right: left and right,
    "||": lambda left, right: left or right,
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_WORD = 2**64
_MAX_TOKENS = 200


class _Number(NamedTuple):
    value: int | float
    is_unsigned: bool = False


def signed(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def constant(text: str) -> int | Real:
    if _PLAIN.fullmatch(text):
        return int(text)
    if _PATTERN.fullmatch(text):
        raw = bytes.fromhex(text[2:])
        return Real(struct.unpack(">f" if len(raw) == 4 else ">d", raw)[0], text, 8 * len(raw))
    pending = _TOKEN.findall(text)[::-1]
    if len(pending) > _MAX_TOKENS:
        raise Broken(f"a constant expression is longer than the limit of {_MAX_TOKENS} tokens")
    try:
        value = _choice(pending).value
    except ZeroDivisionError:
        raise Broken(f"{quoted(text)} divides by zero") from None
    except (IndexError, ValueError):
        raise Broken(f"cannot read {quoted(text)}") from None
    if pending:
        raise Broken(f"cannot read {quoted(text)}")
    return value if isinstance(value, int) else Real(value, text)


def integer(text: str) -> int:
    if isinstance(found := constant(text), Real):
        raise Broken(f"{quoted(text)} is no integer")
    return signed(found, 64)


def quoted(text: str) -> str:
    """For a message."""
    words = " ".join(text[:200].split())
    return repr(words if len(words) <= 60 else f"{words[:60]}...")


def _word(value: int | float, is_unsigned: bool) -> _Number:
    if isinstance(value, float):
        return _Number(value)
    return _Number(value % _WORD if is_unsigned else signed(value, 64), is_unsigned)


def _whole(number: _Number) -> int:
    if isinstance(number.value, float):
        raise ValueError
    return number.value % _WORD


def _expect(pending: list[str], token: str) -> None:
    if pending.pop() != token:
        raise ValueError


def _choice(pending: list[str]) -> _Number:
    condition = _binary(pending, 1)
    if pending[-1:] != ["?"]:
        return condition
    pending.pop()
    first = _choice(pending)
    _expect(pending, ":")
    second = _choice(pending)
    return _word((first if condition.value else second).value, first.is_unsigned or second.is_unsigned)


def _binary(pending: list[str], lowest: int) -> _Number:
    left = _unary(pending)
    while pending and (level := _PRECEDENCE.get(pending[-1], 0)) >= lowest:
        left = _apply(pending.pop(), left, _binary(pending, level + 1))
    return left


def _apply(token: str, left: _Number, right: _Number) -> _Number:
    if token in ("<<", ">>"):
        amount, value = min(_whole(right), 64), int(_word(_whole(left), left.is_unsigned).value)
        return _word(value << amount if token == "<<" else value >> amount, left.is_unsigned)
    if token == "%":
        return _word(_whole(left) % _whole(right), False)
    if token in _BITWISE:
        return _word(_BITWISE[token](_whole(left), _whole(right)), True)
    is_unsigned = left.is_unsigned or right.is_unsigned
    a, b = _word(left.value, is_unsigned).value, _word(right.value, is_unsigned).value
    if token in _TESTS:
        return _Number(int(bool(_TESTS[token](a, b))))
    if token in _ARITHMETIC:
        return _word(_ARITHMETIC[token](a, b), is_unsigned)
    if isinstance(a, float) or isinstance(b, float):
        return _Number(a / b)
    return _word(abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1), is_unsigned)


def _unary(pending: list[str]) -> _Number:
    match token := pending.pop():
        case "(":
            inner = _choice(pending)
            _expect(pending, ")")
            return inner
        case "+":
            return _unary(pending)
        case "-":
            value, is_unsigned = _unary(pending)
            return _word(-value, is_unsigned)
        case "!":
            return _Number(int(not _whole(_unary(pending))))
        case "~":
            return _word(~_whole(_unary(pending)), True)
        case "WARP_SZ":
            return _Number(32)
    if token.startswith("("):
        return _word(_whole(_unary(pending)), "u" in token)
    if (found := _INTEGER.fullmatch(token)) and found.lastgroup:
        value = int(found[found.lastgroup], int(found.lastgroup[1:]))
        if value < _WORD:
            return _Number(value, token.endswith("U") or value >= _WORD // 2)
    if _DECIMAL.fullmatch(token):
        return _Number(float(token))
    if _PATTERN.fullmatch(token) and isinstance(pattern := constant(token), Real):
        return _Number(pattern.number)
    raise ValueError
