"""From the rows of `finding` to findings at places in the source."""

import os
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from warplog import symbols
from warplog.corpus.batch import Batch
from warplog.engine import Relation
from warplog.errors import RunError
from warplog.files import as_text
from warplog.lint.checks import FINDING, PLACE, UNPLACED, Selection
from warplog.lint.findings import OF_KERNELS, SEVERITIES, Copy, Finding, Outcome, Place, Unknown, merged
from warplog.lint.silence import is_silenced
from warplog.results.analysis import Analysis
from warplog.results.columns import KEY, LazyTables, keyed
from warplog.results.evaluation import Evaluation
from warplog.results.file_view import FileView
from warplog.views.explain.quotes import Quotes

_OF_RACES = ["race_verdict", "race_assumption"]
_NAMED, _CHOSEN = "suspects.named", "suspects.chosen"
_NEAREST = " (the compiler gave it no line, so this is the nearest)"


def collect(analysis: Analysis, selection: Selection, functions: Collection[str] = ()) -> Outcome:
    """With `functions`, only in those and in what they call."""
    rules, outcome = analysis.rules, Outcome(list(analysis.files))
    known = rules.program.definitions
    off = {each.name: _no_rows(each) for each in selection.unwanted()}
    gathered = [known[name] for name in (FINDING, PLACE, UNPLACED)]
    others = _OF_RACES * ("race" in selection) + ["check_unknown"] * selection.asks_solver + [_CHOSEN]
    rules.require_inputs(gathered)
    for batch in analysis.corpus.batches(analysis.done, rules):
        given = off | ({_NAMED: _named(batch, functions)} if functions else {})
        with Evaluation(rules, _with_tables(batch, given), analysis.engine, analysis.bounds) as evaluation:
            evaluation.require([known[id] for each in gathered for id in each.reads if id not in off])
            tables = evaluation.session.tables([*(each.name for each in gathered), *others], base=True)
        derived = batch.per_file(tables)
        for file, facts in batch.per_file().items():
            outcome.add(_Module(FileView(file, facts, rules, analysis, derived[file])).outcome(selection))
    outcome.sort()
    return outcome


def _no_rows(relation: Relation) -> pa.Table:
    columns = {each.name: pa.string() if each.kind == "symbol" else pa.int32() for each in relation.columns}
    return pa.schema({KEY: pa.int32(), **columns}).empty_table()


def _named(batch: Batch, functions: Collection[str]) -> pa.Table:
    tables = []
    for facts in batch.per_file().values():
        names = list(map(str, (table := facts["function_name"]).column(1).to_pylist()))
        wanted = {name for each in functions for name in symbols.matching(each, names)}
        tables.append(table.select([0]).filter(pa.array([name in wanted for name in names], pa.bool_())))
    return keyed(tables)


def _with_tables(batch: Batch, tables: dict[str, pa.Table]) -> Batch:
    """The engine takes a derived relation that is among the facts as given, and evaluates nothing behind it."""
    names = dict.fromkeys([*batch.facts, *tables])
    return Batch(batch.files, LazyTables(names, lambda name: (tables if name in tables else batch.facts)[name]))


class _Module:
    def __init__(self, view: FileView) -> None:
        self._view, self._file, self._quotes = view, view.file, Quotes(view)
        self._functions: dict[int, str] = dict(self._rows("function_name"))

    def outcome(self, selection: Selection) -> Outcome:
        file, names, chosen = self._file, self._functions, {each for (each,) in self._rows(_CHOSEN)}
        outcome = Outcome(functions=set(names.values()))
        outcome.kernels = [(file, names[each]) for (each,) in self._rows("kernel")]
        for finding in self._findings(selection, chosen):
            place = finding.place
            above = self._quotes.whole_line(place.source, place.line - 1) or ""
            if place.source and is_silenced(finding.check, place.code, above):
                outcome.silenced["a comment"] += 1
            else:
                outcome.findings.append(finding)
                outcome.remarks += filter(None, [self._quotes.remark(place.source)])
        if "spill" in selection:
            problems = self._rows("allocation_problem")
            outcome.uncompiled = [
                {"file": file, "function": names[each], "reason": why} for each, why in problems if each in chosen
            ]
        if "race" in selection:
            outcome.verdicts = [
                (file, names[each], said) for each, said in self._rows("race_verdict") if each in chosen
            ]
            outcome.assumptions = [
                Unknown(file, Place(names[each]), "race", reason)
                for each, reason in self._rows("race_assumption")
                if each in chosen
            ]
        if selection.asks_solver:
            outcome.unknowns = [
                Unknown(file, replace(self._place(instruction), function=names[each]), check, reason)
                for each, check, instruction, reason in self._rows("check_unknown")
                if each in chosen
            ]
        return outcome

    def _findings(self, selection: Selection, chosen: Collection[int]) -> list[Finding]:
        others: dict[tuple[int, str], list[tuple[int, str]]] = {}
        for instruction, check, other, label in self._rows(PLACE):
            others.setdefault((instruction, check), []).append((other, label))
        groups: dict[object, list[Finding]] = {}
        for instruction, check, severity, message in self._rows(FINDING):
            if check not in selection:
                continue
            self._judge(instruction, check, severity)
            if self._owner(instruction) not in chosen:
                continue
            place, message = self._place(instruction), symbols.in_words(message)
            is_exact = not place.source or instruction in self._lines
            seconds = ((self._place(other), label) for other, label in others.get((instruction, check), ()))
            related = tuple({(each.label, label): (each, label) for each, label in seconds}.values())
            copies = (Copy(self._file, place.function, instruction),)
            finding = Finding(self._file, check, severity, message + _NEAREST * (not is_exact), place, related, copies)
            is_shared = place.source and check not in OF_KERNELS
            key = (place.source, place.line, place.column) if is_shared else instruction
            groups.setdefault((check, key), []).append(finding)
        unplaced = [
            Finding(self._file, check, severity, message, Place(name), (), (Copy(self._file, name, -1),))
            for function, check, severity, message in self._rows(UNPLACED)
            if check in selection and function in chosen and (name := self._functions[function])
        ]
        kernels = {self._functions[each] for (each,) in self._rows("kernel")}
        ordered = (sorted(group, key=lambda each: each.place.function not in kernels) for group in groups.values())
        return merged(ordered) + unplaced

    def _judge(self, instruction: int, check: str, severity: str) -> None:
        if severity not in SEVERITIES:
            raise RunError(f"the check '{check}' gives the severity '{severity}'; give error, warning or note")
        if instruction not in self._blocks:
            raise RunError(f"{self._file}: the check '{check}' reports at {instruction}, which is no instruction")

    def _place(self, instruction: int) -> Place:
        if instruction not in self._blocks:
            return Place("")
        (name,) = self._view.names("Instruction", [instruction])
        function = self._functions[self._owner(instruction)]
        if (located := self._nearest_with_line(instruction)) is None:
            return Place(function, name, code=self._texts.get(instruction, ""), number=instruction)
        source, line, column = self._lines[located]
        path = _shown(found) if (found := self._quotes.path(source)) else source
        return Place(
            function, name, source, line, column, path, self._quotes.whole_line(source, line) or "", instruction
        )

    def _nearest_with_line(self, instruction: int) -> int | None:
        """A compiler drops the line of an instruction that it merges from two places."""
        position = bisect_left(self._located, instruction)
        near = self._located[max(position - 1, 0) : position + 1]
        return min(
            (each for each in near if self._owner(each) == self._owner(instruction)),
            key=lambda each: (self._blocks[each] != self._blocks[instruction], abs(each - instruction)),
            default=None,
        )

    def _owner(self, instruction: int) -> int:
        return self._block_owners[self._blocks[instruction]]

    def _rows(self, relation: str) -> list[Any]:
        return self._view.rows(relation)

    @cached_property
    def _blocks(self) -> dict[int, int]:
        return dict(self._rows("instruction_block"))

    @cached_property
    def _block_owners(self) -> dict[int, int]:
        return dict(self._rows("block_function"))

    @cached_property
    def _texts(self) -> dict[int, str]:
        return dict(self._rows("instruction_text"))

    @cached_property
    def _lines(self) -> dict[int, tuple[str, int, int]]:
        return {each: (source, line, column) for each, source, line, column in self._rows("source_line")}

    @cached_property
    def _located(self) -> list[int]:
        return list(self._lines)


def _shown(path: Path) -> str:
    """From the current folder if it is in there, which is what editors and code scanning expect."""
    whole = Path(os.path.abspath(path))
    return as_text(str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole))
