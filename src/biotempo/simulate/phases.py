"""Time courses whose phases are known. Switching profiles are the test case of Omranian et al."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.simulate.courses import Seed, as_course
from biotempo.simulate.scores import ChangeScores, change_scores

PUBLISHED_PROFILES = (2, 6, 3, 7)
PUBLISHED_BREAKS = (8, 13, 22)
PUBLISHED_TIMES = 36
# The paper gives no order or coefficients for its profiles.
PROFILE_MEMORY = 0.5


@dataclass(frozen=True, eq=False)
class SimulatedCourse:
    """A simulated time course, with its truth.

    Attributes
    ----------
    course
        The measurements.
    breaks
        The first time of each phase after the first.
    changed
        Features x breaks: whether the feature changes there.
    """

    course: TimeCourse
    breaks: Floats
    changed: pd.DataFrame

    def score(self, found: Sequence[float] | Floats, tolerance: int = 0) -> ChangeScores:
        """Match found breaks, each given as the first time after it, within so many samplings.

        Examples
        --------
        >>> switching_profiles(rng=0).score([8, 14], tolerance=1)
        ChangeScores(true=3, found=2, matched=2)
        """
        times = self.course.times

        def vertices(breaks: Sequence[float] | Floats) -> pd.DataFrame:
            positions = np.r_[0, np.searchsorted(times, breaks), len(times)]
            return pd.DataFrame({"track": "course", "time": positions})

        return change_scores(vertices(self.breaks), vertices(found), tolerance)


def switching_profiles(
    features: int = 70, *, noise: float = 0.3, rng: Seed = None
) -> SimulatedCourse:
    """Simulate the paper's design: over 36 times, features follow 2, 6, 3 and then 7 profiles.

    The first time of each new phase is blurred with its neighbours.

    Parameters
    ----------
    features
        How many.
    noise
        The sd added to each value. Profiles have an sd of 1.
    rng
        A generator or a seed.

    Examples
    --------
    >>> switching_profiles(rng=0).breaks.tolist()
    [8.0, 13.0, 22.0]
    """
    rng = np.random.default_rng(rng)
    times = np.arange(1.0, PUBLISHED_TIMES + 1)
    phase = _phase_of(times, PUBLISHED_BREAKS)
    sharp = rng.normal(0, noise, (features, len(times)))
    for index, count in enumerate(PUBLISHED_PROFILES):
        profiles = _wandering(rng, count, int((phase == index).sum()), PROFILE_MEMORY)
        sharp[:, phase == index] += rng.choice(profiles, features)
    blurred = (np.roll(sharp, 1, axis=1) + 2 * sharp + np.roll(sharp, -1, axis=1)) / 4
    values = np.where(np.isin(times, PUBLISHED_BREAKS), blurred, sharp)
    changed = np.ones((features, len(PUBLISHED_BREAKS)), bool)
    return _simulated(values[:, :, None], times, PUBLISHED_BREAKS, changed)


def rewired_modules(
    features: int = 200,
    *,
    length: int = 48,
    breaks: Sequence[float] = (17, 33),
    modules: int = 5,
    share: float = 0.5,
    shift: float | None = None,
    memory: float = PROFILE_MEMORY,
    noise: float = 0.7,
    rng: Seed = None,
) -> SimulatedCourse:
    """Simulate a long course, without replicates, of features that follow a few shared profiles.

    Parameters
    ----------
    features, length, modules
        The number of features, of times (1, 2, ...) and of profiles.
    breaks
        The first time of each new phase. With none, the course is steady.
    share
        The share of the features that change at each break. They join another module.
    shift
        If given, they keep their module and step up or down by this much instead.
    memory
        The correlation of a profile between one time and the next.
    noise
        The sd added to each value. Profiles have an sd of 1.
    rng
        A generator or a seed.

    Examples
    --------
    >>> rewired_modules(50, length=20, breaks=[11], rng=0).course.values.shape
    (50, 20)
    """
    rng = np.random.default_rng(rng)
    times = np.arange(1.0, length + 1)
    phase = _phase_of(times, breaks)
    changed = rng.random((features, len(breaks))) < share
    moves = changed * rng.integers(1, modules, changed.shape) * (shift is None)
    steps = changed * rng.choice([-1, 1], changed.shape) * (shift or 0.0)
    module = (rng.integers(modules, size=(features, 1)) + _accumulated(moves)) % modules
    followed = _wandering(rng, modules, length, memory)[
        module[:, phase].astype(int), np.arange(length)
    ]
    values = rng.choice([-1, 1], (features, 1)) * followed + _accumulated(steps)[:, phase]
    return _simulated(rng.normal(values, noise)[:, :, None], times, breaks, changed)


def replicated_steps(
    features: int = 2000,
    *,
    times: Sequence[float] = (0, 1, 2, 4, 6, 8, 12, 24),
    breaks: Sequence[float] = (2, 8),
    replicates: int = 3,
    share: float = 0.15,
    effect: float = 1.0,
    drift: float = 0.0,
    noise: float = 0.5,
    rng: Seed = None,
) -> SimulatedCourse:
    """Simulate a short course with replicates, in which some features step at each break.

    Parameters
    ----------
    features, times, replicates
        The design.
    breaks
        The first time of each new phase. With none, the course is steady or only drifts.
    share, effect
        The share of the features that step at each break, and the sd of their steps.
    drift
        The sd of a gradual change over the whole course, which the same share of features make.
    noise
        The typical sd among replicates. It varies between features, and each series of
        replicates has an offset of half as much.
    rng
        A generator or a seed.

    Examples
    --------
    >>> replicated_steps(100, rng=0).course.values.shape
    (100, 24)
    """
    rng = np.random.default_rng(rng)
    clock = np.unique(np.asarray(times, float))
    changed = rng.random((features, len(breaks))) < share
    steps = changed * rng.normal(0, effect, changed.shape)
    slopes = rng.normal(0, drift, features) * (rng.random(features) < share)
    means = _accumulated(steps)[:, _phase_of(clock, breaks)]
    means += np.outer(slopes, (clock - clock[0]) / np.ptp(clock))
    errors = rng.normal(size=(*means.shape, replicates)) + rng.normal(
        0, 0.5, (features, 1, replicates)
    )
    sds = noise * rng.lognormal(0, 0.3, (features, 1, 1))
    return _simulated(means[:, :, None] + sds * errors, clock, breaks, changed)


def _phase_of(times: Floats, breaks: Sequence[float]) -> Integers:
    if not np.isin(breaks, times[1:]).all() or (np.diff(breaks) <= 0).any():
        raise InputError(
            f"The breaks {list(breaks)} must be increasing, and among the times after the first."
        )
    return np.searchsorted(breaks, times, side="right")


def _accumulated(changes: Floats | Integers) -> Floats:
    """Features x phases, from features x breaks."""
    return np.pad(changes, ((0, 0), (1, 0))).cumsum(axis=1, dtype=float)


def _wandering(rng: np.random.Generator, count: int, length: int, memory: float) -> Floats:
    """Stationary first-order autoregressive series with an sd of 1."""
    series = rng.normal(size=(count, length))
    for time in range(1, length):
        series[:, time] = memory * series[:, time - 1] + np.sqrt(1 - memory**2) * series[:, time]
    return series


def _simulated(
    values: Floats, times: Floats, breaks: Sequence[float], changed: Flags
) -> SimulatedCourse:
    course = as_course(values, times)
    numbers = pd.RangeIndex(1, len(breaks) + 1, name="break")
    truth = pd.DataFrame(changed, course.values.index, numbers)
    return SimulatedCourse(course, np.asarray(breaks, float), truth)
