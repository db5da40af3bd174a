"""`lower` with the default passes beside `llc-22`, on the corpus's amdgcn kernels, one core each.

python -m benchmarks.lower CORPUS [--check]

With --check, the nvptx64 kernels are lowered too, and `llc-22` must compile every output.
"""

import argparse
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.measure import WARPLOG, Cost, amdgcn_kernels, llc, measure, total, warm_up


def lower(paths: Iterable[Path], scratch: Path, *options: str) -> Cost:
    inputs = Path(tempfile.mkdtemp(dir=scratch))
    for path in paths:
        shutil.copy(path, inputs)
    return measure([*WARPLOG, "lower", inputs, "-o", scratch / "lowered", *options])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    paths = amdgcn_kernels(arguments.corpus)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")  # Nothing that it compiles may be there already.
        warm_up()
        theirs = total(measure(llc(path)) for path in paths)
        print(f"{len(paths)} files\n{'llc-22':18} {theirs.cpu:6.1f} s of CPU {theirs.megabytes:6.0f} MB")
        for options in (["--no-measure"], []):
            ours, title = lower(paths, scratch, *options), " ".join(["lower", *options])
            cost = f"{ours.cpu:6.1f} s of CPU {ours.megabytes:6.0f} MB"
            print(f"{title:18} {cost}: {ours.cpu / theirs.cpu:.2f} times as long", flush=True)
        if arguments.check:
            lower((arguments.corpus / "llvm").glob("*.nvptx64.O*"), scratch)
            outputs = sorted((scratch / "lowered").iterdir())
            for path in outputs:
                measure(llc(path))
            print(f"llc-22 compiles all {len(outputs)} outputs")


if __name__ == "__main__":
    main()
