"""Gaps across which a course moves far more than across those beside them.

J is the signal differenced along both axes, so J[b, b] is the squared move across gap b. A gap's
score is (J[b, b] - ratio x the larger of its neighbours') / the standard error of J[b, b].
"""

import numpy as np

from biotempo.core.arrays import Flags, Floats

NEIGHBOUR_RATIO = 2.0
# A response that saturates is fastest in the first gap, which has only a slower one beside it.
END_RATIO = 16.0
# Noise can hide a narrower neighbour's move, which would be scaled up. In standard errors.
HIDDEN_MOVE = 0.25
# The largest of n scores grows as log n. This multiple keeps false jumps to a few courses in 100.
MARGIN = 1.4


def jump_scores(signal: Floats, times: Floats, *, is_replicated: bool) -> Floats:
    """For each position from 0 to the number of times, the score of the gap before it."""
    products = np.diff(np.diff(signal, axis=0), axis=1)
    moves, widths = np.maximum(np.diag(products), 0), np.diff(times)
    # At a steady speed, a wider gap holds a larger move.
    before = np.r_[1, np.maximum(widths[1:] / widths[:-1], 1) ** 2]
    after = np.r_[np.maximum(widths[:-1] / widths[1:], 1) ** 2, 1]
    neighbours = np.maximum(before * np.r_[0, moves[:-1]], after * np.r_[moves[1:], 0])
    ratios = np.r_[END_RATIO, np.full(len(moves) - 2, NEIGHBOUR_RATIO), END_RATIO]
    errors = _standard_errors(products) + (1e-9 * moves.max() or 1.0)
    scores = (moves - ratios * neighbours) / errors
    scores -= ratios * (np.maximum(before, after) - 1) * HIDDEN_MOVE
    if not is_replicated:
        # One failed sample at either end would look the same.
        scores[[0, -1]] = 0
    return np.pad(scores, 1)


def are_jumps(scores: Floats, gaps: int) -> Flags:
    """Which scores stand out, given how many gaps were looked at."""
    return np.asarray(scores > MARGIN * np.log(gaps))


def _standard_errors(products: Floats) -> Floats:
    """From the products of other moves that share no time; infinite if there are none."""
    places = np.arange(len(products))
    are_apart = abs(places - places[:, None]) > 1
    squares = products**2 * are_apart
    total = np.maximum(squares.sum() - 2 * squares.sum(axis=1), 0)
    pairs = are_apart.sum() - 2 * are_apart.sum(axis=1)
    return np.where(pairs > 0, np.sqrt(2 * total / np.maximum(pairs, 1)), np.inf)
