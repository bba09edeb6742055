"""Finding the track column of a table when its header is unfamiliar."""

from collections.abc import Collection

import numpy as np

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.cells import MISSING_NAMES, is_fractional
from biotempo.io.headers import words_of
from biotempo.io.labels import Labels, joint_codes
from biotempo.io.table import SourceTable
from biotempo.io.tracks.headers import MEASUREMENTS, usual_role
from biotempo.io.tracks.ordering import repeated_rows
from biotempo.io.tracks.points import Points

_IDENTIFIERS = {"id", "name", "track"}
# Across a stray blank line, a track steps no further than this many times its longest other step.
_LONGEST_SEAM = 3


def possible_track_columns(table: SourceTable, used: Collection[int]) -> list[int]:
    """The columns that have no other role and do not look like measurements."""
    return [
        column
        for column, header in enumerate(table.headers)
        if column not in used
        and usual_role(header) is None
        and MEASUREMENTS.isdisjoint(words_of(header))
        and not is_fractional(table.preview(column))
    ]


def infer_track_column(
    points: Points, candidates: dict[int, Labels], *, has_clock: bool
) -> tuple[int | Labels | None, str]:
    """What names the tracks, and a note.

    That is the one column within which times do not repeat; or the blocks between blank lines; or
    None, for one track.
    """
    table = points.source
    fitting = [
        c for c, names in candidates.items() if _forms_tracks(points.with_labels(track=names))
    ]
    headers = [table.headers[column] for column in fitting]

    repeats = _repeats(points.with_labels(track=Labels.constant("1", len(points))))
    # Traced vertices may repeat a time, so any column that groups them is taken at its word.
    if has_clock and not repeats and not (fitting and "polyline" in points.labels):
        # Every column fits when no time repeats, so only a header can speak for one.
        fitting = [c for c in fitting if _IDENTIFIERS.intersection(words_of(table.headers[c]))]
    if not fitting and (blocks := _blocks(points, has_clock=has_clock)):
        return blocks, (
            "Took the blocks between blank lines as tracks. If they are one, give "
            "`columns={'track': None}`."
        )
    if not fitting and not repeats:
        return None, _one_track_note(headers, list(points.labels))
    if len(fitting) == 1 and has_clock:
        return fitting[0], (
            f"Took {table.headers[fitting[0]]!r} as the track, since times do not repeat "
            "within it. Choose another column with `columns={'track': 'NAME'}`."
        )
    if fitting:
        raise InputError(
            f"{table.name} has columns that could name the track: {quoted(headers)}. Choose one "
            "with `columns={'track': 'NAME'}`, or give `columns={'track': None}` for one track."
        )
    raise InputError(
        f"{table.name} repeats a time at {table.locate(min(repeats))}, but no column was "
        f"recognised as the track. Its columns are {quoted(table.headers)}. "
        "Name one with `columns={'track': "
        "'NAME'}`, or add one. If these are vertices traced by hand, "
        "add a column polyline that numbers the lines."
    )


def _blocks(points: Points, *, has_clock: bool) -> Labels | None:
    """A number for each run of rows between blank ones, except those that a track runs through."""
    if not np.isnan(points.numbers["x"]).any():
        return None
    numbers = np.column_stack([points.numbers["time"], *points.positions])
    is_blank = np.isnan(numbers[:, 0 if has_clock else 1 :]).all(axis=1)
    is_complete = np.isfinite(numbers).all(axis=1)
    block = np.cumsum(is_blank)
    is_seam, steps = np.diff(block[is_complete]) > 0, np.diff(numbers[is_complete], axis=0)
    if not 0 < is_seam.sum() < len(is_seam) / 2:
        return None
    waits, moves = abs(steps[:, 0]), np.linalg.norm(steps[:, 1:], axis=1)
    # Where rows are frames, blank ones may be missing frames, over which the track moves on.
    sizes = np.column_stack([waits, moves] if has_clock else [moves / np.maximum(waits, 1)])
    runs_on = (sizes <= _LONGEST_SEAM * sizes[~is_seam].max(axis=0)).all(axis=1)
    if len(np.unique(numbers[is_complete, 0])) < is_complete.sum():
        runs_on &= steps[:, 0] > 0
    if not len(starts := np.flatnonzero(is_complete)[1:][is_seam & ~runs_on]):
        return None
    codes = np.searchsorted(starts, np.arange(len(points)), side="right")
    blocks = Labels((codes + 1) * ~is_blank, ["", *map(str, range(1, len(starts) + 2))])
    return None if _repeats(points.with_labels(track=blocks)) else blocks


def _repeats(points: Points) -> list[int]:
    """The table's rows that repeat a time under the same labels. Traced vertices may."""
    if "polyline" in points.labels:
        return []
    points = points.take(np.isfinite(points.numbers["time"]))
    groups = joint_codes(list(points.labels.values()))
    return [*points.rows[repeated_rows(groups, points.numbers["time"])].tolist()]


def _forms_tracks(points: Points) -> bool:
    is_named = ~points.labels["track"].is_in(MISSING_NAMES)
    points = points.take(is_named & np.isfinite(points.numbers["time"]))
    # Serial numbers of rows never repeat a time either, but give each "track" a single point.
    return 1 < len(points.labels["track"].used()) <= len(points) / 2 and not _repeats(points)


def _one_track_note(alternatives: list[str], labels: list[str]) -> str:
    groups = " and ".join(label for label in labels if label != "polyline")
    scope = f" for each {groups}" if groups else ""
    note = f"Read as one track{scope}, since there is no track column and no time repeats."
    if alternatives:
        note += (
            f" If tracks are named by {quoted(alternatives)}, give `columns={{'track': 'NAME'}}`."
        )
    return note
