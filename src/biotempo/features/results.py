"""What the tests of features find."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import pandas as pd

from biotempo.core.results import TIME, VALUE, Result, Saved
from biotempo.data.course import TimeCourse
from biotempo.features.options import DifferenceOptions, FeatureOptions, RhythmOptions


def _with_interval(name: str) -> str:
    return f"{name} {name}_low {name}_high"


@dataclass(frozen=True, eq=False, repr=False)
class FeatureTests(Result):
    """A test of every feature.

    Attributes
    ----------
    table
        One row for each condition and feature, in the course's order: feature, symbol (if the
        source has them), condition, p_value, p_adjusted (Benjamini and Hochberg's, within the
        condition), the effects, mean, missing_times (how many have no value, and so no part in the
        effects), and reason (why the p-value is NaN; otherwise empty). Effects are on the scale of
        `course.values`. _low and _high bound 95% intervals, with no bound if nothing was counted.
    notes
        What was assumed or skipped, in plain sentences. Those from reading are in `course.notes`.
    course
        The input, without any empty samples.
    settings
        How the features were tested.
    """

    table: pd.DataFrame
    notes: tuple[str, ...]
    course: TimeCourse
    settings: FeatureOptions

    @cached_property
    def significant(self) -> pd.DataFrame:
        """The rows of `table` within the false discovery rate, the most significant first."""
        found = self.table[self.table["p_adjusted"] <= self.settings.fdr]
        return found.sort_values(["p_adjusted", "p_value"])

    def leading(self) -> pd.DataFrame:
        """`significant` with each feature once, and row: its position in `course.values`."""
        rows = self.significant.index % len(self.course.values)
        return self.significant.assign(row=rows).drop_duplicates("row")

    @cached_property
    def excluded(self) -> pd.DataFrame:
        """Features that were left out in reading, or could not be tested: feature, reason."""
        untested = self.table[self.table["reason"] != ""]
        if len(self.course.conditions) > 1:
            untested = untested.assign(reason=untested["reason"] + " in " + untested["condition"])
        listed = untested[["feature", "reason"]].astype(object)
        return pd.concat([self.course.excluded, listed], ignore_index=True)

    @property
    def unit_names(self) -> Mapping[str, str]:
        """Those of the course."""
        return self.course.unit_names

    def _summary_tables(self) -> Mapping[str, pd.DataFrame]:
        return {"significant": self.significant, **super()._summary_tables()}

    def __repr__(self) -> str:
        rows = self.table.groupby("condition", sort=False)["p_adjusted"]
        counts = "; ".join(
            f"{f'{name}: ' * (name != 'all')}{(p <= self.settings.fdr).sum():,} of {p.count():,}"
            for name, p in rows
        )
        return f"{type(self).__name__}({counts} features at a {self.settings.fdr * 100:g}% FDR)"


@dataclass(frozen=True, eq=False, repr=False)
class Changes(FeatureTests):
    """Which features change over time. See `FeatureTests` for what all tests share.

    The effects in `table` are change (the largest from the first time, with its sign), change_time
    (when that is) and baseline_time (the first time at which the feature has a value).
    """

    table: Annotated[
        pd.DataFrame,
        Saved(
            "Each feature's test of change over time, and its largest change from the first time.",
            {
                VALUE: f"{_with_interval('change')} mean",
                TIME: f"{_with_interval('change_time')} baseline_time",
            },
            name="changes",
        ),
    ]


@dataclass(frozen=True, eq=False, repr=False)
class Differences(FeatureTests):
    """Which features run another course than in the control. See also `FeatureTests`.

    The p-values of `table` are of a difference in shape. Its effects are difference (the most by
    which the condition's change from the first time exceeds the control's), difference_time (when
    that is), baseline_time, and onset_time (the first time at which a significant feature has
    clearly parted from the control; NaN if no one time shows it). Apart from shape, level is the
    condition's mean over the times less the control's, with level_p_value and level_p_adjusted;
    it is NaN where gaps leave a part of either course unknown.
    """

    table: Annotated[
        pd.DataFrame,
        Saved(
            "Each feature's difference from the control: in the shape of its course, and in level.",
            {
                VALUE: f"{_with_interval('difference')} {_with_interval('level')} mean",
                TIME: f"{_with_interval('difference_time')} baseline_time onset_time",
            },
            name="differences",
        ),
    ]
    settings: DifferenceOptions


@dataclass(frozen=True, eq=False, repr=False)
class Rhythms(FeatureTests):
    """Which features cycle. See also `FeatureTests`.

    The effects in `table` are those of the fitted cosine: amplitude (half the height from trough
    to peak) and peak_time (from 0 to the period). So that it stays in order, the peak's interval
    may pass 0 or the period; it is a whole period wide if the peak could be anywhere.

    Attributes
    ----------
    period
        The period that was tested, given or found.
    periodogram
        If it was searched for: period, and evidence (the features' mean log likelihood ratio).
    """

    table: Annotated[
        pd.DataFrame,
        Saved(
            "Each feature's test of a rhythm, with its amplitude and the time of its peak.",
            {VALUE: f"{_with_interval('amplitude')} mean", TIME: _with_interval("peak_time")},
            name="rhythms",
        ),
    ]
    settings: RhythmOptions
    period: float
    periodogram: Annotated[
        pd.DataFrame | None, Saved("The evidence for each period searched.", {TIME: "period"})
    ]
