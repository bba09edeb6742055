"""Maximum likelihood for one or two exponentials, on lengths of which some are censored.

A length x that ended (d = 1) or was cut short (d = 0) has the likelihood

    w r1^d exp(-r1 x) + (1 - w) r2^d exp(-r2 x)

and the parameters are (logit w, log r1, log r2). Lengths are in units of the single exponential's
mean. Samples are counts in shared cells, so that hundreds are fitted at once and the cost of a
bootstrap hardly grows with the number of runs.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from scipy.special import expit, logit, xlogy

from biotempo.core.arrays import Flags, Floats, Integers

NODES = 64
# Nodes are evenly spaced below this length, and in even ratios above.
FINE_LENGTH = 0.05
# A vanishing mean would fit one length with a spike of any height, so the means are bounded.
UPPER = np.array([12.0, np.log(100), np.log(100)])
MOST_STEPS = 200
TOLERANCE = 1e-4  # in log likelihood


@dataclass(frozen=True, eq=False)
class Cells:
    """Lengths, and whether the runs counted at each were seen to end."""

    lengths: Floats
    ended: Floats

    @classmethod
    def up_to(cls, longest: float) -> Self:
        """A grid of nodes for censored runs, followed by the same for complete runs."""
        nodes = FINE_LENGTH * np.sinh(np.linspace(0, np.arcsinh(longest / FINE_LENGTH), NODES))
        return cls(np.tile(nodes, 2), np.repeat([0.0, 1.0], NODES))

    @cached_property
    def at_starts(self) -> Floats:
        """The log likelihood of each cell, in a column for each starting mixture."""
        return _evaluate(self, _starts())[0].T

    def count(self, lengths: Floats, ended: Flags, sample: Integers) -> Floats:
        """One row a sample. A run is shared between two nodes, so that its length is kept."""
        nodes = self.lengths[:NODES]
        spacing = np.arcsinh(nodes[1] / FINE_LENGTH)
        below = np.minimum(np.arcsinh(lengths / FINE_LENGTH) / spacing, NODES - 2).astype(int)
        above_share = np.clip((lengths - nodes[below]) / np.diff(nodes)[below], 0, 1).ravel()
        cell = (below + NODES * (ended + 2 * sample)).ravel()
        size = 2 * NODES * (sample.max() + 1)
        counts = np.bincount(cell, 1 - above_share, size) + np.bincount(cell + 1, above_share, size)
        return counts.reshape(-1, 2 * NODES).astype(float)


def likelihood_ratios(cells: Cells, counts: Floats) -> Floats:
    """For each sample, twice the log likelihood that a second exponential gains."""
    ends, total = counts @ cells.ended, counts @ cells.lengths
    single = xlogy(ends, ends / total) - ends
    ratios: Floats = np.maximum(2 * (fit_two(cells, counts)[1] - single), 0)
    return ratios


def fit_two(cells: Cells, counts: Floats, start: Floats | None = None) -> tuple[Floats, Floats]:
    """The parameters and log likelihood of each sample, by damped Newton steps."""
    best = _starts()[np.argmax(counts @ cells.at_starts, axis=1)] if start is None else start.copy()
    terms, shares = _evaluate(cells, best)
    height = (counts * terms).sum(axis=1)
    damping = np.full(len(counts), 0.01)
    active = np.arange(len(counts))
    for _ in range(MOST_STEPS):
        own = counts[active]
        trial = _step(cells, own, best[active], shares[active], damping[active])
        terms, trial_shares = _evaluate(cells, trial)
        gain = (own * terms).sum(axis=1) - height[active]
        better = gain > 0
        moved = active[better]
        best[moved], shares[moved] = trial[better], trial_shares[better]
        height[moved] += gain[better]
        damping[active] *= np.where(better, 0.2, 10)
        active = active[np.abs(gain) > TOLERANCE]
        if not len(active):
            break
    return best, height


@cache
def _starts() -> Floats:
    """The likelihood has several peaks, so each sample starts from the best of many mixtures."""
    shares, ratios = np.meshgrid(expit(np.linspace(-5, 6, 23)), np.geomspace(1.5, 100, 14))
    share, ratio = shares.ravel(), ratios.ravel()
    # Censoring leaves the overall mean uncertain, and longer than that of a single exponential.
    short_rates = np.outer(share + (1 - share) * ratio, [1, 0.8, 0.6, 0.4])
    columns = logit(share)[:, None], np.log(short_rates), np.log(short_rates / ratio[:, None])
    starts: Floats = np.stack(np.broadcast_arrays(*columns), axis=-1).reshape(-1, 3)
    return starts.clip(-UPPER, UPPER)


def _evaluate(cells: Cells, parameters: Floats) -> tuple[Floats, Floats]:
    """Each cell's log likelihood, and the probability that its runs are of the first kind."""
    odds, first, second = parameters.T[:, :, None]
    one = odds + cells.ended * first - np.exp(first) * cells.lengths
    other = cells.ended * second - np.exp(second) * cells.lengths
    either = np.maximum(one, other) + np.log1p(np.exp(-np.abs(one - other)))
    return either - np.log1p(np.exp(odds)), np.exp(one - either)


def _step(
    cells: Cells, counts: Floats, parameters: Floats, shares: Floats, damping: Floats
) -> Floats:
    """Newton's step, with Louis's information: that of labelled runs, less that of the labels."""
    weight, rates = expit(parameters[:, 0]), np.exp(parameters[:, 1:])
    members = np.stack([counts * shares, counts * (1 - shares)], axis=1)
    size, exposure = counts.sum(axis=1), rates * (members @ cells.lengths)
    gradient = np.c_[members[:, 0].sum(axis=1) - size * weight, members @ cells.ended - exposure]
    labelled = np.c_[size * weight * (1 - weight), exposure]
    # The difference between the two kinds' scores is linear in (1, d, x).
    basis = np.stack([np.ones_like(cells.ended), cells.ended, cells.lengths])
    products = (basis[:, None] * basis).reshape(9, -1)
    moments = ((members[:, 0] * (1 - shares)) @ products.T).reshape(-1, 3, 3)
    mixing = np.tile([[1.0, 0, 0], [0, 1, 0], [0, -1, 0]], (len(counts), 1, 1))
    mixing[:, 1:, 2] = rates * [-1, 1]
    information = np.eye(3) * labelled[:, None] - mixing @ moments @ mixing.mT
    # A parameter that presses on its bound stays there.
    free = (np.abs(parameters) < UPPER) | (gradient * parameters < 0)
    scale = free / np.sqrt(labelled + 1e-12)
    curvature, axes = np.linalg.eigh(information * scale[:, None] * scale[:, :, None])
    along = np.einsum("sij,si->sj", axes, gradient * scale)
    along /= np.abs(curvature) + damping[:, None]
    move = scale * np.einsum("sij,sj->si", axes, along)
    move /= np.maximum(np.abs(move).max(axis=1, keepdims=True), 1)
    moved: Floats = np.clip(parameters + move, -UPPER, UPPER)
    return moved
