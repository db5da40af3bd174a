"""What a built file holds, going by its content."""

import re
import shlex
from enum import Enum

_EM_CUDA, _EM_AMDGPU = 190, 224
_AMD_DIRECTIVE = re.compile(rb"\.amd(?:gcn_target|hsa_kernel|gpu_metadata|_amdgpu_isa)\b")
HEAD_BYTES = 24
"""Enough to tell any kind but assembly."""


class Kind(Enum):
    ASSEMBLY = "AMD assembly"
    BINARY = "a code object or a cubin"
    BUNDLE = "a bundle of code objects"
    FATBIN = "a fat binary of CUDA"
    HOST = "an object, library or program for the host"


def kind_of(data: bytes) -> Kind | None:
    if data.startswith(b"\x7fELF"):
        is_for_gpu = len(data) < 20 or int.from_bytes(data[18:20], "little") in (_EM_CUDA, _EM_AMDGPU)
        return Kind.BINARY if is_for_gpu else Kind.HOST
    if data.startswith((b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB")):
        return Kind.BUNDLE
    if data.startswith(b"\x50\xed\x55\xba"):
        return Kind.FATBIN
    if data.startswith((b"!<arch>\n", b"!<thin>\n")):
        return Kind.HOST
    return Kind.ASSEMBLY if _AMD_DIRECTIVE.search(data) else None


def how_to_extract(kind: Kind, path: str) -> str:
    file = shlex.quote(path)
    cuda = f"`cuobjdump -xptx all {file}` extracts its PTX, and `cuobjdump -xelf all {file}` its cubins"
    if kind is Kind.BUNDLE:
        command = f"clang-offload-bundler --type=o --input={file}"
        return (
            f"`{command} --list` names them, and `{command} --unbundle --targets=NAME --output=out.hsaco` extracts one"
        )
    if kind is Kind.FATBIN:
        return cuda
    return f"for HIP, `llvm-objdump --offloading {file}` extracts its GPU code; for CUDA, {cuda}"
