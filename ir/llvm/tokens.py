"""A cursor over one line of printed LLVM IR."""

import re

SLOT = "\0"
"""Stands where a local value or block was named, so that lines that differ only in such names are parsed once."""
FOLD = "\r"
"""Stands for a line break inside an instruction. LLVM escapes both characters wherever it prints them."""
NAME = r'(?:[-a-zA-Z0-9_$.]+|"[^"]*")'
# How `disguises.py` marks what our LLVM does not know.
DISGUISED_ATTRIBUTE, DISGUISED_FLAG, DISGUISED_INTRINSIC = '"newer:', "newer.flag.", "llvm.newer."
# Promises that may be dropped without changing what a well-defined program computes.
FLAGS = frozenset(
    "nuw nsw exact disjoint nneg samesign inbounds nusw nnan ninf nsz arcp contract afn reassoc fast".split()
)

_TOKEN = re.compile(rf"(\s*+)([%@!#]?+{NAME}(?:(?<=e)\+\d+)?+|\S)", re.ASCII)
_OPENERS = frozenset("([{<")
_CLOSERS = frozenset(")]}>")


class Tokens:
    """Keeps the spaces, so that any stretch can be had back as it was written."""

    __slots__ = ("at", "parts", "words")

    def __init__(self, text: str) -> None:
        self.parts: list[str] = _TOKEN.split(text)
        self.words = [*self.parts[2::3], ""]
        self.at = 0

    def peek(self) -> str:
        return self.words[self.at]

    def take(self) -> str:
        self.at += 1
        return self.words[self.at - 1]

    def accept(self, word: str) -> bool:
        found = self.words[self.at] == word
        self.at += found
        return found

    def skip(self) -> None:
        """Pass one word, or one bracketed group."""
        depth = 0
        while True:
            word = self.take()
            depth += (word in _OPENERS) - (word in _CLOSERS)
            if depth <= 0:
                return

    def skip_item(self) -> None:
        """Pass everything up to the end of the current list item."""
        while (word := self.words[self.at]) not in ("", ",", "to") and word not in _CLOSERS:
            self.skip()

    def text(self, start: int) -> str:
        """From there to the cursor."""
        return "".join(self.parts[3 * start + 2 : 3 * self.at])


def without_strings(text: str) -> str:
    """What is quoted is never a keyword. A disguised attribute becomes the keyword `newer`."""
    return (
        re.sub(r'"[^"]*"', lambda each: "newer" * each[0].startswith(DISGUISED_ATTRIBUTE), text)
        if '"' in text
        else text
    )


def function_name(spelt: str) -> str:
    """`@0` and `@"0"` are two functions, and so are `@"\\FF"` and `@"\\5Cxff"`. The second of each keeps its quotes."""
    name = unquote(spelt)
    is_ambiguous = spelt.startswith('"') and (name.isdigit() or name.startswith('"') or "\\\\x" in spelt)
    return spelt if is_ambiguous else name


def unquote(name: str) -> str:
    """The characters that a quoted name or string stands for."""
    if not name.startswith('"'):
        return name
    raw = re.sub(
        rb"\\(\\|[0-9A-Fa-f]{2})", lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), name[1:-1].encode()
    )
    return raw.decode(errors="backslashreplace")
