"""The tracks of one source, cleaned and sorted but still in the source's units."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.units import Unit
from biotempo.data.tracks import AXES, EXTRAS, LABELS, SEEDS, PositionKind
from biotempo.io.cells import MISSING_NAMES
from biotempo.io.naming import (
    GROUPS,
    describe_groups,
    name_tracks,
    sorted_labels,
    used_labels,
    with_categories,
)
from biotempo.io.phrases import counted
from biotempo.io.polylines import sort_vertices
from biotempo.io.table import Table

_DEFAULT_LABELS = {"track": "1", "condition": "all", "replicate": "1"}


@dataclass(frozen=True)
class Recording:
    """What every format's reader returns.

    Attributes
    ----------
    name
        What messages call the source.
    table, excluded, notes, position_kind
        As in `Tracks`.
    units
        The unit that the source states for the time and for each axis, if any.
    """

    name: str
    table: pd.DataFrame
    units: dict[str, Unit | None]
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    position_kind: PositionKind


def make_recording(
    source: Table,
    points: pd.DataFrame,
    units: dict[str, Unit | None],
    notes: list[str],
    position_kind: PositionKind = "position",
) -> Recording:
    """Set aside what is unusable, and sort the rest.

    `points` has a row for each of the source's, numbered from zero. Its columns are time, the
    axes, and whichever of track, condition and replicate the source gives, as categories.
    """
    points, column_notes = _drop_idle_columns(points)
    numbers = [column for column in ("time", *AXES) if column in points]
    missing = _missing_cells(points)
    incomplete = missing.any(axis="columns").to_numpy()
    if incomplete.all():
        raise _no_points_error(source, missing)

    points = _with_default_labels(points)
    has_track = ~missing["track"].to_numpy() if "track" in missing else ~missing.all(axis="columns")
    named = points[has_track]
    named = named.assign(track=name_tracks(named, source.name))
    named = _spread_over_tracks(source, named)
    if "polyline" in named:
        kept = sort_vertices(named[~incomplete[has_track]])
        kept = kept.assign(polyline=sorted_labels(kept["polyline"]))
    else:
        kept = _sort_points(named[~incomplete[has_track]], numbers)
        _refuse_repeated_times(source, kept)
    row_notes = _describe_dropped_rows(source, missing, kept) if incomplete.any() else []

    survivors = used_labels(kept["track"])
    emptied = named["track"].cat.categories.difference(survivors, sort=False)
    table = kept[["track", *numbers]].assign(
        track=with_categories(kept["track"], survivors),
        condition=sorted_labels(kept["condition"]),
        replicate=sorted_labels(kept["replicate"]),
        **{extra: kept[extra] for extra in EXTRAS if extra in kept},
    )
    groups = [label for label in GROUPS if label in missing]
    group_notes = [note for label in groups for note in describe_groups(table[label])]
    return Recording(
        source.name,
        table.reset_index(drop=True),
        {column: units[column] for column in (*numbers, *SEEDS) if column in points},
        pd.DataFrame({"track": emptied, "reason": "every row has a missing value"}, dtype=object),
        (*notes, *column_notes, *group_notes, *row_notes),
        position_kind,
    )


def _spread_over_tracks(source: Table, points: pd.DataFrame) -> pd.DataFrame:
    """Fill in each track's seed and polarity, which people often write in its first row alone."""
    if "polarity" in points:
        wrong = points["polarity"].notna() & (points["polarity"].abs() != 1)
        if wrong.any():
            raise InputError(
                f"{source.name}, {source.locate(points.index[wrong][0])}: a polarity is +1, -1 or empty. "
                "Correct it, or leave the column out with --columns polarity=."
            )
    for column in points.columns.intersection([*SEEDS, "polarity"]):
        filled = points.groupby("track", observed=True)[column].ffill()
        points = points.assign(**{column: filled.groupby(points["track"], observed=True).bfill()})
    return points


def _drop_idle_columns(points: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Drop a z that two-dimensional trackers fill with one value, and empty design columns."""
    reasons = {
        label: "it is empty"
        for label in (*GROUPS, "polyline")
        if label in points and (points[label] == "").all()
    }
    if "z" in points and not points["z"].min() < points["z"].max():
        reasons["z"] = "it never changes"
    notes = [f"Dropped the {column} column, since {why}." for column, why in reasons.items()]
    return points.drop(columns=list(reasons)), notes


def _missing_cells(points: pd.DataFrame) -> pd.DataFrame:
    # "NA" or "None" as a track marks an untracked spot, but as a condition it is a name.
    spellings = {"track": MISSING_NAMES, "condition": {""}, "replicate": {""}, "polyline": {""}}
    return pd.DataFrame(
        {
            column: cells.isin(spellings[column]) if column in spellings else cells.isna()
            for column, cells in points.items()
            if column not in (*SEEDS, "polarity")
        }
    )


def _with_default_labels(points: pd.DataFrame) -> pd.DataFrame:
    first_category = np.zeros(len(points), np.int8)
    defaults = {
        label: pd.Categorical.from_codes(first_category, pd.Index([name], dtype=object))
        for label, name in _DEFAULT_LABELS.items()
        if label not in points
    }
    return points.assign(**defaults)


def _sort_points(points: pd.DataFrame, numbers: list[str]) -> pd.DataFrame:
    """Sort by track and time, with the cheapest of three sorts that leaves no doubt."""
    track, time = points["track"].cat.codes.to_numpy(), points["time"].to_numpy()
    order = np.argsort(track, kind="stable")
    if _stalls(track[order], time[order]).any():
        order = np.argsort(time)
        order = order[np.argsort(track[order], kind="stable")]
        if (stalls := _stalls(track[order], time[order])).any():
            # Points at one time go by position, so that the order of the rows cannot matter.
            tied = stalls | np.roll(stalls, -1)
            rows = order[tied]
            keys = [track[rows], *(points[column].to_numpy()[rows] for column in numbers)]
            order[tied] = rows[np.lexsort(keys[::-1])]
    return points.take(order)


def _stalls(track: NDArray[np.integer], time: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each point is no later than the one before it in the same track."""
    return np.append(False, (track[1:] == track[:-1]) & (time[1:] <= time[:-1]))


def _refuse_repeated_times(source: Table, points: pd.DataFrame) -> None:
    """A few such tracks are the tracker's slips; a majority means that tracks were mixed up."""
    track = points["track"].cat.codes.to_numpy()
    repeats = np.flatnonzero(_stalls(track, points["time"].to_numpy()))
    affected, total = len(np.unique(track[repeats])), len(used_labels(points["track"]))
    if affected > total / 2:
        pair = points.iloc[repeats[0] - 1 : repeats[0] + 1].sort_index()
        raise InputError(
            f"{source.name} repeats times in {affected:,} of {counted(total, 'track')}: track "
            f"{pair['track'].iloc[0]!r} is at {pair['time'].iloc[0]:g} in both "
            f"{' and '.join(map(source.locate, pair.index))}. Name the right columns with "
            "--columns track=NAME or time=NAME. If several movies share track names, give each "
            "its own names or its own file; if rows were copied, delete the copies."
        )


def _no_points_error(source: Table, missing: pd.DataFrame) -> InputError:
    if missing.all(axis=None):
        return InputError(f"{source.name} has headers but no data. Export the tracks again.")
    return InputError(
        f"{source.name} has no complete row: {missing.sum().idxmax()} is missing most often. "
        "Fill it in, or name another column with --columns ROLE=NAME."
    )


def _describe_dropped_rows(source: Table, missing: pd.DataFrame, kept: pd.DataFrame) -> list[str]:
    dropped = missing[missing.any(axis="columns") & ~missing.all(axis="columns")]
    if dropped.empty:
        return []
    first = source.locate(dropped.index[0])
    if dropped.filter(LABELS).any(axis=None) and kept["track"].is_unique:
        raise InputError(
            f"{source.name}, {first}: names are missing, so no track has more than one point. "
            "If cells were merged, unmerge them and repeat the names in every row."
        )
    causes = ", ".join(f"{column} in {n:,}" for column, n in dropped.sum().items() if n)
    return [
        f"Dropped {counted(len(dropped), 'row')} with a missing or infinite value ({causes}), "
        f"the first at {first}."
    ]
