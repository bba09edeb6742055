"""From straight segments to events.

Segments and events are tables of stretches, in order, with the columns piece (an unbroken part of a
recording), start, end, start_length, end_length, start_se and variance (of the change in length).
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers, starts_of
from biotempo.microtubules._kernels import absorb_failures
from biotempo.microtubules.cutoffs import (
    ATTENUATION,
    MINUTE,
    SHORTENING,
    SLACK,
    UNCLASSIFIED,
    kinds_by_rate,
    kinds_of_steps,
)
from biotempo.microtubules.options import Cutoffs
from biotempo.states import spells


def events_of_steps(steps: pd.DataFrame, cutoffs: Cutoffs) -> pd.DataFrame:
    """The published rules, applied to the steps between measured points."""
    kinds = _bridged(kinds_of_steps(cutoffs, *spans(steps)), steps["piece"].to_numpy())
    stretches = joined(steps, kinds)
    return joined(stretches, _prioritised(stretches, np.zeros(len(stretches), bool), cutoffs, True))


def events_of_segments(
    segments: pd.DataFrame, cutoffs: Cutoffs, at_seed: Callable[[pd.DataFrame], Flags]
) -> pd.DataFrame:
    """The rules for fitted or traced segments, whose rates can be believed.

    A wait where a fall has left the tip `at_seed` is no part of the next growth, however brief.
    """
    stretches = joined(segments, kinds_by_rate(cutoffs, *spans(segments)))
    kinds = stretches["kind"].to_numpy()
    waits = (kinds == ATTENUATION) & (np.roll(kinds, 1) == SHORTENING) & at_seed(stretches)
    return joined(stretches, _prioritised(stretches, waits, cutoffs, published=False))


def spans(stretches: pd.DataFrame) -> tuple[Floats, Floats]:
    """Each stretch's change in length, and its duration."""
    start, end, start_length, end_length = _ends(stretches).T
    return end_length - start_length, end - start


def _ends(stretches: pd.DataFrame) -> Floats:
    names = ("start", "end", "start_length", "end_length")
    return np.column_stack([stretches[name].to_numpy() for name in names])


def _bridged(kinds: Integers, pieces: Integers) -> Integers:
    """Give steps that have no kind that of their neighbours on both sides, if those agree."""
    first = np.flatnonzero(starts_of(kinds) | starts_of(pieces))
    runs, opens = kinds[first], starts_of(pieces)[first]
    before, after = np.roll(runs, 1), np.roll(runs, -1)
    is_bridge = (runs == UNCLASSIFIED) & (before == after) & ~opens & ~np.roll(opens, -1)
    return np.repeat(np.where(is_bridge, before, runs), np.diff(first, append=len(kinds)))


def _prioritised(
    stretches: pd.DataFrame, waits: Flags, cutoffs: Cutoffs, published: bool
) -> Integers:
    limits = SLACK * np.array(
        [
            cutoffs.growth_rate / MINUTE,
            cutoffs.shortening_rate / MINUTE,
            cutoffs.growth_length,
            cutoffs.shortening_length,
            cutoffs.attenuation_duration,
        ]
    )
    opens = starts_of(stretches["piece"].to_numpy())
    return absorb_failures(_ends(stretches), opens, waits, limits, published)


def joined(stretches: pd.DataFrame, kinds: Integers) -> pd.DataFrame:
    """Merge neighbours of one kind."""
    return spells.joined(
        stretches.assign(kind=kinds),
        starts_of(kinds) | starts_of(stretches["piece"].to_numpy()),
        first=("piece", "kind", "start", "start_length", "start_se"),
        last=("end", "end_length"),
        summed=("variance",),
    )
