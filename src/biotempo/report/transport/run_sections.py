"""The sections on runs and velocities. Each returns None if there is nothing to show."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from biotempo import plot
from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.plot.labels import short_name
from biotempo.plot.selection import moving_runs, states_of
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart, Section
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.estimates import with_intervals
from biotempo.report.transport.tables import page_table, run_measures
from biotempo.report.wording import number, quantity
from biotempo.transport.runs import ANY_RUN, DIFFUSIVE, UNORIENTED

MOST_CONDITIONS_DRAWN = 12


def velocities(analysis: TransportResults) -> Section:
    """The velocity of every segment, and how far and long runs go at each speed."""
    parsed = analysis.parsed
    sign = (
        "Positive is towards larger x."
        if len(parsed.tracks.axes) == 1
        else "Positive is a track's own net direction, so the sides differ by construction."
    )
    if parsed.settings.polarity:
        sign = "Plus and minus are towards that end of the filament."
    pooled = " All conditions are pooled." * (len(analysis.conditions) > 1)
    diffusive = states_of(parsed.segments) == DIFFUSIVE
    segments = int((~diffusive).sum())
    caption = (
        f"Velocities of {counted(segments, 'segment')}, each counted once however long it lasts. "
        f"{sign}{' Diffusion is left out.' * bool(diffusive.any())}{pooled}"
    )
    charts = [Chart("velocities", caption, partial(plot.velocities, parsed, diffusive=False))]
    if analysis.has_runs:
        charts += [
            Chart(
                "run-lengths",
                f"Lengths of {counted(len(moving_runs(parsed)), 'run')}, in both directions. A "
                f"censored run went at least this far.{pooled}",
                partial(plot.run_lengths, parsed),
            ),
            Chart(
                "length-against-velocity",
                "Each run's length against its speed. Length is speed times duration, so the two "
                f"rise together even if speed has no effect on when a run ends.{pooled}",
                partial(plot.length_against_velocity, parsed),
            ),
            Chart(
                "duration-against-velocity",
                "Each run's duration against its speed. Runs that are both slow and brief hide in "
                f"the noise, which empties the lower left corner.{pooled}",
                partial(plot.duration_against_velocity, parsed),
            ),
        ]
    return Section("Velocities and runs" if analysis.has_runs else "Velocities", charts=charts)


def statistics(analysis: TransportResults) -> Section | None:
    """The means of runs and pauses, with their intervals."""
    if not analysis.has_runs:
        return None
    long = run_measures(analysis)
    if len(analysis.conditions) > 1:
        long = long[~long["state"].isin(UNORIENTED)]
    long = long.assign(
        text=with_intervals(long, "value", "low", "high"),
        state=long["state"].replace({ANY_RUN: "any run"}),
    )
    keys = ["condition", "state", "tracks", "count"]
    cells = long.pivot(index=keys, columns="measure", values="text")[long["measure"].unique()]
    wide = long[keys].drop_duplicates().join(cells.fillna("–"), on=keys)
    cut = (
        "Length and duration allow for runs that a track cuts short."
        if analysis.statistics.settings.censor
        else "Length and duration allow for visits of a motor that are too brief to see."
    )
    caption = (
        f"Means, with 95% intervals. {cut} Frequency is how often a state begins. Where a number "
        "is missing, tables/run_statistics.csv says why."
    )
    table = page_table(analysis, "run_statistics", wide, caption)
    return Section(
        "Run statistics", paragraphs=[" ".join(analysis.statistics.notes)], tables=[table]
    )


def run_lengths(analysis: TransportResults) -> Section | None:
    """One exponential against two."""
    if not analysis.has_runs:
        return None
    lengths, fits = analysis.lengths, analysis.lengths.fits
    two = fits["exponentials"] == 2

    def estimate(name: str) -> "pd.Series[str]":
        return with_intervals(fits, name, f"{name}_low", f"{name}_high")

    shown = fits[["condition", "direction", "runs", "min_length"]].assign(
        mean=estimate("mean"),
        p_adjusted=fits["p_adjusted"],
        **{
            name: estimate(name).where(two, "–") if two.any() else ""
            for name in ("short_mean", "long_mean", "short_share")
        },
        reason=fits["reason"],
    )
    caption = (
        "The mean of one exponential, with its 95% interval. The mixture of two is given where "
        "its adjusted p is at most 0.05."
    )
    explanation = (
        "Runs under the min length (`min_length=`) may hide in the noise, so they are left out and "
        "the fit allows for that, taking the shorter ones to follow the same law."
    )
    charts = _for_each_condition(
        analysis,
        lengths.curves,
        "run-length-fits",
        "The share of runs that outlast each length. One exponential is a straight line.",
        partial(plot.run_length_fits, lengths),
    )
    return Section(
        "Run lengths",
        paragraphs=[" ".join([explanation, *lengths.notes]), *_undrawn(lengths.curves)],
        charts=charts,
        tables=[page_table(analysis, "run_length_fits", shown, caption)],
    )


def preferred_velocities(analysis: TransportResults) -> Section | None:
    """The speeds of well-measured segments, and their peaks."""
    if not analysis.has_runs:
        return None
    preferred = analysis.preferred
    charts = _for_each_condition(
        analysis,
        preferred.histogram,
        "velocity-peaks",
        "Speeds that pass the filter. Dotted lines mark the peaks, if there are several.",
        partial(plot.velocity_peaks, preferred),
    )
    explanation = " ".join([_filter(analysis), *preferred.notes])
    return Section(
        "Preferred velocities",
        paragraphs=[explanation, *_undrawn(preferred.histogram)],
        charts=charts,
        tables=[_peaks_table(analysis)],
    )


def _filter(analysis: TransportResults) -> str:
    settings, units = analysis.preferred.settings, analysis.units
    if settings.max_rms is None or settings.min_duration is None:
        return "Only well-measured segments count, and without units there is no default for that."
    text = (
        f"A moving segment counts if it lasts over {quantity(settings.min_duration, units.time)} "
        f"(`min_duration=`) and its points lie within {quantity(settings.max_rms, units.length)} "
        "RMS of its line (`max_rms=`)."
    )
    segments = analysis.parsed.segments
    usual = segments["rms"][segments["kind"].isin(moving_runs(analysis.parsed)["kind"])].median()
    if usual > settings.max_rms:
        text += (
            f" Here their median RMS is {quantity(usual, units.length)}, so most fail. Raise "
            "`max_rms=` above that to use them."
        )
    return text


def _peaks_table(analysis: TransportResults) -> Table:
    keys = ["condition", "direction"]
    speeds = analysis.preferred.peaks.groupby(keys)["speed"].agg(
        lambda each: ", ".join(map(number, each))
    )
    tests = analysis.preferred.tests.join(speeds.astype(object), on=keys)
    tests["speed"] = tests["speed"].where(tests["speed"].notna(), "")
    columns = [*keys, "moving", "segments", "tested", "peaks", "speed", "p_adjusted", "reason"]
    caption = (
        "Segments that move, those that pass the filter, and those tested, which cannot be "
        "misread pauses. Speed is that of each peak."
    )
    shown = tests[columns].rename(columns={"segments": "passing"})
    return page_table(analysis, "velocity_tests", shown, caption)


def _for_each_condition(
    analysis: TransportResults,
    drawn: pd.DataFrame,
    name: str,
    caption: str,
    draw: Callable[..., Axes],
) -> list[Chart]:
    conditions = drawn["condition"].unique()[:MOST_CONDITIONS_DRAWN]
    if len(analysis.conditions) == 1:
        return [Chart(name, caption, draw) for _ in conditions]
    return [
        Chart(
            f"{name}-{place:02d}-{file_name_part(condition)}",
            f"{caption} Condition: {short_name(condition)}.",
            partial(draw, condition),
        )
        for place, condition in enumerate(conditions, start=1)
    ]


def _undrawn(drawn: pd.DataFrame) -> list[str]:
    count = drawn["condition"].nunique()
    note = f"The first {MOST_CONDITIONS_DRAWN} of {count} conditions are drawn."
    return [note] if count > MOST_CONDITIONS_DRAWN else []
