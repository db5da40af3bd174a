"""Which files share an evaluation. It is decided from their sizes, before any is read."""

import math
import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from warplog.ir.formats import BY_SUFFIX

T = TypeVar("T")

# An evaluation has a fixed cost of some hundred rules, and takes memory in step with its instructions.
BATCH_INSTRUCTIONS = 250_000
# Sharing fewer than this between processes costs more in start-up than it saves.
MIN_BATCH_INSTRUCTIONS = 20_000
_FILE_OVERHEAD = 300
_BYTES_PER_INSTRUCTION = {suffix: each.suffixes[suffix] for suffix, each in BY_SUFFIX.items()}


def estimated_instructions(path: str) -> int:
    size = os.path.getsize(path) if os.path.exists(path) else 0
    return _FILE_OVERHEAD + size // _BYTES_PER_INSTRUCTION.get(os.path.splitext(path)[1].lower(), 60)


def plan_batches(items: Sequence[T], weight: Callable[[T], int], jobs: int = 1) -> list[list[T]]:
    """Batches of like weight, as many for each job, in the order of `items`. A large item goes alone, and first."""
    total, most = sum(map(weight, items)), BATCH_INSTRUCTIONS
    large = min(most, max(MIN_BATCH_INSTRUCTIONS, total // jobs + 1))
    alone = sorted((item for item in items if weight(item) > large), key=weight, reverse=True)
    shared = [item for item in items if weight(item) <= large]
    rest = sum(map(weight, shared))
    count = math.ceil(rest / most / jobs) * jobs
    count = max(1, min(count, math.ceil(rest / min(MIN_BATCH_INSTRUCTIONS, most))))
    batches: list[list[T]] = [[] for _ in range(count)]
    before = 0
    for item in shared:
        batches[(2 * before + weight(item)) * count // (2 * rest)].append(item)
        before += weight(item)
    return [[item] for item in alone] + [batch for batch in batches if batch]


def in_pieces(items: list[T], most: int) -> list[list[T]]:
    return [items[start : start + most] for start in range(0, len(items), most)]
