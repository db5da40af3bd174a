"""Places in the source, from `.file` and `.loc`."""

import codecs
import posixpath
import re

from warplog.ir.llvm.debug_info import is_under
from warplog.ir.model import Location
from warplog.ir.ptx.constants import quoted
from warplog.ir.ptx.syntax import Broken
from warplog.ir.ptx.text import STRING

FILE = rf"\.file\s+(\d{{1,9}})\s*({STRING})[ \t]*({STRING})?(?:\s*,\s*\w+)*+"
_PLACE = r"(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})\b"
LOC = rf"\.loc\s+{_PLACE}(?:\s*,\s*function_name[^,;]*,\s*inlined_at\s+{_PLACE})?"
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|["\\])')

Place = tuple[str, ...]


class Lines:
    """Of inlined code, the place is the innermost one in the user's own files, as for LLVM IR."""

    def __init__(self, text: str) -> None:
        # The files are listed after the code that names them.
        self.files = {number: _path(first, second) for number, first, second in re.findall(FILE, text)}
        self._seen: dict[Place, tuple[str, Location | None]] = {}
        self._is_own: dict[tuple[str, str], bool] = {}

    def follow(self, place: Place, inlined_at: Place | None) -> Location | None:
        if (file := self.files.get(place[0])) is None:
            raise Broken(f"no .file has the number {quoted(place[0])}")
        location = Location(file, line, int(place[2])) if (line := int(place[1])) else None
        if inlined_at is None:
            outermost = file
        else:
            if inlined_at not in self._seen:
                self.follow(inlined_at, None)
            outermost, of_call = self._seen[inlined_at]
            if (file, outermost) not in self._is_own:
                home = posixpath.dirname(posixpath.normpath(outermost))
                self._is_own[file, outermost] = file == outermost or is_under(posixpath.normpath(file), home)
            if not self._is_own[file, outermost]:
                location = of_call
        self._seen[place] = outermost, location
        return location


def _path(*strings: str) -> str:
    """A folder may come before the name."""
    joined = posixpath.join(*(each[1:-1] for each in strings if each)).encode()
    plain = _ESCAPE.sub(lambda found: codecs.decode(found[0], "unicode_escape").encode("latin-1"), joined)
    return plain.decode(errors="replace")
