"""From tracks to straight segments in which growth rises."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.batches import Progress
from biotempo.data import Tracks
from biotempo.microtubules.direction import CONFLICT, inferred_directions, stated_directions
from biotempo.microtubules.histories import Histories
from biotempo.microtubules.options import EventOptions
from biotempo.microtubules.seeds import ARBITRARY, LENGTH, STATED
from biotempo.microtubules.tips import along_microtubules, is_length
from biotempo.piecewise import fit_tracks
from biotempo.piecewise.corrections import BY_HAND, Corrections
from biotempo.piecewise.groups import MIN_POINTS
from biotempo.states.pieces import Pieces, require_usable


@dataclass(frozen=True, eq=False)
class Segmented:
    """Upright histories and their segments.

    `facts` has one row for each track, used or not: sign and basis (of its direction), zero
    (what that stands for), traced (it is taken as such) and reason (why it is left out, or "").
    """

    histories: Histories
    segments: pd.DataFrame
    facts: pd.DataFrame

    def track_of(self, stretches: pd.DataFrame) -> Integers:
        """The track of each segment or event."""
        return self.histories.track_of_piece[stretches["piece"].to_numpy()]

    @property
    def kept(self) -> Flags:
        """Which tracks are used."""
        return (self.facts["reason"] == "").to_numpy()


def segment(
    tracks: Tracks,
    settings: EventOptions,
    corrections: Corrections,
    executor: Executor | None,
    progress: Progress | None,
) -> tuple[Segmented, Segmented]:
    """Cut each usable track into fitted segments, traced legs or single steps, and orient it.

    Returns that without the corrections, and with them. If there are none, the two are one object.
    """
    by_steps = settings.method == "rules"
    along, seeded = along_microtubules(tracks)
    stated = stated_directions(tracks, seeded, settings.direction)
    pieces = Pieces.of(tracks, all_traced=settings.method == "traced")
    histories = Histories(tracks, pieces.traced, pieces.starts, along)
    track, traced = histories.track_of_piece, histories.traced
    faults = histories.faults(2 if by_steps else MIN_POINTS)
    is_flat = ~histories.varies(along) & ~(traced[track] & histories.varies(histories.time))
    faults = np.where((faults == "") & is_flat, "its position never changes", faults)
    usable = faults == ""
    knots = histories.knots(corrections, usable & ~traced[track] & (not by_steps))

    # The published rules need no fit, but raw steps are too noisy to show the slower way.
    to_fit = usable & ~traced[track] & ((stated["sign"] == 0).to_numpy()[track] | (not by_steps))
    fitter = partial(fit_tracks, executor=executor, progress=progress)
    segments = _in_order(
        histories.steps(usable & traced[track]), histories.fitted(to_fit, {}, fitter)
    )
    facts = inferred_directions(
        stated, tracks, segments, track[segments["piece"].to_numpy()], settings.cutoffs
    ).assign(
        zero=np.where(seeded, STATED, LENGTH if is_length(tracks) else ARBITRARY), traced=traced
    )

    reasons = histories.reasons(faults)
    facts["reason"] = np.where((reasons == "") & (facts["sign"] == 0), CONFLICT, reasons)
    raw = Segmented(histories, histories.steps(usable) if by_steps else segments, facts)
    reasons = np.where(corrections.left_out(len(tracks)), BY_HAND, facts["reason"])
    require_usable(tracks, reasons, "microtubule")
    automatic = _upright(raw)
    if not corrections.excluded and not corrections.edits:
        return automatic, automatic

    for place, edit in corrections.edits.items():
        if reasons[place]:
            raise corrections.refusal(edit.track, f"it is left out ({reasons[place]})")
    if knots:
        others = segments[~segments["piece"].isin(list(knots))]
        raw = replace(raw, segments=_in_order(others, histories.fitted(to_fit, knots, fitter)))
    return automatic, _upright(replace(raw, facts=facts.assign(reason=reasons)))


def _in_order(*segments: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(segments).sort_values("piece", kind="stable", ignore_index=True)


def _upright(raw: Segmented) -> Segmented:
    """Keep the tracks that are used, mirror those that need it, and give bare positions a zero."""
    tracks, signs = raw.histories.tracks, raw.facts["sign"].to_numpy()
    mirrored = raw.histories.turned(signs, np.zeros(len(signs)))
    lowest = np.minimum.reduceat(mirrored.along, tracks.offsets[:-1])
    origins = np.where(raw.facts["zero"] == ARBITRARY, lowest, 0.0)
    segments = raw.segments[raw.kept[raw.track_of(raw.segments)]].reset_index(drop=True)
    track = raw.track_of(segments)

    def turned(column: str) -> Floats:
        lengths: Floats = segments[column].to_numpy() * signs[track] - origins[track]
        return lengths

    segments = segments.assign(start_length=turned("start_length"), end_length=turned("end_length"))
    return Segmented(raw.histories.turned(signs, origins), segments, raw.facts)
