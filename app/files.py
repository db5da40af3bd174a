"""Finding the input files, and writing an output whole or not at all."""

import errno
import os
import stat
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from warplog.corpus.layout import run_owning
from warplog.errors import RunError
from warplog.ir.built.kinds import HEAD_BYTES, Kind, kind_of
from warplog.ir.errors import IRError
from warplog.ir.formats import BY_SUFFIX, FORMATS, MAX_FILE_BYTES, format_by_name
from warplog.ir.sources import how_to_get_ir_in

StrPath = str | os.PathLike[str]

TEMPORARY_SUFFIX = ".partial"


@dataclass(frozen=True)
class InputFile:
    path: str
    """As found from the argument."""
    relative: str
    """From the folder that was given, or the last part of a file that was given."""

    @property
    def name(self) -> str:
        """What the `file` column holds."""
        return as_text(self.path)


class FileNames:
    """Chooses files as `--file` does: by the whole name, or else by its end, or else by a pattern."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)
        self._by_end: dict[str, list[str]] = {}
        for name in self._names:
            end = name
            while "/" in end:
                end = end.partition("/")[2]
                self._by_end.setdefault(end, []).append(name)

    def matching(self, pattern: str) -> list[str]:
        if pattern in self._names:
            return [pattern]
        if pattern in self._by_end or not any(mark in pattern for mark in "*?["):
            return self._by_end.get(pattern, [])
        return [name for name in self._names if fnmatchcase(name, pattern) or fnmatchcase(name, f"*/{pattern}")]


def as_text(path: str) -> str:
    """Tables hold UTF-8, and a path need not be."""
    return os.fsencode(path).decode(errors="backslashreplace")


def path_list(paths: StrPath | Iterable[StrPath]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


class Found(NamedTuple):
    files: list[InputFile]
    """Each once, sorted by name."""
    passed_over: int
    """The PTX, assembly and binaries that have a richer file beside them, or no GPU code."""


def find_files(paths: StrPath | Iterable[StrPath]) -> list[InputFile]:
    return search(paths).files


def search(paths: StrPath | Iterable[StrPath], named: Iterable[str] = ()) -> Found:
    """The given files, and those under the given folders. One that `--file` has `named` is not passed over."""
    found: dict[str, InputFile] = {}
    spare: list[InputFile] = []
    arguments = path_list(paths)
    for path in arguments:
        if not os.path.exists(path):
            raise IRError.at(path, None, os.strerror(errno.ENOENT))
        taken, left = _richest(_under(path)) if os.path.isdir(path) else ([InputFile(path, os.path.basename(path))], [])
        spare += left
        for file in taken:
            found.setdefault(real_place(file.path), file)
    for pattern in named if spare else ():
        if not FileNames(file.name for file in found.values()).matching(pattern):
            chosen = set(FileNames(file.name for file in spare).matching(pattern))
            found |= {real_place(file.path): file for file in spare if file.name in chosen}
    if not found:
        cause = f"found no IR file ({', '.join(BY_SUFFIX)})"
        advice = next(filter(None, map(how_to_get_ir_in, arguments)), "")
        if spare and not advice:
            advice = f"{spare[0].name} is not GPU code, and naming it says how to extract any"
        raise IRError.at(", ".join(arguments) or "warplog", None, f"{cause}; {advice}" if advice else cause)
    passed_over = {real_place(file.path) for file in spare} - found.keys()
    return Found(sorted(found.values(), key=lambda file: file.name), len(passed_over))


def _richest(files: Iterable[InputFile]) -> tuple[list[InputFile], list[InputFile]]:
    """Of the files of one folder and stem, the first kind of IR, PTX, assembly and binaries; and the rest."""
    taken, left = [], []
    best: dict[str, int] = {}
    for file in sorted(files, key=lambda file: _rank(file.path)):
        stem, rank = os.path.splitext(file.path)[0], _rank(file.path)
        if best.get(stem, rank) == rank and (rank == 0 or _may_be_for_gpu(file.path)):
            best[stem] = rank
            taken.append(file)
        else:
            left.append(file)
    return taken, left


def _rank(path: str) -> int:
    if (format := format_by_name(path)) is FORMATS["built"]:
        return 2 if path.lower().endswith((".s", ".amdgcn")) else 3
    return int(format is FORMATS["ptx"])


def _may_be_for_gpu(path: str) -> bool:
    """A file that only GPUs have such a name for, or that cannot be read, is taken so that its fault is reported."""
    if (suffix := os.path.splitext(path)[1].lower()) not in (".s", ".o", ".co"):
        return True
    try:
        with open(path, "rb") as file:
            return kind_of(file.read(MAX_FILE_BYTES if suffix == ".s" else HEAD_BYTES)) not in (None, Kind.HOST)
    except OSError:
        return True


def real_place(path: StrPath) -> str:
    """The same for every spelling of a path. A link to a file is a file of its own."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def _under(root: str) -> Iterator[InputFile]:
    """Hidden names are skipped: they are `.git`, editors' drafts and macOS's `._` files.

    Links to folders are followed last, so a folder with several names is read once, under its own.
    """

    def refuse(error: OSError) -> None:
        raise IRError.at(error.filename, None, error.strerror or str(error))

    seen: set[str] = set()
    tops = deque([root])
    while tops:
        for folder, folders, names in os.walk(tops.popleft(), onerror=refuse):
            if (real := os.path.realpath(folder)) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            links = filter(os.path.islink, (os.path.join(folder, name) for name in folders))
            # A link to a folder above itself is a loop.
            tops += (link for link in links if not Path(real).is_relative_to(os.path.realpath(link)))
            for name in names:
                path = os.path.join(folder, name)
                # A broken link is kept, to be reported. A pipe or a device would never end.
                is_ir = not name.startswith(".") and format_by_name(name)
                if is_ir and (os.path.isfile(path) or not os.path.exists(path)):
                    yield InputFile(path, os.path.relpath(path, root))


def check_outputs(outputs: Iterable[StrPath], inputs: Iterable[StrPath] = ()) -> None:
    """Refuses a file or folder that is part of a stored run, or is one of `inputs` under any name.

    An input that the output may replace, since it is the same kind of content, is not one of `inputs`.
    """
    protected = {_inode(each): each for each in inputs if os.path.isfile(each)}
    for output in outputs:
        if run := run_owning(output):
            raise RunError(f"{output}: this belongs to the stored run {run}; write to another place")
        if os.path.isfile(output) and (read := protected.get(_inode(output))):
            raise RunError(f"{output}: this would replace the input {read} with another kind of content")


def _inode(path: StrPath) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """A hidden path to write to, which takes the place and the mode of `path` if all goes well."""
    draft = Path(path).parent / f".{uuid.uuid4().hex}{TEMPORARY_SUFFIX}"
    try:
        old = os.stat(path) if os.path.isfile(path) else None
        if old:
            draft.touch(0o600)  # What replaces a private file is private while it is written, too.
        yield draft
        if old:
            for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):  # Not everybody may give a file away.
                    os.chown(draft, *owner)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, os.strerror(error.errno) if error.errno else str(error), os.fspath(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_whole(path: StrPath, data: bytes) -> None:
    """A link is written through. A pipe or a device, such as `/dev/stdout`, is written to and never replaced."""
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(data)
        return
    with replacing(os.path.realpath(path) if os.path.islink(path) else path) as draft, draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
