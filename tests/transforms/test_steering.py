"""Whatever the steering agrees to make, the back end must compile."""

import pytest

from warplog.ir import parse
from warplog.ir.llvm import codegen
from warplog.ir.llvm.counts import in_amd_assembly

SCALARS = ["i1", "i8", "i16", "half", "i32", "float", "i64", "double", "i128"]
POINTERS = ["ptr", *(f"ptr addrspace({space})" for space in (1, 3, 4, 5, 6))]
VECTORS = [
    f"<{count} x {element}>" for count in (1, 2, 3, 4, 5, 8, 16) for element in ("i16", "i32", "float", "double")
]
TYPES = [*SCALARS, *POINTERS, *VECTORS, "<2 x i64>", "<2 x ptr>", "{ i32, float }"]
KERNEL = """
define amdgpu_kernel void @k{number}(ptr addrspace(1) %m) "target-cpu"="{processor}" {{
  %x = load volatile {type}, ptr addrspace(1) %m
  store volatile {type} zeroinitializer, ptr addrspace(1) %m
  ret void
}}
"""


@pytest.mark.parametrize("processor", ["gfx90a", "gfx1030"])
def test_every_device_compiles_for_every_type_that_it_takes(processor):
    kernels = (KERNEL.format(number=number, type=each, processor=processor) for number, each in enumerate(TYPES))
    module = parse(f'target triple = "amdgcn-amd-amdhsa"\n{"".join(kernels)}'.encode(), "types.ll")
    dialect, made = module.dialect, 0
    for function in module.functions:
        steering = dialect.steering(function)
        load, store, _ = instructions = function.blocks[0].instructions
        instructions[1:1] = filter(None, [steering.anchor(load.result), steering.fence()])
        for copy in (
            steering.opaque_copy(load.result, "vector"),
            steering.opaque_copy(store.operands[0], "scalar"),
            steering.scalar_copy(load.result),
        ):
            if copy:
                reader = dialect.clone(store)
                reader.operands[0] = copy.result
                instructions[-1:-1] = [copy, reader]
                made += 1
    assert made > len(TYPES)
    assert len(in_amd_assembly(codegen.emit(module).decode(), processor)) == len(TYPES)
