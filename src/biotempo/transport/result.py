"""The result of parsing cargo tracks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import pandas as pd

from biotempo.core.results import DIFFUSIVITY, LENGTH, PART, SPEED, TIME, Result, Saved
from biotempo.data import Edits, Tracks
from biotempo.data.edits import NO_EDITS
from biotempo.piecewise.engine import Models
from biotempo.transport.merge import MergeCurves
from biotempo.transport.options import MergeSettings
from biotempo.transport.polarity import PolaritySource
from biotempo.transport.runs import DIRECTIONS, PAUSE


@dataclass(frozen=True)
class ParseSettings:
    """How tracks were parsed.

    Attributes
    ----------
    method
        The segmentation method.
    calibrated
        Whether the noise came from calibration tracks.
    pause_speed
        Slower segments are pauses; in the tracks' units. None when runs were skipped.
    merge
        The settings of the method "merge". None for any other.
    polarity
        What told plus from minus: the tracks' "column", the name of an argument, or None.
    reference
        The minus or plus end, if one point served every track.
    drift_corrected
        Whether drift was taken out.
    pause_diffusion
        Rests with a lower diffusion coefficient are pauses; in the tracks' units.
    """

    method: str
    calibrated: bool
    pause_speed: float | None
    merge: MergeSettings | None = None
    polarity: PolaritySource | None = None
    reference: tuple[float, ...] | None = None
    drift_corrected: bool = False
    pause_diffusion: float = 0.0


@dataclass(frozen=True, eq=False, repr=False)
class ParsedTracks(Result):
    """Cargo tracks cut into segments of constant velocity, and those joined into runs and pauses.

    Lengths and times are in the units of `tracks`. Velocities and distances are signed along the
    path: in 1-D as x is, and in 2-D and 3-D so that the track's net distance is positive.

    A direction is "plus" or "minus" on a track whose polarity is known. On any other it is
    "forward" or "backward", where forward is the track's own net direction, whatever its sign.

    Attributes
    ----------
    segments
        One row a segment: track, condition, replicate, start, end, duration, velocity,
        velocity_se, displacement (signed), start_se (of the time of the change; NaN at a track's
        start), points, piece (numbered anew after each gap, and for each clicked line), rms (of
        the points about the line, along the path), kind (a direction, "pause" or "diffusive") and
        probability (of that state, on average over the segment; NaN where no model chose it),
        both absent when runs were skipped, and for diffusive segments diffusion_coefficient and
        diffusion_coefficient_se.
    runs
        One row a run, a pause or a spell of diffusion: track, condition, replicate, kind, start,
        end, duration, length, speed, cut_start and cut_end (that end touches its track's end, or a
        long gap), and censored (either). Empty when runs were skipped.
    vertices
        The fitted path, one row for each end of a segment: track, time, x[, y, z], distance
        (signed, along the path from its start) and piece.
    points
        One row a parsed point: track, time, x[, y, z], distance (the measurement, along the
        path), fitted_distance and piece.
    noise
        One row a group of tracks that shares a noise model: condition, frame_interval, tracks,
        source ("calibration" or "tracks"), localisation_sd, tether_sd, tether_time and step_sd.
    excluded
        Tracks that were left out: track, reason.
    notes
        What was assumed or skipped, in plain sentences. Those from reading are in `tracks.notes`.
    tracks
        The input, less its drift if that was corrected.
    settings
        How it was parsed.
    diagnostics
        One row a parsed track: track, condition, replicate, noise_ratio (its noise over that of
        its group's model), outlier_share, residual_correlation (from one frame to the next),
        diffusive (it never runs, and mostly diffuses), and its mean diffusion_coefficient and
        diffusion_coefficient_se while it diffuses.
    polarity
        One row a parsed track: track, and polarity (the sign of a velocity towards the plus end;
        NaN if unknown).
    curves
        The calibration curves of the method "merge". None for any other.
    drift
        What was subtracted: condition, replicate, movie, time, x[, y, z]. None if nothing was.
    edits
        The corrections by hand that were applied.
    expected
        One row a kind of a track: track, kind, time, distance, begun and ended. These are the
        model's expected totals, which include events too brief to call. Tracks that were traced or
        edited have no rows. None for the method "merge", and when runs were skipped.
    models
        What the engine learned for each row of `noise`, which `detection_limits` uses again.
    """

    segments: Annotated[
        pd.DataFrame,
        Saved(
            "Each stretch of constant velocity, with its standard error.",
            {
                TIME: "start end duration start_se",
                SPEED: "velocity velocity_se",
                LENGTH: "displacement rms",
                DIFFUSIVITY: "diffusion_coefficient diffusion_coefficient_se",
            },
        ),
    ]
    runs: Annotated[
        pd.DataFrame,
        Saved(
            "Each run and pause. It is censored if a track's start, end or gap cuts it short.",
            {TIME: "start end duration", LENGTH: "length", SPEED: "speed"},
        ),
    ]
    vertices: Annotated[
        pd.DataFrame,
        Saved(
            "The fitted paths: the time and position of each end of a segment.",
            {TIME: "time", LENGTH: "x y z distance"},
        ),
    ]
    points: Annotated[
        pd.DataFrame,
        Saved(
            "Each measured point, with its measured and fitted distance along the path.",
            {TIME: "time", LENGTH: "x y z distance fitted_distance"},
            in_workbook=False,
        ),
    ]
    noise: Annotated[
        pd.DataFrame,
        Saved(
            "The noise model of each group of tracks.",
            {
                TIME: "frame_interval tether_time",
                LENGTH: "localisation_sd tether_sd step_sd",
                DIFFUSIVITY: "wander_coefficient",
            },
        ),
    ]
    excluded: Annotated[pd.DataFrame, Saved("Each track that was left out, with the reason.")]
    notes: tuple[str, ...]
    tracks: Tracks
    settings: ParseSettings
    diagnostics: Annotated[
        pd.DataFrame,
        Saved(
            "Each track's noise check, and its diffusion coefficient if it has one.",
            {DIFFUSIVITY: "diffusion_coefficient diffusion_coefficient_se"},
        ),
    ] = field(default_factory=lambda: pd.DataFrame({"track": [], "diffusive": []}))
    polarity: Annotated[
        pd.DataFrame,
        Saved("The sign of a velocity towards the plus end, for each track; empty if unknown."),
    ] = field(default_factory=lambda: pd.DataFrame({"track": [], "polarity": []}))
    curves: Annotated[MergeCurves | None, PART] = None
    drift: Annotated[
        pd.DataFrame | None,
        Saved("The drift that was subtracted from each movie.", {TIME: "time", LENGTH: "x y z"}),
    ] = None
    edits: Edits = NO_EDITS
    expected: Annotated[
        pd.DataFrame | None,
        Saved(
            "The model's expected totals for each track, with events too brief to call.",
            {TIME: "time", LENGTH: "distance"},
            name="expected_totals",
        ),
    ] = None
    models: Models = field(default_factory=dict)

    @property
    def diffusive_tracks(self) -> list[object]:
        """The names of the tracks that never run, and mostly diffuse."""
        return self.diagnostics["track"][self.diagnostics["diffusive"].astype(bool)].tolist()

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.tracks.unit_names

    def __repr__(self) -> str:
        counts = {
            "track": self.segments["track"].nunique(),
            "segment": len(self.segments),
            "run": self.runs["kind"].isin(DIRECTIONS).sum(),
            "pause": (self.runs["kind"] == PAUSE).sum(),
        }
        parts = [f"{count:,} {noun}{'s' * int(count != 1)}" for noun, count in counts.items()]
        if self.settings.pause_speed is None:
            parts[2:] = ["runs skipped"]
        others = {"diffusive": len(self.diffusive_tracks), "left out": len(self.excluded)}
        parts += [f"{count:,} {what}" for what, count in others.items() if count]
        units = f"{self.tracks.length_unit} and {self.tracks.time_unit}"
        return f"ParsedTracks({', '.join(parts)}; by {self.settings.method}, in {units})"
