"""The result of finding phases."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

import pandas as pd

from biotempo.core.results import TIME, VALUE, Result, Saved
from biotempo.data.course import TimeCourse
from biotempo.phases.options import PhaseOptions

Verdict = Literal["phases", "smooth", "irregular", "steady", "undecided", "untested"]

SIGNIFICANCE = 0.05
# The tables in which a candidate differs from its result.
DIVISION = ("phases", "breaks", "drivers")


@dataclass(frozen=True, eq=False, repr=False)
class Phases(Result):
    """A time course cut into phases, with the evidence for the cuts and the features behind them.

    Times are in the unit of `course`.

    Attributes
    ----------
    phases
        One row a phase: phase (from 1), start and end (its first and last time), times and
        samples (how many it holds). A course with no break is one phase.
    breaks
        One row a break: break (from 1), last_time and next_time (it falls between them), kind
        ("level" or "co-expression", whichever changes more clearly) and support: the share of
        resamples of the features that put a break there. Support says whether the features agree
        on the place, not whether the break is real. It is NaN for the network method, and with
        fewer than 10 features.
    p_value
        Of the test of the whole course against no break. NaN for the network method.
    verdict
        What the test found, whether or not `n_breaks` was given: "phases"; "undecided" (no
        break was shown, and none is ruled out); "untested" (the network method); or, with
        replicates, "smooth" (gradual change), "irregular" (times differ, but neither in steps nor
        smoothly) or "steady" (no change beyond noise).
    evidence
        One row for each number of breaks: n_breaks, gain (of the best segmentation over no
        break), penalty (what the gain has to beat; NaN if that number is too large to judge) and
        chosen.
    segmentations
        The best segmentation for every number of breaks: n_breaks, phase, start, end.
    drivers
        One row for each break and feature, by rank: break, rank, feature, difference (the later
        phase's mean less the earlier one's, on the scale of `course.values`), within_sd (pooled
        over the two phases' samples), level_score (signed), partner_score (root mean square
        change in the feature's correlations; NaN if a phase has under 4 times) and row (its
        position in `course.values`, as names may repeat). The rank follows the score of the
        break's kind. The scores order the features; they are not tests.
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
    candidate
        If the verdict is "undecided" and `n_breaks` was not given: the best division, as a result
        of its own with breaks and drivers. These phases are a hypothesis. Otherwise None.
    """

    phases: Annotated[
        pd.DataFrame, Saved("Each phase, from its first time to its last.", {TIME: "start end"})
    ]
    breaks: Annotated[
        pd.DataFrame,
        Saved(
            "Each break, the times on its two sides, and how well the features agree on it.",
            {TIME: "last_time next_time"},
        ),
    ]
    p_value: float
    verdict: Verdict
    evidence: Annotated[pd.DataFrame, Saved("The gain and the penalty of each number of breaks.")]
    segmentations: Annotated[
        pd.DataFrame,
        Saved("The best segmentation for every number of breaks.", {TIME: "start end"}),
    ]
    drivers: Annotated[
        pd.DataFrame,
        Saved(
            "Every feature at every break, by rank. The difference is later less earlier.",
            {VALUE: "difference within_sd"},
        ),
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
    candidate: "Phases | None" = None

    @property
    def is_candidate(self) -> bool:
        """Whether this is the `candidate` of another result."""
        is_unproven = self.verdict == "undecided" and self.settings.n_breaks is None
        return is_unproven and not self.breaks.empty

    def _summary_tables(self) -> Mapping[str, pd.DataFrame]:
        tables = dict(super()._summary_tables())
        if self.candidate is not None:
            tables |= {f"candidate.{name}": getattr(self.candidate, name) for name in DIVISION}
        return tables

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.course.unit_names

    def __repr__(self) -> str:
        test = "" if math.isnan(self.p_value) else f", p = {self.p_value:.3g}"
        offer = "" if self.candidate is None else f"; candidate {spans(self.candidate.phases)}"
        return (
            f"Phases({'candidate ' * self.is_candidate}{self.course.time_label} "
            f"{spans(self.phases)}; verdict {self.verdict}{test}{offer}; "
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
