"""Dynamic instability: a tip that switches at random between growth, shortening and pauses."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.simulate.noise import Noise
from biotempo.simulate.recording import SimulatedTracks, record

TIP_NOISE = Noise(localisation_sd=0.05)
MINUTE = 60.0
GROWING, SHORTENING, PAUSED = range(3)
# No recording can show a faster switch, and the simulation would take too long.
MOST_SWITCHES_A_FRAME = 100


@dataclass(frozen=True, eq=False)
class SimulatedMicrotubules(SimulatedTracks):
    """Noisy life histories, with their truth. `vertices` counts distance from the first length.

    Attributes
    ----------
    events
        The true events, however small: track, kind, start, end (s), change (um). A wait at the
        seed is an attenuation.
    traced
        The true vertices, as a perfect tracing of a kymograph.
    """

    events: pd.DataFrame
    traced: Tracks


def dynamic_instability(
    count: int = 20,
    *,
    growth_rate: float = 2.0,
    shortening_rate: float = 25.0,
    catastrophe_frequency: float = 0.3,
    rescue_frequency: float = 3.0,
    catastrophe_steps: int = 1,
    pause_frequency: float = 0.0,
    pause_duration: float = 60.0,
    rate_spread: float = 0.25,
    start_length: float = 2.0,
    seed_wait: float = 0.0,
    points: int = 300,
    frame_interval: float = 2.0,
    noise: Noise = TIP_NOISE,
    rng: np.random.Generator | int | None = None,
) -> SimulatedMicrotubules:
    """Simulate the lengths of microtubules that grow from seeds. The defaults are typical in vitro.

    Parameters
    ----------
    count, points
        The number of microtubules, and of points in each. All start in growth.
    growth_rate, shortening_rate
        Mean speeds of the events, in um/min.
    catastrophe_frequency, rescue_frequency
        For each minute of growth or pause, and of shortening.
    catastrophe_steps
        Random steps that lead to a catastrophe. With more than one, older growth is at more risk.
    pause_frequency, pause_duration
        Pauses for each minute of growth, and the mean time until growth resumes, in s.
    rate_spread
        Standard deviation of the logarithm of an event's speed.
    start_length
        In um. The seed is at zero, so a large value gives a microtubule that never reaches it.
    seed_wait
        Mean time until a bare seed grows again, in s.
    frame_interval
        Time between points, in s.
    noise
        What is added to the true length.
    rng
        A generator or a seed.

    Examples
    --------
    >>> dynamic_instability(3, rng=0).tracks
    Tracks(3 tracks, 900 points, 1-D, length unit um, time unit s)
    """
    positive = growth_rate, shortening_rate, pause_duration, catastrophe_steps
    others = catastrophe_frequency, rescue_frequency, pause_frequency, rate_spread
    if min(positive) <= 0 or not all(
        0 <= value < math.inf for value in (*positive, *others, start_length, seed_wait)
    ):
        raise InputError(
            "A simulation needs rates, steps and a pause duration above zero, and no setting that "
            "is negative or infinite."
        )
    speeds = np.array([growth_rate, -shortening_rate, 0]) / MINUTE
    switches = np.zeros((3, 3))
    switches[[GROWING, PAUSED], SHORTENING] = catastrophe_steps * catastrophe_frequency / MINUTE
    switches[SHORTENING, GROWING] = rescue_frequency / MINUTE
    switches[GROWING, PAUSED] = pause_frequency / MINUTE
    switches[PAUSED, GROWING] = 1 / pause_duration
    if switches.max() * frame_interval > MOST_SWITCHES_A_FRAME:
        raise InputError(f"States would switch over {MOST_SWITCHES_A_FRAME} times in each frame.")

    def draw_states(rng: np.random.Generator, end: float) -> tuple[Floats, Floats]:
        states, state, time, length = [], GROWING, 0.0, start_length
        steps_left = catastrophe_steps
        while time < end:
            speed = speeds[state] * rng.lognormal(-(rate_spread**2) / 2, rate_spread)
            waits = np.divide(
                rng.exponential(size=3),
                switches[state],
                np.full(3, np.inf),
                where=switches[state] > 0,
            )
            if state == SHORTENING:
                steps_left = catastrophe_steps
            elif steps_left > 1 and catastrophe_frequency:
                later = rng.exponential(1 / switches[state, SHORTENING], steps_left - 1)
                steps = waits[SHORTENING] + np.r_[0, later.cumsum()]
                waits[SHORTENING] = steps[-1]
                steps_left -= int(np.sum(steps < waits.min()))
            duration, state = min(waits.min(), end), int(waits.argmin())
            if length + speed * duration < 0:
                drawn = [(length / -speed, speed), (rng.exponential(seed_wait), 0.0)]
                state, length = GROWING, 0.0
            else:
                drawn = [(duration, speed)]
                length += speed * duration
            states += [each for each in drawn if each[0] > 0]
            time += sum(each[0] for each in drawn)
        durations, velocities = np.array(states).T
        return durations, velocities

    recorded = record(draw_states, count, points, frame_interval, noise, 1, rng)
    table = recorded.tracks.table
    tracks = replace(
        recorded.tracks, table=table.assign(x=table["x"] + start_length), position_kind="length"
    )
    vertices = recorded.vertices
    return SimulatedMicrotubules(
        tracks, vertices, _events(vertices), _traced(tracks, vertices, start_length)
    )


def _events(vertices: pd.DataFrame) -> pd.DataFrame:
    following = vertices.groupby("track")[["time", "distance"]].shift(-1)
    change = following["distance"] - vertices["distance"]
    events = {
        "track": vertices["track"],
        "kind": np.select([change > 0, change < 0], ["growth", "shortening"], "attenuation"),
        "start": vertices["time"],
        "end": following["time"],
        "change": change,
    }
    return pd.DataFrame(events).dropna().reset_index(drop=True)


def _traced(tracks: Tracks, vertices: pd.DataFrame, start_length: float) -> Tracks:
    track = pd.Index(tracks.labels["track"]).get_indexer(pd.Index(vertices["track"]))
    rows = tracks.table.iloc[tracks.offsets[track]].reset_index(drop=True)
    table = rows.assign(time=vertices["time"], x=vertices["distance"] + start_length)
    return replace(tracks, table=table)
