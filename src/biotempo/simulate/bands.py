"""Smooth responses that are known at every time, and can be assayed at any."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.simulate.courses import Seed, as_course

HOURS = (0, 2, 4, 6, 8, 12, 18, 24)


@dataclass(frozen=True, eq=False)
class SimulatedResponses:
    """A simulated course, with the curves behind it.

    Attributes
    ----------
    course
        The measurements, on a scale like log2 expression, with times in hours.
    curves
        One row a feature: baseline, amplitude, onset and offset (h), recovery (the share of the
        response that is undone at the offset), rise (h, the time constant) and noise (an sd).
    """

    course: TimeCourse
    curves: pd.DataFrame

    def truth(self, times: ArrayLike) -> Floats:
        """Features x times: the values without noise."""
        return _values(self.curves, times)

    def assay(self, times: Sequence[float], replicates: int = 3, rng: Seed = None) -> TimeCourse:
        """A new course of the same features, measured at other times.

        Examples
        --------
        >>> responses(5, rng=0).assay([1, 3], replicates=2, rng=1).values.shape
        (5, 4)
        """
        return _measured(self.curves, times, replicates, np.random.default_rng(rng))


def responses(
    features: int = 500,
    *,
    times: Sequence[float] = HOURS,
    replicates: int = 3,
    noise: float = 0.25,
    rng: Seed = None,
) -> SimulatedResponses:
    """Simulate genes that respond early to a stimulus, up or down, and partly recover later.

    Parameters
    ----------
    features, times, replicates
        The design, in hours. The responses stretch with the range of the times.
    noise
        The typical sd among replicates, which varies between features. Responses have an sd of 2.
    rng
        A generator or a seed.

    Examples
    --------
    >>> responses(100, rng=0).course.values.shape
    (100, 24)
    """
    if features < 1 or replicates < 1 or len(set(times)) < 2 or not noise >= 0:
        raise InputError("Give at least one feature and replicate, two times, and a noise from 0.")
    rng = np.random.default_rng(rng)
    start, span = min(times), max(times) - min(times)
    onset = start + span * rng.lognormal(np.log(0.15), 0.4, features)
    curves = pd.DataFrame(
        {
            "baseline": rng.normal(8, 1.5, features),
            "amplitude": rng.normal(0, 2, features),
            "onset": onset,
            "offset": onset + span * rng.uniform(0.1, 0.5, features),
            "recovery": rng.random(features),
            "rise": span * rng.uniform(0.02, 0.06, features),
            "noise": noise * rng.lognormal(0, 0.3, features),
        }
    )
    course = _measured(curves, times, replicates, rng)
    return SimulatedResponses(course, curves.set_axis(course.values.index))


def _values(curves: pd.DataFrame, times: ArrayLike) -> Floats:
    own = {name: curves[[name]].to_numpy() for name in curves.columns}
    clock = np.atleast_1d(np.asarray(times, np.float64))
    rising = expit((clock - own["onset"]) / own["rise"])
    recovering = own["recovery"] * expit((clock - own["offset"]) / (2 * own["rise"]))
    return np.asarray(own["baseline"] + own["amplitude"] * rising * (1 - recovering))


def _measured(
    curves: pd.DataFrame, times: Sequence[float], replicates: int, rng: np.random.Generator
) -> TimeCourse:
    clock = np.unique(np.asarray(times, np.float64))
    errors = rng.normal(size=(len(curves), len(clock), replicates))
    values = _values(curves, clock)[..., None] + curves["noise"].to_numpy()[:, None, None] * errors
    return as_course(values, clock, "h")
