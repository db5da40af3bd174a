"""A derivation as a tree of rows, and an absence as a list of the rules that stop."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from warplog.cli.terminal import counted, printable
from warplog.engine import Absence, Column, Derivation, Fact, Location, Miss, Total
from warplog.results.names import NAMED_ENTITIES, Names, entity_of
from warplog.results.nested import entities_in
from warplog.rulebook.ruleset import place_of

# A deeper branch goes on in a tree of its own, so that a long chain does not run off to the right.
_MAX_DEPTH = 10
_MAX_ALIGNED_WIDTH = 76


class Speller:
    """Spells the rows of one file."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._known: dict[tuple[str, int], str] = {}

    def fact(self, fact: Fact) -> str:
        return f"{fact.relation.name}({', '.join(map(self.cell, fact.relation.columns, fact.row))})"

    def cell(self, column: Column | None, cell: object) -> str:
        entity = entity_of(column) if column else None
        if entity in NAMED_ENTITIES and isinstance(cell, int):
            if (entity, cell) not in self._known:
                name = self._names.of(entity, np.zeros(1, np.int32), np.array([cell], np.int64))[0].as_py()
                self._known[entity, cell] = name or '""'
            return self._known[entity, cell]
        if isinstance(cell, str) and column and entities_in(column):
            return self._names.in_records(column, np.zeros(1, np.int32), [cell])[0][0]
        if isinstance(cell, str) and (column is None or column.kind == "symbol"):
            return '"' + cell.replace("\\", "\\\\").replace('"', '\\"') + '"'
        return "_" if cell is None else f"{cell:.7g}" if isinstance(cell, float) else str(cell)


class _Line(NamedTuple):
    text: str
    source: str = ""
    below: tuple["Derivation | _Line", ...] = ()


def explanation(answer: Derivation | Absence, place: str, spell: Speller) -> str:
    verdict = "holds" if isinstance(answer, Derivation) else "does not hold"
    lines = [f"{spell.fact(answer.fact)} {verdict} in {place}", ""]
    lines += _Tree(spell).lines(answer) if isinstance(answer, Derivation) else _absence(answer, spell)
    return "".join(f"{printable(line)}\n" for line in lines)


class _Tree:
    def __init__(self, spell: Speller) -> None:
        self._spell = spell
        self._shown: set[Fact] = set()
        self._continued: deque[tuple[int, Derivation]] = deque()
        self._marks: dict[Fact, int] = {}
        self._rules: dict[Location, str] = {}

    def lines(self, root: Derivation) -> list[str]:
        rows = list(self._walk(root))
        while self._continued:
            mark, derivation = self._continued.popleft()
            rows += [("", ""), (f"[{mark}]", ""), *self._walk(derivation)]
        width = max((len(text) for text, _ in rows if len(text) <= _MAX_ALIGNED_WIDTH), default=0)
        lines = [f"{text:<{width}}  {source}".rstrip() for text, source in rows]
        rules = [f"{place_of(location)}  {_one_line(text)}" for location, text in self._rules.items()]
        return [*lines, "", *rules] if rules else lines

    def _walk(self, root: Derivation) -> Iterator[tuple[str, str]]:
        pending: list[tuple[Derivation | _Line, str, str, int]] = [(root, "", "", 0)]
        while pending:
            node, lead, indent, depth = pending.pop()
            line = node if isinstance(node, _Line) else self._line(node, depth)
            yield lead + line.text, line.source
            for position, child in enumerate(reversed(line.below)):
                fork, stem = ("├─ ", "│  ") if position else ("└─ ", "   ")
                pending.append((child, indent + fork, indent + stem, depth + 1))

    def _line(self, node: Derivation, depth: int) -> _Line:
        text = self._spell.fact(node.fact)
        if node.location is None:
            return _Line(text, "input")
        below: tuple[Derivation | _Line, ...] = (
            *node.premises,
            *(_Line(f"!{self._spell.fact(fact)}", "no such row") for fact in node.absent),
            *map(self._total, node.totals),
        )
        if below and node.fact in self._shown:
            return _Line(text, "see above")
        if below and depth and (depth >= _MAX_DEPTH or node.fact in self._marks):
            if node.fact not in self._marks:
                self._marks[node.fact] = len(self._marks) + 1
                self._continued.append((len(self._marks), node))
            return _Line(text, f"see [{self._marks[node.fact]}]")
        self._shown.add(node.fact)
        self._rules[node.location] = node.text
        return _Line(text, place_of(node.location), below)

    def _total(self, total: Total) -> _Line:
        sample = [_Line(", ".join(map(self._spell.fact, match))) for match in total.sample if match]
        if sample and total.matches > len(sample):
            sample.append(_Line(f"and {total.matches - len(sample):,} more"))
        text = f"{total.function} = {self._spell.cell(None, total.value)}, over {counted(total.matches, 'row')}"
        # The row that gives an extreme is among the premises, and the others say nothing.
        return _Line(text, place_of(total.location), () if total.function in ("min", "max") else tuple(sample))


def _absence(absence: Absence, spell: Speller) -> list[str]:
    relation = absence.fact.relation
    if not absence.misses:
        if relation.solver:
            return [f"A solver fills {relation.name}, and found no such row."]
        if relation.subsumptions:
            return ["A rule derives it, and another row subsumes it."]
        return [f"{relation.name} {'is an input, and has no such row' if relation.is_input else 'has no rules'}."]
    lines = []
    for miss in absence.misses:
        lines += ["", f"{place_of(miss.location)}  {_one_line(miss.text)}"]
        lines += [f"    matches {spell.fact(fact)}" for fact in miss.matched]
        lines.append(f"    stops at {place_of(miss.stop)}:{miss.stop.column}: {_reason(miss, spell)}")
    return lines[1:]


def _reason(miss: Miss, spell: Speller) -> str:
    if miss.fact and miss.reason in ("missing", "present"):
        fact = spell.fact(miss.fact)
        return f"there is no {fact}" if miss.reason == "missing" else f"it is negated, and {fact} holds"
    reasons = {"head": "the head cannot be that row", "test": "the test is false", "empty": "it has no value"}
    values = ", ".join(f"{each.variable} = {spell.cell(each.column, each.value)}" for each in miss.bindings)
    return reasons[miss.reason] + (f", with {values}" if values else "")


def _one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.splitlines() if not line.lstrip().startswith("//"))
