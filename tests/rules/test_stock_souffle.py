"""The shipped rules under Soufflé itself."""

import re
import subprocess
from pathlib import Path

import networkx as nx
import pytest

import warplog as api
from tests.engine.support import needs_souffle
from tests.support.cli import warplog
from warplog.engine import Session, core
from warplog.extract import extract
from warplog.ir import read
from warplog.rulebook.library import public_names, shipped
from warplog.rules import DIRECTORY

DATASETS = Path(__file__).parents[2] / "datasets"


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    assert warplog("facts", DATASETS / "search.ll", "--out", folder).status == 0
    return folder


FILES = sorted(DIRECTORY.resolve().rglob("*.dl"))
INCLUDES = nx.DiGraph(
    {
        path: [(path.parent / name).resolve() for name in re.findall(r'(?m)^\.include "(.+)"', path.read_text())]
        for path in FILES
    }
)
# Soufflé takes long to check the value graph, so what includes it runs once, in the whole. `test_modules` shows that
# each of those files has the same rules alone.
SLOW = nx.ancestors(INCLUDES, DIRECTORY.resolve() / "values/graph.dl")
GROUPS = {f"{path.parent.name}/{path.name}": [path] for path in FILES if path not in SLOW} | {"all": FILES}


@needs_souffle
@pytest.mark.parametrize("group", GROUPS)
def test_the_files_run_on_exported_facts(group, facts, tmp_path):
    (rules := tmp_path / "rules.dl").write_text("".join(f'.include "{path}"\n' for path in GROUPS[group]))
    done = subprocess.run(["souffle", "-F", facts, "-D", tmp_path, rules], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    if (tmp_path / "live_in.csv").exists():
        assert len((tmp_path / "live_in.csv").read_text().splitlines()) == len(
            api.analyze(DATASETS / "search.ll")["live_in"]
        )


@needs_souffle
@pytest.mark.parametrize("name", ["normalize.ll", "irreducible.ll", "reduction.O0.ll"])
def test_every_public_relation_is_the_same_on_both_engines(name):
    tables = extract(read(DATASETS / name)).tables
    answers = []
    for engine in ("embedded", "souffle"):
        with Session(shipped(), tables, engine=engine) as session:
            found = session.tables(public_names())
        answers.append({key: sorted(tuple(row.values()) for row in table.to_pylist()) for key, table in found.items()})
    assert answers[0]["live_in"] and answers[0] == answers[1]


def test_the_public_relations_that_do_not_reckon_with_values_mean_the_same_in_32_bits():
    narrow = [name for name in public_names() if shipped().definitions["graph.node"] not in shipped().behind([name])]
    narrow.remove("float_constant")  # It holds doubles. Nothing else here may read it.
    assert {"live_in", "divergent", "occupancy"} <= set(narrow)
    for relation in shipped().behind(narrow):
        assert {column.kind for column in relation.columns}.isdisjoint({"float", "unsigned"}), relation.name
        for rule in relation.rules:
            parts = list(core.walk(rule.body))
            terms = [
                *rule.head,
                *(term for part in parts for term in (*core.terms(part), getattr(part, "target", None))),
            ]
            for call in core.calls(*terms):
                assert call.kind not in ("float", "unsigned") and not call.function.startswith("bsh"), rule.text
                terms += call.arguments
            constants = [term.value for term in terms if isinstance(term, core.Constant)]
            assert all(isinstance(value, str) or -(2**31) <= value < 2**31 for value in constants), rule.text
