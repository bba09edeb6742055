"""Distance matrices: checking one that is given, and making one from a table of measures."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

from biotempo.comparison.options import DistanceOptions
from biotempo.core.arrays import Flags, Floats
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.io.frames import as_pandas

# Such a matrix takes 800 MB.
MOST_POINTS = 10_000
# Errors up to this share of the largest distance are rounding, as in single precision.
ROUNDING = 1e-6


def checked_matrix(source: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    """The distances as a symmetric table of floats, or a refusal that names the cell at fault."""
    table = _as_table(source)
    if table.shape[0] != table.shape[1]:
        raise _not_square(table)
    _require_names(table)
    if not table.columns.equals(table.index) and set(table.columns) == set(table.index):
        table = table[table.index]
    values = _numbers(table)
    slack = ROUNDING * values.max()
    _refuse(table, values < -slack, "a distance cannot be negative. Correct it.")
    if (on_diagonal := values.diagonal() > slack).any():
        remedy = "If these are similarities or correlations, turn them into distances first."
        _refuse(table, np.diag(on_diagonal), f"a point is at distance 0 from itself. {remedy}")
    mirrored = np.ascontiguousarray(values.T)
    if not np.array_equal(values, mirrored):
        if (differs := np.abs(values - mirrored) > slack).any():
            other = mirrored.flat[differs.argmax()]
            _refuse(table, differs, f"the other way round it is {other:.9g}. Make the two equal.")
        mirrored = (values + mirrored) / 2
    # A copy, even where the transpose was none.
    matrix = np.maximum(mirrored, 0)
    np.fill_diagonal(matrix, 0)
    names = table.columns if isinstance(table.index, pd.RangeIndex) else table.index
    return pd.DataFrame(matrix, index=names, columns=names.rename(None), copy=False)


@takes(DistanceOptions)
def measure_distances(measures: pd.DataFrame, **options: Any) -> pd.DataFrame:
    """The distances between the rows of a table of measures, for `sammon`.

    Parameters
    ----------
    measures
        One row a point, indexed by its name, and one column of numbers a measure.

    Examples
    --------
    >>> table = pd.DataFrame({"width": [0, 3], "height": [0, 4]}, index=["a", "b"])
    >>> float(measure_distances(table, scale="none").loc["a", "b"])
    5.0
    """
    settings = DistanceOptions(**options)
    metric = settings.metric
    table = _as_table(measures)
    _require_names(table)
    values = _numbers(table)
    if settings.scale == "sd":
        varies = np.ptp(values, axis=0) > 0
        values = (values - values.mean(axis=0)) / np.where(
            varies, values.std(axis=0, ddof=1), np.inf
        )
    matrix = squareform(pdist(values, metric))
    if (undefined := np.isnan(matrix).sum(axis=1)).any():
        raise InputError(
            f"The {metric} distance is undefined for row {str(table.index[undefined.argmax()])!r}, "
            "whose values do not vary. Remove it, or choose another `metric=`."
        )
    return pd.DataFrame(matrix, index=table.index, columns=table.index.rename(None), copy=False)


def _as_table(source: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    if (table := as_pandas(source)) is not None:
        return table
    try:
        values = np.asarray(source)
    except ValueError:
        raise InputError("The rows of the matrix differ in length. Make it square.") from None
    if values.ndim != 2:
        raise InputError("Expected a table with rows and columns. After pdist, call squareform.")
    return pd.DataFrame(values, copy=False)


def _require_names(table: pd.DataFrame) -> None:
    if not 2 <= len(table) <= MOST_POINTS:
        raise InputError(
            f"A map takes 2 to {MOST_POINTS:,} points, and there are {len(table):,}. "
            f"{'Add some' if len(table) < 2 else 'Map a sample, or the means of groups'}."
        )
    if table.index.has_duplicates:
        name = str(table.index[table.index.duplicated()][0])
        raise InputError(f"Two rows are called {name!r}. Give each point its own name.")


def _not_square(table: pd.DataFrame) -> InputError:
    rows, columns = table.shape
    side, longer, shorter = (
        ("Row", table.index, table.columns)
        if rows > columns
        else ("Column", table.columns, table.index)
    )
    unmatched = longer.difference(shorter, sort=False)
    name = str(unmatched[0] if len(unmatched) else longer[-1])
    return InputError(
        f"A distance matrix is square, but this has {rows:,} rows and {columns:,} columns. "
        f"{side} {name!r} has no counterpart. For a table of measures, give `kind='measures'`, or "
        "in Python call measure_distances first."
    )


def _numbers(table: pd.DataFrame) -> Floats:
    try:
        values = table.to_numpy(np.float64)
    except (TypeError, ValueError):
        values = table.apply(pd.to_numeric, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    _refuse(
        table, ~np.isfinite(values), "that is not a finite number. Fill it in, or drop the point."
    )
    return values


def _refuse(table: pd.DataFrame, faults: Flags, problem: str) -> None:
    if faults.any():
        row, column = divmod(int(faults.argmax()), faults.shape[1])
        raise InputError(
            f"Row {str(table.index[row])!r}, column {str(table.columns[column])!r} holds "
            f"{table.iat[row, column]!s:.40}, but {problem}"
        )
