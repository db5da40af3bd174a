"""A witness in words, or why there is none."""

from collections.abc import Iterable, Sequence

from warplog.lint.threads.launch import Shape
from warplog.lint.threads.replay import Start
from warplog.lint.threads.terms import Trust
from warplog.lint.threads.trace import Trace

UNPLACED = "the bytes that an access reaches are not known"
_MAX_ARGUMENTS = 4


def spelt(ids: Shape, size: Shape) -> str:
    used = max((axis for axis, each in enumerate(size) if each > 1), default=0) + 1
    return str(ids[0]) if used == 1 else f"({', '.join(map(str, ids[:used]))})"


def thread(start: Start, with_group: bool) -> str:
    return spelt(start.thread, start.size) + f" of group {spelt(start.group, start.groups)}" * with_group


def object_name(trace: Trace, object_: int) -> str:
    return trace.passed_objects.get(object_) or trace.code.name(object_)


def element(trace: Trace, object_: int, offset: int, size: int) -> str:
    """Arrays of several dimensions count as one row."""
    name, size = object_name(trace, object_), trace.code["symbolic.element"].one(object_, size)
    if trace.extent(object_) == size and not offset:
        return name
    if not name.isidentifier() or offset % size:
        return f"byte {offset} of {name}"
    return f"{name}[{offset // size}]"


def doubt(what: str, trust: Trust) -> str | None:
    """Why `what` can give no witness."""
    if trust is Trust.EXACT:
        return None
    return f"{what} depends on {'the contents of memory' if trust is Trust.DATA else 'what is not modelled'}"


def on_trips(first: Sequence[tuple[int, int]], second: Sequence[tuple[int, int]]) -> str:
    """Of the outermost loop in which they differ, or else of the innermost that they share."""
    shared = [(a, b) for (loop, a), (other, b) in zip(first, second, strict=False) if loop == other]
    if differing := [(a, b) for a, b in shared if a != b]:
        return ", on trips {} and {}".format(*differing[0])
    return f", on trip {shared[-1][0]}" if shared and shared[-1][0] else ""


def circumstances(trace: Trace, start: Start, symbols: int) -> str:
    """The arguments among `symbols`, and a size that was not given."""
    given = [
        f"{name} = {start.arguments[each]}"
        for each, name in trace.arguments.items()
        if each.symbols & symbols and each in start.arguments
    ]
    size = " by ".join(spelt(start.size, start.size).strip("()").split(", "))
    parts: Iterable[str] = [f"when {' and '.join(given)}"] * (0 < len(given) <= _MAX_ARGUMENTS) + [
        f"in groups of {size}"
    ] * (not trace.launch.given and bool(trace.launch.thread_axes))
    return "".join(f", {part}" for part in parts)
