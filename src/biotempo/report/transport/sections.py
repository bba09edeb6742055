"""The section that shows single tracks."""

from functools import partial

import pandas as pd

from biotempo import plot
from biotempo.core.phrases import counted
from biotempo.plot.labels import UnitLabels, short_name
from biotempo.plot.selection import moving_runs, rows_of, states_of
from biotempo.plot.style import MEASURED_COLOUR
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart, Section
from biotempo.report.wording import quantity
from biotempo.transport import ParsedTracks

# Examples for a paper. The viewer shows every track.
MOST_TRACKS_DRAWN = 2


def most_mobile(parsed: ParsedTracks) -> "pd.Series[float]":
    """The length of path that each track's fit spans, the greatest first."""
    distance = parsed.vertices.groupby("track", observed=True)["distance"]
    return (distance.max() - distance.min()).sort_values(ascending=False, kind="stable")


def mobile_tracks(parsed: ParsedTracks) -> Section:
    """The tracks that go furthest, with their fits."""
    spans = most_mobile(parsed)
    drawn = spans.head(MOST_TRACKS_DRAWN)
    introduction = (
        f"The {len(drawn)} most mobile of {len(spans):,} tracks, so not a typical sample. In "
        "Python, biotempo.plot.track draws any other."
        if len(drawn) < len(spans)
        else "Every track, the most mobile first."
    )
    states = set(states_of(parsed.segments[parsed.segments["track"].isin(drawn.index)]))
    colours = {state: colour for state, colour in plot.STATE_COLOURS.items() if state in states}
    return Section(
        "Tracks",
        paragraphs=[
            f"{introduction} Dots mark the ends of segments, at a change of speed or a bend in the "
            "path. Each figure has its own scale."
        ],
        key={"measured": MEASURED_COLOUR, **colours},
        charts=[
            chart
            for rank, (name, span) in enumerate(drawn.items(), start=1)
            for chart in _track_charts(parsed, name, rank, span)
        ],
    )


def _track_charts(parsed: ParsedTracks, name: object, rank: int, span: float) -> list[Chart]:
    suffix = f"{rank:02d}-{file_name_part(name)}"
    segments = rows_of(parsed.segments, name)
    units = UnitLabels.of(parsed.tracks)
    runs = len(rows_of(moving_runs(parsed), name))
    found = counted(runs, "run") if "kind" in segments else counted(len(segments), "segment")
    caption = f"{found}, and {quantity(span, units.length)} of path."
    if parsed.segments["condition"].nunique() > 1:
        caption += f" Condition: {short_name(segments['condition'].iloc[0])}."
    charts = [Chart(f"track-{suffix}", caption, partial(plot.track, parsed, name, key=False))]
    if "y" in parsed.tracks.axes:
        caption = "The same track in the x–y plane, starting at the open circle."
        charts.append(Chart(f"path-{suffix}", caption, partial(plot.path, parsed, name, key=False)))
    return charts
