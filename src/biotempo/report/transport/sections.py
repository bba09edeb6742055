"""One function a section of the transport report. It returns None if there is nothing to show."""

from functools import partial

from biotempo import plot
from biotempo.plot.labels import UnitLabels, short_name
from biotempo.plot.selection import moving_runs, rows_of, states_of
from biotempo.plot.style import MEASURED_COLOUR
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart, Section
from biotempo.report.transport.tables import result_table, with_units
from biotempo.report.wording import counted, quantity
from biotempo.transport import ParsedTracks

MOST_TRACKS_DRAWN = 12


def distributions(parsed: ParsedTracks) -> Section:
    """Histograms of segment velocities and run lengths."""
    charts = [
        Chart(
            "velocities",
            f"Velocities of {counted(len(parsed.segments), 'segment')}, each counted once however "
            "long it lasts. Positive is each track's own net direction, so the two sides differ "
            "by construction: do not compare them.",
            partial(plot.velocities, parsed),
        )
    ]
    if runs := len(moving_runs(parsed)):
        caption = (
            f"Lengths of {counted(runs, 'run')}, in both directions. A censored run went at least "
            "this far. Runs too short to stand out from the noise are missing."
        )
        charts.append(Chart("run-lengths", caption, partial(plot.run_lengths, parsed)))
    return Section("Velocities and runs" if runs else "Velocities", charts=charts)


def conditions(parsed: ParsedTracks) -> Section | None:
    """Counts and medians for each condition, when there are several."""
    by_condition = parsed.segments.groupby("condition", observed=True)
    if by_condition.ngroups < 2:
        return None
    summary = by_condition.agg(tracks=("track", "nunique"), segments=("track", "size"))
    if parsed.settings.pause_speed is not None:
        runs = moving_runs(parsed).groupby("condition", observed=True)
        counts = runs.agg(runs=("track", "size"), censored_runs=("censored", "sum"))
        summary = summary.join(counts.reindex(summary.index, fill_value=0)).assign(
            median_run_speed=runs["speed"].median(), median_run_length=runs["length"].median()
        )
    caption = (
        "A description, not a test: tracks of one preparation are not independent replicates, "
        "and what can be detected depends on each condition's noise and track lengths."
    )
    table = with_units(parsed, "conditions", caption, summary.reset_index())
    return Section("Conditions", tables=[table])


def mobile_tracks(parsed: ParsedTracks) -> Section:
    """The tracks that go furthest, with their fits."""
    distance = parsed.vertices.groupby("track", observed=True)["distance"]
    spans = distance.max() - distance.min()
    drawn = spans.nlargest(MOST_TRACKS_DRAWN)
    introduction = (
        f"The {len(drawn)} most mobile of {len(spans):,} tracks, so not a typical sample. In "
        "Python, biotempo.plot.track draws any other."
        if len(drawn) < len(spans)
        else "Every track, the most mobile first."
    )
    states = set(states_of(parsed.segments))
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
    caption = (
        f"{counted(len(segments), 'segment')}, spanning "
        f"{quantity(span, UnitLabels.of(parsed.tracks).length)} of path."
    )
    if parsed.segments["condition"].nunique() > 1:
        caption += f" Condition: {short_name(segments['condition'].iloc[0])}."
    charts = [Chart(f"track-{suffix}", caption, partial(plot.track, parsed, name, key=False))]
    if "y" in parsed.tracks.axes:
        caption = "The same track in the x–y plane, starting at the open circle."
        charts.append(Chart(f"path-{suffix}", caption, partial(plot.path, parsed, name, key=False)))
    return charts


def noise(parsed: ParsedTracks) -> Section:
    """The noise model, against which every change was judged."""
    explanation = (
        "Each change of velocity was judged against this model of the noise. Localisation error "
        "is new in each frame. Tether noise is the cargo's wobble about its motor, and is "
        "forgotten over the tether time. Step sd is what the two add to each frame-to-frame step."
    )
    return Section("Noise", paragraphs=[explanation], tables=[result_table(parsed, "noise")])
