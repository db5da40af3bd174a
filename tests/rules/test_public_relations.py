"""Every public relation against an expected value. The rows here were worked out from the reference's text."""

from pathlib import Path

import pytest

from tests.support.mir import mir_text
from tests.support.spirv import compute
from warplog.rulebook import library
from warplog.testing import analyze_snippet, rows

AMD = 'target triple = "amdgcn-amd-amdhsa"\n'
GFX90A = '"target-cpu"="gfx90a"'

LOOP = f"""{AMD}
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {GFX90A} "amdgpu-flat-work-group-size"="1,256" {{
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %idle = mul i32 %t, 3
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %head
done:
  store i32 %t, ptr addrspace(1) %out, align 4
  ret void
}}
"""
IN_LOOP = {
    "module_format": "llvm",
    "format_property": "ssa; names_processor; byte_addressing",
    "function_name": "k k",
    "function_property": "k max_group_size 256",
    "kernel": "k",
    "target": "k amdgcn gfx90a 64",
    "argument": "k 0 %out; k 1 %n",
    "block_name": "%entry %entry; %head %head; %body %body; %done %done",
    "block_function": "%entry k; %head k; %body k; %done k",
    "entry_block": "k %entry",
    "succ": "%entry %head; %head %body; %head %done; %body %head",
    "branch_block": "%head",
    "terminator": "%entry %entry:2; %head %head:2; %body %body:1; %done %done:1",
    "block_operand": "%entry:2 0 %head; %i 0 %entry; %i 1 %body; %head:2 0 %body; %head:2 1 %done; %body:1 0 %head",
    "instruction_block": """%t %entry; %idle %entry; %entry:2 %entry; %i %head; %more %head; %head:2 %head;
        %next %body; %body:1 %body; %done:0 %done; %done:1 %done""",
    "opcode": """%t builtin; %idle mul; %entry:2 br; %i phi; %more icmp; %head:2 br; %next add; %body:1 br;
        %done:0 store; %done:1 ret""",
    "mnemonic": """%t call; %idle mul; %entry:2 br; %i phi; %more icmp; %head:2 br; %next add; %body:1 br;
        %done:0 store; %done:1 ret""",
    "effect": "%entry:2 control; %head:2 control; %body:1 control; %done:0 writes; %done:0 traps; %done:1 control",
    "trait": "%t intrinsic; %t varying; %idle commutative; %next commutative",
    "comparison": "%more slt",
    "callee_name": "%t llvm.amdgcn.workitem.id.x",
    "memory_access": "%done:0 %out global",
    "def": "%t %t; %idle %idle; %i %i; %more %more; %next %next",
    "defined_in": "%t %t %entry; %idle %idle %entry; %i %i %head; %more %more %head; %next %next %body",
    "use": "%idle %t; %more %i; %more %n; %head:2 %more; %next %i; %done:0 %t; %done:0 %out",
    "phi": "%i %body %next",
    "operand": """%idle 0 %t; %idle 1 3; %i 0 0; %i 1 %next; %more 0 %i; %more 1 %n; %head:2 0 %more; %next 0 %i;
        %next 1 1; %done:0 0 %t; %done:0 1 %out""",
    "def_use": "%t %t %idle; %t %t %done:0; %i %i %more; %i %i %next; %more %more %head:2; %next %next %i",
    "value_name": "%out %out; %n %n; %t %t; %idle %idle; %i %i; %more %more; %next %next; 0 0; 1 1; 3 3",
    "value_kind": """%out argument; %n argument; %t result; %idle result; %i result; %more result; %next result;
        0 constant; 1 constant; 3 constant""",
    "value_function": "%out k; %n k; %t k; %idle k; %i k; %more k; %next k",
    "value_attribute": "%out noalias",
    "unit": "%out %out 2; %n %n 1; %t %t 1; %idle %idle 1; %i %i 1; %more %more 1; %next %next 1",
    "unit_cost": """%out scalar 2; %n scalar 1; %t vector 1; %idle vector 1; %i scalar 1; %more predicate 1;
        %next scalar 1""",
    # What is live out of a block also fills the point after its last instruction's results.
    "unit_range": """%t %entry 1 7; %t %head 6 13; %t %body 12 17; %t %done 16 17; %idle %entry 3 4;
        %out %entry 0 7; %out %head 6 13; %out %body 12 17; %out %done 16 17;
        %n %entry 0 7; %n %head 6 13; %n %body 12 17;
        %i %head 6 13; %i %body 12 13; %more %head 9 11; %next %body 13 17""",
    "dominance_frontier": "%head %head; %body %head",
    "back_edge": "%body %head",
    "loop": "%head",
    "loop_depth": "%entry 0; %head 1; %body 1; %done 0",
    "loop_exit": "%head %head %done",
    "region": "0 %entry -; 1 %head %done",
    "region_parent": "1 0",
    "region_pressure": "0 vector 2; 0 scalar 4; 0 predicate 1; 1 vector 1; 1 scalar 4; 1 predicate 1",
    "peak_block": "k vector %entry; k scalar %head; k predicate %head",
    "peak_instruction": "k vector %idle; k scalar %i; k predicate %more",
    "peak_site": "k vector %entry 3 -; k scalar %head 6 %head; k predicate %head 9 %head",
    "dead_instruction": "k %idle",
}

FLOW = """
define void @nest(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %fork
fork:
  br i1 %c, label %left, label %right
left:
  br i1 %c, label %right, label %done
right:
  br label %left
unreached:
  br label %done
done:
  ret void
}
"""
IN_FLOW = {
    "reachable": "%entry; %outer; %inner; %latch; %fork; %left; %right; %done",
    "loop_parent": "%inner %outer",
    "innermost_loop": "%outer %outer; %inner %inner; %latch %outer",
}

MEMORY = f"""{AMD}
%pair = type {{ i8, i64 }}

define void @f(ptr addrspace(3) %shared, <2 x half> %halves, i1 %c) {{
entry:
  %both = alloca %pair, align 8, addrspace(5)
  %row = alloca [3 x float], align 4, addrspace(5)
  %field = getelementptr %pair, ptr addrspace(5) %both, i32 0, i32 1
  store i64 -4294967297, ptr addrspace(5) %field
  store float 0.0, ptr addrspace(5) %row
  br label %next
next:
  %read = load i64, ptr addrspace(5) %field
  ret void
}}
"""
PRIVATE, SHARED = "ptr addrspace(5)", "ptr addrspace(3)"
IN_MEMORY = {
    "variable": {("%both", "%pair"), ("%row", "[3 x float]")},
    "variable_address": "%both %both; %field %both; %row %row",
    "variable_live_out": "%entry %both",
    "indexed_type": "%field %pair",
    "integer_constant": "0 0; 1 1; -4294967297 -4294967297",
    "pointer_space": {(PRIVATE, "private"), (SHARED, "shared")},
    "type_element": {("[3 x float]", "float", 3), ("<2 x half>", "half", 2)},
    "type_field": "%pair 0 i8 0; %pair 1 i64 8",
}
# Each type's kind, bits, bytes and alignment, by amdgcn's data layout.
TYPES = {
    "i1": ("bool", 1, 1, 1),
    "i8": ("int", 8, 1, 1),
    "i32": ("int", 32, 4, 4),
    "i64": ("int", 64, 8, 8),
    "half": ("float", 16, 2, 2),
    "float": ("float", 32, 4, 4),
    PRIVATE: ("pointer", 32, 4, 4),
    SHARED: ("pointer", 32, 4, 4),
    "<2 x half>": ("vector", 0, 4, 4),
    "[3 x float]": ("array", 0, 12, 4),
    "%pair": ("struct", 0, 16, 8),
}
IN_MEMORY |= {
    "type_name": {(name, name) for name in TYPES},
    "type_kind": {(name, *each[:2]) for name, each in TYPES.items()},
    "type_size": {(name, *each[2:]) for name, each in TYPES.items()},
}

CALLS = f"""{AMD}
define i64 @leaf(i64 %x) !dbg !3 {{
entry:
  ret i64 %x, !dbg !4
}}

define void @caller() {{
entry:
  %got = call i64 @leaf(i64 7)
  ret void
}}

!llvm.dbg.cu = !{{!1}}
!llvm.module.flags = !{{!0}}
!0 = !{{i32 2, !"Debug Info Version", i32 3}}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "leaf.c", directory: "")
!3 = distinct !DISubprogram(name: "leaf", file: !2, type: !DISubroutineType(types: !{{}}), unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 12, column: 5, scope: !3)
"""  # noqa: E501
IN_CALLS = {
    "call": "%got leaf",
    "calls": "caller leaf",
    "value_type": "%x i64; %got i64; 7 i64",
    "source_line": "%entry:0 leaf.c 12 5",
}

# Eight loads of two registers. All at once they need 16, beside their address.
LOADS = "\n".join(
    [
        AMD,
        f"define void @f(ptr addrspace(3) %p) {GFX90A} {{\nentry:",
        *(
            f"%v{n} = load <2 x i32>, ptr addrspace(3) %p\nstore <2 x i32> %v{n}, ptr addrspace(1) null"
            for n in range(8)
        ),
        "ret void\n}",
    ]
)
IN_LOADS = {
    "load_pressure": "%entry 17",
    "temporary_pressure": [],
    "pressure_cause": "f vector f loads %entry; f scalar f code -; f predicate f code -",
}

# 70 registers of gfx90a's 512 round up to 72, for 7 waves. 8 waves have 64 each.
WIDE = f"""{AMD}
define <70 x i32> @f(<70 x i32> %all) {GFX90A} {{
entry:
  ret <70 x i32> %all
}}
"""
IN_WIDE = {"remat_budget": "f 64", "instruction_text": {("%entry:0", "ret <70 x i32> %all")}}

REWRITES = """
define <2 x i32> @f(i32 %x, <2 x i32> %a, <2 x i32> %b, ptr %p) {
entry:
  %first = add i32 %x, 1
  %again = add i32 1, %x
  %kept = add i32 %x, 1
  store i32 %first, ptr %p
  store i32 %again, ptr %p
  store i32 %kept, ptr %p
  %a1 = extractelement <2 x i32> %a, i32 1
  %b0 = extractelement <2 x i32> %b, i32 0
  %half = insertelement <2 x i32> poison, i32 %a1, i32 0
  %mixed = insertelement <2 x i32> %half, i32 %b0, i32 1
  ret <2 x i32> %mixed
}
"""
REWRITE_HOOKS = """
cse_forbidden(value) :- value_name(value, "%kept").
remat_forbidden(value) :- value_name(value, "%first").
remat_proposed(value) :- value_name(value, "%again").
rewrite_replace(value, $Binary("sub", $Existing(x), $Integer(type, -1))) :-
    value_name(value, "%kept"), value_name(x, "%x"), value_type(x, type).
rewrite_erase(each) :- opcode(each, "store"), use(each, value), value_name(value, "%first").
"""
IN_REWRITES = {
    "redundant_with": "f %again %first",
    "shuffle_lane": "f %mixed 0 %a 1; f %mixed 1 %b 0",
    "cse_forbidden": "%kept",
    "remat_forbidden": "%first",
    "remat_proposed": "%again",
    "rewrite_replace": {("%kept", "$Binary(sub, $Existing(%x), $Integer(i32, -1))")},
    "rewrite_erase": "%entry:3",
}

SPLIT = "".join(
    f"""
define void @{name}(i32 %n, ptr %p, ptr %q) {{
entry:
  br label %{name}
{name}:
  %i = phi i32 [ 0, %entry ], [ %next, %{name} ]
  %square = mul i32 %i, %i
  store i32 %square, ptr %p
  %sum = add i32 %i, 7
  store i32 %sum, ptr %q
  %next = add i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %{name}, label %done
done:
  ret void
}}
"""
    for name in ("good", "bad")
)
SPLIT_HOOKS = """
fission_copied(header, each) :-
    loop(header), defined_in(value, each, header), value_name(value, name), match("%(i|next|go)", name).
fission_moved(header, each) :-
    loop(header), instruction_block(each, header), memory_access(each, address, _), value_name(address, "%p").
fission_moved(header, each) :- block_name(header, "%good"), instruction_block(each, header), opcode(each, "mul").
"""
IN_SPLIT = {
    "fission_copied": "%good %i; %good %next; %good %go; %bad %i; %bad %next; %bad %go",
    "fission_moved": "%good %square; %good %good:2; %bad %bad:2",
    "fission_conflict": "%bad 1 %bad:2 %square",
    # The first loop holds %n, both pointers, %i and %square. The second no longer needs %p.
    "fission_pressure": """%good 1 vector 7; %good 1 scalar 0; %good 1 predicate 1;
        %good 2 vector 5; %good 2 scalar 0; %good 2 predicate 1""",
}

SHADER = compute(
    """
OpBranch %head
%head = OpLabel
%i = OpPhi %uint %u0 %entry %next %step
%more = OpULessThan %bool %i %x
OpLoopMerge %done %step None
OpBranchConditional %more %step %done
%step = OpLabel
%next = OpIAdd %uint %i %u1
OpBranch %head
%done = OpLabel
OpStore %slot %i
OpReturn
""",
    annotations='OpName %block "block"',
)
IN_SHADER = {
    "merge_target": "%head %done",
    "member_decoration": "%_ptr_StorageBuffer_block 0 Offset 0",
    "spirv_tools_loop_contains": "%head %head; %head %step",
    "spirv_tools_loop_live_out": "%head %i; %head %slot",
}

MACHINE = mir_text("""
bb.0:
  %0:vreg_64 = IMPLICIT_DEF
  S_ENDPGM 0, implicit %0.sub1, implicit %0
""")
IN_MACHINE = {"register_unit": "%0.sub0 %0.sub0; %0.sub1 %0.sub1"}

# The module, its suffix, rules that fill hooks, and the rows: `;` parts rows, and `-` is an empty cell.
SAMPLES = {
    "loop": (LOOP, ".ll", (), IN_LOOP),
    "flow": (FLOW, ".ll", (), IN_FLOW),
    "memory": (MEMORY, ".ll", (), IN_MEMORY),
    "calls": (CALLS, ".ll", (), IN_CALLS),
    "loads": (LOADS, ".ll", (), IN_LOADS),
    "wide": (WIDE, ".ll", (), IN_WIDE),
    "rewrites": (REWRITES, ".ll", REWRITE_HOOKS, IN_REWRITES),
    "split": (SPLIT, ".ll", SPLIT_HOOKS, IN_SPLIT),
    "shader": (SHADER, ".spvasm", (), IN_SHADER),
    "machine": (MACHINE, ".mir", (), IN_MACHINE),
}

# The relations whose rows a test compares with a tool's, a naive solver's or its own.
CHECKED_IN = {
    "app/test_built.py": "allocation allocation_source",
    "ir/llvm/test_targets.py": "build_setting dynamic_shared group_count group_size source_file",
    "rules/test_public_relations.py": """block_order dominator_interval post_dominator_interval irreducible_entry
        processor processor_groups""",
    "rules/test_against_references.py": """block_pressure divergent idom instruction_pressure ipdom live_in live_out
        live_at_block_peak live_at_loop_peak live_at_peak loop_contains""",
    "rules/test_analyses.py": """assumption class_pressure control_dependent divergent_block divergent_branch
        divergent_loop dominates function_pressure irreducible_cycle live_on_edge live_range loop_carried loop_invariant
        loop_live_in loop_live_out loop_pass_through loop_pressure own_pressure post_dominates region_child
        region_contains region_exit_operand region_live_in region_live_out value_cost value_summary""",
    "rules/test_explain_rules.py": "kept_alive_by peak_definition peak_role peak_value",
    "rules/test_lanes.py": "last_use phi_real_use reached_use reaching_lane undefined_read unit_live_in unit_live_out",
    "rules/test_machine.py": "dead_mismatch kill_mismatch live_in_mismatch register_live_in register_live_out",
    "rules/test_occupancy.py": """occupancy occupancy_basis occupancy_bound occupancy_gain occupancy_group
        occupancy_limit occupancy_step register_cap spill_remedy spills""",
    "rules/test_reaching.py": "reaching_def variable_escapes",
    "rules/test_validation.py": "phi_label_mismatch undominated_use use_outside_range",
    "rules/test_whatif.py": "fusion_candidate",
    "spirv/test_spirv_rules.py": """built_in continue_target decoration entry_point source_name spirv_tools_class
        spirv_tools_fusion spirv_tools_live_in spirv_tools_live_out spirv_tools_loop_class spirv_tools_loop_pressure
        spirv_tools_pressure storage_class variable_live_in""",
    "transforms/structurize/test_rules.py": "unstructured",
    "transforms/test_growth.py": "frame_slot",
    "transforms/test_legality.py": "remat_candidate",
}


def spelt(table):
    if isinstance(table, str):
        return {tuple("" if cell == "-" else cell for cell in row.split()) for row in table.split(";")}
    return {tuple(map(str, row)) for row in table}


def declared_rows(run, name):
    return rows(run, name, *(column.name for column in library.shipped().definitions[name].columns))


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_rows_are_those_of_the_reference(sample):
    text, suffix, hooks, expected = SAMPLES[sample]
    run = analyze_snippet(text, hooks, suffix=suffix)
    found = {name: spelt(declared_rows(run, name)) for name in expected}
    wrong = {name: found[name] ^ spelt(table) for name, table in expected.items()}
    assert {name: each for name, each in wrong.items() if each} == {}


def test_orders_and_intervals_say_what_the_graph_does():
    run = analyze_snippet(FLOW)
    chain = ["%entry", "%outer", "%inner", "%latch", "%fork"]
    order = [block for _, block in sorted(rows(run, "block_order", "position", "block"))]
    assert order[:5] == chain and sorted(order[5:]) == ["%done", "%left", "%right"]
    assert order.index("%left") < order.index("%done")
    assert rows(run, "irreducible_entry") == {tuple(sorted(("%left", "%right"), key=order.index))}

    def pairs(relation):
        intervals = rows(run, relation)
        return {(a, b) for a, first, last in intervals for b, at, _ in intervals if first <= at <= last and a != b}

    down = {(a, b) for n, a in enumerate(chain) for b in [*chain[n + 1 :], "%left", "%right", "%done"]}
    assert pairs("dominator_interval") == down | {("%left", "%done")}
    way_out = [*chain, "%left", "%done"]
    up = {(b, a) for n, a in enumerate(way_out) for b in way_out[n + 1 :]} | {("%left", "%right"), ("%done", "%right")}
    assert {pair for pair in pairs("post_dominator_interval") if "%unreached" not in pair} == up


def test_processors_have_their_published_sizes():
    """Registers of 4 bytes: 128 KB for each SIMD of a CDNA2 compute unit, and 256 KB and 64 warps for an A100's SM."""
    found = {row[0]: row[1:] for row in rows(analyze_snippet(FLOW), "processor")}
    for name, kilobytes, waves in (("gfx90a", 128, 8), ("sm_80", 256, 64)):
        lanes, partitions, registers, _, most_waves, _ = found[name]
        assert (4 * lanes * partitions * registers, partitions * most_waves) == (kilobytes << 10, waves)
    assert ("sm_80", 163 << 10) in rows(analyze_snippet(FLOW), "processor_groups", "processor", "addressable")


def test_no_public_relation_goes_unchecked():
    """A relation that is not listed here must be named by a test of its own."""
    checked = {name for *_, expected in SAMPLES.values() for name in expected}
    for file, names in CHECKED_IN.items():
        text = (Path(__file__).parents[1] / file).read_text()
        assert [name for name in names.split() if f'"{name}"' not in text] == [], file
        checked.update(names.split())
    assert checked <= set(library.public_names())
    tests = "".join(path.read_text() for path in Path(__file__).parents[1].rglob("test_*.py"))
    assert [name for name in library.public_names() if name not in checked and f'"{name}"' not in tests] == []
