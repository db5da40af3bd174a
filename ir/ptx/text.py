"""The text of a file, as the parser and ptxas need it. Each line keeps its number."""

import codecs
import re
from collections.abc import Collection

STRING = r'"(?:[^"\\\n]|\\.)*+"'
# Each choice starts with a plain character, so that a search skips to the next of those.
_COMMENT = re.compile(rf'//[^\n]*+|/(\*.*?(?:\*/|\Z))|"({STRING[1:]}?)|#[ \t]*(?:line[ \t]+)?\d[^\n]*', re.DOTALL)
_BEGIN, _END = "// begin inline asm", "// end inline asm"
_PLACE = re.compile(r"^[ \t]*\.loc\b.*", re.MULTILINE)
_EXTERNAL = re.compile(r"\.extern\s+(\.func\s*(?:\([^()]*\))?\s*([\w$%]+)[^;{]*+);")


def text_of(data: bytes) -> str:
    """Without comments, what `read_bytes` adds of a Triton build, and the zero that ends NVRTC's output."""
    data = data.partition(b"\n; Triton ")[0]
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace").rstrip("\0")
    text = _BEGIN.join(map(_without_inner_places, text.replace("\r\n", "\n").split(_BEGIN)))
    return without_comments(text + "\n").replace(" \t", " ").replace("\t", " ")


def _without_inner_places(piece: str) -> str:
    """LLVM 23 counts on through the lines of inline assembly, as if they stood in the source after the call."""
    inside, end, rest = piece.partition(_END)
    return _PLACE.sub("", inside) + end + rest if end and ".loc" in inside else piece


def without_comments(text: str) -> str:
    pieces = _COMMENT.split(text)
    pieces[1::3] = [_blank(comment) if comment else "" for comment in pieces[1::3]]
    pieces[2::3] = ["" if string is None else f'"{string}' for string in pieces[2::3]]
    return "".join(pieces)


def _blank(comment: str) -> str:
    """One that is not closed stays, to be reported."""
    return " " + "\n" * comment.count("\n") if comment[1:].endswith("*/") else "/*"


def for_ptxas(data: bytes, supplied: Collection[str]) -> bytes:
    """It takes only ASCII. One missing callee would cost every kernel its figures, so each gets an empty body."""
    text = _EXTERNAL.sub(lambda found: found[0] if found[2] in supplied else f"{found[1]} {{ trap; }}", text_of(data))
    return text.encode("ascii", "replace")
