"""Kernels whose allocation a test chooses, and what compilers make of them."""

import base64
import hashlib
import json
import shutil
import subprocess
from dataclasses import replace

import pytest

from warplog.ir import parse
from warplog.ir.llvm import codegen

needs_ptxas = pytest.mark.skipif(not shutil.which("ptxas"), reason="ptxas is not on PATH")


def kernel(name="k", processor="gfx942", *, live=8, threads=256, shared=0, attributes="", body=""):
    """It holds `live` floats at once, which no compiler can avoid."""
    if processor.startswith("gfx"):
        convention, size = "amdgpu_kernel", f'"amdgpu-flat-work-group-size"="{threads},{threads}"'
    else:
        convention, size = "ptx_kernel", f'"nvvm.reqntid"="{threads}"'
    lines = [f"%v{n} = load volatile float, ptr addrspace(1) %p" for n in range(live)]
    lines += [f"store volatile float %v{n}, ptr addrspace(1) %p" for n in range(live)]
    lines += [f"store volatile i8 0, ptr addrspace(3) @{name}_tile"] * bool(shared)
    tile = f"@{name}_tile = internal addrspace(3) global [{shared} x i8] poison\n" * bool(shared)
    header = f'define {convention} void @{name}(ptr addrspace(1) %p) "target-cpu"="{processor}" {size} {attributes}'
    return tile + "\n".join([f"{header} {{", *lines, body, "ret void", "}\n"])


def module(*kernels):
    triple = "amdgcn-amd-amdhsa" if "gfx" in kernels[0] else "nvptx64-nvidia-cuda"
    return f'target triple = "{triple}"\n' + "".join(kernels)


def assembly(text):
    return codegen.emit(parse(text.encode(), "m.ll"))


def code_object(text):
    return codegen.emit(parse(text.encode(), "m.ll"), as_object=True)


def cubin(text, path, processor):
    """Gives what ptxas says of it."""
    ptx = replace(codegen.compilation(parse(text.encode(), "m.ll")), level=3).run()[1].decode()
    command = ["ptxas", "-v", f"-arch={processor}", "--input-as-string", ptx, "-o", path]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def triton_build(cache, text, binary, *, shared=0, warps=4):
    """A folder as Triton writes it for gfx942. Gives its `.llir`."""
    key = hashlib.sha256(text.encode() + binary).digest()
    folder = cache / base64.b32encode(key).decode().rstrip("=")
    folder.mkdir(parents=True)
    target = {"backend": "hip", "arch": "gfx942", "warp_size": 64}
    record = {"hash": key.hex(), "target": target, "num_warps": warps, "shared": shared}
    files = {"k.llir": text.encode(), "k.hsaco": binary, "k.json": json.dumps(record).encode()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / "__grp__k.json").write_text(json.dumps({"child_paths": {name: str(folder / name) for name in files}}))
    return folder / "k.llir"
