"""Find growth, shortening and attenuation in microtubule life histories."""

from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.data import Tracks
from biotempo.data.edits import EditsLike, as_edits
from biotempo.microtubules import tables
from biotempo.microtubules.ageing import ageing
from biotempo.microtubules.brief_falls import is_timed
from biotempo.microtubules.by_hand import given_rescues, with_given_kinds, with_given_seeds
from biotempo.microtubules.calibration import require_calibrated
from biotempo.microtubules.dynamics import dynamics
from biotempo.microtubules.jumps import Jumps
from biotempo.microtubules.lifetimes import growth_lifetimes
from biotempo.microtubules.measures import MEASURES
from biotempo.microtubules.notes import assumptions
from biotempo.microtubules.options import EventOptions
from biotempo.microtubules.residuals import FitResiduals
from biotempo.microtubules.result import MicrotubuleEvents
from biotempo.microtubules.rules import events_of_segments, events_of_steps
from biotempo.microtubules.seed_evidence import SeedEvidence
from biotempo.microtubules.seeds import find_seeds
from biotempo.microtubules.segmentation import Segmented, segment
from biotempo.microtubules.transitions import with_outcomes, with_sequels
from biotempo.piecewise.corrections import UNCORRECTED, Corrections
from biotempo.states.design import TrackDesign
from biotempo.states.measures import conventions
from biotempo.states.pieces import source_of
from biotempo.states.spells import with_censoring


@takes(EventOptions)
def microtubule_events(
    tracks: Tracks,
    *,
    edits: EditsLike = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> MicrotubuleEvents:
    """Split life histories into growth, shortening and attenuation, and measure their dynamics.

    Parameters
    ----------
    tracks
        From `read_tracks`, in known units: lengths, positions on a kymograph, or a tip's x and y.
    edits
        Corrections by hand: the path of a file saved from the report's viewer, or `Edits`.
    executor
        Where the fit runs. The default is a thread for each core.
    progress
        Called with the number of chunks done, and their total.

    Examples
    --------
    >>> import biotempo as bt
    >>> found = microtubule_events(bt.simulate.dynamic_instability(20, growth_rate=2, rng=0).tracks)
    >>> rates = found.per_condition.set_index("measure")["value"]
    >>> round(rates["growth_rate"])
    2
    """
    settings = EventOptions(**options)
    cutoffs = settings.cutoffs
    _require_valid(tracks)
    edits = as_edits(edits)
    corrections = Corrections.of(edits, tracks)
    automatic, cut = segment(tracks, settings, corrections, executor, progress)
    residuals = FitResiduals.of(cut, settings)
    ordered = unedited = residuals.noted(_classified(cut, automatic, corrections, settings)[0])
    if cut is not automatic:
        unedited = _classified(automatic, automatic, UNCORRECTED, settings)[0]
        unedited = FitResiduals.of(automatic, settings).noted(unedited)

    conditions = TrackDesign(tracks.labels).condition_of_track
    seeds = find_seeds(ordered, unedited, cut.facts["zero"].to_numpy(), conditions, settings)
    seeds = with_given_seeds(seeds, ordered, corrections)
    # The falls stay as they are, but waits at the seeds can now be parted from growth.
    ordered, line = _classified(cut, automatic, corrections, settings, seeds)
    rescues, corrected = given_rescues(ordered, corrections), corrections.corrected(len(tracks))
    ordered = with_outcomes(ordered, seeds, cutoffs.seed_length, rescues, corrected)
    lifetimes = growth_lifetimes(ordered, seeds, cutoffs.seed_length, tracks.labels)

    microtubules = tables.microtubules(cut, settings, seeds.levels, residuals.scatter, corrected)
    events = tables.events(ordered, tracks.labels)
    events["timed"] = is_timed(events, microtubules)
    return MicrotubuleEvents(
        events=events,
        transitions=tables.transitions(events),
        **dynamics(events, microtubules),
        lifetimes=lifetimes,
        ageing=ageing(lifetimes, events, microtubules, cutoffs),
        conventions=conventions(MEASURES),
        microtubules=microtubules,
        points=tables.points(cut),
        vertices=tables.vertices(cut, line),
        excluded=tables.excluded(cut, microtubules),
        notes=assumptions(cut, microtubules, events, settings, edits),
        tracks=tracks,
        settings=settings,
        edits=edits,
    )


def _classified(
    cut: Segmented,
    automatic: Segmented,
    corrections: Corrections,
    settings: EventOptions,
    seeds: SeedEvidence | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The events in order, and the straight segments that they are made of."""
    cutoffs = settings.cutoffs

    def at_seed(stretches: pd.DataFrame) -> Flags:
        if seeds is None:
            return np.zeros(len(stretches), bool)
        return seeds.holds(stretches, cut.track_of(stretches), cutoffs.seed_length)

    if settings.method == "rules":
        line = stretches = events_of_steps(cut.segments, cutoffs)
    else:
        line, jumps = cut.segments, Jumps.of(automatic, cutoffs)
        stretches = jumps.unclassified(events_of_segments(jumps.cancelled(line), cutoffs, at_seed))
    stretches = with_given_kinds(stretches, line, automatic, corrections, cutoffs)

    track = cut.track_of(stretches)
    longest_gaps = np.where(cut.histories.traced[track], cutoffs.gap_duration, 0.0)
    return with_sequels(with_censoring(stretches.assign(track=track), longest_gaps)), line


def _require_valid(tracks: Tracks) -> None:
    require_calibrated(tracks, "The cut-offs for events")
    if tracks.position_kind == "position beside length" and "seed_x" not in tracks.table:
        raise InputError(
            f"There is a length as well as a position in {source_of(tracks)}. Name the length "
            "with `columns={'x': 'NAME'}`, or, if the position is the tip's, name "
            "its x in the same way."
        )
