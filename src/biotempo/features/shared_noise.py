"""Noise that the features share: a poor sample, a hidden batch, a culture that ran ahead.

Such noise gives the residuals r a covariance C that is the same for all features, and it leaks
into their tested effects z. In units of a feature's own noise, and with r whitened by C,

    z = A r + e,    e ~ N(0, B).

C is learnt from every feature. A and B are learnt from quiet features, those with little sign of a
real effect, and are held within what C makes plausible, or widespread change would pass for noise.

Subjects that each run a course of their own add to B and are no part of A r. B may then be as large
as the subjects' own effects vary: the sandwich estimator, pooled over the features.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.features.design import DesignMatrix
from biotempo.features.moderation import Moderated
from biotempo.features.regression import LEAST_INFORMATION, sum_of_squares
from biotempo.features.residuals import Residuals
from biotempo.features.tails import Normaliser

# Independent noise counts as this many features for each residual dimension. A small panel
# cannot learn A, so it must not trust C either. It was set on real panels with shuffled labels.
PRIOR_FEATURES_PER_DIMENSION = 15
# More rounds, or more features to learn from, barely move the p-values.
WHITENING_ROUNDS, MOST_LEARNERS = 4, 10_000
# In each round a feature weighs exp(-quietness x its mean squared effect). Starting from equal
# weights finds noise however strong it is; ending on few features keeps real effects out of it.
QUIETNESS = np.r_[np.linspace(0, 3, 6), np.full(10, 3.0)]
# Groups of features take up shared noise in their own proportions, so one A cannot remove it all.
# Of what A explains, this many residual dimensions' worth stays as noise, so more stays where few
# dimensions must tell the groups apart. It was set on real samples with shuffled labels.
UNREMOVED_DIMENSIONS = 1.5


@dataclass(frozen=True, eq=False)
class Denoised:
    """Terms x features of z - A r; the covariances of that and of A r; and their unit.

    `dependence` is the mean squared correlation of the noise that whitening leaves in the features.
    """

    effects: Floats
    covariance: Floats
    removed: Floats
    noise: Moderated
    dependence: float = 0.0


def without_shared_noise(fitted: Residuals, design: DesignMatrix, testable: Integers) -> Denoised:
    """Take from the effects what their residuals predict."""
    r = design.residual.T @ fitted.errors
    # Weights turn residuals a little out of the basis, and their length must not suffer.
    r *= np.sqrt(fitted.rss / np.maximum(sum_of_squares(r), np.finfo(float).tiny))
    r, spectrum = _whitened(r, fitted)
    dependence = _dependence(r[:, fitted.informative])
    noise = fitted.moderator(sum_of_squares(r), dependence)
    learners = testable[:: -(-len(testable) // MOST_LEARNERS)]
    sd = np.sqrt(noise.variance[learners])
    white = r[:, learners] / sd
    # The noise that whitening took out is measured, since in a small panel C's prior hides much.
    gain = np.sum(fitted.rss[learners] / sd**2) / (np.sum(white**2) or np.inf)
    slopes, covariance = _slopes_and_rest(
        fitted.effects[:, learners] / sd,
        white,
        fitted.estimable[:, learners],
        Normaliser(fitted.rank[learners], noise.freedom[learners]),
        _Plausible.of(spectrum, len(fitted.effects), len(fitted.informative), max(gain - 1, 0)),
        _largest_rest(design, fitted.errors, learners, sd),
    )
    effects = fitted.effects - fitted.estimable * (slopes @ r)
    return Denoised(effects, covariance, slopes @ slopes.T, noise, dependence)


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


def _dependence(r: Floats) -> float:
    """The mean squared correlation between features, beyond that of chance."""
    dimensions, count = r.shape
    if min(r.shape) < 2:
        return 0.0
    squares = (np.sum((r / sum_of_squares(r) @ r.T) ** 2) - count) / (count * (count - 1))
    return max(float(squares * dimensions - 1) / (dimensions - 1), 0)


def _largest_rest(design: DesignMatrix, errors: Floats, learners: Integers, sd: Floats) -> Floats:
    """The covariance that subjects give the effects (Bell and McCaffrey 2002), or at least I."""
    terms = design.tested.shape[1]
    sandwich = np.zeros((terms, terms))
    for own in [] if design.subjects is None else design.subjects.T > 0:
        # The fit takes up a part of each subject's own course, and this puts it back.
        left, sizes, _ = np.linalg.svd(design.residual[own], full_matrices=False)
        restore = left / np.where(sizes**2 > LEAST_INFORMATION, sizes, np.inf) @ left.T
        effects = design.tested[own].T @ restore @ (errors[own][:, learners] / sd)
        sandwich += effects @ effects.T / len(learners)
    return _clipped(sandwich, 1, np.inf)


def _clipped(covariance: Floats, least: float, most: float) -> Floats:
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray(vectors * np.clip(values, least, most) @ vectors.T)


@dataclass(frozen=True, eq=False)
class _Plausible:
    """The least variance of any effect, the most of each (descending), and its shared part."""

    least: float
    most: Floats
    shared: float

    @classmethod
    def of(cls, spectrum: Floats, terms: int, features: int, shared: float) -> Self:
        """C's eigenvalues, less the spread that chance gives them (Marchenko and Pastur)."""
        by_chance = (1 + np.sqrt(len(spectrum) / features)) ** 2
        leading = spectrum[np.minimum(np.arange(terms), len(spectrum) - 1)]
        least, most = min(spectrum[-1] * by_chance, 1), np.maximum(leading / by_chance, 1)
        return cls(least, most, shared)


def _slopes_and_rest(
    z: Floats,
    r: Floats,
    estimable: Flags,
    normalised: Normaliser,
    plausible: _Plausible,
    largest: Floats,
) -> tuple[Floats, Floats]:
    """A and B, by turns with the weights that say which features are quiet."""
    terms, dimensions = len(z), len(r)
    slopes, rest = np.zeros((terms, dimensions)), largest
    unit, per_unit = matrix_power(largest, 0.5), matrix_power(largest, -0.5)
    for quietness in QUIETNESS:
        x = normalised(matrix_power(rest, -0.5) @ (z - estimable * (slopes @ r)))
        quiet = np.exp(-quietness * sum_of_squares(x) / terms)
        slopes = _capped_slopes(z, r, quiet, np.sqrt(plausible.most - plausible.least))
        # What these weights leave of a standard normal's variance.
        kept = terms / (terms + 2 * quietness)
        spread = (x * quiet) @ x.T / (kept * quiet @ normalised.rank / terms)
        root = matrix_power(rest, 0.5)
        # Not every feature enjoys the least variance, so the floor is halfway there. More than the
        # largest is real change.
        rest = _clipped(root @ spread @ root, np.sqrt(plausible.least), np.inf)
        rest = unit @ _clipped(per_unit @ rest @ per_unit, 0, 1) @ unit
    # With few quiet features the ridge holds A back, and that much shared noise is not removed.
    unlearnt = dimensions / (dimensions + kept * quiet.sum()) * plausible.shared * np.eye(terms)
    return slopes, rest + unlearnt + UNREMOVED_DIMENSIONS / dimensions * slopes @ slopes.T


def _capped_slopes(z: Floats, r: Floats, weights: Floats, largest: Floats) -> Floats:
    """The weighted ridge regression of z on r, with its singular values limited."""
    weighted = r * weights
    free = np.linalg.solve(weighted @ r.T + len(r) * np.eye(len(r)), weighted @ z.T).T
    left, sizes, right = np.linalg.svd(free, full_matrices=False)
    return np.asarray(left * np.minimum(sizes, largest[: len(sizes)]) @ right)
