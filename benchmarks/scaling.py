"""How the cost of `analyze` and `lower` grows when one thing in a module grows ten times.

python -m benchmarks.scaling [SHAPE]...

Start-up flatters a ratio of times, so each is also given with the cost of a trivial module taken off both sides.
That one is `nan` where the smaller module is so quick that noise hides its cost.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import WARPLOG, Cost, measure

Lines = Iterator[str]


def kernel(body: Lines, name: str = "k") -> Lines:
    yield f'define amdgpu_kernel void @{name}(ptr addrspace(1) %out, i32 %n) "target-cpu"="gfx90a" {{'
    yield "entry:\n%v0 = call i32 @llvm.amdgcn.workitem.id.x()"
    yield from body
    yield "ret void\n}"


def diamonds(blocks: int) -> Lines:
    for i in range(blocks // 3):
        yield f"%c{i} = icmp slt i32 %v{i}, %n\nbr i1 %c{i}, label %a{i}, label %b{i}"
        yield f"a{i}:\n%x{i} = add i32 %v{i}, {i}\nbr label %j{i}\nb{i}:\n%y{i} = mul i32 %v{i}, 3\nbr label %j{i}"
        yield f"j{i}:\n%v{i + 1} = phi i32 [ %x{i}, %a{i} ], [ %y{i}, %b{i} ]"
    yield f"store i32 %v{blocks // 3}, ptr addrspace(1) %out"


def early_exits(blocks: int) -> Lines:
    for i in range(blocks):
        yield f"%v{i + 1} = mul i32 %v{i}, 3\n%c{i} = icmp eq i32 %v{i + 1}, %n"
        yield f"br i1 %c{i}, label %end, label %b{i}\nb{i}:"
    yield f"store i32 %v{blocks}, ptr addrspace(1) %out\nbr label %end\nend:"


def loop_nest(depth: int) -> Lines:
    for i in range(depth):
        yield f"br label %h{i}\nh{i}:\n%i{i} = phi i32 [ 0, %{f'h{i - 1}' if i else 'entry'} ], [ %next{i}, %l{i} ]"
    yield f"store i32 %v0, ptr addrspace(1) %out\nbr label %l{depth - 1}"
    for i in reversed(range(depth)):
        yield f"l{i}:\n%next{i} = add i32 %i{i}, 1\n%c{i} = icmp slt i32 %next{i}, %v0"
        yield f"br i1 %c{i}, label %h{i}, label %{f'l{i - 1}' if i else 'end'}"
    yield "end:"


def switch(cases: int) -> Lines:
    yield f"switch i32 %v0, label %j [ {' '.join(f'i32 {i}, label %c{i}' for i in range(cases))} ]"
    for i in range(cases):
        yield f"c{i}:\n%x{i} = add i32 %n, {i}\nbr label %j"
    yield f"j:\n%r = phi i32 [ 0, %entry ], {', '.join(f'[ %x{i}, %c{i} ]' for i in range(cases))}"
    yield "store i32 %r, ptr addrspace(1) %out"


def one_block(values: int) -> Lines:
    for i in range(values):
        yield f"%v{i + 1} = {'add' if i % 2 else 'xor'} i32 %v{i}, %v{max(i - 20, 0)}"
    yield f"store i32 %v{values}, ptr addrspace(1) %out"


def variables(count: int) -> Lines:
    yield from (f"%a{i} = alloca [{i % 7 + 1} x i32], addrspace(5)" for i in range(count))
    for i in range(count):
        yield f"call void @llvm.lifetime.start.p5(ptr addrspace(5) %a{i})\nstore i32 %v0, ptr addrspace(5) %a{i}"
    for i in range(count):
        yield f"%x{i} = load i32, ptr addrspace(5) %a{i}\nstore volatile i32 %x{i}, ptr addrspace(1) %out"
        yield f"call void @llvm.lifetime.end.p5(ptr addrspace(5) %a{i})"


def functions(count: int) -> Lines:
    for i in range(count):
        yield from kernel(diamonds(6), f"k{i}")


SHAPES: dict[str, tuple[Callable[[int], Lines], int]] = {
    "diamonds": (lambda size: kernel(diamonds(size)), 15_000),
    "early_exits": (lambda size: kernel(early_exits(size)), 2_000),
    "loop_nest": (lambda size: kernel(loop_nest(size)), 1_200),
    "switch": (lambda size: kernel(switch(size)), 10_000),
    "one_block": (lambda size: kernel(one_block(size)), 100_000),
    "variables": (lambda size: kernel(variables(size)), 20_000),
    "functions": (functions, 10_000),
}


def write(path: Path, lines: Lines) -> Path:
    path.write_text("\n".join(['target triple = "amdgcn-amd-amdhsa"', *lines, ""]))
    return path


def costs(path: Path) -> dict[str, Cost]:
    lower = [*WARPLOG, "lower", path, "-o", path.with_name("out.ll"), "--no-measure"]  # Else LLVM's time would rule.
    return {
        "analyze": measure([*WARPLOG, "analyze", path, "--jobs", "1"]),
        "lower": measure(lower),
        "allocas": measure([*lower, "--passes", "allocas"]),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "in.ll")
        costs(write(path, kernel(diamonds(3))))
        base = costs(path)
        for name in sys.argv[1:] or SHAPES:
            make, size = SHAPES[name]
            small, large = costs(write(path, make(size // 10))), costs(write(path, make(size)))
            for command, floor in base.items():
                (cpu, _, memory), (more_cpu, _, more_memory) = small[command], large[command]
                net = (more_cpu - floor.cpu) / (cpu - floor.cpu) if cpu > 1.2 * floor.cpu else float("nan")
                print(
                    f"{name}, {size // 10:,} to {size:,}, {command}: {cpu:.1f} to {more_cpu:.1f} s of CPU",
                    f"({more_cpu / cpu:.1f} times; less start-up, {net:.1f}),",
                    f"{memory:.0f} to {more_memory:.0f} MB ({more_memory / memory:.1f} times)",
                    flush=True,
                )
