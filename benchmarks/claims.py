"""Runs kernels lane by lane, and holds the library's rows against what happens.

python -m benchmarks.claims values|threads PATH... [--every N] [--steps N]
python -m benchmarks.claims values|threads --generated N

`values` checks `value_range`, `lane_stride`, `trip_count` and their kin. It analyzes each file as it is, for three
launches, and again for one launch that the rules are told. `threads` checks `touches`, `varies_in_group` and their kin.
A folder stands for its LLVM kernels. `--generated` takes N random modules, as they are and optimized.
"""

import argparse
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.corpus import llvm_kernels
from tests.support import generator_integers, generator_threads
from tests.support.claims import Claims, declare
from tests.support.executor import Launch
from tests.support.executor.values import Unsupported
from tests.support.thread_claims import ThreadClaims
from warplog.ir import Module, parse, read

KERNELS = 40
"""In one generated module."""


def held(claims: Claims | ThreadClaims, module: Module, launches: Sequence[Launch]) -> Counter[str]:
    totals = Counter[str]()
    for kernel in (each for each in module.functions if each.is_kernel):
        try:
            for launch in launches:
                claims.run(kernel, launch)
            totals["kernels"] += 1
        except Unsupported:
            totals["not run"] += 1
    for message in claims.contradicted.values():
        print(f"  CONTRADICTED in {message}")
    totals.update({f"{name} tested": amount for name, amount in claims.counts().items()})
    totals.update(contradicted=len(claims.contradicted))
    return totals


def values(module: Module, number: int, steps: int) -> Counter[str]:
    totals, told = Counter[str](), Launch(2 + number % 12, steps=steps)
    for launches in ([Launch(seed, steps=steps) for seed in (0, 1, 5)], [told]):
        if launches == [told]:
            declare(module, told)
        totals.update(held(claims := Claims(module), module, launches))
        totals.update({f"{name} rows": len(rows) for name, rows in claims.rows.items()}, wrapped=len(claims.wrapped))
        for instruction in claims.wrapped:
            print(f"  an index wraps in {instruction.text.strip()}")
    return totals


def threads(module: Module, number: int, steps: int) -> Counter[str]:
    return held(ThreadClaims(module), module, [Launch(seed, steps=steps) for seed in (0, 1)])


def generated(kind: str, count: int) -> Iterator[tuple[str, Module]]:
    for seed in range(count):
        if kind == "values":
            text, flags = generator_integers.module(seed, KERNELS), ["-disable-loop-unrolling"]
        else:
            text, flags = generator_threads.module(range(KERNELS * seed, KERNELS * (seed + 1))), []
        yield f"generated {seed}", parse(text.encode(), "generated.ll")
        for passes in ("sroa", "default<O2>"):
            command = ["opt-22", "-S", f"-passes={passes}", *flags]
            done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
            yield f"generated {seed}, after {passes}", parse(done.stdout, "generated.ll")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=("values", "threads"))
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only each Nth file")
    parser.add_argument("--steps", type=int, default=2_000, help="of each run")
    parser.add_argument("--generated", type=int, default=0)
    options, totals = parser.parse_args(), Counter[str]()
    check = values if options.kind == "values" else threads
    files = ((str(path), read(path)) for path in llvm_kernels(*options.paths)[:: options.every])
    for modules in (files, generated(options.kind, options.generated)):
        for name, module in modules:
            print(name, flush=True)
            totals.update(check(module, totals["modules"], options.steps), modules=1)
    print("In all, with each file counted twice:" if check is values else "In all:", dict(totals))
    raise SystemExit(bool(totals["contradicted"]))


if __name__ == "__main__":
    main()
