"""Layers, keys and stored results."""

import pyarrow as pa
import pytest

from warplog.engine import EngineError, RuleError, Session, Source, extend, load

BASE = """
.type Node <: number
/// An arc.
.decl edge(from: Node, to: Node)
.input edge
.decl blocked(node: Node) overridable
.decl hidden(node: Node)
hidden(node) :- edge(node, _).
.decl path(from: Node, to: Node)
path(a, b) :- edge(a, b), !blocked(b).
path(a, c) :- path(a, b), edge(b, c), !blocked(c).
.decl size(edges: number)
size(n) :- n = count : edge(_, _).
.decl no_cycle()
no_cycle() :- 0 = count : path(a, a).
.decl colour(name: symbol)
colour("red"). colour("it's").
"""


def table(*rows, width=2):
    return pa.table({f"c{i}": pa.array([row[i] for row in rows], pa.int32()) for i in range(width)})


def rows(session, name):
    return sorted(tuple(row.values()) for row in session.tables([name])[name].to_pylist())


@pytest.fixture(scope="module")
def base():
    return load([Source(BASE, "base.dl")])


def layered(base, text):
    return extend(base, [Source(text, "mine.dl")], visible={"edge", "path", "size"}, extensible={"blocked"})


def test_relations_describe_themselves(base):
    edge = base.relations["edge"]
    assert (edge.doc, edge.is_input, edge.location.line) == ("An arc.", True, 4)
    assert edge.columns[0].base_lineage == ("Node", "number")
    assert base.relations["path"].reads == ("edge", "blocked", "path")


def test_each_key_is_an_evaluation_of_its_own(base):
    with Session(base, {"edge": table((0, 1, 2), (0, 2, 3), (2, 2, 1), (2, 1, 1), width=3)}, keys=3) as session:
        assert rows(session, "path") == [(0, 1, 2), (0, 1, 3), (0, 2, 3), (2, 1, 1), (2, 2, 1)]
        assert rows(session, "size") == [(0, 2), (1, 0), (2, 2)]
        assert rows(session, "no_cycle") == [(0,), (1,)]
        assert rows(session, "colour") == [(key, name) for key in range(3) for name in ("it's", "red")]


def test_a_users_declaration_hides_the_base_one_in_that_layer_only(base):
    mine = layered(base, ".type Node <: symbol\n.decl edge(x: Node)\nedge(to_string(a)) :- path(a, 3).")
    assert mine.relations["edge"].columns[0].base_lineage == ("symbol",)
    with Session(base, {"edge": table((1, 2), (2, 3))}) as session:
        assert rows(session.extend(mine), "edge") == [("1",), ("2",)]


def test_a_hook_recomputes_what_depends_on_it_even_if_stored(base):
    mine = layered(base, ".decl bad(node: Node)\n.input bad\nblocked(n) :- bad(n).")
    with Session(base, {"edge": table((1, 2), (2, 3)), "path": table((7, 7))}) as session:
        assert rows(session, "path") == [(7, 7)]
        assert rows(session.extend(mine, {"bad": table((3,), (3,), width=1)}), "path") == [(1, 2)]
        assert rows(session, "path") == [(7, 7)]


@pytest.mark.parametrize(
    "text",
    [
        ".decl blocked(node: Node)\nblocked(3).",
        ".decl blocked(other_name: Node)\n.input blocked",
        ".type Bad <: Node\n.decl blocked(node: Bad) inline\nblocked(3).",
    ],
)
def test_a_hook_that_is_declared_again_still_acts(base, text, engine):
    with Session(base, {"edge": table((1, 2), (2, 3), (1, 4))}, engine=engine) as session:
        first = session.extend(mine := layered(base, text), {"blocked": table((3,), width=1)})
        assert rows(first, "path") == [(1, 2), (1, 4)]
        assert rows(first.extend(layered(mine, ".decl blocked(n: Node)\nblocked(4).")), "path") == [(1, 2)]


@pytest.mark.parametrize("columns", ["node: number", "node: symbol", "node: Node, why: symbol"])
def test_a_hook_cannot_be_declared_with_other_types(base, columns):
    with pytest.raises(RuleError, match=r"mine\.dl:1:7: error: 'blocked' is the hook blocked\(node: Node\)"):
        layered(base, f".decl blocked({columns})")


@pytest.mark.parametrize(
    ("text", "message"),
    [("path(1, 2).", "takes no more rules"), (".decl r(n: Node)\nr(n) :- hidden(n).", "unknown relation 'hidden'")],
)
def test_a_layer_is_kept_from_the_rest_of_the_base(base, text, message):
    with pytest.raises(RuleError, match=message):
        layered(base, text)


def test_only_needed_inputs_must_be_given(base):
    with Session(base, {}) as session:
        assert len(rows(session, "colour")) == 2
        with pytest.raises(EngineError, match="input relation 'edge'"):
            session.tables(["path"])
