"""What the phases of any method say of the signal: which recur, and how much they explain."""

from itertools import count, islice, product
from string import ascii_uppercase

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.phases.segmentation import bounds, phase_means

# A phase recurs if its squared distance from an earlier one is under this share of that across
# the breaks which bound the two.
SAME_STATE = 0.75


def name_states(signal: Floats, breaks: Integers, is_level: Flags) -> list[str]:
    """A letter for each phase: that of the nearest earlier one, if it is near, or a new one.

    Only levels are compared, so a phase can recur only after a break that `is_level`.
    """
    weights = phase_means(breaks, len(signal))
    products = weights.T @ signal @ weights
    distances = np.diag(products)[:, None] + np.diag(products) - 2 * products
    steps, states = np.diag(distances, 1), [0]

    def steps_around(phase: int) -> list[float]:
        return list(steps[max(phase - 1, 0) : phase + 1])

    for phase in range(1, len(distances)):
        state = max(states) + 1
        others = [earlier for earlier in range(phase) if states[earlier] != states[-1]]
        if others and is_level[phase - 1]:
            nearest = others[distances[phase, others].argmin()]
            usual_step = np.mean(steps_around(nearest) + steps_around(phase))
            if distances[phase, nearest] < SAME_STATE * usual_step:
                state = states[nearest]
        states.append(state)
    words = (word for length in count(1) for word in product(ascii_uppercase, repeat=length))
    names = ["".join(word) for word in islice(words, len(states))]
    return [names[state] for state in states]


def explained_share(gram: Floats, candidates: list[Integers]) -> Floats:
    """For each segmentation, the share of the variance that lies between its phases."""
    if np.trace(gram) <= 0:
        return np.full(len(candidates), np.nan)
    sums = np.zeros((len(gram) + 1,) * 2)
    sums[1:, 1:] = gram.cumsum(axis=0).cumsum(axis=1)

    def between(edges: Integers) -> float:
        starts, ends = edges[:-1], edges[1:]
        blocks = sums[ends, ends] - 2 * sums[starts, ends] + sums[starts, starts]
        return float((blocks / (ends - starts)).sum())

    variances = [between(bounds(breaks, len(gram))) for breaks in candidates]
    shares: Floats = abs(np.clip(np.round(variances / np.trace(gram), 12), 0, 1))
    return shares
