"""Checks that every shipped relation, the private ones too, has the same rows on Soufflé as on the embedded engine.

    python -m benchmarks.engines_parity PATH... [--most N] [--engine souffle-compiled]

Soufflé takes most of a minute to start on the whole library. So it gets only some of the files: each time the one that
has rows in the most relations that were empty so far. Files of over 350 KB are passed over.
"""

import argparse
import os
import sys
from pathlib import Path

import pyarrow as pa

from warplog.corpus.batch import Batch, Tables, module_facts
from warplog.engine import ENGINES, Session
from warplog.files import find_files
from warplog.ir import IRError
from warplog.rulebook.library import public_names, shipped

LARGEST_BYTES = 350_000
PROGRAM = shipped()
NAMES = [name for name, each in PROGRAM.definitions.items() if each.rules and each.id not in PROGRAM.layers[-1].macros]


def facts_of(paths: list[Path]) -> dict[str, Tables]:
    found = {}
    for path in (each.path for each in find_files(paths) if os.path.getsize(each.path) <= LARGEST_BYTES):
        try:
            found[path] = dict(module_facts(Path(path).read_bytes(), path))
        except IRError:
            print(f"refused: {path}")
    return found


def filled(facts: dict[str, Tables]) -> dict[str, set[str]]:
    """For each file, the relations in which it has rows."""
    files, found = list(facts), {file: set[str]() for file in facts}
    with Session(PROGRAM, Batch.of(facts).facts, keys=len(files), engine="embedded") as session:
        for name, table in session.tables(NAMES, base=True).items():
            for key in table["_key"].unique().to_pylist():
                found[files[key]].add(name)
    return found


def rows(facts: Tables, engine: str) -> dict[str, pa.Table]:
    with Session(PROGRAM, facts, engine=engine) as session:
        tables = session.tables(NAMES, base=True)
    return {
        name: table.sort_by([(column, "ascending") for column in table.column_names]) if table.num_columns else table
        for name, table in tables.items()
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--most", type=int, default=8, help="how many files Soufflé gets")
    parser.add_argument("--engine", choices=ENGINES[1:], default="souffle")
    options = parser.parse_args()
    facts = facts_of(options.paths)
    offers, empty, differences = filled(facts), set(NAMES), 0
    for _ in range(options.most):
        if not empty & offers[file := max(offers, key=lambda each: len(empty & offers[each]))]:
            break
        ours, theirs = rows(facts[file], "embedded"), rows(facts[file], options.engine)
        for name in (name for name in NAMES if ours[name].to_pylist() != theirs[name].to_pylist()):
            print(f"{file}: {name} has {ours[name].num_rows} rows embedded, and {theirs[name].num_rows} on Soufflé")
            differences += 1
        empty -= offers[file]
        print(f"{file}: {sum(table.num_rows for table in ours.values()):,} rows; {len(empty)} still empty", flush=True)
    print(f"{len(NAMES):,} relations, {len(NAMES) - len(empty):,} of them with rows: {differences} differences")
    print("Public, and empty:", *sorted(empty.intersection(public_names())))
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
