"""The whole library of analyses on the corpus's amdgcn kernels, beside `llc`.

    python -m benchmarks.library CORPUS [--every N]

`analyze` reads the files, and stores the facts, its usual results, and every public relation of values, memory and
threads: those that stand on the graph of `rules/values/`, and need neither a compiler nor a solver.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measure import WARPLOG, amdgcn_kernels, llc, measure, total, warm_up
from warplog.corpus.manifest import Manifest
from warplog.rulebook.ruleset import Ruleset


def library() -> list[str]:
    rules = Ruleset.shipped()
    behind = {name: rules.program.behind([name]) for name in rules.visible()}
    return [
        name
        for name, relations in behind.items()
        if any(each.name.startswith("graph.") for each in relations)
        and not any(each.solver or each.name == "allocation" for each in relations)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only each Nth file")
    options = parser.parse_args()
    files, names = amdgcn_kernels(options.corpus)[:: options.every], library()
    warm_up()
    with tempfile.TemporaryDirectory() as run:
        ours = measure([*WARPLOG, "analyze", *files, "--out", run, *(f"--store={name}" for name in names)])
        parts = Manifest.read(run).parts.values()
    steps = ", ".join(
        f"{step} {sum(part.seconds[step] for part in parts):.0f} s" for step in ("read", "evaluate", "write")
    )
    print(f"{len(names)} relations of {len(files)} files: {ours.cpu:.1f} s CPU, {ours.megabytes:.0f} MB")
    print(f"  wall time: {steps}", flush=True)
    peer = total(measure(llc(path)) for path in files)
    print(f"llc: {peer.cpu:.1f} s CPU; the library takes {ours.cpu / peer.cpu:.2f} times as long")


if __name__ == "__main__":
    main()
