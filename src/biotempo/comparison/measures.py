"""The measures that are tested, as each analysis defines them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from biotempo import microtubules, stats
from biotempo.comparison.totals import Design, Totals
from biotempo.core.arrays import Floats
from biotempo.microtubules import MicrotubuleEvents
from biotempo.microtubules.measures import Form
from biotempo.transport import ParsedTracks, run_statistics, statistics
from biotempo.transport.runs import ORIENTED, PAUSE
from biotempo.transport.selection import NO_PAUSE_SPEED

FORM_OF_INTERVAL: dict[object, Form] = {
    stats.ratio_interval: "mean",
    stats.share_interval: "share",
    stats.rate_interval: "frequency",
    stats.spacing_interval: "spacing",
}


class Measure(NamedTuple):
    """A measure's terms for each track, in one column, and why it may have no value.

    A share also has `spells`: how many events it is made of, and how many the whole is.
    """

    unit: str
    form: Form
    lacking: str
    totals: Totals
    spells: Totals | None = None


def microtubule_measures(found: MicrotubuleEvents, design: Design) -> dict[str, Measure]:
    """Every measure of dynamic instability."""
    track = design.rows_of(found.events["track"])

    def by_track(tops: Floats, bottoms: Floats) -> Totals:
        return Totals(tops[:, None], bottoms[:, None]).by(track, len(design.labels))

    measures = {}
    for name, (top, bottom, _) in microtubules.tally(found.events).items():
        measure = microtubules.MEASURES[name]
        spells = by_track(np.sign(top), np.sign(bottom)) if measure.form == "share" else None
        totals = by_track(top, bottom)
        measures[name] = Measure(measure.unit, measure.form, measure.lacking, totals, spells)
    return measures


def cargo_measures(parsed: ParsedTracks, design: Design, censor: bool) -> dict[str, Measure]:
    """The statistics of runs and pauses, and of each direction where polarity is known.

    Forward and backward are left out, since each track defines its own.
    """
    table = run_statistics(parsed, censor=censor).tracks
    units = {"length": parsed.tracks.length_unit, "time": parsed.tracks.time_unit}
    all_spells = table[table["state"].isin([statistics.ANY_RUN, PAUSE])].groupby("track")["count"]
    table = table.assign(all_spells=all_spells.sum().reindex(table["track"]).to_numpy())

    def by_track(rows: pd.DataFrame, top: str, bottom: str) -> Totals:
        terms = (rows[[name]].to_numpy(np.float64) for name in (top, bottom))
        return design.by_track(Totals(*terms), rows["track"])

    measures = {}
    for state in (statistics.ANY_RUN, PAUSE, *ORIENTED):
        rows = table[table["state"] == state]
        if rows.empty and state in ORIENTED:
            continue
        for name, measure in statistics.MEASURES.items():
            if state == PAUSE and not measure.of_pauses:
                continue
            form = FORM_OF_INTERVAL[measure.interval]
            measures[f"{state}_{name}"] = Measure(
                measure.unit.format(**units),
                form,
                _lacking(parsed, state, measure.denominator),
                by_track(rows, measure.numerator, measure.denominator),
                by_track(rows, "count", "all_spells") if form == "share" else None,
            )
    if not parsed.diffusive_tracks:
        # It is then the same test as that of the share of runs.
        del measures[f"{PAUSE}_time_share"]
    else:
        diffuses = Totals.of_means(parsed.diagnostics[["diffusive"]].to_numpy(np.float64))
        totals = design.by_track(diffuses, parsed.diagnostics["track"])
        measures["diffusive_share"] = Measure("", "share", "no track was parsed", totals, totals)
    return measures


def _lacking(parsed: ParsedTracks, state: str, divisor: str) -> str:
    if parsed.settings.pause_speed is None:
        return NO_PAUSE_SPEED
    noun = f"{state} run" if state in ORIENTED else state
    reasons = {"ended": f"no {noun} was seen to end", "time": f"no {noun}"}
    return reasons.get(divisor, "no track with runs or pauses")
