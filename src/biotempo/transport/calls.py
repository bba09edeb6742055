"""From the engine's evidence to a state for each segment, and expected totals for each track."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.columns import taken
from biotempo.piecewise.along import EXPECTED, STATE_NAMES
from biotempo.piecewise.corrections import Corrections
from biotempo.states.spells import changes
from biotempo.stats.grouped import sums
from biotempo.transport.runs import (
    DIFFUSES,
    DIFFUSIVE,
    DIRECTIONS,
    MOTIONS,
    PAUSE,
    PAUSES,
    RUNS,
    clearly_moves,
    forward_signs,
    is_traced,
    track_index,
)

EVIDENCE = [f"{amount}_{state}" for amount in ("probability", *EXPECTED) for state in STATE_NAMES]
COEFFICIENTS = ["diffusion_coefficient", "diffusion_coefficient_se"]


def call_states(segments: pd.DataFrame, pause_speed: float, edited: Flags) -> Integers:
    """Whether each segment runs, pauses or diffuses. No run is slower than the pause speed.

    A segment runs if that is more likely than not. Where the model has no say, as in the published
    method, or a person has overruled it, a change of velocity is itself evidence of motion. A
    fitted piece with none must stand out from its error.
    """
    running, _, diffusing = _probabilities(segments)
    diffuses = segments.reindex(columns=COEFFICIENTS)["diffusion_coefficient"].notna().to_numpy()
    piece = np.cumsum(changes(segments["track"], segments["piece"]))
    has_change = np.bincount(piece)[piece] > 1
    is_believed = (has_change & ~diffuses) | is_traced(segments) | clearly_moves(segments)
    moves = (running > 0.5) | (is_believed & (edited | np.isnan(diffusing)))
    fast = np.abs(segments["velocity"].to_numpy()) >= pause_speed
    return np.select([moves & fast, diffuses], [RUNS, DIFFUSES], PAUSES)


def given_states(segments: pd.DataFrame, track: Integers, corrections: Corrections) -> Integers:
    """The state that was set by hand for each segment, given the place of its track."""
    for key in ("outcomes", "seed"):
        corrections.refuse_any(key, "only microtubules have that")
    return corrections.choices("states", MOTIONS, segments, track, "segment")


def with_probabilities(segments: pd.DataFrame, states: Integers) -> pd.DataFrame:
    """Replace the columns of evidence by the probability of each state that was called."""
    table = segments.drop(columns=EVIDENCE + COEFFICIENTS, errors="ignore")
    table["probability"] = np.clip(np.choose(states, _probabilities(segments)), 0, 1)
    for name, values in segments.reindex(columns=COEFFICIENTS).items():
        table[name] = values.where(states == DIFFUSES)
    return table


def _probabilities(segments: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    """Of a run, a pause and diffusion. NaN where the model did not weigh them."""
    names = [f"probability_{state}" for state in STATE_NAMES]
    onward, opposite, pause, diffusive = segments.reindex(columns=names).to_numpy(float).T
    return onward + opposite, pause, diffusive


def expected_totals(
    segments: pd.DataFrame, states: Integers, polarity: Floats, edited: Flags
) -> pd.DataFrame | None:
    """One row for each kind that a track could show, if the model alone has weighed that track."""
    if EVIDENCE[0] not in segments:
        return None
    track, is_oriented, count = track_index(segments), ~np.isnan(polarity), len(STATE_NAMES)
    ahead = np.where(is_oriented, polarity, forward_signs(segments, states))[track]
    goes_ahead = np.where(segments["velocity"] < 0, -1, 1) == ahead
    totals: dict[str, Floats] = {}
    for amount in EXPECTED:
        onward, opposite, *rest = (segments[f"{amount}_{name}"].to_numpy() for name in STATE_NAMES)
        ways = np.where(goes_ahead, (onward, opposite), (opposite, onward))
        totals[amount] = np.column_stack([sums(track, each) for each in (*ways, *rest)])
    hidden = _pauses_within_a_frame(
        totals["ended"], totals["time"], sums(track, segments["points"].to_numpy(float))
    )
    totals["begun"] += hidden
    totals["ended"] += hidden
    # The plus and minus of an oriented track come two places before forward and backward.
    kinds = np.where(is_oriented[:, None], [0, 1, 4, 5], [2, 3, 4, 5])
    rows = np.flatnonzero(np.repeat(np.bincount(track, edited | is_traced(segments)) == 0, count))
    labels = {
        "track": taken(segments["track"], np.searchsorted(track, rows // count)),
        "kind": taken(pd.Series([*DIRECTIONS, PAUSE, DIFFUSIVE]), kinds.ravel()[rows]),
    }
    return pd.DataFrame(
        labels | {name: totals[name].ravel()[rows] for name in EXPECTED}, copy=False
    )


def _pauses_within_a_frame(ended: Floats, time: Floats, points: Floats) -> Floats:
    """The spells that each state gains from pauses which end before the next frame.

    The engine sees such a pause as a change of speed. It has half a frame to end in, on average,
    and is taken to end at the rate of the track's other pauses.
    """
    runs, pauses = ended[:, :2], ended[:, [STATE_NAMES.index(PAUSE)]]
    frames = time[:, [STATE_NAMES.index(PAUSE)]] * (points / time.sum(axis=1))[:, None]
    stopping = np.minimum(pauses / (runs.sum(axis=1, keepdims=True) + 1e-30), 1)
    hidden = runs * stopping * pauses / (2 * frames + pauses + 1e-30)
    return np.column_stack([hidden, hidden.sum(axis=1), np.zeros(len(hidden))])


def with_diffusion(
    diagnostics: pd.DataFrame, segments: pd.DataFrame, states: Integers
) -> pd.DataFrame:
    """Add each track's mean coefficient, and whether it mostly diffuses and never runs."""
    track = track_index(segments)
    duration = segments["duration"].to_numpy()
    diffusing = np.bincount(track, duration * (states == DIFFUSES))
    # A segment that is diffusive only by hand has no coefficient.
    spent = duration * segments["diffusion_coefficient"].notna().to_numpy()
    coefficient, error = segments[COEFFICIENTS].fillna(0).to_numpy().T
    time = np.bincount(track, spent)
    weight = 1 / np.where(time > 0, time, np.nan)
    return diagnostics.assign(
        diffusive=(diffusing > np.bincount(track, duration) / 2)
        & (np.bincount(track, states == RUNS) == 0),
        diffusion_coefficient=np.bincount(track, spent * coefficient) * weight,
        diffusion_coefficient_se=np.sqrt(np.bincount(track, (spent * error) ** 2)) * weight,
    )
