"""Finding the track column of a table when its header is unfamiliar."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.cells import MISSING_NAMES, is_fractional
from biotempo.io.headers import usual_role, words_of
from biotempo.io.phrases import quoted
from biotempo.io.table import Table

# Such columns can hold whole numbers that happen to differ between tracks.
_MEASUREMENTS = {"intensity", "brightness", "signal", "counts", "area", "size", "mass", "quality"}
_IDENTIFIERS = {"id", "name", "track"}


def possible_track_columns(table: Table, used: Collection[int]) -> list[int]:
    """The columns that have no other role and do not look like measurements."""
    return [
        column
        for column, header in enumerate(table.headers)
        if column not in used
        and usual_role(header) is None
        and _MEASUREMENTS.isdisjoint(words_of(header))
        and not is_fractional(table.preview(column))
    ]


def infer_track_column(
    table: Table, candidates: dict[int, pd.Categorical], moments: pd.DataFrame
) -> tuple[int | None, str]:
    """The one column within which times do not repeat, or None for one track, and a note.

    `moments` holds each row's time, with its condition and replicate if the table has them.
    """
    timed = moments["time"].notna().to_numpy()
    fitting = [
        column
        for column, names in candidates.items()
        if _forms_tracks(moments.assign(track=names)[timed & ~names.isin(list(MISSING_NAMES))])
    ]
    headers = [table.headers[column] for column in fitting]

    if not moments[timed].duplicated().any():
        # Every column fits when no time repeats, so only a header can speak for one.
        fitting = [c for c in fitting if _IDENTIFIERS.intersection(words_of(table.headers[c]))]
        if not fitting:
            return None, _one_track_note(headers, is_grouped=moments.shape[1] > 1)
    if len(fitting) == 1:
        return fitting[0], (
            f"Took {table.headers[fitting[0]]!r} as the track, since times do not repeat "
            "within it. Choose another column with --columns track=NAME."
        )
    if fitting:
        raise InputError(
            f"{table.name} has several columns that could name the track: {quoted(headers)}. "
            "Choose one with --columns track=NAME."
        )
    row = int(np.argmax(moments.duplicated().to_numpy() & timed))
    raise InputError(
        f"{table.name} repeats a time at {table.locate(row)}, but no column was recognised as "
        f"the track. Its columns are {quoted(table.headers)}. "
        "Name one with --columns track=NAME, or add one."
    )


def _forms_tracks(points: pd.DataFrame) -> bool:
    # Serial numbers of rows never repeat a time either, but give each "track" a single point.
    return 1 < points["track"].nunique() <= len(points) / 2 and not points.duplicated().any()


def _one_track_note(alternatives: list[str], *, is_grouped: bool) -> str:
    scope = " for each condition and replicate" if is_grouped else ""
    note = f"Read as one track{scope}, since there is no track column and no time repeats."
    if alternatives:
        note += f" If tracks are named by {quoted(alternatives)}, give --columns track=NAME."
    return note
