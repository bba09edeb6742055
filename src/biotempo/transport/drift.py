"""Drift of the stage, measured on particles that do not move.

The mean of all tracks would hold real transport, so only still tracks are ever used.
"""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.data import Tracks

MOVIE = ["condition", "replicate", "movie"]
# Still tracks are often kept in files of their own. They belong to a movie if they are alone in
# sharing its labels at these places in `MOVIE`, and it is alone in having them.
MATCHES = ((0, 1, 2), (2,), (0, 1), ())
# Frames over which the drift is smoothed when there is no second track to check it against.
LONE_WINDOW = 31
# A still track stays within this many of its own median bends of the others. A slack tether reaches
# under half of that, and motor cargo several times as far.
FURTHEST_STILL = 20
# A moving track drags the mean, and so the others, by at most half as far. This share spares them.
LIKE_THE_WORST = 2 / 3
FEWEST_TO_JUDGE = 10  # points

Movie = tuple[str, ...]


class Drift(NamedTuple):
    """The drift (`MOVIE`, time, x[, y, z]), and the tracks left out for moving."""

    table: pd.DataFrame
    moving: list[str]

    @property
    def notes(self) -> list[str]:
        """How many tracks were left out, if any was."""
        if not self.moving:
            return []
        return [
            f"Drift tracks left out, as they move against the others: {len(self.moving):,}, such "
            f"as {self.moving[0]}."
        ]


class StillTrack(NamedTuple):
    """One still track."""

    name: str
    time: Floats
    position: Floats


def measure_drift(still: Tracks, tracks: Tracks) -> Drift:
    """The drift in each movie of `tracks`, whose still tracks must share its clock."""
    movies, references = _movies(tracks), _movies(still)
    _require_comparable(still, tracks)
    tables, moving = [], []
    for movie, rows in movies.items():
        name = ", ".join(f"{key} {label}" for key, label in zip(MOVIE, movie, strict=True) if label)
        own = still.table.iloc[references[_filmed_with(movie, name, [*movies], [*references])]]
        times = tracks.table["time"].to_numpy()[rows]
        paths = [
            StillTrack(str(track), path["time"].to_numpy(), path[still.axes].to_numpy())
            for track, path in own.groupby("track", observed=True)
            if path["time"].nunique() > 1
        ]
        grid, drift, left_out = _motion_of_the_still(paths, times, name)
        moving += left_out
        columns = dict(zip([*MOVIE, "time", *tracks.axes], [*movie, grid, *drift.T], strict=True))
        tables.append(pd.DataFrame(columns))
    return Drift(pd.concat(tables, ignore_index=True), moving)


def subtract_drift(tracks: Tracks, drift: pd.DataFrame) -> Tracks:
    """The tracks as they would be on a stage that stayed where it started."""
    times = tracks.table["time"].to_numpy()
    positions = tracks.table[tracks.axes].to_numpy(copy=True)
    curves = dict(iter(drift.groupby(MOVIE)))
    for movie, rows in _movies(tracks).items():
        curve = curves[movie]
        for index, axis in enumerate(tracks.axes):
            positions[rows, index] -= np.interp(times[rows], curve["time"], curve[axis])
    table = tracks.table.assign(**dict(zip(tracks.axes, positions.T, strict=True)))
    return replace(tracks, table=table)


def _movies(tracks: Tracks) -> dict[Movie, Integers]:
    """The rows of each movie."""
    groups = tracks.per_track.groupby(MOVIE, sort=False)
    movie = np.repeat(groups.ngroup().to_numpy(), np.diff(tracks.offsets))
    names = tracks.per_track[MOVIE].drop_duplicates().itertuples(index=False, name=None)
    return {name: np.flatnonzero(movie == place) for place, name in enumerate(names)}


def _filmed_with(movie: Movie, name: str, movies: list[Movie], references: list[Movie]) -> Movie:
    """The movie among `references`, those of the still tracks, that is this one."""
    for places in MATCHES:
        ours, theirs = (
            [each for each in side if all(each[at] == movie[at] for at in places)]
            for side in (movies, references)
        )
        if len(ours) == len(theirs) == 1:
            return theirs[0]
    raise InputError(
        f"No drift track belongs to {name} alone, and each movie has its own drift. Give the still "
        "tracks the file name or movie label of the tracks that they were filmed with, or leave "
        "the drift out."
    )


def _require_comparable(still: Tracks, tracks: Tracks) -> None:
    if len({(*each.axes, each.length_unit, each.time_unit) for each in (still, tracks)}) > 1:
        raise InputError(
            "The drift tracks differ from the tracks in their axes or units. Read both in the same "
            "way, or leave the drift out."
        )


def _motion_of_the_still(
    paths: list[StillTrack], times: Floats, name: str
) -> tuple[Floats, Floats, list[str]]:
    """The common motion without the paths that stray from it, and their names."""
    moving: list[str] = []
    while True:
        grid, drift = _common_motion(paths, times, name)
        strays = np.array([_stray(path, grid, drift) for path in paths])
        if len(paths) == 1 or not strays.any():
            return grid, drift, moving
        moves = strays > LIKE_THE_WORST * strays.max()
        moving += [path.name for path in compress(paths, moves)]
        paths = list(compress(paths, ~moves))
        if len(moving) >= len(paths):
            raise InputError(
                f"The drift tracks of {name} move against one another, such as {moving[0]}, so "
                "their mean is not drift. Give only particles that are stuck, or leave the drift "
                "out."
            )


def _stray(path: StillTrack, grid: Floats, drift: Floats) -> float:
    """How far a path strays from the drift, as a standard deviation; zero if it is still."""
    within = (grid[0] <= path.time) & (path.time <= grid[-1])
    if within.sum() < FEWEST_TO_JUDGE:
        return 0.0
    expected = [np.interp(path.time[within], grid, values) for values in drift.T]
    misses = path.position[within] - np.transpose(expected)
    spread = float(np.linalg.norm(misses.std(axis=0)))
    bend = np.median(np.linalg.norm(np.diff(misses, 2, axis=0), axis=1))
    return spread if spread > FURTHEST_STILL * bend > 0 else 0.0


def _common_motion(paths: list[StillTrack], times: Floats, name: str) -> tuple[Floats, Floats]:
    """The summed mean step of the still tracks over the span of `times`, smoothed."""
    uncovered = InputError(
        f"The drift tracks of {name} do not cover all its times, {times.min():g} to "
        f"{times.max():g}. Give still tracks from the whole movie, or leave the drift out."
    )
    span = np.ptp(times)
    # Checked before the grid is made, which bounds its size.
    if not 0 < span <= 2 * sum(np.ptp(path.time) for path in paths):
        raise uncovered
    intervals = np.concatenate([np.diff(np.unique(path.time)) for path in paths])
    grid = np.linspace(times.min(), times.max(), max(round(span / np.median(intervals)), 1) + 1)
    middles = (grid[1:] + grid[:-1]) / 2
    # Two halves of the tracks, so that each can check the other.
    axes = paths[0].position.shape[1]
    steps, seen = np.zeros((2, len(middles), axes)), np.zeros((2, len(middles), 1))
    for index, (_, time, position) in enumerate(paths):
        first, last = np.searchsorted(middles, time[[0, -1]])
        on_grid = [np.interp(grid[first : last + 1], time, values) for values in position.T]
        steps[index % 2, first:last] += np.diff(on_grid).T
        seen[index % 2, first:last] += 1
    if not seen.sum(axis=0).all():
        raise uncovered
    mean = steps.sum(axis=0) / seen.sum(axis=0)
    halves = np.where(seen > 0, steps / np.maximum(seen, 1), mean)
    window = _best_window(*map(_summed, halves)) if len(paths) > 1 else LONE_WINDOW
    drift = _smoothed(_summed(mean), window)
    return grid, drift - drift[0]


def _summed(steps: Floats) -> Floats:
    return np.insert(steps, 0, 0, axis=0).cumsum(axis=0)


def _best_window(one: Floats, other: Floats) -> int:
    """The smoothing with which each half best predicts the other: shared shaking is kept."""

    def error(window: int) -> float:
        misses = _smoothed(one, window) - other, _smoothed(other, window) - one
        return float(np.var(misses, axis=1).sum())

    return min(((1 << power) - 1 for power in range(1, len(one).bit_length() + 2)), key=error)


def _smoothed(values: Floats, window: int) -> Floats:
    """A running mean, with a straight line fitted at each end."""
    from scipy.signal import savgol_filter

    window = min(window, len(values) - 1 + len(values) % 2)
    return savgol_filter(values, window, 1, axis=0) if window > 1 else values
