"""A test that is most sensitive to the shapes that the course's real changes take.

If real effects x have the covariance S, with eigenvalues l, the likelihood ratio rises with the sum
of l / (1 + l) times x's squared components. With no effect that is a weighted sum of chi-squares,
whatever S is, as long as the feature had no part in choosing S.
"""

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.features.regression import sum_of_squares
from biotempo.features.tails import adjusted, weighted_chi_square_p

FOLDS = 5
# Shapes are learnt from the features that a first test finds at this false discovery rate.
FIRST_PASS_FDR = 0.1
# The test is tuned to effects of this squared length in standard errors: those most often missed.
WEAK_SIGNAL = 8
# The shapes expected beforehand count as this many features.
PRIOR_FEATURES = 10


def learnt_shape_p(x: Floats, expected: Floats, dependence: float) -> Floats:
    """P-values of terms x features, each fold tested for the shapes found in the other folds.

    Features with dependent noise may be found for a shape of that noise, so they count as fewer.
    """
    first = _shape_p(x, expected)
    prior = PRIOR_FEATURES * expected / np.trace(expected)
    hopeful = np.flatnonzero(first <= FIRST_PASS_FDR)
    p_values = np.empty_like(first)
    for fold in range(FOLDS):
        own, others = slice(fold, None, FOLDS), hopeful[hopeful % FOLDS != fold]
        # Larger p-values cannot be found, and count only in the number of tests.
        tests = len(first) - len(first[own])
        found = others[adjusted(first[others]) * tests <= FIRST_PASS_FDR * len(others)]
        shapes = _shapes_of(x[:, found]) / (1 + dependence * len(found))
        p_values[own] = _shape_p(x[:, own], shapes + prior)
    return p_values


def _shapes_of(found: Floats) -> Floats:
    """The scatter of effects less that of their noise, with every feature weighing the same."""
    weights = 1 / sum_of_squares(found)
    values, vectors = np.linalg.eigh(found * weights @ found.T)
    return np.asarray(vectors * np.maximum(values - weights.sum(), 0) @ vectors.T)


def _shape_p(x: Floats, shapes: Floats) -> Floats:
    values, vectors = np.linalg.eigh(shapes * WEAK_SIGNAL / np.trace(shapes))
    weights = np.maximum(values, 0) / (1 + values)
    return weighted_chi_square_p(weights, weights @ (vectors.T @ x) ** 2)
