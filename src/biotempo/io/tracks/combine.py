"""Joining recordings into one batch."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import starts_of
from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.core.units import FRAME, MICROMETRE, PIXEL, SECOND, LengthUnit, TimeUnit, Unit
from biotempo.data.tracks import AXES, SEEDS, PositionKind, Tracks
from biotempo.io.frames import text_frame
from biotempo.io.labels import Labels
from biotempo.io.naming import describe_names
from biotempo.io.tracks.calibration import symbol_of
from biotempo.io.tracks.folders import DEFAULT_LABELS
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.track_names import distinct_labels, name_movies

_LENGTH_UNITS: dict[Unit | None, LengthUnit] = {MICROMETRE: "um", PIXEL: "px"}
_TIME_UNITS: dict[Unit | None, TimeUnit] = {SECOND: "s", FRAME: "frame"}
_UNLABELLED = {
    group: pd.CategoricalDtype(pd.Index([name], dtype=object))
    for group, name in DEFAULT_LABELS.items()
}

# Shorter files could hold the same positions by chance.
_FEWEST_POINTS_OF_A_COPY = 10

# What files must have in common, and what to do if they do not.
_SHARED: tuple[tuple[Callable[[Recording], str], str], ...] = (
    (
        lambda each: f"the length unit {symbol_of(each.units['x'])!r}",
        "Give the missing scale or unit, such as `pixel_size='0.1um'` or `length_unit='um'`",
    ),
    (
        lambda each: f"the time unit {symbol_of(each.units['time'])!r}",
        "Give the missing scale or unit, such as `frame_interval='50ms'` or `time_unit='s'`",
    ),
    (
        lambda each: f"the axes {', '.join(axis for axis in AXES if axis in each.numbers)}",
        "Leave out the extra axis, such as with `columns={'z': None}`",
    ),
    (
        lambda each: "traced vertices" if "polyline" in each.labels else "tracked points",
        "Give traced events with `marked=`",
    ),
)


def combine(recordings: Sequence[Recording], design: pd.DataFrame, *, are_files: bool) -> Tracks:
    """One batch, in which each track's name starts with its file's, if there are several."""
    _require_alike(recordings)
    first = recordings[0]
    prefixes = [f"{each.name}/" if len(recordings) > 1 else "" for each in recordings]
    groups = {
        group: _labels(recordings, group)
        for group in (*DEFAULT_LABELS, "polyline")
        if group in first.labels
    }
    count = sum(map(len, recordings))
    labels = {
        group: pd.Categorical.from_codes(np.zeros(count, np.int8), dtype=kind, validate=False)
        for group, kind in _UNLABELLED.items()
    } | {group: names.as_categorical() for group, names in groups.items()}
    extras = [
        name for name in (*SEEDS, "polarity") if any(name in each.numbers for each in recordings)
    ]
    table = {
        "track": _tracks(recordings, prefixes).as_categorical(),
        **{name: _numbers(recordings, name) for name in ("time", *AXES) if name in first.numbers},
        **labels,
        **{name: _numbers(recordings, name) for name in extras},
    }
    excluded = [
        (prefix + track, reason)
        for prefix, each in zip(prefixes, recordings, strict=True)
        for track, reason in each.excluded.items()
    ]
    group_notes = [
        note
        for group in DEFAULT_LABELS
        if group in groups
        for note in describe_names(group, groups[group].names)
    ]
    kinds = {each.position_kind for each in recordings}
    return Tracks(
        pd.DataFrame(table, copy=False),
        length_unit=_LENGTH_UNITS.get(first.units["x"], "unknown"),
        time_unit=_TIME_UNITS.get(first.units["time"], "unknown"),
        excluded=text_frame(excluded, ["track", "reason"]),
        notes=(*_merge_notes(recordings), *group_notes, *_describe_copies(recordings)),
        position_kind=max(kinds, key=get_args(PositionKind).index),
        design=design,
        origins=_origins(recordings, are_files=are_files),
    )


def _origins(recordings: Sequence[Recording], *, are_files: bool) -> pd.DataFrame:
    """Each track's file, its name there, and its movie: the file, and any label within that."""
    rows = []
    for each in recordings:
        file = each.name if are_files else ""
        track = each.labels["track"]
        starts = starts_of(track.codes)
        rows += [
            (file, track.names[code], f"{file}/{movie}" if file and movie else file or movie)
            for code, movie in zip(
                track.codes[starts].tolist(), name_movies(each.labels, starts), strict=True
            )
        ]
    origins = text_frame(rows, ["file", "name", "movie"])
    return origins.assign(traced=True) if all(each.is_traced for each in recordings) else origins


def _tracks(recordings: Sequence[Recording], prefixes: list[str]) -> Labels:
    """Tracks are coded in the order of their rows, with no name that does not occur."""
    names, sizes = [], []
    for prefix, each in zip(prefixes, recordings, strict=True):
        track = each.labels["track"]
        points = np.diff(
            np.searchsorted(track.codes, np.arange(len(track.names), dtype=track.codes.dtype)),
            append=len(each),
        )
        names += [prefix + track.names[code] for code in np.flatnonzero(points).tolist()]
        sizes.append(points[points > 0])
    codes = np.repeat(np.arange(len(names), dtype=np.int32), np.concatenate(sizes))
    return distinct_labels(codes, names, "The batch")


def _labels(recordings: Sequence[Recording], group: str) -> Labels:
    return Labels.concatenate([each.labels[group] for each in recordings]).sorted()


def _numbers(recordings: Sequence[Recording], column: str) -> NDArray[np.float64]:
    parts = [
        each.numbers[column] if column in each.numbers else np.full(len(each), np.nan)
        for each in recordings
    ]
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


def _require_alike(recordings: Sequence[Recording]) -> None:
    first, *others = recordings
    for describe, remedy in _SHARED:
        expected = describe(first)
        for other in others:
            if describe(other) != expected:
                raise InputError(
                    f"{first.name} has {expected}, but {other.name} has {describe(other)}. "
                    f"{remedy}, or analyse the files apart."
                )


def _merge_notes(recordings: Sequence[Recording]) -> list[str]:
    """Each note once, after the files that it holds for."""
    if len(recordings) == 1:
        return list(recordings[0].notes)
    files: dict[str, list[str]] = {}
    for each in recordings:
        for note in dict.fromkeys(each.notes):
            files.setdefault(note, []).append(each.name)

    def scope(names: list[str]) -> str:
        if len(names) == len(recordings):
            return "Each file"
        return (
            names[0]
            if len(names) == 1
            else f"{names[0]} and {counted(len(names) - 1, 'other file')}"
        )

    widest_first = sorted(files.items(), key=lambda item: len(item[1]) < len(recordings))
    return [f"{scope(names)}: {note}" for note, names in widest_first]


def _describe_copies(recordings: Sequence[Recording]) -> list[str]:
    """Point out files with the same positions, such as a tracker's XML and its table."""
    if len(recordings) == 1:
        return []
    summaries = {
        each.name: (len(x), f"{x.min():.2f} {x.max():.2f} {x.sum():.6g}")
        for each in recordings
        if len(x := each.numbers["x"]) >= _FEWEST_POINTS_OF_A_COPY
    }
    counts = Counter(summaries.values())
    copies = [name for name, summary in summaries.items() if counts[summary] > 1]
    note = f"These seem to hold the same tracks, which then count twice: {quoted(copies)}."
    return [note] if copies else []
