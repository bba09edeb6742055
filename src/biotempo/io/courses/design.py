"""A reading of the samples' design. It is taken only if it is the only one, and else drafted."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from biotempo.core.phrases import quoted
from biotempo.io.courses.groups import SampleLabels, joined
from biotempo.io.courses.headers import BLOCKS, kind_of
from biotempo.io.courses.name_times import written_times
from biotempo.io.courses.times import Times
from biotempo.io.drafts import UnclearDesignError

# Written in place of a time, it leaves a sample out. An empty cell could be an oversight.
EXCLUDE = "exclude"


@dataclass(frozen=True)
class SampleDesign:
    """The likeliest reading.

    Attributes
    ----------
    times
        None if there are none. A sample whose time is NaN is to be left out.
    labels
        Each sample's replicate, condition, subject, batch and sex, as far as they are known.
    doubts
        A sentence on each way in which another reading is possible.
    """

    times: Times | None = None
    labels: dict[str, SampleLabels] = field(default_factory=dict)
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def settle(
    design: SampleDesign, names: list[str], source: str, titles: list[str] | None = None
) -> tuple[pd.DataFrame, Times]:
    """The samples that have a time, by condition and time. The index is their place in `names`.

    A draft with no times lists the `titles`, from which a user can fill it in.
    """
    numbers = design.times.numbers + 0.0 if design.times else np.zeros(len(names))
    table = pd.DataFrame({"sample": names, "time": numbers, "replicate": "", "condition": "all"})
    table = table.assign(**design.labels)
    table["replicate"], twins = _replicates(table)
    doubts = list(design.doubts)
    if twins:
        doubts.append(
            f"the samples {quoted(twins)} have the same time, replicate and condition. If they "
            "are runs of one library, add them up."
        )
    table = table.drop(columns="sex", errors="ignore")
    if not design.times and titles and len(set(titles)) == len(names):
        table["sample"] = titles
    if doubts or not design.times:
        raise UnclearDesignError(
            f"{source}: {doubts[0]} A sample sheet (`samples=`) settles the design.",
            _as_sheet(table, design.times),
            "samples",
        )
    table = table.dropna(subset="time")
    order = np.lexsort((table["time"], pd.factorize(table["condition"])[0]))
    return table.iloc[order], design.times


def _replicates(table: pd.DataFrame) -> tuple[SampleLabels, list[str]]:
    """The first labels that tell samples apart, or numbers; and any whose stated labels do not."""
    kept = table.dropna(subset="time")
    stated = [role for role in ("replicate", "subject") if role in kept and all(kept[role])]
    readings = [[role] for role in stated]
    if "replicate" in stated:
        readings += [[role, "replicate"] for role in (*BLOCKS, "sex") if role in kept]
    for roles in readings:
        if not kept.duplicated(["condition", "time", *roles]).any():
            return joined(*(table[role] for role in roles)), []
    numbers = table.groupby(["condition", "time"], dropna=False).cumcount() + 1
    groups = kept.groupby(["condition", "time", "replicate"], sort=False)["sample"]
    twins = (list(names) for _, names in groups if len(names) > 1 and "replicate" in stated)
    return list(map(str, numbers)), next(twins, [])


def _as_sheet(table: pd.DataFrame, times: Times | None) -> pd.DataFrame:
    if times is None:
        return table.assign(time=written_times(table["sample"].to_list()), replicate="")
    cells = [EXCLUDE if np.isnan(time) else f"{time:.12g}" for time in times.numbers]
    name = times.name if kind_of(times.name) == "dose" else "time"
    header = name if times.unit == "unknown" else f"{name} ({times.unit})"
    return table.assign(time=cells).rename(columns={"time": header})
