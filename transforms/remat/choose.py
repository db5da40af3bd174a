"""Chooses the values to recompute.

At the fullest point, each live value is either held, or recomputed from operands that face the same choice. Holding
costs registers and recomputing costs instructions, so the best choice is a minimum cut. Then the next fullest point
has its turn.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from warplog.ir import Instruction, Value
from warplog.ir.model import LOCAL_KINDS
from warplog.transforms.remat.survey import Survey
from warplog.transforms.remat.windows import Window

MAX_CHAIN = 8
MAX_CUTS = 32
# A short function may grow by this much, whatever share that is.
SPARE_INSTRUCTIONS = 8
# Capacities are whole numbers. This is one vector register's; a register of another bank gets a quarter.
REGISTER = 1024


class Chooser:
    def __init__(self, windows: list[Window], survey: Survey, in_loops: bool = False) -> None:
        self._survey = survey
        self._windows = [each for each in windows if in_loops and survey.frequency[each.block] > 1] or windows
        self.peak = max(self._weight(window.live) for window in self._windows)
        self.maker: dict[Value, Instruction] = {}
        self.home: dict[Value, Window] = {}
        self.sites: dict[Value, set[Window]] = defaultdict(set)
        self._readers: dict[Value, list[tuple[Instruction, Window]]] = defaultdict(list)
        for window in windows:
            for instruction in window.instructions:
                for value in instruction.results:
                    self.maker[value], self.home[value] = instruction, window
                for value in instruction.operands:
                    self.sites[value].add(window)
                    self._readers[value].append((instruction, window))
            for phi, position in window.phi_reads:
                self.sites[phi.operands[position]].add(window)
                self._readers[phi.operands[position]].append((phi, window))
        sizes = [sum(each not in survey.views for each in window.instructions) for window in windows]
        self._size = sum(sizes)
        self._work = sum(size * survey.frequency[window.block] for size, window in zip(sizes, windows, strict=True))

    def choose(self, budget: int, rates: Sequence[float], growth: float | None, proposed: set[Value]) -> set[Value]:
        """Tries each of `rates` in turn. At 0.5, saving a tenth of the registers is worth a twentieth more work."""
        chosen = proposed & self.maker.keys()
        live = [self._held(window.live, chosen) for window in self._windows]
        levels = list(map(self._weight, live))
        best, lowest = chosen, max(levels)
        allowed = self._added(chosen) + (growth or 0) * self._size + SPARE_INSTRUCTIONS
        for rate in rates:
            for _ in range(MAX_CUTS):
                peak = max(levels)
                if peak <= budget:
                    break
                fullest = levels.index(peak)
                more = self._cut(self._windows[fullest], live[fullest], chosen, rate / max(self.peak, 1))
                more = self._enough_of(more, live[fullest], chosen, budget)
                trial = chosen | more
                trial_live = [each if more.isdisjoint(each) else self._held(each, trial) for each in live]
                trial_levels = [
                    level if new is old else self._weight(new)
                    for level, old, new in zip(levels, live, trial_live, strict=True)
                ]
                if any(new >= peak and new > old for old, new in zip(levels, trial_levels, strict=True)):
                    break
                is_affordable = self._only_moves(trial) if growth is None else self._added(trial) <= allowed
                if trial_levels[fullest] >= peak or not is_affordable:
                    break
                chosen, live, levels = trial, trial_live, trial_levels
                if max(levels) < lowest:
                    best, lowest = chosen, max(levels)
        return best

    def _inputs(self, value: Value) -> list[Value]:
        return [each for each in self.maker[value].operands if each.kind in LOCAL_KINDS]

    def _made(self, chosen: set[Value]) -> list[tuple[Value, Window]]:
        """Where each is then computed."""
        needed: dict[Window, set[Value]] = defaultdict(set)
        for value in chosen:
            for reader, window in self._readers[value]:
                if chosen.isdisjoint(reader.results):
                    needed[window].add(value)
        return [(each, window) for window in needed for each in _closure(needed[window], chosen, self.maker) & chosen]

    def _added(self, chosen: set[Value]) -> int:
        """How many instructions longer the function gets."""
        cost = self._survey.cost
        return sum(cost[value] for value, _ in self._made(chosen)) - sum(cost[value] for value in chosen)

    def _only_moves(self, chosen: set[Value]) -> bool:
        """Whether each is still computed once and no more often, and no load starts later."""
        made, frequency = self._made(chosen), self._survey.frequency
        return len(made) == len(dict(made)) and all(
            frequency[window.block] <= frequency[self.home[value].block] and self.maker[value] not in self._survey.order
            for value, window in made
        )

    def _weight(self, values: Iterable[Value]) -> int:
        weights = self._survey.vector
        return sum([weights.get(value, 0) for value in values])

    def _held(self, needed: set[Value], chosen: set[Value]) -> set[Value]:
        return held_for(needed, chosen, self.maker)

    def _cut(self, window: Window, live: set[Value], chosen: set[Value], worth: float) -> set[Value]:
        """`worth` is the share of the function's instructions that one register may cost."""
        survey = self._survey
        needed_at_once = set(window.instructions[0].operands)
        prices: dict[Value, int] = {}
        inputs: dict[Value, set[Value]] = {}
        layer = {value: self.sites[value] for value in live}
        for _ in range(MAX_CHAIN):
            deeper: dict[Value, set[Window]] = {}
            for value, sites in layer.items():
                if value in survey.cost and survey.vector.get(value) and value not in needed_at_once:
                    price = 1 + int(REGISTER * self._share(value, sites) / worth)
                    if price < 2 * REGISTER * survey.vector[value]:
                        prices[value], inputs[value] = price, self._held(set(self._inputs(value)), chosen)
                        for each in inputs[value]:
                            deeper.setdefault(each, set(self.sites[each])).update(sites)
            layer = {value: sites for value, sites in deeper.items() if value not in prices}
        if not prices:
            return set()

        import networkx as nx

        graph: nx.DiGraph[object] = nx.DiGraph()
        for value, price in prices.items():
            graph.add_edge(("recomputed", value), "sink", capacity=price)
            graph.add_edge(value, ("recomputed", value), capacity=REGISTER * survey.vector[value])
            for each in inputs[value] - live:
                graph.add_edge(("recomputed", value), each)
                if each not in prices:
                    held = REGISTER * survey.vector.get(each, 0) + REGISTER // 4 * survey.other.get(each, 0)
                    graph.add_edge(each, "sink", capacity=held)
            if value in live:
                graph.add_edge("source", value)
        _, (near, _) = nx.minimum_cut(graph, "source", "sink", flow_func=nx.flow.boykov_kolmogorov)
        return {value for value in prices if ("recomputed", value) in near}

    def _enough_of(self, cut: set[Value], live: set[Value], chosen: set[Value], budget: int) -> set[Value]:
        """The cheapest part of `cut` that brings `live` down to `budget`. The whole, if none does."""
        place = {value: number for number, value in enumerate(self.maker) if value in cut}
        ranked = sorted(cut & live, key=lambda value: (self._share(value, self.sites[value]), place[value]))

        def part(count: int) -> set[Value]:
            allowed = chosen | cut.difference(ranked[count:])
            return _closure(set(ranked[:count]), allowed, self.maker) & allowed & cut

        def suffices(count: int) -> bool:
            return self._weight(self._held(live, chosen | part(count))) <= budget

        return part(bisect_left(range(len(ranked)), True, key=suffices))

    def _share(self, value: Value, sites: set[Window]) -> float:
        """How much longer the function gets, as written or as run, if `value` is made in each of `sites`."""
        frequency = self._survey.frequency
        runs = sum(frequency[site.block] for site in sites) - frequency[self.home[value].block]
        return self._survey.cost[value] * max(runs / self._work, (len(sites) - 1) / self._size, 0)


def held_for(needed: set[Value], chosen: set[Value], maker: dict[Value, Instruction]) -> set[Value]:
    """The values that must be live so that `needed` can be had, when `chosen` are recomputed."""
    return _closure(needed, chosen, maker) - chosen


def _closure(needed: set[Value], chosen: set[Value], maker: dict[Value, Instruction]) -> set[Value]:
    found = set(needed)
    waiting = list(needed & chosen)
    while waiting:
        for value in maker[waiting.pop()].operands:
            if value not in found and value.kind in LOCAL_KINDS:
                found.add(value)
                if value in chosen:
                    waiting.append(value)
    return found
