"""What `lint` says of folders of kernels, with no launch given and nothing compiled.

python -m benchmarks.findings FOLDER...
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measure import WARPLOG, Cost, measure


def count(folder: Path, *options: str, one_core: bool = True) -> Cost:
    """Prints the findings of each check, each error, and the command's own summary."""
    with TemporaryDirectory() as scratch:
        table, notes = Path(scratch, "findings.csv"), Path(scratch, "notes.txt")
        command = [*WARPLOG, "lint", folder, "--format", "csv", "--fail-on", "never", *options]
        cost = measure(command, one_core=one_core, output=table, errors=notes)
        found, summary = pd.read_csv(table), notes.read_text().splitlines()[-4:]
    counts = found.groupby(["severity", "check"]).size()
    print(" ", ", ".join(f"{amount} {check} ({severity})" for (severity, check), amount in counts.items()))
    for row in found.query("severity == 'error'").itertuples():
        print(f"  {row.check}: {Path(str(row.file)).name} {str(row.function)[:40]}: {str(row.message)[:100]}")
    print(*(f"  {line[:200]}" for line in summary), sep="\n")
    return cost


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name)
        cost = count(Path(name), "--no-measure", one_core=False)
        print(f"  {cost.cpu:.0f} s of CPU, {cost.megabytes:.0f} MB", flush=True)
