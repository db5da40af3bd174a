"""The verdicts on a suite of labelled kernels, with each witness checked by running the kernel lane by lane.

python -m benchmarks.races SUITE

SUITE/cases.csv has the columns of `--launch`, and `expected`: `free` or `race`.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import warplog
from tests.support import witnesses
from warplog.ir import read


def shortened(threads: list[dict[tuple[str, int], int]]) -> list[dict[tuple[str, int], int]]:
    """The arguments that a witness leaves open are large, and the executor may not get past the loops that they end."""
    return [
        {key: 16 if key[0] == "argument" and number > 4096 else number for key, number in each.items()}
        for each in threads
    ]


if __name__ == "__main__":
    suite = Path(sys.argv[1])
    cases = pd.read_csv(suite / "cases.csv")
    with TemporaryDirectory() as folder:
        stored = ["race_verdict", "race_witness"]
        run = warplog.analyze(suite, launch=suite / "cases.csv", out=Path(folder, "run"), store=stored)
        verdicts, numbers, parted = (
            frame.assign(file=[Path(each).name for each in frame["file"]])
            for frame in (run["race_verdict"], run["race_witness"], run.lint("divergent-barrier"))
        )
    cases["verdict"] = cases["file"].map(verdicts.set_index("file")["verdict"]).fillna("refused")
    print(pd.crosstab(cases["expected"], cases["verdict"]))
    is_parted = cases["file"].isin(parted["file"]) & (cases["expected"] == "free")
    print(f"free kernels with a divergent-barrier finding: {is_parted.sum()}")
    for row in cases[cases["expected"] != cases["verdict"]].itertuples():
        print(f"  {row.verdict}: {row.file}")
    confirmed = total = 0
    for file, own in numbers.groupby("file"):
        module, known = read(suite / str(file)), {}
        for kernel, threads in witnesses.witnesses(own):
            if (key := repr(threads)) not in known:
                known[key] = any(witnesses.is_confirmed(module, kernel, each) for each in (threads, shortened(threads)))
            confirmed, total = confirmed + known[key], total + 1
            if not known[key]:
                print(f"  not confirmed: {file}")
    print(f"witnesses confirmed lane by lane: {confirmed} of {total}")
