"""From the numbers in a relation to the input's own names. It reads public facts only, which every stored run has."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from warplog.engine import Column, Relation
from warplog.engine.tables import ARROW_TYPES
from warplog.results import nested
from warplog.results.columns import KEY, Lookup, Numbers, numbers, row_order
from warplog.results.nested import NAMED_ENTITIES as NAMED_ENTITIES
from warplog.results.nested import entity_of as entity_of

_PIECE_ROWS = 1 << 17
"""Each is a row group of a stored table: few enough that a filter on `file` skips most of a large one."""
_NAME_FACTS = {"Function": "function_name", "Block": "block_name", "Value": "value_name", "Type": "type_name"}


def function_column(relation: Relation) -> int | None:
    """The position of the column that is the result's `function`, and so is not repeated."""
    for position, column in enumerate(relation.columns):
        if column.name == "function" and (entity_of(column) == "Function" or column.kind == "symbol"):
            return position
    return None


def own_columns(relation: Relation) -> dict[str, int]:
    """The position in the relation of each result column after `file` and `function`."""
    taken = {"file", "function", *(column.name for column in relation.columns)}
    positions = {}
    for position, column in enumerate(relation.columns):
        if position != function_column(relation):
            name = column.name
            while column.name in ("file", "function") and name in taken:
                name += "_"
            positions[name] = position
    return positions


def result_schema(relation: Relation) -> pa.Schema:
    fields: dict[str, pa.DataType] = {"file": pa.string(), "function": pa.string()}
    for name, position in own_columns(relation).items():
        column = relation.columns[position]
        is_named = entity_of(column) in NAMED_ENTITIES
        fields[name] = pa.string() if is_named else ARROW_TYPES[column.kind]
    return pa.schema(fields)


class Names:
    """Names the entities of a batch. Each method takes, row by row, the file's key and the entity's number."""

    def __init__(self, files: Sequence[str], facts: Mapping[str, pa.Table]) -> None:
        self._files = files
        self._facts = facts
        self._lookups: dict[str, Lookup] = {}

    def table(self, relation: Relation, raw: pa.Table) -> pa.Table:
        """A result table, sorted by file, function and column, with entities in the order of the input."""
        schema = result_schema(relation)
        return pa.concat_tables([each.cast(schema) for each in self.pieces(relation, raw)] or [schema.empty_table()])

    def pieces(self, relation: Relation, raw: pa.Table) -> Iterator[pa.Table]:
        """The same, so many rows at a time. Columns of names are dictionaries, as Parquet stores them."""
        if not raw.num_rows:
            return
        schema, files = result_schema(relation), pa.array(self._files, pa.string())
        keys, cells = numbers(raw, KEY), raw.columns[1:]
        stated = function_column(relation)
        records = {
            position: self.in_records(column, keys, cells[position].to_pylist())
            for position, column in enumerate(relation.columns)
            if nested.entities_in(column)
        }
        owners = [each for _, each in records.values()]
        functions = self._functions(relation, raw, owners) if stated is None else _sortable(cells[stated])
        order = row_order([keys, functions, *map(_sortable, cells)])

        def shown(position: int, rows: Numbers) -> Any:
            entity = entity_of(relation.columns[position])
            if entity in NAMED_ENTITIES:
                return self._coded(entity, keys[rows], cells[position].take(rows).to_numpy())
            if position in records:
                return pa.array([records[position][0][row] for row in rows.tolist()], pa.string())
            return cells[position].take(rows)

        for rows in np.split(order, range(_PIECE_ROWS, len(order), _PIECE_ROWS)):
            columns = [
                pa.DictionaryArray.from_arrays(keys[rows], files),
                self._coded("Function", keys[rows], functions[rows]) if stated is None else shown(stated, rows),
                *(shown(position, rows) for position in own_columns(relation).values()),
            ]
            pairs = zip(columns, schema.types, strict=True)
            typed = [each if isinstance(each, pa.DictionaryArray) else each.cast(kind) for each, kind in pairs]
            yield pa.table(typed, names=schema.names)

    def _coded(self, entity: str, keys: Numbers, entities: Numbers) -> Any:
        """As a dictionary, for which each is named only once."""
        if (entities.astype(np.int32, copy=False) != entities).any():
            return _as_dictionary(self.of(entity, keys, entities))
        coded: Any = pa.array((keys.astype(np.int64) << 32) + entities).dictionary_encode()
        distinct = coded.dictionary.to_numpy()
        return _as_dictionary(self.of(entity, distinct + 2**31 >> 32, distinct.astype(np.int32))).take(coded.indices)

    def of(self, entity: str, keys: Numbers, entities: Numbers) -> Any:
        """-1 shows as empty, and a number that is no entity as `#` and the number."""
        if entity == "Instruction":
            names = self._instructions(keys, entities)
        elif entity == "Unit":
            whole = self._text("value_name", keys, self._follow("unit", keys, entities))
            names = pc.coalesce(self._text("register_unit", keys, entities), whole)
        else:
            names = self._text(_NAME_FACTS[entity], keys, entities)
        if names.null_count:
            strays = _joined("#", _digits(entities))
            names = pc.coalesce(names, pc.if_else(pa.array(entities == -1), "", strays))
        return names

    def in_records(self, column: Column, keys: Numbers, texts: Sequence[Any]) -> tuple[list[str], Numbers]:
        """Records with names for the entities in them; and for each, the first function that one belongs to, or -1."""
        parsed = {text: nested.fields(text, column) or [] for text in set(texts)}
        fields = [
            (row, each.entity, int(text[each.start : each.end]))
            for row, text in enumerate(texts)
            for each in parsed[text]
        ]
        rows, kinds, entities = map(np.array, zip(*fields, strict=True)) if fields else [np.zeros(0, int)] * 3
        names, owners = np.empty(len(rows), object), np.empty(len(rows), np.int32)
        for entity in set(kinds.tolist()):
            chosen = kinds == entity
            names[chosen] = self.of(entity, keys[rows[chosen]], entities[chosen]).to_pylist()
            owners[chosen] = self.owners(entity, keys[rows[chosen]], entities[chosen])
        functions = np.full(len(texts), -1, np.int32)
        owned, firsts = np.unique(rows[owners >= 0], return_index=True)
        functions[owned] = owners[owners >= 0][firsts]
        pending = iter(names)
        return [nested.replaced(text, parsed[text], [next(pending) for _ in parsed[text]]) for text in texts], functions

    def owners(self, entity: str | None, keys: Numbers, entities: Numbers) -> Numbers:
        """The function that each entity belongs to, or -1."""
        match entity:
            case "Function":
                return entities
            case "Block":
                return self._follow("block_function", keys, entities)
            case "Value":
                return self._follow("value_function", keys, entities)
            case "Instruction":
                return self.owners("Block", keys, self._follow("instruction_block", keys, entities))
            case "Region":
                return self.owners("Block", keys, self._follow("region", keys, entities))
            case "Unit":
                return self.owners("Value", keys, self._follow("unit", keys, entities))
        return np.full(len(keys), -1, np.int32)

    def all(self, entity: str) -> tuple[Numbers, Numbers]:
        """The key and the number of every entity of one type."""
        others = {"Instruction": "instruction_block", "Unit": "unit", "Region": "region"}
        table = self._facts[(_NAME_FACTS | others)[entity]]
        return numbers(table, KEY), numbers(table, 1)

    def _functions(self, relation: Relation, raw: pa.Table, in_records: Sequence[Numbers]) -> Numbers:
        keys = numbers(raw, KEY)
        found = np.full(len(keys), -1, np.int32)
        for position, column in enumerate(relation.columns, 1):
            if (entity := entity_of(column)) and (found < 0).any():
                found = np.where(found < 0, self.owners(entity, keys, numbers(raw, position)), found)
        for owners in in_records:
            found = np.where(found < 0, owners, found)
        return found

    def _rows(self, fact: str, keys: Numbers, entities: Numbers) -> Numbers:
        if fact not in self._lookups:
            table = self._facts[fact]
            self._lookups[fact] = Lookup(numbers(table, KEY), numbers(table, 1), len(self._files))
        return self._lookups[fact].rows(keys, entities)

    def _follow(self, fact: str, keys: Numbers, entities: Numbers) -> Numbers:
        """The second column of `fact` where the first is the entity, or -1."""
        return _pick(numbers(self._facts[fact], 2), self._rows(fact, keys, entities))

    def _text(self, fact: str, keys: Numbers, entities: Numbers) -> Any:
        rows = self._rows(fact, keys, entities)
        known: Any = pa.array(rows, mask=rows < 0)
        return self._facts[fact].column(2).take(known)

    def _instructions(self, keys: Numbers, instructions: Numbers) -> Any:
        rows = self._rows("instruction_block", keys, instructions)
        names = self._text("value_name", keys, _pick(self._only_results, rows))
        if not names.null_count:
            return names
        blocks = self._follow("instruction_block", keys, instructions)
        positions = instructions - _pick(self._first_instructions, self._rows("block_name", keys, blocks))
        return pc.coalesce(names, _joined(self._text("block_name", keys, blocks), ":", _digits(positions)))

    @cached_property
    def _only_results(self) -> Numbers:
        """For each row of `instruction_block`, the instruction's result if it has exactly one, else -1."""
        keys, instructions, values = (numbers(self._facts["def"], position) for position in range(3))
        is_result = pc.equal(self._facts["value_kind"].column(2), pa.scalar("result")).to_numpy()
        wanted = is_result[self._rows("value_kind", keys, values)]
        rows = self._rows("instruction_block", keys[wanted], instructions[wanted])
        results = np.full(self._facts["instruction_block"].num_rows, -1, np.int32)
        results[rows] = values[wanted]
        results[np.bincount(rows, minlength=len(results)) > 1] = -1
        return results

    @cached_property
    def _first_instructions(self) -> Numbers:
        """For each row of `block_name`, the block's first instruction."""
        keys, instructions, blocks = (numbers(self._facts["instruction_block"], position) for position in range(3))
        firsts = np.full(self._facts["block_name"].num_rows, np.iinfo(np.int32).max, np.int32)
        np.minimum.at(firsts, self._rows("block_name", keys, blocks), instructions)
        return firsts


def _pick(values: Numbers, rows: Numbers) -> Numbers:
    return np.where(rows < 0, -1, values[rows]) if len(values) else rows


def _as_dictionary(names: Any) -> Any:
    return (names.combine_chunks() if isinstance(names, pa.ChunkedArray) else names).dictionary_encode()


def _digits(values: Numbers) -> Any:
    return pa.array(values).cast(pa.string())


def _joined(*parts: Any) -> Any:
    return pc.call_function("binary_join_element_wise", [*parts, ""])


def _sortable(column: Any) -> Any:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column.to_numpy()
    coded = _as_dictionary(column.cast(pa.string()))
    return pc.rank(coded.dictionary).to_numpy().astype(np.int32)[coded.indices.to_numpy()]
