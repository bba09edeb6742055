"""The tables of a comparison. Their names clash with none of the track reports'."""

from collections.abc import Callable

import pandas as pd

from biotempo.comparison import Comparison, ConditionMap
from biotempo.core.results import Table

CAPTIONS = {
    "tests": "Each measure for each pair: the effect of b against a, its 95% interval and test.",
    "ranks": "The conditions from lowest to highest in each measure.",
    "comparison_per_replicate": "The values that were tested, and their ranks in each replicate.",
    "comparison_per_track": "Each track's own value of each measure.",
    "maps": "Each condition's place and ellipse on each map. No replicate means all of the data.",
    "separations": "Each pair's distance under each model, beside what chance would give.",
    "profiles": "What each model says of each condition.",
    "comparison_excluded": "Each track that all or part of the comparison left out, and why.",
}


def tables(comparison: Comparison) -> dict[str, Table]:
    """Every table that is saved. Those of maps are left out if there is no map."""
    frames = {
        "tests": comparison.tests,
        "ranks": comparison.ranks,
        "comparison_per_replicate": comparison.per_replicate,
        "comparison_per_track": comparison.per_track,
    }
    if comparison.maps:
        parts = {"maps": _places, "separations": _separations, "profiles": _profiles}
        frames |= {name: _of_every_map(comparison, part) for name, part in parts.items()}
    frames["comparison_excluded"] = comparison.excluded
    return {name: Table(name, CAPTIONS[name], frame) for name, frame in frames.items()}


def _of_every_map(
    comparison: Comparison, part: Callable[[ConditionMap], pd.DataFrame]
) -> pd.DataFrame:
    frames = {
        (model, replicate): part(found)
        for model, whole in comparison.maps.items()
        for replicate, found in [("", whole), *comparison.replicate_maps[model].items()]
    }
    keys = ["model", "replicate"]
    return pd.concat(frames, names=keys).reset_index(keys).reset_index(drop=True)


def _places(found: ConditionMap) -> pd.DataFrame:
    table = found.coordinates.join(found.regions).reset_index()
    return table.assign(unit=found.unit, stress=found.stress, distortion=found.distortion)


def _separations(found: ConditionMap) -> pd.DataFrame:
    return found.separations.assign(unit=found.unit)


def _profiles(found: ConditionMap) -> pd.DataFrame:
    return found.profiles.melt(var_name="feature", ignore_index=False).reset_index()
