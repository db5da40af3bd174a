"""Machine IR against llc-22: live-ins, pressure and `liveins:` lists, then time and memory.

python -m benchmarks.mir CORPUS
"""

import os
import sys
from collections import Counter
from pathlib import Path

from benchmarks.corpus import processor_of
from benchmarks.measure import WARPLOG, measure, total, warm_up
from tests.support.mir import evaluate
from tests.support.mir_llc import compare_with_llc
from warplog.ir import read


def before_allocation(paths: list[Path]) -> None:
    blocks = 0
    equal: Counter[str] = Counter()
    for path in paths:
        for function, block, ours, theirs in compare_with_llc(path, processor_of(path)):
            blocks += 1
            for name, one, other in zip(ours._fields, ours, theirs, strict=True):
                equal[name] += one == other
                if one != other:
                    detail = sorted(one ^ other) if name == "live_in" else f"{one}, llc {other}"
                    print(f"  {path.name} {function} {block}: {name} {detail}")
    print(f"of {blocks} coalesced blocks, equal to llc's: " + ", ".join(f"{name} {n}" for name, n in equal.items()))


def after_allocation(paths: list[Path]) -> None:
    listed: Counter[str] = Counter()
    differing: Counter[tuple[str, str, str]] = Counter()
    for path in paths:
        module = read(path)
        (rows,) = evaluate([module], ["register_live_in", "mir.listed_register"])
        listed.update(register.bank for _, register in rows["mir.listed_register"])
        for block, register in rows["register_live_in"] ^ rows["mir.listed_register"]:
            side = "only listed" if (block, register) in rows["mir.listed_register"] else "only ours"
            differing[register.bank, side, "reserved" if "reserved" in register.attributes else "allocatable"] += 1
    for bank in ("vector", "scalar"):
        kinds = {f"{side}, {kind}": count for (each, side, kind), count in sorted(differing.items()) if each == bank}
        share = sum(kinds.values()) / listed[bank]
        print(f"{bank} live-ins: {listed[bank]} listed, {sum(kinds.values())} differ ({share:.2%}): {kinds}")


def speed(paths: list[Path]) -> None:
    warm_up()
    ours = measure([*WARPLOG, "analyze", "--jobs", "1", *paths])
    peer = total(measure(["llc-22", "-mcpu=gfx90a", "-run-pass=none", path, "-o", os.devnull]) for path in paths)
    print(
        f"analyze on {len(paths)} gfx90a files: {ours.cpu:.1f} s and {ours.megabytes:.0f} MB; llc-22 reads and prints "
        f"them in {peer.cpu:.1f} s; {ours.cpu / peer.cpu:.1f} times as long (at most 5, and 2 GB)"
    )


def main(corpus: Path) -> None:
    folder = corpus / "mir"
    before_allocation(sorted(folder.glob("*.gfx90a.coalesced.mir")))
    after_allocation(sorted(folder.glob("*.gfx*.allocated.mir")))
    speed(sorted(folder.glob("*.gfx90a.*.mir")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
