"""Mistakes in rule files, and how rule files are read."""

import pytest

from tests.engine.support import program
from warplog.engine import EngineError, RuleError, Source, load

HEADER = """.type Block <: number .type Value <: number
.decl live(block: Block, value: Value) .input live
.decl out(block: Block)
"""
# The mistake is at the first occurrence of the second string.
MISTAKES = [
    ("out(b) :- liev(b, _).", "liev", "unknown relation 'liev'; did you mean 'live'?"),
    ("out(b) :- live(b).", "live", "live(block: Block, value: Value) has 2 columns, not 1"),
    ("out(v) :- live(_, v).", "v", "has type Block, but is given a Value"),
    ("out(b) :- live(b, v), live(v, b).", "v, b", "has type Block, but 'v' is a Value"),
    ('out("entry").', '"', "has type Block, but is given a symbol"),
    ("out(b) :- !live(b, _).", "b, _", "variable 'b' is unbound"),
    ("out(b) :- live(b, _), b < limit.", "limit", "variable 'limit' is unbound"),
    ("out(s) :- live(b, _), s = sum 2 * b : out2(_). .decl out2(x: number) out2(1).", "b, _", "target cannot read"),
    ("out(b) :- live(b, _), !out(b).", "out(b).", "negation inside a recursive cycle: out -> out"),
    ("out(b) :- m(b). .decl m(b: Block) m(b) :- b = count : out(_).", "out(_)", "cycle: m -> out -> m"),
    (".decl r(count: number)", "count", "'count' is a reserved word"),
    ("out(max) :- live(max, _).", "max", "'max' is a reserved word"),
    ("out(b) :- live(b, _) live(b, _).", "live(b, _).", "syntax error: unexpected 'live', expected ',' or '.'"),
    ("out(b) :- live(b, _)", ")$", "is a '.' missing?"),
    ("out('a').", "'", "strings take double quotes"),
    ('out("a).', '"', "this string never ends"),
    ("/* out(1).", "/", "this comment never ends"),
    (".ouput out", ".", "did you mean '.output'?"),
    (".decl r(x: int)", "int", "did you mean 'number'?"),
    (".decl out(x: number)", "out", "already declared"),
    (".type Loop = Loop", "Loop", "defined in terms of itself"),
    ("out(9223372036854775808).", "9", "does not fit a 64-bit number"),
    ("out(_).", "_", "'_' can only stand"),
    (".comp C : C {} .init c = C", "C {", "inherits from itself"),
    (".init c = Missing", "Missing", "unknown component"),
    ('.include "nowhere.dl"', '"', "cannot find 'nowhere.dl'"),
    ('#include "nowhere.dl"', "#", "nowhere.dl"),
]


@pytest.mark.parametrize(("text", "at", "message"), MISTAKES)
def test_a_mistake_is_named_at_its_place(text, at, message):
    with pytest.raises(RuleError) as caught:
        program(HEADER + text)
    found = [d for d in caught.value.diagnostics if message in d.message]
    column = len(text) if at.endswith("$") else text.index(at) + 1
    assert [str(diagnostic.location) for diagnostic in found] == [f"test.dl:4:{column}"], str(caught.value)


def test_a_message_shows_the_line_and_a_caret():
    with pytest.raises(RuleError) as caught:
        program(".decl a(x: number)\na(x) :-\tb(x). // \x1b[2J")
    assert str(caught.value).splitlines()[1:] == ["    a(x) :- b(x). // ?[2J", "            ^"]


@pytest.mark.parametrize("lines", [("out(b) :- liev(b, _).", "out(x).", "out(1, 2)."), ("out(.", "out(1).", "out(,).")])
def test_mistakes_are_reported_all_at_once(lines):
    with pytest.raises(RuleError) as caught:
        program(HEADER + "\n".join(lines))
    assert {4, 6} <= {diagnostic.location.line for diagnostic in caught.value.diagnostics}


def test_a_syntax_error_does_not_hide_other_mistakes():
    with pytest.raises(RuleError) as caught:
        program(HEADER + "out(b) :- live(b _).\nout(b) :- liev(b, _).\nout(,).")
    assert [diagnostic.location.line for diagnostic in caught.value.diagnostics] == [4, 5, 6]


def test_lone_variables_and_empty_relations_are_warnings():
    warnings = program(HEADER + "out(b) :- live(b, valeu), live(b, _fine).\n.decl idle()").warnings
    assert [(w.location.line, w.message.split("'")[1]) for w in warnings] == [(4, "valeu"), (5, "idle")]


@pytest.mark.parametrize(
    "text",
    [
        "out(" + "(1 + " * 5000 + "1" + ")" * 5001 + ".",
        "out(b) :- live(b, _)" + ", (b = 1 ; b = 2)" * 40 + ".",
        "out(b) :- live(b, _)" + ", live(b, _)" * 5000 + ".",
        "out(" + "9" * 5000 + ").",
        "#define A(x) x x x x x x x x\n" + "A(" * 12 + "out(1)." + ")" * 12,
    ],
    ids=["depth", "alternatives", "atoms", "digits", "macros"],
)
def test_text_past_a_limit_is_refused(text):
    with pytest.raises(RuleError, match=r"at most|more than|does not fit|without end"):
        program(HEADER + text)


def test_files_as_editors_save_them(tmp_path):
    folder = tmp_path / 'l\'été "x"'
    folder.mkdir()
    (folder / "a.dl").write_bytes('\ufeff.once\r\n/// Größe.\r\n.decl a(x: number)\r\n.include "a.dl"'.encode())
    (tmp_path / "main.dl").write_bytes('\ufeff#include "a.dl"\r\na(1).'.encode())
    assert load([Source.read(folder / "a.dl")]).relations["a"].doc == "Größe."
    (folder / "a.dl").write_bytes("\ufeff\r\n.decl a(x: number)\r\n".encode())
    location = load([Source.read(tmp_path / "main.dl")], [folder]).relations["a"].location
    assert (location.file, location.line) == (str(folder / "a.dl"), 2)


def test_a_file_that_is_not_text(tmp_path):
    (tmp_path / "a.dl").write_bytes(b"\n\xff\xfe")
    with pytest.raises(EngineError, match=r"a\.dl:2: .*UTF-8"):
        Source.read(tmp_path / "a.dl")


def test_a_variable_that_another_head_uses_is_not_alone():
    text = ".decl a, b(x: number) .decl e(x: number, y: number, z: number) .input e a(x), b(y) :- e(x, y, z)."
    assert [each.message.split()[1] for each in program(text).warnings] == ["'z'"]
