"""The target of a module that spells its triple in a later way, or leaves it or its data layout out."""

import re
from contextlib import suppress
from functools import cache

from warplog.ir.errors import IRError
from warplog.ir.llvm.toolchain import Printed, accepted
from warplog.ir.llvm.worker import run_isolated

_TARGET = re.compile(r'^target (datalayout|triple) = "(.*)"\n', re.MULTILINE)
_AMD_TRIPLE = re.compile(r'(target\s+triple\s*=\s*")amdgpu(\d*)\.?(\w*)(?=[-"])')
_SIGNS = {
    "nvptx64-nvidia-cuda": re.compile(r"^define [^@]*\bptx_(?:kernel|device) |^declare .*@llvm\.nvvm\.", re.MULTILINE),
    "amdgcn-amd-amdhsa": re.compile(r"^define [^@]*\bamdgpu_kernel |^declare .*@llvm\.amdgcn\.", re.MULTILINE),
}


def targeted(source: str | bytes, path: str) -> tuple[Printed, str]:
    """The module as LLVM prints it, with a triple that ours knows and that triple's layout; and the processor, if only
    the triple named it."""
    processor = ""
    if isinstance(source, str) and '"amdgpu' in source and (found := _AMD_TRIPLE.search(source)):
        source, (major, minor) = f"{source[: found.start()]}{found[1]}amdgcn{source[found.end() :]}", found.group(2, 3)
        processor = f"gfx{major}{minor}" if len(minor) == 2 else major and f"gfx{major}{minor and '-'}{minor}-generic"
    printed = accepted(source, path)
    stated = dict(_TARGET.findall(printed.text[: printed.text.find("\n\n") + 1]))
    # The bitcode reader upgrades even an empty layout, to a fragment that does not say the byte order.
    if isinstance(source, bytes) and {"e", "E"}.isdisjoint(stated.get("datalayout", "e").split("-")):
        del stated["datalayout"]
    added = {}
    if "triple" not in stated and len(fitting := [each for each in _SIGNS if _SIGNS[each].search(printed.text)]) == 1:
        is_narrow = "-p:32:" in stated.get("datalayout", "")
        added["triple"] = fitting[0].replace("nvptx64", "nvptx") if is_narrow else fitting[0]
    if "datalayout" not in stated and (layout := _layout_of((stated | added).get("triple", ""))):
        added["datalayout"] = layout
    if not added:
        return printed, processor
    # Text is parsed anew, since the parser takes the alignments that it leaves out from the layout.
    rest = re.sub(
        rf'(?m)^[ \t]*target\s+({"|".join(added)})\s*=\s*".*"', "", source if isinstance(source, str) else printed.text
    )
    with suppress(*[IRError] * ("triple" in added)):  # What is not valid for that target is not for it.
        printed = accepted("".join(f'target {key} = "{text}" ' for key, text in added.items()) + rest, path)
    return printed, processor


@cache
def _layout_of(triple: str) -> str:
    return triple and run_isolated(_ask_llvm, triple)


def _ask_llvm(triple: str) -> str:
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    try:
        target = llvm.Target.from_triple(triple)
    except RuntimeError:
        return ""
    with target.create_target_machine() as machine:
        return str(machine.target_data)
