"""What a reader of this particular result should know about its limits."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from biotempo.phases.options import PhaseOptions
from biotempo.phases.planning import LONG_COURSE
from biotempo.phases.profiles import Profiles
from biotempo.phases.segmentation import COEXPRESSION, Proposal, bounds
from biotempo.phases.support import FEWEST_FEATURES
from biotempo.phases.surrogate_rule import own_noise

# A gap this many times as long as both of its neighbours is a hole in the sampling.
HOLE = 3
MANY_MISSING = 0.05
# A phase with this many times the noise of its neighbour has visibly weaker correlations.
NOISIER = 1.25


def cautions(proposal: Proposal, profiles: Profiles, settings: PhaseOptions) -> Iterator[str]:
    """Plain sentences, one for each limit that applies."""
    times = profiles.times
    if settings.method == "network":
        yield (
            "The network method has no test, so it gives no p-value or support, and it divides "
            "even a course that never changes."
        )
        if not settings.min_cv:
            yield "Features were not filtered by their coefficient of variation."
    elif proposal.count and len(profiles.values) < FEWEST_FEATURES:
        yield f"Support needs at least {FEWEST_FEATURES} features to resample."
    if settings.rule == "surrogate" and len(times) < LONG_COURSE and proposal.verdict != "phases":
        yield (
            f"With {len(times)} times and no use of replicates, even a real break is seldom "
            "significant, so these data cannot decide. The best segmentations are a rough guide."
        )
    if settings.n_breaks is not None:
        yield (
            f"The number of breaks was set to {settings.n_breaks}, not found. Any p-value is for "
            "the course as a whole, not for these breaks."
        )
    elif settings.rule == "surrogate" and proposal.count == len(proposal.candidates) - 1 > 1:
        yield (
            f"The course took all {proposal.count} breaks on offer, so it may change throughout "
            "rather than in phases."
        )
    for start, end in pairwise(bounds(proposal.breaks, len(times))):
        if settings.rule == "replicate" and profiles.counts[start:end].sum() == 1:
            yield (
                f"The phase at {times[start]:g} rests on one sample. A failed sample would look "
                "the same."
            )
    if settings.rule == "surrogate" and COEXPRESSION in proposal.kinds:
        yield from _changes_of_noise(proposal, profiles)
    gaps = np.diff(times)
    for at in proposal.breaks:
        neighbours = np.concatenate([gaps[: at - 1][-1:], gaps[at : at + 1]])
        if gaps[at - 1] > HOLE * neighbours.max():
            yield (
                f"The break between {times[at - 1]:g} and {times[at]:g} falls in an unusually "
                "long gap between samples, over which a gradual change would also look abrupt."
            )
    if (missing := np.isnan(profiles.values).mean()) > MANY_MISSING:
        yield (
            f"{missing:.0%} of the values are missing, and were taken to be missing at random. If "
            "they are below a limit of detection, fill them in first."
        )


def _changes_of_noise(proposal: Proposal, profiles: Profiles) -> Iterator[str]:
    noise = own_noise(profiles.standardised.T @ profiles.standardised)
    typical = [np.median(phase) for phase in np.split(noise, proposal.breaks)]
    for at, kind, pair in zip(proposal.breaks, proposal.kinds, pairwise(typical), strict=True):
        if kind == COEXPRESSION and max(pair) > NOISIER * min(pair):
            yield (
                f"Samples vary more on their own {'before' if pair[0] > pair[1] else 'after'} the "
                f"break between {profiles.times[at - 1]:g} and {profiles.times[at]:g}. Noise would "
                "do that too, and weakens correlations, so check their depth and quality."
            )
