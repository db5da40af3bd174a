"""Gives `lower` the compilers that can judge a module, through the user's cache."""

from collections.abc import Collection
from functools import partial

from warplog.corpus import measuring
from warplog.ir import Function, IRError, Module
from warplog.ir.llvm import codegen, counts
from warplog.ir.llvm.processor import processor_of
from warplog.transforms.calls import call_groups
from warplog.transforms.context import Context
from warplog.transforms.meter import Backend, Meter

_ARCHITECTURES = ("amdgcn", "nvptx64")


def attach_meter(context: Context, measure: bool | None = None) -> list[str]:
    """With None, wherever there is a back end. Gives what stood in the way."""
    module = context.module
    has_backend = module.format == "llvm" and all(f.target.architecture in _ARCHITECTURES for f in module.functions)
    if measure and not has_backend:
        raise IRError.at(module.path, None, "only amdgcn and nvptx64 LLVM IR can be measured")
    if measure is False or not has_backend or not any(each.is_kernel or measure for each in module.functions):
        return []
    try:
        context.meter = Meter(module, context.program, _backend(module), context.max_registers)
    except IRError as error:
        cause = str(error).removeprefix(f"{module.path}: ").removesuffix("; write IR instead")
        if measure:
            raise IRError.at(module.path, None, cause) from None
        return [f"{module.path}: nothing could be measured, since {cause}"]
    return []


def _backend(module: Module) -> Backend:
    codegen.compilation(module, only=())
    is_amd = module.functions[0].target.architecture == "amdgcn"
    run = _by_llvm if is_amd else partial(_by_ptxas, program=measuring.find_ptxas())
    lacking = {
        function: f"the module lacks the callee '{callee}'"
        for group in call_groups(module.functions)
        for function, callee in measuring.lacking_callees(group)
    }
    return Backend(run, lacking)


def _assembly(module: Module, functions: Collection[Function]) -> bytes:
    return measuring.by_llvm(module, functions, level=codegen.Compilation.level).content


def _by_llvm(module: Module, functions: Collection[Function]) -> dict[str, counts.Compiled]:
    return counts.in_amd_assembly(_assembly(module, functions).decode(errors="replace"), processor_of(module))


def _by_ptxas(module: Module, functions: Collection[Function], program: str) -> dict[str, counts.Compiled]:
    ptx = _assembly(module, functions)
    output = measuring.by_ptxas(module, ptx, program)
    return counts.in_cubin(output.content, output.report, ptx.decode(errors="replace"), module.path)
