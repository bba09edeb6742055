"""Making pandas data frames: from those of other libraries, and from rows of text."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd


def text_frame(rows: Sequence[Sequence[str]], columns: Sequence[str]) -> pd.DataFrame:
    """Rows as a frame. By way of an array, since pandas is slow to inspect lists."""
    cells = np.array(rows, object).reshape(-1, len(columns))
    return pd.DataFrame(cells, columns=_index(*columns).view(), dtype=object, copy=False)


@cache
def _index(*names: str) -> pd.Index:
    return pd.Index(names)


def as_pandas(source: object) -> pd.DataFrame | None:
    """The source as a pandas data frame, if it is a data frame of any library, such as polars."""
    if isinstance(source, pd.DataFrame):
        return source
    if not hasattr(type(source), "columns"):
        return None
    import narwhals

    frame = narwhals.from_native(source, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, narwhals.DataFrame):
        return None
    # Column by column, since converting a whole frame needs pyarrow.
    return pd.DataFrame({name: frame[name].to_numpy() for name in frame.columns}, copy=False)
