"""The measures of each state of a cargo, on the totals of `transport.totals`."""

import pandas as pd

from biotempo.core.columns import with_columns
from biotempo.states.design import TrackDesign
from biotempo.states.measures import Measure, Tally, tallies
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import DIFFUSIVE, DIRECTIONS, ORIENTED, PAUSE

MEASURES = {
    "length": Measure(
        *("spacing", "distance_at_risk", "ended", "count", "{length}"),
        convention="Distance in the state, over the number of times that it was seen to end.",
        lacking="no {spell} was seen to end",
        inferred="inferred_ends",
    ),
    "duration": Measure(
        *("spacing", "time_at_risk", "ended", "count", "{time}"),
        convention="Time in the state, over the number of times that it was seen to end.",
        lacking="no {spell} was seen to end",
        inferred="inferred_ends",
    ),
    "speed": Measure(
        *("mean", "distance", "time", "count", "{length}/{time}"),
        convention="Distance over time in the state.",
        lacking="no {spell}",
        inferred="inferred_time",
    ),
    "time_share": Measure(
        *("share", "time", "observed", "count", ""),
        convention="The state's share of the observed time.",
        lacking="no {track} was observed",
        whole_count="spells",
    ),
    "frequency": Measure(
        *("frequency", "begun", "track_time_at_risk", "count", "1/{time}"),
        convention="How often the state begins.",
        lacking="no {track} is long enough",
        inferred="inferred_ends",
    ),
    "reversal_frequency": Measure(
        *("frequency", "reversals", "observed", "count", "1/{time}"),
        convention="How often a run in the state is followed by one the other way.",
        lacking="no {track} was observed",
    ),
}
_OF_STILL_STATES = {PAUSE: ("duration", "time_share", "frequency"), DIFFUSIVE: ("time_share",)}


def measures_of(state: str) -> tuple[str, ...]:
    """The names of the measures that mean something for a state."""
    return _OF_STILL_STATES.get(state, tuple(MEASURES))


def state_tallies(
    parsed: ParsedTracks, totals: pd.DataFrame, state: str, design: TrackDesign
) -> dict[str, Tally]:
    """The measures of a state, given its rows of the totals."""
    words = {
        "length": parsed.tracks.length_unit,
        "time": parsed.tracks.time_unit,
        "spell": f"{state} run" if state in DIRECTIONS else state,
        "track": "moving track with a polarity" if state in ORIENTED else "track",
    }
    measures = {name: MEASURES[name].worded(**words) for name in measures_of(state)}
    terms = {
        term
        for each in measures.values()
        for term in (each.top, each.bottom, each.inferred)
        if term
    }
    weighted = {term: totals[term] * totals["weight"] for term in terms}
    return tallies(measures, with_columns(totals, **weighted), design)
