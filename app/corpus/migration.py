"""The facts of an earlier release as today's, with no IR.

A fact that a run lacks, or has with other columns, stays unknown unless a step derives it. A relation that needs an
unknown fact says so.
"""

from collections.abc import Callable
from functools import partial
from string import Formatter

import pyarrow as pa

from warplog.corpus.batch import Tables
from warplog.corpus.manifest import Columns, Reading
from warplog.corpus.migration_steps import STEPS, named_opcode
from warplog.corpus.parquet import columns_of
from warplog.corpus.versions import extractor_digest
from warplog.extract.schema import fact_schemas
from warplog.results.columns import KEY, LazyTables


def todays_reading() -> Reading:
    facts = {name: columns_of(schema) for name, schema in fact_schemas().items()}
    return Reading(extractor_digest(), len(STEPS) + 1, facts)


def migrated_reading(reading: Reading) -> Reading:
    """What `migrated` makes of such facts."""
    facts = {name: columns_of(fact_schemas()[name]) for name in _known(reading)}
    return Reading(reading.extractor, len(STEPS) + 1, facts)


def migrated(reading: Reading, load: Callable[[str], pa.Table]) -> Tables:
    """`load` gives a fact as it was stored. Nothing is loaded or derived until it is asked for."""
    facts = _stepped(reading, load)

    def as_declared(name: str) -> pa.Table:
        schema = fact_schemas()[name].insert(0, pa.field(KEY, pa.int32()))
        return facts[name].select(schema.names).cast(schema)

    return LazyTables(dict.fromkeys(_known(reading)), as_declared)


def _known(reading: Reading) -> list[str]:
    # A later release's facts may mean something else under the same names.
    if reading.version > len(STEPS) + 1:
        return []
    derived = {name for step in STEPS[reading.version - 1 :] for name in step}
    facts = _stepped(reading, lambda _: pa.table({}))
    return [
        name
        for name, schema in fact_schemas().items()
        if name in facts and (name in derived or _shape(reading.facts[name]) == _shape(columns_of(schema)))
    ]


def _shape(columns: Columns) -> list[tuple[str, bool]]:
    """The width of a number is no part of it."""
    return [(name, kind == "string") for name, kind in columns.items()]


def _stepped(reading: Reading, load: Callable[[str], pa.Table]) -> Tables:
    facts = LazyTables(reading.facts, load)
    for step in STEPS[reading.version - 1 :]:
        derivable = [name for name, query in step.items() if query and all(each in facts for each in _reads(query))]
        facts = LazyTables({*(facts.keys() - step.keys()), *derivable}, partial(_after, step, facts))
    return facts


def _reads(query: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(query) if name]


def _after(step: dict[str, str | None], before: Tables, name: str) -> pa.Table:
    if not (query := step.get(name)):
        return before[name]
    import duckdb

    with duckdb.connect(config={"threads": 1}) as connection:
        connection.create_function("named_opcode", named_opcode)
        for each in set(_reads(query)):
            connection.register(each, before[each])
        text = query.format_map({each: f'"{each}"' for each in _reads(query)})
        rows: pa.Table = connection.sql(f"select distinct * from ({text}) order by all").to_arrow_table()
    return rows.combine_chunks()
