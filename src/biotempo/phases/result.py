"""The result of finding phases."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import pandas as pd

from biotempo.core.results import TIME, VALUE, Result, Saved, Table, units_of
from biotempo.data.course import TimeCourse
from biotempo.phases.division import COEXPRESSION
from biotempo.phases.drivers import rank_drivers
from biotempo.phases.options import PhaseOptions
from biotempo.stats import SIGNIFICANCE

Verdict = Literal["phases", "steady", "untested"]


@dataclass(frozen=True, eq=False, repr=False)
class Phases(Result):
    """A time course cut into phases, with the evidence for the cuts and the features behind them.

    Times are in the unit of `course`.

    Attributes
    ----------
    phases
        One row a phase: phase (from 1), start and end (its first and last time), times and
        samples (how many it holds), and state (A, B, ...), which phases that recur share. A course
        with no break is one phase.
    breaks
        One row a break: break (from 1), last_time and next_time (it falls between them), kind
        ("level" or "co-expression", whichever changes more clearly), abrupt (whether it was shown
        to be a step, rather than a cut in a gradual change) and support (how often it stays in
        that very gap when the course's fluctuations are drawn again; NaN for the network method).
    p_value
        Of the test against no change over time. NaN for the network method.
    evidence
        One row for each number of breaks: n_breaks, explained (the share of the variance
        among times that lies between its phases), gain and penalty (by which the method chose)
        and chosen.
    segmentations
        The coarser and finer divisions: n_breaks, phase, start, end.
    sweep
        For the network method, one row for each break at each weight of the penalty: weight,
        n_breaks, last_time, next_time, chosen. Empty otherwise.
    excluded
        Features that were left out, in reading or here: feature, reason.
    notes
        What was assumed or skipped, in plain sentences. Those from reading are in `course.notes`.
    course
        The input, without what was left out.
    settings
        How the phases were found.
    description
        The method, in words for a paper.
    """

    phases: Annotated[
        pd.DataFrame,
        Saved("Each phase and its state, from its first time to its last.", {TIME: "start end"}),
    ]
    breaks: Annotated[
        pd.DataFrame,
        Saved(
            "Each break, the times on its two sides, whether it is abrupt, and its support.",
            {TIME: "last_time next_time"},
        ),
    ]
    p_value: float
    evidence: Annotated[pd.DataFrame, Saved("How well each number of breaks describes the course.")]
    segmentations: Annotated[
        pd.DataFrame,
        Saved("The best segmentation for every number of breaks.", {TIME: "start end"}),
    ]
    sweep: Annotated[
        pd.DataFrame,
        Saved(
            "The breaks at each weight of the network method's penalty.",
            {TIME: "last_time next_time"},
        ),
    ]
    excluded: Annotated[pd.DataFrame, Saved("Features that were left out.")]
    notes: tuple[str, ...]
    course: TimeCourse
    settings: PhaseOptions
    description: str

    @property
    def verdict(self) -> Verdict:
        """Whether a change was shown ("phases"), was not ("steady"), or was "untested"."""
        if math.isnan(self.p_value):
            return "untested"
        return "phases" if self.p_value <= SIGNIFICANCE else "steady"

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """One row for each break and feature, by rank. It is computed when first asked for.

        The columns are break, rank, feature, symbol (if the source has them), difference (the later
        phase's mean less the earlier one's, on the scale of `course.values`), within_sd (pooled
        over the two phases' samples), level_score (the difference over a moderated sd, whose size
        gives the rank), p_adjusted (of `find_changes`, so for a change at any time; NaN if that
        cannot test the feature), partner_score (how far its correlations depart from those of its
        partners in the other phase; NaN if a phase has under 4 times), partner_rank (by that score)
        and row (its position in `course.values`, as names may repeat).
        """
        return rank_drivers(self.course, self.phases["times"].cumsum().to_numpy()[:-1])

    def leading_drivers(self, break_number: int) -> pd.DataFrame:
        """The `drivers` of one break, in the order of the ranking that suits its kind."""
        own = self.drivers[self.drivers["break"] == break_number]
        kinds = self.breaks.loc[self.breaks["break"] == break_number, "kind"]
        rank = "partner_rank" if (kinds == COEXPRESSION).any() else "rank"
        return own.sort_values(rank, kind="stable", ignore_index=True)

    def _tables(self, unit_names: Mapping[str, str]) -> dict[str, Table]:
        caption = "Every feature at every break, by rank. The difference is later less earlier."
        units = units_of({VALUE: "difference within_sd"}, unit_names)
        drivers = Table("drivers", caption, self.drivers, units)
        return super()._tables(unit_names) | {"drivers": drivers}

    def _summary_tables(self) -> Mapping[str, pd.DataFrame]:
        return {**super()._summary_tables(), "drivers": self.drivers}

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.course.unit_names

    def __repr__(self) -> str:
        test = "" if math.isnan(self.p_value) else f", p = {self.p_value:.3g}"
        return (
            f"Phases({self.course.time_label} {spans(self.phases)}; verdict {self.verdict}{test}; "
            f"{len(self.course.values):,} features, {len(self.excluded):,} excluded)"
        )


def spans(phases: pd.DataFrame) -> str:
    """A table of phases, as one line of text.

    Examples
    --------
    >>> spans(pd.DataFrame({"start": [0, 15], "end": [7.5, 15]}))
    '0 to 7.5 | 15'
    """
    return " | ".join(
        f"{start:.10g}" if start == end else f"{start:.10g} to {end:.10g}"
        for start, end in zip(phases["start"], phases["end"], strict=True)
    )
