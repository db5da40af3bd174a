"""Checks the witness of a race by running the kernel lane by lane, apart from the rules and the solver."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from tests.support.executor import Launch, calls
from tests.support.executor.group import Group, _Cut
from tests.support.executor.memory import SHARED, Memory

_ATOMICS = "cmpxchg xchg add sub and or xor min max umin umax fadd uinc_wrap udec_wrap".split()
_CONFLICTS = [("write", "read"), ("write", "write"), ("write", "atomic"), ("atomic", "read")]


@dataclass(frozen=True)
class Given(Launch):
    numbers: dict = field(default_factory=dict)

    def axes(self, name):
        return tuple(self.numbers[name, axis] for axis in range(3))

    groups = property(lambda self: self.axes("groups"))
    place = property(lambda self: self.axes("group"))

    def group_size(self, function, outline):
        return self.axes("size")

    def made_up(self, keys, type_, is_argument=False):
        given = self.numbers.get(("argument", (int(keys.flat[0]) >> 16) - 1)) if is_argument else None
        found = super().made_up(keys, type_, is_argument)
        return found if given is None else np.full_like(found, given % 2**type_.bits)


class _Watched(Memory):
    """Notes the bytes that one lane reads and writes in each phase."""

    def __init__(self, launch, lane):
        super().__init__(launch)
        self.lane, self.seen = lane, {kind: defaultdict(set) for kind in ("read", "write", "atomic")}

    def note(self, kind, addresses, size, lanes):
        for start in () if lanes is None else addresses[lanes == self.lane].tolist():
            self.seen[kind][self.phase].update(range(start, start + size))

    def read(self, addresses, size, lanes):
        self.note("read", addresses, size, lanes)
        return super().read(addresses, size, lanes)

    def write(self, addresses, value, lanes):
        self.note("write", addresses, value.bits.shape[1], lanes)
        super().write(addresses, value, lanes)


def witnesses(frame):
    """From the rows of `race_witness`, the kernel and the two threads' numbers for each finding."""
    for (kernel, _), rows in frame.groupby(["function", "instruction"]):
        threads = (each for _, each in rows.groupby("thread"))
        yield kernel, [{(row.name, row.position): row.amount for row in each.itertuples()} for each in threads]


def _accesses(module, kernel, numbers, steps):
    launch, function = Given(steps=steps, numbers=numbers), next(f for f in module.functions if f.name == kernel)
    (x, y, z), (across, down, _) = launch.axes("thread"), launch.axes("size")
    group = Group(module, function, launch)
    group.memory = _Watched(launch, x + across * (y + down * z))
    note = group.note

    def note_atomics(name, lanes, places, rows):
        if name in _ATOMICS:
            group.memory.note("atomic", places, 1, lanes)
        note(name, lanes, places, rows)

    group.note = note_atomics
    with np.errstate(all="ignore"), suppress(_Cut):
        calls.describe_launch(group)
        group.call(function, group.everyone, *group.arguments(function), is_outermost=True)
    return group.memory.seen


def is_confirmed(module, kernel, threads, steps=20_000):
    """Whether one of the two writes a byte that the other reaches, with no barrier between."""
    first, second = (_accesses(module, kernel, each, steps) for each in threads)
    if any(threads[0]["group", axis] != threads[1]["group", axis] for axis in range(3)):
        first, second = (
            {kind: {0: {at for each in phases.values() for at in each if at < SHARED}} for kind, phases in seen.items()}
            for seen in (first, second)
        )
    return any(
        written & theirs[kind].get(phase, set())
        for ours, theirs in ((first, second), (second, first))
        for writes, kind in _CONFLICTS
        for phase, written in ours[writes].items()
    )
