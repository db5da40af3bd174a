"""SQL over a run's relations."""

import contextlib
import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import pyarrow as pa

from warplog.corpus.child import ask
from warplog.corpus.isolation import Step, bounded
from warplog.engine import LimitError
from warplog.errors import RunError, unknown
from warplog.results.analysis import STATUS, Analysis


class _MissingError(RunError):
    """DuckDB lacks a table or a function. The second argument lists the tables, if it can tell."""

    def __str__(self) -> str:
        return str(self.args[0])


def run_sql(analysis: Analysis, text: str, parameters: Any = None) -> pa.Table:
    """A relation is derived only if DuckDB comes to read it."""

    def run(names: Iterable[str]) -> pa.Table:
        source = analysis.for_one_answer(names := list(names))
        tables = {name: source.scan(name) for name in names}
        for name, table in tables.items():
            _require_distinct_columns(name, (table if isinstance(table, pa.Schema) else table.schema).names, text)
        request = (text, parameters, tables, analysis.bounds.megabytes)
        return bounded(partial(_answer), request, analysis.bounds, "while running the SQL", source.table)

    if stored := analysis.corpus.stored_names():  # These need no rules, which are slow to load.
        with contextlib.suppress(_MissingError):
            return run(name for name in (STATUS, *stored) if _spellings(name, text) == {name})
    try:
        return run(_mentioned(analysis.names(), text))
    except _MissingError as error:
        raise next((unknown("relation", name, analysis.names()) for name in error.args[1]), RunError(error)) from None


def _spellings(name: str, text: str) -> set[str]:
    if name.lower() not in text.lower():
        return set()
    return set(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE))


def _alike(names: Iterable[str]) -> Iterable[list[str]]:
    """Groups of the names that are one to SQL, which ignores the case of letters even between quotes."""
    groups = defaultdict(list)
    for name in names:
        groups[name.lower()].append(name)
    return groups.values()


def _mentioned(relations: Collection[str], text: str) -> Iterator[str]:
    for group in _alike(relations):
        spellings = _spellings(group[0], text)
        if spellings and len(group) == 1:
            yield group[0]
        elif len(spellings) == 1 and spellings.issubset(group):
            yield from spellings
        elif spellings:
            raise RunError(
                f"SQL ignores the case of letters, so it cannot tell the relations {_listed(group)} apart; "
                "use one of them in a query, spelt exactly, or rename yours"
            )


def _require_distinct_columns(relation: str, columns: Iterable[str], text: str) -> None:
    for group in _alike(columns):
        if len(group) > 1 and _spellings(group[0], text):
            raise RunError(
                f"SQL ignores the case of letters, so it cannot tell the columns {_listed(group)} of '{relation}' "
                "apart; rename one"
            )


def _listed(names: Iterable[str]) -> str:
    return " and ".join(f"'{name}'" for name in names)


class _Derived:
    """An Arrow stream whose rows the worker asks for when DuckDB starts to read it."""

    def __init__(self, name: str, schema: Any) -> None:
        self._name, self._schema = name, schema

    @cached_property
    def _rows(self) -> Any:
        return ask(self._name)

    def __arrow_c_schema__(self) -> Any:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self._rows.__arrow_c_stream__(requested_schema)


def _answer(text: str, parameters: Any, tables: dict[str, Any], megabytes: int, step: Step) -> pa.Table:
    """In a worker."""
    import duckdb
    import pyarrow.dataset  # noqa: F401 - DuckDB knows a dataset only once this is imported

    config: dict[str, Any] = {"python_enable_replacements": False, "autoinstall_known_extensions": False}
    # DuckDB spills to disk at its own limit, which leaves room for the tables that go in and come out.
    config |= {"memory_limit": f"{megabytes * 768}KiB", "temp_directory": tempfile.gettempdir()}
    with duckdb.connect(config=config) as connection:
        connection.execute("set enable_progress_bar = false")  # It would go to standard output, among the rows.
        step(None)
        try:
            for name, table in tables.items():
                connection.register(name, _Derived(name, table) if isinstance(table, pa.Schema) else table)
            answer = connection.sql(text, params=parameters)
            return pa.table({}) if answer is None else _plain_numbers(answer.to_arrow_table())
        except duckdb.OutOfMemoryException:
            raise LimitError(f"while running the SQL: the memory limit of {megabytes} MB was reached") from None
        except duckdb.CatalogException as error:
            named: set[str] = set()
            with contextlib.suppress(duckdb.Error):
                named = connection.get_table_names(text)
            given = set(map(str.lower, tables))
            raise _MissingError(str(error), sorted(name for name in named if name.lower() not in given)) from None
        except duckdb.Error as error:
            raise RunError(str(error)) from None


def _plain_numbers(table: pa.Table) -> pa.Table:
    """DuckDB gives a sum as a decimal, which pandas would hold as objects."""
    for position, column in enumerate(table.schema):
        if pa.types.is_decimal(column.type):
            try:
                plain = table.column(position).cast(pa.float64() if column.type.scale else pa.int64())
            except pa.ArrowInvalid:
                continue
            table = table.set_column(position, column.name, plain)
    return table
