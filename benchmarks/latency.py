"""How long one question about one kernel takes, beside importing pandas and DuckDB.

python -m benchmarks.latency CORPUS
"""

import sys
from pathlib import Path

import warplog
from benchmarks.measure import WARPLOG, measure, warm_up

KERNEL = "llvm/darktable-demosaic_markesteijn.gfx90a.O3.ll"
EXAMPLE = Path(__file__).parents[1] / "examples/uncoalesced_accesses.dl"
ROUNDS = 3


def main(corpus: Path) -> None:
    warm_up()
    kernel = corpus / KERNEL
    run = warplog.analyze(kernel)
    row = run["live_in"].iloc[-1]
    commands: dict[str, list[str | Path]] = {
        "import pandas, duckdb": [sys.executable, "-c", "import pandas, duckdb"],
        "--help": [*WARPLOG, "--help"],
        "check": [*WARPLOG, "check", EXAMPLE],
        "query live_in": [*WARPLOG, "query", kernel, "live_in"],
        "query loop_pressure": [*WARPLOG, "query", kernel, "loop_pressure"],
        "explain": [*WARPLOG, "explain", kernel],
        "why": [*WARPLOG, "why", kernel, f"live_in({row['block']}, {row['value']})", "--function", row["function"]],
    }
    # Rounds go over all the commands, so that a slow moment of the machine does not fall on one of them.
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(ROUNDS)]
    best = {
        name: (min(each[name].cpu for each in rounds), min(each[name].wall for each in rounds)) for name in commands
    }
    base_cpu, base_wall = best["import pandas, duckdb"]
    print(f"{kernel.name}: {run.status['instructions'].sum():,} instructions; the best of {ROUNDS}, on one core")
    print(f"{'':<22}{'CPU s':>7}{'ratio':>7}{'wall s':>8}{'ratio':>7}")
    for name, (cpu, wall) in best.items():
        print(f"{name:<22}{cpu:>7.2f}{cpu / base_cpu:>7.2f}{wall:>8.2f}{wall / base_wall:>7.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
