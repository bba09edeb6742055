"""The result of finding events in microtubule life histories."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

import pandas as pd

from biotempo.core.results import Result, Saved
from biotempo.data import Edits, Tracks
from biotempo.data.edits import NO_EDITS
from biotempo.microtubules.cutoffs import KINDS
from biotempo.microtubules.options import EventOptions


@dataclass(frozen=True, eq=False, repr=False)
class MicrotubuleEvents(Result):
    """Life histories cut into growth, shortening and attenuation, and the dynamics that follow.

    Lengths are in um, times in s, and rates in um/min. Growth is positive. A bare position has no
    zero, so its length counts from the track's lowest point.

    Attributes
    ----------
    events
        One row an event: track, condition, replicate, kind ("growth", "shortening", "attenuation"
        or "unclassified"), start, end, duration, start_length, end_length, change and rate (both
        signed), rate_se and start_se (for fitted events), censored (cut short by the recording),
        at_seed (a wait there), outcome, rescue_probability (of a turn from shortening) and timed
        (its rate counts, as that of a brief fall does not). The outcome is a kind of transition,
        "growth" or "attenuation"; "continues" if the next event has the same kind; "unseen" if none
        follows; and "" for an unclassified stretch.
    transitions
        One row a change into or out of shortening: track, condition, replicate, kind
        ("catastrophe", "rescue", "seed" when it shortened all the way, or "doubtful" when it may
        have), time, length and rescue_probability.
    per_microtubule, per_replicate, per_condition
        The dynamics. One row for each measure of each group: its labels, measure, value, low and
        high (a 95% interval), unit, count (of the events or transitions behind it), interval (how
        that was made) and reason (why anything is NaN).
    lifetimes
        One row a growth, with any pauses in it: track, condition, replicate, start, end, lifetime,
        start_seen (it did not begin before observation) and catastrophe (it ended in one).
    ageing
        A gamma fit to each condition's lifetimes, laid out as `per_condition`: growth_lifetime (the
        mean), ageing_shape (1 with no ageing) and ageing_step_rate. It uses growth that outlasts
        blind_time, before which a catastrophe could be missed.
    conventions
        One row a measure: measure, unit, convention.
    microtubules
        One row an analysed track: track, condition, replicate, method, points, observed (time,
        without gaps), direction (what it rests on), mirrored, doubtful (the direction is an
        assumption), seed_level (the seed's length at first; NaN if unknown), scatter (the
        median distance of its points from a fit) and reliable (that is within the cut-off, or
        the track was corrected by hand).
    points
        One row a measurement: track, piece (numbered anew after each gap), time, length.
    vertices
        The fitted or traced line, in the same columns. For "rules", the ends of the events.
    excluded
        Tracks that count toward no measure: track, reason. An unreliable one keeps its rows in the
        tables of events, transitions, points and vertices, so that it can be looked at.
    notes
        What was assumed or skipped, in plain sentences. Those from reading are in `tracks.notes`.
    tracks
        The input.
    settings
        How events were found.
    edits
        The corrections by hand that were applied.
    """

    events: Annotated[
        pd.DataFrame,
        Saved(
            "Each growth, shortening, attenuation and unclassified stretch, and how it ended.",
            {
                "s": "start end duration start_se",
                "µm": "start_length end_length change",
                "µm/min": "rate rate_se",
            },
        ),
    ]
    transitions: Annotated[
        pd.DataFrame,
        Saved("Each catastrophe, rescue and return to the seed.", {"s": "time", "µm": "length"}),
    ]
    per_microtubule: Annotated[
        pd.DataFrame, Saved("The dynamics of each microtubule, with 95% intervals and counts.")
    ]
    per_replicate: Annotated[pd.DataFrame, Saved("The same for each replicate.")]
    per_condition: Annotated[pd.DataFrame, Saved("The same for each condition.")]
    lifetimes: Annotated[
        pd.DataFrame,
        Saved("Each growth, from its start to its catastrophe.", {"s": "start end lifetime"}),
    ]
    ageing: Annotated[
        pd.DataFrame,
        Saved("A gamma fit to each condition's growth lifetimes.", {"s": "blind_time"}),
    ]
    conventions: Annotated[pd.DataFrame, Saved("How each measure is defined.")]
    microtubules: Annotated[
        pd.DataFrame,
        Saved(
            "Each microtubule's method, direction, seed and scatter about its fit.",
            {"s": "observed", "µm": "seed_level scatter"},
        ),
    ]
    points: Annotated[
        pd.DataFrame,
        Saved(
            "Each measured point, as a length that rises with growth.",
            {"s": "time", "µm": "length"},
            in_workbook=False,
        ),
    ]
    vertices: Annotated[
        pd.DataFrame,
        Saved(
            "The fitted or traced lines: the time and length of each corner.",
            {"s": "time", "µm": "length"},
        ),
    ]
    excluded: Annotated[pd.DataFrame, Saved("Each track that was left out, with the reason.")]
    notes: tuple[str, ...]
    tracks: Tracks
    settings: EventOptions
    edits: Edits = NO_EDITS

    def reliable_part(self) -> Self:
        """The same result, without the events and points of unreliable tracks."""
        unreliable = self.microtubules.loc[~self.microtubules["reliable"], "track"]
        if unreliable.empty:
            return self
        tables = {
            name: (table := getattr(self, name))[~table["track"].isin(unreliable)]
            for name in ("events", "transitions", "lifetimes", "microtubules", "points", "vertices")
        }
        return replace(self, **tables)

    def _summary_tables(self) -> dict[str, pd.DataFrame]:
        return {"per_condition": self.per_condition, **super()._summary_tables()}

    def __repr__(self) -> str:
        counts = self.events["kind"].value_counts()
        kinds = ", ".join(f"{counts.get(kind, 0):,} {kind}" for kind in KINDS)
        return (
            f"MicrotubuleEvents({len(self.microtubules):,} microtubules: {kinds}; "
            f"{len(self.excluded):,} excluded, "
            f"{self.microtubules['doubtful'].sum():,} of doubtful direction)"
        )
