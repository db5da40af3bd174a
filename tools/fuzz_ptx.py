"""Fuzz the PTX reader. Each input is read into a sound model, or refused with its line.

    python -m tools.fuzz_ptx FOLDER -max_total_time=120

FOLDER holds the seeds, such as tests/ptx/syntax.ptx, and receives what the fuzzer finds useful.
This needs `pip install atheris`.
"""

import sys
from random import Random

import atheris

with atheris.instrument_imports(include=["warplog.ir.ptx"]):
    from tests.support.ptx import mutated, try_to_read
    from warplog.ir.ptx.inline import behaviour_of
    from warplog.ir.ptx.reader import parse  # noqa: F401


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    rng = Random(seed)
    if rng.random() < 0.05:
        return atheris.Mutate(data, max_size)
    return mutated(data.decode(errors="replace"), rng).encode()[:max_size]


def try_one(data: bytes) -> None:
    """Its lines are also tried as inline assembly."""
    try_to_read(data)
    for line in data.decode(errors="replace").split("\n"):
        behaviour_of(
            line.replace("%rd", "$").replace("%r", "$").replace("%p", "$"), "=r,r,l,b,0,n", (1, None, None, 0, 16)
        )


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_one, custom_mutator=mutate)
    atheris.Fuzz()
