"""What a piece of inline PTX does, by the tables that a file of PTX is read with.

It stays one instruction. Where a statement, or the way to an address, is not understood, nothing is said of any of it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from warplog.ir.details import Detail, Step, Touch
from warplog.ir.operations import Effect, Trait
from warplog.ir.ptx.meanings import Meaning, meaning_of, placed
from warplog.ir.ptx.mnemonics import parts_of
from warplog.ir.ptx.parser import Parser
from warplog.ir.ptx.specials import special_meaning
from warplog.ir.ptx.syntax import Address, Broken, Label, Operand, Register, Special, Statement, Vector, leaves
from warplog.ir.ptx.text import without_comments
from warplog.ir.types import Space

_REGISTER_TYPES = {"b": "pred", "c": "b16", "h": "b16", "r": "b32", "f": "f32", "l": "b64", "d": "f64", "q": "b128"}
_PLACEHOLDER = re.compile(r"\$(?:\$|\{:uid\}|(\d+)|\{(\d+)(?::\w+)?\})")
_IN_ANY_ORDER = "barrier wait hint clock async_copy matrix_load matrix_store matrix_multiply".split()
_EACH_LANES_OWN = (Space.PRIVATE, Space.GENERIC)


class Behaviour(NamedTuple):
    effects: frozenset[Effect]
    traits: frozenset[Trait]
    detail: Detail


class _Origin(NamedTuple):
    """A register holds the call's argument at `position`, plus `offset` if that is known."""

    position: int
    offset: int | None = 0


@lru_cache(maxsize=4096)
def behaviour_of(template: str, constraints: str, literals: tuple[int | None, ...]) -> Behaviour | None:
    """`literals` has, for each argument of the call, its value if that is a constant integer."""
    try:
        summary = _Summary(template, constraints.split(","), literals)
    except (Broken, LookupError):
        return None
    return summary.behaviour("~{memory}" in constraints)


class _Summary:
    def __init__(self, template: str, constraints: Sequence[str], literals: Sequence[int | None]) -> None:
        self._origins: dict[Operand, _Origin] = {}
        self._constants: dict[Operand, int] = {}
        self._meanings: list[Meaning] = []
        self._is_varying = False
        body = self._parse(template, [each for each in constraints if each and each[0] != "~"], literals)
        statements = [each for each in body if isinstance(each, Statement)]
        self._has_labels = any(isinstance(each, Label) and each.is_target for each in body)
        if self._has_labels:  # A register may then hold what a later statement wrote.
            for statement in statements:
                self._forget(statement.operands[0] if statement.operands else None)
        for statement in statements:
            self._follow(statement)
        self._step = None
        if len(self._outputs) == 1 and any(each.mnemonic.startswith(("cvta.", "mapa.")) for each in statements):
            self._step = Step(*origin) if (origin := self._origins.get(self._outputs[0])) else None

    def _parse(self, template: str, constraints: list[str], literals: Sequence[int | None]) -> Sequence[object]:
        """Outputs are numbered first. An input whose constraint is a number starts in that output's register."""
        outputs = sum(each[0] == "=" for each in constraints)
        if len(constraints) - outputs != len(literals) or any("*" in each for each in constraints):
            raise LookupError

        def spell(found: re.Match[str]) -> str:
            if not (number := found[1] or found[2]):
                return "$"
            literal = literals[int(number) - outputs] if constraints[int(number)] in ("n", "i") else None
            return f"%${number}" if literal is None else str(literal)

        parser = Parser("{" + without_comments(_PLACEHOLDER.sub(spell, template)) + "\n}")
        registers: list[Register] = []
        for number, constraint in enumerate(constraints):
            if constraint.isdecimal():
                registers.append(registers[int(constraint)])
            else:
                registers.append(Register(f"%${number}", _REGISTER_TYPES.get(constraint[-1], "b64")))
            parser.names.add(f"%${number}", registers[-1])
        self._outputs = registers[:outputs]
        for position, (register, literal) in enumerate(zip(registers[outputs:], literals, strict=True)):
            self._origins[register] = _Origin(position)
            if literal is not None:
                self._constants[register] = literal
        body = parser.body()
        if parser.at < len(parser.text):
            raise LookupError
        return body

    def _forget(self, destination: Operand) -> None:
        for register in () if isinstance(destination, Address) else leaves(destination):
            self._origins.pop(register, None)
            self._constants.pop(register, None)

    def _follow(self, statement: Statement) -> None:
        mnemonic, operands = parts_of(statement.mnemonic), statement.operands
        if mnemonic.head == "bra":
            return
        # Calls of one template share their traits, which a vote's mask would decide.
        constants = {} if mnemonic.head in ("vote", "redux") else self._constants
        meaning = meaning_of(mnemonic.text, [constants.get(each, each) for each in operands])
        if Effect.UNKNOWN in meaning.effects or mnemonic.head == "trap" or mnemonic.space == "param":
            raise LookupError
        sources = leaves(Vector(tuple(operands[meaning.results :])))
        specials = [special_meaning(each) for each in sources if isinstance(each, Special)]
        if meaning.detail.touches:
            meaning = meaning._replace(detail=self._placed(meaning.detail, statement))
        if statement.guard or self._has_labels:
            meaning = _perhaps(meaning)
        is_move = mnemonic.head == "mov" and not statement.guard
        self._meanings += specials if is_move and specials else [meaning, *map(_perhaps, specials)]
        touches = meaning.detail.touches or ()
        self._is_varying |= any(each.kind == "read" and each.space in _EACH_LANES_OWN for each in touches)
        self._is_varying |= any(not each.detail.builtins for each in specials)

        origin = None if statement.guard or self._has_labels else self._origin(statement)
        self._forget(Vector(tuple(operands[: meaning.results])))
        if origin:
            self._origins[operands[0]] = origin

    def _origin(self, statement: Statement) -> _Origin | None:
        """Of the result, where that is an argument's address in another form."""
        mnemonic, operands = parts_of(statement.mnemonic), statement.operands
        if len(operands) < 2 or not (origin := self._origins.get(operands[1])) or mnemonic.has("sat"):
            return None
        if mnemonic.head in ("mov", "cvta", "cvt") and all(each[1:] in ("32", "64") for each in mnemonic.types):
            return origin if all(each[0] != "f" for each in mnemonic.types) else None
        if mnemonic.head == "add" and isinstance(offset := operands[-1], int):
            return origin._replace(offset=None if origin.offset is None else origin.offset + offset)
        return origin._replace(offset=None) if mnemonic.head == "mapa" else None

    def _placed(self, detail: Detail, statement: Statement) -> Detail:
        places: dict[int, tuple[int, int | None]] = {}
        operands, touches = list(statement.operands), []
        for index, operand in enumerate(operands):
            if isinstance(operand, Vector) and len(operand.parts) == 1:
                operand = operand.parts[0]
            if isinstance(operand, Address) and (origin := self._origins.get(operand.base)):
                places[index] = origin.position, None if origin.offset is None else origin.offset + operand.offset
            elif (origin := self._origins.get(operand)) and origin.offset == 0:
                places[index] = origin
        guard = None if statement.is_negated else self._origins.get(statement.guard)
        for touch in detail.touches or ():
            if touch.length is not None and isinstance(length := operands[touch.length], int):
                touch = touch._replace(bytes=length)
            touches.append(touch._replace(condition=guard.position if guard else None))
        return placed(detail._replace(touches=tuple(touches)), places)

    def behaviour(self, clobbers_memory: bool) -> Behaviour:
        meanings = self._meanings
        effects = frozenset({Effect.PINNED}).union(*(each.effects for each in meanings))
        effects |= {Effect.READS, Effect.WRITES} if clobbers_memory else set()
        is_varying = self._is_varying or any(Trait.VARYING in each.traits for each in meanings)
        notable = [each for each in meanings if each.effects or each.detail.builtins or each.detail.flops]
        details = [each.detail for each in notable]
        touches = tuple(touch for each in details for touch in each.touches or ())
        if len(details) == 1:
            detail = details[0] if len(meanings) == 1 else details[0]._replace(builtins=(), bounds=None)
        else:
            detail = _merged(details, touches)
        # The operands of most opcodes have an order, which those of the call lack.
        opcode = detail.opcode if detail.opcode in _IN_ANY_ORDER or detail.builtins else None
        detail = detail._replace(opcode=opcode, touches=touches, step=self._step)
        return Behaviour(effects, frozenset({Trait.VARYING} if is_varying else ()), detail)


def _perhaps(meaning: Meaning) -> Meaning:
    """Of a statement that may be passed over."""
    detail = meaning.detail
    return meaning._replace(
        detail=detail._replace(
            builtins=(),
            bounds=None,
            access_properties=_union(detail.access_properties, ("masked",) if detail.touches else ()),
            barrier_properties=_union(detail.barrier_properties, ("counted",) if detail.barrier else ()),
        )
    )


def _union(*words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for each in words for word in each))


def _merged(details: Sequence[Detail], touches: Sequence[Touch]) -> Detail:
    """Rules take an instruction's accesses to lie on one side of its barrier, so beside others that counts for less."""
    accessing = [each for each in details if each.touches]
    barriers = [each for each in details if each.barrier]
    atomics = {each.atomic for each in accessing}
    properties = [each.barrier_properties for each in barriers]
    return Detail(
        "barrier" if barriers else None,
        flops=sum(each.flops or 0 for each in details) or None,
        access_properties=_union(*(each.access_properties for each in accessing)),
        barrier=barriers[0].barrier if barriers else None,
        barrier_properties=_union(*properties, ("counted",) if barriers and (touches or barriers[1:]) else ()),
        fences=tuple(dict.fromkeys(fence for each in details for fence in each.fences)),
        atomic=atomics.pop() if len(atomics) == 1 else None,
    )
