"""Preferred velocities: whether well-measured segments gather at more than one speed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.core.options import takes
from biotempo.core.results import SPEED, Result, Saved
from biotempo.core.units import Quantity
from biotempo.stats import SIGNIFICANCE
from biotempo.transport.cutoffs import MAX_RMS, MIN_DURATION
from biotempo.transport.options import VelocityOptions
from biotempo.transport.peaks import Peaks, find_peaks
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import DIRECTIONS, clearly_moves, track_index
from biotempo.transport.selection import (
    NO_PAUSE_SPEED,
    POOLED,
    adjusted_for_directions,
    by_direction,
    require_parsed,
    summary,
)
from biotempo.transport.visibility import shortest_visible_run

FEWEST_SEGMENTS = 30
# No valley can be deeper than the root of the number of tracks, and chance makes one of about 2.5.
FEWEST_TRACKS = 10
# A pause with a run too short to find at each end is fitted as one slow segment. Those, like
# pauses that noise lifts over the pause speed, would make a peak of their own.
HIDDEN_RUNS = 2
# Noise alone seldom puts a segment of a dozen points this many times its usual RMS from its line.
NOISE_MARGIN = 1.5
FEWEST_BINS, MOST_BINS = 10, 60

GROUP = ["condition", "direction"]
TEST_COLUMNS = [
    *(*GROUP, "moving", "segments", "tested", "tracks"),
    *("peaks", "p_value", "p_adjusted", "median_se", "reason"),
]
SEGMENT_COLUMNS = [*GROUP, "track", "replicate", "start", "duration", "speed", "velocity_se", "rms"]
NO_FILTER = "the filter needs the tracks' units, or `max_rms=` and `min_duration=` as bare numbers"


@dataclass(frozen=True, kw_only=True)
class VelocitySettings(VelocityOptions):
    """The options as they were used: the filter is in the tracks' units, or None if unknown."""

    min_speed: float | None
    max_rms: float | None = None
    min_duration: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class PreferredVelocities(Result):
    """The speeds of well-measured segments, and whether they have more than one peak.

    Attributes
    ----------
    tests
        One row a condition and direction: moving (segments over the pause speed), segments (that
        pass the filter), tested (those of them that cannot be misread pauses), tracks, peaks (1
        unless p_adjusted is at most 0.05; NaN if not tested), p_value, p_adjusted (for the other
        directions of the condition), median_se, and reason (why there is no test).
    peaks
        One row a peak: condition, direction, speed. A lone peak is just the highest point.
    histogram
        One row a bin of the filtered speeds: condition, direction, low, high, segments.
    segments
        Those that pass the filter: condition, direction, track, replicate, start, duration,
        speed, velocity_se, rms.
    excluded
        Tracks that do not count: track, reason.
    notes
        What to keep in mind, in plain sentences.
    parsed
        The input.
    settings
        How it was computed.
    """

    tests: Annotated[
        pd.DataFrame,
        Saved(
            "Whether the filtered speeds have more than one peak.",
            {SPEED: "median_se"},
            name="velocity_tests",
        ),
    ]
    peaks: Annotated[
        pd.DataFrame,
        Saved(
            "The speed at each peak. A lone peak is just the highest point.",
            {SPEED: "speed"},
            name="velocity_peaks",
        ),
    ]
    histogram: Annotated[
        pd.DataFrame,
        Saved(
            "The histogram of the speeds that pass the filter.",
            {SPEED: "low high"},
            name="velocity_histogram",
        ),
    ]
    segments: pd.DataFrame
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    parsed: ParsedTracks
    settings: VelocitySettings

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.parsed.unit_names

    def __repr__(self) -> str:
        shown = [*GROUP, "segments", "tracks", "peaks", "p_adjusted", "reason"]
        return summary("PreferredVelocities", self.tests[shown])


@takes(VelocityOptions)
def preferred_velocities(parsed: ParsedTracks, **options: Any) -> PreferredVelocities:
    """Filter the segments as Petrov et al. do, and test their speeds for more than one peak.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`. Its pause speed is the least speed that counts.

    Examples
    --------
    >>> import biotempo as bt
    >>> parsed = bt.parse_tracks(bt.simulate.speed_changes(20, slow=0.3, rng=0).tracks)
    >>> preferred_velocities(parsed).peaks["speed"].round(2).tolist()
    [0.3, 0.5]
    """
    require_parsed(parsed)
    asked = VelocityOptions(**options)
    used = {
        "min_speed": parsed.settings.pause_speed,
        "max_rms": _max_rms(parsed, asked.max_rms),
        "min_duration": MIN_DURATION.resolve(asked.min_duration, parsed.tracks),
    }
    settings = VelocitySettings.of(asked.values() | used)
    segments = parsed.segments.assign(speed=parsed.segments["velocity"].abs())
    if "kind" not in segments:
        segments["kind"] = ""
    rows, found, kept = [], [], []
    for condition, direction, moving in by_direction(parsed, segments, asked.pool):
        passing = _filtered(moving, settings).assign(direction=direction)
        row, peaks = _test(passing, shortest_visible_run(parsed.noise, moving).length, settings)
        rows.append({"condition": condition, "direction": direction, "moving": len(moving)} | row)
        found.append(peaks)
        kept.append(passing[SEGMENT_COLUMNS])
    tests = pd.DataFrame(rows, columns=TEST_COLUMNS)
    adjusted = adjusted_for_directions(tests)
    speeds = [_claimed(peaks, p) for peaks, p in zip(found, adjusted, strict=True)]
    tests = tests.assign(p_adjusted=adjusted, peaks=[len(each) or math.nan for each in speeds])
    passed = pd.concat(kept, ignore_index=True)
    return PreferredVelocities(
        tests=tests,
        peaks=tests[GROUP]
        .loc[tests.index.repeat([len(each) for each in speeds])]
        .assign(speed=np.concatenate(speeds))
        .reset_index(drop=True),
        histogram=_histogram(passed),
        segments=passed,
        excluded=parsed.excluded,
        notes=_notes(tests),
        parsed=parsed,
        settings=settings,
    )


def _max_rms(parsed: ParsedTracks, given: Quantity | None) -> float | None:
    """The published cut-off is for small noise. Where most segments fail it, follow the noise."""
    limit = MAX_RMS.resolve(given, parsed.tracks)
    if given is not None or "kind" not in parsed.segments:
        return limit
    moving = parsed.segments[parsed.segments["kind"].isin(DIRECTIONS)]
    usual = moving.groupby("condition")["rms"].median().max()
    return float(f"{NOISE_MARGIN * usual:.2g}") if usual > (limit or 0) else limit


def _filtered(moving: pd.DataFrame, settings: VelocitySettings) -> pd.DataFrame:
    if settings.max_rms is None or settings.min_duration is None:
        return moving.head(0)
    return moving[(moving["rms"] < settings.max_rms) & (moving["duration"] > settings.min_duration)]


def _test(
    passing: pd.DataFrame, visible_length: float, settings: VelocitySettings
) -> tuple[dict[str, object], Peaks | None]:
    tested = passing[
        clearly_moves(passing)
        & (passing["speed"] * passing["duration"] > HIDDEN_RUNS * visible_length)
    ]
    reason = _obstacle(tested, settings)
    row: dict[str, object] = {
        "segments": len(passing),
        "tested": len(tested),
        "tracks": tested["track"].nunique(),
        "median_se": tested["velocity_se"].median(),
        "reason": reason,
    }
    if reason:
        return row, None
    speeds, errors = tested["speed"].to_numpy(), tested["velocity_se"].to_numpy()
    peaks = find_peaks(speeds, errors, track_index(tested), settings.seed)
    return row | {"p_value": peaks.p_value}, peaks


def _obstacle(tested: pd.DataFrame, settings: VelocitySettings) -> str:
    if settings.min_speed is None:
        return NO_PAUSE_SPEED
    if settings.max_rms is None or settings.min_duration is None:
        return NO_FILTER
    if len(tested) < FEWEST_SEGMENTS:
        return (
            f"the test needs {FEWEST_SEGMENTS} segments that stand out from the noise and pass "
            f"the filter (`max_rms=`, `min_duration=`), not {len(tested)}"
        )
    if (tracks := tested["track"].nunique()) < FEWEST_TRACKS:
        return f"the test needs {FEWEST_TRACKS} tracks, not {tracks}"
    return ""


def _claimed(peaks: Peaks | None, p_adjusted: float) -> list[float]:
    if peaks is None:
        return []
    return list(peaks.several) if p_adjusted <= SIGNIFICANCE else [peaks.highest]


def _histogram(segments: pd.DataFrame) -> pd.DataFrame:
    """The same bins for every group, so that they can be compared."""
    columns = [*GROUP, "low", "high", "segments"]
    if segments.empty:
        return pd.DataFrame(columns=columns)
    groups = segments.groupby(GROUP, sort=False)["speed"]
    bins = int(np.clip(2 * math.sqrt(groups.size().max()), FEWEST_BINS, MOST_BINS))
    edges = np.histogram_bin_edges(segments["speed"], bins)
    rows = [
        (*group, low, high, count)
        for group, speeds in groups
        for low, high, count in zip(edges, edges[1:], np.histogram(speeds, edges)[0], strict=False)
    ]
    return pd.DataFrame(rows, columns=columns)


def _notes(tests: pd.DataFrame) -> tuple[str, ...]:
    notes = []
    if (tests["peaks"] == 1).any():
        notes.append(
            "One peak means that no second was shown. Peaks closer than about four standard "
            "errors of a speed cannot be told apart."
        )
    if ((tests["peaks"] > 1) & (tests["direction"] == POOLED)).any():
        notes.append("With no polarity, two peaks may be the two directions.")
    return tuple(notes)
