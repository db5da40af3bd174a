"""The syntax of PTX, its SSA form, and what is said of broken files."""

import codecs
from pathlib import Path
from random import Random

import pytest

from tests.support import built
from tests.support.ptx import HEADER, analyzed, kernel, mutated, rows, try_to_read
from warplog.ir import IRError, Space, Trait, parse
from warplog.ir.model import Launch
from warplog.ir.ptx.text import without_comments

SYNTAX = Path(__file__).with_name("syntax.ptx")


def functions(text):
    return {each.name: each for each in parse(text.encode(), "k.ptx").functions}


def listing(function):
    return [
        (*(value.name for value in each.results), each.opcode, *(value.name for value in each.operands))
        for each in function.instructions()
    ]


def places(function):
    return {each.text: each.location and tuple(each.location) for each in function.instructions()}


@built.needs_ptxas
def test_ptxas_takes_the_sample_of_syntax(tmp_path):
    run = analyzed(tmp_path, SYNTAX.read_text())
    assert {name for name, *_ in rows(run, "allocation", "function")} == {"everything", "bounded"}


def test_directives_calls_and_tables_of_branches(tmp_path):
    found = functions(SYNTAX.read_text())
    assert found["everything"].launch == Launch((32, 4, 1))
    assert found["bounded"].properties == {"max_group_size": 256, "min_groups": 2, "max_registers": 40}
    (table,) = (each for each in found["everything"].instructions() if each.opcode == "switch")
    assert [each.name for each in table.blocks[1:]] == ["CASE0", "CASE1", "CASE2"]
    run = analyzed(tmp_path, SYNTAX.read_text())
    assert rows(run, "calls", "function", "callee") == {("everything", "at"), ("everything", "swap")}
    assert {reason for (reason,) in rows(run, "assumption", "reason") if "operation" in reason} == set()
    assert rows(run, "global_variable", "value", "space", "bytes") == {
        ("tile", "shared", "4224"),
        ("dynamic", "shared", "0"),
        ("table", "constant", "12"),
        ("counter", "global", "4"),
    }


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode() + b"\0",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    (*_, clean), (*_, other) = (
        parse(data, "K.PTX").functions[:-1] for data in (SYNTAX.read_bytes(), saved(SYNTAX.read_text()))
    )
    assert listing(clean) == listing(other) and places(clean) == places(other) and len(listing(clean)) > 50


def test_a_statement_that_is_copied_from_an_earlier_one_reads_as_it_does_alone():
    """One that runs over several lines is never copied."""
    text = without_comments(SYNTAX.read_text())
    copied, alone = (list(map(listing, functions(each).values())) for each in (text, text.replace(";", "\n;")))
    assert copied == alone


def test_a_register_that_is_written_twice_gets_suffixes_and_a_guard_keeps_the_old_value():
    body = "ld.param.u32 %r1, [n]; mov.u32 %r2, 0; setp.eq.s32 %p1, %r1, 0; @%p1 add.s32 %r2, %r1, 1;"
    assert listing(functions(kernel(f"{body} L: add.s32 %r2, %r2, %r1; @!%p1 bra L;"))["k"]) == [
        ("%r1", "copy", "n"),
        ("%r2.1", "copy", "0"),
        ("%p1", "icmp", "%r1", "0"),
        ("%add~1", "add", "%r1", "1"),
        ("%r2.2", "select", "%p1", "%add~1", "%r2.1"),
        ("br",),
        ("%r2.3", "phi", "%r2.2", "%r2.4"),
        ("%r2.4", "add", "%r2.3", "%r1"),
        ("br", "%p1"),
        ("ret",),
    ]


def test_each_kernel_has_its_own_copy_of_a_local_variable_of_the_module():
    entries = "".join(f".entry {name}() {{ st.local.u32 [spare], 1; ret; }}" for name in "ab")
    for function in functions(f"{HEADER}.local .u32 spare;{entries}").values():
        allocation, store, _ = function.instructions()
        assert store.operands[1] is allocation.result


def test_a_scope_hides_registers_and_labels():
    inner = "{ .reg .b32 %r1; .reg .pred p; L: mov.u32 %r1, 2; setp.eq.s32 p, %r1, 0; @p bra L; }"
    function = functions(kernel(f"mov.u32 %r1, 1; {inner} {inner} add.s32 %r2, %r1, 0;"))["k"]
    assert ("%r2", "add", "%r1.1", "0") in listing(function)
    assert [each.name for each in function.blocks if each in each.successors] == ["L", "L.2"]


def test_inlined_code_has_the_innermost_line_of_the_users_own_files():
    body = """
        .loc 1 20 3
        .loc 2 7 5, function_name own, inlined_at 1 20 3
        mov.u32 %r1, 1;
        .loc 3 99 1, function_name library+4, inlined_at 2 7 5
        mov.u32 %r2, 2;
        .loc 1 30 3
        .loc 3 99 1, function_name library, inlined_at 1 30 3
        // begin inline asm
        .loc 1 31 3
        mov.u32 %r3, 3;
        // end inline asm
        .loc 1 0 3
        mov.u32 %r4, 4;"""
    files = '.file 1 "/app/k.cu", 1, 2\n.file 2 "/app//caf\\303\\251.cuh"\n.file 3 "/cuda/include/a.hpp"\n'
    found = places(functions(kernel(body) + files)["k"])
    own = ("/app//café.cuh", 7, 5)
    assert [found[f"mov.u32 %r{n}, {n}"] for n in range(1, 5)] == [own, own, ("/app/k.cu", 30, 3), None]


@pytest.mark.parametrize("statement", ["frob.b32 %r3, %r1, %r2", "add.frob.s32 %r3, %r1, %r2"])
def test_an_unknown_instruction_keeps_its_reads_and_writes(statement, tmp_path):
    run = analyzed(tmp_path, kernel(f"mov.u32 %r1, 1; mov.u32 %r2, 2; {statement};\n.novel 3;"))
    assert {value for text, value in rows(run, "use", "instruction", "value") if text == statement} == {"%r1", "%r2"}
    assert (statement, "%r3") in rows(run, "def", "instruction", "value")
    assert (statement, "unknown") in rows(run, "effect", "instruction", "effect")
    said = str(rows(run, "assumption", "reason"))
    assert f"'{statement.split()[0]}' is not a known operation" in said and "directive .novel" in said


def spaces(body, **options):
    found = functions(kernel(body, **options))["k"]
    values = [*found.arguments, *(value for each in found.instructions() for value in each.results)]
    return {each.name: each.type.space for each in values if each.type.space}


LOAD_BOTH = "ld.param.u64 %rd1, [a]; ld.param.u64 %rd2, [b];"


def test_the_term_of_a_sum_that_is_the_address():
    scaled = f"{LOAD_BOTH} shl.b64 %rd3, %rd2, 2; add.s64 %rd4, %rd3, %rd1; ld.global.u32 %r1, [%rd4];"
    assert spaces(scaled) == dict.fromkeys(("a", "%rd1", "%rd4"), Space.GLOBAL)
    either = f"{LOAD_BOTH} add.s64 %rd4, %rd2, %rd1; ld.global.u32 %r1, [%rd4];"
    assert spaces(either).keys() == {"%rd4~1"}
    assert spaces(f"{either} st.global.u32 [%rd2], %r1;").keys() == {"b", "%rd2", "%rd4"}


def test_a_difference_of_addresses_leads_from_neither():
    casts = "cvta.to.global.u64 %rd3, %rd1; cvta.to.global.u64 %rd4, %rd2;"
    body = f"{LOAD_BOTH} {casts} sub.s64 %rd5, %rd4, %rd3; add.s64 %rd6, %rd3, %rd5; st.global.u32 [%rd6], 0;"
    assert {"%rd3", "%rd4"} <= spaces(body).keys() and not {"%rd5", "%rd6"} & spaces(body).keys()


def test_short_addresses_of_shared_memory_and_or_on_aligned_ones():
    body = """mov.u64 %rd1, tile; cvta.shared.u64 %rd2, %rd1; cvta.to.shared.u64 %rd3, %rd2; cvt.u32.u64 %r1, %rd3;
        or.b32 %r2, %r1, 12; or.b32 %r3, %r1, 16; cvt.u32.u64 %r4, %rd2;"""
    found = spaces(body, before=".shared .align 16 .b8 tile[64];")
    assert found == dict.fromkeys(("%rd1", "%rd3", "%r1", "%r2"), Space.SHARED) | {"%rd2": Space.GENERIC}


def test_only_one_part_of_an_instruction_is_not_implied():
    function = functions(kernel("@!%p1 ld.global.v4.s8 {%r1, %r2, _, %r4}, [%rd1+4];"))["k"]
    own = [each for each in function.instructions() if Trait.IMPLIED not in each.operation.traits]
    assert [(each.opcode, each.operation.mnemonic) for each in own] == [("load", "ld.global.v4.s8"), ("ret", "ret")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("add.s32 %r1, %r2, %q9;", "'%q9' is not declared"),
        ("add.s32 %r1, %r2, %r40;", "'%r40' is not declared"),
        ("add.s32 %r1, %r2;", "add.s32 takes 3 operands"),
        ("add.s32 %r1, %r2, %r3", "not declared|cannot read"),
        ("add.s64 %rd1, %r2, 1;", "'%r2' is a .b32"),
        ("add.s32 5, %r2, 1;", "must write to a register"),
        ("add.s32 %r1, %r2, 1 / 0;", "divides by zero"),
        ("ld.global.u32 %r1, %rd1;", "must be an address"),
        ("ld.global.v2.u32 %r1, [%rd1];", "wrong destination"),
        ("st.global.v2.u32 [%rd1], {%r1, %r2;", "brackets of '.*%r1"),
        ("bra NOWHERE;", "no label 'NOWHERE'"),
        ("L: L:", "defined twice"),
        ("@%r1 ret;", "no predicate"),
        (".reg .b33 x;", "cannot have '.b33'"),
        (".loc 4 1 1", "no .file"),
        ("/* never closed", "never closed"),
        ("#define N 4", "preprocessor"),
        ("{" * 200, "limit of 100"),
        (f"ld.u32 %r1, {'[' * 2000}%rd1{']' * 2000};", "brackets"),
        (f"mov.u32 %r1, {'(' * 90}{'-' * 500}1{')' * 90};", "limit of 200"),
    ],
)
def test_a_fault_is_reported_with_its_line(line, cause):
    text = kernel(f"/* two\nlines */ mov.u32 %r1, 1; // and a comment\n{line}")
    number = text.count("\n", 0, text.index(line)) + 1
    with pytest.raises(IRError, match=rf"^k\.ptx:{number}: .*({cause})"):
        functions(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{HEADER}.entry k()\n{{\nret;\n", r":6: the file ends inside a function"),
        ("\nFatbin ptx code:\n", r":2: this is not PTX.*cuobjdump -xptx"),
        (".version 8.0\n.entry k() { ret; }", r":2: a \.target must come"),
        (f"{HEADER}.entry k(\n.param .u32 a,\n.param b) {{ ret; }}", r":6: .*one type"),
    ],
)
def test_a_fault_outside_a_body_is_too(text, said):
    with pytest.raises(IRError, match=said):
        functions(text)


def test_damaged_files_are_read_or_refused():
    rng, text = Random(1), SYNTAX.read_text()
    outcomes = [try_to_read(mutated(text, rng).encode()) for _ in range(150)]
    assert 10 < sum(outcomes) < 140
