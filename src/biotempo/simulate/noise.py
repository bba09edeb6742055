"""Noise on a measured position: a cargo wobbling on its tether, plus localisation error."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dtbtrs

from biotempo.core.errors import InputError

VIDEO_FRAME = 1 / 30


@dataclass(frozen=True)
class Noise:
    """White localisation error on top of an Ornstein-Uhlenbeck tether, alike along every axis.

    Attributes
    ----------
    localisation_sd
        Standard deviation of the error that is new in each frame, in um.
    tether_sd
        Standard deviation of the cargo about its motor, in um.
    tether_time
        Time in which the tether's correlation falls to 1/e, in s.

    Examples
    --------
    >>> noise = Noise(localisation_sd=0.03, tether_sd=0.04, tether_time=0.1)
    >>> print(noise.sample((100_000,), frame_interval=0.05, rng=0).std().round(2))
    0.05
    """

    localisation_sd: float = 0.0
    tether_sd: float = 0.0
    tether_time: float = 0.0

    def __post_init__(self) -> None:
        if not all(0 <= value < math.inf for value in vars(self).values()):
            raise InputError(f"{self} needs finite values of zero or more.")

    def sample(
        self,
        shape: tuple[int, ...],
        *,
        frame_interval: float,
        rng: np.random.Generator | int | None = None,
    ) -> NDArray[np.float64]:
        """Draw errors in um, with frames `frame_interval` s apart along the last axis."""
        rng = np.random.default_rng(rng)
        correlation = math.exp(-frame_interval / self.tether_time) if self.tether_time else 0.0
        kicks = rng.normal(0, self.tether_sd, shape)
        # The first kick keeps its full size, so that the tether starts in equilibrium.
        kicks[..., 1:] *= math.sqrt(1 - correlation**2)
        return _decaying_sums(kicks, correlation) + rng.normal(0, self.localisation_sd, shape)


def _decaying_sums(kicks: NDArray[np.float64], correlation: float) -> NDArray[np.float64]:
    """Solve ``x[t] = correlation * x[t - 1] + kicks[t]`` along the last axis.

    `scipy.signal.lfilter` does the same, but importing it would slow every cargo report.
    """
    if not kicks.size:
        return kicks
    frames = kicks.shape[-1]
    bands = np.tile([1.0, -correlation], (frames, 1)).T
    sums, _ = dtbtrs(bands, kicks.reshape(-1, frames).T, uplo="L", diag="U")
    return np.asarray(sums.T.reshape(kicks.shape))


WHITE = Noise(localisation_sd=0.005)
# The tethers below are set by their correlation from one video frame to the next.
TETHER = Noise(tether_sd=0.042, tether_time=-VIDEO_FRAME / math.log(0.9858))
MIXED = Noise(localisation_sd=0.005, tether_sd=0.015, tether_time=-VIDEO_FRAME / math.log(0.8))
