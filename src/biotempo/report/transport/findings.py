"""The findings on cargo transport, in plain sentences."""

from biotempo.plot.labels import UnitLabels
from biotempo.plot.selection import moving_runs
from biotempo.report.wording import counted, median_with_spread, percent, quantity
from biotempo.transport import ParsedTracks

NO_RUNS = "Runs were not told from pauses: that needs the tracks' units, or a pause speed."


def findings(parsed: ParsedTracks) -> list[str]:
    """What a reader should know first."""
    has_runs = parsed.settings.pause_speed is not None
    return [
        _segments(parsed),
        *(_runs(parsed) if has_runs else [NO_RUNS]),
        *_pooling(parsed),
        *_left_out(parsed),
    ]


def _segments(parsed: ParsedTracks) -> str:
    per_track = parsed.segments.groupby("track", observed=True).size()
    return (
        f"{counted(len(per_track), 'track')} ({counted(len(parsed.points), 'point')}) gave "
        f"{counted(len(parsed.segments), 'segment')} of constant velocity. "
        f"A change of velocity was found in {counted(int((per_track > 1).sum()), 'track')}."
    )


def _runs(parsed: ParsedTracks) -> list[str]:
    units = UnitLabels.of(parsed.tracks)
    threshold = quantity(parsed.settings.pause_speed or 0, units.speed)
    runs = moving_runs(parsed)
    if runs.empty:
        return [f"No run was found: every segment is slower than the pause speed, {threshold}."]
    share = runs["duration"].sum() / parsed.runs["duration"].sum()
    sentences = [
        f"{counted(runs['track'].nunique(), 'track')} made {counted(len(runs), 'run')}, taking "
        f"up {percent(share)} of all the observed time. A run is any stretch in one direction at "
        f"{threshold} or faster; it is not proof that a motor was at work.",
        f"Over both directions, the median run speed was "
        f"{median_with_spread(runs['speed'], units.speed)}, the median length "
        f"{median_with_spread(runs['length'], units.length)} and the median duration "
        f"{median_with_spread(runs['duration'], units.time)}.",
    ]
    if censored := int(runs["censored"].sum()):
        sentences.append(
            f"The start or end of a track cut short {counted(censored, 'run')} "
            f"({percent(censored / len(runs))}). Such censored runs count here only as far as "
            "they were seen, which understates length and duration."
        )
    return sentences


def _pooling(parsed: ParsedTracks) -> list[str]:
    conditions = parsed.segments["condition"].nunique()
    return [f"These numbers pool {conditions} conditions."] if conditions > 1 else []


def _left_out(parsed: ParsedTracks) -> list[str]:
    if parsed.excluded.empty:
        return []
    tracks = counted(len(parsed.excluded), "track")
    return [f"{tracks} had to be left out; tables/excluded.csv says why."]
