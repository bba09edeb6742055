"""Phases of a long course, judged against surrogates that keep its spectrum in time.

Everything works on K, the Gram matrix of the times. A segment has two costs. That of *level* is
its scatter in the whitened K, where a step stands out from the fluctuations that features share.
That of *co-expression* is the log determinant of its block of K, which is low when its times span
few directions. A surrogate flips the signs of K's cosine components, which keeps trends and
memory and loses the place of any change.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.phases._kernels.segments import level_costs, log_determinants
from biotempo.phases.profiles import Profiles
from biotempo.phases.result import SIGNIFICANCE
from biotempo.phases.segmentation import (
    COEXPRESSION,
    LEVEL,
    Limits,
    Proposal,
    Segmentations,
    bounds,
    rank_test,
    spread,
    standard_scores,
)
from biotempo.phases.support import break_support

SURROGATES = 99
# Ridges, as shares of K's median eigenvalue. Without one, K has no inverse when there are about as
# many features as times, and nearly every such course gets a break.
RIDGE = 0.2
WHITENING_RIDGE = 0.01
# The ridge leaves each pass short, and with thousands of features any unevenness that is left
# passes for a change of co-expression.
EVENING_PASSES = 5
# A cost counts only by how far it stands above its surrogates, beyond this many sds.
CHANCE_SDS = 2.0
PENALTY_QUANTILE = 0.9


def by_surrogates(profiles: Profiles, limits: Limits) -> Proposal:
    """Test for any break, weigh the two costs by their evidence, and choose the breaks."""
    features = profiles.standardised
    model = _Model.of(features.T @ features / len(features))
    tables = _surrogate_costs(model)
    gains = [Segmentations(t, limits.min_length, limits.max_breaks).gains[:, 1:] for t in tables]
    p_value = rank_test(np.hstack(gains))

    weights = _weights(gains)
    combined = weights[0] * tables[0] + weights[1] * tables[1]
    best = Segmentations(combined, limits.min_length, limits.max_breaks)
    candidates = [best.breaks(count, slice(1))[0] for count in range(limits.max_breaks + 1)]
    penalties = _penalties(best.gains[1:])
    count = limits.choose(1 + int(np.argmax((best.gains[0] - penalties)[1:])))

    def segment(grams: Floats) -> Integers:
        grams = model.even_out(grams)
        costs = np.zeros((len(grams), *combined.shape[1:]))
        if weights[0]:
            costs += weights[0] * level_costs(model.whiten(grams))
        if weights[1]:
            # The data's own table gives back the baseline that was taken from it.
            baseline = model.log_determinants(model.gram[None]) - tables[1][0]
            costs += weights[1] * (model.log_determinants(grams) - baseline)
        return Segmentations(costs, limits.min_length, count).breaks(count)

    return Proposal(
        candidates=candidates,
        gains=best.gains[0],
        penalties=penalties,
        count=count,
        kinds=_kinds(candidates[count], tables),
        support=break_support(candidates[count], features, segment, tolerance=1),
        p_value=p_value,
        verdict="phases" if p_value <= SIGNIFICANCE else "undecided",
    )


def median_eigenvalue(gram: Floats) -> float:
    """The size of the noise: the median of the eigenvalues that are not zero."""
    eigenvalues = np.linalg.eigvalsh(gram)
    positive = eigenvalues[eigenvalues > 1e-8 * eigenvalues[-1]]
    return float(np.median(positive)) if len(positive) else 1.0


def ridge_inverse(gram: Floats) -> Floats:
    """The inverse of a Gram matrix, kept stable by the ridge."""
    ridge = RIDGE * median_eigenvalue(gram) * np.eye(len(gram))
    return np.linalg.inv(gram + ridge).astype(np.float64, copy=False)


def own_noise(gram: Floats) -> Floats:
    """For each time, the sd of what the other times cannot predict."""
    centring = np.eye(len(gram)) - 1 / len(gram)
    return np.diag(centring @ ridge_inverse(gram) @ centring) ** -0.5


@dataclass(frozen=True, eq=False)
class _Model:
    """K with its noisy times evened out, the matrix that does so, and the size of the noise."""

    gram: Floats
    evening: Floats
    noise: float

    @classmethod
    def of(cls, raw: Floats) -> Self:
        gram, scales = raw, np.ones(len(raw))
        for _ in range(EVENING_PASSES):
            scales = scales / own_noise(gram)
            evening = _evening(scales)
            evening /= np.sqrt(np.diag(evening @ raw @ evening.T).mean()) or 1.0
            gram = evening @ raw @ evening.T
        return cls(gram, evening, median_eigenvalue(gram))

    def even_out(self, grams: Floats) -> Floats:
        return self.evening @ grams @ self.evening.T

    def whiten(self, grams: Floats) -> Floats:
        """Turn each eigenvalue w into w / (w + ridge)."""
        identity, ridge = np.eye(len(self.gram)), WHITENING_RIDGE * self.noise
        return identity - ridge * np.linalg.inv(grams + ridge * identity)

    def log_determinants(self, grams: Floats) -> Floats:
        scale = 1 / np.sqrt(np.maximum(np.einsum("nii->ni", grams), 1e-12))
        correlations = grams * scale[:, :, None]
        correlations *= scale[:, None, :]
        correlations += RIDGE * self.noise * np.eye(len(self.gram))
        return log_determinants(np.linalg.cholesky(correlations, upper=True))


def _evening(scales: Floats) -> Floats:
    """The matrix that scales and centres times, so that noise of sd 1 / scale comes out even.

    A plain mean would spread the noisiest times over the others. So the weighted mean is taken
    out, and its direction is turned onto that of the plain one.
    """
    identity = np.eye(len(scales))
    weighted, plain = scales / np.linalg.norm(scales), np.full(len(scales), len(scales) ** -0.5)
    turn = identity - np.outer(weighted + plain, plain) / (1 + weighted @ plain)
    evening: Floats = turn @ (identity - np.outer(weighted, weighted)) * scales
    return evening


def _surrogate_costs(model: _Model) -> tuple[Floats, Floats]:
    """Tables of the level cost and the co-expression cost: for the data, then each surrogate."""
    times = len(model.gram)
    cosines = np.cos(np.pi / times * np.outer(np.arange(times), np.arange(times) + 0.5))
    cosines /= np.linalg.norm(cosines, axis=1, keepdims=True)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (1 + SURROGATES, 1, times))
    signs[0] = 1
    flips = (cosines.T * signs) @ cosines
    level = level_costs(flips @ model.whiten(model.gram) @ flips)
    coexpression = model.log_determinants(flips @ model.gram @ flips)
    # The determinant falls with length whatever the data, which would favour some lengths.
    lengths = np.maximum(np.arange(times + 1) - np.arange(times + 1)[:, None], 0)
    totals = np.bincount(lengths.ravel(), coexpression[1:].mean(axis=0).ravel())
    coexpression -= (totals / np.bincount(lengths.ravel()))[lengths]
    return level, coexpression


def _weights(gains: list[Floats]) -> Floats:
    """Weights that put the costs on one scale and favour the one with more evidence."""
    evidence = np.array([standard_scores(gain[0], gain[1:]).max() for gain in gains])
    shares = np.maximum(evidence - CHANCE_SDS, 0)
    if not shares.any():
        shares[np.argmax(evidence)] = 1
    weights: Floats = shares / shares.sum() / [spread(gain[1:])[0] for gain in gains]
    return weights


def _penalties(surrogate_gains: Floats) -> Floats:
    """For each number of breaks, what surrogates gain, and a margin that few of them pass."""
    counts = np.arange(surrogate_gains.shape[1])
    expected = surrogate_gains.mean(axis=0)
    excess_per_break = ((surrogate_gains - expected)[:, 1:] / counts[1:]).max(axis=1)
    penalties: Floats = expected + np.quantile(excess_per_break, PENALTY_QUANTILE) * counts
    return penalties


def _kinds(breaks: Integers, tables: tuple[Floats, Floats]) -> list[str]:
    """For each break, the cost in which it stands further above the surrogates."""
    kinds = []
    for (start, at), (_, end) in pairwise(pairwise(bounds(breaks, tables[0].shape[1] - 1))):
        gains = np.stack([t[:, start, end] - t[:, start, at] - t[:, at, end] for t in tables], 1)
        level, coexpression = standard_scores(gains[0], gains[1:])
        kinds.append(LEVEL if level >= coexpression else COEXPRESSION)
    return kinds
