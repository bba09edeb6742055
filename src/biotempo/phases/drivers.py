"""The features behind each break: those whose level steps, and those that change partners."""

from itertools import pairwise

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.phases.options import FEWEST_FOR_CORRELATION
from biotempo.phases.profiles import Profiles, centre, sum_of_squares, z_scores
from biotempo.phases.segmentation import LEVEL, Proposal, bounds
from biotempo.phases.surrogate_rule import ridge_inverse

MEASURES = ("difference", "within_sd", "level_score", "partner_score")


def rank_drivers(
    profiles: Profiles, names: "pd.Index[str]", proposal: Proposal, *, by_replicates: bool
) -> pd.DataFrame:
    """Score every feature on the two phases that meet at each break, and sort them."""
    count, features = proposal.count, len(names)
    measures = np.empty((len(MEASURES), count, features))
    orders = np.empty((count, features), np.int64)
    edges = bounds(proposal.breaks, len(profiles.times))
    phases = (_Phase(profiles, start, end) for start, end in pairwise(edges) if count)
    for index, (earlier, later) in enumerate(pairwise(phases)):
        difference = later.mean - earlier.mean
        freedom = earlier.freedom + later.freedom
        within_sd = np.sqrt((earlier.scatter + later.scatter) / np.where(freedom, freedom, np.nan))
        if by_replicates:
            level = difference / profiles.noise_scale
        else:
            level = _whitened_step(profiles.standardised, earlier.span, later.span)
            level = np.copysign(level, difference)
        level[np.isnan(difference)] = np.nan
        partners = _partner_change(earlier.directions, later.directions)
        by_level = proposal.kinds[index] == LEVEL or np.isnan(partners).all()
        orders[index] = np.argsort(-(abs(level) if by_level else partners), kind="stable")
        measures[:, index] = np.stack([difference, within_sd, level, partners])[:, orders[index]]
    return pd.DataFrame(
        {
            "break": np.repeat(np.arange(1, count + 1), features),
            "rank": np.tile(np.arange(1, features + 1), count),
            "feature": names.take(orders.ravel()),
            **{name: values.ravel() for name, values in zip(MEASURES, measures, strict=True)},
            "row": orders.ravel(),
        }
    )


class _Phase:
    """What the scores need to know of every feature within one phase."""

    def __init__(self, profiles: Profiles, start: int, end: int) -> None:
        self.span = slice(start, end)
        samples = profiles.values[:, profiles.offsets[start] : profiles.offsets[end]]
        centred, self.mean, present = centre(samples)
        self.scatter = sum_of_squares(centred)
        self.freedom = np.maximum(present - 1, 0)
        scores = z_scores(profiles.means[:, self.span])
        self.directions = scores / np.sqrt(np.maximum(sum_of_squares(scores), 1))[:, None]


def _whitened_step(standardised: Floats, earlier: slice, later: slice) -> Floats:
    """The size of each feature's step, in its sds, without the fluctuations that features share."""
    both = centre(standardised[:, earlier.start : later.stop])[0]
    is_later = np.arange(earlier.start, later.stop) >= later.start
    step = is_later - is_later.mean()
    contrast = ridge_inverse(both.T @ both / len(both)) @ step
    sizes: Floats = abs(both @ contrast) / (step @ contrast)
    return sizes


def _partner_change(earlier: Floats, later: Floats) -> Floats:
    """Root mean square change in a feature's correlations, with no features x features matrix."""
    if min(earlier.shape[1], later.shape[1]) < FEWEST_FOR_CORRELATION:
        return np.full(len(earlier), np.nan)

    def products(first: Floats, second: Floats) -> Floats:
        sums: Floats = np.einsum("ij,ij->i", first @ (first.T @ second), second)
        return sums

    squares = products(earlier, earlier) + products(later, later) - 2 * products(earlier, later)
    return np.sqrt(np.maximum(squares, 0) / (len(earlier) - 1))
