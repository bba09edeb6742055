"""Quantiles at every guide and measured point, with straight lines between them."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from biotempo.bands.inflexion import geometry
from biotempo.bands.inflexion.solvers import (
    DRAWS,
    Feature,
    cells_for_a_draw,
    guide_quantiles,
    require_feasible,
)
from biotempo.bands.measurements import Measurements
from biotempo.bands.options import BandOptions
from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import Progress, run_all
from biotempo.core.errors import InputError

_TAIL = np.array([0, 0.001, 0.0025, 0.005, 0.01, 0.0175])
# The levels that are kept; others are interpolated. 0 and 1 stand for the envelope.
LEVELS = np.concatenate([_TAIL, np.arange(1, 40) / 40, 1 - _TAIL[::-1]])
# Rough costs on one core: of a feature, and of a cell at one time in one draw of the errors.
SECONDS_A_FEATURE, SECONDS_A_CELL = 5e-4, 1.1e-7
MOST_SECONDS = 30
BLOCK = 64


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
        require_quick(measurements, rows, settings)
        times = len(measurements.axis.times)
        features = features_of(measurements, rows)
        if settings.solver == "monte_carlo":
            require_feasible(features, settings)
        size = 1 if settings.solver == "monte_carlo" else BLOCK
        jobs = [
            partial(solve_block, features[start : start + size], 3 * times - 2, settings)
            for start in range(0, len(features), size)
        ]
        return cls(*map(np.concatenate, zip(*run_all(jobs, executor, progress), strict=True)))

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


def require_quick(measurements: Measurements, rows: Integers, settings: BandOptions) -> None:
    """Refuse a job that would take minutes, before any of it is done."""
    has_errors = (measurements.errors()[0][rows] > 0).any(axis=1)
    cells = np.where(has_errors, DRAWS * cells_for_a_draw(settings), settings.cells)
    times = np.count_nonzero(measurements.counts[rows], axis=1)
    seconds = np.sum(SECONDS_A_FEATURE + SECONDS_A_CELL * cells * times)
    if seconds > MOST_SECONDS:
        raise InputError(
            f"{measurements.course.name} has {len(rows):,} features, and the inflexion method is "
            f"too slow for more than {int(len(rows) * MOST_SECONDS / seconds):,} like these. Name "
            "some with `features=`, sum them up with `components=3`, or use `method='gp'`."
        )


def features_of(measurements: Measurements, rows: Integers) -> list[Feature]:
    """The measured points of some features."""
    positions, names = measurements.axis.measured, measurements.course.values.index[rows]
    columns = (table[rows] for table in (measurements.means, *measurements.errors()))
    return [
        Feature(name, positions[present], means[present], errors[present], freedom[present])
        for name, present, means, errors, freedom in zip(
            names, measurements.counts[rows] > 0, *columns, strict=True
        )
    ]


def solve_block(
    features: list[Feature], width: int, settings: BandOptions
) -> tuple[Floats, Floats, NDArray[np.float32]]:
    """The fields of `PlausiblePaths` for some features, padded to `width` knots."""
    knots, chords = np.full((2, len(features), width), np.nan)
    heights = np.full((len(features), width, len(LEVELS)), np.nan, np.float32)
    for row, feature in enumerate(features):
        count = 3 * len(feature.means) - 2
        measured, guides = np.arange(0, count, 3), np.flatnonzero(np.arange(count) % 3)
        for table, values in ((knots, feature.positions), (chords, feature.means)):
            table[row, measured], table[row, guides] = values, geometry.chords(values)
        heights[row, measured] = errors = feature.error_quantiles(LEVELS)
        low, high = geometry.envelope(feature.positions, feature.means, errors[:, -1]).T[..., None]
        inner = np.clip(guide_quantiles(feature, LEVELS[1:-1], settings), low, high)
        heights[row, guides] = np.hstack([low, inner, high]) - chords[row, guides, None]
    return knots, chords, heights
