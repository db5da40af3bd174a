"""Vulkan SPIR-V from LLVM IR. LLVM's back end often declares the wrong structure, so `structurize` mends its output."""

from warplog.ir import IRError, Module, parse
from warplog.ir.llvm import codegen
from warplog.ir.llvm.toolchain import without_switches
from warplog.lowering.driver import Driver
from warplog.transforms.context import Context
from warplog.transforms.pipeline import stages
from warplog.transforms.ssa import Stranded
from warplog.transforms.structurize.single_exits import unite_exits


def shader_of(module: Module, driver: Driver) -> bytes:
    try:
        return _mended(module, driver)
    except IRError as failure:
        # The back end often fails on a loop that is left by a switch, or together with the loop around it.
        simpler = parse(without_switches(codegen.compilation(module).text).encode(), f"{module.path}.ll")
        simpler.path = module.path
        assert simpler.dialect
        try:
            for function in simpler.functions:
                unite_exits(function, simpler.dialect)
        except Stranded:
            raise failure from None
        return _mended(simpler, driver)


def _mended(module: Module, driver: Driver) -> bytes:
    binary = codegen.emit(module, as_object=True)
    try:
        context = Context(parse(binary, "its output.spv"), driver.program)
        for stage in stages(context, ["structurize"]):
            driver.run(stage)
        return context.dialect.write(context.module)
    except IRError as error:
        raise IRError.at(module.path, None, f"LLVM's back end failed: {error}") from None
