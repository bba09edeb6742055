"""Spells: stretches of time in one state, such as runs, pauses and growth events.

Neighbours of one kind are one spell. A spell is censored where observation starts or stops, since
it may have gone on unseen. It then adds its time and length to a mean, but not an end.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats
from biotempo.core.columns import taken, with_columns


def changes(*columns: "pd.Series | np.ndarray") -> Flags:
    """Which rows differ from the one before in any of these columns."""
    differs: Flags = np.arange(len(columns[0])) == 0
    for values in map(np.asarray, columns):
        differs[1:] |= values[1:] != values[:-1]
    return differs


def joined(
    table: pd.DataFrame,
    starts: Flags,
    *,
    first: Sequence[str],
    last: Sequence[str],
    summed: Sequence[str],
) -> pd.DataFrame:
    """Merge the rows from each start to the next. A column takes its first, last or sum."""
    firsts, lasts = np.flatnonzero(starts), np.flatnonzero(np.roll(starts, -1))
    return pd.DataFrame(
        {name: taken(table[name], firsts) for name in first}
        | {name: taken(table[name], lasts) for name in last}
        | {name: np.add.reduceat(table[name].to_numpy(), firsts) for name in summed},
        copy=False,
    )


def with_censoring(table: pd.DataFrame, longest_break: Floats | float) -> pd.DataFrame:
    """Order the pieces of each track in time, and add the columns cut_start and cut_end.

    Clicked lines continue one another if one starts within `longest_break` of the other's end.
    That is given for each row, or for all.
    """
    track = np.cumsum(changes(table["track"]))
    opens_piece = changes(track, table["piece"])
    piece, start = np.cumsum(opens_piece), table["start"].to_numpy()
    order = np.lexsort((start[opens_piece][piece - 1], track))
    table = pd.DataFrame({name: taken(table[name], order) for name in table}, copy=False)
    apart = np.abs(start[order] - np.roll(table["end"].to_numpy(), 1))
    # Rows move only within their track, so its own values need no reordering.
    cut = changes(track) | (opens_piece[order] & (apart > longest_break))
    return with_columns(table, cut_start=cut, cut_end=np.roll(cut, -1))
