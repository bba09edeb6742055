"""The best segmentations under tables of costs."""

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.phases._kernels.segments import Costs, least_costs, trace_breaks


class Segmentations:
    """The exact best segmentations of a stack of cost tables, for every number of breaks."""

    def __init__(self, costs: Costs, min_length: int, max_breaks: int) -> None:
        self._costs, self._min_length = costs, min_length
        self._least = least_costs(costs, min_length, max_breaks)

    @property
    def gains(self) -> Floats:
        """Courses x numbers of breaks, from 0: the cost that the breaks save."""
        return self._least[:, :1, -1] - self._least[:, :, -1]

    def breaks(self, count: int, courses: slice = slice(None)) -> Integers:
        """Courses x `count`: where the breaks fall."""
        return trace_breaks(self._costs[courses], self._least[courses], self._min_length, count)

    def candidates(self) -> list[Integers]:
        """The first course's breaks, for each number from 0."""
        return [self.breaks(count, slice(1))[0] for count in range(self._least.shape[1])]


def bounds(breaks: Integers, times: int) -> Integers:
    """The position at which each phase starts, and then the number of times."""
    return np.concatenate([[0], breaks, [times]])


def phase_means(breaks: Integers, times: int) -> Floats:
    """Times x phases: the weights that average each phase."""
    lengths = np.diff(bounds(breaks, times))
    return np.repeat(np.diag(1 / lengths), lengths, axis=0)
