import pytest

from tests.support.spirv import (
    DEBUG_FLAGS,
    SHADERS,
    compiled,
    compute,
    defining,
    disassemble,
    needs_glslang,
    needs_spirv_tools,
    read_text,
    validate,
)
from warplog.ir import Block, IRError, parse
from warplog.ir.edit import erase, insert_before, replace_uses

pytestmark = needs_spirv_tools


def written(module):
    data = module.dialect.write(module)
    validate(data)
    return data


@needs_glslang
@pytest.mark.parametrize("flags", DEBUG_FLAGS, ids="".join)
@pytest.mark.parametrize("shader", SHADERS, ids=lambda path: path.name)
def test_an_untouched_module_comes_back_byte_for_byte(shader, flags):
    module = parse(compiled(shader, flags), "a.spv")
    assert module.dialect.write(module) == compiled(shader, flags)


@needs_glslang
@pytest.mark.parametrize("flags", DEBUG_FLAGS, ids="".join)
@pytest.mark.parametrize("shader", SHADERS, ids=lambda path: path.name)
def test_a_module_of_clones_keeps_its_meaning_and_its_lines(shader, flags):
    def outline(module):
        return [
            (each.operation.mnemonic, [value.attributes for value in each.results], each.location)
            for function in module.functions
            for each in function.instructions()
            if each.opcode not in ("alloca", "phi", "debug")
        ]

    module = parse(compiled(shader, flags), "a.spv")
    before = outline(module)
    for function in module.functions:
        clones = {each: module.dialect.clone(each) for each in function.instructions()}
        for block in function.blocks:
            block.instructions = [clones[each] for each in block.instructions]
        replace_uses(function, {old.result: new.result for old, new in clones.items() if old.results})
    data = written(module)
    assert data != compiled(shader, flags)
    assert outline(parse(data, "b.spv")) == before


def test_names_and_decorations_go_with_their_instruction():
    annotations = """OpName %a "doomed" OpDecorate %a NoSignedWrap OpDecorate %group RelaxedPrecision
        %group = OpDecorationGroup OpGroupDecorate %group %a %b"""
    body = "%a = OpIAdd %uint %x %x %b = OpIMul %uint %x %x OpReturn"
    module = read_text(compute(body, annotations=annotations))
    erase(module.functions[0], [defining(module, "%a")], module.dialect)
    text = disassemble(written(module))
    assert "doomed" not in text
    assert "NoSignedWrap" not in text
    assert len(next(line for line in text.splitlines() if line.startswith("OpGroupDecorate")).split()) == 3


def test_new_types_and_constants_are_declared_only_when_used():
    module = read_text(compute("%v = OpCompositeConstruct %v4uint %x %x %x %x OpReturn"))
    dialect, (main,), vector = module.dialect, module.functions, defining(module, "%v").result
    clean = dialect.write(module)
    long, short = dialect.integer(64), dialect.integer(16)
    additions = [
        *dialect.compute("add", long, [dialect.constant(long, -2), dialect.undefined(long)]),
        dialect.compare("ult", dialect.constant(short, -1), dialect.zero(short)),
        *dialect.shuffle(vector, dialect.zero(vector.type), [5, -1]),
    ]
    assert dialect.write(module) == clean
    insert_before(main, {main.blocks[0].terminator: additions})
    text = disassemble(written(module))
    for expected in ("Int64", "Int16", "%ulong 18446744073709551614", "%ushort 65535", "OpVectorShuffle %v2uint"):
        assert expected in text
    assert dialect.write(module) == dialect.write(module)


def test_blocks_and_variables_are_put_in_a_legal_order():
    body = """%cell = OpVariable %local_pointer Function ; variables
        OpBranch %a %a = OpLabel %nothing = OpUndef %uint OpBranch %b %b = OpLabel OpStore %cell %nothing OpReturn"""
    module = read_text(compute(body))
    (main,) = module.functions
    entry, _, b = main.blocks
    start = Block("", [module.dialect.jump(entry)])
    entry.terminator.blocks = [b]
    main.blocks = [start, b, entry]
    assert disassemble(written(module)).count("OpLabel") == 3


def test_a_phi_of_logical_pointers_is_refused():
    module = read_text(compute("OpBranch %a %a = OpLabel OpReturn"))
    entry, a = module.functions[0].blocks
    slot = defining(module, "%slot").result
    assert not module.dialect.allows_phi(slot.type)
    a.instructions.insert(0, module.dialect.phi(slot.type, [(slot, entry)]))
    with pytest.raises(IRError, match="no phi of type %_ptr_StorageBuffer_uint"):
        module.dialect.write(module)


def test_variable_pointers_allow_that_phi():
    module = read_text(compute("OpReturn", head="OpCapability VariablePointersStorageBuffer"))
    assert module.dialect.allows_phi(defining(module, "%slot").result.type)


def test_a_branch_whose_targets_have_become_one_is_a_jump():
    body = "OpSelectionMerge %b None OpBranchConditional %true %a %b %a = OpLabel OpBranch %b %b = OpLabel OpReturn"
    module = read_text(compute(body))
    entry, _, last = module.functions[0].blocks
    entry.merge, entry.terminator.blocks = None, [last, last]
    assert "OpBranchConditional" not in disassemble(written(module))
