"""What is known of the seeds, whether it was inferred or given."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from biotempo.core.arrays import Flags, Floats, Integers


class SeedEvidence(NamedTuple):
    """Each track's seed, and each fall's probability of ending there. NaN is unknown.

    A seed is at its level at its time, and drifts at its velocity.
    """

    levels: Floats
    times: Floats
    velocities: Floats
    reached: Floats

    def heights(self, track: Integers, time: ArrayLike, length: ArrayLike) -> Floats:
        """How far above their seeds some points are."""
        drifted = self.velocities[track] * np.subtract(time, self.times[track])
        return np.asarray(np.subtract(length, self.levels[track] + drifted))

    def holds(self, stretches: pd.DataFrame, track: Integers, reach: float) -> Flags:
        """Which stretches have their middle within reach of the seed."""
        time, length = (stretches[f"start{of}"] + stretches[f"end{of}"] for of in ("", "_length"))
        return self.heights(track, time / 2, length / 2) <= reach
