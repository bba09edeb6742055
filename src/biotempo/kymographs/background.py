"""Take the background from an image of particles, and put the rest in units of its noise."""

import numpy as np
from scipy import ndimage

from biotempo.core.arrays import Singles
from biotempo.kymographs.filters import NOISE_ROWS, row_means, row_medians, spread

# The background may change over this many rows, and over this many line widths.
_BAND_ROWS = 50
_SPAN_WIDTHS = 20
_NOISE_LEVELS = 8


def background_of(image: Singles, width: float) -> Singles:
    """A level for each row, and a surface that is smooth beside lines of this width."""
    rows = len(image)
    steady = row_means(image - row_medians(image))
    bands = np.array_split(steady, max(rows // _BAND_ROWS, 1))
    levels = np.hstack([row_medians(band.T) for band in bands]).T
    span = int(_SPAN_WIDTHS * width) | 1
    levels = ndimage.median_filter(levels, (1, span), mode="nearest")
    levels = ndimage.gaussian_filter1d(levels, span / 6, axis=1, mode="nearest")
    band = np.clip((np.arange(rows) + 0.5) * len(bands) / rows - 0.5, 0, len(bands) - 1)
    earlier, share = band.astype(int), (band % 1).astype(np.float32)[:, None]
    surface = (1 - share) * levels[earlier] + share * levels[np.ceil(band).astype(int)]
    return np.asarray(surface + row_medians(image - surface), np.float32)


def noise_of(rest: Singles, background: Singles) -> Singles:
    """Each pixel's noise, which rises in a line with the background, as shot noise nearly does."""
    means = row_means(rest)[::2].ravel() * NOISE_ROWS**0.5
    level = ndimage.uniform_filter1d(background, 9, axis=0)
    sampled = level[::2].ravel()
    groups = np.array_split(np.argsort(sampled), _NOISE_LEVELS)
    levels = np.array([sampled[group].mean() for group in groups])
    noises = np.array([spread(means[group]) for group in groups])
    centred = levels - levels.mean()
    slope = centred @ noises / (centred @ centred + 1e-12)
    line = noises.mean() + slope * (np.clip(level, levels[0], levels[-1]) - levels.mean())
    return np.asarray(np.maximum(line, noises.min()), np.float32)
