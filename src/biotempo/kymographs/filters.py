"""What both tracers do to an image."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from biotempo.core.arrays import Singles

# Noise is judged on means of this many rows, since resampling and denoising tie rows together.
NOISE_ROWS = 4
_DEVIATIONS_PER_MAD = 1.4826
_SAMPLE_SIZE = 20_000
_USUAL_RANGE = (0.1, 99.9)


def standardised(image: NDArray[np.generic]) -> Singles:
    """With a mean of 0 and a standard deviation of 1, so that no camera's scale matters."""
    values = image.astype(float)
    low, high = np.percentile(values, _USUAL_RANGE)
    if span := high - low:
        # One hot pixel would otherwise outweigh the whole image in every mean.
        values = np.clip((values - low) / span, -1, 2)
    return np.asarray((values - values.mean()) / (values.std() or 1), np.float32, order="C")


def quantum(image: Singles) -> float:
    """The least difference between two values, which is one photon if photons were counted."""
    steps = np.diff(np.unique(image))
    return float(steps.min()) if len(steps) else 1.0


def blurred(image: Singles, width: float) -> Singles:
    """Each row under a Gaussian filter of this standard deviation."""
    return ndimage.gaussian_filter1d(image, width, axis=1, truncate=3)


def running_medians(image: Singles, size: int) -> Singles:
    """Each row under a median filter of an odd size."""
    margin = size // 2
    padded = np.pad(image, ((0, 0), (margin, margin)), "symmetric")
    # SciPy's median is far faster along one line, and the margins keep the rows apart.
    return ndimage.median_filter(padded.ravel(), size).reshape(padded.shape)[:, margin:-margin]


def row_means(image: Singles) -> Singles:
    """The running mean of `NOISE_ROWS` rows."""
    return ndimage.uniform_filter1d(image, NOISE_ROWS, axis=0)


def row_medians(image: Singles) -> Singles:
    """One column of medians. Sorting short rows is faster than NumPy's median."""
    ordered, columns = np.sort(image, axis=1), image.shape[1]
    return (ordered[:, [columns // 2]] + ordered[:, [(columns - 1) // 2]]) / 2


def spread(values: Singles) -> float:
    """A standard deviation that ignores outliers, and is above zero if most values are equal."""
    rows = values[:: values.size // _SAMPLE_SIZE + 1]
    robust = _DEVIATIONS_PER_MAD * np.median(abs(rows - np.median(rows)))
    return float(max(robust, 0.1 * values.std(), 1e-6))
