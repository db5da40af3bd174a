"""Turns the terms of `rules/passes/rewrite.dl` into instructions, and refuses those whose types do not fit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import NamedTuple

from warplog.engine.errors import suggestion
from warplog.ir import Instruction, Value
from warplog.ir.dialect import Dialect, Inexpressible
from warplog.ir.types import Type, TypeKind
from warplog.transforms.results import Results

RELATIONS = ("rewrites.leaf", "rewrites.head", "rewrites.part")
MAX_DEPTH = 100

_BOOL, _INT, _FLOAT = TypeKind.BOOL, TypeKind.INT, TypeKind.FLOAT
_CHOICES = {"smin": "slt", "smax": "sgt", "umin": "ult", "umax": "ugt"}


def _taking(kinds: Sequence[TypeKind], words: str) -> dict[str, Sequence[TypeKind]]:
    return dict.fromkeys(words.split(), kinds)


# By branch and word, the kinds of element that the operands may have.
_WORDS: dict[str, Mapping[str, Sequence[TypeKind]]] = {
    "Unary": {"neg": [_INT], "not": [_INT, _BOOL], "fneg": [_FLOAT]},
    "Binary": _taking([_INT], "add sub mul udiv sdiv urem srem shl lshr ashr smin smax umin umax")
    | _taking([_INT, _BOOL], "and or xor")
    | _taking([_FLOAT], "fadd fsub fmul fdiv frem"),
    "Compare": _taking([_INT, _BOOL], "eq ne")
    | _taking([_INT], "slt sle sgt sge")
    | _taking([_INT, _FLOAT], "ult ule ugt uge")
    | _taking([_FLOAT], "oeq one olt ole ogt oge ueq une"),
    "Cast": _taking([_INT, _BOOL], "zext sext uitofp sitofp")
    | _taking([_FLOAT], "fptrunc fpext fptoui fptosi")
    | {"trunc": [_INT], "bitcast": [_INT, _FLOAT]},
}
# The kinds that a cast gives, and whether they are wider (1), narrower (-1) or of any width.
_CASTS = {
    **dict.fromkeys(("zext", "sext"), ([_INT], 1)),
    **dict.fromkeys(("uitofp", "sitofp"), ([_FLOAT], 0)),
    **dict.fromkeys(("fptoui", "fptosi"), ([_INT], 0)),
    **{"trunc": ([_INT, _BOOL], -1), "fptrunc": ([_FLOAT], -1), "fpext": ([_FLOAT], 1)},
}


class Replacement(NamedTuple):
    old: Value
    new: Value
    instructions: list[Instruction]
    """They compute `new`, and are in no block yet."""
    term: str
    """As the engine spells it."""
    text: str
    """As users see it."""

    def reads(self) -> list[Value]:
        """The values of the program that it needs."""
        made = {each.result for each in self.instructions}
        operands = (operand for each in self.instructions for operand in each.operands)
        return [each for each in dict.fromkeys([self.new, *operands]) if each not in made]


def name_of(value: Value) -> str:
    return str(value.literal) if value.literal is not None else value.name or "a new value"


def is_alike(one: Type, other: Type) -> bool:
    """SPIR-V has a signed and an unsigned type of each width, which the vocabulary does not tell apart."""
    is_integer = one.scalar.kind is other.scalar.kind is _INT
    return one is other or (is_integer and (one.scalar.bits, one.count) == (other.scalar.bits, other.count))


class Terms:
    def __init__(self, results: Results, dialect: Dialect) -> None:
        self._dialect = dialect
        self._leaves: dict[str, Value] = dict(results.rows("rewrites.leaf"))
        self._heads = {term: rest for term, *rest in results.rows("rewrites.head")}
        self._parts = defaultdict[str, list[str]](list)
        for term, _, inner in results.rows("rewrites.part"):
            self._parts[term].append(inner)
        self._made: list[Instruction] = []
        self._built: dict[str, Value] = {}

    def text(self, term: str, depth: int = 0) -> str:
        if term in self._leaves:
            return name_of(self._leaves[term])
        if term not in self._heads or depth > 8:
            return "..."
        branch, word, type_, integer, real = self._heads[term]
        parts = [self.text(part, depth + 1) for part in self._parts[term]] + ([type_.name] if type_ else [])
        return {"Integer": str(integer), "Float": repr(real)}.get(branch) or f"{word or 'select'}({', '.join(parts)})"

    def replacement(self, old: Value, term: str) -> Replacement:
        """Raises `Inexpressible`."""
        self._made, self._built = [], {}
        new = self._build(term, 0)
        if not is_alike(new.type, old.type):
            raise Inexpressible(f"the value is a {old.type.name}, and the term a {new.type.name}")
        if new.type is not old.type:
            new = self._compute("bitcast", old.type, new)
        return Replacement(old, new, self._made, term, self.text(term))

    def _build(self, term: str, depth: int) -> Value:
        if term in self._leaves:
            return self._leaves[term]
        if term not in self._heads:
            raise Inexpressible(f"{term} names a value or a type that the module does not have")
        if depth > MAX_DEPTH:
            raise Inexpressible(f"the term is nested deeper than the limit of {MAX_DEPTH}")
        if term not in self._built:
            branch, word, type_, integer, real = self._heads[term]
            operands = [self._build(part, depth + 1) for part in self._parts[term]]
            if branch in ("Integer", "Float"):
                self._built[term] = self._literal(type_, integer if branch == "Integer" else real)
            elif branch == "Select":
                self._built[term] = self._select(*operands)
            else:
                _check_operands(branch, word, operands)
                self._built[term] = self._cast(word, type_, *operands) if type_ else self._apply(branch, word, operands)
        return self._built[term]

    def _compute(self, opcode: str, type_: Type, *operands: Value, predicate: str = "") -> Value:
        self._made += self._dialect.compute(opcode, type_, operands, predicate)
        return self._made[-1].result

    def _literal(self, type_: Type, literal: int | float) -> Value:
        kind, bits = type_.scalar.kind, type_.scalar.bits
        if isinstance(literal, float):
            largest = {16: 65504.0, 32: 3.4028235e38}.get(bits, float("inf"))
            fits = kind is _FLOAT and (abs(literal) <= largest or not isfinite(literal))
        else:
            fits = kind in (_INT, _BOOL) and -(2 ** (bits - 1)) <= literal < 2**bits
        if not fits:
            raise Inexpressible(f"{literal} is no {type_.name}")
        return self._dialect.number(type_, literal)

    def _apply(self, branch: str, word: str, operands: list[Value]) -> Value:
        first, type_ = operands[0], operands[0].type
        if branch == "Compare":
            opcode = "fcmp" if type_.scalar.kind is _FLOAT else "icmp"
            return self._compute(opcode, self._dialect.booleans_for(type_), *operands, predicate=word)
        if word in _CHOICES:
            return self._select(self._apply("Compare", _CHOICES[word], operands), *operands)
        if word == "neg":
            return self._compute("sub", type_, self._literal(type_, 0), first)
        if word == "not":
            return self._compute("xor", type_, first, self._literal(type_, -1))
        return self._compute(word, type_, *operands)

    def _select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        type_ = if_true.type
        if condition.type not in (self._dialect.boolean(), self._dialect.booleans_for(type_)):
            raise Inexpressible(f"a {condition.type.name} cannot select a {type_.name}")
        if not is_alike(type_, if_false.type):
            raise Inexpressible(f"it selects a {type_.name} or a {if_false.type.name}")
        return self._compute("select", type_, condition, if_true, if_false)

    def _cast(self, opcode: str, type_: Type, operand: Value) -> Value:
        old, new = operand.type, type_
        if opcode == "bitcast":
            sizes = {each.scalar.bits * max(each.count, 1) for each in (old, new)}
            fits = new.scalar.kind in (_INT, _FLOAT) and len(sizes) == 1
        else:
            kinds, growth = _CASTS[opcode]
            is_sized = not growth or growth * (new.scalar.bits - old.scalar.bits) > 0
            fits = new.scalar.kind in kinds and old.count == new.count and is_sized
        if not fits:
            raise Inexpressible(f"'{opcode}' does not turn a {old.name} into a {new.name}")
        return operand if old is new else self._compute(opcode, new, operand)


def _check_operands(branch: str, word: str, operands: Sequence[Value]) -> None:
    if word not in _WORDS[branch]:
        raise Inexpressible(f"${branch} cannot be '{word}'{suggestion(word, _WORDS[branch])}")
    first, last = operands[0].type, operands[-1].type
    if first.scalar.kind not in _WORDS[branch][word] or not is_alike(first, last):
        raise Inexpressible(f"'{word}' does not take {' and '.join(f'a {each.type.name}' for each in operands)}")
