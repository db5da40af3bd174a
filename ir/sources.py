"""For a file that holds no IR: what makes IR of it. `docs/getting-ir.md` has the same commands."""

import os
import shlex
from pathlib import Path

_CLANG = "-O3 -gline-tables-only -S -emit-llvm FILE -o STEM.ll"
_GLSLANG = "glslangValidator --target-env vulkan1.3 -g"
_STAGES = ".vert .frag .comp .geom .tesc .tese .mesh .task .rgen .rint .rahit .rchit .rmiss .rcall"
# A folder of GPU sources often has some Python too, so that comes last.
_COMMANDS = {
    ".hip": f"clang -x hip --offload-device-only --offload-arch=gfx942 {_CLANG}",
    ".cu": "nvcc -ptx -lineinfo -arch=sm_90 FILE -o STEM.ptx",
    ".cl": f"clang -x cl --target=amdgcn-amd-amdhsa -mcpu=gfx942 {_CLANG}",
    **dict.fromkeys(_STAGES.split(), f"{_GLSLANG} FILE -o STEM.spv"),
    ".glsl": f"{_GLSLANG} -S comp FILE -o STEM.spv",
    **dict.fromkeys((".slang", ".hlsl"), "slangc FILE -target spirv -O0 -g -o STEM.spv"),
    ".mlir": "iree-compile FILE --iree-hal-target-device=hip --iree-rocm-target=gfx942 "
    "--iree-hal-dump-executable-intermediates-to=dump -o STEM.vmfb",
    ".py": "TRITON_CACHE_DIR=cache python FILE",
}
_FOLDERS = {".mlir": "dump", ".py": "cache"}
_OF_TRITON = frozenset(".ttir .ttgir .source .json".split())


def how_to_get_ir(path: str) -> str:
    """Empty for a kind of file that we do not know."""
    file = Path(path)
    suffix = file.suffix.lower()
    if command := _COMMANDS.get(suffix):
        then = f", and give warplog the folder `{_FOLDERS[suffix]}`" if suffix in _FOLDERS else ""
        return f"to get IR, run `{_for_file(command, path)}`{then}"
    if suffix in _OF_TRITON and (beside := file.with_suffix(".llir")).is_file():
        return f"its IR is {beside}"
    if suffix in (".ttir", ".ttgir"):
        return "give the `.llir` of the same build, in Triton's cache"
    if suffix in (".cpp", ".cc", ".cxx", ".cuh"):
        hip, cuda = (_for_file(_COMMANDS[each], path) for each in (".hip", ".cu"))
        return f"to get IR of HIP, run `{hip}`; of CUDA, `{cuda}`"
    return ""


def how_to_get_ir_in(folder: str) -> str:
    """For one of the sources in a folder. Empty if it has none."""
    found: dict[str, str] = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith("."):
                found.setdefault(os.path.splitext(name)[1].lower(), os.path.join(parent, name))
    return next((how_to_get_ir(found[suffix]) for suffix in _COMMANDS if suffix in found), "")


def _for_file(command: str, path: str) -> str:
    before, _, after = command.partition("FILE")
    name, stem = (shlex.quote(f"./{each}" if each.startswith("-") else each) for each in (path, Path(path).stem))
    return before + name + after.replace("STEM", stem)
