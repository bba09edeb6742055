"""Choose the segmentation whose neighbouring networks differ most, less a penalty."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.phases._kernels.paths import longest_paths
from biotempo.phases.division import COEXPRESSION, Division, Limits
from biotempo.phases.network.distances import segment_distances
from biotempo.phases.network.filtering import network_features
from biotempo.phases.options import FEWEST_FOR_CORRELATION, Penalty, PhaseOptions
from biotempo.phases.profiles import Profiles
from biotempo.phases.segmentation import bounds

SWEEP_POINTS = 20
# The work grows as the fourth power of the times.
MOST_TIMES = 200
PENALTIES = {"count": "the number of breaks", "length": "short segments"}
UNTESTED = (
    "The network method has no test, so it gives no p-value or support, calls no break abrupt, "
    "and divides even a course that never changes."
)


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
    profiles: Profiles, settings: PhaseOptions, executor: Executor | None, progress: Progress | None
) -> Division:
    """Measure all distances, sweep the penalty's weight, and keep the middle answer.

    The lightest weights take every break and the heaviest hardly any, whatever the data, and each
    extreme holds over a wide range. So each distinct answer counts once, however often it comes.
    """
    if (settings.min_length or FEWEST_FOR_CORRELATION) < 3:
        raise InputError(
            "Any two features correlate perfectly over two times. "
            "With `method='network'`, give a `min_length=` of 3 or more."
        )
    limits = Limits.of(profiles, settings, FEWEST_FOR_CORRELATION, MOST_TIMES)
    course, min_cv = network_features(profiles.course, settings)
    profiles = Profiles.of(course)
    settings = replace(settings, min_cv=min_cv, min_length=limits.min_length)

    values = np.ascontiguousarray(profiles.standardised)
    distances = segment_distances(values, limits.min_length, settings, executor, progress)
    sweep = _sweep(distances, limits.min_length, settings.penalty)
    choices = {weight: paths.choice(limits) for weight, paths in sweep.items()}
    weights = list({tuple(breaks): weight for weight, breaks in choices.items()}.values())
    middle = weights[(len(weights) - 1) // 2]
    unfiltered = (
        () if min_cv else ("Features were not filtered by their coefficient of variation.",)
    )
    return Division(
        profiles=profiles,
        settings=settings,
        description=_description(settings),
        candidates=sweep[middle].candidates,
        gains=sweep[middle].gains,
        penalties=sweep[middle].penalties,
        count=len(choices[middle]),
        kinds=COEXPRESSION,
        sweep=choices,
        notes=(UNTESTED, *unfiltered),
    )


def _description(settings: PhaseOptions) -> str:
    sentences = [
        "Phases were found with a reconstruction of the method of Omranian et al. (2013), which "
        "maximises the summed distance between the networks of neighbouring segments, here in "
        f"{settings.network_property}."
    ]
    if settings.min_cv:
        sentences.append(f"Features had a coefficient of variation of {settings.min_cv:g} or more.")
    if settings.max_features:
        sentences.append(f"At most the {settings.max_features:,} most variable were used.")
    if settings.penalty in PENALTIES:
        sentences.append(
            f"A penalty on {PENALTIES[settings.penalty]} was swept over {SWEEP_POINTS} weights, "
            "and the middle one of the distinct segmentations was kept."
        )
    return " ".join(sentences)


def _sweep(distances: Floats, min_length: int, penalty: Penalty) -> dict[float, _Paths]:
    """Paths at evenly spaced weights, from the least distance to the longest path's total."""
    free = _longest(distances, min_length, 0.0)
    if penalty == "none":
        return {0.0: free}
    least = distances[np.isfinite(distances)].min()
    weights = np.linspace(least, free.gains.max(), SWEEP_POINTS).tolist()
    if penalty == "length":
        return {weight: _longest(distances, min_length, weight) for weight in weights}
    # The n-th break costs weight x n / the most breaks possible, wherever it falls.
    depths = np.cumsum(np.arange(len(free.gains))) / (len(free.gains) - 1)
    return {weight: _Paths(free.candidates, free.gains, weight * depths) for weight in weights}


def _longest(distances: Floats, min_length: int, length_weight: float) -> _Paths:
    totals, breaks = longest_paths(distances, min_length, length_weight)
    candidates = [row[:count] for count, row in enumerate(breaks)]
    lengths = [np.diff(bounds(candidate, len(distances) - 1)) for candidate in candidates]
    penalties = np.array([(length_weight / length[1:]).sum() for length in lengths])
    return _Paths(candidates, totals + penalties, penalties)
