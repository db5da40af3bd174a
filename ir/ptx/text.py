"""The text of a file, as the parser and ptxas need it. Each line keeps its number."""

import codecs
import re
from collections.abc import Collection

STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{STRING}?|#[ \t]*(?:line[ \t]+)?\d[^\n]*", re.DOTALL)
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
    def blank(found: re.Match[str]) -> str:
        if (piece := found[0]).startswith("/*"):
            # One that is not closed stays, to be reported.
            return " " + "\n" * piece.count("\n") if piece[2:].endswith("*/") else "/*"
        return piece if piece[0] == '"' else ""

    return _COMMENT.sub(blank, text)


def for_ptxas(data: bytes, supplied: Collection[str]) -> bytes:
    """It takes only ASCII. One missing callee would cost every kernel its figures, so each gets an empty body."""
    text = _EXTERNAL.sub(lambda found: found[0] if found[2] in supplied else f"{found[1]} {{ trap; }}", text_of(data))
    return text.encode("ascii", "replace")
