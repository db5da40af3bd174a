"""Size and time of `structurize` beside LLVM's own passes, on generated functions, and how both grow with the input.

python -m benchmarks.structurize [--functions N] [--blocks N]
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import measure
from tests.support.generator import generate, module_text
from tests.support.generator_graphs import LARGE_SHAPES
from warplog import ir
from warplog.ir.graph import control_flow, depth_first

OPT = ["opt-22", "-S", "-passes=lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg"]


def lower(source: Path, output: Path) -> list[str | Path]:
    """Through the API: the command would also estimate the pressure before and after, which LLVM's passes do not."""
    script = "import sys, warplog; warplog.lower(sys.argv[1], 'structurize', measure=False).write(sys.argv[2])"
    return [sys.executable, "-c", script, source, output]


def sizes(path: Path) -> list[int]:
    """Only reachable instructions count, since warplog drops the others and LLVM does not."""
    return [
        sum(len(function.blocks[block].instructions) for block in depth_first(control_flow(function)).preorder)
        for function in ir.read(path).functions
    ]


def survives(text: str) -> bool:
    """LLVM may abort, or write a function that its own verifier refuses."""
    try:
        return not subprocess.run(OPT, input=text.encode(), capture_output=True, timeout=20, check=False).returncode
    except subprocess.TimeoutExpired:
        return False


def compare(count: int, folder: Path) -> None:
    functions = [function for function in map(generate, range(count)) if survives(module_text([function]))]
    source, ours, theirs = (folder / f"{name}.ll" for name in ("source", "ours", "theirs"))
    source.write_text(module_text(functions))
    our_cost, their_cost = measure(lower(source, ours)), measure([*OPT, source, "-o", theirs])
    before, after, peer = map(sizes, (source, ours, theirs))
    print(f"{count} functions; opt-22 survives {len(functions)}, with {sum(before)} instructions")
    for name, found, cost in (("warplog", after, our_cost), ("opt-22", peer, their_cost)):
        worst = max(new / old for new, old in zip(found, before, strict=True))
        growth = f"growth {sum(found) / sum(before):.3f}, at worst {worst:.2f}"
        print(f"{name:8} {sum(found):7} instructions, {growth}; {cost.cpu:.2f} s, {cost.megabytes:.0f} MB")
    ratios = [new / other for new, other in zip(after, peer, strict=True)]
    larger = sum(ratio > 1 for ratio in ratios)
    print(f"size ratio {sum(after) / sum(peer):.3f}; median {statistics.median(ratios):.3f}, worst {max(ratios):.2f}")
    print(f"larger than LLVM's in {larger} functions; time ratio {our_cost.cpu / their_cost.cpu:.1f}")


def scale(blocks: int, folder: Path) -> None:
    """Start-up is the cost of the same shape with 60 blocks. Where noise hides the rest, that ratio is `nan`."""
    source, output = folder / "large.ll", folder / "large.out.ll"
    print(f"\n{'shape':14} blocks  growth  seconds      MB  |  for 10 times the blocks: time, less start-up; memory")
    for name, shape in LARGE_SHAPES.items():
        costs = []
        for size in (60, blocks // 10, blocks):
            source.write_text(module_text([generate(0, graph=shape(size))]))
            costs.append(measure(lower(source, output)))
        start, small, large = costs
        count = len(re.findall(r"^b\d+:", source.read_text(), re.MULTILINE))
        net = (large.cpu - start.cpu) / (small.cpu - start.cpu) if small.cpu > 1.1 * start.cpu else float("nan")
        figures = f"{count:6} {sizes(output)[0] / sizes(source)[0]:7.2f} {large.cpu:8.2f} {large.megabytes:7.0f}"
        print(
            f"{name:14} {figures}  |  {large.cpu / small.cpu:.1f}, {net:.1f}; {large.megabytes / small.megabytes:.1f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functions", type=int, default=1000)
    parser.add_argument("--blocks", type=int, default=15_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.functions:
            compare(options.functions, Path(folder))
        if options.blocks:
            scale(options.blocks, Path(folder))


if __name__ == "__main__":
    main()
