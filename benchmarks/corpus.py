"""The files of a corpus that a benchmark takes, and `llc-22` on them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from warplog.ir.formats import FORMATS

_PROCESSOR = re.compile(r"\.(gfx\w+|sm_\w+)\.")


def llvm_kernels(*paths: Path) -> list[Path]:
    """A folder stands for its LLVM IR, but for the libraries."""
    found = (each for path in paths for each in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    return [each for each in found if each.suffix in FORMATS["llvm"].suffixes and not each.name.startswith("lib-")]


def amdgcn_kernels(corpus: Path) -> list[Path]:
    return [path for path in llvm_kernels(corpus) if ".gfx" in path.name]


def processor_of(path: Path) -> str:
    """It stands between two dots of the name. The OpenCL kernels for NVIDIA name none."""
    return found[1] if (found := _PROCESSOR.search(path.name)) else "sm_70"


def llc(path: Path, output: str | Path = os.devnull) -> list[str | Path]:
    return ["llc-22", f"-mcpu={processor_of(path)}", path, "-o", output]


def linked(paths: Iterable[Path], folder: Path) -> Path:
    """A new folder with these files alone, for a command that takes a folder."""
    folder.mkdir()
    for path in paths:
        (folder / path.name).symlink_to(path.resolve())
    return folder
