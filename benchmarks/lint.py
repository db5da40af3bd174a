"""`warplog lint` on the corpus's amdgcn kernels beside `llc-22` compiling them, on one core each.

python -m benchmarks.lint CORPUS
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import WARPLOG, amdgcn_kernels, llc, measure, total, warm_up

if __name__ == "__main__":
    paths = amdgcn_kernels(Path(sys.argv[1]))
    peer = total(measure(llc(path)) for path in paths)
    print(f"llc-22, {len(paths)} modules: {peer.cpu:.1f} s of CPU, {peer.megabytes:.0f} MB")
    with TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache  # So that every kernel is compiled for `spill`.
        warm_up()
        ours = measure([*WARPLOG, "lint", *paths, "--fail-on", "never"])
    print(
        f"lint: {ours.cpu:.1f} s of CPU, {ours.cpu / peer.cpu:.1f} times as long (at most 4); "
        f"{ours.megabytes:.0f} MB (at most 2,048)"
    )
