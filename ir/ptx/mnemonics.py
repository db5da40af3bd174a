"""The parts of a mnemonic such as `ld.global.nc.v4.f32`."""

import re
from functools import lru_cache
from typing import NamedTuple

from warplog.ir.ptx.types import BITS

# Those of the instructions whose every word matters: arithmetic, conversions, and plain accesses.
_MODIFIER = re.compile(
    r"""r[nzmp]i?|rna|rs|ftz|noftz|sat|satfinite|relu|oob|approx|full|NaN|xorsign|abs|lo|hi|wide|cc|shiftamt
    |eq|ne|[lg][te]|ls|hs|equ|neu|[lg][te]u|num|nan|and|or|xor|l|r|clamp|wrap|to|pack|uni|idx|scaled::.*
    |finite|infinite|number|notanumber|normal|subnormal|f4e|b4e|rc8|rc16|ec[lr]|[su][24]|(u?e\dm\d|s2f6)(x[24])?
    |v[248]|weak|volatile|mmio|relaxed|acquire|release|acq_rel|cta|cluster|gpu|sys|c[agsv]|lu|w[bt]|nc|L[12]::.*
    |cas|exch|add|inc|dec|min|max""",
    re.VERBOSE,
)
_SPACE = re.compile(r"(global|shared|local|const|param)(?:::(?:cta|cluster|entry|func))?")

CONTROL = ("bra", "brx", "call", "ret", "exit")


class Mnemonic(NamedTuple):
    text: str
    head: str
    words: tuple[str, ...]
    """What is neither a type nor a state space."""
    types: tuple[str, ...]
    spaces: tuple[str, ...]
    is_familiar: bool
    """Whether all its words are modifiers of arithmetic or of a plain access."""

    @property
    def lanes(self) -> int:
        return next((count for count in (2, 4, 8) if f"v{count}" in self.words), 1)

    @property
    def space(self) -> str:
        return self.spaces[0] if self.spaces else "generic"

    def has(self, *words: str) -> bool:
        """Any of them."""
        return any(word in self.words for word in words)


@lru_cache(maxsize=4096)
def parts_of(text: str) -> Mnemonic:
    head, *rest = text.split(".")
    words = tuple(word for word in rest if word not in BITS and not _SPACE.fullmatch(word))
    spaces = tuple(found[1] for word in rest if (found := _SPACE.fullmatch(word)))
    types = tuple(word for word in rest if word in BITS)
    return Mnemonic(text, head, words, types, spaces, all(map(_MODIFIER.fullmatch, words)))
