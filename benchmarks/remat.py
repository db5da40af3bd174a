"""Whether `cse,remat,dce` makes kernels faster, by a judge that `lower` does not use.

python -m benchmarks.remat CORPUS --model PROGRAM [--files GLOB] [--no-measure]

`PROGRAM FILE.s PROCESSOR` models the kernels of AMD assembly, and prints CSV with the columns kernel, vector and time.
It gets what a stock `llc-22` makes of each file, before and after.
"""

import argparse
import csv
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measure import WARPLOG, llc, measure, processor_of

HEAVY = 64


def modelled(path: Path, model: str, scratch: Path) -> dict[str, dict[str, str]]:
    subprocess.run(llc(path, assembly := scratch / "kernels.s"), check=True)
    done = subprocess.run([model, assembly, processor_of(path)], check=True, capture_output=True, text=True)
    return {row["kernel"]: row for row in csv.DictReader(done.stdout.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--files", default="llvm/*.gfx90a.O3.ll", help="they are named as in the corpus")
    parser.add_argument("--no-measure", action="store_true")
    arguments = parser.parse_args()
    if not arguments.model:
        print("skipped, because no --model is given")
        return
    ratios, heavy = [], []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (inputs := scratch / "in").mkdir()
        for path in arguments.corpus.glob(arguments.files):
            shutil.copy(path, inputs)
        options = ["--passes", "cse,remat,dce", *["--no-measure"] * arguments.no_measure]
        measure([*WARPLOG, "lower", inputs, "-o", scratch / "out", *options])
        for path in sorted(inputs.iterdir()):
            before, after = (modelled(each, arguments.model, scratch) for each in (path, scratch / "out" / path.name))
            for kernel, old in before.items():
                ratios.append(ratio := max(float(after[kernel]["time"]), 1) / max(float(old["time"]), 1))
                heavy += [ratio] * (int(old["vector"]) > HEAVY)
                if abs(ratio - 1) > 0.02:
                    print(f"{ratio:.2f}  {path.name}  {kernel}", flush=True)
    print(
        f"{sum(each > 1.02 for each in ratios)} of {len(ratios)} kernels are over 2% slower; worst: {max(ratios):.3f}"
    )
    if heavy:
        print(f"The {len(heavy)} with over {HEAVY} vector registers take {geometric_mean(heavy):.3f} of the time")


if __name__ == "__main__":
    main()
