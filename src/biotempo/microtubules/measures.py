"""The measures of dynamic instability, and what each event adds to them."""

import numpy as np
import pandas as pd

from biotempo.microtubules.cutoffs import MINUTE
from biotempo.states.design import TrackDesign
from biotempo.states.measures import Measure, Tally, tallies

_OF_EACH_DIRECTION = {
    "rate": Measure(
        *("mean", "{kind}_speeds", "{kind}_timed", "{kind}_timed", "um/min"),
        convention="Mean speed of the {kind} events that are long enough to time.",
        lacking="no {kind} event long enough to time",
    ),
    "rate_by_time": Measure(
        *("mean", "{kind}_timed_length", "{kind}_timed_minutes", "{kind}_timed", "um/min"),
        convention="Length of the same {kind} events over their duration.",
        lacking="no {kind} event long enough to time",
    ),
    "length": Measure(
        *("spacing", "{kind}_length", "{kind}_ends", "{kind}_ends", "um"),
        convention="Length of all {kind} events, over the number that were seen to end.",
        lacking="no {kind} event was seen to end",
    ),
}
_TIME_SHARE = Measure(
    *("share", "{kind}_minutes", "minutes", "{kind}_events", ""),
    convention="Share of {kind} in the time that is classified and not a wait at the seed.",
    lacking="no classified event",
    whole_count="events",
)


def _frequency(events: str, exposure: str, unit: str, convention: str, lacking: str) -> Measure:
    return Measure("frequency", events, exposure, events, unit, convention, lacking)


MEASURES = {
    **{
        f"{kind}_{name}": measure.worded(kind=kind)
        for kind in ("growth", "shortening")
        for name, measure in _OF_EACH_DIRECTION.items()
    },
    "catastrophe_frequency": _frequency(
        *("catastrophes", "minutes_at_risk", "1/min"),
        "Transitions into shortening, over the time spent growing or attenuated.",
        "no time growing or attenuated",
    ),
    "catastrophe_frequency_in_growth": _frequency(
        *("catastrophes_in_growth", "growth_minutes", "1/min"),
        "Transitions from growth into shortening, over the time spent growing.",
        "no growth event",
    ),
    "catastrophes_per_length": _frequency(
        *("catastrophes", "growth_length", "1/um"),
        "Transitions into shortening, over the length grown.",
        "no growth event",
    ),
    "rescue_frequency": _frequency(
        *("rescues", "shortening_minutes", "1/min"),
        "Transitions from shortening into growth or attenuation, other than at the seed, over the "
        "time spent shortening. A doubtful one counts by its probability.",
        "no shortening event",
    ),
    "rescues_per_length": _frequency(
        *("rescues", "shortening_length", "1/um"),
        "The same transitions, over the length shortened.",
        "no shortening event",
    ),
    **{
        f"{kind}_time_share": _TIME_SHARE.worded(kind=kind)
        for kind in ("growth", "shortening", "attenuation")
    },
    "dynamicity": Measure(
        *("mean", "length", "minutes", "events", "um/min"),
        convention="Length grown plus length shortened, over the time that is classified and not "
        "a wait at the seed.",
        lacking="no classified event",
    ),
}


def tally(events: pd.DataFrame, design: TrackDesign) -> dict[str, Tally]:
    """Each of `MEASURES`, over a table of events."""
    kinds, outcomes = events["kind"].to_numpy(), events["outcome"].to_numpy()
    active = (kinds != "unclassified") & ~events["at_seed"].to_numpy()
    minutes = events["duration"].to_numpy() / MINUTE * active
    size, speed = np.abs(events["change"].to_numpy()), np.abs(events["rate"].to_numpy())
    grows, shortens = kinds == "growth", kinds == "shortening"
    catastrophes = active & (outcomes == "catastrophe")
    terms = {
        "track": events["track"].array,
        "events": active,
        "minutes": minutes,
        "length": size * (grows | shortens),
        "minutes_at_risk": minutes * ~shortens,
        "catastrophes": catastrophes,
        "catastrophes_in_growth": catastrophes & grows,
        "rescues": np.where(
            outcomes == "doubtful", events["rescue_probability"], outcomes == "rescue"
        ),
    }
    for kind in ("growth", "shortening", "attenuation"):
        chosen = active & (kinds == kind)
        timed = chosen & events["timed"].to_numpy()
        terms |= {
            f"{kind}_events": chosen,
            f"{kind}_minutes": minutes * chosen,
            f"{kind}_length": size * chosen,
            f"{kind}_ends": chosen & (outcomes != "unseen") & (outcomes != "continues"),
            f"{kind}_timed": timed,
            f"{kind}_timed_minutes": minutes * timed,
            f"{kind}_timed_length": size * timed,
            f"{kind}_speeds": np.where(timed, speed, 0.0),
        }
    return tallies(MEASURES, pd.DataFrame(terms), design)
