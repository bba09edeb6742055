"""Tail probabilities of many statistics at once, by interpolating in small exact tables."""

import numpy as np
from scipy import special

from biotempo.core.arrays import Floats, Integers
from biotempo.features.regression import sum_of_squares

# From 1 - 1e-6 to 1e-280, below which doubles fail. Interpolating errs by under 1% of p.
_TABULATED_P = np.exp(-np.geomspace(1e-6, 645, 160))
# Saddlepoints, in units of the largest weight. The formula is singular at 0, and the pole is 1/2.
_SADDLEPOINTS = np.r_[-np.geomspace(1e3, 1e-3, 200), (1 - np.geomspace(0.998, 1e-4, 400)) / 2]


class Normaliser:
    """Rescales vectors of t statistics so that, with no effect, they are standard normal.

    The direction stays. The squared length, which is rank x F, becomes the chi-square of equal p.
    """

    def __init__(self, rank: Integers, freedom: Floats) -> None:
        self.rank = rank
        # Features differ only by whole numbers of degrees of freedom.
        kinds = rank + (rank.max() + 1) * np.rint(freedom - freedom.min()).astype(np.int64)
        self._tables = []
        for kind in np.flatnonzero(np.bincount(kinds)):
            members = np.flatnonzero(kinds == kind)
            own_rank, own_freedom = rank[members[0]], freedom[members[0]]
            # The chi-square is nearly linear in -log(1 - R²), which is log(1 + |t|² / freedom).
            unexplained = special.betaincinv(own_freedom / 2, own_rank / 2, _TABULATED_P)
            known = unexplained > np.finfo(float).tiny * 10
            logs = np.append(0, -np.log(unexplained[known]))
            squares = np.append(0, special.chdtri(own_rank, _TABULATED_P[known]))
            self._tables.append((members, own_freedom, logs, squares))

    def __call__(self, t: Floats) -> Floats:
        """Terms x features, like `t`."""
        lengths = np.maximum(sum_of_squares(t), np.finfo(float).tiny)
        wanted = np.empty_like(lengths)
        for members, freedom, logs, squares in self._tables:
            wanted[members] = np.interp(np.log1p(lengths[members] / freedom), logs, squares)
        return np.asarray(t * np.sqrt(wanted / lengths))


def weighted_chi_square_p(weights: Floats, scores: Floats) -> Floats:
    """The tail of a weighted sum of squared normals, by Barndorff-Nielsen's saddlepoint formula."""
    scale, s = weights.max(), _SADDLEPOINTS
    shrunk = 1 - 2 * np.outer(weights / scale, s)
    tilted = (weights / scale)[:, None] / shrunk
    at, cumulant = tilted.sum(axis=0), -np.log(shrunk).sum(axis=0) / 2
    w = np.sign(s) * np.sqrt(2 * (s * at - cumulant))
    u = s * np.sqrt(2 * sum_of_squares(tilted))
    log_tails = special.log_ndtr(-w - np.log(u / w) / w)
    return np.asarray(np.exp(np.interp(scores / scale, at, log_tails)))


def adjusted(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted p-values, among those that are not NaN.

    Examples
    --------
    >>> adjusted(np.array([0.01, np.nan, 0.04, 0.03]))
    array([0.03,  nan, 0.04, 0.04])
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    result = np.full(len(p_values), np.nan)
    result[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return result
