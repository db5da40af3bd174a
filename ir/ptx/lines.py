"""Places in the source, from `.file` and `.loc`."""

import codecs
import posixpath
import re
from functools import lru_cache

from warplog.ir.llvm.debug_info import is_under
from warplog.ir.model import Location
from warplog.ir.ptx.constants import quoted
from warplog.ir.ptx.syntax import Broken
from warplog.ir.ptx.text import STRING

FILE = rf"\.file\s+(\d{{1,9}})\s*({STRING})[ \t]*({STRING})?(?:\s*,\s*\w+)*+"
_PLACE = r"\d{1,9}\s+\d{1,9}\s+\d{1,9}\b"
LOC = rf"\.loc\s+{_PLACE}(?:\s*,\s*function_name[^,;]*,\s*inlined_at\s+{_PLACE})?"
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|["\\])')


class Lines:
    """Of inlined code, the place is the innermost one in the user's own files, as for LLVM IR."""

    def __init__(self, text: str) -> None:
        # The files are listed after the code that names them.
        self.files = {number: _path(first, second) for number, first, second in re.findall(FILE, text)}
        self._read: dict[str, tuple[Location, Location | None]] = {}
        self._seen: dict[Location, tuple[str, Location | None]] = {}
        """For each place, the file of the outermost call and the line that it stands for."""

    def follow(self, directive: str) -> Location | None:
        if directive not in self._read:
            words = directive.replace(",", " ").split()
            self._read[directive] = self._place(words[1:4]), self._place(words[-3:]) if words[4:] else None
        place, call = self._read[directive]
        outermost, location = place.file, place if place.line else None
        if call:
            outermost, of_call = self._seen.get(call) or (call.file, call if call.line else None)
            if not _is_own(place.file, outermost):
                location = of_call
        self._seen[place] = outermost, location
        return location

    def _place(self, numbers: list[str]) -> Location:
        if (file := self.files.get(numbers[0])) is None:
            raise Broken(f"no .file has the number {quoted(numbers[0])}")
        return Location(file, int(numbers[1]), int(numbers[2]))


@lru_cache(maxsize=1024)
def _is_own(file: str, outermost: str) -> bool:
    return file == outermost or is_under(posixpath.normpath(file), posixpath.dirname(posixpath.normpath(outermost)))


def _path(*strings: str) -> str:
    """A folder may come before the name."""
    joined = posixpath.join(*(each[1:-1] for each in strings if each)).encode()
    plain = _ESCAPE.sub(lambda found: codecs.decode(found[0], "unicode_escape").encode("latin-1"), joined)
    return plain.decode(errors="replace")
