"""Turn a known motion into the tracks that a microscope would record."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.data.tracks import AXES, Tracks
from biotempo.simulate.noise import Noise

# Given a generator and the time to cover, draws the durations and velocities of successive states.
DrawStates = Callable[[np.random.Generator, float], tuple[Floats, Floats]]

# A change in a track's last moments could not be seen by any method, so none is made. In s.
END_MARGIN = 0.2


@dataclass(frozen=True, eq=False)
class SimulatedTracks:
    """Noisy tracks together with the motion that made them.

    Attributes
    ----------
    tracks
        What was recorded, in um and s.
    vertices
        The true path, one row for each end of a segment: track, time, and distance (signed,
        along the path from its start).
    """

    tracks: Tracks
    vertices: pd.DataFrame


def record(
    draw_states: DrawStates,
    count: int,
    points: int,
    frame_interval: float,
    noise: Noise,
    dimensions: int,
    rng: np.random.Generator | int | None,
) -> SimulatedTracks:
    """Draw `count` motions, each along its own straight line, and sample them with noise."""
    require_filmable(count, points, frame_interval, dimensions)
    rng = np.random.default_rng(rng)
    times = np.arange(points, dtype=np.float64) * frame_interval
    paths = [_vertices(*draw_states(rng, times[-1]), times[-1]) for _ in range(count)]
    distances = np.array([np.interp(times, *path) for path in paths])
    positions = random_directions(rng, dimensions, count)[..., np.newaxis] * distances
    positions += noise.sample(positions.shape, frame_interval=frame_interval, rng=rng)

    tracks = as_tracks(np.full(count, points), np.tile(times, count), positions)
    vertex_times, vertex_distances = zip(*paths, strict=True)
    vertices = pd.DataFrame(
        {
            "track": np.repeat(
                tracks.labels["track"].to_numpy(), [len(each) for each in vertex_times]
            ),
            "time": np.concatenate(vertex_times),
            "distance": np.concatenate(vertex_distances),
        }
    )
    return SimulatedTracks(tracks, vertices)


def require_filmable(count: int, points: int, frame_interval: float, dimensions: int) -> None:
    """Refuse a film that cannot be made."""
    if count < 1 or points < 2 or not frame_interval > 0 or dimensions not in (1, 2, 3):
        raise InputError(
            "A simulation needs at least 1 track, at least 2 points, a positive frame interval, "
            "and 1, 2 or 3 dimensions."
        )


def as_tracks(sizes: Integers, times: Floats, positions: Floats) -> Tracks:
    """Numbered tracks of these sizes, in um and s. `positions` has the axis first."""
    digits = max(4, len(str(len(sizes) - 1)))
    names = [f"t{index:0{digits}d}" for index in range(len(sizes))]
    table = pd.DataFrame(
        {
            "track": pd.Categorical(names).repeat(sizes),
            "time": times,
            **dict(zip(AXES, positions.reshape(len(positions), -1), strict=False)),
            "condition": pd.Categorical(["all"]).repeat(len(times)),
            "replicate": pd.Categorical(["1"]).repeat(len(times)),
        }
    )
    return Tracks(table, length_unit="um", time_unit="s")


def _vertices(durations: Floats, velocities: Floats, end: float) -> tuple[Floats, Floats]:
    changes = np.cumsum(durations)
    times = np.r_[0.0, changes[changes < end - END_MARGIN], end]
    steps = np.diff(times) * velocities[: len(times) - 1]
    return times, np.r_[0.0, np.cumsum(steps)]


def random_directions(rng: np.random.Generator, dimensions: int, count: int) -> Floats:
    """Unit vectors, one column a track. In one dimension x is the distance itself."""
    if dimensions == 1:
        return np.ones((1, count))
    vectors = rng.normal(size=(dimensions, count))
    lengths: Floats = np.linalg.norm(vectors, axis=0)
    return vectors / lengths
