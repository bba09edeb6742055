"""A time course: many features, measured in samples that were taken at known times."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError, require_result
from biotempo.core.notebook import Summarised
from biotempo.data.by_time import ByTime

AppliedTransform = Literal["none", "log2", "counts"]


def no_features_excluded() -> pd.DataFrame:
    """An empty table of features that were left out."""
    return pd.DataFrame({"feature": [], "reason": []}, dtype=object)


@dataclass(frozen=True, eq=False, repr=False)
class TimeCourse(Summarised):
    """Features measured over time, or over any other quantity. Make one with `read_time_course`.

    Attributes
    ----------
    values
        Features x samples, as floats, after the transform. A missing value is NaN, and none is
        infinite. Names are text. Feature names may repeat, so address rows by position.
    samples
        One row for each column of `values`, in the same order: sample, time, replicate, condition.
        Rows are grouped by condition and sorted by time. The time is a finite float and the rest
        is text; the condition is "all" where the source has none. Within a condition, no two
        samples share both a time and a replicate. The text columns subject and batch follow if the
        source has them.
    time_name
        What the times measure: "time", or a treatment such as "dose".
    time_unit
        Their unit, such as "min", "h", "day" or "uM"; "unknown" where the source states none.
    transform
        What reading did to the values: "none"; "counts", which is log2 of whole or estimated counts
        after scaling for library size; or "log2" of any other values, after any `scale_factors`.
    raw
        The values as the source gave them, or None if those are `values`.
    scale_factors
        What each sample's raw values were divided by, for its depth or loading; None if nothing.
    standard_errors
        Given errors of `values`, with their shape and on their scale, or None. NaN is not given.
    log_offset
        What was added to the scaled values before the log; 0 if nothing was, or no log was taken.
    transform_details
        The transform's other steps, as sentences for a methods paragraph.
    symbols
        The gene symbol of each row of `values`, where the source has them beside the features'
        names; else None. It is empty for a feature that has none.
    excluded
        Features of the source that were left out: feature, reason, and any symbol.
    sources
        The files that were read; empty for a data frame.
    notes
        What was recognised, assumed or skipped while reading, in plain sentences.
    """

    values: pd.DataFrame
    samples: pd.DataFrame
    time_name: str = "time"
    time_unit: str = "unknown"
    transform: AppliedTransform = "none"
    raw: pd.DataFrame | None = None
    scale_factors: NDArray[np.float64] | None = None
    standard_errors: pd.DataFrame | None = None
    excluded: pd.DataFrame = field(default_factory=no_features_excluded)
    sources: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    log_offset: float = 0.0
    symbols: NDArray[np.object_] | None = None
    transform_details: tuple[str, ...] = ()

    @property
    def conditions(self) -> list[str]:
        """Names of the conditions, in the source's order."""
        return list(dict.fromkeys(self.samples["condition"]))

    @property
    def times(self) -> NDArray[np.float64]:
        """The distinct times, in increasing order."""
        return np.unique(self.samples["time"].to_numpy(np.float64))

    @property
    def time_label(self) -> str:
        """A label for the time axis, such as "time (min)"."""
        has_unit = self.time_unit != "unknown"
        return f"{self.time_name} ({self.time_unit})" if has_unit else self.time_name

    @property
    def unit_names(self) -> dict[str, str]:
        """The units of its times and values, or nothing for one that is not known."""
        time = "" if self.time_unit == "unknown" else self.time_unit
        return {"time": time, "value": "" if self.transform == "none" else "log2"}

    @property
    def name(self) -> str:
        """How a message begins: the file of values, and the condition if there is just one."""
        source = self.sources[0] if self.sources else "The course"
        is_named = len(self.conditions) == 1 and self.conditions != ["all"]
        return f"{source} (condition {self.conditions[0]})" if is_named else source

    @property
    def transform_sentence(self) -> str:
        """What reading did to the values, as a methods paragraph says it."""
        if self.transform == "none":
            return "Values were used as given."
        noun, scale = (
            ("count", "library size") if self.transform == "counts" else ("value", "loading")
        )
        scaled = "" if self.scale_factors is None else f"scaled for each sample's {scale} and "
        offset = f", as log2({noun} + {self.log_offset:g})" if self.log_offset else ""
        return f"{noun.capitalize()}s were {scaled}log2-transformed{offset}."

    @property
    def before_log(self) -> pd.DataFrame | None:
        """The values before the log, or None if none was taken. `unlogged` serves both cases."""
        if self.raw is None or self.scale_factors is None:
            return self.raw
        return self.raw.div(self.scale_factors)

    @property
    def unlogged(self) -> pd.DataFrame:
        """The values before any log that reading took, divided by any `scale_factors`."""
        return self.values if (before := self.before_log) is None else before

    @property
    def by_time(self) -> ByTime:
        """Replicates, means and noise at each time, of a course with one condition."""
        self.require_one_condition("A summary by time")
        times, firsts = np.unique(self.samples["time"].to_numpy(np.float64), return_index=True)
        return ByTime(self.values.to_numpy(np.float64), times, np.append(firsts, len(self.samples)))

    def select(self, name: str) -> Self:
        """The samples of one of `conditions`, with every feature."""
        chosen = (self.samples["condition"] == str(name)).to_numpy()
        if not chosen.any():
            raise InputError(f"There is no condition {name!r}. Choose from {self._listed()}.")
        return self.with_samples(chosen)

    def with_samples(self, kept: NDArray[np.bool_]) -> Self:
        """The course with only the samples that a mask marks."""
        if kept.all():
            return self
        samples = self.samples[kept].reset_index(drop=True)
        return replace(self._cut(slice(None), kept), samples=samples)

    def require_one_condition(self, analysis: str) -> None:
        """Refuse several conditions, which `analysis` would mistake for replicates."""
        if len(conditions := self.conditions) > 1:
            raise InputError(
                f"{analysis} takes one condition at a time, and this course has "
                f"{len(conditions)}: {self._listed()}. "
                f"Choose one, such as course.select({conditions[0]!r})."
            )

    def exclude(self, unwanted: NDArray[np.bool_], reason: str) -> Self:
        """The course without the features that a mask marks, which join `excluded`."""
        if not unwanted.any():
            return self
        listed = pd.DataFrame({"feature": self.values.index[unwanted], "reason": reason})
        if self.symbols is not None:
            listed["symbol"] = self.symbols[unwanted]
        excluded = pd.concat([self.excluded, listed.astype(object)], ignore_index=True)
        return replace(self._cut(~unwanted, slice(None)), excluded=excluded)

    def without_empty_features(self) -> Self:
        """The course without features that have no value."""
        return self.exclude(np.isnan(self.values.to_numpy()).all(axis=1), "no values")

    def without_flat_features(self) -> Self:
        """The course without empty or constant features, which one condition may have alone."""
        course = self.without_empty_features()
        values = course.values.to_numpy()
        is_constant = np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1)
        return course.exclude(is_constant, "constant")

    def _cut(self, rows: NDArray[np.bool_] | slice, columns: NDArray[np.bool_] | slice) -> Self:
        def cut(table: pd.DataFrame | None) -> pd.DataFrame | None:
            return None if table is None else table.iloc[rows, columns]

        return replace(
            self,
            values=self.values.iloc[rows, columns],
            raw=cut(self.raw),
            scale_factors=None if self.scale_factors is None else self.scale_factors[columns],
            standard_errors=cut(self.standard_errors),
            symbols=None if self.symbols is None else self.symbols[rows],
        )

    def _listed(self) -> str:
        return ", ".join(map(repr, self.conditions))

    def __repr__(self) -> str:
        features, samples = self.values.shape
        times = self.times
        conditions = f", conditions {self._listed()}" if len(self.conditions) > 1 else ""
        return (
            f"TimeCourse({features:,} features, {samples:,} samples, {self.time_label} "
            f"{times[0]:g} to {times[-1]:g} in {len(times):,} points{conditions}, "
            f"transform {self.transform})"
        )


def require_course(course: TimeCourse, analysis: str) -> None:
    """Refuse anything but a course with one condition."""
    require_result(course, TimeCourse, "read_time_course")
    course.require_one_condition(analysis)
