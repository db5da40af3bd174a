"""Runs every kernel that `lower` changes, before and after, as one whole group, and compares what each lane puts out.

python -m benchmarks.lanes PATH... [--every N] [--passes a,b] [--rules FILE] [--max-registers N] [--keep FOLDER]
                            [--plant FAULT]

A folder stands for its LLVM kernels. `--keep` holds the lowered files, so that a second run only executes.
A kernel is `equal` if some launch ran to its end, stored something and met no undefined behaviour. It is
`equal in part` if each launch was cut, or had such behaviour in the input too, or only read and compared.
With `--plant`, a rewrite is made wrong on purpose, and the benchmark fails unless it finds a difference.
"""

import argparse
import json
import tempfile
from bisect import bisect_left
from collections import Counter, defaultdict
from contextlib import nullcontext
from pathlib import Path

import networkx as nx

from benchmarks.corpus import llvm_kernels
from tests.support.executor import Launch, difference, run
from tests.support.executor.values import Unsupported
from tests.support.passes import run_passes
from tests.support.planted import FAULTS, planted
from warplog.ir import Block, Function, Module, read
from warplog.lowering.backend import attach_meter
from warplog.rulebook.library import load_rules
from warplog.transforms.context import Context
from warplog.transforms.pipeline import DEFAULT_PASSES

# With a budget and no compiler, every rewrite is made whatever it costs.
PLANTED_BUDGET = 32
MAX_LAUNCHES = 100
PATIENCE = 5_000
MAX_STEPS = 150_000
"""For all the launches of one kernel."""


def made_or_moved(old: Block | None, new: Block) -> int:
    """Those outside the longest run of instructions that keep their order. One that was read remembers its text."""
    places = defaultdict(list)
    for place, instruction in reversed(list(enumerate(old.instructions if old else ()))):
        places[instruction.text].append(place)
    texts = [each.text for each in new.instructions if each.opcode != "debug"]
    ends: list[int] = []
    for place in (places[text].pop() for text in texts if places[text]):
        at = bisect_left(ends, place)
        ends[at : at + 1] = [place]
    return len(texts) - len(ends)


def lower(path: Path, output: Path, options: argparse.Namespace) -> dict[str, list[int]]:
    """Gives, for each function that changed, how many instructions of each of its blocks were made or moved."""
    notes = output.with_suffix(".json")
    if not notes.exists():
        budget = options.max_registers or (PLANTED_BUDGET if options.plant else None)
        context = Context(read(path), load_rules(options.rules), max_registers=budget)
        if not budget:
            attach_meter(context)
        with planted(options.plant) if options.plant else nullcontext():
            run_passes(context, options.passes.split(","))
        output.write_bytes(context.dialect.write(context.module))
        changes = {}
        for old, new in zip(read(path).functions, context.module.functions, strict=True):
            if [each.text for each in old.instructions()] != [each.text for each in new.instructions()]:
                named = {block.name: block for block in old.blocks}
                changes[new.name] = [made_or_moved(named.get(block.name), block) for block in new.blocks]
        notes.write_text(json.dumps(changes))
    return json.loads(notes.read_text())


def compare(before: Module, after: Module, kernel: Function, wanted: set[Block], weights: Counter[Block]) -> str:
    """Tries launches until little is left of `wanted`, and takes from it the blocks that ran with no difference."""
    verdict, steps, goal = "not run: it does nothing that can be seen", 0, sum(map(weights.__getitem__, wanted)) // 50
    for seed in range(MAX_LAUNCHES):
        new = run(after, kernel.name, Launch(seed, patience=PATIENCE + steps // 8))
        steps += new.steps
        is_whole = not new.undefined and not new.is_cut and bool(new.events)
        if wanted & new.executed or not verdict.startswith("equal") or (is_whole and verdict != "equal"):
            old = run(
                before, kernel.name, Launch(seed, steps=2 * Launch.steps, trips=new.trips + 1 if new.is_cut else None)
            )
            if not (found := difference(old, new)):
                wanted -= new.executed
                if (old.events or old.witnesses) and verdict != "equal":
                    verdict = "equal" if is_whole and not old.undefined else "equal in part"
            elif not old.undefined:  # Where the input's behaviour is undefined, any output is right.
                return f"DIFFERENT with seed {seed}: {found}"
        is_enough = verdict == "equal" or (verdict == "equal in part" and seed >= 5)
        if steps > MAX_STEPS or (is_enough and sum(map(weights.__getitem__, wanted)) <= goal):
            break
    return verdict


def check(path: Path, output: Path, options: argparse.Namespace) -> Counter[str]:
    changes, totals = lower(path, output, options), Counter[str]()
    before, after = read(path), read(output)
    functions = {function.name: function for function in after.functions}
    weights = Counter(
        {block: count for name in changes for block, count in zip(functions[name].blocks, changes[name], strict=True)}
    )
    calls = nx.DiGraph(
        {name: {each.operation.callee or name for each in body.instructions()} for name, body in functions.items()}
    )
    unseen = set(+weights)
    for kernel in (each for each in after.functions if each.is_kernel):
        if reached := changes.keys() & {kernel.name, *nx.descendants(calls, kernel.name)}:
            own = unseen.intersection(block for name in reached for block in functions[name].blocks)
            try:
                verdict = compare(before, after, kernel, wanted := set(own), weights)
                unseen -= own - wanted
            except Unsupported as error:
                verdict = f"not run: {error}"
            totals["kernels"] += 1
            totals[verdict.split(":")[0].split(" with ")[0]] += 1
            if not verdict.startswith("equal"):
                print(f"  {kernel.name}: {verdict}")
    totals["made or moved"] = weights.total()
    totals["executed"] = weights.total() - sum(weights[block] for block in unseen)
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only each Nth file")
    parser.add_argument("--passes", default=",".join(DEFAULT_PASSES))
    parser.add_argument("--rules", action="append", default=[], type=Path)
    parser.add_argument("--max-registers", type=int)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--plant", choices=FAULTS)
    options = parser.parse_args()
    totals = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(exist_ok=True)
        for path in llvm_kernels(*options.paths)[:: options.every]:
            name = f"{path.parent.name[:8]}-{path.name}"  # Triton's builds differ only in their folders.
            totals.update(own := check(path, folder / f"{name}.ll", options))
            print(name, dict(own), flush=True)
    print("In all:", dict(totals))
    raise SystemExit(bool(totals["DIFFERENT"]) != bool(options.plant))


if __name__ == "__main__":
    main()
