"""`varies_in_loop` sees through variables, and agrees with `loop_invariant` where there are none."""

from pathlib import Path

import warplog
from warplog.testing import analyze_snippet, rows


def test_through_variables_and_for_each_loop_of_a_nest():
    run = analyze_snippet("""define void @f(i32 %n, ptr %p) {
        entry:  %size = alloca i32
                %row = alloca i32
                store i32 %n, ptr %size
                store i32 0, ptr %row
                br label %outer
        outer:  br label %inner
        inner:  %fixed = load i32, ptr %size
                %current = load i32, ptr %row
                %start = mul i32 %fixed, %current
                %found = load i1, ptr %p
                br i1 %found, label %inner, label %latch
        latch:  %next = add i32 %current, 1
                store i32 %next, ptr %row
                br label %outer
        }""")
    outer = {("%outer", name) for name in ("%current", "%start", "%found", "%next")}
    assert rows(run, "varies_in_loop") == outer | {("%inner", "%found")}


def test_it_is_the_opposite_of_loop_invariant_in_optimized_code():
    rules = """.decl read(header: Block, value: Value)
        read(header, value) :- use(reader, value), instruction_block(reader, block), loop_contains(header, block)."""
    run = warplog.analyze(Path(__file__).parents[2] / "datasets/matmul.ll").query(rules)
    read, varying = rows(run, "read"), rows(run, "varies_in_loop")
    assert read & varying and read - varying == read & rows(run, "loop_invariant")
