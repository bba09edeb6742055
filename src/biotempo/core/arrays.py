"""The array types that the package passes around, and the runs within an array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Records = NDArray[Any]
# One element of a structured array, whose fields kernels read as attributes.
Record = Any


def starts_of(values: NDArray[np.integer]) -> Flags:
    """Where each run of equal values, of zero or more, starts."""
    starts: Flags = np.diff(values, prepend=-1) != 0
    return starts
