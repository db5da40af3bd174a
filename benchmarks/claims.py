"""Runs kernels lane by lane, and holds `value_range`, `lane_stride`, `trip_count` and their kin against that.

python -m benchmarks.claims PATH... [--steps N]
python -m benchmarks.claims --generated N

A folder stands for its LLVM kernels. Each file is analyzed as it is and run with three launches, and then analyzed and
run with one launch that the rules are told. `--generated` takes N random modules, as they are and optimized.
"""

import argparse
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tests.support import generator_integers
from tests.support.claims import Claims, declare
from tests.support.executor import Launch
from tests.support.executor.values import Unsupported
from warplog.ir import Module, parse, read
from warplog.ir.formats import FORMATS


def check(module: Module, launches: Sequence[Launch]) -> Counter[str]:
    claims, totals = Claims(module), Counter[str]()
    for kernel in (each for each in module.functions if each.is_kernel):
        try:
            for launch in launches:
                claims.run(kernel, launch)
            totals["kernels"] += 1
        except Unsupported:
            totals["not run"] += 1
    for message in claims.contradicted.values():
        print(f"  CONTRADICTED in {message}")
    for instruction in claims.wrapped:
        print(f"  an index wraps in {instruction.text.strip()}")
    totals.update({f"{name} rows": len(rows) for name, rows in claims.rows.items()})
    totals.update({f"{name} tested": amount for name, amount in claims.counts().items()})
    totals.update(contradicted=len(claims.contradicted), wrapped=len(claims.wrapped))
    return totals


def modules(options: argparse.Namespace) -> Iterator[tuple[str, Module]]:
    for path in options.paths:
        for each in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if each.suffix in FORMATS["llvm"].suffixes and not each.name.startswith("lib-"):
                yield str(each), read(each)
    for seed in range(options.generated):
        text = generator_integers.module(seed, 40).encode()
        yield f"generated {seed}", parse(text, "generated.ll")
        for passes in ("sroa", "default<O2>"):
            command = ["opt-22", "-S", f"-passes={passes}", "-disable-loop-unrolling"]
            done = subprocess.run(command, input=text, capture_output=True, check=True)
            yield f"generated {seed}, after {passes}", parse(done.stdout, "generated.ll")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--steps", type=int, default=5_000, help="of each run")
    parser.add_argument("--generated", type=int, default=0)
    options, totals = parser.parse_args(), Counter[str]()
    for number, (name, module) in enumerate(modules(options)):
        print(name, flush=True)
        totals.update(check(module, [Launch(seed, steps=options.steps) for seed in (0, 1, 5)]))
        declare(module, launch := Launch(2 + number % 12, steps=options.steps))
        totals.update(check(module, [launch]))
    print("In all, with each file counted twice:", dict(totals))
    raise SystemExit(bool(totals["contradicted"]))


if __name__ == "__main__":
    main()
