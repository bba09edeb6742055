"""Best segmentations under a table of costs, and what every method hands back."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.phases._kernels.segments import least_costs, trace_breaks
from biotempo.phases.result import Verdict

LEVEL, COEXPRESSION = "level", "co-expression"


@dataclass(frozen=True)
class Limits:
    """The shortest phase, the most breaks on offer, and the user's number of breaks, if any."""

    min_length: int
    max_breaks: int
    n_breaks: int | None = None

    def choose(self, found: int) -> int:
        """The user's number of breaks, or else the number found."""
        return found if self.n_breaks is None else self.n_breaks


@dataclass(frozen=True, eq=False)
class Proposal:
    """A method's answer. A break is the position of the first time after it.

    `candidates`, `gains` and `penalties` have an entry for each number of breaks from 0; `kinds`
    and `support` have one for each chosen break. `count` is the best number, even if the test
    could not show that there is any.
    """

    candidates: list[Integers]
    gains: Floats
    penalties: Floats
    count: int
    kinds: list[str]
    support: Floats
    p_value: float
    verdict: Verdict
    sweep: dict[float, Integers] = field(default_factory=dict)

    @property
    def breaks(self) -> Integers:
        """The chosen segmentation."""
        return self.candidates[self.count]

    def undivided(self) -> Self:
        """The same evidence, with no break chosen."""
        return replace(self, count=0, kinds=[], support=np.empty(0))


class Segmentations:
    """The exact best segmentations of a stack of cost tables, for every number of breaks."""

    def __init__(self, costs: Floats, min_length: int, max_breaks: int) -> None:
        self._costs, self._min_length = costs, min_length
        self._least = least_costs(costs, min_length, max_breaks)

    @property
    def gains(self) -> Floats:
        """Courses x numbers of breaks, from 0: the cost that the breaks save."""
        return self._least[:, :1, 0] - self._least[:, :, 0]

    def breaks(self, count: int, courses: slice = slice(None)) -> Integers:
        """Courses x `count`: where the breaks fall."""
        return trace_breaks(self._costs[courses], self._least[courses], self._min_length, count)


def bounds(breaks: Integers, times: int) -> Integers:
    """The position at which each phase starts, and then the number of times."""
    return np.concatenate([[0], breaks, [times]])


def rank_test(gains: Floats) -> float:
    """P-value of the first course among all, each judged by its most unusual gain.

    Ties count against the first course: on a short one, many surrogates equal it.
    """
    scores = standard_scores(gains, gains).max(axis=1)
    return float(np.mean(scores >= scores[0] - 1e-6))


def standard_scores(values: Floats, reference: Floats) -> Floats:
    """Distance from the reference's mean in its sds, by column; 0 where it does not vary."""
    scores: Floats = (values - reference.mean(axis=0)) / spread(reference)
    return scores


def spread(gains: Floats) -> Floats:
    """The sd of each column, or infinity if it is only rounding error."""
    sd = gains.std(axis=0)
    return np.where(sd > 1e-9 * (1 + abs(gains).max(axis=0)), sd, np.inf)
