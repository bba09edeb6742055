"""The settings of the published method, and the curves that it chose by."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.notebook import Summarised

Band = Literal["wide", "narrow"]


@dataclass(frozen=True)
class MergeSettings:
    """How `method="merge"` chooses the number of segments.

    Attributes
    ----------
    band
        How near the calibration curve a fit must come. "wide" is three standard deviations of
        single still tracks. "narrow" is the paper's, one standard error of their mean; it splits
        about half of all still tracks.
    prior
        Above zero, a prior chooses in place of the curve: each further segment makes a fit
        exp(prior) times less probable. It assumes white noise, for which 10 is a fair value.

    Examples
    --------
    >>> MergeSettings(band="narrow")
    MergeSettings(band='narrow', prior=0.0)
    """

    band: Band = "wide"
    prior: float = 0.0

    def __post_init__(self) -> None:
        if self.band not in get_args(Band):
            raise InputError(f"There is no band {self.band!r}. Use {' or '.join(get_args(Band))}.")
        if not (isinstance(self.prior, Real) and 0 <= float(self.prior) < math.inf):
            raise InputError(
                f"The prior is the cost of a segment, such as 10, not {self.prior!r}. "
                "Leave it at 0 to choose by the calibration curve."
            )


@dataclass(frozen=True, eq=False, repr=False)
class MergeCurves(Summarised):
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

    calibration: pd.DataFrame
    fits: pd.DataFrame
    choices: pd.DataFrame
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
