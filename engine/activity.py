"""The engine has no limits of its own. It says what it is doing, so that whoever ends its process can say where."""

from collections.abc import Callable

listener: Callable[[str, bool, bool], None] | None = None
"""It gets the arguments of `announce`."""


def announce(what: str, is_exempt: bool = False, is_solving: bool = False) -> None:
    """Empty is nothing in particular. What `is_exempt` is no part of an evaluation, and should not count as one.

    A solver keeps to a budget of its own, so only a time limit that the user has chosen applies to it.
    """
    if listener:
        listener(what, is_exempt, is_solving)
