"""Whether `cse,remat,dce` makes kernels for gfx90a and gfx942 faster, by a judge that `lower` does not use.

python -m benchmarks.remat CORPUS --model PROGRAM [--files GLOB...] [--no-measure] [--own-compiler]

`PROGRAM FILE.s PROCESSOR` models the kernels of AMD assembly, and prints CSV with the columns kernel, vector and time.
It gets what a stock `llc-22` makes of each file, before and after. That cannot read what Triton and IREE write, so
`--own-compiler` has warplog's LLVM compile both.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

import warplog
from benchmarks.corpus import llc
from warplog.ir import read

HEAVY = 64
PROCESSORS = ("gfx90a", "gfx942")
"""`llvm-mca-22` does not end on some code for gfx950."""


def modelled(path: Path, passes: list[str], processor: str, options: argparse.Namespace) -> dict[str, dict[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        module, assembly = Path(scratch, path.name), Path(scratch, "kernels.s")
        lowered = warplog.lower(path, passes, measure=bool(passes) and not options.no_measure)
        if options.own_compiler:
            lowered.write(assembly)
        else:
            lowered.write(module)
            subprocess.run(llc(module if passes else path, assembly), check=True)
        done = subprocess.run([options.model, assembly, processor], check=True, capture_output=True, text=True)
    return {row["kernel"]: row for row in csv.DictReader(done.stdout.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--files", nargs="+", default=["llvm/*.gfx90a.O3.ll"])
    parser.add_argument("--no-measure", action="store_true")
    parser.add_argument("--own-compiler", action="store_true")
    options = parser.parse_args()
    ratios, heavy = [], []
    for path in sorted(path for pattern in options.files for path in options.corpus.glob(pattern)):
        if (processor := read(path).functions[0].target.processor) not in PROCESSORS:
            continue
        before, after = (modelled(path, passes, processor, options) for passes in ([], ["cse", "remat", "dce"]))
        for kernel, old in before.items():
            ratios.append(ratio := max(float(after[kernel]["time"]), 1) / max(float(old["time"]), 1))
            heavy += [ratio] * (int(old["vector"]) > HEAVY)
            if abs(ratio - 1) > 0.02:
                print(f"{ratio:.2f}  {path.name}  {kernel}", flush=True)
    slower, faster = sum(each > 1.02 for each in ratios), sum(each < 0.98 for each in ratios)
    print(
        f"Of {len(ratios)} kernels, {faster} are over 2% faster and {slower} over 2% slower; worst: {max(ratios):.3f}"
    )
    if heavy:
        print(f"The {len(heavy)} with over {HEAVY} vector registers take {geometric_mean(heavy):.3f} of the time")


if __name__ == "__main__":
    main()
