"""Tables of words. Each is held as arrays, in DuckDB or both, and is copied to where it is needed."""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from warplog.engine import core
from warplog.engine.embedded import sql
from warplog.engine.embedded.arrays import rows
from warplog.engine.embedded.arrays.rows import Array
from warplog.engine.embedded.arrays.sources import Finder, index_of
from warplog.engine.embedded.expressions import Expressions
from warplog.engine.embedded.table import Key, Table, columns
from warplog.engine.embedded.uniqueness import sorted_keys
from warplog.engine.embedded.values import Values
from warplog.engine.errors import EngineError, LimitError

if TYPE_CHECKING:
    import duckdb

_INDEXED_ROWS = 6_000_000


class Database:
    def __init__(self, threads: int, checked_bits: int | None) -> None:
        self.values = Values(strict=checked_bits is not None)
        self.is_narrow = checked_bits == 32
        self._names = (f"r{number}" for number in itertools.count())
        self._functors: dict[tuple[str, str, int], str] = {}
        self._other_owners: Counter[str] = Counter()
        self._pairs: dict[str, int] = {}
        self._arrays: dict[str, list[Array]] = {}
        self._copied: dict[str, Table | None] = {}
        """For each table that began as arrays, what DuckDB has of it."""
        self._indexes: dict[tuple[str, tuple[int, ...]], tuple[Finder, int]] = {}
        """With their rows, the last one used last."""
        self._indexed_rows = 0
        self._threads = threads

    @functools.cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        import duckdb  # Most evaluations need none, and a small one takes less time than this import.

        config: dict[str, Any] = {
            "threads": self._threads,
            "temp_directory": "",
            "autoload_known_extensions": False,
            "preserve_insertion_order": False,
            # Joins come planned. The rewriter turns `x + 1 > 5` into `x > 4`, which is wrong where the sum wraps.
            "disabled_optimizers": "join_order,build_side_probe_side,common_subplan,expression_rewriter",
            # DuckDB would choose nested loops wherever it guesses that a side is small.
            "merge_join_threshold": 0,
            "nested_loop_join_threshold": 0,
            "asof_loop_join_threshold": 0,
        }
        connection = duckdb.connect(config=config)
        return connection.execute("SET enable_progress_bar = false; SET enable_external_access = false")

    def close(self) -> None:
        if "_connection" in vars(self):
            self._connection.close()
        self._arrays.clear()
        self._indexes.clear()

    def intern(self, text: str) -> int:
        return self.values.intern(text.encode())

    def expressions(self, widens: bool) -> Expressions:
        return Expressions(
            self.intern,
            self._functor,
            self.values.strict,
            widens or self.is_narrow,
            "INTEGER" if self.is_narrow else "BIGINT",
        )

    def _functor(self, function: str, kind: str, arity: int) -> str:
        if (function, kind, arity) not in self._functors:
            name = self._functors[function, kind, arity] = f"functor{len(self._functors)}"
            operands = ["DOUBLE" if function == "encode" else "BIGINT"] * arity
            result = {"decode": "DOUBLE", "range": "BIGINT[]"}.get(function, "BIGINT")
            call: Any = functools.partial(self.values.functor(function, kind))
            # DuckDB counts the parameters.
            call.__signature__ = Signature([Parameter(f"p{n}", Parameter.POSITIONAL_ONLY) for n in range(arity)])
            create: Any = self._connection.create_function
            create(name, call, operands, result, type="arrow", null_handling="special")
        return self._functors[function, kind, arity]

    def create(self, query: str, width: int, keyed: bool, keys: Iterable[Key] = ()) -> Table:
        name = next(self._names)
        return Table(name, width, self.execute(f"CREATE TEMP TABLE {name} AS {query}")[0][0], keyed, tuple(keys))

    def pairs(self, table: Table, columns: Key) -> int:
        grouping = ", ".join(f"c{index}" for index in sorted(columns)) or "()"
        query = f"SELECT sum(n * n) FROM (SELECT count(*) AS n FROM {table.source} GROUP BY {grouping})"
        if query not in self._pairs:
            self._pairs[query] = self.execute(query)[0][0] or 0
        return self._pairs[query]

    def may_match(self, table: Table, arguments: Sequence[core.Argument]) -> bool:
        """False if no row has the constants among `arguments`. A table that only DuckDB can hold is not searched."""
        constants = [(at, a.value) for at, a in enumerate(arguments, table.keyed) if isinstance(a, core.Constant)]
        if not constants or table.rows > rows.MOST_ROWS:
            return True
        fits = [self.columns(table)[at] == (self.intern(v) if isinstance(v, str) else v) for at, v in constants]
        return bool(np.count_nonzero(functools.reduce(np.logical_and, fits)))

    def share(self, table: Table) -> Table:
        """Give it one more owner, who must drop it too."""
        self._other_owners[table.source] += 1
        return table

    def drop(self, *tables: Table) -> None:
        for table in tables:
            if self._other_owners[table.source]:
                self._other_owners[table.source] -= 1
                continue
            self._arrays.pop(table.source, None)
            for key in [key for key in self._indexes if key[0] == table.source]:
                self._indexed_rows -= self._indexes.pop(key)[1]
            if table.source.isidentifier() and self._copied.pop(table.source, table):
                self.execute(f"DROP TABLE {table.source}")

    def hold(self, arrays: Sequence[Any], keyed: bool, distinct: bool = False) -> Table:
        """A table of these columns, which have a row. With `distinct`, they may repeat one."""
        name, arrays = next(self._names), [_narrowed(np.asarray(array)) for array in arrays]
        try:
            self._arrays[name] = rows.distinct(arrays) if distinct else arrays
        except rows.Declined:
            self._arrow(arrays).distinct().create(name)
            return Table(name, len(arrays), self.execute(f"SELECT count(*) FROM {name}")[0][0], keyed)
        self._copied[name] = None
        return Table(name, len(arrays), len(self._arrays[name][0]), keyed)

    def for_sql(self, table: Table) -> Table:
        """The same table, which a statement can now read."""
        if table.source in self._copied and not self._copied[table.source]:
            arrays = self._arrays[table.source]
            self._arrow(arrays).create(table.source)
            self._copied[table.source] = replace(table, keys=tuple(sorted_keys(arrays, table.keyed)))
        return self._copied.get(table.source) or table

    def _arrow(self, arrays: Sequence[Any]) -> duckdb.DuckDBPyRelation:
        return self._connection.from_arrow(pa.table(list(arrays), names=columns(len(arrays))))

    def columns(self, table: Table) -> list[Array]:
        if not table.rows:
            return [np.empty(0, np.int32)] * table.width
        if not (arrays := self._arrays.get(table.source)):
            found: dict[str, Any] = self._connection.execute(f"SELECT * FROM {table.source}").fetchnumpy()
            arrays = list(found.values())
            if table.rows <= rows.MOST_ROWS:
                self._arrays[table.source] = arrays
        return arrays

    def index(self, table: Table, places: tuple[int, ...]) -> Finder:
        key = table.source, places
        if not (kept := self._indexes.pop(key, None)):
            while self._indexed_rows > _INDEXED_ROWS:
                self._indexed_rows -= self._indexes.pop(next(iter(self._indexes)))[1]
            kept = index_of([self.columns(table)[at] for at in places]), table.rows
            self._indexed_rows += table.rows
        self._indexes[key] = kept
        return kept[0]

    def execute(self, statement: str) -> list[tuple[Any, ...]]:
        return self._connection.execute(statement).fetchall()

    @contextlib.contextmanager
    def blame(self, what: str) -> Iterator[None]:
        """Turn DuckDB's errors into ours. `what` names the relations being computed."""
        try:
            yield
        except MemoryError:
            raise LimitError(f"{what}: ran out of memory") from None
        except Exception as error:
            import duckdb

            if not isinstance(error, duckdb.Error | RuntimeError):
                raise
            if "Query interrupted" in str(error) or "KeyboardInterrupt" in str(error):
                raise KeyboardInterrupt from None
            if isinstance(error, duckdb.OutOfMemoryException) or "MemoryError" in str(error):  # Or a functor's.
                raise LimitError(f"{what}: ran out of memory") from None
            failed = re.search(rf"{sql.FAILED}(\d+)", str(error))
            raise EngineError(f"{what}: {self.values.symbols[int(failed[1])].decode() if failed else error}") from None


def _narrowed(array: Array) -> Array:
    is_narrow = array.dtype == np.int32 or (array.min() >= -(2**31) and array.max() < 2**31)
    return array.astype(np.int32, copy=False) if is_narrow else array
