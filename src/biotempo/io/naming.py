"""Giving each track a name of its own, and putting names in order."""

import re

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError


def natural_key(name: str) -> tuple[str, str]:
    """A sort key that puts "2" before "10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def sorted_labels(labels: pd.Series) -> pd.Categorical:
    """The same labels, with only the categories that occur, in natural order."""
    codes, names = labels.cat.codes.to_numpy(), labels.cat.categories.to_list()
    order = sorted(np.flatnonzero(np.bincount(codes)), key=lambda code: natural_key(names[code]))
    new_codes = np.zeros(len(names), codes.dtype)
    new_codes[order] = np.arange(len(order))
    categories = pd.Index([names[code] for code in order], dtype=object)
    return pd.Categorical.from_codes(new_codes[codes], categories)


def name_tracks(points: pd.DataFrame, source: str) -> pd.Categorical:
    """Each point's track, as "condition/replicate/track" if the source's names alone are reused."""
    groups = [label for label in ("condition", "replicate") if points[label].nunique() > 1]
    if not groups:
        return sorted_labels(points["track"])
    grouped = points.groupby([*groups, "track"], observed=True)
    tracks = grouped.size().index
    names = tracks.get_level_values("track")
    if not names.is_unique:
        names = pd.Index(["/".join(labels) for labels in tracks])
    if not names.is_unique:
        raise InputError(
            f"{source} has two tracks that would both be named {names[names.duplicated()][0]!r}. "
            "Take the slashes out of its conditions, replicates or track names."
        )
    track = pd.Categorical.from_codes(grouped.ngroup().to_numpy(), names.astype(object))
    return sorted_labels(pd.Series(track))
