"""The result of estimating bands."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Annotated, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from biotempo.bands.axis import as_numbers
from biotempo.bands.components import Components
from biotempo.bands.measurements import Measurements, rows_named
from biotempo.bands.options import REGIONS, BandOptions, region_levels
from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.results import PART, Result, Saved
from biotempo.data.course import TimeCourse

# 2 GB of quantiles.
MOST_QUANTILES = 250_000_000


class FittedBands(Protocol):
    """What either method knows about the features that have enough values."""

    def quantiles(self, rows: Integers, positions: Floats, levels: Floats) -> Floats:
        """Features x positions x levels."""


@dataclass(frozen=True, eq=False, repr=False)
class Bands(Result):
    """What may lie between the measured times, for each feature.

    Times are in the unit of `course`, and values on the scale of `course.values`: after any log.
    A band holds at each time by itself, not for the whole curve at once.

    Attributes
    ----------
    course
        The input, without any samples that have no values.
    components
        The principal components, if the bands are theirs; otherwise None.
    excluded
        Features that were left out, in reading or here: feature, reason. One with too few times
        keeps its row in the results, which holds NaN.
    notes
        What was assumed or skipped, in plain sentences.
    settings
        How the bands were estimated.
    measurements, rows, model
        The fit: the means of the features or components, which of them were asked for, and the
        method's own arrays.
    """

    course: TimeCourse
    components: Annotated[Components | None, PART]
    excluded: Annotated[pd.DataFrame, Saved("Features that were left out.")]
    notes: tuple[str, ...]
    settings: BandOptions
    measurements: Measurements
    rows: Integers
    model: FittedBands

    @property
    def features(self) -> "pd.Index[str]":
        """The names of the rows of every result."""
        return self.measurements.course.values.index[self.rows]

    @property
    def means(self) -> pd.DataFrame:
        """Features x measured times: the mean of the replicates."""
        times = pd.Index(self.course.times, name=self.course.time_name)
        return pd.DataFrame(self.measurements.means[self.rows], self.features, times)

    def quantiles(
        self, times: ArrayLike, levels: ArrayLike, *, features: str | Iterable[str] | None = None
    ) -> Floats:
        """An array of features x times x levels.

        Parameters
        ----------
        times
            Within the measured range, in any order.
        levels
            Between 0 and 1: 0.5 is the median, and 0.025 and 0.975 bound the 95% band.
        features
            Names; by default all.

        Examples
        --------
        >>> import biotempo as bt
        >>> bands = bt.estimate_bands(bt.simulate.responses(30, rng=0).course)
        >>> bands.quantiles([3, 10], [0.025, 0.5, 0.975]).shape
        (30, 2, 3)
        """
        wanted = as_numbers(levels, "levels")
        if not (inside := (wanted > 0) & (wanted < 1)).all():
            raise InputError(
                f"A quantile's level lies between 0 and 1, unlike {wanted[~inside][0]:g}. "
                "For the 95% band, give 0.025 and 0.975."
            )
        return self.at_rows(rows_named(self.features, features), times, wanted)

    def table(
        self, times: ArrayLike | None = None, *, features: str | Iterable[str] | None = None
    ) -> pd.DataFrame:
        """One row for each feature and time: feature, time, median, low_20, high_20, ... high_95.

        Parameters
        ----------
        times
            By default the measured times and the middle of each interval.
        features
            Names; by default all.
        """
        wanted = self.measurements.axis.between(2) if times is None else as_numbers(times, "times")
        names = self.features[rows_named(self.features, features)]
        quantiles = self.quantiles(wanted, [0.5, *region_levels()], features=features)
        columns = ["median", *(f"{side}_{size}" for size in REGIONS for side in ("low", "high"))]
        table = pd.DataFrame(quantiles.reshape(-1, len(columns)), columns=columns, copy=False)
        table.insert(0, "time", np.tile(wanted, len(names)))
        table.insert(0, "feature", names.repeat(len(wanted)))
        return table

    def envelope(self, times: ArrayLike, *, features: str | Iterable[str] | None = None) -> Floats:
        """Features x times x 2: the bounds of all plausible paths, under the inflexion method."""
        if self.settings.method != "inflexion":
            raise InputError("Only the published method has an envelope. Use `method='inflexion'`.")
        return self.at_rows(rows_named(self.features, features), times, np.array([0.0, 1.0]))

    def position(self, feature: str | int) -> int:
        """Where in `features` a name first stands. A position is checked, and kept."""
        if not isinstance(feature, Integral):
            position = int(rows_named(self.features, str(feature))[0])
        elif not 0 <= (position := int(feature)) < len(self.rows):
            raise InputError(f"There is no feature at position {feature}. Give its name as text.")
        if not self.measurements.usable[self.rows[position]]:
            raise InputError(f"{self.features[position]!r} has too few values for a band.")
        return position

    def at_rows(self, positions: Integers, times: ArrayLike, levels: Floats) -> Floats:
        """As `quantiles`, for positions in `features`, since names may repeat."""
        along = self.measurements.axis.positions(times)
        shape = (len(positions), len(along), len(levels))
        if np.prod(shape, dtype=np.float64) > MOST_QUANTILES:
            raise InputError(
                f"{shape[0]:,} features x {shape[1]:,} times x {shape[2]:,} levels is more than "
                f"{MOST_QUANTILES:,} quantiles. Ask for some of the times or features at once."
            )
        usable = self.measurements.usable[self.rows]
        kept = usable[positions]
        found = self.model.quantiles((np.cumsum(usable) - 1)[positions[kept]], along, levels)
        if kept.all():
            return found
        quantiles = np.full(shape, np.nan)
        quantiles[kept] = found
        return quantiles

    def _summary_tables(self) -> dict[str, pd.DataFrame]:
        first = self.features[0]
        return {
            f"table(features={first!r})": self.table(features=first),
            "means": self.means,
            "excluded": self.excluded,
        }

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.course.unit_names

    def __repr__(self) -> str:
        times, kind = self.course.times, "components" if self.components else "features"
        return (
            f"Bands({len(self.rows):,} {kind}, {self.course.time_label} {times[0]:g} to "
            f"{times[-1]:g} in {len(times)} points, {self.settings.axis} axis, "
            f"method {self.settings.method}, {len(self.excluded):,} excluded)"
        )
