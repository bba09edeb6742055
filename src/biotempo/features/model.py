"""The linear model that every test of features shares."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from biotempo.core.arrays import Floats
from biotempo.features.design import DesignMatrix
from biotempo.features.estimates import Estimates
from biotempo.features.options import Method
from biotempo.features.regression import sum_of_squares
from biotempo.features.residuals import Observations, Residuals, with_count_weights
from biotempo.features.shapes import learnt_shape_p
from biotempo.features.shared_noise import Denoised, matrix_power, without_shared_noise
from biotempo.features.tails import Normaliser


@dataclass(frozen=True, eq=False)
class FeatureFit:
    """The tested terms of every feature. Features lie along the last axis.

    Attributes
    ----------
    p_values
        Of no effect of any tested term; NaN where `reasons` has one.
    reasons
        Why a feature cannot be tested; otherwise empty.
    means
        Each feature's mean value.
    t
        Terms x features: the effects, in independent units of their standard errors.
    plain
        The least-squares estimates, which agree with the samples' means. Their errors include the
        shared noise.
    denoised
        The estimates less the shared noise. They are more precise, but too small where replicates
        differ in the strength of the response itself.
    """

    p_values: Floats
    reasons: NDArray[np.object_]
    means: Floats
    t: Floats
    plain: Estimates
    denoised: Estimates


def fit_model(
    observed: Observations,
    design: DesignMatrix,
    method: Method,
    aligned: Callable[[Floats], Floats] = np.asarray,
) -> FeatureFit:
    """Regress each feature, moderate its variance, remove shared noise, and test what is left.

    `aligned` may turn each feature's effects so that real ones share a shape, as long as it leaves
    the distribution of noise as it is.
    """
    terms = design.tested.shape[1]
    fitted = Residuals.of(with_count_weights(observed, design), design.columns, terms)
    nothing = np.zeros((terms, terms))
    found = Denoised(fitted.effects, np.eye(terms), nothing, fitted.moderator(fitted.rss))
    has_data = (fitted.rank > 0) & (found.noise.freedom > 0)
    is_testable = has_data & fitted.varies
    # In order of abundance, so that samples and folds of features do not follow the file's order.
    testable = np.flatnonzero(is_testable)[np.argsort(observed.means[is_testable])]
    learns = method == "learnt" and len(testable) > 0
    if learns:
        found = without_shared_noise(fitted, design, testable)

    variance, freedom = np.where(is_testable, found.noise.variance, np.nan), found.noise.freedom
    whiten = matrix_power(found.covariance, -0.5)
    t = whiten @ found.effects / np.sqrt(variance)
    if learns:
        x = Normaliser(fitted.rank[testable], freedom[testable])(aligned(t)[:, testable])
        loadings, p_values = whiten @ design.loadings, np.full(len(freedom), np.nan)
        p_values[testable] = learnt_shape_p(x, loadings @ loadings.T, found.dependence)
    else:
        p_values = np.asarray(special.fdtrc(fitted.rank, freedom, sum_of_squares(t) / fitted.rank))

    to_given = np.tensordot(np.linalg.inv(design.loadings), fitted.unwhiten, 1)
    scaling = to_given, variance, freedom
    return FeatureFit(
        p_values=p_values,
        reasons=np.array(["too few values", "constant", ""], object)[1 * has_data + is_testable],
        means=observed.means,
        t=t,
        plain=Estimates(fitted.effects, found.covariance + found.removed, *scaling),
        denoised=Estimates(found.effects, found.covariance, *scaling),
    )
