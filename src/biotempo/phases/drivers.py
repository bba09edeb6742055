"""The features behind each break: those whose level steps, and those that change partners."""

from itertools import pairwise

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.data.by_time import ByTime
from biotempo.data.course import TimeCourse
from biotempo.features.changes import adjusted_p_values
from biotempo.features.tables import names_of
from biotempo.phases.grams import sum_of_squares
from biotempo.phases.options import FEWEST_FOR_CORRELATION
from biotempo.phases.profiles import Profiles, centre, z_scores
from biotempo.phases.segmentation import bounds

# Each variance is raised by this quantile of all. A high one lets the large responders lead, though
# they also move within their phases.
MODERATION = 0.9
# As a share of the mean eigenvalue. Without it, a panel with no more features than times would
# predict itself exactly.
PARTNER_RIDGE = 0.3


def rank_drivers(course: TimeCourse, breaks: Integers) -> pd.DataFrame:
    """Score every feature on the two phases that meet at each break, and sort them."""
    adjusted, shape = Profiles.of(course).adjusted, (len(breaks), len(course.values))
    edges = bounds(breaks, len(adjusted.times))
    phases = (_Phase(adjusted, start, end) for start, end in pairwise(edges))
    measures = np.reshape([_compare(*pair) for pair in pairwise(phases)], (-1, 4, shape[1]))
    orders = np.argsort(-abs(measures[:, 2]), axis=1, kind="stable")
    ranked = np.take_along_axis(measures, orders[:, None], axis=2)
    difference, within_sd, level, partners = ranked.swapaxes(0, 1)
    rows, naming = orders.ravel(), pd.DataFrame(names_of(course))
    return pd.DataFrame(
        {
            "break": np.repeat(np.arange(1, shape[0] + 1), shape[1]),
            "rank": np.tile(np.arange(1, shape[1] + 1), shape[0]),
            **{str(column): names.array.take(rows) for column, names in naming.items()},
            "difference": difference.ravel(),
            "within_sd": within_sd.ravel(),
            "level_score": level.ravel(),
            "p_adjusted": adjusted_p_values(course)[rows] if len(rows) else np.empty(0),
            "partner_score": partners.ravel(),
            "partner_rank": _ranks(partners).ravel(),
            "row": rows,
        }
    )


def driver_names(drivers: pd.DataFrame) -> "pd.Series[str]":
    """Each row's symbol where it has one, or else its feature."""
    symbols = drivers.get("symbol", drivers["feature"])
    return symbols.where(symbols != "", drivers["feature"])


class _Phase:
    """What the scores need to know of every feature within one phase."""

    def __init__(self, by_time: ByTime, start: int, end: int) -> None:
        samples = by_time.values[:, by_time.offsets[start] : by_time.offsets[end]]
        centred, self.mean, present = centre(samples)
        self.scatter = sum_of_squares(centred)
        self.freedom = np.maximum(present - 1, 0)
        scores = z_scores(by_time.means[:, start:end])
        self.directions = scores / np.sqrt(np.maximum(sum_of_squares(scores), 1))[:, None]


def _compare(earlier: _Phase, later: _Phase) -> tuple[Floats, Floats, Floats, Floats]:
    """Each feature's difference, sd within the phases, level score and partner score."""
    difference = later.mean - earlier.mean
    freedom = earlier.freedom + later.freedom
    variance = (earlier.scatter + later.scatter) / np.maximum(freedom, 1)
    level = difference / np.sqrt(variance + (np.quantile(variance, MODERATION) or 1.0))
    within_sd = np.where(freedom > 0, np.sqrt(variance), np.nan)
    return difference, within_sd, level, _partner_change(earlier.directions, later.directions)


def _ranks(scores: Floats) -> Floats:
    """Within each row, from 1 for the highest; NaN where there is no score."""
    places = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    return np.where(np.isnan(scores), np.nan, places + 1)


def _partner_change(earlier: Floats, later: Floats) -> Floats:
    """How far a feature's correlations depart from those that its partners in the other phase have.

    A plain difference of correlations would also count the chance likeness of whole modules, which
    is large over a few times.
    """
    if min(earlier.shape[1], later.shape[1]) < FEWEST_FOR_CORRELATION:
        return np.full(len(earlier), np.nan)
    return np.sqrt((_departures(earlier, later) + _departures(later, earlier)) / 2)


def _departures(known: Floats, other: Floats) -> Floats:
    """The mean squared correlation, with every feature, of what `known` leaves of `other`.

    The prediction is a ridge regression across the features, so no features x features matrix is
    needed.
    """
    products = known.T @ known
    ridge = PARTNER_RIDGE * np.diag(products).mean() or 1.0
    slopes = np.linalg.solve(products + ridge * np.eye(len(products)), known.T @ other)
    left = other - known @ slopes
    squares: Floats = np.einsum("ij,ij->i", left @ (other.T @ other), left)
    return np.maximum(squares, 0) / len(other)
