"""What the analyses say of each NVIDIA kernel in LLVM IR, beside what they say of the PTX that is made of it.

    python -m benchmarks.ptx_against_ir [-v] FOLDER...

The PTX is that of `llc-22`, or the one that Triton has put beside its IR. `-v` lists what differs.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import warplog

RULES = """
// An argument goes by its position. The back end merges and promotes local variables, and so do we.
.decl label(object: Value, name: symbol)
label(-1, "unknown").
label(object, cat("argument ", to_string(position))) :- argument(_, position, object).
label(object, name) :- global_variable(object, _, _), value_name(object, name).

.decl inside(instruction: Instruction, kernel: Function)
inside(instruction, root) :-
    instruction_block(instruction, block), block_function(block, function), runs_in(function, root).

.decl line(instruction: Instruction, number: number)
line(instruction, number) :- source_line(instruction, _, number, _).
line(instruction, 0) :- barrier(instruction, _), !source_line(instruction, _, _, _).

.decl said(kernel: Function, topic: symbol, fact: symbol)
said(root, "objects", cat(kind, " ", name)) :-
    touches(instruction, object, kind), label(object, name), instruction_block(instruction, block),
    block_function(block, root), kernel(root).
said(root, "divergent barriers", cat("line ", to_string(number))) :-
    barrier(instruction, "group"), !barrier_property(instruction, _), instruction_block(instruction, block),
    group_divergent_block(block, _), line(instruction, number), inside(instruction, root).
said(root, "lane strides", cat(kind, " ", name, " by ", to_string(bytes))) :-
    lane_stride(instruction, bytes), touches(instruction, object, kind), label(object, name), inside(instruction, root).
"""
TOPICS = ("objects", "divergent barriers", "lane strides")


def said_of(path):
    found = defaultdict(set)
    for row in warplog.analyze(path, measure=False).query(RULES)["said"].astype(str).itertuples():
        # PTX has fewer characters for names.
        found[row.kernel, row.topic].add(re.sub(r'[@"]', "", row.fact).replace("_$_", "."))
    return found


def ptx_of(path, scratch):
    if path.suffix == ".llir":
        return path.with_suffix(".ptx")
    processor = re.search(r'"target-cpu"="(\w+)"', path.read_text())
    command = ["llc-22", f"-mcpu={processor[1] if processor else 'sm_70'}", path, "-o", scratch / "made.ptx"]
    subprocess.run(command, check=True)
    return command[-1]


def main(*arguments):
    files = sorted(path for each in arguments if each != "-v" for path in Path(each).rglob("*.ll*"))
    counts = {topic: Counter() for topic in TOPICS}
    for path in (each for each in files if 'triple = "nvptx64' in each.read_text()):
        with tempfile.TemporaryDirectory() as scratch:
            in_ir, in_ptx = said_of(path), said_of(ptx_of(path, Path(scratch)))
        for kernel in sorted({kernel for kernel, _ in in_ir | in_ptx}):
            for topic in TOPICS:
                first, second = in_ir[kernel, topic], in_ptx[kernel, topic]
                counts[topic].update({"kernels": 1, "equal": first == second, "in both": len(first & second)})
                counts[topic].update({"only in the IR": len(first - second), "only in the PTX": len(second - first)})
                if first != second and "-v" in arguments:
                    print(
                        f"{path.name} {kernel[:40]}: {topic}: IR {sorted(first - second)}, PTX {sorted(second - first)}"
                    )
    for topic, count in counts.items():
        print(f"{topic}:", ", ".join(f"{amount} {name}" for name, amount in count.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
