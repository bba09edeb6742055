"""Which way the plus end lies on each track, from a fact that the user gives."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.data.tracks import AXES
from biotempo.piecewise import Fit
from biotempo.states.spells import changes
from biotempo.transport.runs import starts_track, track_index

Point: TypeAlias = float | Sequence[float]
Reference: TypeAlias = Point | Mapping[Any, Point]
Polarities: TypeAlias = float | Mapping[Any, float] | pd.Series | pd.DataFrame
PolaritySource = Literal["column", "polarity", "minus_end", "plus_end"]
POINT_SOURCES = ("minus_end", "plus_end")

# A path more than 60 degrees from the way to the plus end leads neither to it nor away.
LEAST_COSINE = 0.5
# A path that passes the end, or turns round, leads both ways.
# Noise may turn this share of any other against it.
MOST_CONTRARY = 0.1


@dataclass(frozen=True, eq=False)
class Orientation:
    """What the user knows of polarity, checked against the tracks before they are fitted.

    `values` has a row for each track that it covers: a sign, or the coordinates of a point.
    """

    source: PolaritySource | None
    values: pd.DataFrame

    @property
    def shared_point(self) -> tuple[float, ...] | None:
        """The reference point, if there is just one."""
        points = self.values.drop_duplicates().to_numpy().tolist()
        return tuple(points[0]) if self.source in POINT_SOURCES and len(points) == 1 else None

    def signs(self, fit: Fit, running: Flags) -> Floats:
        """For each fitted track, the sign of `velocity` towards the plus end, or NaN.

        Only the `running` segments must lead clearly one way. So a track that stays put keeps its
        polarity, and counts in the time over which plus and minus runs were looked for.
        """
        names = fit.segments["track"][starts_track(fit.segments)]
        if self.source is None:
            return np.full(len(names), np.nan)
        values = self.values.reindex(names.astype(str)).to_numpy(dtype=float)
        starts, ends = _ends_of_segments(fit)
        own = values[track_index(fit.segments)]
        if self.source in POINT_SOURCES:
            progress = _outwards(starts - own, ends - own)
            progress *= 1 if self.source == "minus_end" else -1
        else:
            progress = ((ends - starts)[:, :1] * own).T
        return _agreed_signs(fit.segments, progress, running)


def orientation_of(
    tracks: Tracks,
    polarity: Polarities | None,
    minus_end: Reference | None,
    plus_end: Reference | None,
) -> Orientation:
    """The one argument that was given, or else the tracks' own polarity column."""
    if sum(each is not None for each in (polarity, minus_end, plus_end)) > 1:
        raise InputError("Give only one of `polarity=`, `minus_end=` and `plus_end=`.")
    if polarity is not None:
        return Orientation("polarity", _signs(tracks, polarity))
    if minus_end is not None:
        return Orientation("minus_end", _points(tracks, minus_end, "`minus_end=`"))
    if plus_end is not None:
        return Orientation("plus_end", _points(tracks, plus_end, "`plus_end=`"))
    if "polarity" in tracks.table:
        return Orientation("column", _signs(tracks, tracks.table.iloc[tracks.offsets[:-1]]))
    return Orientation(None, pd.DataFrame({"polarity": []}))


def _signs(tracks: Tracks, given: Polarities) -> pd.DataFrame:
    if isinstance(given, pd.DataFrame):
        if not {"track", "polarity"} <= set(given):
            raise InputError("A table of polarities needs the columns track and polarity.")
        given = given[["track", "polarity"]].drop_duplicates().set_index("track")["polarity"]
    by_track = _by_track(tracks, given, "`polarity=`")
    for name, sign in by_track.items():
        if np.ndim(sign) or not (pd.isna(sign) or sign in (1, -1)):
            raise InputError(f"`polarity=` of track {name} is {sign!r}. Give +1, -1 or NaN.")
    signs = [np.nan if pd.isna(sign) else sign for sign in by_track.values()]
    return pd.DataFrame({"polarity": signs}, index=list(by_track), dtype=float)


def _points(tracks: Tracks, given: Reference, option: str) -> pd.DataFrame:
    by_track = _by_track(tracks, given, option)
    try:
        points = np.array(list(by_track.values()), dtype=float).reshape(len(by_track), -1)
    except (TypeError, ValueError):
        points = np.empty((0, 0))
    if points.shape[1] != len(tracks.axes) or not np.isfinite(points).all():
        raise InputError(
            f"{option} must be a point with a number for each of {', '.join(tracks.axes)}, in the "
            "tracks' units, or a mapping from tracks to such points."
        )
    return pd.DataFrame(points, index=list(by_track))


def _by_track(tracks: Tracks, given: object, option: str) -> dict[Hashable, Any]:
    """One value for every track, or a value for each named track, whether named 7 or "7"."""
    names = tracks.labels["track"].astype(str).tolist()
    if not isinstance(given, Mapping | pd.Series):
        return dict.fromkeys(names, given)
    by_track: dict[Hashable, Any] = {str(name): value for name, value in given.items()}
    if len(by_track) < len(given):
        raise InputError(f"{option} gives a track more than one value. Give each track one.")
    if by_track.keys().isdisjoint(names):
        raise InputError(f"{option} names none of the tracks, which have names like {names[0]!r}.")
    return by_track


def _ends_of_segments(fit: Fit) -> tuple[Floats, Floats]:
    positions = fit.vertices[[axis for axis in AXES if axis in fit.vertices]].to_numpy()
    within_piece = ~changes(fit.vertices["track"], fit.vertices["piece"])[1:]
    return positions[:-1][within_piece], positions[1:][within_piece]


def _outwards(starts: Floats, ends: Floats) -> Floats:
    """The distance from the origin that each segment gains before, and after, it comes nearest."""
    moves = ends - starts
    squared = np.maximum((moves**2).sum(axis=1), np.finfo(float).tiny)
    nearest = starts + moves * np.clip(-(starts * moves).sum(axis=1) / squared, 0, 1)[:, None]
    radii: Floats = np.linalg.norm([starts, nearest, ends], axis=2)
    return np.diff(radii, axis=0)


def _agreed_signs(segments: pd.DataFrame, progress: Floats, running: Flags) -> Floats:
    """Each track's sign, from the progress of each part of each segment towards the plus end."""
    track, displacement = track_index(segments), segments["displacement"].to_numpy()
    has_runs = np.bincount(track, running) > 0
    counts = running | ~has_runs[track]
    gains = progress * np.sign(displacement) * counts
    towards = np.bincount(track, np.maximum(gains, 0).sum(axis=0))
    away = np.bincount(track, np.maximum(-gains, 0).sum(axis=0))
    path = np.bincount(track, np.abs(displacement) * counts)
    aligned = np.abs(towards - away) > LEAST_COSINE * path
    one_way = np.minimum(towards, away) <= MOST_CONTRARY * path
    is_known = ~np.isnan(towards) & (~has_runs | (aligned & one_way))
    return np.where(is_known, np.where(towards >= away, 1.0, -1.0), np.nan)
