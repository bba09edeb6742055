"""Joining the tracks of several files into one batch."""

from collections.abc import Callable

import pandas as pd
from pandas.api.types import union_categoricals

from biotempo.core.errors import InputError
from biotempo.data.tracks import EXTRAS, LABELS, Tracks
from biotempo.io.naming import sorted_labels

# What files must have in common, and what to do if they do not.
_SHARED: tuple[tuple[Callable[[Tracks], str], str], ...] = (
    (
        lambda tracks: f"the length unit {tracks.length_unit!r}",
        "Give the missing scale or unit, such as --pixel-size 0.1um or --length-unit um",
    ),
    (
        lambda tracks: f"the time unit {tracks.time_unit!r}",
        "Give the missing scale or unit, such as --frame-interval 50ms or --time-unit s",
    ),
    (
        lambda tracks: f"the axes {', '.join(tracks.axes)}",
        "Leave out the extra axis, such as with --columns z=",
    ),
    (
        lambda tracks: "traced vertices" if "polyline" in tracks.table else "tracked points",
        "Give traced events with --marked",
    ),
)


def combine(files: dict[str, Tracks]) -> Tracks:
    """One batch, in which each track's name starts with its file's, if there are several."""
    first, *others = files.values()
    if not others:
        return first
    _require_alike(files)
    tables = [_with_file_in_names(tracks.table, name) for name, tracks in files.items()]
    numbers = pd.concat([table.drop(columns=list(LABELS)) for table in tables], ignore_index=True)
    labels = {
        label: pd.Series(union_categoricals([table[label] for table in tables])) for label in LABELS
    }
    table = numbers.assign(
        track=labels["track"],
        condition=sorted_labels(labels["condition"]),
        replicate=sorted_labels(labels["replicate"]),
    )
    if "polyline" in table:
        table["polyline"] = sorted_labels(table["polyline"].astype(object).astype("category"))
    extras = [extra for extra in EXTRAS if extra in table]
    kinds = {tracks.position_kind for tracks in files.values()}
    excluded = [
        (f"{name}/{track}", reason)
        for name, tracks in files.items()
        for track, reason in tracks.excluded.to_numpy()
    ]
    return Tracks(
        table[["track", "time", *first.axes, "condition", "replicate", *extras]],
        length_unit=first.length_unit,
        time_unit=first.time_unit,
        excluded=pd.DataFrame(excluded, columns=first.excluded.columns, dtype=object),
        notes=_merge_notes(files),
        position_kind="length" if kinds == {"length"} else "position",
    )


def _with_file_in_names(table: pd.DataFrame, file: str) -> pd.DataFrame:
    return table.assign(track=table["track"].cat.rename_categories(lambda name: f"{file}/{name}"))


def _require_alike(files: dict[str, Tracks]) -> None:
    (first_name, first), *others = files.items()
    for describe, remedy in _SHARED:
        for name, tracks in others:
            if describe(tracks) != describe(first):
                raise InputError(
                    f"{first_name} has {describe(first)}, but {name} has {describe(tracks)}. "
                    f"{remedy}, or analyse the files apart."
                )


def _merge_notes(files: dict[str, Tracks]) -> tuple[str, ...]:
    """Notes that hold for every file, once, and then the others under their file's name."""
    first, *others = files.values()
    common = [note for note in first.notes if all(note in tracks.notes for tracks in others)]
    particular = [
        f"{name}: {note}"
        for name, tracks in files.items()
        for note in tracks.notes
        if note not in common
    ]
    return (*(f"Each file: {note}" for note in common), *particular)
