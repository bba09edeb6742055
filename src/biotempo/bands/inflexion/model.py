"""Quantiles at every guide and measured point, with straight lines between them."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.bands.inflexion import geometry
from biotempo.bands.inflexion.solvers import DRAWS, Features, guide_quantiles, require_feasible
from biotempo.bands.measurements import Measurements
from biotempo.bands.options import BandOptions
from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import Progress, run_all
from biotempo.core.errors import InputError

_TAIL = np.array([0, 0.001, 0.0025, 0.005, 0.01, 0.0175])
# The levels that are kept; others are interpolated. 0 and 1 stand for the envelope.
LEVELS = np.concatenate([_TAIL, np.arange(1, 40) / 40, 1 - _TAIL[::-1]])
# Features times measured times, whose quantiles then take 1.5 GB.
MOST_VALUES = 2_500_000
# Features, or draws of their errors. Fewer would leave most of the time to NumPy's overheads.
SERIES_AT_ONCE = 400


@dataclass(frozen=True, eq=False)
class PlausiblePaths:
    """For each feature, the positions of its measured and guide points, and the quantiles there.

    Quantiles are kept as `heights` above the `chords` through the means, where single precision
    is ample. A feature with gaps has fewer knots, and its row ends in NaN.
    """

    knots: Floats
    chords: Floats
    heights: NDArray[np.float32]

    @classmethod
    def fit(
        cls,
        measurements: Measurements,
        rows: Integers,
        settings: BandOptions,
        executor: Executor,
        progress: Progress | None,
    ) -> Self:
        """Solve the features in `rows`, each on the times where it has values."""
        times = len(measurements.axis.times)
        if len(rows) * times > MOST_VALUES:
            raise InputError(
                f"{measurements.course.name} has {len(rows):,} features, and at {times:,} times "
                f"the inflexion method takes up to {MOST_VALUES // times:,}. Name some with "
                "`features=`, sum them up with `components=3`, or use `method='gp'`."
            )
        is_sampled = settings.solver == "monte_carlo"
        groups = features_of(measurements, rows, 1 if is_sampled else SERIES_AT_ONCE)
        if is_sampled:
            require_feasible(groups, settings)
        jobs = [partial(solve, group, settings) for group in groups]
        knots, chords = np.full((2, len(rows), 3 * times - 2), np.nan)
        heights = np.full((*knots.shape, len(LEVELS)), np.nan, np.float32)
        for group, solved in zip(groups, run_all(jobs, executor, progress), strict=True):
            own = np.s_[group.places, : len(solved[0])]
            knots[own], chords[own], heights[own] = solved
        return cls(knots, chords, heights)

    def quantiles(self, rows: Integers, positions: Floats, levels: Floats) -> Floats:
        """Features x positions x levels; NaN beyond a feature's own first and last value."""
        lower = np.minimum(np.searchsorted(LEVELS, levels, side="right"), len(LEVELS) - 1) - 1
        part = (levels - LEVELS[lower]) / np.diff(LEVELS)[lower]
        knots, each = self.knots[rows], np.arange(len(rows))
        last = np.count_nonzero(~np.isnan(knots), axis=1) - 1

        def at_knot(knot: Integers) -> Floats:
            heights = self.heights[rows, knot]
            height = heights[:, lower] * (1 - part) + heights[:, lower + 1] * part
            return np.asarray(self.chords[rows, knot, None] + height)

        quantiles = np.empty((len(rows), len(positions), len(levels)))
        for column, position in enumerate(positions):
            left = np.clip(np.count_nonzero(knots <= position, axis=1), 1, last) - 1
            along = (position - knots[each, left]) / (knots[each, left + 1] - knots[each, left])
            along = np.where((along >= 0) & (along <= 1), along, np.nan)[:, None]
            start = at_knot(left)
            quantiles[:, column] = start + along * (at_knot(left + 1) - start)
        return quantiles


def features_of(measurements: Measurements, rows: Integers, at_once: int) -> list[Features]:
    """The measured points of some features, in groups that are alike, of about so many series."""
    positions, names = measurements.axis.measured, measurements.course.values.index[rows]
    means, errors, freedom = (table[rows] for table in (measurements.means, *measurements.errors()))
    present = measurements.counts[rows] > 0
    has_errors = (present & (errors != 0)).any(axis=1)
    kinds = pd.DataFrame(np.column_stack([present, has_errors]))
    groups = []
    for alike in map(np.asarray, kinds.groupby(list(kinds)).indices.values()):
        size, times = max(at_once // (DRAWS if has_errors[alike[0]] else 1), 1), present[alike[0]]
        for places in np.split(alike, range(size, len(alike), size)):
            tables = (table[places][:, times] for table in (means, errors, freedom))
            groups.append(Features(places, names[places[0]], positions[times], *tables))
    return groups


def solve(features: Features, settings: BandOptions) -> tuple[Floats, Floats, NDArray[np.float32]]:
    """The fields of `PlausiblePaths`, with one row of knots for all."""
    errors = features.error_quantiles(LEVELS)
    bounds = geometry.envelope(features.positions, features.means, errors[..., -1])
    low, high = np.split(bounds, 2, axis=-1)
    inner = np.clip(guide_quantiles(features, LEVELS[1:-1], settings), low, high)
    knots, chords = (
        _in_turn(each, geometry.chords(each)) for each in (features.positions[None], features.means)
    )
    heights = np.dstack([low, inner, high]) - geometry.chords(features.means)[..., None]
    return knots[0], chords, _in_turn(errors, heights).astype(np.float32)


def _in_turn(measured: Floats, guides: Floats) -> Floats:
    """Each measured point, and then the two guides that follow it, along the second axis."""
    return np.insert(guides, np.arange(0, guides.shape[1] + 1, 2), measured, axis=1)
