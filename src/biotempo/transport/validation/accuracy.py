"""The accuracy measure of Petrov et al., for motion that alternates between two velocities."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.notebook import Summarised
from biotempo.transport.validation.gaussians import TwoGaussians, can_be_fitted, fit_two_gaussians


@dataclass(frozen=True)
class ParsingAccuracy(Summarised):
    """How often three consecutive segments alternate between two states of velocity.

    Attributes
    ----------
    accuracy
        The probability, from 0 to 1; NaN if the two states cannot be told apart.
    triples
        How many sets of three consecutive segments there are.
    states
        The two Gaussians, or None with too few segments.
    reason
        Why the accuracy is NaN; otherwise empty.
    """

    accuracy: float
    triples: int
    states: TwoGaussians | None
    reason: str = ""


def parsing_accuracy(segments: pd.DataFrame) -> ParsingAccuracy:
    """Score a parse of tracks that are known to alternate between two velocities.

    Two Gaussians are fitted to the velocities, and give each segment a probability of either
    state. The accuracy is the mean probability that three consecutive segments are in states
    1, 2, 1 or 2, 1, 2. It cannot see a state that was missed whole, as its neighbours then become
    one segment; `simulate.change_scores` can.

    Parameters
    ----------
    segments
        A table such as `parsed.segments`, with the columns track and velocity, in order of track
        and time.

    Examples
    --------
    >>> import biotempo as bt
    >>> parsed = bt.parse_tracks(bt.simulate.speed_changes(5, slow=0.3, rng=0).tracks)
    >>> parsing_accuracy(parsed.segments).accuracy > 0.9
    True
    """
    if not isinstance(segments, pd.DataFrame) or not {"track", "velocity"} <= set(segments):
        raise InputError("Expected a table with track and velocity, such as parsed.segments.")
    track, velocity = segments["track"].to_numpy(), segments["velocity"].to_numpy(dtype=float)
    within_track = track[2:] == track[:-2]
    triples = int(within_track.sum())
    if not triples or not can_be_fitted(velocity):
        return ParsingAccuracy(math.nan, triples, None, "too few segments")
    states = fit_two_gaussians(velocity)
    if not states.has_two_peaks:
        return ParsingAccuracy(math.nan, triples, states, "the velocities have only one peak")
    second = states.membership(velocity)
    first = 1 - second
    alternate = first[:-2] * second[1:-1] * first[2:] + second[:-2] * first[1:-1] * second[2:]
    return ParsingAccuracy(float(np.mean(alternate[within_track])), triples, states)
