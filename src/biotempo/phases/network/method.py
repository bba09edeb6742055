"""Choose the segmentation whose neighbouring networks differ most, less a penalty."""

from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import Progress
from biotempo.phases._kernels.paths import longest_paths
from biotempo.phases.network.distances import segment_distances
from biotempo.phases.options import Penalty, PhaseOptions
from biotempo.phases.profiles import Profiles
from biotempo.phases.segmentation import COEXPRESSION, Limits, Proposal, bounds

SWEEP_POINTS = 20


@dataclass(frozen=True, eq=False)
class _Paths:
    """The best segmentation for every number of breaks, at one weight of the penalty."""

    candidates: list[Integers]
    gains: Floats
    penalties: Floats

    def choice(self, limits: Limits) -> Integers:
        """Ties go to fewer breaks."""
        return self.candidates[limits.choose(int(np.argmax(self.gains - self.penalties)))]


def by_networks(
    profiles: Profiles,
    limits: Limits,
    settings: PhaseOptions,
    executor: Executor | None,
    progress: Progress | None,
) -> Proposal:
    """Measure all distances, sweep the penalty's weight, and keep the most persistent answer."""
    values = np.ascontiguousarray(profiles.standardised)
    distances = segment_distances(values, limits.min_length, settings, executor, progress)
    sweep = _sweep(distances, limits.min_length, settings.penalty)
    choices = {weight: paths.choice(limits) for weight, paths in sweep.items()}
    votes = Counter(map(tuple, choices.values()))
    winner = max(votes, key=lambda breaks: (votes[breaks], -len(breaks)))
    agreeing = [weight for weight, breaks in choices.items() if tuple(breaks) == winner]
    paths = sweep[agreeing[len(agreeing) // 2]]
    return Proposal(
        candidates=paths.candidates,
        gains=paths.gains,
        penalties=paths.penalties,
        count=len(winner),
        kinds=[COEXPRESSION] * len(winner),
        support=np.full(len(winner), np.nan),
        p_value=np.nan,
        verdict="untested",
        sweep=choices,
    )


def _sweep(distances: Floats, min_length: int, penalty: Penalty) -> dict[float, _Paths]:
    """Paths at evenly spaced weights, from the least distance to the greatest."""
    possible = distances[np.isfinite(distances)]
    weights = np.linspace(possible.min(), possible.max(), SWEEP_POINTS).tolist()
    if penalty == "length":
        return {weight: _longest(distances, min_length, weight) for weight in weights}
    free = _longest(distances, min_length, 0.0)
    if penalty == "none":
        return {0.0: free}
    # The n-th break costs weight x n / the most breaks possible, wherever it falls.
    depths = np.cumsum(np.arange(len(free.gains))) / (len(free.gains) - 1)
    return {weight: _Paths(free.candidates, free.gains, weight * depths) for weight in weights}


def _longest(distances: Floats, min_length: int, length_weight: float) -> _Paths:
    totals, breaks = longest_paths(distances, min_length, length_weight)
    candidates = [row[:count] for count, row in enumerate(breaks)]
    lengths = [np.diff(bounds(candidate, len(distances) - 1)) for candidate in candidates]
    penalties = np.array([(length_weight / length[1:]).sum() for length in lengths])
    return _Paths(candidates, totals + penalties, penalties)
