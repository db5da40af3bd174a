"""What an instruction's literals and decorations decide. Its ids do not count, so one form serves every module."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from warplog.ir.operations import Effect, Trait
from warplog.ir.spirv.annotations import Decoration, spell_all
from warplog.ir.spirv.binary import string_at
from warplog.ir.spirv.grammar import (
    EXT_INST,
    EXTENDED,
    INSTRUCTIONS,
    OP,
    REFERENCES,
    UNKNOWN,
    VARIABLES,
    Field,
    Words,
    enumerant,
    mnemonic,
)
from warplog.ir.spirv.marks import from_decorations, is_ordered
from warplog.ir.spirv.semantics import UNLISTED, Meaning, core_meaning, extended_meaning

TYPE_SLOT = "\0"
NO_WORDS = itemgetter(slice(0))
_IDS = REFERENCES | {"IdResultType", "IdResult"}


@dataclass(frozen=True, slots=True)
class Form:
    mnemonic: str
    extended: str | None
    """The name of an extended instruction, behind its set's."""
    meaning: Meaning
    decorations: tuple[Decoration, ...]
    marks: tuple[Effect | Trait, ...]
    """What the decorations add to the meaning."""
    literals: tuple[tuple[str, int], ...]
    is_typed: bool
    holes: tuple[int, ...]
    """Where the operands are. A callee, an instruction set and an initializer belong to the operation instead."""
    rest: tuple[int, ...]
    """Where all else is, behind the result."""
    fixed: Callable[[Words], Hashable]
    """Picks the first word, the result's type and the `rest`."""
    unexplained: tuple[int, ...]
    unknown: str | None
    """What the tables lack."""
    text: str
    """For `%`, once `TYPE_SLOT` is filled."""
    shown: Callable[[Words], object]
    """Picks the ids that `text` takes."""


def form_of(
    words: Words,
    parts: tuple[Field, ...],
    imports: Mapping[int, str],
    decorations: Mapping[int, tuple[Decoration, ...]],
) -> Form:
    blank = list(words)
    for kind, start, _ in parts:
        if kind in _IDS:
            blank[start] = 0
    set_name = imports[words[3]] if words[0] & 0xFFFF in EXT_INST else None
    is_typed = bool(parts) and parts[0].kind == "IdResultType"
    return _form(tuple(blank), parts, set_name, is_typed, decorations.get(words[2], ()) if is_typed else ())


@lru_cache(maxsize=4096)
def _form(
    words: Words, parts: tuple[Field, ...], set_name: str | None, is_typed: bool, decorations: tuple[Decoration, ...]
) -> Form:
    opcode = words[0] & 0xFFFF
    literals = tuple((kind, words[start]) for kind, start, _ in parts if kind not in _IDS)
    unexplained = tuple(start for kind, start, _ in parts if kind == UNKNOWN)
    name, extended, unknown = mnemonic(opcode), None, None
    if set_name is not None:
        entry = EXTENDED.get(set_name, {}).get(words[4])
        extended = f"{set_name}.{entry.name if entry else words[4]}"
        meaning = extended_meaning(set_name, entry and entry.name)
    elif opcode in INSTRUCTIONS:
        spelt = [(kind, enumerant(kind, word)) for kind, word in literals]
        meaning = core_meaning(name[2:], INSTRUCTIONS[opcode].group, dict(spelt).get("GroupOperation"))
        meaning = meaning.plus(Effect.VOLATILE) if is_ordered(spelt) else meaning
    else:
        meaning, unknown = UNLISTED, f"unknown opcode {opcode}"
    if unexplained and not unknown:
        meaning, unknown = UNLISTED, f"unknown instruction {extended}" if extended else f"unknown operand of {name}"
    ids = () if opcode in VARIABLES else tuple(start for kind, start, _ in parts if kind in REFERENCES)
    holes = ids[1:] if extended or opcode == OP["FunctionCall"] else ids
    rest = tuple(sorted(set(range(3 if is_typed else 1, len(words))).difference(holes)))
    return Form(
        name,
        extended,
        meaning,
        decorations,
        tuple(from_decorations(meaning.opcode, spell_all(decorations))),
        literals,
        is_typed,
        holes,
        rest,
        itemgetter(*range(1 + is_typed), *rest),
        unexplained,
        unknown,
        *_text(words, parts, extended),
    )


def _text(words: Words, parts: tuple[Field, ...], extended: str | None) -> tuple[str, Callable[[Words], object]]:
    pieces, ids = [mnemonic(words[0] & 0xFFFF)], list[int]()
    for kind, start, _ in parts:
        if kind == "IdResult":
            pieces.insert(0, "%%%d =")
            ids.insert(0, 2)
        elif kind in REFERENCES:
            pieces.append("%%%d")
            ids.append(start)
        elif kind == "IdResultType":
            pieces.append(TYPE_SLOT)
        elif kind == "LiteralString":
            pieces.append(f'"{string_at(words, start)}"'.replace("%", "%%"))
        elif kind == "LiteralExtInstInteger" and extended:
            pieces.append(extended.rpartition(".")[2])
        else:
            pieces.append(enumerant(kind, words[start]))
    return " ".join(pieces), itemgetter(*ids) if ids else NO_WORDS
