"""The division by level: phases within which the signal scatters least."""

import numpy as np
from scipy.fft import dct, idct

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.phases._kernels.segments import Costs, level_costs
from biotempo.phases.division import LEVEL, Limits
from biotempo.phases.grams import Grams
from biotempo.phases.segmentation import Segmentations, phase_means
from biotempo.phases.subspace.draws import break_support, in_batches, random_signs

# A break costs this share of one time's noise and of the signal over the root of the times, so that
# a longer course has more phases. It is a choice of coarseness, not a test.
PRICE = 0.25


class LevelSearch:
    """The best division for each number of breaks. A break at a jump is free."""

    def __init__(self, grams: Grams, is_jump: Flags, limits: Limits) -> None:
        self.limits, self._signal = limits, grams.signal
        change = max(np.trace(grams.signal), 0)
        price = PRICE * (change / np.sqrt(limits.times) + grams.noise)
        self._costs = level_costs(grams.signal[None])
        self._costs[:, is_jump] -= price
        best = Segmentations(self._costs, limits.min_length, limits.max_breaks)
        self.candidates, self.gains = best.candidates(), best.gains[0]
        self.penalties = price * np.arange(len(self.gains))
        self.count = 1 + int(np.argmax((self.gains - self.penalties)[1:]))

    def kinds(self, breaks: Integers) -> list[str]:
        """What changes at each break."""
        return [LEVEL] * len(breaks)

    def support(self, breaks: Integers) -> Floats:
        """Draws keep the phases' means, and flip the cosine components of what is left."""
        weights = phase_means(breaks, self.limits.times)
        to_means = weights @ (weights.T > 0)
        left = dct(np.eye(self.limits.times) - to_means, axis=0, norm="ortho")

        def costs(signs: Floats) -> Costs:
            redraw = to_means + idct(signs[:, :, None] * left, axis=1, norm="ortho")
            return level_costs(redraw @ self._signal @ redraw.mT)

        draws = in_batches(costs, random_signs(self.limits.times)[1:])
        return break_support(breaks, self._costs[0], draws, self.limits.min_length)
