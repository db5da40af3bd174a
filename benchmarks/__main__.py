"""The benchmarks behind docs/performance.md, in one run. Each one's output goes to a file of its own.

    python -m benchmarks CORPUS [--modern FOLDER] [--suite FOLDER] [--model PROGRAM] [--ptxas PROGRAM] [--only NAME...]

First come the short timings, alone. The long ones then take turns on one core, while the other cores run those that
only count. One that lacks an input is left out.
"""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.measure import warm_up

OUTPUT = Path("build/benchmarks")
ALONE = {
    "latency": "latency {corpus}",
    "spirv": "spirv {corpus}",
    "analyze": "llvm {corpus} analyze",
    "ptx-time": "ptx {modern} time --ptxas {ptxas}",
    "runs": "runs {corpus}",
}
TIMED = {
    "mir": "mir {corpus}",
    "llvm": "llvm {corpus} library lint lower",
    "llvm-modern": "llvm {modern}/hip",
    "engines": "engines {corpus} --threads 1 --only shipped closure same-generation points-to",
    "scaling": "scaling",
    "structurize": "structurize",
}
COUNTED = {
    "races": "races {suite}",
    "cluster": "cluster {corpus}",
    "references": "references {corpus}",
    "estimate-modern": "references {modern} modern_estimate",
    "allocation": "allocation {modern}",
    "ptx": "ptx {modern} knowledge liveness estimate",
    "remat": "remat {corpus} --model {model}",
    "remat-modern": "remat {modern} --model {model} --files **/*.gfx942.ll **/*.llir --own-compiler",
    "parity": "engines_parity datasets tests {corpus}/mir {modern}/iree",
    "findings": "findings {corpus}/spirv {modern}/triton {modern}/triton35 {modern}/nvrtc",
    "objects": "objects {corpus}/llvm {corpus}/spirv {modern}/hip {modern}/triton {modern}/nvrtc",
    "ptx_against_ir": "ptx_against_ir {corpus} {modern}",
    "values": "claims values {corpus}/llvm {modern}/triton --every 5",
    "threads": "claims threads {corpus}/llvm {modern}/triton --every 5",
    "lanes": "lanes {corpus}/llvm {modern}/triton --every 9",
    "report": "report {corpus}",
}


def run(name: str, arguments: list[str]) -> bool:
    started = time.monotonic()
    with (OUTPUT / f"{name}.txt").open("w") as output:
        command = [sys.executable, "-u", "-m", f"benchmarks.{arguments[0]}", *arguments[1:]]
        status = subprocess.run(command, stdout=output, stderr=subprocess.STDOUT).returncode
    print(f"{output.name}: {'FAILED' if status else 'done'} after {time.monotonic() - started:.0f} s", flush=True)
    return not status


def in_turn(jobs: dict[str, list[str]]) -> list[bool]:
    return [run(name, arguments) for name, arguments in jobs.items()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    for name in ("--modern", "--suite", "--model"):
        parser.add_argument(name)
    parser.add_argument("--ptxas", default="ptxas")
    parser.add_argument("--only", nargs="*", choices=[*ALONE, *TIMED, *COUNTED], metavar="NAME")
    options = parser.parse_args()
    given = {name: value for name, value in vars(options).items() if value}

    def jobs(table: dict[str, str]) -> dict[str, list[str]]:
        found = {}
        for name in (name for name in table if name in (options.only or table)):
            try:
                found[name] = [word.format_map(given) for word in table[name].split()]
            except KeyError as lacking:
                print(f"{name} is left out: it needs {lacking.args[0].upper()}")
        return found

    alone, timed, counted = map(jobs, (ALONE, TIMED, COUNTED))
    OUTPUT.mkdir(parents=True, exist_ok=True)
    warm_up()
    passed = in_turn(alone)
    with ThreadPoolExecutor(os.cpu_count()) as cores:
        lanes = [timed, *({name: arguments} for name, arguments in counted.items())]
        passed += [each for lane in cores.map(in_turn, lanes) for each in lane]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
