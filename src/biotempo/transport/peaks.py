"""A test of whether a distribution of measured values has more than one peak.

Gaussian blur never gives a single peak a second one. So each value gets the kernel that brings its
own error up to a common blur, and a valley that remains is not the work of unequal errors. A valley
is a fall followed by a rise, and its depth is the weaker of the two in standard errors. The deepest
valley at any blur is set against those of a flat distribution, the single peak that makes most.
Clusters of values, such as the segments of one track, are the independent units.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.stats import SIGNIFICANCE, simulated_p_value

# The blurs, as shares of the range that holds all but the extreme values.
BLURS = 1 / np.array([6, 10, 16, 26, 40])
EXTREME = 0.01
# A value with more error than this share of a blur sits that one out: its kernel would be a spike.
MOST_ERROR = 0.8
STEPS_A_BLUR = 1.5
RESAMPLES = 399


@dataclass(frozen=True, eq=False)
class Peaks:
    """The evidence against a single peak; where the peaks lie, and the blur that shows them."""

    p_value: float
    several: Floats
    highest: float
    blur: float


@dataclass(frozen=True, eq=False)
class _Blurred:
    """The density at one blur, on a grid, with one row for each cluster's part."""

    blur: float
    grid: Floats
    parts: Floats
    weights: Floats  # one over the standard error of the difference between two places

    def rises(self, densities: Floats) -> Floats:
        """From each place to each later one, in standard errors; zero to an earlier one."""
        rises: Floats = (densities[..., None, :] - densities[..., :, None]) * self.weights
        return rises

    def depth(self, densities: Floats) -> Floats:
        """The deepest valley of each density."""
        rises = self.rises(densities.astype(np.float32))
        fall_so_far = np.maximum.accumulate(-rises.min(axis=-2), axis=-1)
        depth: Floats = np.minimum(fall_so_far, rises.max(axis=-1)).max(axis=-1)
        return depth

    def valleys(self, depth: float) -> list[int]:
        """The bottoms of successive valleys that are deeper than `depth`."""
        density = self.parts.sum(axis=0)
        rises = self.rises(density)
        bottoms, start = [], 0
        while len(falls := np.flatnonzero((rises[start:] < -depth).any(axis=0))):
            tops = np.flatnonzero((rises[falls[0] :] > depth).any(axis=0))
            if not len(tops):
                break
            start = int(tops[0])
            bottoms.append(int(falls[0] + np.argmin(density[falls[0] : start])))
        return bottoms


def find_peaks(values: Floats, errors: Floats, cluster: Integers, seed: int) -> Peaks:
    """Test for more than one peak. `cluster` counts from zero and never falls."""
    low, high = np.quantile(values, [EXTREME, 1 - EXTREME])
    if high == low:
        return Peaks(1.0, np.array([low]), low, 0.0)
    scales = [_blur(values, errors, cluster, low, high, share) for share in BLURS]
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], (RESAMPLES, cluster[-1] + 1))
    flat = np.max([each.depth(signs @ (each.parts - each.parts.mean(0))) for each in scales], 0)
    depths = [float(each.depth(each.parts.sum(axis=0))) for each in scales]
    critical = float(np.quantile(flat, 1 - SIGNIFICANCE, method="higher"))
    valleys = [each.valleys(critical) for each in scales]
    # Of the blurs that show most valleys, the one that shows them best.
    best = max(range(len(scales)), key=lambda index: (len(valleys[index]), depths[index]))
    shown = scales[best]
    edges = [low, *shown.grid[valleys[best]], high]
    several = [_summit(values, errors, shown.blur, *ends) for ends in pairwise(edges)]
    highest = _summit(values, errors, scales[1].blur, low, high)
    return Peaks(simulated_p_value(max(depths), flat), np.array(several), highest, shown.blur)


def _kernels(values: Floats, errors: Floats, blur: float, grid: Floats) -> Floats:
    widths = np.sqrt(blur**2 - np.minimum(errors, MOST_ERROR * blur) ** 2)[:, None]
    # In place, as this is the largest array of a report.
    kernels: Floats = grid - values[:, None]
    kernels *= kernels
    kernels /= -2 * widths**2
    # Capped, since arithmetic on numbers near underflow is slow.
    np.exp(np.maximum(kernels, -30, out=kernels), out=kernels)
    kernels *= blur / widths
    return kernels


def _blur(
    values: Floats, errors: Floats, cluster: Integers, low: float, high: float, share: float
) -> _Blurred:
    blur = share * (high - low)
    grid = np.linspace(low, high, round(STEPS_A_BLUR / share) + 1)
    kernels = _kernels(values, errors, blur, grid) * (errors <= MOST_ERROR * blur)[:, None]
    parts = np.add.reduceat(kernels, np.flatnonzero(np.diff(cluster, prepend=-1)))
    products = parts.T @ parts
    variances = np.diag(products) + np.diag(products)[:, None] - 2 * products
    # One more value's worth of variance, so that the far tails of kernels are no evidence.
    weights = np.triu(1 / np.sqrt(variances + 1), k=1)
    return _Blurred(blur, grid, parts, weights.astype(np.float32))


def _summit(values: Floats, errors: Floats, blur: float, low: float, high: float) -> float:
    grid = np.linspace(low, high, 101)
    return float(grid[np.argmax(_kernels(values, errors, blur, grid).sum(axis=0))])
