"""A kernel as one list of guarded events, over symbols for a thread's ids, the arguments and the state of each loop."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from warplog.lint.threads.terms import Term
from warplog.lint.threads.words import Word

Guard = tuple[Term, ...]
"""Conditions that all hold, outermost first."""


class Unmodelled(Exception):
    """The kernel cannot be followed. The message is the reason."""


@dataclass(eq=False)
class Event:
    position: int
    """In the list. Within one trip of every loop, a thread does things in this order."""
    instruction: int
    guard: Guard
    loops: tuple[Loop, ...]
    trips: tuple[tuple[int, Term], ...]
    """The header and the trip of each loop around it, those that were unrolled included."""


@dataclass(eq=False)
class Access(Event):
    """One whose `size` is None may be anywhere in its object."""

    is_write: bool
    object: Term
    offset: Term
    size: Term | None
    space: str
    marks: list[str]
    stored: Callable[[], Word | None]
    used: Callable[[], Term]
    """Whether anything comes of the value that it loads."""


@dataclass(eq=False)
class Sync(Event):
    role: str
    """As in `symbolic.step`."""
    marks: list[str]


@dataclass(eq=False)
class Assumption(Event):
    condition: Term


@dataclass(eq=False)
class Variable:
    """What a loop carries from trip to trip. `symbol` is its value, read as signed, at the start of a trip."""

    symbol: Term
    loop: Loop
    first: Term
    bits: int
    find_next: Callable[[], tuple[Word, Term]]

    @cached_property
    def _next(self) -> tuple[Word, Term]:
        return self.find_next()

    @property
    def following(self) -> Word:
        """As it was computed."""
        return self._next[0]

    @property
    def next(self) -> Term:
        return self._next[1]


@dataclass(eq=False)
class Loop(Event):
    """Behind it, its symbols have the values of its last trip. Its events are those before `end`."""

    trip: Term
    is_counted: bool
    """Whether its last trip is always the highest that `trip` allows."""
    continues: Term = field(init=False)
    end: int = 0
    variables: list[Variable] = field(default_factory=list)
    symbols: int = 0
    """Its own, and those of the loops inside it."""

    @property
    def nest(self) -> tuple[Loop, ...]:
        return (*self.loops, self)
