"""Of the accesses that kernels run, how many have a known object; and how many instructions have no known opcode.

python -m benchmarks.objects FOLDER...
"""

import sys
from pathlib import Path

import warplog
from warplog.files import find_files

RULES = """
.decl runs(instruction: Instruction)
runs(instruction) :- instruction_block(instruction, block), block_function(block, function), runs_in(function, _).

.decl reached(instruction: Instruction, space: symbol)
reached(instruction, space) :- access_space(instruction, _, space), runs(instruction).

.decl lost(instruction: Instruction, space: symbol)
lost(instruction, space) :- access_space(instruction, address, space), points_to(address, -1), runs(instruction).
"""
QUESTION = """
    select space, count(*) as accesses, count(*) - count(lost.instruction) as known
    from reached left join lost using (file, function, instruction, space)
    where space in ('shared', 'global') group by space order by space
"""


def main(folder: Path) -> None:
    paths = [each.path for each in find_files(folder) if not Path(each.path).name.startswith("lib-")]
    run = warplog.analyze(paths, measure=False).query(RULES)
    shares = [f"{row.space} {row.known:,} of {row.accesses:,}" for row in run.sql(QUESTION).itertuples()]
    opcodes = run["opcode"]["opcode"]
    print(f"{folder}, {len(paths)} files. Known objects: {'; '.join(shares)}.", end=" ")
    print(f"Of {len(opcodes):,} instructions, {(opcodes == 'other').sum():,} are `other`", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        main(Path(name))
