"""Names and decorations, by the id that they are about."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from warplog.ir.spirv.binary import string_at
from warplog.ir.spirv.grammar import OP, REFERENCES, Malformed, Words, enumerant, fields

Decoration = Words
"""A decorating instruction whose target is 0, so that equal decorations of different ids compare equal."""

DECORATE = frozenset({OP["Decorate"], OP["DecorateId"], OP["DecorateString"]})
MEMBER_DECORATE = frozenset({OP["MemberDecorate"], OP["MemberDecorateString"], OP["MemberDecorateIdEXT"]})
_GROUPED = frozenset({OP["GroupDecorate"], OP["GroupMemberDecorate"]})
# Each is copied to each of the group's targets.
MAX_GROUP_DECORATIONS = 64


@lru_cache(maxsize=4096)
def spell(decoration: Decoration) -> tuple[str, str]:
    """Its name and its arguments, as a disassembler shows them."""
    parts = [
        string_at(decoration, start)
        if kind == "LiteralString"
        else f"%{decoration[start]}"
        if kind in REFERENCES
        else enumerant(kind, decoration[start])
        for kind, start, _ in fields(decoration, {})[1:]
    ]
    return parts[0], " ".join(parts[1:])


@lru_cache(maxsize=4096)
def spell_all(decorations: tuple[Decoration, ...]) -> Mapping[str, str]:
    return dict(map(spell, decorations))


class Annotations:
    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        self.decorations: dict[int, tuple[Decoration, ...]] = {}
        self.members: defaultdict[int, list[tuple[int, Decoration]]] = defaultdict(list)
        self._gathered: defaultdict[int, dict[Decoration, None]] = defaultdict(dict)

    def add(self, opcode: int, words: Words) -> None:
        """Take in one instruction of the annotation section. A group's decorations pass to its targets."""
        if opcode in DECORATE:
            decoration = (words[0], 0, *words[2:])
            spell(decoration)
            self._gathered[words[1]][decoration] = None
        elif opcode in MEMBER_DECORATE:
            as_whole = OP["DecorateId"] if opcode == OP["MemberDecorateIdEXT"] else OP["Decorate"]
            decoration = (len(words) - 1 << 16 | as_whole, 0, *words[3:])
            spell(decoration)
            self.members[words[1]].append((words[2], decoration))
        elif opcode in _GROUPED and len(self._gathered[words[1]]) > MAX_GROUP_DECORATIONS:
            raise Malformed(f"group %{words[1]} has more decorations than the limit of {MAX_GROUP_DECORATIONS}")
        elif opcode == OP["GroupDecorate"]:
            for target in words[2:]:
                self._gathered[target].update(self._gathered[words[1]])
        elif opcode == OP["GroupMemberDecorate"]:
            for target, member in zip(words[2::2], words[3::2], strict=False):
                self.members[target] += [(member, each) for each in self._gathered[words[1]]]

    def close(self) -> None:
        """No more decorations follow."""
        self.decorations = {target: tuple(sorted(found)) for target, found in self._gathered.items() if found}

    def of(self, target: int) -> Mapping[str, str]:
        return spell_all(self.decorations[target]) if target in self.decorations else {}

    def of_members(self, target: int) -> list[tuple[int, str, str]]:
        return [(member, *spell(decoration)) for member, decoration in self.members.get(target, ())]
