"""Withhold measured times, and count how often the bands hold them."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from biotempo.bands.estimate import fit_bands
from biotempo.bands.measurements import FEWEST_TIMES, Measurements
from biotempo.bands.options import REGIONS, BandOptions, CoverageOptions, region_levels
from biotempo.bands.result import Bands
from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError, require_result
from biotempo.core.options import takes
from biotempo.core.results import TIME, Result, Saved
from biotempo.data.by_time import ROUNDING
from biotempo.data.course import TimeCourse
from biotempo.stats.intervals import share_interval

COLUMNS = [f"covered_{region}" for region in REGIONS]


@dataclass(frozen=True, eq=False, repr=False)
class Coverage(Result):
    """How often bands held measurements that were withheld from them.

    Attributes
    ----------
    coverage
        One row a band: band (20, 75 or 95, in percent), covered (the share of withheld means
        within it), low and high (a 95% interval, which takes each withheld time as one
        independent unit; NaN if all or none were held, or only one time) and points.
    by_time, by_feature
        One row for each withheld time, or feature: points, covered_20, covered_75, covered_95.
    excluded
        Features that were not scored: feature, reason.
    course, settings
        Those of the bands.
    """

    coverage: Annotated[
        pd.DataFrame, Saved("The share of withheld means within each band, with its 95% interval.")
    ]
    by_time: Annotated[pd.DataFrame, Saved("The coverage at each withheld time.", {TIME: "time"})]
    by_feature: Annotated[pd.DataFrame, Saved("The coverage of each feature.")]
    excluded: pd.DataFrame
    course: TimeCourse
    settings: BandOptions

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.course.unit_names

    def __repr__(self) -> str:
        pairs = zip(self.coverage["band"], self.coverage["covered"], strict=True)
        held = ", ".join(f"{band}% band {share:.0%}" for band, share in pairs)
        return f"Coverage({held}; {self.coverage['points'].iloc[0]:,} withheld points)"


@takes(CoverageOptions)
def validate_bands(
    bands: Bands,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Coverage:
    """Estimate the bands again without some times, and see how often they hold those times' means.

    Everything is learnt anew without the withheld samples, principal components included.

    Parameters
    ----------
    bands
        From `estimate_bands`, with at least 4 times.
    executor, progress
        As for `estimate_bands`.

    Examples
    --------
    >>> import biotempo as bt
    >>> bands = bt.estimate_bands(bt.simulate.responses(30, rng=0).course)
    >>> validate_bands(bands).coverage[["band", "points"]]
       band  points
    0    20     180
    1    75     180
    2    95     180
    """
    require_result(bands, Bands, "estimate_bands")
    times = bands.course.times
    held = np.full((len(bands.rows), len(times), len(REGIONS)), np.nan)
    for withheld in folds(bands, CoverageOptions(**options).withhold):
        scores = score_fold(bands, withheld, executor, progress)
        held[: len(scores), withheld] = scores
    # A constant feature lies within any band, which would flatter them all.
    varies = bands.measurements.varies[bands.rows]
    held[~varies] = np.nan
    points, hits = ~np.isnan(held[..., 0]), np.nan_to_num(held)
    if not points.any():
        raise InputError(
            f"{bands.course.name} has no withheld value to score: its features are "
            "constant, or have too few values."
        )

    at_time = points.sum(axis=0).astype(np.float64)
    shares = [share_interval(part, at_time) for part in hits.sum(axis=0).T]
    coverage = pd.DataFrame(shares, columns=["covered", "low", "high"])
    coverage.insert(0, "band", REGIONS)
    unscored = ~points.any(axis=1) & bands.measurements.usable[bands.rows]
    reasons = np.where(varies[unscored], "too few values to withhold any", "constant")
    listed = pd.DataFrame({"feature": bands.features[unscored], "reason": reasons})
    return Coverage(
        coverage=coverage.assign(points=int(points.sum())),
        by_time=_tally(pd.Index(times, name="time"), hits.sum(axis=0), points.sum(axis=0)),
        by_feature=_tally(bands.features.rename("feature"), hits.sum(axis=1), points.sum(axis=1)),
        excluded=pd.concat([bands.excluded, listed.astype(object)], ignore_index=True),
        course=bands.course,
        settings=bands.settings,
    )


def folds(bands: Bands, withhold: ArrayLike | None) -> list[Integers]:
    """Positions of the times to withhold together."""
    axis, count = bands.measurements.axis, len(bands.course.times)
    if withhold is None:
        chosen = [np.arange(first, count - 1, 2) for first in (1, 2)]
    else:
        wanted = axis.positions(withhold)
        matches = np.isclose(wanted[:, None], axis.measured[1:-1], rtol=0, atol=1e-9)
        if not (len(wanted) and matches.any(axis=1).all()):
            inner = ", ".join(f"{time:g}" for time in axis.times[1:-1])
            raise InputError(f"Give `withhold=` some of the inner measured {axis.name}s: {inner}.")
        chosen = [1 + np.flatnonzero(matches.any(axis=0))]
    if count - len(chosen[0]) < FEWEST_TIMES:
        raise InputError(
            f"{bands.course.name} has {count} {axis.name}s, and withholding "
            f"{len(chosen[0])} leaves fewer than the {FEWEST_TIMES} that bands need."
        )
    return chosen


def score_fold(
    bands: Bands, withheld: Integers, executor: Executor | None, progress: Progress | None
) -> Floats:
    """Features x withheld times x regions: 1 within the band, 0 outside, NaN with no value."""
    course, settings, times = bands.course, bands.settings, bands.course.times[withheld]
    if bands.components is not None:
        # A feature whose only gaps are withheld would join in, and leave those samples no score.
        is_unused = ~np.isin(np.arange(len(course.values)), bands.components.rows)
        course, settings = course.exclude(is_unused, "unused"), replace(settings, features=None)
    kept = course.with_samples(~course.samples["time"].isin(times).to_numpy())
    refit = fit_bands(kept, settings, executor, progress)
    measurements = bands.measurements
    if refit.components is not None:
        measurements = Measurements(refit.components.project(course), measurements.axis)
    means = measurements.means[refit.rows][:, withheld, None]
    edges = refit.quantiles(times, region_levels())
    low, high, slack = edges[..., ::2], edges[..., 1::2], ROUNDING * abs(means)
    within = (low - slack <= means) & (means <= high + slack)
    return np.where(np.isnan(means + low), np.nan, within)[: len(bands.rows)]


def _tally(
    labels: "pd.Index[str] | pd.Index[float]", hits: Floats, points: Integers
) -> pd.DataFrame:
    scored = points > 0
    table = pd.DataFrame(hits[scored] / points[scored, None], labels[scored], COLUMNS)
    table.insert(0, "points", points[scored])
    return table.reset_index()
