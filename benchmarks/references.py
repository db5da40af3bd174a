"""Holds the analyses against LLVM and a naive solver, over a corpus.

python -m benchmarks.references CORPUS [liveness|control|trips|divergence|estimate|roundtrip]...
python -m benchmarks.references MODERN_CORPUS modern_estimate
"""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

import warplog
from benchmarks.corpus import amdgcn_kernels, llc
from tests.support import llvm_printers as opt
from tests.support import naive
from warplog import ir
from warplog.ir.llvm.toolchain import canonical_text, decode
from warplog.testing import rows


def report(what: str, ours: set[tuple[str, ...]], theirs: set[tuple[str, ...]]) -> None:
    # `opt` prints no name for a function that has only a number, so those cannot be matched.
    ours, theirs = ({row for row in side if row[1] and not row[1].isdigit()} for side in (ours, theirs))
    missing, added = sorted(theirs - ours), sorted(ours - theirs)
    print(f"{what}: {len(theirs):,} rows expected; {len(missing):,} missing", end=" ")
    print(f"({len(missing) / len(theirs):.3%}), {len(added):,} added ({len(added) / len(theirs):.3%})")
    for label, found in (("missing", missing), ("added", added)):
        if found:
            worst = pd.Series([f"{Path(row[0]).name} {row[1]}" for row in found]).value_counts().head(5)
            print(f"  {label}, by function: {worst.to_dict()}")


def liveness(corpus: Path) -> None:
    total = wrong = 0
    paths = sorted((corpus / "llvm").iterdir())
    for path in paths:
        run = warplog.analyze(path)
        expected = naive.liveness_rows(decode(path.read_bytes(), str(path)))
        for relation, theirs in zip(("live_in", "live_out"), expected, strict=True):
            total += len(theirs)
            wrong += len(theirs ^ rows(run, relation, "function", "block", "value"))
    print(f"liveness: {wrong:,} of {total:,} rows differ from the naive solver's, in {len(paths)} modules")


def control(corpus: Path) -> None:
    paths = amdgcn_kernels(corpus)
    run = warplog.analyze(paths)
    for relation, columns, printer, reader in (
        ("idom", ("block", "parent"), "domtree", opt.tree_edges),
        ("ipdom", ("block", "parent"), "postdomtree", opt.tree_edges),
        ("loop_contains", ("header", "block"), "loops", opt.loop_blocks),
        ("region", ("entry", "exit"), "regions", opt.regions),
    ):
        theirs = {(str(path), *row) for path in paths for row in reader(opt.printed(path, printer))}
        report(relation, rows(run, relation, "file", "function", *columns), theirs)


def trips(corpus: Path) -> None:
    paths = sorted((corpus / "llvm").iterdir())
    theirs = {(str(path), *row) for path in paths for row in opt.trip_counts(path)}
    ours = rows(warplog.analyze(paths), "trip_count", "file", "function", "header", "trips")
    loops = {row[:3] for row in theirs}
    different = sorted(row for row in ours - theirs if row[:3] in loops)
    print(
        f"trip_count: {len(ours & theirs):,} of LLVM's {len(theirs):,} ({len(ours & theirs) / len(theirs):.1%}),",
        end=" ",
    )
    print(f"{len(different)} different, {len(ours - theirs) - len(different):,} more")
    for label, found in (("different", different), ("missing", sorted(theirs - ours))):
        for file, *rest in found:
            print(f"  {label}:", Path(file).name, *rest)


def divergence(corpus: Path) -> None:
    nvptx = sorted((corpus / "llvm").glob("*.nvptx64.O*"))
    for target, paths in (("amdgcn", amdgcn_kernels(corpus)), ("nvptx64", nvptx)):
        sections = {str(path): opt.printed(path, "uniformity") for path in paths}
        theirs = {(path, *row) for path, found in sections.items() for row in opt.divergent_values(found)}
        # LLVM does not analyze a function that is marked `optnone`.
        ours = rows(warplog.analyze(paths), "divergent", "file", "function", "value")
        report(f"divergent, {target}", {row for row in ours if row[1] in sections[row[0]]}, theirs)


def estimate(corpus: Path) -> None:
    paths = [path for path in amdgcn_kernels(corpus) if ".O0." not in path.name]
    allocated = [
        (str(path), kernel, int(registers))
        for path in paths
        for kernel, registers in re.findall(
            r"\.amdhsa_kernel (\S+).*?; NumVgprs: (\d+)",
            subprocess.run(llc(path, "-"), capture_output=True, text=True, check=True).stdout,
            re.DOTALL,
        )
    ]
    truth = pd.DataFrame(allocated, columns=["file", "function", "allocated"])
    _score(truth.assign(group=[Path(name).name.split("-")[0] for name in truth.file]))


def modern_estimate(corpus: Path) -> None:
    """Of a corpus with a `truth.csv`: its kernels in LLVM IR that do not spill."""
    truth = pd.read_csv(corpus / "truth.csv").query("spills == 0 and not file.str.endswith('.ptx')")
    vendor = ["AMD" if target.startswith("gfx") else "NVIDIA" for target in truth.target]
    files = [str(corpus / name) for name in truth.file]
    _score(pd.DataFrame({"file": files, "function": truth.kernel, "allocated": truth.vector, "group": vendor}))


def _score(truth: pd.DataFrame) -> None:
    both = warplog.analyze(sorted(set(truth.file)))["function_pressure"].query("bank == 'vector'").merge(truth)
    for name, kernels in [("all", both), *both.groupby("group")]:
        error, ratio = kernels.peak - kernels.allocated, kernels.peak / kernels.allocated
        far = (kernels.allocated > 64) & ~ratio.between(0.5, 2, inclusive="neither")
        print(
            f"estimate, {name}: {len(kernels)} kernels,",
            f"Spearman {kernels.peak.rank().corr(kernels.allocated.rank()):.3f},",
            f"median error {error.abs().median():.0f} registers ({(ratio - 1).abs().median():.1%}),",
            f"median signed error {error.median():+.0f}, {far.sum()} over 64 registers out by a factor of 2",
        )


def roundtrip(corpus: Path) -> None:
    def printed(text: str) -> str:
        # The comments list predecessors in an order that only bitcode records.
        return re.sub(r"(?m)^; ModuleID.*\n| +; preds = .*", "", text)

    paths = sorted((corpus / "llvm").iterdir())
    changed = []
    for path in paths:
        module = ir.read(path)
        assert module.dialect
        before = canonical_text(decode(path.read_bytes(), str(path)), str(path))
        if printed(module.dialect.write(module).decode()) != printed(before):
            changed.append(path.name)
    print(f"read and written with no pass: {len(changed)} of {len(paths)} modules print differently {changed or ''}")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (liveness, control, trips, divergence, estimate, roundtrip)}
    for name in sys.argv[2:] or checks:
        (checks | {"modern_estimate": modern_estimate})[name](Path(sys.argv[1]))
