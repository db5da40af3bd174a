"""A module as the bytes of an output file."""

import os
from pathlib import Path

from warplog.files import StrPath
from warplog.ir import IRError, Module
from warplog.ir.formats import FORMATS
from warplog.ir.llvm import codegen
from warplog.ir.llvm.processor import outline_of, processor_of
from warplog.ir.llvm.toolchain import to_bitcode
from warplog.ir.llvm.worker import LLVMError
from warplog.lowering import outputs
from warplog.lowering.driver import Driver
from warplog.lowering.outputs import emit_for, promise_of
from warplog.lowering.shader import shader_of
from warplog.transforms.context import Context
from warplog.transforms.structurize import format_tree

# A suffix that promises one of these is kept by any of its kinds.
_KINDS = {
    outputs.ASSEMBLY: (outputs.PTX, outputs.GCN),
    outputs.TEXT: (outputs.LLVM_TEXT, outputs.ASSEMBLY, outputs.PTX, outputs.GCN),
}


def data_for(context: Context, driver: Driver, path: StrPath, emit: str | None, target: str | None) -> bytes:
    module, format = context.module, FORMATS[context.module.format]
    emit, promise = emit_for(path, emit), promise_of(path)
    content = _content(module, emit, promise, target)
    if promise and content not in (promise, *_KINDS.get(promise, ())):
        if emit == "ir":
            cause = f"can be written as {', '.join(format.written_as)}, but not as {Path(path).suffix}"
        else:
            cause = f"compiles to {content} for {outline_of(module).triple}, not to {promise}"
        raise IRError.at(os.fspath(path), None, f"{module.path} {cause}")
    if emit == "tree":
        return driver.run(format_tree(context)).encode()
    is_translated = format.uses_llvm and content == outputs.SPIRV
    if is_translated and "vulkan" in outline_of(module).triple:
        return shader_of(module, driver)
    if emit != "ir" or is_translated:
        return codegen.emit(module, as_object=emit != "asm", target=target)
    written = context.dialect.write(module)
    try:
        return to_bitcode(written.decode()) if content == outputs.BITCODE else written
    except LLVMError as error:
        raise IRError.at(module.path, None, f"LLVM could not write bitcode: {error}") from None


def compiles_to_spirv(module: Module) -> bool:
    return FORMATS[module.format].uses_llvm and outline_of(module).architecture.startswith("spirv")


def _content(module: Module, emit: str, promise: str | None, target: str | None) -> str | None:
    """The nearest to the promise that this module can give."""
    if emit == "tree":
        return outputs.TEXT
    if compiles_to_spirv(module) and (emit == "obj" or promise == outputs.SPIRV):
        return outputs.SPIRV
    if emit == "ir":
        own = [promise_of(f"module{suffix}") for suffix in FORMATS[module.format].written_as]
        return promise if promise in own else own[0]
    architecture = outline_of(module).architecture
    processor_of(module, target)
    if architecture.startswith("nvptx"):
        if emit == "obj":
            raise IRError.at(module.path, None, "LLVM makes no object for NVIDIA; write a .ptx, and run `ptxas`")
        return outputs.PTX
    return outputs.OBJECT if emit == "obj" else outputs.GCN if architecture == "amdgcn" else outputs.ASSEMBLY
