"""The noise that a group of tracks shares: white error plus a tether."""

import math
from dataclasses import dataclass, replace

import numpy as np

from biotempo.core.arrays import Floats, Records

# Calibration is believed unless a track's own variance is this many times larger. A track's own
# estimate is the less certain, as changes that were missed pass for noise.
CALIBRATION_TOLERANCE = 1.5
# Without calibration, a tether is told from diffusion if it relaxes about this often in a track.
RELAXATIONS = 6


@dataclass(frozen=True, eq=False)
class NoiseModel:
    """White error plus a tether, for tracks at one frame interval.

    `white` and `tether` are the variances of a typical track, in `units` squared, and `phi` is the
    tether's correlation over one frame.
    """

    interval: float
    units: Floats
    white: float
    tether: float
    phi: float
    calibrated: bool = False

    @classmethod
    def of_shape(cls, shape: Floats, interval: float, units: Floats) -> "NoiseModel":
        """Noise with steps of unit variance, from the tether's share (a logit) and memory."""
        share, phi = 1 / (1 + math.exp(-shape[0])), -math.expm1(-shape[1])
        return cls(interval, units, (1 - share) / 2, share / (2 * (1 - phi)), phi)

    @property
    def scale(self) -> float:
        """Variance of a second difference."""
        return 6 * self.white + 2 * self.tether * (1 - self.phi) * (3 - self.phi)

    def with_scale(self, scale: float) -> "NoiseModel":
        """The same shape at another size."""
        factor = scale / self.scale
        return replace(self, white=self.white * factor, tether=self.tether * factor)

    def at_interval(self, interval: float) -> "NoiseModel":
        """The same physical noise, filmed at another rate."""
        return replace(self, interval=interval, phi=self.phi ** (interval / self.interval))

    def held_and_free(self, duration: float) -> tuple[float, float]:
        """The variance that levels off within so many frames, and what the rest gains in one.

        A tether that is not seen to hold is diffusion. A calibration shows that it does hold.
        """
        relaxations = (1 - self.phi) * duration
        slack = 0.0 if self.calibrated else 1 / (1 + (relaxations / RELAXATIONS) ** 6)
        return self.white + self.tether * (1 - slack), self.tether * (1 - self.phi**2) * slack

    def wander(self, lag: float) -> float:
        """The variance that the tether gains a frame over a lag, unless a calibration shows it."""
        return 0.0 if self.calibrated else 2 * self.tether * (1 - self.phi**lag) / lag

    def write_into(self, tracks: Records) -> None:
        """Give this noise to each track's record."""
        tracks["white"], tracks["tether"] = self.white / self.scale, self.tether / self.scale
        tracks["phi"], tracks["typical_scale"] = self.phi, self.scale
        if self.calibrated:
            tracks["tolerance"] = CALIBRATION_TOLERANCE
            tracks["least_scale"] = np.maximum(tracks["least_scale"], self.scale)
            least = tracks["least_scale"][:, None]
            tracks["scale"] = np.where(
                tracks["scale"] > CALIBRATION_TOLERANCE * least, tracks["scale"], least
            )
