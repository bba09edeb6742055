"""The findings on cargo transport, in plain sentences."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.plot.labels import short_name
from biotempo.plot.selection import moving_runs
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.tables import run_measures
from biotempo.report.wording import number, percent, quantity
from biotempo.transport.noise_check import noise_notes
from biotempo.transport.runs import ANY_RUN, ORIENTED, PAUSE
from biotempo.transport.selection import POOLED

Row = Mapping[Any, Any]

NO_RUNS = "Runs were not told from pauses: that needs the tracks' units, or `pause_speed=`."
MOST_NAMED = 4


def findings(analysis: TransportResults) -> list[str]:
    """What a reader should know first."""
    parsed = analysis.parsed
    sentences = [_segments(analysis), *_diffusion(analysis), _runs(analysis)]
    if analysis.has_runs:
        details = _one_condition if len(analysis.conditions) == 1 else _several_conditions
        sentences += details(analysis)
    if analysis.was_fitted:
        sentences += [_limits(analysis)]
    sentences += noise_notes(parsed.diagnostics, parsed.settings.calibrated)
    if len(parsed.excluded):
        tracks = counted(len(parsed.excluded), "track")
        sentences.append(f"{tracks} had to be left out; tables/excluded.csv says why.")
    return sentences


def _segments(analysis: TransportResults) -> str:
    parsed = analysis.parsed
    per_track = parsed.segments.groupby("track", observed=True).size()
    conditions = len(analysis.conditions)
    return (
        f"{counted(len(per_track), 'track')} ({counted(len(parsed.points), 'point')})"
        f"{f' of {conditions} conditions' * (conditions > 1)} gave "
        f"{counted(len(parsed.segments), 'segment')} of constant velocity. "
        f"A change of velocity was found in {counted(int((per_track > 1).sum()), 'track')}."
    )


def _diffusion(analysis: TransportResults) -> list[str]:
    count, total = analysis.diffusion[["diffusive", "tracks"]].sum()
    if not count:
        return []
    sentence = (
        f"A random walk explains {counted(count, 'track')} ({percent(count / total)}). Such tracks "
        "are labelled diffusive, and have no runs or pauses."
    )
    if len(analysis.conditions) == 1:
        [row] = analysis.diffusion.to_dict("records")
        median = quantity(row["median_coefficient"], analysis.units.diffusion)
        spread = _span(row["lower_quartile"], row["upper_quartile"], "interquartile range ")
        sentence += f" Their median diffusion coefficient is {median}{spread}."
    return [sentence]


def _runs(analysis: TransportResults) -> str:
    parsed = analysis.parsed
    if parsed.settings.pause_speed is None:
        return NO_RUNS
    threshold = quantity(parsed.settings.pause_speed, analysis.units.speed)
    runs = moving_runs(parsed)
    if runs.empty:
        return f"No run was found at the pause speed, {threshold}, or faster."
    totals = analysis.statistics.tracks
    share = runs["duration"].sum() / totals["observed"][totals["state"] == ANY_RUN].sum()
    return (
        f"{counted(runs['track'].nunique(), 'track')} made {counted(len(runs), 'run')}, taking up "
        f"{percent(share)} of all the observed time. "
        f"A run is any stretch in one direction at {threshold} or faster; it is not proof that a "
        "motor was at work. Pauses too brief to see do not end a run, which lengthens runs."
    )


def _one_condition(analysis: TransportResults) -> list[str]:
    table = run_measures(analysis)
    states = {
        state: {row["measure"]: row for row in rows.to_dict("records")}
        for state, rows in table[table["count"] > 0].groupby("state")
    }
    shown = [state for state in ORIENTED if state in states] or [ANY_RUN]
    sentences = [_means(state, states[state]) for state in shown]
    others = f"Reversals came at a rate of {_measured(states[ANY_RUN]['reversal_frequency'])}."
    if PAUSE in states and not math.isnan(states[PAUSE]["duration"]["value"]):
        others = f"Pauses lasted {_measured(states[PAUSE]['duration'])} on average. {others}"
    fits, tests = analysis.lengths.fits, analysis.preferred.tests
    return [
        *sentences,
        others,
        " ".join(_length_fit(analysis, fit) for fit in fits.to_dict("records")),
        " ".join(_peaks(analysis, test) for test in tests.to_dict("records")),
    ]


def _means(state: str, measures: Mapping[str, Row]) -> str:
    runs = "runs" if state == ANY_RUN else f"{state} runs"
    speed = f"The {runs} that were found had a mean speed of "
    speed += _measured(measures["speed"], "95% interval ")
    if math.isnan(measures["length"]["value"]):
        return f"{speed}. None was seen to end, so their length is unknown."
    return (
        f"{speed}, length of {_measured(measures['length'])} and duration of "
        f"{_measured(measures['duration'])}."
    )


def _length_fit(analysis: TransportResults, fit: Row) -> str:
    runs, unit = _directed(analysis, fit, "runs"), analysis.units.length
    if math.isnan(fit["mean"]):
        return f"The lengths of {runs} were not fitted: {fit['reason']}."

    def estimate(name: str) -> str:
        return quantity(fit[name], unit) + _span(fit[f"{name}_low"], fit[f"{name}_high"])

    found = fit["runs"] + fit["cut_start"] + fit["too_short"]
    opening = (
        f"Of {found:,} {runs}, the {fit['runs']:,} that were seen to begin and went over "
        f"{quantity(fit['min_length'], unit)}"
        if analysis.lengths.settings.censor
        else f"Of {found:,} {runs}, the {fit['runs']:,} over {quantity(fit['min_length'], unit)}"
    )
    if fit["exponentials"] == 2:
        return (
            f"{opening} need two exponentials ({_p(fit)}), with means of {estimate('short_mean')} "
            f"and {estimate('long_mean')}."
        )
    second = (
        f"a second was not needed ({_p(fit)})" if fit["exponentials"] == 1 else str(fit["reason"])
    )
    return f"{opening} fit an exponential with a mean of {estimate('mean')}; {second}."


def _peaks(analysis: TransportResults, test: Row) -> str:
    speeds = _directed(analysis, test, "segment speeds").capitalize()
    if math.isnan(test["peaks"]):
        return f"{speeds} were not tested for peaks: {test['reason']}."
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
            ordered = rows.sort_values("value").to_dict("records")
            shown = ordered if len(ordered) <= MOST_NAMED else [ordered[0], ordered[-1]]
            parts = [f"{_measured(row)} in {short_name(row['condition'])}" for row in shown]
            values = (
                f"was {', '.join(parts)}"
                if shown is ordered
                else f"ranged from {' to '.join(parts)}"
            )
            sentences.append(f"The mean run {measure!s} {values}.")
    return [
        " ".join([*sentences, "In brackets are 95% intervals."]),
        _claims(analysis.lengths.fits, "exponentials", "A second exponential of run lengths"),
        _claims(analysis.preferred.tests, "peaks", "More than one peak of speed"),
    ]


def _claims(table: pd.DataFrame, count: str, claim: str) -> str:
    tested, claimed = int(table[count].notna().sum()), table[table[count] > 1]
    if not tested:
        reason = table["reason"].iloc[table["tracks"].argmax()]
        return f"{claim} could not be tested for, even in the largest group: {reason}."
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
    return (
        f"{where}, {' or '.join(found)} would be found nine times in ten, between runs of "
        f"{quantity(run, units.time)}. Smaller changes are missed more often."
        + " Most tracks are too short for two such runs, so will show less."
        * bool(track < 2 * run)
    )


def _measured(row: Row, label: str = "") -> str:
    unit = row["unit"].replace("1/", "per ")
    return quantity(row["value"], unit) + _span(row["low"], row["high"], label)


def _span(low: float, high: float, label: str = "") -> str:
    return "" if math.isnan(low + high) else f" ({label}{number(low)} to {number(high)})"


def _p(row: Row) -> str:
    return f"p = {row['p_adjusted']:.2g}"


def _directed(analysis: TransportResults, row: Row, noun: str) -> str:
    are_all = row["direction"] == POOLED and analysis.parsed.settings.polarity is None
    return noun if are_all else f"{row['direction']} {noun}"


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:MOST_NAMED]) + " and others" * (len(listed) > MOST_NAMED)
