"""The kinds of event, and which of them the cut-offs allow."""

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.microtubules.options import Cutoffs

KINDS = ("growth", "shortening", "attenuation", "unclassified")
GROWTH, SHORTENING, ATTENUATION, UNCLASSIFIED = range(len(KINDS))
MINUTE = 60.0
# Clicks lie on a grid, so values often equal a cut-off. They must pass however they were rounded.
SLACK = 1 - 1e-9


def kinds_by_rate(cutoffs: Cutoffs, change: Floats, duration: Floats) -> Integers:
    """The kind that each rate alone suggests."""
    minutes = SLACK * duration / MINUTE
    return np.select(
        [
            (change > 0) & (change >= cutoffs.growth_rate * minutes),
            (change < 0) & (-change >= cutoffs.shortening_rate * minutes),
        ],
        [GROWTH, SHORTENING],
        ATTENUATION,
    )


def kinds_of_steps(cutoffs: Cutoffs, change: Floats, duration: Floats) -> Integers:
    """The paper's simple events: each step's kind, by its rate and its size."""
    kinds = kinds_by_rate(cutoffs, change, duration)
    least = np.array(
        [
            cutoffs.step_growth_length,
            cutoffs.step_shortening_length,
            cutoffs.step_attenuation_duration,
        ]
    )
    size = np.where(kinds == ATTENUATION, duration, np.abs(change))
    return np.where(size >= SLACK * least[kinds], kinds, UNCLASSIFIED)
