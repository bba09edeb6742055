"""Run statistics for each track, condition and direction.

Every measure is a ratio of two totals. A mean length is all the distance over the number of runs
that were seen to end, which is how runs that a track cuts short count without bias.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.core.columns import with_columns
from biotempo.core.options import takes
from biotempo.core.results import FREQUENCY, LENGTH, SPEED, TIME, Result, Saved
from biotempo.states.design import TrackDesign
from biotempo.states.measures import Tally
from biotempo.states.options import Censoring
from biotempo.states.summary import Level, summarise
from biotempo.transport.measures import MEASURES, measures_of, state_tallies
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import ANY_RUN, DIFFUSIVE, PAUSE, STATES, UNORIENTED
from biotempo.transport.selection import NO_PAUSE_SPEED, require_parsed, summary
from biotempo.transport.traffic import parsed_labels
from biotempo.transport.visits import corrected_totals

COLUMNS = ["condition", "state", "measure", "value", "low", "high", "unit", "tracks", "count"]
USUAL_STATES = (ANY_RUN, PAUSE)


@dataclass(frozen=True, kw_only=True)
class StatisticsSettings(Censoring):
    """The options of `run_statistics`, and the pause speed of the parse."""

    pause_speed: float | None


@dataclass(frozen=True, eq=False, repr=False)
class RunStatistics(Result):
    """Lengths, durations, speeds, pauses, reversals and the time in each state.

    A state is "run" (in any direction), a direction, "pause" or "diffusive". Of diffusion,
    only the share of time is measured here. The measures are:

    - length, duration: the mean of one run or pause, allowing for those that a track cuts short,
      or with `censor=False` for visits too brief to see.
    - speed: distance over time in the state.
    - time_share: the share of the observed time.
    - frequency: how often the state begins, for each unit of time.
    - reversal_frequency: how often a run in this state is followed by one the other way, with or
      without a pause between, for each unit of observed time.

    Attributes
    ----------
    conditions
        One row a measure of a state: condition, state, measure, value, low and high (a 95%
        interval), unit, tracks (that show the state), count (of runs or pauses), interval (over
        replicates if there are several, or else over tracks) and reason (why a number is missing).
    replicates
        The same for each replicate.
    tracks
        One row a state of a track: track, condition, replicate, state, the measures, and their
        totals. Over the whole track: count, reversals, distance, time, observed (the track's
        duration) and spells (of any state). Over its middle, where a change can be seen: begun,
        ended, distance_at_risk, time_at_risk, and track_time_at_risk (in any state). The model's
        ends and time exceed those that were called by inferred_ends and inferred_time. The row
        counts towards its replicate and condition with a weight, which is 1 except for plus and
        minus in still tracks.
    excluded
        Tracks that do not count: track, reason.
    notes
        What to keep in mind, in plain sentences.
    settings
        How it was computed.
    """

    conditions: Annotated[
        pd.DataFrame,
        Saved(
            "Each measure of runs and pauses in each condition, with its 95% interval.",
            name="run_statistics",
        ),
    ]
    replicates: Annotated[
        pd.DataFrame, Saved("The same for each replicate.", name="replicate_statistics")
    ]
    tracks: Annotated[
        pd.DataFrame,
        Saved(
            "The same measures for each track, with the totals that they come from.",
            {
                LENGTH: "length distance distance_at_risk",
                TIME: "duration time observed track_time_at_risk time_at_risk inferred_time",
                SPEED: "speed",
                FREQUENCY: "frequency reversal_frequency",
            },
            name="track_statistics",
        ),
    ]
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    settings: StatisticsSettings
    parsed: ParsedTracks

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.parsed.unit_names

    def __repr__(self) -> str:
        shown = self.conditions[self.conditions["state"].isin([ANY_RUN, PAUSE, DIFFUSIVE])]
        return summary("RunStatistics", shown[COLUMNS])


@takes(Censoring)
def run_statistics(parsed: ParsedTracks, **options: Any) -> RunStatistics:
    """Summarise runs and pauses for each track, and for each condition with 95% intervals.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.

    Examples
    --------
    >>> import biotempo as bt
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(40, rng=0).tracks)
    >>> table = run_statistics(parsed).conditions.set_index(["state", "measure"])
    >>> print(round(table.loc[("run", "speed"), "value"], 1), table.loc[("run", "speed"), "unit"])
    0.6 um/s
    """
    require_parsed(parsed)
    censor = Censoring(**options).censor
    totals = corrected_totals(parsed, censor)
    design = TrackDesign(parsed_labels(parsed))
    states = {
        state: state_tallies(parsed, own, state, design)
        for state in STATES
        if len(own := totals[totals["state"].to_numpy() == state]) or state in USUAL_STATES
    }
    return RunStatistics(
        conditions=_summary(states, "condition"),
        replicates=_summary(states, "replicate"),
        tracks=_with_measures(totals),
        excluded=parsed.excluded,
        notes=_notes(totals, design, censor and parsed.expected is not None),
        settings=StatisticsSettings(pause_speed=parsed.settings.pause_speed, censor=censor),
        parsed=parsed,
    )


def _summary(states: dict[str, dict[str, Tally]], level: Level) -> pd.DataFrame:
    """Runs and pauses for every group, and any other state that its tracks could show."""
    keys = ["condition"] if level == "condition" else ["condition", "replicate"]
    tables = []
    for state, tallies in states.items():
        own, table = (
            tallies["time_share"].terms,
            summarise(tallies, level, "tracks", NO_PAUSE_SPEED),
        )
        showing = (own["count"] > 0).groupby([own[key] for key in keys]).sum().rename("tracks")
        table = table.join(showing, on=keys, how="left" if state in USUAL_STATES else "inner")
        tables.append(table.assign(state=state))
    table = pd.concat(tables).fillna({"tracks": 0}).astype({"tracks": int})
    table = table.take(np.argsort(table.groupby(keys, sort=False).ngroup(), kind="stable"))
    return table[[*keys, *COLUMNS[1:], "interval", "reason"]].reset_index(drop=True)


def _with_measures(totals: pd.DataFrame) -> pd.DataFrame:
    values = {}
    for name, measure in MEASURES.items():
        states = [state for state in STATES if name in measures_of(state)]
        defined = (totals[measure.bottom] > 0) & totals["state"].isin(states)
        values[name] = (totals[measure.top] / totals[measure.bottom]).where(defined)
    return with_columns(totals, **values)


def _notes(totals: pd.DataFrame, design: TrackDesign, are_expected: bool) -> tuple[str, ...]:
    notes = [
        "Means allow for runs and pauses too brief to see, as far as the model can infer them."
        if are_expected
        else "Means are of the runs that were found. Shorter ones may hide in the noise."
    ]
    if (design.replicate_counts == 1).any():
        notes.append(
            "With one replicate, intervals take the track as the unit, so they hold for that "
            "preparation only."
        )
    if totals["state"].isin(UNORIENTED).any():
        notes.append(
            "Forward is each track's own net direction, so forward runs are the longer by "
            "construction. Do not compare forward with backward."
        )
    return tuple(notes)
