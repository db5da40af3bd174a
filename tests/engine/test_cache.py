"""The cache gives what was stored under a key, or nothing."""

import os
import pickle

import pytest

from warplog.engine import Session, Source, cache, extend, load


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def entry():
    cache.store("kind", ["key"], {"rows": list(range(20))})
    assert cache.fetch("kind", ["key"]) == {"rows": list(range(20))}
    (path,) = cache.folder("kind").iterdir()
    return path


def test_a_change_in_an_included_file_is_noticed(tmp_path):
    main = Source('.include "a.dl"', "main")
    for name in ("first", "first", "second"):
        (tmp_path / "a.dl").write_text(f".decl {name}()")
        assert list(load([main], [tmp_path], cache=True).relations) == [name]


def test_a_cached_program_has_the_same_rules_in_the_same_places(tmp_path):
    (tmp_path / "a.dl").write_text(
        ".comp Counter {\n.decl n(x: number)\nn(0).\nn(x + 1) :- n(x), x < 2. } .init a = Counter"
    )
    for text in ("", "", "// Only the syntax of a.dl is cached."):
        program = load([Source('.include "a.dl"' + text, "main")], [tmp_path], cache=True)
        assert [str(rule.location) for rule in program.relation("a.n").rules][1] == f"{tmp_path}/a.dl:4:1"
        layer = Source(".init b = Counter .decl out(x: number) out(x) :- b.n(x).", "mine")
        with Session(pickle.loads(pickle.dumps(extend(program, [layer], visible=[]))), {}) as session:
            assert [each.num_rows for each in session.tables(["out", "a.n"]).values()] == [3, 3]


def test_a_damaged_entry_is_made_again(entry):
    whole = entry.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            entry.write_bytes(damaged)
            assert cache.fetch("kind", ["key"]) is None
    assert [cache.cached("kind", ["key"], lambda value=value: value) for value in (1, 2)] == [1, 1]


def test_an_entry_answers_only_its_own_key(entry):
    entry.rename(entry.with_name(cache.digest(["other"])))
    assert cache.fetch("kind", ["other"]) is None


@pytest.mark.parametrize("bit", [0o020, 0o002])
@pytest.mark.parametrize("place", [".", ".."])
def test_what_others_may_write_is_not_loaded(entry, bit, place):
    path = (entry / place).resolve()
    path.chmod(path.stat().st_mode | bit)
    assert cache.fetch("kind", ["key"]) is None


def test_what_another_user_owns_is_not_loaded(entry, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: entry.stat().st_uid + 1)
    assert cache.fetch("kind", ["key"]) is None


def test_a_folder_that_cannot_be_made_is_no_error(home):
    home.write_text("a file")
    assert list(load([Source(".decl a()", "main")], cache=True).relations) == ["a"]


def test_a_relative_folder_is_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "here")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cache.folder("kind") == tmp_path / ".cache/warplog/kind"
