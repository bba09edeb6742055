"""Whether the features agree on where a break falls: a bootstrap over blocks of features."""

from collections.abc import Callable

import numpy as np

from biotempo.core.arrays import Floats, Integers

BLOCKS = 50
RESAMPLES = 100
FEWEST_FEATURES = 10


def break_support(
    breaks: Integers,
    features: Floats,
    segment: Callable[[Floats], Integers],
    *,
    tolerance: int,
    summarise: Callable[[Floats], Floats] = lambda gram: gram,
) -> Floats:
    """Share of resamples with a break within `tolerance` gaps of each of `breaks`.

    `summarise` is a linear map of a Gram matrix, and `segment` takes a stack of its results to
    their breaks. A resample is a weighted sum over the blocks, so the features are read once.
    """
    if len(breaks) == 0 or len(features) < FEWEST_FEATURES:
        return np.full(len(breaks), np.nan)
    rng = np.random.default_rng(0)
    blocks = np.array_split(rng.permutation(len(features)), min(BLOCKS, len(features)))
    grams = np.stack([summarise(block.T @ block) for block in (features[rows] for rows in blocks)])
    draws = rng.multinomial(len(blocks), np.full(len(blocks), 1 / len(blocks)), RESAMPLES)
    found = segment(np.tensordot(draws / len(features), grams, 1))
    support: Floats = (abs(found[:, :, None] - breaks) <= tolerance).any(axis=1).mean(axis=0)
    return support
