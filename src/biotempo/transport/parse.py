"""Parse cargo tracks into segments, runs and pauses."""

from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.batches import Progress
from biotempo.core.errors import require_result
from biotempo.core.options import takes
from biotempo.data import Tracks
from biotempo.data.edits import EditsLike, as_edits
from biotempo.piecewise import Fit, fit_tracks
from biotempo.piecewise.corrections import AUTOMATIC, Corrections
from biotempo.piecewise.kinds import Repertoire
from biotempo.states.paths import fit_paths
from biotempo.states.pieces import Pieces
from biotempo.transport.calls import (
    call_states,
    expected_totals,
    given_states,
    with_diffusion,
    with_probabilities,
)
from biotempo.transport.cutoffs import PAUSE_DIFFUSION, PAUSE_SPEED
from biotempo.transport.drift import measure_drift, subtract_drift
from biotempo.transport.merge import MergeCurves, fit_by_merging
from biotempo.transport.noise_check import doubt_notes, noise_notes
from biotempo.transport.options import ParseOptions
from biotempo.transport.polarity import (
    POINT_SOURCES,
    Polarities,
    Reference,
    orientation_of,
)
from biotempo.transport.result import ParsedTracks, ParseSettings
from biotempo.transport.runs import RUNS, UNORIENTED, join_runs, label_segments, no_runs, with_rms

RUNS_SKIPPED = (
    "Runs and pauses were skipped, because telling them apart needs a speed in known units. Give "
    "the units (`length_unit='um'` "
    "`time_unit='s'`) or the scale (`pixel_size='0.1um'` "
    "`frame_interval='50ms'`), or give `pause_speed=` as a number in the file's own units."
)


@takes(ParseOptions)
def parse_tracks(
    tracks: Tracks,
    *,
    calibration: Tracks | None = None,
    polarity: Polarities | None = None,
    minus_end: Reference | None = None,
    plus_end: Reference | None = None,
    drift: Tracks | None = None,
    edits: EditsLike = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> ParsedTracks:
    """Cut cargo tracks into segments of constant velocity, and join those into runs and pauses.

    Parameters
    ----------
    tracks
        From `read_tracks`.
    calibration
        Tracks of particles that do not move, filmed in the same way. Without them, the noise is
        estimated from the tracks of each condition and frame interval.
    polarity
        +1 where the plus end lies towards larger x, -1 where it lies the other way, and NaN where
        that is unknown: one value for all, a mapping from tracks, or a table of track and
        polarity. The default is the tracks' polarity column, if they have one.
    minus_end, plus_end
        In place of `polarity`, the point at which the filaments have that end, such as the
        centrosome, in the tracks' units: one for all, or a mapping from tracks to points.
    drift
        Tracks of particles that do not move, from the same movies. Their common motion is taken
        out of the tracks of their movie, and out of `calibration` if that holds the same tracks.
    edits
        Corrections by hand: the path of a file saved from the report's viewer, or `Edits`.
    executor
        Where the work runs. The default is a thread for each core.
    progress
        Called with the number of chunks done, and their total.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.runs_and_pauses(5, noise=bt.simulate.WHITE, rng=0)
    >>> parsed = bt.parse_tracks(simulated.tracks)
    >>> sorted(set(parsed.runs["kind"]))
    ['backward', 'forward', 'pause']
    """
    asked = ParseOptions(**options)
    method, merge = asked.method, asked.merge
    for given_tracks in (tracks, *(each for each in (calibration, drift) if each is not None)):
        require_result(given_tracks, Tracks, "read_tracks")
    threshold = PAUSE_SPEED.resolve(asked.pause_speed, tracks)
    pause_diffusion = asked.pause_diffusion
    if pause_diffusion is None:
        pause_diffusion = PAUSE_DIFFUSION * tracks.has_physical_units
    orientation = orientation_of(tracks, polarity, minus_end, plus_end)

    shifts = None
    if drift is not None:
        shifts = measure_drift(drift, tracks)
        tracks = subtract_drift(tracks, shifts.table)
        if calibration is not None and calibration.table.equals(drift.table):
            calibration = subtract_drift(drift, measure_drift(drift, drift).table)

    edits = as_edits(edits)
    curves: MergeCurves | None = None

    def fitter(filmed: Tracks, corrections: Corrections) -> Fit:
        nonlocal curves
        shared: dict[str, Any] = {
            "calibration": calibration,
            "corrections": corrections,
            "executor": executor,
            "progress": progress,
        }
        if method != "merge":
            return fit_tracks(
                filmed,
                repertoire=Repertoire.CARGO,
                pause_speed=threshold or 0.0,
                pause_diffusion=pause_diffusion,
                **shared,
            )
        fit, curves = fit_by_merging(filmed, settings=merge, **shared)
        return fit

    pieces = Pieces.of(tracks, all_traced=method == "traced")
    corrections = Corrections.of(edits, tracks)
    fit = fit_paths(pieces, corrections, fitter)

    track = pd.Index(tracks.labels["track"]).get_indexer(pd.Index(fit.segments["track"]))
    edited, given = (
        corrections.corrected(len(tracks))[track],
        given_states(fit.segments, track, corrections),
    )
    states = call_states(fit.segments, threshold or 0.0, np.isin(track, list(corrections.knots)))
    states = np.where(given == AUTOMATIC, states, given)
    segments = with_probabilities(with_rms(fit.segments, fit.points), states)
    segments.loc[given != AUTOMATIC, "probability"] = np.nan
    diagnostics = with_diffusion(fit.diagnostics, segments, states)
    signs = orientation.signs(fit, states == RUNS)
    if threshold is None:
        corrections.refuse_any("states", "runs and pauses were skipped for want of units")
        segments = segments.drop(columns="probability")
        runs, expected = no_runs(segments), None
    else:
        segments = label_segments(segments, states, signs)
        runs, expected = join_runs(segments), expected_totals(fit.segments, states, signs, edited)
    settings = ParseSettings(
        method=method,
        calibrated=calibration is not None,
        pause_speed=threshold,
        pause_diffusion=pause_diffusion,
        merge=merge if method == "merge" else None,
        polarity=orientation.source,
        reference=orientation.shared_point,
        drift_corrected=drift is not None,
    )
    return ParsedTracks(
        segments=segments,
        runs=runs,
        vertices=fit.vertices,
        points=fit.points,
        noise=fit.noise,
        excluded=fit.excluded,
        notes=(
            *fit.notes,
            *pieces.tracing_notes("tracks", method == "traced"),
            *(shifts.notes if shifts else ()),
            *_run_notes(runs, settings),
            *(doubt_notes(segments) if threshold is not None else ()),
            *noise_notes(diagnostics, settings.calibrated),
        ),
        tracks=tracks,
        settings=settings,
        diagnostics=diagnostics,
        polarity=fit.diagnostics[["track"]].assign(polarity=signs),
        curves=curves,
        drift=shifts.table if shifts else None,
        edits=edits,
        expected=expected,
        models=fit.models,
    )


def _run_notes(runs: pd.DataFrame, settings: ParseSettings) -> list[str]:
    if settings.pause_speed is None:
        return [RUNS_SKIPPED]
    notes = []
    unoriented = runs["track"][runs["kind"].isin(UNORIENTED)].nunique()
    if settings.polarity is not None and unoriented:
        cause = (
            "they have no reference point, or lead neither clearly towards it nor away"
            if settings.polarity in POINT_SOURCES
            else "none was given for them, or they lead clearly neither up the x axis nor down it"
        )
        notes.append(
            f"Moving tracks with no polarity, as {cause}: {unoriented:,}. Their runs are called "
            "forward and backward."
        )
    return notes
