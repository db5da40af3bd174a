"""Where the parts of a type lie: in memory, or in the lanes of a subgroup."""

from collections.abc import Sequence
from typing import NamedTuple

from warplog.ir.types import Type


class Layout(NamedTuple):
    """What holds in memory whatever the application specializes. None is not known."""

    extent: int | None = None
    """From the first byte that a value fills to the last."""
    scalar_align: int = 1
    stride: int | None = None
    """Between the elements of a sequence, or the objects that a pointer steps over."""
    offsets: tuple[int | None, ...] = ()


NO_LAYOUT = Layout()


class Share(NamedTuple):
    """A cooperative matrix, whose `lanes` hold its elements evenly."""

    element: Type
    rows: int
    columns: int
    lanes: int

    def each(self, amount: int) -> int:
        """A lane's part of `amount` for every element."""
        return -(-amount * self.rows * self.columns // self.lanes)


def of_scalar(size: int) -> Layout:
    return Layout(size, size)


def of_sequence(element: Layout, count: int | None, stride: int | None) -> Layout:
    extent = stride * (count - 1) + element.extent if stride and count and element.extent else None
    return Layout(extent, element.scalar_align, stride)


def of_struct(members: Sequence[Layout], offsets: Sequence[int | None]) -> Layout:
    ends = [
        start + each.extent for start, each in zip(offsets, members, strict=True) if start is not None and each.extent
    ]
    extent = max(ends) if ends and len(ends) == len(members) else None
    return Layout(extent, max((each.scalar_align for each in members), default=1), None, tuple(offsets))
