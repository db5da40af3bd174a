"""Which words of an instruction mean what, by the tables condensed from Khronos's grammar."""

import json
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

Words = tuple[int, ...]
"""One instruction. The first word holds the word count above the opcode."""


class Malformed(Exception):
    """Says what is wrong with the instruction being read. The reader adds the file and the place."""


class Entry(NamedTuple):
    name: str
    kinds: tuple[str, ...]
    """Of its operands or parameters. `?` marks an optional one, and `*` one that repeats."""
    group: str = ""


class Field(NamedTuple):
    kind: str
    start: int
    end: int


def _entries(table: dict[str, str]) -> dict[int, Entry]:
    return {int(number): Entry(parts[0], tuple(parts[1:])) for number, text in table.items() if (parts := text.split())}


_TABLES = json.loads(files("warplog.ir.spirv").joinpath("grammar.json").read_bytes())
INSTRUCTIONS = {
    opcode: Entry(name, parts[1:], parts[0]) for opcode, (name, parts, _) in _entries(_TABLES["instructions"]).items()
}
MASKS = {kind: _entries(table) for kind, table in _TABLES["masks"].items()}
ENUMERATIONS = {kind: _entries(table) for kind, table in _TABLES["enumerations"].items()}
EXTENDED = {name: _entries(table) for name, table in _TABLES["extended"].items()}

OP = {entry.name.removeprefix("Op"): opcode for opcode, entry in INSTRUCTIONS.items()}
TYPED = frozenset(opcode for opcode, entry in INSTRUCTIONS.items() if "IdResultType" in entry.kinds)
RESULT_AT = {
    opcode: entry.kinds.index("IdResult") + 1 for opcode, entry in INSTRUCTIONS.items() if "IdResult" in entry.kinds
}
EXT_INST = frozenset({OP["ExtInst"], OP["ExtInstWithForwardRefsKHR"]})
VARIABLES = frozenset({OP["Variable"], OP["UntypedVariableKHR"]})
REFERENCES = frozenset({"IdRef", "IdScope", "IdMemorySemantics"})
UNKNOWN = "Unknown"
"""The kind of a word that the tables do not explain."""

_PAIRS = {
    "PairIdRefIdRef": ("IdRef", "IdRef"),
    "PairIdRefLiteralInteger": ("IdRef", "LiteralInteger"),
    "PairLiteralIntegerIdRef": ("LiteralInteger", "IdRef"),
}
_WITH_PARAMETERS = frozenset(
    kind for kind, table in (MASKS | ENUMERATIONS).items() if any(entry.kinds for entry in table.values())
)
_DECIDING = _WITH_PARAMETERS | {"LiteralString", UNKNOWN}
"""What such an operand holds decides where the next one starts, or what it is."""
_NAME_THEIR_OPERANDS = EXT_INST | {OP["SpecConstantOp"]}
_MOST_KEPT_WORDS = 16
_fields_by_first_word: dict[int, tuple[Field, ...]] = {}


def mnemonic(opcode: int) -> str:
    return INSTRUCTIONS[opcode].name if opcode in INSTRUCTIONS else f"OpUnknown{opcode}"


@lru_cache(maxsize=4096)
def enumerant(kind: str, value: int) -> str:
    """A value by name, or by number where the tables lack it."""
    if kind in MASKS:
        bits = [1 << shift for shift in range(value.bit_length()) if value >> shift & 1]
        return "|".join(MASKS[kind][bit].name if bit in MASKS[kind] else hex(bit) for bit in bits) or "None"
    entry = ENUMERATIONS.get(kind, {}).get(value)
    return entry.name if entry else str(value)


def number_of(kind: str, name: str) -> int:
    return next(value for value, entry in ENUMERATIONS[kind].items() if entry.name == name)


def string_end(words: Words, start: int) -> int:
    """A string is padded with zero bytes, so only its last word has an empty top byte."""
    for position in range(start, len(words)):
        if words[position] < 1 << 24:
            return position + 1
    raise Malformed(f"a string of {mnemonic(words[0] & 0xFFFF)} has no end")


def fields(words: Words, imports: Mapping[int, str]) -> tuple[Field, ...]:
    """Split an instruction into operands. `imports` names the module's extended instruction sets by id."""
    if known := _fields_by_first_word.get(words[0]):
        return known
    opcode = words[0] & 0xFFFF
    pending = list(reversed(_operand_kinds(words, imports)))
    found, position = [], 1
    while pending:
        kind = pending.pop()
        if kind[-1] in "?*":
            if position == len(words):
                continue
            if kind[-1] == "*":
                pending.append(kind)
            kind = kind[:-1]
        if position == len(words):
            raise Malformed(f"{mnemonic(opcode)} has too few operands")
        if kind in _PAIRS:
            pending += reversed(_PAIRS[kind])
            continue
        end = position + 1
        if kind == "LiteralString":
            end = string_end(words, position)
        elif kind == "LiteralContextDependentNumber":
            end = len(words)
        elif kind in _WITH_PARAMETERS:
            parameters = _parameters(kind, words[position])
            pending = [UNKNOWN + "*"] if parameters is None else pending + parameters[::-1]
        found.append(Field(kind, position, end))
        position = end
    if position < len(words):
        raise Malformed(f"{mnemonic(opcode)} has too many operands")
    if (
        len(words) <= _MOST_KEPT_WORDS
        and opcode not in _NAME_THEIR_OPERANDS
        and _DECIDING.isdisjoint(next(zip(*found, strict=True), ()))
    ):
        _fields_by_first_word[words[0]] = tuple(found)
    return tuple(found)


def _operand_kinds(words: Words, imports: Mapping[int, str]) -> tuple[str, ...]:
    opcode = words[0] & 0xFFFF
    if opcode not in INSTRUCTIONS:
        return (UNKNOWN + "*",)
    kinds = INSTRUCTIONS[opcode].kinds
    if opcode in EXT_INST and len(words) > 4:
        if words[3] not in imports:
            raise Malformed(f"%{words[3]} is not defined as an extended instruction set")
        name = imports[words[3]]
        entry = EXTENDED.get(name, {}).get(words[4])
        # Non-semantic sets promise that every operand is an id, and producers add to the tables' operands.
        rest = ("IdRef*",) if name.startswith("NonSemantic.") else entry.kinds if entry else (UNKNOWN + "*",)
        return (*kinds[:4], *rest)
    if opcode == OP["SpecConstantOp"] and len(words) > 3:
        return (*kinds[:3], *(INSTRUCTIONS[words[3]].kinds[2:] if words[3] in TYPED else (UNKNOWN + "*",)))
    return kinds


def _parameters(kind: str, value: int) -> list[str] | None:
    """The operands that follow from an enumerant, or from each bit of a mask, lowest first. None if unknown."""
    table = MASKS.get(kind) or ENUMERATIONS[kind]
    chosen = [1 << shift for shift in range(value.bit_length()) if value >> shift & 1] if kind in MASKS else [value]
    return [part for each in chosen for part in table[each].kinds] if table.keys() >= set(chosen) else None
