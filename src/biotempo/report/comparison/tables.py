"""The tables of a comparison. Their names clash with none of the track reports'."""

from collections.abc import Callable

import pandas as pd

from biotempo.comparison import Comparison, ConditionMap
from biotempo.core.results import Table


def tables(comparison: Comparison) -> dict[str, Table]:
    """The comparison's own tables, and those that join all its maps, if it has any."""
    parts = {
        "maps": (_places, "Each condition's place and ellipse. No replicate means all the data."),
        "separations": (_separations, "Each pair's distance, beside what chance would give."),
        "profiles": (_profiles, "What each model says of each condition."),
    }
    return comparison.tables | {
        name: Table(name, caption, _of_every_map(comparison, part))
        for name, (part, caption) in parts.items()
        if comparison.maps
    }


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
