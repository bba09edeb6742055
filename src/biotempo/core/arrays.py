"""Short names for the array types that the package passes around."""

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
