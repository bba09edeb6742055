"""Giving each track a name of its own, and putting names in order."""

import re
import unicodedata

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.phrases import counted, quoted

GROUPS = ("condition", "replicate")


def natural_key(name: str) -> tuple[str, str]:
    """A sort key that puts "2" before "10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def used_labels(labels: pd.Series) -> list[str]:
    """The categories that occur, found without the sort that pandas would do."""
    is_used = np.zeros(len(labels.cat.categories), bool)
    is_used[labels.cat.codes.to_numpy()] = True
    return labels.cat.categories[is_used].to_list()


def with_categories(labels: pd.Series, categories: list[str]) -> pd.Series:
    """The same labels, coded in the order of `categories`."""
    if categories == labels.cat.categories.to_list():
        return labels
    return labels.cat.set_categories(pd.Index(categories, dtype=object))


def sorted_labels(labels: pd.Series) -> pd.Series:
    """The same labels, with only the categories that occur, in natural order."""
    return with_categories(labels, sorted(used_labels(labels), key=natural_key))


def name_tracks(points: pd.DataFrame, source: str) -> pd.Series:
    """Each point's track, as "condition/replicate/track" if the source's names alone are reused."""
    groups = [label for label in GROUPS if len(used_labels(points[label])) > 1]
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
    return sorted_labels(pd.Series(track, points.index))


def describe_groups(labels: pd.Series) -> list[str]:
    """Notes on the conditions or replicates, and on any that may be one name mistyped.

    Those are not merged, since "Aa" and "aa" can be two genotypes.
    """
    names = used_labels(labels)
    lookalikes: dict[str, list[str]] = {}
    for name in names:
        plain = re.sub(r"[\s_]|\.$", "", unicodedata.normalize("NFKC", name).casefold())
        lookalikes.setdefault(plain, []).append(name)
    return [f"Found {counted(len(names), str(labels.name))}: {quoted(names)}."] + [
        f"The {labels.name}s {quoted(alike)} were kept apart. If they are one, spell them alike."
        for alike in lookalikes.values()
        if len(alike) > 1
    ]
