"""Compare the `spirv_tools_*` relations with figures that SPIRV-Tools' RegisterLiveness gave.

    python -m benchmarks.spirv_tools CORPUS REFERENCE.csv.gz

The reference has the columns file, sha256_12, kind (block, loop or fusion), label, second, used_registers, live_in and
live_out. The last two are ids with spaces between them. The exit status is 1 if anything differs.
"""

import csv
import gzip
import hashlib
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import warplog

# An unsigned counter that has gone below zero. A fusion adds to it, which can bring it round to a small number again.
WRAPPED = 2**63


def figures(run: warplog.Run) -> dict[tuple[str, str, str, str], tuple[int, set[str], set[str]]]:
    """By (file, kind, label, second): the registers, the live-in ids and the live-out ids."""

    def rows(relation: str) -> list[tuple[Any, ...]]:
        frame = run[relation].drop(columns="function")
        return [(Path(file).name, *rest) for file, *rest in frame.itertuples(index=False)]

    def sets(relation: str) -> dict[tuple[str, str], set[str]]:
        found = defaultdict(set)
        for file, block, id_ in rows(relation):
            found[file, block].add(id_)
        return found

    live_in, live_out, after = map(sets, ("spirv_tools_live_in", "spirv_tools_live_out", "spirv_tools_loop_live_out"))
    found = {}
    for file, block, registers in rows("spirv_tools_pressure"):
        found[file, "block", block, "%"] = registers, live_in[file, block], live_out[file, block]
    for file, header, registers in rows("spirv_tools_loop_pressure"):
        found[file, "loop", header, "%"] = registers, live_in[file, header], after[file, header]
    for file, first, second, registers in rows("spirv_tools_fusion"):
        found[file, "fusion", first, second] = (
            registers,
            live_in[file, first] | live_in[file, second],
            after[file, second],
        )
    return found


def main(corpus: str, reference: str) -> int:
    with gzip.open(reference, "rt", newline="") as file:
        expected = list(csv.DictReader(file))
    paths = {path.name: path for path in Path(corpus).rglob("*.spv")}
    hashes = {name: hashlib.sha256(path.read_bytes()).hexdigest()[:12] for name, path in paths.items()}
    usable = [row for row in expected if hashes.get(row["file"]) == row["sha256_12"]]
    found = figures(warplog.analyze(sorted({paths[row["file"]] for row in usable}), jobs=1))
    tally = Counter({"of another module": len(expected) - len(usable)})
    for row in usable:
        key = row["file"], row["kind"], f"%{row['label']}", f"%{row['second']}"
        registers = int(row["used_registers"])
        live = [{f"%{id_}" for id_ in row[column].split()} for column in ("live_in", "live_out")]
        if registers >= WRAPPED and key in found and list(found[key][1:]) == live:
            tally[f"{row['kind']}s wrapped, with equal live sets"] += 1
        elif found.get(key) == (registers, *live):
            tally[f"{row['kind']}s equal"] += 1
        else:
            tally["different"] += 1
            print(*key, f"expected {registers}, found {found.get(key, ['nothing'])[0]}")
    for outcome, count in sorted(tally.items()):
        print(f"{count:6} {outcome}")
    return int(tally["different"] > 0 or not usable)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
