"""Terms and comparisons on columns of words. They mean what `expressions.py` says."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce

import numpy as np
import pyarrow as pa

from warplog.engine import core, words
from warplog.engine.embedded.arrays.hashing import Numbering
from warplog.engine.embedded.arrays.rows import Array, Declined
from warplog.engine.embedded.values import Values

_FEW_CALLS = 200
_TESTS: dict[str, Callable[..., Array]] = {
    "=": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_ANY_INTEGER: dict[str, Callable[..., Array]] = {
    "band": np.bitwise_and,
    "bor": np.bitwise_or,
    "bxor": np.bitwise_xor,
    "bnot": np.invert,
    "land": lambda a, b: np.logical_and(a, b).astype(np.int32),
    "lor": lambda a, b: np.logical_or(a, b).astype(np.int32),
    "lxor": lambda a, b: np.logical_xor(a, b).astype(np.int32),
    "lnot": lambda a: (a == 0).astype(np.int32),
    "to_number": lambda a: a,
    "to_unsigned": lambda a: a,
}
_ARITHMETIC: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda a, b: (a - np.fmod(a, b)) // b,
    "%": np.fmod,
    "neg": np.negative,
    "min": np.minimum,
    "max": np.maximum,
    "bshl": lambda a, b: a << (b & 63),
    "bshr": lambda a, b: a >> (b & 63),
    "bshru": lambda a, b: a >> (b & 63),
}
_OVERFLOWS: dict[str, Callable[..., Array]] = {
    "+": lambda result, a, b: (a ^ result) & (b ^ result) < 0,
    "-": lambda result, a, b: (a ^ b) & (a ^ result) < 0,
    # A product that has wrapped is off by 2^64, and floats by far less.
    "*": lambda result, a, b: abs(a.astype(np.float64) * b - result) > 2.0**62,
    "neg": lambda _, a: a == words.LOWEST,
}


class Failed(Declined):
    """A term has no value in some rows."""

    def __init__(self, where: Array) -> None:
        self.where = where


def _require_none(failures: Array) -> None:
    if np.count_nonzero(failures):
        raise Failed(failures)


@dataclass(slots=True)
class Matches:
    rows: int
    columns: dict[str, Array]

    def take(self, chosen: Array | slice) -> Matches:
        """`chosen` are numbers of rows, or all."""
        if isinstance(chosen, slice):
            return self
        return Matches(len(chosen), {name: column.take(chosen) for name, column in self.columns.items()})

    def where(self, holds: Array, names: Iterable[str] | None = None) -> Matches:
        """If `names` are given, no other column is still needed."""
        if len(chosen := holds.nonzero()[0]) == self.rows:
            return self
        return (self if names is None else self.only(names)).take(chosen) if len(chosen) else NONE

    def only(self, names: Iterable[str]) -> Matches:
        return Matches(self.rows, {name: self.columns[name] for name in names if name in self.columns})

    def having(self, columns: dict[str, Array]) -> Matches:
        return Matches(self.rows, self.columns | columns)


ONE, NONE = Matches(1, {}), Matches(0, {})

Formula = Callable[[Matches], Array]


def _for_each(formula: Formula) -> Formula:
    def spread(matches: Matches) -> Array:
        try:
            column = formula(matches)
        except Failed as failure:
            raise Failed(np.broadcast_to(failure.where, matches.rows)) from None
        return column if len(column) == matches.rows else column.repeat(matches.rows)

    return spread


class Terms:
    def __init__(self, values: Values) -> None:
        self._values = values

    def word(self, constant: core.Constant) -> int:
        return self._values.intern(constant.value.encode()) if isinstance(constant.value, str) else constant.value

    def column(self, term: core.Term) -> Formula:
        """What computes a term for each match."""
        if isinstance(term, str):
            return lambda matches: matches.columns[term]
        return _for_each(self._operand(term))

    def test(self, test: core.Compare) -> Formula:
        left, right = self._operand(test.left), self._operand(test.right)
        return _for_each(lambda matches: self._holds(test, left(matches), right(matches)))

    def _operand(self, term: core.Term) -> Formula:
        """One that has no variable gives a single row, which numpy spreads over the others."""
        if isinstance(term, str):
            return self.column(term)
        if isinstance(term, core.Constant):
            word = np.array([number := self.word(term)], np.int32 if abs(number) < 2**31 else np.int64)
            return lambda _: word
        operands, call = list(map(self._operand, term.arguments)), partial(self._call, term.function, term.kind)

        def computed(matches: Matches) -> Array:
            columns = [operand(matches) for operand in operands]
            return reduce(call, columns) if term.function in ("min", "max") else call(*columns)

        if not core.is_bound(term, set()):
            return computed
        once = cache(lambda: computed(ONE))
        return lambda _: once()

    def _holds(self, test: core.Compare, left: Array, right: Array) -> Array:
        if test.kind == "number" or (test.kind != "float" and test.operator in ("=", "!=")):
            return _TESTS[test.operator](left, right)
        if test.kind in ("float", "unsigned"):
            type = np.float64 if test.kind == "float" else np.uint64
            return _TESTS[test.operator](_wide(left).view(type), _wide(right).view(type))
        if test.kind != "symbol":
            raise Declined
        if test.operator.endswith("match"):
            _require_none(self._functor("pattern", "symbol", left) == 0)
        return self._functor(test.operator, test.kind, left, right).astype(bool)

    def _call(self, function: str, kind: str, *operands: Array) -> Array:
        if not operands:  # `autoinc()`, in the audit of a rule that Soufflé ran.
            raise Declined
        if function in ("ord", "identity") or (function, kind) in (("to_string", "symbol"), ("to_float", "float")):
            return operands[0]
        if kind in ("number", "unsigned") and function in _ANY_INTEGER:
            return _ANY_INTEGER[function](*operands)
        if kind not in ("number", "unsigned") or function not in _ARITHMETIC:
            return self._functor(function, kind, *operands)
        if function in ("min", "max") and kind == "number":
            return _ARITHMETIC[function](*operands)
        wide = list(map(_wide, operands))
        if function in ("/", "%") and np.count_nonzero(wide[1] <= 0):
            _require_none((wide[1] == 0) | ((wide[0] == words.LOWEST) & (wide[1] == -1)))
        if kind == "unsigned" or function == "bshru":
            return _ARITHMETIC[function](*(each.view(np.uint64) for each in wide)).view(np.int64)
        result = _ARITHMETIC[function](*wide)
        if self._values.strict and function in _OVERFLOWS and operands[0].itemsize + operands[-1].itemsize > 8:
            _require_none(_OVERFLOWS[function](result, *wide))
        return result

    def _functor(self, function: str, kind: str, *operands: Array) -> Array:
        """Python computes most of these row by row, so rows that repeat are asked once."""
        columns: Sequence[Array] = np.broadcast_arrays(*operands)
        numbers: Array | slice = slice(None)
        if len(columns[0]) > _FEW_CALLS:
            numbers = (asked := Numbering(len(columns))).add(columns)
            columns = [column[: asked.count] for column in asked.columns]
        result = self._values.functor(function, kind)(*(pa.array(each.astype(np.int64)) for each in columns))
        if result.null_count:
            raise Failed(result.is_null().to_numpy(zero_copy_only=False)[numbers])
        return result.to_numpy()[numbers]


def _wide(column: Array) -> Array:
    return column.astype(np.int64, copy=False)
