"""Random draws of a course, and how the data stand among them.

A stack holds the data first and then the draws. Every draw is seeded.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from biotempo.core.arrays import Floats, Integers
from biotempo.phases._kernels.segments import Costs
from biotempo.phases.segmentation import Segmentations

Number = TypeVar("Number", bound=np.generic)

DRAWS = 99
# Numbers in the matrices that are worked on at once, which bounds the memory of a long course.
BATCH_SIZE = 1_000_000
# Costs are in single precision, so smaller shares of them are rounding error.
PRECISION = 1e-5


def in_batches(work: Callable[[Any], NDArray[Number]], draws: NDArray[Any]) -> NDArray[Number]:
    """Apply `work` to a few rows at a time, each of which stands for a square matrix."""
    step = max(BATCH_SIZE // draws.shape[1] ** 2, 1)
    return np.concatenate([work(draws[at : at + step]) for at in range(0, len(draws), step)])


def random_signs(times: int) -> Floats:
    """A stack of signs for the cosine components of a course."""
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (1 + DRAWS, times))
    signs[0] = 1
    return signs


def rank_test(statistics: Floats) -> float:
    """P-value of the data, where each course is judged by its most unusual statistic.

    Ties count against the data: on a short course, many draws equal them.
    """
    scores = standard_scores(statistics, statistics).max(axis=1)
    return float(np.mean(scores >= scores[0] - 100 * PRECISION))


def standard_scores(values: NDArray[Any], reference: NDArray[Any]) -> Floats:
    """Distance from the reference's mean in its sds, by column; 0 where it does not vary."""
    scores: Floats = (values - reference.mean(axis=0)) / spread(reference)
    return scores


def spread(values: NDArray[Any]) -> Floats:
    """The sd of each column, or infinity if it is only rounding error."""
    sd = values.std(axis=0)
    return np.where(sd > PRECISION * (1 + abs(values).max(axis=0)), sd, np.inf)


def break_support(breaks: Integers, costs: Costs, draws: Costs, min_length: int) -> Floats:
    """How often each break stays in its gap when the costs are disturbed as the draws vary."""
    disturbed = draws + (costs - draws.mean(axis=0))
    found = Segmentations(disturbed, min_length, len(breaks)).breaks(len(breaks))
    support: Floats = (found[:, :, None] == breaks).any(axis=1).mean(axis=0)
    return support
