"""Vertices that a person clicked on a kymograph, in one or more polylines a microtubule."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from biotempo.io.headers import read_header
from biotempo.io.table import Table

_EVENT_HEADERS = {"event", "eventid", "eventnumber", "eventno"}


def event_columns(table: Table, used: Collection[int]) -> list[int]:
    """Columns that may number polylines, but may as well label the frames of a tracked tip."""
    return [
        column
        for column, header in enumerate(table.headers)
        if column not in used and read_header(header, "polyline").name in _EVENT_HEADERS
    ]


def looks_traced(points: pd.DataFrame) -> bool:
    """Whether the polylines are numbered, and their points spaced by hand and not by a camera."""
    if not points["polyline"].cat.categories.str.fullmatch(r"\D*\d+|").all():
        return False
    times = points.sort_values("time").groupby(["track", "polyline"], observed=True)["time"]
    steps = times.diff().dropna().to_numpy()
    return steps.size > 0 and np.isclose(steps, np.median(steps), rtol=0.05).mean() < 0.5


def sort_vertices(points: pd.DataFrame) -> pd.DataFrame:
    """Sort by track, polyline and time. Vertices at one time stay in the order of the clicks."""
    times = points.groupby(["track", "polyline"], observed=True)["time"]
    # A polyline may have been drawn from its last time to its first.
    direction = np.where(times.transform("first") > times.transform("last"), -1, 1)
    click = direction * np.arange(len(points))
    keys = [points["track"].cat.codes, times.transform("min"), times.ngroup(), points["time"]]
    return points.take(np.lexsort([click, *keys[::-1]]))
