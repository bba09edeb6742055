"""Run statistics for each track, condition and direction.

Every measure is a ratio of two totals. A mean length is all the distance over the number of runs
that were seen to end, which is how runs that a track cuts short count without bias. A change in a
track's first or last moments would be missed, so changes are counted over the watched time between.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.options import takes
from biotempo.core.results import FREQUENCY, LENGTH, SPEED, TIME, Result, Saved
from biotempo.data.tracks import LABELS
from biotempo.states.options import Censoring
from biotempo.stats import (
    Estimate,
    rate_interval,
    ratio_interval,
    share_interval,
    spacing_interval,
)
from biotempo.transport.gaps import between_gaps
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import (
    DIFFUSIVE,
    DIRECTIONS,
    ORIENTED,
    PAUSE,
    UNORIENTED,
    join_states,
    starts_track,
    stretch_index,
)
from biotempo.transport.selection import NO_PAUSE_SPEED, diffusion_notes, require_parsed, summary
from biotempo.transport.visibility import shortest_visible_run

ANY_RUN = "run"
STATES = (ANY_RUN, *DIRECTIONS, PAUSE, DIFFUSIVE)
COLUMNS = ["condition", "state", "measure", "value", "low", "high", "unit", "tracks", "count"]


class Measure(NamedTuple):
    """One total over another."""

    numerator: str
    denominator: str
    interval: Callable[[Floats, Floats], Estimate]
    unit: str
    of_pauses: bool

    def describes(self, state: str) -> bool:
        """Whether the measure means anything for a state. Diffusion has only a share of time."""
        if state == DIFFUSIVE:
            return self.interval is share_interval
        return state != PAUSE or self.of_pauses


MEASURES = {
    "length": Measure("watched_distance", "ended", spacing_interval, "{length}", False),
    "duration": Measure("watched_time", "ended", spacing_interval, "{time}", True),
    "speed": Measure("distance", "time", ratio_interval, "{length}/{time}", False),
    "time_share": Measure("time", "observed", share_interval, "", True),
    "frequency": Measure("begun", "watched", rate_interval, "1/{time}", True),
    "reversal_frequency": Measure("reversals", "observed", rate_interval, "1/{time}", False),
}


@dataclass(frozen=True)
class StatisticsSettings:
    """The pause speed of the parse, and the argument of `run_statistics`."""

    pause_speed: float | None
    censor: bool


@dataclass(frozen=True, eq=False, repr=False)
class RunStatistics(Result):
    """Lengths, durations, speeds, pauses, reversals and the time in each state.

    A state is "run" (in any direction), a direction, "pause" or "diffusive". The observed time
    includes that of diffusive tracks, which is all that is measured of them. The measures are:

    - length, duration: the mean of one run or pause, allowing for those that a track cuts short.
    - speed: distance over time in the state.
    - time_share: the share of the observed time.
    - frequency: how often the state begins, for each unit of time.
    - reversal_frequency: how often a run in this state is followed by one the other way, with or
      without a pause between, for each unit of observed time.

    Attributes
    ----------
    conditions
        One row a measure of a state: condition, state, measure, value, low and high (a 95%
        interval whose unit is the track), unit, tracks (that show the state), count (of runs or
        pauses), and reason (why a number is missing).
    tracks
        One row a state of a track: track, condition, replicate, state, the measures, and their
        totals. Over the whole track: count, reversals, distance, time, and observed (the track's
        duration). Over its middle, where a change can be seen: begun, ended, watched_distance,
        watched_time, and watched (the middle's duration).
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
    tracks: Annotated[
        pd.DataFrame,
        Saved(
            "The same measures for each track, with the totals that they come from.",
            {
                LENGTH: "length distance watched_distance",
                TIME: "duration time observed watched watched_time",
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
    totals = _totals(parsed, censor)
    rows = [
        row
        for condition in parsed.segments["condition"].unique()
        for row in _condition_rows(parsed, condition, totals[totals["condition"] == condition])
    ]
    return RunStatistics(
        conditions=pd.DataFrame(rows, columns=[*COLUMNS, "reason"]),
        tracks=_with_measures(totals),
        excluded=parsed.excluded,
        notes=diffusion_notes(parsed) + _notes(totals),
        settings=StatisticsSettings(parsed.settings.pause_speed, censor),
        parsed=parsed,
    )


def _totals(parsed: ParsedTracks, censor: bool) -> pd.DataFrame:
    """A row for each state that each track could show, including those that it never did."""
    runs = _spells(parsed)
    labels = parsed.segments.loc[starts_track(parsed.segments), list(LABELS)]
    labels = labels[labels["track"].isin(runs["track"])]
    track = pd.Index(labels["track"]).get_indexer(pd.Index(runs["track"]))
    kinds = runs["kind"].to_numpy(dtype=str)
    opens, closes = _watch(runs, parsed.noise, censor)
    start, end = runs["start"].to_numpy(), runs["end"].to_numpy()
    watched_time = np.clip(end, opens, closes) - np.clip(start, opens, closes)
    amounts = {
        "count": np.ones(len(runs), dtype=bool),
        "reversals": _reverses(kinds, stretch_index(runs)),
        "distance": runs["length"].to_numpy(),
        "time": runs["duration"].to_numpy(),
        "begun": (opens < start) & (start < closes),
        "ended": (opens < end) & (end < closes),
        "watched_distance": watched_time * runs["speed"].to_numpy(),
        "watched_time": watched_time,
    }
    spans = {"observed": amounts["time"], "watched": watched_time}
    spans = {name: np.bincount(track, times) for name, times in spans.items()}
    oriented = labels["track"].isin(parsed.polarity.dropna()["track"]).to_numpy()
    possible = dict.fromkeys(ORIENTED, oriented) | dict.fromkeys(UNORIENTED, ~oriented)
    possible[DIFFUSIVE] = np.full(len(labels), DIFFUSIVE in kinds)
    tables = []
    for state in STATES:
        within = np.isin(kinds, DIRECTIONS) if state == ANY_RUN else kinds == state
        sums = {name: np.bincount(track, amount * within) for name, amount in amounts.items()}
        table = labels.assign(state=state, **sums, **spans)
        tables.append(table[possible[state]] if state in possible else table)
    counts = dict.fromkeys(["count", "begun", "ended", "reversals"], int)
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True).astype(counts)


def _spells(parsed: ParsedTracks) -> pd.DataFrame:
    """The runs and pauses, and then the stretches of diffusion: together, all the observed time."""
    if not parsed.diffusive_tracks or parsed.settings.pause_speed is None:
        return parsed.runs
    filmed = between_gaps(parsed.segments, parsed.points, parsed.tracks)
    diffusion = join_states(filmed[filmed["kind"] == DIFFUSIVE])
    return pd.concat([parsed.runs, diffusion], ignore_index=True)


def _watch(runs: pd.DataFrame, noise: pd.DataFrame, censor: bool) -> tuple[Floats, Floats]:
    """For each run, the times between which a change in its stretch of track would be seen."""
    if not censor:
        return np.full(len(runs), -np.inf), np.full(len(runs), np.inf)
    blind = np.zeros(len(runs))
    for condition, moving in runs[runs["kind"].isin(DIRECTIONS)].groupby("condition"):
        blind[runs["condition"] == condition] = shortest_visible_run(noise, moving).duration
    stretch = stretch_index(runs)
    opens = runs["start"][runs["cut_start"]].to_numpy()[stretch] + blind
    closes = runs["end"][runs["cut_end"]].to_numpy()[stretch] - blind
    return opens, np.maximum(opens, closes)


def _reverses(kinds: NDArray[np.str_], stretch: Integers) -> Flags:
    """Which runs are followed, in their stretch of track, by a run the other way."""
    moving = np.flatnonzero(np.isin(kinds, DIRECTIONS))
    this, following = moving[:-1], moving[1:]
    reverses = np.zeros(len(kinds), dtype=bool)
    reverses[this] = (stretch[this] == stretch[following]) & (kinds[this] != kinds[following])
    return reverses


def _with_measures(totals: pd.DataFrame) -> pd.DataFrame:
    def ratio(measure: Measure) -> "pd.Series[float]":
        states = list(filter(measure.describes, STATES))
        defined = (totals[measure.denominator] > 0) & totals["state"].isin(states)
        return (totals[measure.numerator] / totals[measure.denominator]).where(defined)

    return totals.assign(**{name: ratio(measure) for name, measure in MEASURES.items()})


def _condition_rows(
    parsed: ParsedTracks, condition: str, totals: pd.DataFrame
) -> list[tuple[object, ...]]:
    units = {"length": parsed.tracks.length_unit, "time": parsed.tracks.time_unit}
    rows: list[tuple[object, ...]] = []
    for state in STATES:
        own = totals[totals["state"] == state]
        if own.empty and state not in (ANY_RUN, PAUSE):
            continue
        sample = int(np.count_nonzero(own["count"])), int(own["count"].sum())
        for name, measure in MEASURES.items():
            if measure.describes(state):
                estimate = measure.interval(
                    own[measure.numerator].to_numpy(float), own[measure.denominator].to_numpy(float)
                )
                reason = _reason(estimate, own)
                unit = measure.unit.format(**units)
                rows.append((condition, state, name, *estimate, unit, *sample, reason))
    return rows


def _reason(estimate: Estimate, totals: pd.DataFrame) -> str:
    if not np.isnan(estimate).any():
        return ""
    if totals.empty:
        return NO_PAUSE_SPEED
    if not totals["count"].any():
        return "the state never occurs"
    if np.isnan(estimate.value):
        return "none was seen to end"
    if np.count_nonzero(totals["count"]) < 2:
        return "an interval needs two tracks"
    return "the tracks do not vary"


def _notes(totals: pd.DataFrame) -> tuple[str, ...]:
    notes = [
        "Intervals take the track as the unit, so they hold for these preparations only.",
        "Means are of the runs that were found. Shorter ones hide in the noise, and are allowed "
        "for only in the fit of run lengths.",
    ]
    if totals["state"].isin(UNORIENTED).any():
        notes.append(
            "Forward is each track's own net direction, so forward runs are the longer by "
            "construction. Do not compare forward with backward."
        )
    return tuple(notes)
