"""Programs and facts on which the engines are compared."""

import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from benchmarks.corpus import llvm_kernels
from warplog import ir
from warplog.engine import Program, Source, load
from warplog.extract import extract
from warplog.rulebook.library import shipped
from warplog.rulebook.ruleset import FIXED_SET

CLOSURE = """
.decl edge(a: number, b: number) .input edge
.decl path(a: number, b: number) .output path
path(a, b) :- edge(a, b).
path(a, c) :- path(a, b), edge(b, c).
"""
SAME_GENERATION = """
.decl parent(child: number, parent: number) .input parent
.decl cousin(a: number, b: number) .output cousin
cousin(a, b) :- parent(a, p), parent(b, p), a != b.
cousin(a, b) :- cousin(p, q), parent(a, p), parent(b, q).
"""
POINTS_TO = """
.decl address(to: number, of: number) .input address
.decl copy(to: number, from: number) .input copy
.decl load(to: number, from: number) .input load
.decl store(to: number, from: number) .input store
.decl points_to(pointer: number, target: number) .output points_to
points_to(p, x) :- address(p, x).
points_to(p, x) :- points_to(q, x), copy(p, q).
points_to(p, y) :- load(p, q), points_to(q, x), points_to(x, y).
points_to(x, y) :- store(p, q), points_to(p, x), points_to(q, y).
"""


class Case(NamedTuple):
    program: Program
    wanted: list[str]
    facts: dict[str, pa.Table]
    keys: int


def batch(groups: list[list[Path]]) -> dict[str, pa.Table]:
    """The facts of IR files under one key for each group, whose functions are taken to be one module."""
    keyed: dict[str, list[pa.Table]] = {name: [] for name, relation in shipped().relations.items() if relation.is_input}
    for key, paths in enumerate(groups):
        modules = [ir.read(path) for path in paths]
        tables = extract(modules[0], [function for module in modules for function in module.functions]).tables
        for name, parts in keyed.items():
            table = tables[name]
            keys = np.full(table.num_rows, key, np.int32)
            parts.append(pa.table([keys, *table.columns], names=["_key", *table.column_names]))
    return {name: pa.concat_tables(parts).unify_dictionaries().combine_chunks() for name, parts in keyed.items()}


def program_of(name: str) -> tuple[Program, list[str]]:
    text = {"closure": CLOSURE, "same-generation": SAME_GENERATION, "points-to": POINTS_TO}.get(name)
    if text is None:
        return shipped(), list(FIXED_SET)
    program = load([Source(text, name)])
    return program, [relation.name for relation in program.relations.values() if relation.is_output]


def case(name: str, corpus: Path) -> Case:
    draw = random.Random(1).randrange

    def table(rows: set[tuple[int, int]]) -> pa.Table:
        return pa.table(list(np.array([(0, *row) for row in sorted(rows)], np.int32).T), names=["_key", "a", "b"])

    def near(count: int, nodes: int) -> pa.Table:
        """Pairs within runs of 400, as the variables of separate modules would be."""
        return table({(a, a // 400 * 400 + draw(400)) for a in (draw(nodes) for _ in range(count))})

    keys = 1
    if name == "shipped":
        facts = batch([llvm_kernels(corpus / "llvm")])
    elif name == "shipped-by-file":
        groups = [[path] for path in llvm_kernels(corpus / "llvm")]
        facts, keys = batch(groups), len(groups)
    elif name == "closure":
        facts = {"edge": table({(draw(2000), draw(2000)) for _ in range(5000)})}
    elif name == "same-generation":
        facts = {"parent": table({(child, draw(child)) for child in range(1, 5000)})}
    else:
        sizes = {"address": 16000, "copy": 24000, "load": 8000, "store": 8000}
        facts = {relation: near(size, 40000) for relation, size in sizes.items()}
    return Case(*program_of(name), facts, keys)
