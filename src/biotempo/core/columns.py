"""Columns of long tables, built without the copies and scans that pandas would make."""

import pandas as pd

from biotempo.core.arrays import Integers


def taken(column: pd.Series, rows: Integers) -> pd.Series:
    """Some rows, numbered anew. Its type is stated, or pandas would search any text for dates."""
    return pd.Series(column.values.take(rows), dtype=column.dtype, copy=False)


def with_columns(table: pd.DataFrame, **columns: object) -> pd.DataFrame:
    """As `assign`, but the columns that the table has are shared and not copied."""
    return pd.DataFrame({**table, **columns}, copy=False)
