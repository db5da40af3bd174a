"""The time and memory of analyzing the corpus's SPIR-V modules in one run, beside spirv-val over the same modules.

python -m benchmarks.spirv CORPUS
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import WARPLOG, measure, warm_up


def main(corpus: Path) -> None:
    folder = corpus / "spirv"
    modules = sorted(folder.glob("*.spv"))
    warm_up()
    # One shell starts them all, so that the cost of starting a process from Python is not charged to the peer.
    peer = measure(["sh", "-c", 'for module; do spirv-val "$module" || exit; done', "sh", *modules])
    with tempfile.TemporaryDirectory() as scratch:
        own = measure([*WARPLOG, "analyze", folder, "--jobs", "1", "--out", Path(scratch) / "run"])
    print(f"spirv-val on {len(modules)} modules: {peer.cpu:.1f} s of CPU")
    print(f"warplog analyze: {own.cpu:.1f} s of CPU, {own.cpu / peer.cpu:.1f} times that, in {own.megabytes:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
