"""Weighted least squares of every feature on one design.

With the design X and a feature's weights W, X'WX = L L'. The orthogonal effects L⁻¹X'Wy are
independent, each with the variance of an observation of weight 1. Features lie along the last
axis, so that each step of the factorisation is one operation on all of them.
"""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Flags, Floats

# Keeps the factorisation going where gaps leave a term without data; its variance becomes huge.
RIDGE = 1e-10
# A term with less information than this, in samples of weight 1, rests on the ridge alone.
LEAST_INFORMATION = 1e-6
# Factors of this many numbers stay in the processor's cache.
_CHUNK = 2**18


@dataclass(frozen=True, eq=False)
class Regression:
    """Terms x features, but for `unwhiten`.

    Attributes
    ----------
    coefficients, effects
        The coefficient of each term, and its orthogonal effect given the terms before it.
    estimable
        Whether the feature has data on the term. If every feature does, there is one column.
    unwhiten
        Tested terms x tested terms x features (or 1): takes their effects to their coefficients.
    """

    coefficients: Floats
    effects: Floats
    estimable: Flags
    unwhiten: Floats


def regress(values: Floats, weights: Floats | None, design: Floats, tested: int = 0) -> Regression:
    """Fit samples x features to orthonormal columns, of which the last few are `tested`."""
    terms = design.shape[1]
    if weights is None:
        effects = design.T @ values
        return Regression(effects, effects, np.ones((terms, 1), bool), np.eye(tested)[..., None])
    size = max(_CHUNK // terms**2, 64)
    chunks = [slice(start, start + size) for start in range(0, values.shape[1], size)]
    parts = [_weighted(values[:, chunk], weights[:, chunk], design, tested) for chunk in chunks]
    return Regression(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))


def sum_of_squares(columns: Floats) -> Floats:
    """Of each column."""
    return np.asarray(np.einsum("ig,ig->g", columns, columns))


def _weighted(
    values: Floats, weights: Floats, design: Floats, tested: int
) -> tuple[Floats, Floats, Flags, Floats]:
    lower = _cholesky(design, weights)
    effects = design.T @ (weights * values)
    for i in range(len(lower)):
        effects[i] -= np.einsum("jg,jg->g", lower[i, :i], effects[:i])
        effects[i] /= lower[i, i]
    estimable = np.einsum("iig->ig", lower) ** 2 > LEAST_INFORMATION
    effects *= estimable
    first = len(lower) - tested
    unwhiten = _back_substitute(lower[first:, first:], np.eye(tested)[..., None])
    return _back_substitute(lower, effects[:, None])[:, 0], effects, estimable, unwhiten


def _cholesky(design: Floats, weights: Floats) -> Floats:
    """Terms x terms x features: L, column by column. Above its diagonal nothing is set."""
    terms = design.shape[1]
    lower = np.empty((terms, terms, weights.shape[1]))
    for j in range(terms):
        column = (design[:, j:] * design[:, j, None]).T @ weights
        column -= np.einsum("ikg,kg->ig", lower[j:, :j], lower[j, :j])
        column[0] = np.maximum(column[0], 0) + RIDGE
        lower[j:, j] = column / np.sqrt(column[0])
    return lower


def _back_substitute(lower: Floats, right: Floats) -> Floats:
    """Solve L'x = right, which is terms x columns x features (or 1)."""
    solved = np.empty((*right.shape[:2], lower.shape[2]))
    for i in reversed(range(len(lower))):
        known = np.einsum("jg,jcg->cg", lower[i + 1 :, i], solved[i + 1 :])
        solved[i] = (right[i] - known) / lower[i, i]
    return solved
