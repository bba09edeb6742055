"""The paper's priority rules, which go through the stretches from left to right.

A stretch is a range of segments, and is judged by its two end points alone. `limits` holds the
least rates of growth and shortening, in um/s, and then the least size of an event of each kind.
"""

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.compiled import kernel, step
from biotempo.microtubules.cutoffs import ATTENUATION, GROWTH, SHORTENING, UNCLASSIFIED


@step
def _kind_by_rate(span: tuple[float, float], limits: Floats) -> int:
    change, duration = span
    if change > 0 and change >= limits[0] * duration:
        return GROWTH
    if change < 0 and -change >= limits[1] * duration:
        return SHORTENING
    return ATTENUATION


@step
def _kind(span: tuple[float, float], limits: Floats) -> int:
    kind = _kind_by_rate(span, limits)
    size = span[1] if kind == ATTENUATION else abs(span[0])
    return kind if size >= limits[2 + kind] else UNCLASSIFIED


@step
def _span(ends: Floats, first: int, last: int) -> tuple[float, float]:
    """Change and duration, from the start of one stretch to the end of another."""
    return ends[last, 3] - ends[first, 2], ends[last, 1] - ends[first, 0]


@kernel
def absorb_failures(
    ends: Floats, opens: Flags, waits: Flags, limits: Floats, published: bool
) -> Integers:
    """The kind of each stretch, once those that fail the cut-offs have joined a neighbour.

    `ends` has the columns start, end, start length and end length. `opens` marks the stretches
    that have no left neighbour, and `waits` those that must join none. Unless the rules are to be
    as `published`, two things differ:

    - The recording cuts its first and last stretch short, so their rate alone gives their kind. A
      small fall is not excused, because it would count as a catastrophe.
    - A slow stretch never joins a fall. A wait at the seed would slow that several times over.
    """
    count = len(ends)
    kinds = np.empty(count, np.int64)
    for at in range(count):
        span = _span(ends, at, at)
        by_rate, is_cut = _kind_by_rate(span, limits), opens[at] or opens[(at + 1) % count]
        is_excused = is_cut and by_rate != SHORTENING and not published
        kinds[at] = by_rate if is_excused else _kind(span, limits)
    # Where the event that each stretch belongs to begins.
    origins = np.arange(count)
    for at in range(count):
        if kinds[at] != UNCLASSIFIED or waits[at]:
            continue
        span = _span(ends, at, at)
        is_slow = _kind_by_rate(span, limits) == ATTENUATION
        own = GROWTH if span[0] >= 0 else SHORTENING
        for choice in range(6):
            kind = ATTENUATION if (choice < 3) == is_slow else own
            if is_slow and kind == SHORTENING and not published:
                continue
            # Both neighbours, then the left, then the right.
            left, right = choice % 3 != 2, choice % 3 != 1
            if left and (opens[at] or kinds[at - 1] != kind):
                continue
            if right and (at + 1 == count or opens[at + 1] or kinds[at + 1] != kind):
                continue
            first, last = origins[at - 1] if left else at, at + 1 if right else at
            if _kind(_span(ends, first, last), limits) == kind:
                kinds[at] = kind
                origins[at] = origins[last] = first
                break
    return kinds
