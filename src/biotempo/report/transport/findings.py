"""The findings on cargo transport, in plain sentences."""

import math
from collections.abc import Iterable, Mapping

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.plot.labels import short_name
from biotempo.plot.selection import moving_runs
from biotempo.report.transport import motility
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.estimates import MOST_NAMED, Row, across, span, stated
from biotempo.report.transport.tables import run_measures
from biotempo.report.wording import number, quantity
from biotempo.transport.noise_check import noise_notes
from biotempo.transport.runs import ANY_RUN, ORIENTED, PAUSE
from biotempo.transport.selection import POOLED

WAYS = {"plus": "anterograde", "minus": "retrograde"}


def findings(analysis: TransportResults) -> list[str]:
    """What was found beyond the answer."""
    parsed = analysis.parsed
    sentences = []
    if analysis.has_runs:
        details = _one_condition if len(analysis.conditions) == 1 else _several_conditions
        sentences += details(analysis)
    sentences += [*motility.spreading(analysis), _runs(analysis)]
    if analysis.was_fitted:
        sentences += [_limits(analysis)]
    sentences += noise_notes(parsed.diagnostics, parsed.settings.calibrated)
    sentences = list(filter(None, sentences))
    if len(parsed.excluded):
        tracks = counted(len(parsed.excluded), "track")
        sentences.append(f"{tracks} had to be left out; tables/excluded.csv says why.")
    return sentences


def _runs(analysis: TransportResults) -> str:
    parsed = analysis.parsed
    if parsed.settings.pause_speed is None:
        return f"The tracks gave {counted(len(parsed.segments), 'segment')}."
    threshold = quantity(parsed.settings.pause_speed, analysis.units.speed)
    runs = moving_runs(parsed)
    if runs.empty:
        return f"No run was found at the pause speed, {threshold}, or faster."
    return (
        f"{counted(runs['track'].nunique(), 'track')} made {counted(len(runs), 'run')}. A run is "
        f"any stretch in one direction at {threshold} or faster; it is not proof of a motor."
    )


def _one_condition(analysis: TransportResults) -> list[str]:
    table = run_measures(analysis)
    states = {
        state: {row["measure"]: row for row in rows.to_dict("records")}
        for state, rows in table[table["count"] > 0].groupby("state")
    }
    sentences = [_means(state, states[state]) for state in ORIENTED if state in states]
    others = f"Reversals came at a rate of {stated(states[ANY_RUN]['reversal_frequency'])}."
    if PAUSE in states and not math.isnan(states[PAUSE]["duration"]["value"]):
        others = f"Pauses lasted {stated(states[PAUSE]['duration'])} on average. {others}"
    # What could not be tested is no finding. Each section says why.
    fits = analysis.lengths.fits.dropna(subset="exponentials")
    tests = analysis.preferred.tests.dropna(subset="peaks")
    shapes = [
        *(_length_fit(analysis, fit) for fit in fits.to_dict("records")),
        *(_peaks(analysis, test) for test in tests.to_dict("records")),
    ]
    return [*sentences, others, *filter(None, [" ".join(shapes)])]


def _means(state: str, measures: Mapping[str, Row]) -> str:
    speed = f"{WAYS[state].capitalize()} runs had a mean speed of "
    speed += stated(measures["speed"])
    if math.isnan(measures["length"]["value"]):
        return f"{speed}. None was seen to end, so their length is unknown."
    return (
        f"{speed}, length of {stated(measures['length'])} and duration of "
        f"{stated(measures['duration'])}."
    )


def _length_fit(analysis: TransportResults, fit: Row) -> str:
    runs, unit = _directed(analysis, fit, "runs"), analysis.units.length

    def estimate(name: str) -> str:
        return quantity(fit[name], unit) + span(fit[f"{name}_low"], fit[f"{name}_high"])

    opening = f"The lengths of {runs} over {quantity(fit['min_length'], unit)}"
    if fit["exponentials"] == 2:
        return (
            f"{opening} need two exponentials ({_p(fit)}), with means of "
            f"{estimate('short_mean')} and {estimate('long_mean')}."
        )
    return f"{opening} fit one exponential, with a mean of {estimate('mean')}."


def _peaks(analysis: TransportResults, test: Row) -> str:
    speeds = _directed(analysis, test, "segment speeds").capitalize()
    if test["peaks"] == 1:
        return f"{speeds} show no more than one peak ({_p(test)})."
    peaks = analysis.preferred.peaks
    *others, last = peaks["speed"][peaks["direction"] == test["direction"]]
    places = f"{', '.join(map(number, others))} and {quantity(last, analysis.units.speed)}"
    return f"{speeds} have peaks at {places} ({_p(test)})."


def _several_conditions(analysis: TransportResults) -> list[str]:
    table = run_measures(analysis).dropna(subset="value")
    sentences = []
    for measure, rows in table[table["state"] == ANY_RUN].groupby("measure", sort=False):
        if measure in ("speed", "length"):
            sentences.append(f"The mean run {measure!s} {across(rows)}.")
    return [
        motility.across_conditions(analysis),
        " ".join(sentences),
        _claims(analysis.lengths.fits, "exponentials", "A second exponential of run lengths"),
        _claims(analysis.preferred.tests, "peaks", "More than one peak of speed"),
    ]


def _claims(table: pd.DataFrame, count: str, claim: str) -> str:
    tested, claimed = int(table[count].notna().sum()), table[table[count] > 1]
    if not tested:
        return ""
    names = [
        short_name(row["condition"]) + f" ({row['direction']})" * (row["direction"] != POOLED)
        for row in claimed.to_dict("records")
    ]
    where = f": {_some(names)}" if names else ""
    return (
        f"{claim} was found in {len(claimed) or 'none'} of {counted(tested, 'test')}{where}."
        + " Each condition has its own 5% chance of a false finding." * bool(names)
    )


def _limits(analysis: TransportResults) -> str:
    limits, units = analysis.limits.limits, analysis.units
    if limits["speed"].notna().any():
        limits = limits.dropna(subset="speed")
    sizes = {
        "a run from rest of": (limits["shortest_run"], units.length),
        "a reversal of": (limits["reversal_length"], units.length),
        "a change of speed of": (limits["speed_change"], units.speed),
    }
    # A simulated limit is good to about a tenth, so to two figures.
    found = [
        f"{change} about {quantity(float(f'{size.max():.2g}'), unit)}"
        for change, (size, unit) in sizes.items()
        if size.notna().all()
    ]
    if not found:
        return "No detection limit holds for all of the data; tables/detection_limits.csv says why."
    group = "moving tracks" if len(limits) < len(analysis.limits.limits) else "tracks"
    several = len(analysis.limits.limits) > 1
    where = f"Even in the hardest group of {group}" if several else "In this noise"
    run = limits["run_duration"].max()
    track = analysis.parsed.segments.groupby("track")["duration"].sum().median()
    sentence = f"{where}, {' or '.join(found)} would be found nine times in ten."
    if limits[["reversal_length", "speed_change"]].isna().any().all():
        return sentence
    return (
        f"{sentence} The changes were between runs of {quantity(run, units.time)}."
        + " Most tracks are too short for two such runs, so will show less." * bool(track < 2 * run)
    )


def _p(row: Row) -> str:
    return f"p = {row['p_adjusted']:.2g}"


def _directed(analysis: TransportResults, row: Row, noun: str) -> str:
    are_all = row["direction"] == POOLED and analysis.parsed.settings.polarity is None
    return noun if are_all else f"{WAYS.get(row['direction'], row['direction'])} {noun}"


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:MOST_NAMED]) + " and others" * (len(listed) > MOST_NAMED)
