"""Any relation of two runs side by side, with their files paired as for a comparison."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from warplog.corpus.status import DONE
from warplog.errors import RunError, unknown
from warplog.results.analysis import Analysis
from warplog.views.diff.comparison import compared_files
from warplog.views.diff.pairing import pair_files

_PAIR, _SIDE = "+pair", "+side"
_NULLABLE: dict[pa.DataType, str] = {pa.int64(): "Int64", pa.uint64(): "UInt64"}
_SIDES = {"both": "both", "left_only": "before", "right_only": "after"}


def file_pairs(before: Analysis, after: Analysis) -> pd.DataFrame:
    """A row for each pair, and for each file that has no partner."""
    old, new = compared_files(before, after)
    partner = pair_files(old, new)
    taken = set(partner.values())
    rows: list[tuple[str | None, str | None]] = [(each.file, partner.get(each.file)) for each in old]
    rows += [(None, each.file) for each in new if each.file not in taken]
    return pd.DataFrame(rows, columns=["file_before", "file_after"])


def joined(before: Analysis, after: Analysis, relation: str, on: Sequence[str] | None) -> pd.DataFrame:
    """A pair of which one file has no results is left out, or its rows would pass for added or removed."""
    pairs = file_pairs(before, after)
    for column, side in zip(("file_before", "file_after"), (before, after), strict=True):
        pairs = pairs[~pairs[column].isin([each.file for each in side.files if each.status != DONE])]
    old, new = before.table(relation), after.table(relation)
    if old.schema != new.schema:
        raise RunError(f"'{relation}' has other columns in the two runs")
    own = [name for name in old.column_names if name not in ("file", "function")]
    for name in set(on or ()).difference(old.column_names):
        raise unknown("column", name, own)
    keys = [name for name in own if (old[name].type == pa.string() if on is None else name in on)]
    keys = ["function"] * ("function" in old.column_names) + keys

    def rows(table: pa.Table, column: str) -> pd.DataFrame:
        # A missing row must not turn 64-bit numbers into floats.
        frame = table.to_pandas().astype(
            {each.name: _NULLABLE[each.type] for each in table.schema if each.type in _NULLABLE}
        )
        numbers = {file: number for number, file in pairs[column].dropna().items()}
        frame = frame[frame["file"].isin(numbers)]
        return frame.assign(**{_PAIR: frame["file"].map(numbers).astype(int)}).drop(columns="file")

    both = rows(old, "file_before").merge(
        rows(new, "file_after"), "outer", on=[_PAIR, *keys], suffixes=("_before", "_after"), indicator=_SIDE
    )
    files = pairs.loc[both.pop(_PAIR)].reset_index(drop=True)
    sides = both.pop(_SIDE).astype(str).map(_SIDES).rename("side_" if "side" in both else "side")
    compared = [f"{name}_{each}" for name in own if name not in keys for each in ("before", "after")]
    return pd.concat([files, both[[*keys, *compared]], sides], axis="columns")
