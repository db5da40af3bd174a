"""Compiles versions of a module's kernels, and remembers which one stands and why."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from warplog.engine import Program
from warplog.ir import Function, IRError, Module
from warplog.ir.edit import Snapshot
from warplog.ir.llvm.counts import Compiled
from warplog.transforms.calls import call_groups
from warplog.transforms.results import Reading
from warplog.transforms.standing import Standing, standings

Group = tuple[Function, ...]
"""Kernels and what they call. Kernels that share a callee can only be judged together."""
Kernels = dict[str, Standing]

BUDGET = "--max-registers"


class Bar(Enum):
    """What is enough for the work of optional passes to stay. A gain always is."""

    GAIN = auto()
    SAME_CODE = auto()
    NO_LOSS = auto()


class Overdue(IRError):
    """A compiler went past its time limit. Each half of the kernels might take as long, so none is tried again."""


class Backend(NamedTuple):
    run: Callable[[Module, Collection[Function]], dict[str, Compiled]]
    """Compiles those functions of the module. Raises IRError."""
    obstacles: Mapping[Function, str]
    """Why a function cannot be measured, where that is known without trying."""


@dataclass(eq=False)
class Version:
    """A group at one moment."""

    snapshots: list[Snapshot]
    kernels: Kernels | None = None
    """None until it has been compiled, and empty if that failed."""

    def restore(self) -> None:
        for snapshot in self.snapshots:
            snapshot.restore()

    def beside(self, other: "Version") -> list[tuple[Standing, Standing]]:
        """Each kernel here and there. Empty unless both have figures."""
        return [(each, other.kernels[name]) for name, each in (self.kernels or {}).items()] if other.kernels else []

    def is_no_worse_than(self, other: "Version") -> bool:
        return bool(pairs := self.beside(other)) and not any(new.losses_to(old) for new, old in pairs)

    def beats(self, other: "Version") -> bool:
        return self.is_no_worse_than(other) and any(new.gains_over(old) for new, old in self.beside(other))

    def has_code_of(self, other: "Version") -> bool:
        return bool(pairs := self.beside(other)) and all(new.compiled == old.compiled for new, old in pairs)

    def excess(self, budget: int) -> int:
        return sum(max(each.counts.registers - budget, 0) for each in (self.kernels or {}).values())


class Change(NamedTuple):
    cause: str
    """What was asked for whatever it costs. Empty for a change that had to gain."""
    before: Standing
    after: Standing


class Meter:
    def __init__(self, module: Module, program: Program, backend: Backend, budget: int | None = None) -> None:
        self._module, self._program, self._backend, self._budget = module, program, backend, budget
        self._known: dict[Group, list[Version]] = {}
        self._problems: list[str] = []
        self._changes: list[Change] = []
        self.compiles = Counter[Group]()
        for group in call_groups(module.functions):
            kernels = [each for each in group if each.is_kernel]
            if obstacle := next(filter(None, map(backend.obstacles.get, kernels)), None):
                self._complain(group, obstacle)
            elif kernels:
                self._known[group] = []
        self.inputs = {group: self.now(group) for group in self._known}
        self.bases = dict(self.inputs)
        """After the last edit that is never undone. An optional one must not fall behind this."""
        self.kept = dict(self.inputs)
        """The best version since."""

    def now(self, group: Group) -> Version:
        snapshots = list(map(Snapshot.of, group))
        for version in self._known[group]:
            if version.snapshots == snapshots:
                return version
        self._known[group].append(version := Version(snapshots))
        return version

    def measure(self, versions: Mapping[Group, Version]) -> Reading[None]:
        """Those not yet compiled share one run of the back end. The module stays as it is."""
        new = {group: version for group, version in versions.items() if version.kernels is None}
        current = [self.now(group) for group in new]
        for version in new.values():
            version.restore()
        found = yield from self.figures({group: group for group in new})
        for group, version in new.items():
            version.kernels = found[group]
        for version in current:
            version.restore()

    def figures(self, copies: Mapping[Group, Group]) -> Reading[dict[Group, Kernels]]:
        """Of each group, with these functions in place of its own. A group has figures for all its kernels, or none."""
        self.compiles.update(copies.keys())
        swapped = {old: new for group, copy in copies.items() for old, new in zip(group, copy, strict=True)}
        module = replace(self._module, functions=[swapped.get(each, each) for each in self._module.functions])
        compiled = dict(self._compile(module, list(copies.values()))) if copies else {}
        found = (yield from standings(module, self._program, list(compiled.items()))) if compiled else []
        by_kernel = dict(zip(compiled, found, strict=True))
        return {
            group: {each.name: by_kernel[each] for each in copy if each in by_kernel} for group, copy in copies.items()
        }

    def judged(self) -> list[Group]:
        """Those whose base has figures, or may yet have."""
        return [group for group, base in self.bases.items() if base.kernels != {}]

    def offer(self, group: Group, version: Version, needs_gain: bool = True) -> bool:
        """Keeps a compiled version if it is the best so far. A budget goes before speed."""
        kept, budget = self.kept[group], self._budget
        if budget and version.kernels and version.excess(budget) != kept.excess(budget):
            has_no_more_scratch = all(new.counts.scratch <= old.counts.scratch for new, old in version.beside(kept))
            is_better = version.excess(budget) < kept.excess(budget) and has_no_more_scratch
        else:
            is_better = version.beats(kept) if needs_gain else version.is_no_worse_than(kept)
            is_better &= bool(budget) or version.is_no_worse_than(self.bases[group])
        if is_better:
            self.kept[group] = version
        return is_better

    def settle(self, bar: Bar) -> Reading[list[Function]]:
        """Puts back the best version of each group. Gives the functions that are then as in their base."""
        edited = yield from self._edited()
        for group, version in edited.items():
            # A kernel that has changed anyway may as well be tidy.
            may_tidy = bar is not Bar.GAIN or self.kept[group] is not self.inputs[group]
            if not self.bases[group].kernels or (may_tidy and version.has_code_of(self.kept[group])):
                self.kept[group] = version
            elif not self.offer(group, version, needs_gain=bar is not Bar.NO_LOSS):
                self.kept[group].restore()
        return [function for group in edited if self.kept[group] is self.bases[group] for function in group]

    def impose(self, cause: str, groups: Collection[Group] | None = None) -> Reading[None]:
        """Takes the groups as they are for their new bases, and notes what that costs."""
        for group, version in (yield from self._edited(groups)).items():
            self._changes += self._optional_changes(group)
            self._changes += [Change(cause, old, new) for new, old in version.beside(self.kept[group])]
            self.bases[group] = self.kept[group] = version

    def changes(self) -> list[Change]:
        """Those that reach the machine code."""
        found = [*self._changes, *(each for group in self.kept for each in self._optional_changes(group))]
        return [each for each in found if each.before.compiled != each.after.compiled]

    def messages(self) -> list[str]:
        found = list(dict.fromkeys(self._problems))
        kernels = [each for version in self.kept.values() for each in (version.kernels or {}).values()]
        if self._budget and (over := [each for each in kernels if each.counts.registers > self._budget]):
            figures = ", ".join(f"{each.kernel.name} has {each.counts.registers}" for each in over)
            found.append(f"{self._module.path}: still over {BUDGET} {self._budget}: {figures}")
        return found

    def _edited(self, groups: Collection[Group] | None = None) -> Reading[dict[Group, Version]]:
        """The groups that are not as they were kept, with both versions compiled."""
        now = {group: self.now(group) for group in (self.kept if groups is None else groups)}
        edited = {group: version for group, version in now.items() if version is not self.kept[group]}
        yield from self.measure({group: self.kept[group] for group in edited if self.bases[group].kernels != {}})
        yield from self.measure({group: edited[group] for group in edited if self.bases[group].kernels})
        return edited

    def _optional_changes(self, group: Group) -> list[Change]:
        base, kept, budget = self.bases[group], self.kept[group], self._budget
        cause = BUDGET if budget and kept.excess(budget) < base.excess(budget) else ""
        return [Change(cause, old, new) for new, old in kept.beside(base)]

    def _compile(self, module: Module, groups: Sequence[Group]) -> Iterator[tuple[Function, Compiled]]:
        """All at once, and then by halves to find the groups that fail."""
        try:
            found = self._backend.run(module, {function for group in groups for function in group})
        except IRError as error:
            if len(groups) == 1 or isinstance(error, Overdue):
                self._complain(chain(*groups), str(error).removeprefix(f"{module.path}: "))
            else:
                yield from self._compile(module, groups[: len(groups) // 2])
                yield from self._compile(module, groups[len(groups) // 2 :])
            return
        for group in groups:
            kernels = [each for each in group if each.is_kernel]
            if all(each.name in found for each in kernels):
                yield from ((each, found[each.name]) for each in kernels)
            else:
                self._complain(group, "the compiler gave no figures")

    def _complain(self, functions: Iterable[Function], cause: str) -> None:
        names = ", ".join(function.name for function in functions if function.is_kernel)
        self._problems.append(f"{self._module.path}: {names} could not be measured, since {cause}")
