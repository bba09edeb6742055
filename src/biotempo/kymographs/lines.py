"""What either tracer finds in one image."""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats


class UntraceableError(Exception):
    """Raised with why an image gives no line, and the remedy."""


@dataclass(frozen=True)
class Line:
    """A path down an image, in pixels.

    Attributes
    ----------
    start
        Its first row.
    places, errors, doubtful
        For each row from there on: the place, its standard error, and whether it may be wrong.
    signal_to_noise
        The contrast of the lattice, or the height of the particle, over one row's noise.
    seed, polarity
        Where a microtubule's seed ends, and the sign of its growth; NaN if unknown.
    """

    start: int
    places: Floats
    errors: Floats
    doubtful: Flags
    signal_to_noise: float
    seed: float = np.nan
    polarity: float = np.nan
