"""Which measures of cargo are tested."""

from collections.abc import Collection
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
# If the calls of a condition's rests are on average less probable than this, its rests lie on the
# line between pause and diffusion, and its shared model tips all of its replicates one way.
SURE_OF_RESTS = 0.75
ON_THE_LINE = (
    "Resting cargo diffuses at about `pause_diffusion=`, so pauses and diffusion were not tested. "
    "Set it higher or lower, or compare the MSD."
)


def undecided_measures(parsed: ParsedTracks, measures: Collection[str]) -> set[str]:
    """Those of pauses and diffusion, if the model cannot tell the two apart in some condition."""
    segments = parsed.segments.reindex(columns=["condition", "kind", "duration", "probability"])
    rests = segments[segments["kind"].isin([PAUSE, DIFFUSIVE])].dropna()
    margins = rests["duration"] * (rests["probability"] - SURE_OF_RESTS)
    if (margins.groupby(rests["condition"]).sum() >= 0).all():
        return set()
    return {name for name in measures if name.startswith((PAUSE, DIFFUSIVE, "diffusion"))}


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
