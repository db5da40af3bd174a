"""The symbols for a thread's ids and the sizes of the launch, and each built-in in terms of those."""

from collections.abc import Iterable, Sequence
from math import prod

from warplog.lint.threads.code import Code
from warplog.lint.threads.terms import Term, Terms

AXES = range(3)
MAX_GROUP_SIZE = 1024
_WIDEST_WAVE = 128
MAX_THREADS = 2**31 - 1
"""Along one axis of a launch whose number of groups is not given."""

Shape = tuple[int, ...]


def mask_of(terms: Iterable[Term]) -> int:
    mask = 0
    for term in terms:
        mask |= term.symbols
    return mask


class Launch:
    def __init__(self, terms: Terms, code: Code, kernel: int) -> None:
        self.terms = t = terms
        properties = dict(code["function_property"][kernel])
        self.knows_wave = kernel in code["axes.wave"]
        self.wave_size: int = code["axes.wave"].one(kernel, _WIDEST_WAVE)
        self.bound: int = properties.get("max_group_size", MAX_GROUP_SIZE)
        self.is_graphics = "graphics" in properties
        self.given: Shape | None = next(iter(code["axes.size"][kernel]), None)
        groups = next(iter(code["group_count"][kernel]), None)
        self.given_groups: Shape | None = groups
        used, single = code["axes.used"][kernel], code["axes.single"][kernel]
        self.thread_axes = [axis for axis in AXES if ("thread", axis) in used]
        self.group_axes = [axis for axis in AXES if ("group", axis) in used]
        self.size, self.count = list[Term](), list[Term]()
        for axis in AXES:
            most = 1 if ("thread", axis) in single else self.bound
            size = t.constant(self.given[axis]) if self.given else t.symbol(("size", axis), 1, most)
            most = 1 if ("group", axis) in single else MAX_THREADS // size.low
            self.size.append(size)
            self.count.append(t.constant(groups[axis]) if groups else t.symbol(("count", axis), 1, most))
        self.thread = [t.symbol(("thread", axis), 0, self.size[axis].high - 1) for axis in AXES]
        self.group = [t.symbol(("group", axis), 0, self.count[axis].high - 1) for axis in AXES]
        self.thread_symbols, self.group_symbols = mask_of(self.thread), mask_of(self.group)
        self.truths = [t.lt(*pair) for pair in zip(self.thread + self.group, self.size + self.count, strict=True)]

    def builtin(self, name: str, axis: int) -> Term | None:
        t, wave = self.terms, self.terms.constant(self.wave_size)
        if axis not in AXES or (name.startswith(("lane", "wave")) and not self.knows_wave):
            return None
        match name:
            case "thread_id" | "group_id" | "group_size" | "group_count":
                lists = {"thread_id": self.thread, "group_id": self.group, "group_size": self.size}
                return lists.get(name, self.count)[axis]
            case "global_id":
                return self._global_id(axis)
            case "global_size":
                return t.mul(self.count[axis], self.size[axis])
            case "global_offset":
                return t.zero
            case "thread_index":
                return self.flat(self.thread, self.size)
            case "global_index":
                sizes = [t.mul(count, size) for count, size in zip(self.count, self.size, strict=True)]
                return self.flat([self._global_id(each) for each in AXES], sizes)
            case "lane_id" | "wave_id":
                return (t.mod if name == "lane_id" else t.div)(self.flat(self.thread, self.size), wave)
            case "wave_size":
                return wave
            case "wave_count":
                x, y, z = self.size
                return t.div(t.add(t.mul(t.mul(x, y), z), self.wave_size - 1), wave)
        return None

    def _global_id(self, axis: int) -> Term:
        return self.terms.add(self.terms.mul(self.group[axis], self.size[axis]), self.thread[axis])

    def flat(self, ids: Sequence[Term], sizes: Sequence[Term]) -> Term:
        t = self.terms
        return t.add(ids[0], t.mul(sizes[0], t.add(ids[1], t.mul(sizes[1], ids[2]))))

    def wave_of(self, thread: Shape, size: Shape) -> int:
        return (thread[0] + size[0] * (thread[1] + size[1] * thread[2])) // self.wave_size

    def limits(self) -> list[Term]:
        """What holds of every thread of every launch."""
        t = self.terms
        if self.given_groups:
            return self.truths
        ends = (t.mul(count, size) for count, size in zip(self.count, self.size, strict=True))
        return [*self.truths, *(t.le(end, t.constant(MAX_THREADS)) for end in ends)]

    def in_lane(self, term: Term, lane: Term) -> Term | None:
        """`term` in some `lane` of the same wave, if a wave lies within one row."""
        t, x, wave = self.terms, self.thread[0], self.wave_size
        is_flat = prod(each.high for each in self.size[1:]) == 1
        if not (self.knows_wave and (is_flat or self.size[0].divisor % wave == 0)):
            return None if term.symbols & self.thread_symbols else term
        return t.replaced(term, {x: t.linear(0, [(wave, t.div(x, t.constant(wave))), (1, lane)])})
