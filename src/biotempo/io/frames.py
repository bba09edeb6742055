"""Data frames of libraries other than pandas."""

import pandas as pd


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
