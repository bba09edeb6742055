"""Cargo as it moves in a cell, and single motors on a filament."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.simulate.noise import Noise
from biotempo.simulate.recording import as_tracks, random_directions, require_filmable

CELL_NOISE = Noise(localisation_sd=0.025)
# The spread of log speed between runs, and of the log diffusion coefficient between cargoes.
SPREAD = 0.3
# Cargo starts this far from the centrosome, in um.
NEAREST, FURTHEST = 10.0, 30.0


@dataclass(frozen=True, eq=False)
class SimulatedCargo:
    """Noisy tracks in um and s, and the states behind them.

    Attributes
    ----------
    tracks
        What was recorded.
    states
        One row a spell: track, kind ("plus", "minus", "pause" or "diffusive"), start, end, velocity
        (towards the plus end) and diffusion_coefficient.
    """

    tracks: Tracks
    states: pd.DataFrame


def cell_cargo(
    count: int = 40,
    *,
    speed: float = 0.8,
    run_time: float = 2.0,
    rest_time: float = 6.0,
    motile_share: float = 0.6,
    plus_share: float = 0.6,
    diffusive_share: float = 0.4,
    coefficient: float = 0.02,
    points: int = 300,
    frame_interval: float = 0.1,
    noise: Noise = CELL_NOISE,
    dimensions: int = 2,
    rng: np.random.Generator | int | None = None,
) -> SimulatedCargo:
    """Simulate cargo that runs now and then, and in between is anchored or diffuses.

    Filaments are straight, and radiate from their minus ends at the origin. Each spell lasts an
    exponential time, and the film starts at a random moment.

    Parameters
    ----------
    speed, coefficient
        The mean speed of a run, in um/s, and the mean diffusion coefficient, in um^2/s.
    run_time, rest_time
        The mean duration of a run, and of the time between two, in s.
    motile_share, plus_share, diffusive_share
        The share of cargo that can run at all, of runs that go towards the plus end, and of rests
        in which the cargo diffuses.
    count, points, frame_interval, noise, dimensions, rng
        As for `still`.

    Examples
    --------
    >>> sorted(set(cell_cargo(rng=0).states["kind"]))
    ['diffusive', 'minus', 'pause', 'plus']
    """
    require_filmable(count, points, frame_interval, dimensions)
    _require_positive(speed, run_time, rest_time, coefficient)
    if not all(0 <= share <= 1 for share in (motile_share, plus_share, diffusive_share)):
        raise InputError("A share must be from 0 to 1.")
    rng = np.random.default_rng(rng)
    times = np.arange(points, dtype=np.float64) * frame_interval

    def draw_spells() -> pd.DataFrame:
        is_motile = rng.random() < motile_share
        running, bounds = [is_motile and rng.random() < run_time / (run_time + rest_time)], [0.0]
        while (end := bounds[-1] + rng.exponential(run_time if running[-1] else rest_time)) < times[
            -1
        ]:
            bounds.append(end)
            running.append(is_motile and not running[-1])
        runs, draws = np.array(running), rng.random(len(running))
        kinds = [runs & (draws < plus_share), runs, draws < diffusive_share]
        kind = np.select(kinds, ["plus", "minus", "diffusive"], "pause")
        return pd.DataFrame(
            {
                "kind": kind,
                "start": bounds,
                "end": [*bounds[1:], times[-1]],
                "velocity": np.select(kinds[:2], [1, -1]) * _varied(speed, rng, len(runs)),
                "diffusion_coefficient": (kind == "diffusive") * _varied(coefficient, rng, 1),
            }
        )

    spells = [draw_spells() for _ in range(count)]
    radii = rng.uniform(NEAREST, FURTHEST, (count, 1)) + _integrated(spells, "velocity", times)
    variances = 2 * np.diff(_integrated(spells, "diffusion_coefficient", times), prepend=0)
    positions = random_directions(rng, dimensions, count)[..., None] * radii
    positions += (rng.normal(size=positions.shape) * np.sqrt(variances.clip(0))).cumsum(axis=-1)
    positions += noise.sample(positions.shape, frame_interval=frame_interval, rng=rng)
    tracks = as_tracks(np.full(count, points), np.tile(times, count), positions)
    states = pd.concat(spells, keys=tracks.labels["track"], names=["track"])
    return SimulatedCargo(tracks, states.reset_index("track").reset_index(drop=True))


def single_motors(
    count: int = 500,
    *,
    speed: float = 0.8,
    dwell_time: float = 1.5,
    fewest_points: int = 3,
    frame_interval: float = 0.1,
    noise: Noise = CELL_NOISE,
    rng: np.random.Generator | int | None = None,
) -> SimulatedCargo:
    """Simulate motors that land on a filament along x, run, and let go at a random moment.

    Parameters
    ----------
    count
        The number of visits that are tracked.
    speed, dwell_time
        The mean speed, in um/s, and the mean duration of all visits, tracked or not, in s. Their
        product is the mean run length.
    fewest_points
        A visit seen in fewer frames is not tracked.
    frame_interval, noise, rng
        As for `still`.

    Examples
    --------
    >>> print(single_motors(rng=0).tracks.table["track"].value_counts().min())
    3
    """
    require_filmable(count, fewest_points, frame_interval, 1)
    _require_positive(speed, dwell_time)
    rng = np.random.default_rng(rng)
    # A motor that has stayed so far has the same future as one that has just landed.
    sizes = fewest_points + (rng.exponential(dwell_time, count) / frame_interval).astype(np.int64)
    speeds = _varied(speed, rng, count)
    times = np.concatenate([np.arange(size) * float(frame_interval) for size in sizes])
    errors = noise.sample(times.shape, frame_interval=frame_interval, rng=rng)
    tracks = as_tracks(sizes, times, (np.repeat(speeds, sizes) * times + errors)[None])
    states = tracks.labels[["track"]].assign(
        kind="plus",
        start=0.0,
        end=(sizes - 1) * frame_interval,
        velocity=speeds,
        diffusion_coefficient=0.0,
    )
    return SimulatedCargo(tracks, states)


def _require_positive(*values: float) -> None:
    if not all(0 < value < math.inf for value in values):
        raise InputError("Speeds, times and diffusion coefficients must be above zero.")


def _varied(mean: float, rng: np.random.Generator, count: int) -> Floats:
    return mean * rng.lognormal(-(SPREAD**2) / 2, SPREAD, count)


def _integrated(spells: list[pd.DataFrame], rate: str, times: Floats) -> Floats:
    """For each track, the integral of a rate up to each time."""
    return np.array(
        [
            np.interp(
                times,
                np.r_[0, own["end"]],
                np.r_[0, (own[rate] * (own["end"] - own["start"])).cumsum()],
            )
            for own in spells
        ]
    )
