"""Counts or log intensities in which known features change, differ or cycle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.data.course import TimeCourse
from biotempo.simulate.courses import Seed, as_course

Measured = Literal["counts", "logs"]

HOURS = (0, 1, 2, 4, 8, 24)
TWO_DAYS = tuple(range(0, 48, 4))
# In log2: the mean and sd of the features' abundances, and the sd of the samples' depths.
ABUNDANCE, DEPTH_SD = (8.0, 2.0), 0.3
# The sd of the log of the features' noise, and of their effects.
SPREAD_OF_NOISE, SPREAD_OF_EFFECTS = 0.35, 0.5
# How many times as noisy a poor sample is.
POOR = 3


@dataclass(frozen=True, eq=False)
class SimulatedFeatures:
    """A simulated time course, with the truth about each feature.

    Attributes
    ----------
    course
        The measurements, in log2. Counts are in its `raw`, and are scaled by their true depths.
    truth
        Indexed by feature: is_real (whether it changes, differs or cycles), and for those, shape
        (from 1; if shapes are shared), or amplitude and peak_time.
    effects
        Features x times, in log2: the true change from the first time, the true difference from
        the control in that, or the true rhythm.
    """

    course: TimeCourse
    truth: pd.DataFrame
    effects: pd.DataFrame


def changing_features(
    features: int = 2000,
    *,
    times: Sequence[float] = HOURS,
    replicates: int = 3,
    share: float = 0.15,
    effect: float = 1.5,
    noise: float = 0.25,
    measured: Measured = "counts",
    shapes: int | None = None,
    poor_samples: Sequence[int] = (),
    rng: Seed = None,
) -> SimulatedFeatures:
    """Simulate a response, in which some features rise or fall, briefly or for good.

    Parameters
    ----------
    features, times, replicates
        The design. Times are in hours.
    share, effect
        The share of the features that respond, and the typical size of that, in log2.
    noise
        The typical sd among replicates, in log2. Counts have Poisson noise too.
    measured
        Whether the values are counts or log intensities.
    shapes
        The number of shapes that the features share. By default each has its own.
    poor_samples
        The positions of samples that are three times as noisy.
    rng
        A generator or a seed.

    Examples
    --------
    >>> changing_features(100, rng=0).course.values.shape
    (100, 18)
    """
    rng, clock = np.random.default_rng(rng), np.unique(np.asarray(times, float))
    sizes = _sizes(features, share, effect, rng)
    truth: dict[str, Any] = {"is_real": sizes > 0}
    if shapes is None:
        effects = _responses(features, len(clock), rng)
    else:
        shape = rng.integers(shapes, size=features)
        peaks, signs = 1 - shape // 2 / np.ceil(shapes / 2), np.where(shape % 2, -1, 1)
        effects = _pulses(peaks, len(clock)) * signs[:, None]
        truth["shape"] = np.where(sizes > 0, shape + 1, np.nan)
    effects *= sizes[:, None]
    course = _measured({"all": effects}, clock, replicates, noise, measured, rng, poor_samples)
    return _with_truth(course, truth, effects)


def differing_features(
    features: int = 2000,
    *,
    times: Sequence[float] = HOURS,
    replicates: int = 3,
    share: float = 0.1,
    effect: float = 1.5,
    noise: float = 0.25,
    measured: Measured = "counts",
    rng: Seed = None,
) -> SimulatedFeatures:
    """Simulate a "control" and a "mutant" that share a response, but for some features.

    As many features again differ only in level, by the column level of the truth.

    Parameters
    ----------
    features, times, replicates, share, effect, noise, measured, rng
        As for `changing_features`, with `share` and `effect` those of the differences.

    Examples
    --------
    >>> differing_features(100, rng=0).course.conditions
    ['control', 'mutant']
    """
    rng, clock = np.random.default_rng(rng), np.unique(np.asarray(times, float))
    common = changing_features(features, times=times, share=0.3, shapes=4, rng=rng).effects
    sizes = _sizes(features, share, effect, rng)
    effects = _responses(features, len(clock), rng) * sizes[:, None]
    offsets = _sizes(features, share, effect, rng) * rng.choice([-1, 1], features)
    means = {"control": common.to_numpy(), "mutant": common.to_numpy() + effects + offsets[:, None]}
    course = _measured(means, clock, replicates, noise, measured, rng)
    truth = {"is_real": sizes > 0, "level": offsets + effects.mean(axis=1)}
    return _with_truth(course, truth, effects)


def cycling_features(
    features: int = 2000,
    *,
    period: float = 24,
    times: Sequence[float] = TWO_DAYS,
    replicates: int = 2,
    share: float = 0.15,
    amplitude: float = 0.6,
    noise: float = 0.25,
    measured: Measured = "counts",
    rng: Seed = None,
) -> SimulatedFeatures:
    """Simulate features that follow a cosine, with their peaks anywhere in the cycle.

    Parameters
    ----------
    period, amplitude
        The length of the cycle in hours, and half its typical height in log2.
    features, times, replicates, share, noise, measured, rng
        As for `changing_features`.

    Examples
    --------
    >>> list(cycling_features(100, rng=0).truth)
    ['is_real', 'amplitude', 'peak_time']
    """
    rng, clock = np.random.default_rng(rng), np.unique(np.asarray(times, float))
    sizes, peaks = _sizes(features, share, amplitude, rng), rng.uniform(0, period, features)
    effects = sizes[:, None] * np.cos(2 * np.pi * (clock - peaks[:, None]) / period)
    course = _measured({"all": effects}, clock, replicates, noise, measured, rng)
    peaks[sizes == 0] = np.nan
    return _with_truth(
        course, {"is_real": sizes > 0, "amplitude": sizes, "peak_time": peaks}, effects
    )


def _sizes(features: int, share: float, typical: float, rng: np.random.Generator) -> Floats:
    return (rng.random(features) < share) * typical * rng.lognormal(0, SPREAD_OF_EFFECTS, features)


def _pulses(peaks: Floats, times: int) -> Floats:
    """Curves from 0 that reach 1 at these shares of the way through the times."""
    progress = np.linspace(0, 1, times) / peaks[:, None]
    return np.asarray((progress * np.exp(1 - progress)) ** 3)


def _responses(features: int, times: int, rng: np.random.Generator) -> Floats:
    """Pulses and lasting changes, up or down, each with its own timing."""
    pulses = _pulses(rng.uniform(0.2, 1, features), times)
    lasts = rng.random((features, 1)) < 0.5
    curves = np.where(lasts, np.maximum.accumulate(pulses, axis=1), pulses)
    return np.asarray(curves * rng.choice([-1, 1], (features, 1)))


def _measured(
    means: dict[str, Floats],
    times: Floats,
    replicates: int,
    noise: float,
    measured: Measured,
    rng: np.random.Generator,
    poor_samples: Sequence[int] = (),
) -> TimeCourse:
    """Samples about each condition's features x times."""
    exact = np.hstack([own.repeat(replicates, axis=1) for own in means.values()])
    sds = noise * rng.lognormal(0, SPREAD_OF_NOISE, (len(exact), 1)) * np.ones_like(exact)
    sds[:, list(poor_samples)] *= POOR
    logs = rng.normal(exact + rng.normal(*ABUNDANCE, (len(exact), 1)), sds)

    one = as_course(np.empty((len(exact), len(times), replicates)), times, "h")
    samples = pd.concat([one.samples.assign(condition=name) for name in means], ignore_index=True)
    if len(means) > 1:
        samples["sample"] = samples["condition"] + "_" + samples["sample"]
    table = pd.DataFrame(logs, one.values.index, pd.Index(samples["sample"]))
    course = replace(one, values=table, samples=samples)
    if measured == "logs":
        return course
    depths = 2 ** rng.normal(0, DEPTH_SD, len(samples))
    raw = pd.DataFrame(rng.poisson(2**logs * depths), table.index, table.columns, np.float64)
    values = pd.DataFrame(np.log2(raw / depths + 1))
    return replace(
        course, values=values, transform="counts", raw=raw, scale_factors=depths, log_offset=1.0
    )


def _with_truth(course: TimeCourse, truth: dict[str, Any], effects: Floats) -> SimulatedFeatures:
    names = course.values.index
    return SimulatedFeatures(
        course, pd.DataFrame(truth, names), pd.DataFrame(effects, names, course.times)
    )
