"""Designs of cargo motion. Reversals and speed changes are the test cases of Petrov et al."""

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.simulate.noise import VIDEO_FRAME, WHITE, Noise
from biotempo.simulate.recording import DrawStates, SimulatedTracks, record

RUN_SPEED = 0.5  # um/s
RUN_DURATION = 1.0  # s


def still(
    count: int = 20,
    *,
    points: int = 600,
    frame_interval: float = VIDEO_FRAME,
    noise: Noise = WHITE,
    dimensions: int = 1,
    rng: np.random.Generator | int | None = None,
) -> SimulatedTracks:
    """Simulate cargo that never moves, as calibration tracks do.

    Parameters
    ----------
    count, points
        The number of tracks, and of points in each.
    frame_interval
        Time between points, in s.
    noise
        What is added to the true position.
    dimensions
        1, 2 or 3. Above 1, each track moves along its own random direction.
    rng
        A generator or a seed.

    Examples
    --------
    >>> still(3, points=100, dimensions=2, rng=0).tracks
    Tracks(3 tracks, 300 points, 2-D, length unit um, time unit s)
    """

    def draw_states(rng: np.random.Generator, end: float) -> tuple[Floats, Floats]:
        return np.array([end]), np.zeros(1)

    return record(draw_states, count, points, frame_interval, noise, dimensions, rng)


def runs_and_pauses(
    count: int = 20,
    *,
    speeds: tuple[float, float] = (0.2, 1.0),
    shortest: float = 0.2,
    mean_duration: float = 1.2,
    points: int = 600,
    frame_interval: float = VIDEO_FRAME,
    noise: Noise = WHITE,
    dimensions: int = 1,
    rng: np.random.Generator | int | None = None,
) -> SimulatedTracks:
    """Simulate cargo that switches at random between forward runs, backward runs and pauses.

    Parameters
    ----------
    speeds
        The range from which each run's speed is drawn uniformly, in um/s.
    shortest, mean_duration
        A state lasts `shortest` plus an exponential time, `mean_duration` in all on average; in s.
    count, points, frame_interval, noise, dimensions, rng
        As for `still`.

    Examples
    --------
    >>> list(runs_and_pauses(5, rng=0).vertices)
    ['track', 'time', 'distance']
    """
    if not 0 < shortest <= mean_duration:
        raise InputError("The shortest state must be positive, and no longer than the mean.")

    def draw_states(rng: np.random.Generator, end: float) -> tuple[Floats, Floats]:
        states = int(end / shortest) + 1
        # Stepping by 1 or 2 around the three states never repeats one.
        directions = np.cumsum(rng.integers(1, 3, states)) % 3 - 1
        durations = shortest + rng.exponential(mean_duration - shortest, states)
        return durations, directions * rng.uniform(*speeds, states)

    return record(draw_states, count, points, frame_interval, noise, dimensions, rng)


def reversals(
    count: int = 20,
    *,
    distance: float = 0.04,
    points: int = 600,
    frame_interval: float = VIDEO_FRAME,
    noise: Noise = WHITE,
    dimensions: int = 1,
    rng: np.random.Generator | int | None = None,
) -> SimulatedTracks:
    """Simulate cargo at 0.5 um/s that goes briefly backward after each second of running.

    Parameters
    ----------
    distance
        How far back it goes, in um.
    count, points, frame_interval, noise, dimensions, rng
        As for `still`.

    Examples
    --------
    >>> truth = reversals(1, distance=0.06, rng=0).vertices
    >>> print(truth["distance"].diff().min().round(3))
    -0.06
    """
    if not distance > 0:
        raise InputError(f"A reversal needs a positive distance, not {distance}.")
    draw_states = _interrupted_runs(distance / RUN_SPEED, -RUN_SPEED)
    return record(draw_states, count, points, frame_interval, noise, dimensions, rng)


def speed_changes(
    count: int = 20,
    *,
    slow: float = 0.3,
    points: int = 600,
    frame_interval: float = VIDEO_FRAME,
    noise: Noise = WHITE,
    dimensions: int = 1,
    rng: np.random.Generator | int | None = None,
) -> SimulatedTracks:
    """Simulate cargo that alternates each second between 0.5 um/s and a slower speed.

    Parameters
    ----------
    slow
        The slower speed, in um/s.
    count, points, frame_interval, noise, dimensions, rng
        As for `still`.

    Examples
    --------
    >>> truth = speed_changes(1, slow=0.4, rng=0).vertices
    >>> (truth["distance"].diff() / truth["time"].diff()).round(3).tolist()[1:4]
    [0.5, 0.4, 0.5]
    """
    draw_states = _interrupted_runs(RUN_DURATION, slow)
    return record(draw_states, count, points, frame_interval, noise, dimensions, rng)


def _interrupted_runs(duration: float, velocity: float) -> DrawStates:
    def draw_states(rng: np.random.Generator, end: float) -> tuple[Floats, Floats]:
        cycles = int(end / RUN_DURATION) + 2
        durations = np.tile([RUN_DURATION, duration], cycles)
        # A shortened first run keeps the changes from falling exactly on frames.
        durations[0] *= rng.uniform(1 / 3, 2 / 3)
        return durations, np.tile([RUN_SPEED, velocity], cycles)

    return draw_states
