"""What a pass works with. It reads with `yield from context.analyses...`, and edits `context.module` in place."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from warplog.engine import Program
from warplog.ir import Function, IRError, Module
from warplog.ir.module import Writer
from warplog.transforms.analyses import Analyses
from warplog.transforms.meter import Bar, Group, Meter
from warplog.transforms.results import Reading


class Step(NamedTuple):
    """One line of the plan that a user can print. Names are the input's."""

    function: str
    action: str
    value: str
    place: str
    saves: int
    """An estimate, in vector registers."""


@dataclass(eq=False, repr=False)
class Context:
    module: Module
    program: Program
    max_registers: int | None = None
    """The budget of `remat`. None aims for the next step in occupancy."""
    meter: Meter | None = None
    """With one, what the optional passes do is compiled, and stays only if it pays."""
    steps: list[Step] = field(default_factory=list)
    editors: dict[Function, list[str]] = field(default_factory=dict)
    """The passes that changed each function."""
    messages: list[str] = field(default_factory=list)
    _settled_steps: int = 0

    def __post_init__(self) -> None:
        self.analyses = Analyses(self.module, self.program, self.max_registers)

    def settle(self, bar: Bar) -> Reading[None]:
        """Undoes the optional passes where they do not pay."""
        if self.meter:
            undone = {function.name for function in (yield from self.meter.settle(bar))}
            self.steps[self._settled_steps :] = [
                step for step in self.steps[self._settled_steps :] if step.function not in undone
            ]

    def impose(self, cause: str, groups: Collection[Group] | None = None) -> Reading[None]:
        """What has been done stays, whatever it costs."""
        if self.meter:
            yield from self.meter.impose(cause, groups)
        self._settled_steps = len(self.steps)

    @property
    def dialect(self) -> Writer:
        if self.module.dialect is None:
            raise IRError.at(self.module.path, None, "this format can be analyzed, but not rewritten")
        return self.module.dialect
