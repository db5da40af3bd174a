"""The columns of each fact table, taken from the declarations in the rule files."""

from functools import cache

import pyarrow as pa

from warplog.rules.program import shipped

# Every other type is an entity's. Those are counted from 0, and narrow columns are faster.
_PLAIN_TYPES: dict[str, pa.DataType] = {"symbol": pa.string(), "number": pa.int64(), "float": pa.float64()}


@cache
def fact_schemas() -> dict[str, pa.Schema]:
    return {
        name: pa.schema({column.name: _PLAIN_TYPES.get(column.type, pa.int32()) for column in relation.columns})
        for name, relation in shipped().relations.items()
        if relation.is_input
    }
