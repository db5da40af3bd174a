"""An access or a result qualifies for a rewrite only if all that marks it is known."""

import pytest

from tests.support.spirv import (
    assemble,
    compile_glsl,
    compute,
    join,
    needs_glslang,
    needs_spirv_tools,
    read_text,
    split,
)
from warplog.ir import Effect, Trait, parse
from warplog.ir.spirv.binary import instruction
from warplog.ir.spirv.grammar import OP, number_of

pytestmark = needs_spirv_tools


def operation_of(name, *arguments, **parts):
    module = read_text(compute(*arguments, **parts))
    found = (each for function in module.functions for each in function.instructions() if each.results)
    return next(each.operation for each in found if each.result.name == name)


def test_a_parameter_marked_in_a_later_function_is_volatile_in_an_earlier_one():
    functions = """
    %inner = OpFunction %void None %takes
    %given = OpFunctionParameter %word_pointer
    %b1 = OpLabel
    %read = OpLoad %uint %given
    OpReturn
    OpFunctionEnd
    %outer = OpFunction %void None %takes
    %marked = OpFunctionParameter %word_pointer
    %b2 = OpLabel
    %call = OpFunctionCall %void %inner %marked
    OpReturn
    OpFunctionEnd
    """
    parts = {"declarations": "%takes = OpTypeFunction %void %word_pointer", "functions": functions}
    assert Effect.VOLATILE not in operation_of("%read", "OpReturn", **parts).effects
    assert (
        Effect.VOLATILE in operation_of("%read", "OpReturn", annotations="OpDecorate %marked Volatile", **parts).effects
    )


def test_a_marked_access_chain_is_volatile_though_its_variable_is_not():
    assert Effect.VOLATILE in operation_of("%x", "OpReturn", annotations="OpDecorate %slot Coherent").effects


def test_a_generic_pointer_may_lead_to_a_volatile_variable():
    parts = {
        "annotations": "OpDecorate %flag Volatile",
        "declarations": """%near = OpTypePointer Workgroup %uint
            %any = OpTypePointer Generic %uint
            %flag = OpVariable %near Workgroup""",
    }
    body = "%cast = OpPtrCastToGeneric %any %flag\n%read = OpLoad %uint %cast\nOpReturn"
    assert Effect.VOLATILE in operation_of("%read", body, **parts).effects


@pytest.mark.parametrize(("mark", "is_volatile"), [("Coherent", True), ("NonWritable", False)])
def test_an_untyped_pointer_may_lead_to_any_marked_member(mark, is_volatile):
    """Assemblers before 2024 lack the opcode, so the pointer type is exchanged in the words."""
    header, *parts = split(assemble(compute("OpReturn", annotations=f"OpMemberDecorate %block 0 {mark}")))
    storage = number_of("StorageClass", "StorageBuffer")
    for at, words in enumerate(parts):
        if words[0] & 0xFFFF == OP["TypePointer"] and words[2] == storage:
            parts[at] = list(instruction(OP["TypeUntypedPointerKHR"], words[1], storage))
    *_, load, _ = parse(join([header, *parts]), "untyped.spv").functions[0].instructions()
    assert (Effect.VOLATILE in load.operation.effects) == is_volatile


@pytest.mark.parametrize(
    ("decoration", "effects", "is_relaxed"),
    [
        ("NoContraction", set(), False),
        ("NonUniform", set(), True),
        ("Uniform", {Effect.PINNED}, True),
        ("SideEffectsINTEL", {Effect.VOLATILE}, True),
    ],
)
def test_what_a_decoration_does_to_a_result(decoration, effects, is_relaxed):
    body = "%f = OpBitcast %float %x\n%sum = OpFAdd %float %f %f\nOpReturn"
    operation = operation_of("%sum", body, annotations=f"OpDecorate %sum {decoration}")
    assert (operation.effects, Trait.RELAXED in operation.traits) == (effects, is_relaxed)


@pytest.mark.parametrize(("name", "is_fixed"), [("LocalInvocationIndex", True), ("SMIDNV", False)])
def test_only_a_built_in_that_is_known_to_stay_is_invariant(name, is_fixed):
    parts = {"annotations": f"OpDecorate %in BuiltIn {name}", "declarations": "%in = OpVariable %input_pointer Input"}
    assert (Trait.INVARIANT in operation_of("%read", "%read = OpLoad %uint %in\nOpReturn", **parts).traits) == is_fixed


@needs_glslang
def test_any_version_of_the_debug_information_gives_lines_and_no_use():
    binary = compile_glsl(
        "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {\n  c = vec4(1);\n}", "frag", "-gV"
    )
    old, new = (
        parse(binary.replace(b"DebugInfo.100", b"DebugInfo." + version), "s.spv") for version in (b"100", b"107")
    )
    for module in (old, new):
        (store,) = (each for each in module.functions[0].instructions() if each.opcode == "store")
        assert store.location.line == 4
        assert "call" not in {each.opcode for each in module.functions[0].instructions()}
    assert b"DebugInfo.107" in new.dialect.write(new)


@needs_glslang
def test_a_group_size_that_can_be_specialized_says_so():
    source = "#version 450\nlayout(local_size_x = 8, local_size_y = 2{}) in;\nvoid main() {{}}"
    fixed, open_ = (
        parse(compile_glsl(source.format(more), "comp"), "s.spv").functions[0] for more in ("", ", local_size_x_id = 3")
    )
    assert fixed.launch.group_size == open_.launch.group_size == (8, 2, 1)
    assert (fixed.properties, open_.properties) == ({"max_group_size": 16}, {"specializable_group_size": 1})
