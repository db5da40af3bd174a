"""Lower the corpus's SPIR-V modules and generated shaders, and have spirv-val and lavapipe judge the results.

    python -m benchmarks.spirv_lower CORPUS [SEEDS]

The exit status is 1 if anything fails.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tests.support.spirv import assemble, compile_glsl, control_flow, lowered, optimize, validate, without_merges
from tests.support.spirv_generator import GROUPS, random_shader
from tests.support.spirv_glsl import random_glsl
from tests.support.vulkan import lavapipe
from warplog.ir import IRError, parse

ALL_PASSES = ["structurize", "cse", "remat", "shuffles", "dce"]


def comes_back(binary: bytes) -> None:
    module = parse(binary, "module.spv")
    assert module.dialect.write(module) == binary, "the bytes differ"


def stays_valid(binary: bytes) -> None:
    result = lowered(binary)
    validate(result)
    assert control_flow(result) == control_flow(binary), "its control flow changed"


def becomes_valid(binary: bytes, environment: str = "vulkan1.3") -> None:
    validate(lowered(without_merges(binary)), environment)


def runs(binary: bytes, inputs: list[int], expected: list[int], groups: int = 1) -> None:
    result = lowered(binary, ALL_PASSES)
    validate(result)
    assert lavapipe().run(result, inputs, groups) == expected, "the results differ"


def checks(corpus: str, seeds: int) -> Iterator[tuple[str, object, Callable[[], None]]]:
    for path in sorted((Path(corpus) / "spirv").glob("*.spv")):
        binary = path.read_bytes()
        yield "modules come back byte for byte", path.name, partial(comes_back, binary)
        if ".spirv64." in path.name:
            yield "OpenCL modules validate", path.name, partial(becomes_valid, binary, "spv1.6")
        else:
            yield "Vulkan modules validate, with the same control flow", path.name, partial(stays_valid, binary)
            yield "Vulkan modules validate without their merges", path.name, partial(becomes_valid, binary)
    for seed in range(seeds):
        if shader := random_shader(seed):
            check = partial(runs, assemble(shader.text), shader.inputs, shader.expected, GROUPS)
            yield "generated graphs run as expected", seed, check
        for subgroups, prepare, claim in ((True, bytes, "with ballots"), (False, without_merges, "without merges")):
            source, inputs = random_glsl(seed, subgroups)
            binary = (optimize if seed % 2 else bytes)(compile_glsl(source, "comp"))
            check = partial(runs, prepare(binary), inputs, lavapipe().run(binary, inputs))
            yield f"generated GLSL shaders {claim} run as before", seed, check


def main(corpus: str, seeds: str = "100") -> int:
    tried, passed = Counter(), Counter()
    for claim, subject, check in checks(corpus, int(seeds)):
        tried[claim] += 1
        try:
            check()
        except (AssertionError, IRError) as fault:
            print(f"{subject}: not so that {claim}: {fault}", flush=True)
        else:
            passed[claim] += 1
    for claim, count in tried.items():
        print(f"{passed[claim]} of {count} {claim}")
    return int(passed != tried)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
