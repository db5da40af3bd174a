"""The shipped rules are modules: a file owns its relations, and others read only what it offers."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from tests.app.sample_run import FILES
from tests.support.spirv import needs_spirv_tools
from warplog.engine import Session, Source
from warplog.engine.language.checker import check
from warplog.extract import extract
from warplog.ir import parse, read
from warplog.ir.formats import FORMATS
from warplog.results.columns import keyed
from warplog.rules import DIRECTORY
from warplog.rules.program import attach_solvers, shipped

PATHS = sorted(DIRECTORY.resolve().rglob("*.dl"))
each_file = pytest.mark.parametrize("path", PATHS, ids=lambda path: str(path.relative_to(DIRECTORY.resolve())))


def code_of(path):
    return re.sub(r"//.*", "", path.read_text())


def file_of(item):
    return item.location.source.path.resolve()


@cache
def owners():
    """A component's relations belong to the file that makes the instance."""
    instances = {name: path for path in PATHS for name in re.findall(r"(?m)^\.init (\w+)", code_of(path))}
    relations = shipped().definitions.items()
    return {name: instances[name.split(".")[0]] if "." in name else file_of(each) for name, each in relations}


def test_a_relation_has_all_its_rules_where_it_is_declared():
    """Or, in a component, where another that extends or holds it is."""
    components = {name: path for path in PATHS for name in re.findall(r"\.comp (\w+)", code_of(path))}
    kinds = {(path, name): kind for path in PATHS for name, kind in re.findall(r"\.init (\w+) = (\w+)", code_of(path))}
    homes = defaultdict(set)
    for name, relation in shipped().definitions.items():
        instance = name.rpartition(".")[0] or name
        kind = kinds.get((owners()[name], instance.rpartition(".")[2]))
        homes[instance] |= {owners()[name], file_of(relation), components.get(kind)}
    for name, relation in shipped().definitions.items():
        around = [name.rsplit(".", depth)[0] for depth in range(1, name.count(".") + 1)] or [name]
        assert {file_of(rule) for rule in relation.rules} <= set().union(*(homes[each] for each in around)), name


def test_only_public_relations_and_facts_stand_outside_components():
    relations = shipped().definitions.values()
    assert [each.name for each in relations if "." not in each.name and not each.doc and not each.is_input] == []


@each_file
def test_a_file_reads_only_what_others_offer(path):
    """In a component, a `///` comment offers a relation to other files."""
    for name in set(re.findall(r"(?<![\w.])(\w+(?:\.\w+)+)\(", code_of(path))) & shipped().definitions.keys():
        assert file_of(relation := shipped().definitions[name]) == path or relation.doc, name


def test_python_reads_only_what_is_offered():
    sources = (path for layer in ("app", "transforms") for path in (DIRECTORY.parent / layer).rglob("*.py"))
    names = {name for path in sources for name in re.findall(r'"(\w+\.[\w.]+)"', path.read_text())}
    read = [shipped().definitions[name] for name in names & shipped().definitions.keys()]
    assert read and [each.name for each in read if not each.doc] == []


@each_file
def test_a_file_opens_with_what_it_computes_and_what_it_leaves_out(path):
    assert re.match(r"(//.*\n)+// Left out: .*\n(//.*\n)*\.once\n", path.read_text())


@each_file
def test_only_the_files_of_a_format_name_it(path):
    if path.parent.name != "formats":
        code = re.sub(r"(?m)^(\.decl|mnemonic\().*\n(    .*\n)*", "", code_of(path))
        assert not re.search(r"\b(module_format|mnemonic)\(|\"llvm\.|\"Op[A-Z]", code)
        assert not re.search(r'\boperation\([^,]*, [^,]*, "', code)


def test_the_shipped_rules_give_no_warning():
    assert list(map(str, shipped().warnings)) == []


@cache
def facts():
    modules = [parse(text.encode(), name) for name, text in FILES.items() if text]
    modules.append(read(Path(__file__).parents[1] / "ptx/syntax.ptx"))
    assert {module.format for module in modules} == FORMATS.keys() - {"built"}
    tables = [extract(module).tables for module in modules]
    return {name: keyed([each[name] for each in tables]) for name in tables[0]}, len(tables)


@cache
def whole():
    return Session(shipped(), facts()[0], keys=facts()[1], engine="embedded")


def rows(session, names):
    tables = session.tables(names, base=True)
    return {name: sorted(tuple(row.values()) for row in table.to_pylist()) for name, table in tables.items()}


@needs_spirv_tools
@each_file
def test_a_file_alone_means_what_it_means_in_the_whole(path, tmp_path_factory, monkeypatch):
    # With a version and one cache for all, each included file is parsed only once.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "syntax"))
    alone, (tables, keys) = check([Source.read(path)], (), version="test"), facts()
    attach_solvers(alone)
    for name, relation in alone.definitions.items():
        assert len(relation.rules) == len(shipped().definitions[name].rules), name
    if outputs := [name for name, each in alone.definitions.items() if each.is_output and file_of(each) == path]:
        given = {name: table for name, table in tables.items() if name in alone.definitions}
        with Session(alone, given, keys=keys, engine="embedded") as session:
            assert rows(session, outputs) == rows(whole(), outputs)
