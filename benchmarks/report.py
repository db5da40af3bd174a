"""The size and the cost of the report of a whole corpus.

python -m benchmarks.report CORPUS
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import WARPLOG, measure

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        page, notes = Path(folder, "report.html"), Path(folder, "notes.txt")
        # The corpus has machine IR for a target that warplog refuses, so the status is 1.
        cost = measure([*WARPLOG, "report", sys.argv[1], "-o", page], one_core=False, check=False, errors=notes)
        if not page.exists():
            raise SystemExit(notes.read_text())
        print(f"{page.stat().st_size / 1e6:.1f} MB, in {cost.cpu:.0f} s of CPU and {cost.megabytes:.0f} MB")
