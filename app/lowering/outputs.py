"""What the name of an output file promises. A file holds what its suffix says, or is not written."""

import mimetypes
import os
from collections.abc import Iterable
from pathlib import Path

from warplog.errors import RunError, unknown
from warplog.files import StrPath, check_outputs

EMITS = ("ir", "asm", "obj", "tree")

LLVM_TEXT, BITCODE, SPIRV, OBJECT = "LLVM IR as text", "LLVM bitcode", "a SPIR-V binary", "an object file"
ASSEMBLY, PTX, GCN = "assembly", "PTX", "AMD assembly"
TEXT, PAGE = "text", "a web page"

_EMIT_OF = {LLVM_TEXT: "ir", BITCODE: "ir", SPIRV: "ir", ASSEMBLY: "asm", PTX: "asm", GCN: "asm", OBJECT: "obj"}
_SUFFIXES = {
    LLVM_TEXT: ".ll .llir",
    BITCODE: ".bc",
    SPIRV: ".spv .spirv",
    ASSEMBLY: ".s .asm",
    PTX: ".ptx",
    GCN: ".amdgcn .gcn",
    OBJECT: ".o .obj",
    TEXT: ".txt",
    PAGE: ".html .htm",
    # The rest is never written.
    "a linked AMD code object, which `ld.lld -shared` makes from a .o": ".hsaco .co",
    "NVIDIA machine code, which `ptxas` makes from a .ptx": ".cubin .sass",
    "a bundle of GPU binaries": ".fatbin .hipfb",
    "SPIR-V assembly, which `spirv-dis` makes from a .spv": ".spvasm .spt",
    "machine IR, which `llc -stop-after` makes from a .ll": ".mir",
    "a linked program or a library": ".so .a .lib .dll .dylib .exe .elf",
    "another compiler's IR": ".mlir .ttir .ttgir .dxil .dxbc .cso .air .metallib .wasm .wat .ltoir .optixir",
    "source code": """.c .cc .cpp .cxx .h .hpp .cu .cuh .hip .cl .glsl .hlsl .wgsl .metal .slang .vert .frag .comp .geom
        .tesc .tese .mesh .task .rgen .rchit .rahit .rmiss .rint .rcall .rs .py .dl""",
    "data of another kind": ".facts .parquet .yaml .yml .toml .md .dot .zst",
}
_PROMISES = {suffix: content for content, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def promise_of(path: StrPath) -> str | None:
    """None for a suffix that names no format, such as `.tmp`."""
    suffix = Path(path).suffix.lower()
    kind, packing = mimetypes.MimeTypes().guess_type(f"x{suffix}") if suffix not in _PROMISES else (None, None)
    return _PROMISES.get(suffix) or packing or (None if kind == "application/octet-stream" else kind)


def emit_for(path: StrPath, emit: str | None) -> str:
    """What `lower` is to write at `path`. This needs no module, so that a refusal comes before the work."""
    if emit not in (None, *EMITS):
        raise RunError(str(unknown("kind of output", str(emit), EMITS)))
    promise = promise_of(path)
    if promise in (None, TEXT):
        return emit or "ir"
    if promise not in _EMIT_OF:
        raise mismatch(path, "lower writes .ll, .bc, .spv, .s, .ptx and .o")
    if promise == SPIRV and emit == "obj":
        return emit
    if emit not in (None, _EMIT_OF[promise]):
        raise mismatch(path, f"--emit {emit} writes something else")
    return _EMIT_OF[promise]


def check_output(output: StrPath, emit: str | None, module: str, rules: Iterable[StrPath]) -> None:
    """A module may replace itself, in its own format, and no other input."""
    is_same_kind = emit_for(output, emit) == "ir" and promise_of(output) == promise_of(module)
    check_outputs([output], rules if is_same_kind else [module, *rules])


def mismatch(path: StrPath, cause: str) -> RunError:
    return RunError(f"{os.fspath(path)}: {Path(path).suffix} stands for {promise_of(path)}; {cause}")
