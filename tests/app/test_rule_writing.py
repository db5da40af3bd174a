"""What helps the writer of a rule: warnings about words, and names inside records."""

import pytest

import warplog as api
from tests.support.cli import warplog
from warplog.engine import Source
from warplog.results import names
from warplog.rulebook.library import shipped, with_rules
from warplog.rulebook.stray_words import stray_words

LOOP = """
define i32 @count(i32 %n) {
entry:
  %twice = add i32 %n, 7
  ret i32 %twice
}
"""
NESTED = """
.type Sum = [value: Value, amount: number]
.type Note = [text: symbol, about: Value, more: symbol]
.type Chain = End {} | Link {block: Block, rest: Chain}
.decl sum_of(result: Value, parts: Sum)
sum_of(r, [a, k]) :- opcode(i, "add"), def(i, r), operand(i, 0, a), operand(i, 1, c), integer_constant(c, k).
.decl note(note: Note)
note(["f(a, b], c", r, "]"]) :- sum_of(r, _).
note(nil).
.decl chain(chain: Chain)
chain($Link(b, $Link(b, $End()))) :- block_function(b, _).
"""


def warnings(text):
    return [(each.location.column, each.message) for each in with_rules(shipped(), [Source(text, "a.dl")]).warnings]


@pytest.mark.parametrize(
    ("body", "word", "hint"),
    [
        ('opcode(i, "gep")', "gep", 'did you mean "getelementptr"?'),
        ('opcode(i, "FAdd")', "FAdd", 'did you mean "fadd"?'),
        ('opcode(i, _), !opcode(i, "min")', "min", 'did you mean "smin" or "umin" or "fmin"?'),
        ('memory_access(i, _, s), s != "local"', "local", 'did you mean "shared"?'),
        ('opcode(i, o), (o = "load"; "stor" = o)', "stor", 'did you mean "store"?'),
        ('opcode(i, _), 0 < count : { access(i, _, "zzz", _, _) }', "zzz", "there are read, write"),
        ('opcode(i, o), slow(o). .decl slow(o: symbol) slow("sdiv"). slow("sqroot")', "sqroot", 'did you mean "sqrt"?'),
    ],
)
def test_a_word_in_no_vocabulary_draws_a_warning_at_its_place(body, word, hint):
    text = f".decl mine(i: Instruction) mine(i) :- {body}."
    ((column, message),) = warnings(text)
    assert message.startswith(f'"{word}" is no ') and message.endswith(hint)
    assert text[column - 1 :].startswith(f'"{word}"')


def test_other_words_draw_none():
    assert warnings('.decl opcode(opcode: symbol) opcode("gep"). .decl mine() mine() :- opcode("gep").') == []
    assert warnings('.decl mine(i: Instruction, opcode: symbol) mine(i, "x") :- mnemonic(i, "gep").') == []


def test_the_shipped_rules_keep_to_the_vocabularies():
    assert list(map(str, stray_words(shipped()))) == []


def test_the_reference_lists_the_words():
    assert "getelementptr: the base" in warplog("relations", "opcode").out


@pytest.fixture
def files(tmp_path):
    (tmp_path / "a.ll").write_text(LOOP)
    (tmp_path / "b.ll").write_text(LOOP.replace("%n", "%m").replace("entry", "start"))
    (tmp_path / "nested.dl").write_text(NESTED)
    return tmp_path


def test_entities_in_records_have_their_names(files):
    run = api.analyze(files, rules=[files / "nested.dl"])
    assert run["sum_of"].parts.tolist() == ["[%n, 7]", "[%m, 7]"]
    assert run["note"][["function", "note"]].values.tolist() == [["", "nil"], ["count", "[f(a, b], c, %twice, ]]"]] * 2
    assert run["chain"].chain.tolist() == ["$Link(%entry, $Link(%entry, $End))", "$Link(%start, $Link(%start, $End))"]


def test_why_takes_and_shows_those_names(files):
    done = warplog("why", files, "sum_of(%twice, [%m,7])", "--rules", files / "nested.dl")
    assert done.out.startswith("sum_of(%twice, [%m, 7]) holds in") and "b.ll" in done.out


def test_a_large_table_is_named_and_stored_in_pieces(files, monkeypatch, inline_workers):
    wanted = ["note", "operand", "block_pressure"]
    whole = api.analyze(files, rules=[files / "nested.dl"])
    expected = [whole[name] for name in wanted]
    monkeypatch.setattr(names, "_PIECE_ROWS", 3)
    stored = api.analyze(files, rules=[files / "nested.dl"], out=files / ".run", store=wanted)
    assert all(len(rows) > 3 and stored[name].equals(rows) for name, rows in zip(wanted, expected, strict=True))
