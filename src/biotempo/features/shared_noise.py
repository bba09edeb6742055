"""Noise that the features share: a poor sample, a hidden batch, a culture that ran ahead.

Such noise gives the residuals r a covariance C that is the same for all features, and it leaks
into their tested effects z. In units of a feature's own noise, and with r whitened by C,

    z = A r + e,    e ~ N(0, B).

C is learnt from every feature. A and B are learnt from quiet features, those with little sign of a
real effect, and are held within what C makes plausible, or widespread change would pass for noise.
"""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.features.moderation import Moderated
from biotempo.features.regression import sum_of_squares
from biotempo.features.residuals import Residuals
from biotempo.features.tails import Normaliser

# Independent noise counts as this many features for each residual dimension.
PRIOR_FEATURES_PER_DIMENSION = 5
# Both iterations have settled by then, and more features than this no longer move A or B.
WHITENING_ROUNDS, QUIET_ROUNDS, MOST_LEARNERS = 4, 12, 4000
# A real effect biases the slopes in its own direction, so they are learnt from quieter features.
QUIETNESS_OF_SLOPES = 3
# Groups of features take up shared noise in their own proportions, so one A cannot remove it all.
# This share of what A explains stays as noise. It was set on real samples with shuffled labels.
UNREMOVED_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Denoised:
    """Terms x features of z - A r, their covariance B, and the variance that is its unit."""

    effects: Floats
    covariance: Floats
    noise: Moderated


def without_shared_noise(fitted: Residuals, basis: Floats, testable: Integers) -> Denoised:
    """Take from the effects what their residuals predict, given a basis of those residuals."""
    r = basis.T @ fitted.errors
    # Weights turn residuals a little out of the basis, and their length must not suffer.
    r *= np.sqrt(fitted.rss / np.maximum(sum_of_squares(r), np.finfo(float).tiny))
    r, spectrum = _whitened(r, fitted)
    noise = fitted.moderator(sum_of_squares(r))
    learners = testable[:: -(-len(testable) // MOST_LEARNERS)]
    sd = np.sqrt(noise.variance[learners])
    slopes, covariance = _slopes_and_rest(
        fitted.effects[:, learners] / sd,
        r[:, learners] / sd,
        Normaliser(fitted.rank[learners], noise.freedom[learners]),
        *_plausible_range(spectrum, len(fitted.effects), len(fitted.informative)),
    )
    return Denoised(fitted.effects - slopes @ r, covariance, noise)


def matrix_power(matrix: Floats, exponent: float) -> Floats:
    """Of a symmetric, positive definite matrix."""
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors * values**exponent @ vectors.T)


def _whitened(r: Floats, fitted: Residuals) -> tuple[Floats, Floats]:
    """The residuals whitened by C, which has determinant 1, and C's eigenvalues, descending."""
    dimensions, count = len(r), len(fitted.informative)
    prior = PRIOR_FEATURES_PER_DIMENSION * dimensions
    # Residuals look smaller under a covariance that was fitted to them.
    overfit = 1 + dimensions / (count + prior)
    is_informative = np.bincount(fitted.informative, minlength=r.shape[1]) > 0
    white, precision = r, np.zeros(r.shape[1])
    for _ in range(WHITENING_ROUNDS):
        variance = fitted.moderator(sum_of_squares(white)).variance
        np.divide(1, variance, out=precision, where=is_informative)
        spectrum, vectors = np.linalg.eigh(r * precision @ r.T + prior * np.eye(dimensions))
        spectrum /= np.exp(np.log(spectrum).mean())
        white = (vectors * np.sqrt(overfit / spectrum)).T @ r
    return white, spectrum[::-1]


def _plausible_range(spectrum: Floats, terms: int, features: int) -> tuple[float, Floats]:
    """The least variance of any effect, and the most of each in descending order.

    These are C's eigenvalues, less the spread that chance gives them (Marchenko and Pastur).
    """
    by_chance = (1 + np.sqrt(len(spectrum) / features)) ** 2
    leading = spectrum[np.minimum(np.arange(terms), len(spectrum) - 1)]
    return min(spectrum[-1] * by_chance, 1), np.maximum(leading / by_chance, 1)


def _slopes_and_rest(
    z: Floats, r: Floats, normalised: Normaliser, least: float, most: Floats
) -> tuple[Floats, Floats]:
    """A and B, by turns with the weights that say which features are quiet."""
    terms, dimensions = len(z), len(r)
    slopes, rest = np.zeros((terms, dimensions)), np.eye(terms)
    for _ in range(QUIET_ROUNDS):
        x = normalised(matrix_power(rest, -0.5) @ (z - slopes @ r))
        quiet = np.exp(-sum_of_squares(x) / terms)
        slopes = _capped_slopes(z, r, quiet**QUIETNESS_OF_SLOPES, np.sqrt(most - least))
        # These weights shrink a standard normal's variance by terms / (terms + 2).
        spread = (terms + 2) * (x * quiet) @ x.T / (quiet @ normalised.rank)
        root = matrix_power(rest, 0.5)
        values, vectors = np.linalg.eigh(root @ spread @ root)
        # More than the residuals' typical variance is real change. Not every feature enjoys the
        # least, so the floor is halfway there.
        rest = vectors * np.clip(values, np.sqrt(least), 1) @ vectors.T
    return slopes, rest + UNREMOVED_SHARE * slopes @ slopes.T


def _capped_slopes(z: Floats, r: Floats, weights: Floats, largest: Floats) -> Floats:
    """The weighted ridge regression of z on r, with its singular values limited."""
    weighted = r * weights
    free = np.linalg.solve(weighted @ r.T + len(r) * np.eye(len(r)), weighted @ z.T).T
    left, sizes, right = np.linalg.svd(free, full_matrices=False)
    return np.asarray(left * np.minimum(sizes, largest[: len(sizes)]) @ right)
