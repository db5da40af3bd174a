"""Every run that a release has stored must open whole, with no IR at hand. `sample_run.py` made these."""

import hashlib
import json
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import warplog
from tests.app.sample_run import FILES
from tests.support.cli import warplog as cli
from tests.support.kernels import loop_kernel
from warplog.corpus import migration
from warplog.corpus.base import MemoryCorpus
from warplog.corpus.batch import Batch
from warplog.corpus.manifest import Manifest
from warplog.corpus.parquet import schema_of
from warplog.corpus.status import FileStatus
from warplog.results.analysis import Analysis
from warplog.run import Run, analysis_of
from warplog.testing import analyze_snippet, rows

FOLDERS = sorted((Path(__file__).parent / "old_runs").iterdir())
# `opcode` is derived, so it speaks today's vocabulary: a rule that asks for a new name must not find nothing.
NAMED_SINCE = {("%lane", "call"): "builtin"}

pytestmark = pytest.mark.filterwarnings(r"ignore:1 of \d files failed")


@pytest.fixture(scope="module", params=FOLDERS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture(scope="module")
def run(folder):
    with pytest.warns(UserWarning, match="1 of 5 files failed"):
        return warplog.open(folder / "run", measure=False)


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Of the run of format 1, less its shipped rules, which nothing may read."""
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(FOLDERS[0] / "run", "run", ignore=shutil.ignore_patterns("shipped")))


def write_sample():
    Path("kernels").mkdir()
    for name, text in FILES.items():
        Path("kernels", name).write_text(text)


def edit_manifest(change):
    manifest = json.loads(Path("run/manifest.json").read_text())
    change(manifest)
    Path("run/manifest.json").write_text(json.dumps(manifest))


def facts_of(run):
    analysis = analysis_of(run)
    return {
        (file, name): sorted(tuple(row.values()) for row in table.to_pylist())
        for batch in analysis.corpus.batches(analysis.done, analysis.rules)
        for file, facts in batch.per_file().items()
        for name, table in facts.items()
    }


def test_stored_and_derived_relations_have_the_rows_of_that_day(folder, run):
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if name == "opcode":
            expected["data"] = [[*row[:-1], NAMED_SINCE.get(tuple(row[2:]), row[-1])] for row in expected["data"]]
        assert run[name].to_dict("split", index=False) == expected, name
    assert list(run.status["status"]) == ["failed", "done", "done", "done", "done"]


def test_migrated_facts_are_those_that_today_reads_from_the_same_files(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sample()
    today = warplog.analyze("kernels", measure=False)
    assert list(today.status["sha256"]) == list(run.status["sha256"])
    migrated, read = facts_of(run), facts_of(today)
    assert len(migrated) > 200
    assert migrated == {key: [] if key[1] == "group_size" else read[key] for key in migrated}


def test_what_the_reader_has_learnt_since_is_derived():
    """`reread.json` has modules whose facts have changed, each with the rows that format 1 gave it."""
    reading = next(iter(Manifest.read(FOLDERS[0] / "run").readings.values()))
    for name, module in json.loads((FOLDERS[0] / "reread.json").read_text()).items():

        def load(fact, module=module):
            schema = schema_of({"_key": "int32", **reading.facts[fact]})
            given = [dict(zip(schema.names, [0, *row], strict=True)) for row in module["facts"].get(fact, [])]
            return pa.Table.from_pylist(given, schema)

        facts = Batch([name], migration.migrated(reading, load)).per_file()
        old = Run(Analysis(MemoryCorpus([FileStatus.done(name, name, None, facts[name])], facts, {})))
        today = analyze_snippet(module["text"], suffix=Path(name).suffix)
        for relation, expected in module["changed"].items():
            assert rows(old, relation) >= set(map(tuple, expected)), relation
        for relation in ("variable", "type_size", "type_element", "type_kind", "trait", "effect", "opcode"):
            assert rows(old, relation) == rows(today, relation), relation
        assert rows(today, "integer_constant") ^ rows(old, "integer_constant") <= {("%large", 2**32)}


def test_new_questions_get_answers(folder, run, tmp_path):
    held = run.query(".decl held(value: Value)\nheld(value) :- over(f, _), value_function(value, f), divergent(value).")
    assert rows(held, "held", "function", "value") == {("wide", "%lane"), ("wide", "%wide")}
    assert run.sql("select max(peak) as peak from loop_pressure")["peak"][0] == 9
    assert " holds in kernels/wide.ll" in run.why("over(wide, 5)")
    explained = cli("explain", folder / "run")
    assert explained.status == 0 and "%wide" in explained.out and "another release stored" in explained.err
    assert "wrote" in cli("report", folder / "run", "-o", tmp_path / "page.html").err
    budget = {"budget": pd.DataFrame({"function": ["wide"], "registers": [1]})}
    assert rows(warplog.open(folder / "run", inputs=budget), "over") == {(8,)}


def test_what_was_stored_is_never_mixed_with_what_today_derives(copy):
    """As if that release had got every peak wrong."""
    (path,) = (each for each in copy.glob("results/function_pressure/*") if each.stem != "empty")
    pd.read_parquet(path).assign(peak=1000).astype({"file": object, "function": object, "bank": object}).to_parquet(
        path
    )
    edit_manifest(
        lambda it: it["parts"][path.stem]["tables"].update({"results/function_pressure": path.stat().st_size})
    )
    run = warplog.open(copy)
    assert rows(run, "function_pressure", "peak") == {(1000,)}
    alone = "select max(peak) as peak from function_pressure"
    assert run.sql(alone)["peak"][0] == 1000
    assert run.sql(f"{alone} join kernel using (file, function)")["peak"][0] == 9
    write_sample()
    assert set(warplog.diff(run, "kernels").query("file != 'kernels/empty.ll'")["verdict"]) == {"same"}


def test_it_takes_new_files_and_keeps_its_own(copy, inline_workers):
    expected = warplog.open(copy)
    tables = {name: expected[name] for name in ("over", "live_in", "reaching_def")}
    Path("new.ll").write_text(loop_kernel("new"))
    today = warplog.analyze("new.ll", out=copy)
    for name, table in tables.items():
        pd.testing.assert_frame_equal(today.filter(file="kernels/*")[name], table)
    assert rows(today.filter(file="new.ll"), "kernel") == {("new",)}
    assert "another release" not in cli("query", copy, "over").err
    inline_workers.clear()
    write_sample()
    warplog.analyze("new.ll", out=copy)
    assert [item.stored for batch in inline_workers for item in batch] == [None] * 4


def test_an_include_from_outside_is_read_from_the_run(copy):
    (user,) = copy.glob("rules/*/user")
    texts = {
        "budget.dl": (user / "budget.dl").read_text() + '.include "lib/first.dl"\n',
        "lib/first.dl": '.include "/gone/lib/second.dl"\n.include "tally.dl"\n',
        "lib/second.dl": ".decl deep(function: Function)\ndeep(f) :- over(f, _).\n",
    }
    (user / "lib").mkdir()
    for name, text in texts.items():
        (user / name).write_text(text)
    hashes = {f"user/{name}": hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
    edit_manifest(lambda manifest: manifest["rule_files"].update(hashes))
    assert rows(warplog.open(copy), "deep") == {("wide",)}


def test_a_step_derives_a_fact_or_leaves_it_unknown(copy, monkeypatch):
    step = {
        "kernel": "select _key, function from {function_name} where name = 'narrow'",
        "succ": None,
        "idom": "select * from {succ}",
    }
    later = {"entry_block": "select * from {succ}"}
    monkeypatch.setattr(migration, "STEPS", [*migration.STEPS, step, later])
    run = warplog.open(copy)
    assert rows(run, "kernel") == {("narrow",)}
    for name in ("succ", "entry_block", "reaching_def"):
        with pytest.raises(warplog.RunError, match="stored without the facts"):
            run[name]
    before = Path("run/manifest.json").read_bytes()
    with pytest.raises(warplog.RunError, match="nothing was changed"):
        warplog.analyze([], out=copy)
    assert Path("run/manifest.json").read_bytes() == before
