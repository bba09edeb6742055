"""Which measures of cargo are tested."""

from dataclasses import replace

from biotempo.states.design import TrackDesign
from biotempo.states.measures import Tally
from biotempo.transport import ParsedTracks
from biotempo.transport.measures import state_tallies
from biotempo.transport.motility import measured
from biotempo.transport.motility_measures import motility_tallies
from biotempo.transport.options import MotilityOptions
from biotempo.transport.runs import ANY_RUN, DIFFUSIVE, ORIENTED, PAUSE
from biotempo.transport.selection import NO_PAUSE_SPEED
from biotempo.transport.visits import corrected_totals

# The same test as that of run_time_share, and so made only if it is asked for.
SYNONYMS = ("time_motile",)


def cargo_measures(
    parsed: ParsedTracks, design: TrackDesign, options: MotilityOptions
) -> dict[str, Tally]:
    """Motility, and the statistics of runs, pauses, and each direction where polarity is known.

    Forward and backward are left out, since each track defines its own.
    """
    totals = corrected_totals(parsed, options.censor)
    measures: dict[str, Tally] = {}
    for state in (ANY_RUN, PAUSE, DIFFUSIVE, *ORIENTED):
        rows = totals[totals["state"] == state]
        if len(rows) or state in (ANY_RUN, PAUSE):
            own = state_tallies(parsed, rows, state, design)
            measures |= {f"{state}_{name}": tally for name, tally in own.items()}
    if f"{DIFFUSIVE}_time_share" not in measures:
        # It is then the same test as that of the share of runs.
        del measures[f"{PAUSE}_time_share"]
    if parsed.settings.pause_speed is None:
        for name, tally in measures.items():
            measures[name] = replace(tally, measure=replace(tally.measure, lacking=NO_PAUSE_SPEED))
    return measures | motility_tallies(parsed, measured(parsed, options)[0], design)
