"""What a reader of this particular result should know about its limits."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from biotempo.phases.division import Division
from biotempo.phases.segmentation import bounds

MANY_MISSING = 0.05


def cautions(division: Division) -> Iterator[str]:
    """Plain sentences, one for each limit that applies, whatever the method."""
    profiles = division.profiles
    for name in profiles.blocking.confounded:
        yield (
            f"The {name} is confounded with {profiles.course.time_name}, so it was not allowed "
            f"for. A change of {name} would look like a break."
        )
    for start, end in pairwise(bounds(division.breaks, len(profiles.times))):
        if profiles.counts[start:end].sum() == 1:
            yield (
                f"The phase at {profiles.times[start]:g} rests on one sample. A failed sample "
                "would look the same."
            )
    if (missing := np.isnan(profiles.values).mean()) > MANY_MISSING:
        yield (
            f"{missing:.0%} of the values are missing, and were taken to be missing at random. If "
            "they are below a limit of detection, fill them in first."
        )
