"""The settings of the published method, and the curves that it chose by."""

from dataclasses import dataclass
from typing import Annotated

import pandas as pd

from biotempo.core.results import TIME, Result, Saved
from biotempo.transport.options import MergeSettings


@dataclass(frozen=True, eq=False, repr=False)
class MergeCurves(Result):
    """Fit quality against mean segment duration, for noise alone and for each track.

    Quality is the natural log of the mean squared error along the filament, so lower is better.
    Lengths and times are in the tracks' units.

    Attributes
    ----------
    calibration
        One row a point of a calibration curve: curve (its number), condition, frame_interval,
        frames (the length of track that it serves), source ("calibration" or "simulated"), tracks
        (how many still tracks made it), duration, quality, sd (of single tracks), and the band's
        lower and upper edge.
    fits
        One row a fit of a track: track, segments, duration, quality, limit (the top of the band
        for this track) and chosen.
    choices
        One row a track: track, curve, shift (added to the curve to meet the track's own noise),
        and the segments, duration, quality and limit of its chosen fit.
    excluded
        Tracks that were left out: track, reason.
    settings
        How the choice was made.
    """

    calibration: Annotated[
        pd.DataFrame,
        Saved(
            "Each calibration curve and its band. Quality is ln mean squared error.",
            {TIME: "frame_interval duration"},
            name="calibration_curves",
        ),
    ]
    fits: pd.DataFrame
    choices: Annotated[
        pd.DataFrame,
        Saved(
            "The fit that was chosen for each track, and the curve that judged it.",
            {TIME: "duration"},
            name="merge_choices",
        ),
    ]
    excluded: pd.DataFrame
    settings: MergeSettings

    def __repr__(self) -> str:
        prior = self.settings.prior
        rule = f"a prior of {prior:g}" if prior else f"the {self.settings.band} band"
        curves = self.calibration["curve"].nunique()
        return (
            f"MergeCurves({curves:,} calibration curve{'s' * (curves != 1)}, "
            f"{len(self.choices):,} tracks, chosen by {rule})"
        )
