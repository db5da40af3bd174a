"""The commands on a corpus's LLVM IR for AMD, beside `llc-22` compiling it, on one core each.

    python -m benchmarks.llvm CORPUS [analyze] [library] [lint] [lower] [--every N]

`library` stores the facts, the usual results, and every public relation that stands on the graph of `rules/values/` and
needs neither a compiler nor a solver. `lint` and `lower` find nothing compiled in the cache.
"""

import argparse
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

from benchmarks import findings
from benchmarks.corpus import amdgcn_kernels, linked, llc
from benchmarks.measure import WARPLOG, Cost, measure, total, warm_up
from warplog.rulebook.ruleset import Ruleset

Costs = Iterator[tuple[str, Cost]]


def analyze(inputs: Path, scratch: Path) -> Costs:
    yield "analyze", measure([*WARPLOG, "analyze", inputs, "--jobs", "1"])
    yield "analyze --out", measure([*WARPLOG, "analyze", inputs, "--jobs", "1", "--out", scratch / "run"])


def library(inputs: Path, scratch: Path) -> Costs:
    rules = Ruleset.shipped()
    behind = {name: rules.program.behind([name]) for name in rules.visible()}
    stored = [
        f"--store={name}"
        for name, relations in behind.items()
        if any(each.name.startswith("graph.") for each in relations)
        and not any(each.solver or each.name == "allocation" for each in relations)
    ]
    command = [*WARPLOG, "analyze", inputs, "--jobs", "1", "--out", scratch / "library", *stored]
    yield f"library of {len(stored)} relations", measure(command)


def lint(inputs: Path, scratch: Path) -> Costs:
    yield "lint", findings.count(inputs)


def lower(inputs: Path, scratch: Path) -> Costs:
    for options in (["--no-measure"], []):
        cost = measure([*WARPLOG, "lower", inputs, "-o", scratch / "lowered", *options])
        yield " ".join(["lower", *options]), cost


PARTS: dict[str, Callable[[Path, Path], Costs]] = {each.__name__: each for each in (analyze, library, lint, lower)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--every", type=int, default=1, help="take only each Nth file")
    options = parser.parse_args()
    paths = amdgcn_kernels(options.corpus)[:: options.every]
    peer = total(measure(llc(path)) for path in paths)
    print(f"{f'llc-22 on {len(paths)} modules':26}{peer.cpu:7.1f} s of CPU{peer.megabytes:6.0f} MB", flush=True)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = name
        inputs = linked(paths, scratch / "inputs")
        warm_up()
        for part in options.parts or PARTS:
            rmtree(scratch / "warplog/compiled", ignore_errors=True)
            for label, cost in PARTS[part](inputs, scratch):
                figures = f"{cost.cpu:7.1f} s of CPU{cost.megabytes:6.0f} MB"
                print(f"{label:26}{figures}: {cost.cpu / peer.cpu:.3f} times as long", flush=True)


if __name__ == "__main__":
    main()
