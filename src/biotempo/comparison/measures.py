"""Which measures of cargo are tested."""

from dataclasses import replace

from biotempo.states.design import Design
from biotempo.states.measures import Measure, Tally, tallies
from biotempo.transport import ParsedTracks
from biotempo.transport.measures import state_tallies
from biotempo.transport.runs import ANY_RUN, ORIENTED, PAUSE
from biotempo.transport.selection import NO_PAUSE_SPEED
from biotempo.transport.totals import state_totals

DIFFUSIVE_SHARE = Measure(
    *("share", "diffusive", "tracks", "diffusive", ""),
    convention="The share of tracks that diffuse.",
    lacking="no track was parsed",
    whole_count="tracks",
)


def cargo_measures(parsed: ParsedTracks, design: Design, censor: bool) -> dict[str, Tally]:
    """The statistics of runs and pauses, and of each direction where polarity is known.

    Forward and backward are left out, since each track defines its own.
    """
    totals = state_totals(parsed, censor)
    measures: dict[str, Tally] = {}
    for state in (ANY_RUN, PAUSE, *ORIENTED):
        rows = totals[totals["state"] == state]
        if len(rows) or state not in ORIENTED:
            own = state_tallies(parsed, rows, state, design)
            measures |= {f"{state}_{name}": tally for name, tally in own.items()}
    if not parsed.diffusive_tracks:
        # It is then the same test as that of the share of runs.
        del measures[f"{PAUSE}_time_share"]
    if parsed.settings.pause_speed is None:
        for name, tally in measures.items():
            measures[name] = replace(tally, measure=replace(tally.measure, lacking=NO_PAUSE_SPEED))
    if parsed.diffusive_tracks:
        terms = parsed.diagnostics.assign(tracks=1)
        measures |= tallies({"diffusive_share": DIFFUSIVE_SHARE}, terms, design)
    return measures
