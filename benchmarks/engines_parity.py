"""Checks that every shipped relation, the private ones too, has the same rows on Soufflé as on the embedded engine.

    python -m benchmarks.engines_parity PATH... [--whole N] [--engine souffle-compiled]

Soufflé takes most of a minute to start on the whole library. So it gets only some of the files: each time the one that
has rows in the most relations that were empty so far. The first N are asked for every relation, and the others for
those that they add. Files of over 350 KB are passed over.
"""

import argparse
import os
import sys
from collections import Counter
from itertools import count
from pathlib import Path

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


def rows(facts: Tables, names: list[str], engine: str) -> dict[str, Counter[tuple[object, ...]]]:
    with Session(PROGRAM, facts, engine=engine) as session:
        tables = session.tables(names, base=True)
    return {name: Counter(tuple(row.values()) for row in table.to_pylist()) for name, table in tables.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--whole", type=int, default=4)
    parser.add_argument("--engine", choices=ENGINES[1:], default="souffle")
    options = parser.parse_args()
    facts = facts_of(options.paths)
    offers, empty, differences = filled(facts), set(NAMES), 0
    for turn in count():
        if not empty & offers[file := max(offers, key=lambda each: len(empty & offers[each]))]:
            break
        names = NAMES if turn < options.whole else sorted(empty & offers[file])
        ours, theirs = (rows(facts[file], names, engine) for engine in ("embedded", options.engine))
        for name in (name for name in names if ours[name] != theirs[name]):
            print(f"{file}: {name} has {ours[name].total()} rows embedded, and {theirs[name].total()} on Soufflé")
            differences += 1
        empty -= offers[file]
        print(f"{file}: {sum(map(Counter.total, ours.values())):,} rows in {len(names):,} relations", flush=True)
    print(f"{len(NAMES):,} relations, {len(NAMES) - len(empty):,} of them with rows: {differences} differences")
    public = empty.intersection(public_names())
    print("Empty, and public:", *sorted(public))
    print("Empty, and private:", *sorted(empty - public))
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
