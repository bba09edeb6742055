"""A Markov chain of two states, read from the events at even steps in time."""

import numpy as np
import pandas as pd

from biotempo.comparison.models.description import Description
from biotempo.core.arrays import Flags
from biotempo.states.design import Totals, TrackDesign


def markov_model(
    events: pd.DataFrame,
    is_first: Flags,
    names: tuple[str, str],
    step: float,
    unit: str,
    design: TrackDesign,
) -> Description:
    """The probability of starting in each state, and of each transition in one step.

    `events` has track, start and end, in order of time, and `is_first` says which are in the first
    of the two states. No transition is counted across a gap between events.
    """
    track = design.rows_of(events["track"])
    origin = events["start"].groupby(track).transform("first").to_numpy()
    # A step has the state of its middle, so each event holds the steps from `begin` until `stop`.
    begin, stop = (
        np.ceil((events[end].to_numpy() - origin) / step - 0.5) for end in ("start", "end")
    )
    held = stop > begin
    track, state, begin, stop = track[held], np.where(is_first, 0, 1)[held], begin[held], stop[held]
    opens = np.diff(track, prepend=-1) != 0
    joins = np.flatnonzero(~opens & (begin == np.roll(stop, 1)))

    # For each track: a row for the start and for leaving each state, and a column for each state.
    counts = np.zeros((len(design.labels), 3, 2))
    counts[track[opens], 0, state[opens]] = 1
    np.add.at(counts, (track, 1 + state, state), stop - begin - 1)
    np.add.at(counts, (track[joins], 1 + state[joins - 1], state[joins]), 1)
    return Description(
        totals=Totals(counts.reshape(-1, 6), counts.sum(axis=2).repeat(2, axis=1)),
        features=[f"{source} to {target}" for source in ("start", *names) for target in names],
        summary=(
            f"A Markov chain of {names[0]} and {names[1]} in steps of {step:.3g} {unit}; the "
            "distance is Euclidean, over its start and transition probabilities."
        ),
        unit="",
        lacking=f"no step follows {names[0]}, or none follows {names[1]}",
    )
