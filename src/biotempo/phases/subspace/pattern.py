"""The division by pattern, judged against surrogates that keep the course's spectrum in time.

Everything works on K, the Gram matrix of the times. A segment has two costs. That of *level* is
its scatter in the whitened K, where a step stands out from the fluctuations that features share.
That of *co-expression* is the log determinant of its block of K, which is low when its times span
few directions. A surrogate flips the signs of K's cosine components, which keeps trends and
memory and loses the place of any change.
"""

from collections.abc import Callable

import numpy as np
from scipy.fft import dctn, idctn

from biotempo.core.arrays import Floats, Integers
from biotempo.phases._kernels.segments import Costs, level_costs, log_determinants
from biotempo.phases.division import COEXPRESSION, LEVEL, Limits
from biotempo.phases.segmentation import Segmentations, bounds
from biotempo.phases.subspace.draws import (
    break_support,
    in_batches,
    random_signs,
    rank_test,
    spread,
    standard_scores,
)
from biotempo.phases.subspace.evening import RIDGE, evened_out, median_eigenvalue

# As a share of K's median eigenvalue.
WHITENING_RIDGE = 0.01
# A cost counts only by how far it stands above its surrogates, beyond this many sds.
CHANCE_SDS = 2.0
PENALTY_QUANTILE = 0.9
# One time beside a break is often part way between the phases, so a break is moved by two.
SHIFT = 2


class PatternSearch:
    """The best division for each number of breaks, under the costs weighed by their evidence."""

    def __init__(self, gram: Floats, limits: Limits) -> None:
        self.limits, gram = limits, evened_out(gram)
        self._parts = (_whitened_level_costs(gram), _coexpression_costs(gram))
        gains = [self._segment(costs).gains[:, 1:] for costs in self._parts]
        self.p_value = rank_test(np.hstack(gains))

        level_weight, coexpression_weight = _weights(gains).tolist()
        self._costs = level_weight * self._parts[0]
        self._costs += coexpression_weight * self._parts[1]
        best = self._segment(self._costs)
        self.candidates, self.gains = best.candidates(), best.gains[0]
        self.penalties = _penalties(best.gains[1:])
        self.count = 1 + int(np.argmax((self.gains - self.penalties)[1:]))

    def sharpness(self, breaks: Integers) -> Floats:
        """The rise in cost if each break is moved, in surrogates' sds, on its gentler side."""
        here = self._costs_around(self._costs, breaks, 0)
        rises = (self._costs_around(self._costs, breaks, by) - here for by in (-SHIFT, SHIFT))
        return np.asarray(np.min([standard_scores(rise[0], rise[1:]) for rise in rises], axis=0))

    def kinds(self, breaks: Integers) -> list[str]:
        """For each break, the cost in which it stands further above the surrogates."""
        edges = bounds(breaks, self.limits.times)
        gains = (
            c[:, edges[:-2], edges[2:]] - self._costs_around(c, breaks, 0) for c in self._parts
        )
        level, coexpression = (standard_scores(gain[0], gain[1:]) for gain in gains)
        return [LEVEL if is_level else COEXPRESSION for is_level in level >= coexpression]

    def support(self, breaks: Integers) -> Floats:
        """The surrogates are the draws."""
        return break_support(breaks, self._costs[0], self._costs[1:], self.limits.min_length)

    def _segment(self, costs: Costs) -> Segmentations:
        return Segmentations(costs, self.limits.min_length, self.limits.max_breaks)

    def _costs_around(self, costs: Costs, breaks: Integers, shift: int) -> Costs:
        """Courses x breaks: the cost of the two phases that meet at each, if it alone is moved."""
        edges = bounds(breaks, self.limits.times)
        return costs[:, edges[:-2], breaks + shift] + costs[:, breaks + shift, edges[2:]]


def _with_surrogates(gram: Floats, costs: Callable[[Floats], Costs]) -> Costs:
    """A stack of tables of costs."""
    spectrum = dctn(gram, norm="ortho")

    def of_flipped(signs: Floats) -> Costs:
        flipped = spectrum * signs[:, :, None]
        flipped *= signs[:, None, :]
        return costs(idctn(flipped, axes=(1, 2), norm="ortho", overwrite_x=True))

    return in_batches(of_flipped, random_signs(len(gram)))


def _whitened_level_costs(gram: Floats) -> Costs:
    """Whitening turns each eigenvalue w into w / (w + ridge)."""
    identity, ridge = np.eye(len(gram)), WHITENING_RIDGE * median_eigenvalue(gram)
    return _with_surrogates(identity - ridge * np.linalg.inv(gram + ridge * identity), level_costs)


def _coexpression_costs(gram: Floats) -> Costs:
    ridge = RIDGE * median_eigenvalue(gram)

    def of_correlations(grams: Floats) -> Costs:
        diagonal = np.einsum("nii->ni", grams)
        scales = np.maximum(diagonal, 1e-12) ** -0.5
        grams *= scales[:, :, None]
        grams *= scales[:, None, :]
        diagonal += ridge
        return log_determinants(np.asarray(np.linalg.cholesky(grams, upper=True), np.float64))

    costs = _with_surrogates(gram, of_correlations)
    # The determinant falls with length whatever the data, which would favour some lengths.
    places = np.arange(len(gram) + 1)
    lengths = np.maximum(places - places[:, None], 0)
    totals = np.bincount(lengths.ravel(), costs[1:].mean(axis=0).ravel())
    costs -= (totals / np.bincount(lengths.ravel())).astype(np.float32)[lengths]
    return costs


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
