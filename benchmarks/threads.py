"""Runs kernels lane by lane, and holds `touches`, `varies_in_group` and their kin against what happens.

python -m benchmarks.threads PATH... [--steps N]
python -m benchmarks.threads --generated N

A folder stands for its LLVM kernels. `--generated` takes N random modules, as they are and optimized.
"""

import argparse
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tests.support import generator_threads
from tests.support.executor import Launch
from tests.support.executor.values import Unsupported
from tests.support.thread_claims import ThreadClaims
from warplog.ir import Module, parse, read
from warplog.ir.formats import FORMATS


def modules(options: argparse.Namespace) -> Iterator[tuple[str, Module]]:
    for path in options.paths:
        for each in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if each.suffix in FORMATS["llvm"].suffixes and not each.name.startswith("lib-"):
                yield str(each), read(each)
    for first in range(0, 40 * options.generated, 40):
        text = generator_threads.module(range(first, first + 40)).encode()
        yield f"generated {first}", parse(text, "generated.ll")
        for passes in ("sroa", "default<O2>"):
            done = subprocess.run(["opt-22", "-S", f"-passes={passes}"], input=text, capture_output=True, check=True)
            yield f"generated {first}, after {passes}", parse(done.stdout, "generated.ll")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--steps", type=int, default=3_000, help="of each run")
    parser.add_argument("--generated", type=int, default=0)
    options, totals = parser.parse_args(), Counter[str]()
    for name, module in modules(options):
        claims = ThreadClaims(module)
        for kernel in (each for each in module.functions if each.is_kernel):
            try:
                for seed in (0, 1):
                    claims.run(kernel, Launch(seed, steps=options.steps))
                totals["kernels"] += 1
            except Unsupported:
                totals["not run"] += 1
        for message in claims.contradicted.values():
            print(f"CONTRADICTED in {name}, {message}", flush=True)
        totals.update(claims.counts(), contradicted=len(claims.contradicted))
    print("Tested:", dict(totals))
    raise SystemExit(bool(totals["contradicted"]))


if __name__ == "__main__":
    main()
