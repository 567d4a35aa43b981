"""Flat tables: a dictionary of equally long columns, which `pandas.DataFrame` takes as it is, and their CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from microvolve.names import printable

FlatTable: TypeAlias = dict[str, NDArray[Any]]

FORMULA_STARTS = tuple("=+-@")  # a spreadsheet runs a cell that begins with one of these
ROWS_AT_ONCE = 20_000


def table_of(rows: Sequence[Mapping[str, Any]]) -> FlatTable:
    """The rows must all have the same keys."""
    return {name: np.array([row[name] for row in rows]) for name in (rows[0] if rows else ())}


def length_of(table: FlatTable) -> int:
    return len(next(iter(table.values()), ()))


def rows_of(table: FlatTable) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*(each.tolist() for each in table.values()), strict=True)]


def labelled(table: FlatTable, labels: Mapping[str, Any]) -> FlatTable:
    """With columns in front that are the same in every row. Their text is held once."""
    columns = {name: np.array(value, object if isinstance(value, str) else None) for name, value in labels.items()}
    return {name: np.broadcast_to(value, length_of(table)) for name, value in columns.items()} | table


def stacked(tables: Sequence[FlatTable]) -> FlatTable:
    """The tables must all have the same columns."""
    return {name: np.concatenate([table[name] for table in tables]) for name in (tables[0] if tables else ())}


def csv_text(table: FlatTable) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_as_text, table))
    for first in range(0, length_of(table), ROWS_AT_ONCE):
        parts = (column[first : first + ROWS_AT_ONCE] for column in table.values())
        cells = (map(_as_text, part.tolist()) if part.dtype.kind in "OU" else part.tolist() for part in parts)
        writer.writerows(zip(*cells, strict=True))
    return text.getvalue()


@lru_cache(1024)
def _as_text(name: str) -> str:
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name
