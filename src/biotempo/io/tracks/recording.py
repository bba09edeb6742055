"""The tracks of one file or sheet, cleaned and sorted."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.core.units import Unit
from biotempo.data.tracks import SEEDS, PositionKind
from biotempo.io.cells import MISSING_NAMES, SUMMARY_NAMES
from biotempo.io.labels import Labels
from biotempo.io.tracks.ordering import is_in_order, stalls, track_order
from biotempo.io.tracks.points import Points, Untangler
from biotempo.io.tracks.polylines import is_one_line_each, vertex_order
from biotempo.io.tracks.track_names import name_tracks

_PER_TRACK = (*SEEDS, "polarity")
Missing = dict[str, NDArray[np.bool_]]


@dataclass(frozen=True)
class Recording:
    """What every format's reader returns.

    Attributes
    ----------
    name
        What messages call the source.
    numbers, labels, units
        As in `Points`, but complete and sorted. There is always a track.
    excluded
        The reason why each of the source's other tracks was left out.
    notes, position_kind
        As in `Tracks`.
    is_traced
        Whether the format says that the points are clicked vertices.
    """

    name: str
    numbers: dict[str, NDArray[np.float64]]
    labels: dict[str, Labels]
    units: dict[str, Unit | None]
    excluded: dict[str, str]
    notes: tuple[str, ...]
    position_kind: PositionKind
    is_traced: bool = False

    def __len__(self) -> int:
        return len(self.numbers["time"])

    def steps(self) -> NDArray[np.float64]:
        """The time from each point to the next in its track, where that is above zero."""
        steps = np.diff(self.numbers["time"])
        return steps.compress((steps > 0) & (np.diff(self.labels["track"].codes) == 0))

    def counts_frames(self) -> bool:
        """Whether the times are whole numbers that go up by one, as frames do."""
        steps = self.steps()
        time = self.numbers["time"]
        return bool((time == np.rint(time)).all() and (steps.size == 0 or steps.min() == 1))


def make_recording(points: Points, untangle: Untangler | None = None) -> Recording:
    """Name the tracks, set aside what is unusable, and sort the rest."""
    points = _without_summaries(_drop_idle_columns(points))
    missing = _missing_cells(points)
    complete = ~reduce(np.logical_or, missing.values())
    if not complete.any():
        raise _no_points_error(points, missing)

    named = ~missing["track"] if "track" in missing else complete
    tracked = _spread_over_tracks(name_tracks(points.take(named)))
    kept = tracked.take(complete[named])
    excluded = {} if kept is tracked else _emptied_tracks(tracked, kept)
    kept = _in_order(kept, untangle)
    if not complete.all():
        kept = kept.with_notes(*_describe_dropped_rows(points, missing, kept))
    return Recording(
        points.source.name,
        kept.numbers,
        kept.labels,
        {column: unit for column, unit in kept.units.items() if column in kept.numbers},
        {**points.rejected, **excluded},
        kept.notes,
        kept.position_kind,
    )


def _without_summaries(points: Points) -> Points:
    """Leave out a row such as Total, which would be a track of one point."""
    names = points.labels["track"].names if "track" in points.labels else []
    for name in (name for name in names if name.lower() in SUMMARY_NAMES):
        if (rows := points.labels["track"].is_in({name})).sum() == 1:
            rejected = {**points.rejected, name: "a summary of the other rows"}
            points = replace(points.take(~rows), rejected=rejected)
    return points


def _emptied_tracks(before: Points, after: Points) -> dict[str, str]:
    survivors = set(after.labels["track"].used())
    emptied = [name for name in before.labels["track"].names if name not in survivors]
    return dict.fromkeys(emptied, "every row has a missing value")


def _drop_idle_columns(points: Points) -> Points:
    """Drop a z that two-dimensional trackers fill with one value, and columns of no names."""
    reasons = {
        column: "it is empty"
        for column, labels in points.labels.items()
        if column != "track" and labels.used() == [""]
    }
    if (z := points.numbers.get("z")) is not None:
        finite = np.isfinite(z)
        if not z.min(initial=np.inf, where=finite) < z.max(initial=-np.inf, where=finite):
            reasons["z"] = "it never changes"
    if not reasons:
        return points
    return replace(
        points,
        numbers={
            column: cells for column, cells in points.numbers.items() if column not in reasons
        },
        labels={column: cells for column, cells in points.labels.items() if column not in reasons},
    ).with_notes(*(f"Dropped the {column} column, since {why}." for column, why in reasons.items()))


def _missing_cells(points: Points) -> Missing:
    # "NA" or "None" as a track marks an untracked spot, but as a condition it is a name.
    names = {
        column: labels.is_in(MISSING_NAMES if column == "track" else {""})
        for column, labels in points.labels.items()
    }
    return names | {
        column: ~np.isfinite(values)
        for column, values in points.numbers.items()
        if column not in _PER_TRACK
    }


def _spread_over_tracks(points: Points) -> Points:
    """Fill in each track's seed and polarity, which people often write in its first row alone."""
    track = points.labels["track"]
    for column in filter(points.numbers.__contains__, _PER_TRACK):
        values = points.numbers[column]
        given = np.isfinite(values)
        if column == "polarity" and (wrong := given & (np.abs(values) != 1)).any():
            raise InputError(
                f"{points.source.name}, {points.locate(int(wrong.argmax()))}: a polarity is +1, -1 "
                "or empty. Correct it, or leave the column out with `columns={'polarity': None}`."
            )
        of_track = np.full(len(track.names), np.nan)
        tracks, firsts = np.unique(track.codes[given], return_index=True)
        of_track[tracks] = values[given][firsts]
        filled = np.where(given, values, of_track[track.codes])
        points = replace(points, numbers=points.numbers | {column: filled})
    return points


def _in_order(points: Points, untangle: Untangler | None) -> Points:
    if "polyline" in points.labels:
        return points.take(vertex_order(points))
    if is_in_order(points.labels["track"].codes, points.numbers["time"]):
        return points
    by_time = _sorted(points)
    if not _repeats(by_time).size:
        return by_time
    if not untangle and is_one_line_each(points):
        as_clicked = np.argsort(points.labels["track"].codes, kind="stable")
        return points.take(as_clicked).with_notes(
            "Times are uneven and a few repeat, so each track was taken for one traced polyline. "
            "If it has several, name their column with `columns={'polyline': 'NAME'}`."
        )
    points = _sorted(untangle(by_time)) if untangle else by_time
    _refuse_repeated_times(points)
    return points


def _sorted(points: Points) -> Points:
    track, time = points.labels["track"].codes, points.numbers["time"]
    return points.take(track_order(track, time, points.positions))


def _repeats(points: Points) -> NDArray[np.intp]:
    return np.flatnonzero(stalls(points.labels["track"].codes, points.numbers["time"]))


def _refuse_repeated_times(points: Points) -> None:
    """A few such tracks are the tracker's slips; a majority means that tracks were mixed up."""
    repeats, track = _repeats(points), points.labels["track"]
    if repeats.size == 0:
        return
    affected, total = len(track[repeats].used()), len(track.used())
    if affected > total / 2:
        first = int(repeats[0])
        pair = sorted([first - 1, first], key=lambda point: points.rows[point])
        raise InputError(
            f"{points.source.name} repeats times in {affected:,} of {counted(total, 'track')}: "
            f"track {track.at(first)!r} is at {points.numbers['time'][first]:g} in both "
            f"{' and '.join(map(points.locate, pair))}. Name the right columns with "
            "`columns={'track': 'NAME'}` or time=NAME. If several movies share track names, give "
            "`columns={'movie': 'NAME'}`, or a file for each; if rows were copied, "
            "delete the copies. "
            "If these are vertices traced by hand, add a column polyline that numbers the lines."
        )


def _no_points_error(points: Points, missing: Missing) -> InputError:
    name = points.source.name
    if all(cells.all() for cells in missing.values()):
        return InputError(f"{name} has headers but no data. Export the tracks again.")
    worst = max(missing, key=lambda column: missing[column].sum())
    return InputError(
        f"{name} has no complete row: {worst} is missing most often. "
        "Fill it in, or name another column with `columns={'ROLE': 'NAME'}`."
    )


def _describe_dropped_rows(points: Points, missing: Missing, kept: Points) -> list[str]:
    masks = list(missing.values())
    dropped = np.logical_or.reduce(masks) & ~np.logical_and.reduce(masks)
    if not dropped.any():
        return []
    first = points.locate(int(dropped.argmax()))
    counts = {column: int((cells & dropped).sum()) for column, cells in missing.items()}
    if any(map(counts.get, points.labels)) and len(kept.labels["track"].used()) == len(kept):
        raise InputError(
            f"{points.source.name}, {first}: names are missing, so no track has more than one "
            "point. If cells were merged, unmerge them and repeat the names in every row."
        )
    causes = ", ".join(f"{column} in {count:,}" for column, count in counts.items() if count)
    return [
        f"Dropped {counted(int(dropped.sum()), 'row')} with a missing or infinite value "
        f"({causes}), the first at {first}."
    ]
