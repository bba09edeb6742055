"""The viewer that switches between numbers of phases."""

from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_hex

from biotempo.core.phrases import counted
from biotempo.phases import Phases
from biotempo.phases.profiles import Profiles
from biotempo.phases.result import spans
from biotempo.plot.courses import DIVERGING, Z_LIMIT
from biotempo.plot.phases import clustered_scores
from biotempo.report.content import Section, Viewer
from biotempo.report.viewers.listing import detail, listing
from biotempo.report.viewers.packing import COARSE, Series, packed
from biotempo.report.wording import percent

FEATURES, SHADES = 150, 41
INTRODUCTION = (
    "The best breaks for each number of phases, over the most variable features. Any course can be "
    "cut, even a steady one. Red is above a feature's mean, and blue below it."
)


def phases_section(conditions: Sequence[Phases]) -> Section:
    """The data of each condition, under its best segmentation for every number of phases."""
    profiles = [Profiles.of(phases.course) for phases in conditions]
    scores = [np.clip(clustered_scores(each, FEATURES) / Z_LIMIT, -1, 1) for each in profiles]
    choices: list[dict[str, Any]] = [
        {"condition": place} | choice
        for place, (phases, each) in enumerate(zip(conditions, profiles, strict=True))
        for choice in _choices(phases, each)
    ]
    orders = {"Fewest phases first": np.zeros(len(choices))}
    names, details = ([choice.pop(key) for choice in choices] for key in ("name", "detail"))
    content = {
        **listing("choice", names, details, orders),
        "first": next((at for at, choice in enumerate(choices) if choice["chosen"]), 0),
        "choices": choices,
        "arrays": packed({"scores": Series.stacked([each[None] for each in scores], COARSE)}),
        "conditions": [
            {
                "offsets": each.offsets.tolist(),
                "tickLabels": [f"{time:.6g}" for time in each.times],
                "xLabel": f"Samples, by {phases.course.time_label}",
            }
            for phases, each in zip(conditions, profiles, strict=True)
        ],
        "shades": [to_hex(mpl.colormaps[DIVERGING](at)) for at in np.linspace(0, 1, SHADES)],
        "zLimit": Z_LIMIT,
    }
    return Section("Other numbers of phases", [INTRODUCTION], viewer=Viewer("phases", content))


def _choices(phases: Phases, profiles: Profiles) -> Iterator[dict[str, Any]]:
    for row in phases.evidence.to_dict("records"):
        count, share = row["n_breaks"], row["explained"]
        own = phases.segmentations[phases.segmentations["n_breaks"] == count]
        weight = f"explains {percent(share)} of the variance" if share > 0 else ""
        remedy = "" if row["chosen"] else f" For its tables, run again with --n-breaks {count}."
        yield {
            "name": counted(count + 1, "phase"),
            "detail": detail(
                phases.course.conditions[0], "chosen" if row["chosen"] else "", weight
            ),
            "chosen": bool(row["chosen"]),
            "breaks": profiles.offsets[np.searchsorted(profiles.times, own["start"])][1:].tolist(),
            "summary": f"Phases by {phases.course.time_label}: {spans(own)}.{remedy}",
        }
