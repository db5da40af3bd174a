"""What intrinsics and library functions mean, by their names."""

import re
from functools import lru_cache

from warplog.ir.llvm.callees import amdgcn, generic, libraries, nvvm, opencl, spirv
from warplog.ir.llvm.callees.site import Argument, Known, Site, reads_pointers
from warplog.ir.llvm.tokens import DISGUISED_INTRINSIC

__all__ = ["Argument", "Known", "Site", "find"]

_INTRINSICS = {"llvm.amdgcn.": amdgcn.TABLE, "llvm.nvvm.": nvvm.TABLE, "llvm.spv.": spirv.TABLE, "llvm.": generic.TABLE}
_OTHERS = {
    "printf": Known("print", reads_pointers),
    "vprintf": Known("print", lambda site: reads_pointers(site)._replace(reads_more=True)),
    "__assertfail": Known("trap", reads_pointers),
    "__nvvm_reflect": Known("hint"),
    "__translate_sampler_initializer": Known("image"),
}
# Any other intrinsic is disguised because its operands have changed, so they are not where the tables have them.
_NEWER_THAN_OUR_LLVM = re.compile(r"amdgcn\..*\.async\.")


@lru_cache(maxsize=4096)
def find(callee: str) -> Known | None:
    if callee.startswith(DISGUISED_INTRINSIC):
        name = callee.removeprefix(DISGUISED_INTRINSIC)
        return find(f"llvm.{name}") if _NEWER_THAN_OUR_LLVM.match(name) else None
    for prefix, table in _INTRINSICS.items():
        if callee.startswith(prefix):
            return table.find(callee.removeprefix(prefix))
    if callee in _OTHERS:
        return _OTHERS[callee]
    return libraries.find(callee) if callee.startswith("__") else opencl.find(callee)
