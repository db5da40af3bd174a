"""The PTX reader on a corpus with a `truth.csv`: what it knows, its liveness and estimate, and its time beside ptxas.

    python -m benchmarks.ptx CORPUS [knowledge] [liveness] [estimate] [time] [--ptxas PROGRAM]

The `ptxas` must be as new as the newest file. Triton brings one.
"""

import argparse
import os
import re
from functools import partial
from pathlib import Path

import pandas as pd

import warplog
from benchmarks.measure import WARPLOG, measure, total, warm_up
from tests.support.ptx import liveness_differences
from warplog.ir import Effect, Trait, read


def knowledge(paths: list[Path]) -> None:
    operations = [each.operation for path in paths for f in read(path).functions for each in f.instructions()]
    own = [each for each in operations if Trait.IMPLIED not in each.traits]
    unknown = sum(Effect.UNKNOWN in each.effects and each.opcode != "call" for each in own)
    print(f"{len(paths)} files, {len(own):,} instructions, {unknown} unknown; {len(operations) - len(own):,} implied")
    builds = [path for path in paths if path.with_suffix(".llir").exists()]
    for suffix in (".llir", ".ptx"):
        touches = warplog.analyze([path.with_suffix(suffix) for path in builds])["touches"]
        is_unknown = touches.object.isna() | (touches.object.astype(str) == "")
        accesses = is_unknown.groupby([touches.file, touches.instruction], observed=True).any()
        print(f"Triton's {suffix}: {len(accesses):,} accesses, {1 - accesses.mean():.1%} with a known object")


def liveness(paths: list[Path]) -> None:
    results = [liveness_differences(path, warplog.analyze(path)) for path in paths]
    differences = [each for _, found in results for each in found]
    print(f"liveness: {sum(count for count, _ in results):,} blocks, {len(differences)} differ", *differences[:5])


def estimate(corpus: Path, paths: list[Path]) -> None:
    """A row of the truth may name the IR that the PTX came from."""
    truth = pd.read_csv(corpus / "truth.csv").rename(columns={"kernel": "function"})
    truth["file"] = [str((corpus / name).with_suffix(".ptx")) for name in truth.file]
    both = warplog.analyze(paths)["function_pressure"].query("bank == 'vector'").merge(truth)
    makers = both.groupby([Path(name).relative_to(corpus).parts[0] for name in both.file])
    for name, kernels in [("all", both), ("with no spills", both.query("spills == 0")), *makers]:
        rank, error = kernels.peak.rank().corr(kernels.vector.rank()), (kernels.peak - kernels.vector).median()
        print(f"estimate, {name}: {len(kernels)} kernels, Spearman {rank:.3f}, median signed error {error:+.0f}")


def time(paths: list[Path], ptxas: str) -> None:
    warm_up()
    targets = [re.search(r"\.target (\w+)", path.read_text())[1] for path in paths]
    peer = total(measure([ptxas, "-arch", to, path, "-o", os.devnull]) for to, path in zip(targets, paths, strict=True))
    own = measure([*WARPLOG, "analyze", "--jobs", "1", *paths])
    print(f"ptxas: {peer.cpu:.1f} s of CPU")
    print(f"warplog analyze: {own.cpu:.1f} s of CPU, {own.cpu / peer.cpu:.2f} times that, in {own.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--ptxas", default="ptxas")
    options = parser.parse_args()
    parts = {"knowledge": knowledge, "liveness": liveness, "estimate": partial(estimate, options.corpus)}
    parts["time"] = partial(time, ptxas=options.ptxas)
    for name in options.parts or parts:
        parts[name](sorted(options.corpus.rglob("*.ptx")))


if __name__ == "__main__":
    main()
