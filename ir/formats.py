"""The formats, and which of them a file is in."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from warplog.ir.built.kinds import HEAD_BYTES, Kind, kind_of
from warplog.ir.errors import IRError
from warplog.ir.module import Module
from warplog.ir.sources import how_to_get_ir


@dataclass(frozen=True)
class Format:
    name: str
    """Also its folder, whose `reader.parse(data, path)` gives a `Module`. It is imported only when a file needs it."""
    title: str
    suffixes: Mapping[str, int]
    """With each, about how many bytes of such a file make one instruction."""
    properties: tuple[str, ...] = ()
    """The rows of `format_property`, which `rules/schema/facts.dl` explains."""
    written_as: tuple[str, ...] = ()
    """What its dialect writes, and then what that can be turned into. Without any, it cannot be lowered."""
    uses_llvm: bool = False
    """Whether LLVM's process reads it, and can compile it."""
    is_compiled: bool = False
    """Whether a compiler is run for its `allocation`."""


FORMATS = {
    each.name: each
    for each in (
        Format(
            "llvm",
            "LLVM IR",
            {".ll": 60, ".llir": 60, ".bc": 8},
            ("ssa", "names_processor", "byte_addressing"),
            written_as=(".ll", ".llir", ".bc"),
            uses_llvm=True,
            is_compiled=True,
        ),
        Format(
            "spirv",
            "SPIR-V",
            {".spv": 25, ".spvasm": 60},
            ("ssa", "declares_structure", "promotes_variables"),
            written_as=(".spv",),
        ),
        Format("ptx", "PTX", {".ptx": 50}, ("ssa", "names_processor", "byte_addressing"), is_compiled=True),
        Format("mir", "machine IR", {".mir": 100}),
        Format(
            "built",
            "built code",
            dict.fromkeys((".s", ".amdgcn", ".hsaco", ".co", ".cubin", ".o"), 1000),
            ("names_processor",),
        ),
    )
}
BY_SUFFIX = {suffix: each for each in FORMATS.values() for suffix in each.suffixes}
MAX_FILE_BYTES = 256 * 2**20
# In Triton's cache, these have their binary beside them.
_OF_A_BUILD = (".llir", ".ptx")


def format_by_name(path: str) -> Format | None:
    suffix = os.path.splitext(path)[1].lower()
    # `llvm-objdump --offloading` ends the name of a code object with its target.
    return FORMATS["built"] if "-amdgcn-amd-amdhsa-" in suffix else BY_SUFFIX.get(suffix)


def format_of(path: str, data: bytes = b"") -> Format:
    """Binaries go by many names, so one is also known by the start of its `data`."""
    if format := format_by_name(path):
        return format
    if kind_of(data[:HEAD_BYTES]) not in (None, Kind.ASSEMBLY):
        return FORMATS["built"]
    cause, advice = f"not a kind of file that warplog reads ({', '.join(BY_SUFFIX)})", how_to_get_ir(path)
    raise IRError.at(path, None, f"{cause}; {advice}" if advice else cause)


def may_have_binary(path: str) -> bool:
    """Whether such a file can have an allocation that nobody had to compile for."""
    return path.lower().endswith(_OF_A_BUILD) or format_by_name(path) in (None, FORMATS["built"])


def prepare_for(paths: Iterable[str]) -> None:
    """Lets LLVM load, if any of these files will need it, while the caller does something else."""
    if any((format := format_by_name(path)) and format.uses_llvm for path in paths):
        from warplog.ir.llvm import worker

        worker.start()


def read_bytes(path: str | Path) -> bytes:
    """All that `parse` reads, which for a Triton build includes its JSON and the figures of its binary."""
    try:
        with open(path, "rb") as file:
            if file.seekable() and file.seek(0, 2) > MAX_FILE_BYTES:
                raise IRError.at(str(path), None, f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        data = Path(path).read_bytes()
    except OSError as error:
        raise IRError.at(str(path), None, error.strerror or str(error)) from None
    if (suffix := Path(path).suffix.lower()) not in (*_OF_A_BUILD, ".amdgcn", ".hsaco", ".cubin"):
        return data
    from warplog.ir.built.beside import doubt, with_binary
    from warplog.ir.llvm.triton import with_build

    if suffix != ".llir" and doubt(Path(path)):
        return data
    return with_build(with_binary(data, Path(path)) if suffix in _OF_A_BUILD else data, Path(path))


def parse(data: bytes, path: str, target: str | None = None, for_facts: bool = False) -> Module:
    """Read a module whose format is given by the suffix of `path`. `target` is the processor, if it names none.

    A module `for_facts` may have a listing in place of instructions, and then cannot be edited or written.
    """
    format = format_of(path, data)
    if not data.strip():
        raise IRError.at(path, None, "the file is empty")
    reader = import_module(f"warplog.ir.{format.name}.reader")
    module: Module = reader.parse(data, path, for_facts) if format.uses_llvm else reader.parse(data, path)
    if target is not None:
        from warplog.ir.llvm.processor import with_processor

        module = with_processor(module, data, target)
    if Path(path).suffix.lower() in _OF_A_BUILD:
        from warplog.ir.built.beside import binary_of

        module.built = binary_of(data, module)
    return module


def read(path: str | Path) -> Module:
    return parse(read_bytes(path), str(path))
