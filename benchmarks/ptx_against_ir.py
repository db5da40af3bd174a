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


def said_of(paths: list[Path]) -> dict[tuple[int, str, str], set[str]]:
    """By the number of the file, the kernel and the topic."""
    found, numbers = defaultdict(set), {str(path): number for number, path in enumerate(paths)}
    for row in warplog.analyze(paths, measure=False).query(RULES)["said"].astype(str).itertuples():
        # PTX has fewer characters for names.
        found[numbers[row.file], row.kernel, row.topic].add(re.sub(r'[@"]', "", row.fact).replace("_$_", "."))
    return found


def ptx_of(path: Path, made: Path) -> Path | None:
    if path.suffix == ".llir":
        return path.with_suffix(".ptx")
    processor = re.search(r'"target-cpu"="(\w+)"', path.read_text())
    command = ["llc-22", f"-mcpu={processor[1] if processor else 'sm_70'}", path, "-o", made]
    return None if subprocess.run(command, capture_output=True).returncode else made


def main(*arguments: str) -> None:
    found = sorted(path for each in arguments if each != "-v" for path in Path(each).rglob("*.ll*"))
    files = [each for each in found if re.search(r'triple = "nvptx64|\bptx_kernel\b', each.read_text())]
    with tempfile.TemporaryDirectory() as scratch:
        made = {path: ptx_of(path, Path(scratch, f"{number}.ptx")) for number, path in enumerate(files)}
        files = [each for each in files if made[each]]
        in_ptx = said_of([made[each] for each in files])
    print(f"{len(files)} modules, and {len(made) - len(files)} that llc-22 cannot compile")
    in_ir, counts = said_of(files), {topic: Counter() for topic in TOPICS}
    for number, kernel in sorted({key[:2] for key in in_ir | in_ptx}):
        for topic in TOPICS:
            first, second = in_ir[number, kernel, topic], in_ptx[number, kernel, topic]
            counts[topic].update({"kernels": 1, "equal": first == second, "in both": len(first & second)})
            counts[topic].update({"only in the IR": len(first - second), "only in the PTX": len(second - first)})
            if first != second and "-v" in arguments:
                print(
                    f"{files[number]} {kernel[:40]}: {topic}: IR {sorted(first - second)}, PTX {sorted(second - first)}"
                )
    for topic, count in counts.items():
        print(f"{topic}:", ", ".join(f"{amount} {name}" for name, amount in count.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
