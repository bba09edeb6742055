"""The measures of dynamic instability. Each is one sum over events divided by another."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats
from biotempo.microtubules.cutoffs import MINUTE

# A mean of sizes; a share of time; transitions for each exposure; or exposure for each transition.
Form = Literal["mean", "share", "frequency", "spacing"]


@dataclass(frozen=True)
class Measure:
    """A measure's unit and definition, and why it has no value when its divisor is zero."""

    unit: str
    form: Form
    convention: str
    lacking: str


class Tally(NamedTuple):
    """What each event adds to a measure's dividend and divisor, and whether it is counted."""

    top: Floats
    bottom: Floats
    counted: Flags


def _by_direction(kind: str) -> dict[str, Measure]:
    lacking = f"no {kind} event"
    return {
        f"{kind}_rate": Measure("um/min", "mean", f"Mean speed of the {kind} events.", lacking),
        f"{kind}_rate_by_time": Measure(
            "um/min", "mean", f"Length of all {kind} events over their duration.", lacking
        ),
        f"{kind}_length": Measure(
            "um",
            "spacing",
            f"Length of all {kind} events, over the number that were seen to end.",
            f"no {kind} event was seen to end",
        ),
    }


_NOT_SHORTENING, _NO_GROWTH, _NO_SHORTENING, _NOTHING = (
    "no time growing or attenuated",
    "no growth event",
    "no shortening event",
    "no classified event",
)
MEASURES = {
    **_by_direction("growth"),
    **_by_direction("shortening"),
    "catastrophe_frequency": Measure(
        "1/min",
        "frequency",
        "Transitions into shortening, over the time spent growing or attenuated.",
        _NOT_SHORTENING,
    ),
    "catastrophe_frequency_in_growth": Measure(
        "1/min",
        "frequency",
        "Transitions from growth into shortening, over the time spent growing.",
        _NO_GROWTH,
    ),
    "catastrophes_per_length": Measure(
        "1/um", "frequency", "Transitions into shortening, over the length grown.", _NO_GROWTH
    ),
    "rescue_frequency": Measure(
        "1/min",
        "frequency",
        "Transitions from shortening into growth or attenuation, other than at the seed, over the "
        "time spent shortening.",
        _NO_SHORTENING,
    ),
    "rescues_per_length": Measure(
        "1/um", "frequency", "The same transitions, over the length shortened.", _NO_SHORTENING
    ),
    **{
        f"{kind}_time_share": Measure(
            "",
            "share",
            f"Share of {kind} in the time that is classified and not a wait at the seed.",
            _NOTHING,
        )
        for kind in ("growth", "shortening", "attenuation")
    },
    "dynamicity": Measure(
        "um/min",
        "mean",
        "Length grown plus length shortened, over the time that is classified and not a wait at "
        "the seed.",
        _NOTHING,
    ),
}


def tally(events: pd.DataFrame) -> dict[str, Tally]:
    """The terms of each of `MEASURES`, for each row of a table of events.

    Over any set of events, a measure is the sum of `top` over the sum of `bottom`.
    """
    kinds, outcomes = events["kind"].to_numpy(), events["outcome"].to_numpy()
    active = (kinds != "unclassified") & ~events["at_seed"].to_numpy()
    minutes = events["duration"].to_numpy() / MINUTE
    size, speed = np.abs(events["change"].to_numpy()), np.abs(events["rate"].to_numpy())
    grows, shortens = kinds == "growth", kinds == "shortening"
    catastrophe, rescue = active & (outcomes == "catastrophe"), outcomes == "rescue"
    ends = (outcomes != "unseen") & (outcomes != "continues")

    def mean(top: Floats, bottom: Floats, among: Flags) -> Tally:
        return Tally(np.where(among, top, 0.0), np.where(among, bottom, 0.0), among)

    def frequency(happens: Flags, exposure: Floats) -> Tally:
        return Tally(happens.astype(float), exposure, happens)

    terms = {}
    for kind, chosen in (("growth", grows), ("shortening", shortens)):
        timed = chosen & (minutes > 0)
        terms[f"{kind}_rate"] = mean(speed, np.ones(len(events)), timed)
        terms[f"{kind}_rate_by_time"] = mean(size, minutes, timed)
        terms[f"{kind}_length"] = Tally(size * chosen, 1.0 * (chosen & ends), chosen & ends)
    terms["catastrophe_frequency"] = frequency(catastrophe, minutes * (active & ~shortens))
    terms["catastrophe_frequency_in_growth"] = frequency(catastrophe & grows, minutes * grows)
    terms["catastrophes_per_length"] = frequency(catastrophe, size * grows)
    terms["rescue_frequency"] = frequency(rescue, minutes * shortens)
    terms["rescues_per_length"] = frequency(rescue, size * shortens)
    for kind in ("growth", "shortening", "attenuation"):
        chosen = active & (kinds == kind)
        terms[f"{kind}_time_share"] = Tally(minutes * chosen, minutes * active, chosen)
    terms["dynamicity"] = mean(size * (grows | shortens), minutes, active)
    return terms


def conventions() -> pd.DataFrame:
    """One row a measure: measure, unit, convention."""
    rows = [(name, measure.unit, measure.convention) for name, measure in MEASURES.items()]
    return pd.DataFrame(rows, columns=["measure", "unit", "convention"])
