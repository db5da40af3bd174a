"""From a row as the user wrote it to the numbers that it stands for."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from warplog import symbols
from warplog.corpus.batch import Batch
from warplog.engine import Column, Relation
from warplog.errors import RunError, unknown
from warplog.results import nested
from warplog.results.analysis import Analysis
from warplog.results.evaluation import Evaluation
from warplog.results.names import NAMED_ENTITIES, entity_of
from warplog.rulebook.ruleset import Ruleset

Cell = int | float | str | None

ANY = "_"
_ATOM = re.compile(r"\s*([\w?.]+)\s*\((.*)\)\s*\.?\s*", re.DOTALL)
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|.', re.DOTALL)
# Several entities may share a name, as constants of different types do.
_MAX_READINGS = 1000


class Entity(NamedTuple):
    number: Cell
    function: str = ""


class Candidate(NamedTuple):
    function: str
    row: tuple[Cell, ...]


def parse(fact: str) -> tuple[str, list[str]]:
    atom = _ATOM.fullmatch(fact)
    if not atom:
        raise RunError(f"expected a row such as 'live_in(%loop, %x)', not {fact!r}")
    arguments, depth = [""], 0
    for token in _TOKEN.findall(atom[2]):
        depth += (token in ("(", "[", "{", "<")) - (token in (")", "]", "}", ">"))
        if token == "," and depth <= 0:
            arguments.append("")
        else:
            arguments[-1] += token
    return atom[1], [argument.strip() for argument in arguments] if atom[2].strip() else []


class Goal:
    def __init__(self, relation: Relation, arguments: Sequence[str], functions: Collection[str] | None) -> None:
        if len(arguments) != len(relation.columns):
            raise RunError(f"{relation.signature} has {len(relation.columns)} columns, not {len(arguments)}")
        self._relation = relation
        self._arguments = list(zip(relation.columns, arguments, strict=True))
        self._functions = functions

    def locate(self, analysis: Analysis, rules: Ruleset) -> tuple[Batch, list[Candidate]]:
        """The one file that has all the names, and the rows that they may mean there."""
        found: list[tuple[Batch, list[Candidate]]] = []
        seen: set[int] = set()
        for batch in analysis.corpus.batches(analysis.done, rules):
            meanings = [self._meanings(batch, column, text) for column, text in self._arguments]
            seen |= {position for position, by_file in enumerate(meanings) if by_file}
            for key, file in enumerate(batch.files):
                if candidates := list(self._candidates([by_file.get(key, []) for by_file in meanings])):
                    found.append((batch.only([file]), candidates))
                if len(found) > 1:
                    first, second = (each.files[0] for each, _ in found)
                    raise RunError(f"the row fits several files, such as {first} and {second}; choose one with --file")
        if found:
            return found[0]
        if not analysis.done:
            raise RunError("no file has results")
        for position, (column, text) in enumerate(self._arguments):
            if position not in seen:
                if not (entity := entity_of(column)):
                    raise RunError(f"no file has all the names in {text}")
                known = (
                    self._entities(batch, entity)["name"] for batch in analysis.corpus.batches(analysis.done, rules)
                )
                names = (str(name) for column in known for name in column.unique().to_pylist())
                raise unknown(entity.lower(), _unquoted(text), names)
        raise RunError("no one function has all the names in that row")

    def choose(self, evaluation: Evaluation, candidates: list[Candidate]) -> Candidate:
        """Where the names fit several functions, the row may still hold in only one."""
        if len(candidates) > 1:
            rows = evaluation.raw([self._relation])[self._relation]
            candidates = [each for each in candidates if _holds(rows, each.row)] or candidates
        functions = list(dict.fromkeys(each.function for each in candidates))
        if len(functions) > 1:
            raise RunError(
                f"the row fits {len(functions)} functions, such as {functions[0]} and {functions[1]}; "
                "choose one with --function"
            )
        return candidates[0]

    def _candidates(self, meanings: list[list[Entity]]) -> Iterator[Candidate]:
        """The first entity with a function says which. A later one may be another's, if its name is unique."""
        leading = next((each for each in meanings if any(entity.function for entity in each)), [Entity(None)])
        for function in dict.fromkeys(entity.function for entity in leading):
            if function and self._functions is not None and function not in self._functions:
                continue
            fitting = [
                [entity.number for entity in each if entity.function in (function, "") or len(each) == 1]
                for each in meanings
            ]
            for row in itertools.islice(itertools.product(*fitting), _MAX_READINGS):
                yield Candidate(function, row)

    def _meanings(self, batch: Batch, column: Column, text: str) -> dict[int, list[Entity]]:
        """By the key of each file."""
        entity = entity_of(column)
        if text != ANY and entity in NAMED_ENTITIES:
            return self._named(batch, entity, text)
        fields = nested.fields(text, column, are_named=True) if nested.entities_in(column) else None
        if not fields:
            return {key: [Entity(_literal(column, text))] for key in range(len(batch.files))}
        parts = [self._named(batch, each.entity, text[each.start : each.end].strip()) for each in fields]
        return {
            key: [
                Entity(nested.replaced(text, fields, list(map(str, each.row))), each.function)
                for each in self._candidates([by_file[key] for by_file in parts])
            ]
            for key in set(parts[0]).intersection(*parts)
        }

    def _named(self, batch: Batch, entity: str, text: str) -> dict[int, list[Entity]]:
        if re.fullmatch(r'#-?\d+|""', text):
            return {key: [Entity(-1 if text == '""' else int(text[1:]))] for key in range(len(batch.files))}
        spellings = [text, _unquoted(text)]
        known = self._entities(batch, entity)
        if entity == "Function":
            names = set(map(str, known["name"].to_pylist()))
            spellings += [symbol for each in spellings for symbol in symbols.matching(each, names)]
        found: dict[int, list[Entity]] = {}
        for row in known.filter(pc.is_in(known["name"], pa.array(spellings))).to_pylist():
            found.setdefault(row["key"], []).append(Entity(row["number"], row["function"]))
        return found

    def _entities(self, batch: Batch, entity: str) -> pa.Table:
        keys, numbers = batch.names.all(entity)
        functions = batch.names.of("Function", keys, batch.names.owners(entity, keys, numbers))
        columns = [pa.array(keys), pa.array(numbers), batch.names.of(entity, keys, numbers), functions]
        return pa.table(columns, names=["key", "number", "name", "function"])


def _literal(column: Column, text: str) -> Cell:
    if text == ANY:
        return None
    if column.kind not in ("number", "unsigned", "float"):
        return _unquoted(text)
    if text == '""' and entity_of(column):
        return -1
    try:
        return float(text) if column.kind == "float" else int(text.removeprefix("#"))
    except ValueError:
        raise RunError(f"the column '{column.name}' holds a {column.kind}, not {text!r}") from None


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"'
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if is_quoted else text


def _holds(rows: pa.Table, row: tuple[Cell, ...]) -> bool:
    fits = np.ones(rows.num_rows, bool)
    for column, cell in zip(rows.columns[1:], row, strict=True):
        if isinstance(cell, str):
            fits &= pc.equal(column, pa.scalar(cell)).to_numpy()
        elif cell is not None:
            fits &= column.to_numpy() == cell
    return bool(fits.any())
