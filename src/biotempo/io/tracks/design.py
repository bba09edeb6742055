"""Each recording's place in the experiment, from its columns, a design sheet, or its folders."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.labels import Labels
from biotempo.io.sources import Source
from biotempo.io.tracks.calibration import Calibration
from biotempo.io.tracks.design_sheet import DesignRow, DesignSheet
from biotempo.io.tracks.folders import GROUPS, folder_labels
from biotempo.io.tracks.recording import Recording


@dataclass(frozen=True)
class Match:
    """A row of a design sheet, and the file, sheet or folder that it was taken to mean."""

    row: DesignRow
    place: str


@dataclass(frozen=True)
class ReadSheet:
    """A recording, where it came from, its row in the design sheet, and its scales."""

    recording: Recording
    source: Source | None
    match: Match | None
    calibration: Calibration


def match_row(sheet: DesignSheet | None, source: Source) -> Match | None:
    """The row that names the source most exactly: its sheet, its file, or a folder above."""
    if sheet is None or sheet.is_by_track:
        return None
    found = (Match(sheet.rows[key], place) for key, place in _names(source) if key in sheet.rows)
    return next(found, None)


def with_scales(given: Calibration, match: Match | None) -> Calibration:
    """The options, with the scales of a file's row in place of theirs."""
    if match and match.row.pixel_size:
        origin = "the design sheet's pixel size"
        given = replace(given, pixel_size=match.row.pixel_size, pixel_size_origin=origin)
    if match and match.row.frame_interval:
        origin = "the design sheet's interval"
        given = replace(
            given, frame_interval=match.row.frame_interval, frame_interval_origin=origin
        )
    return given


def assign_groups(
    entries: Sequence[ReadSheet], sheet: DesignSheet | None, *, has_folders: bool
) -> tuple[list[Recording], list[str]]:
    """The recordings with their conditions and replicates, and notes on where those came from."""
    recordings = [entry.recording for entry in entries]
    notes = list(sheet.notes) if sheet else []
    if sheet:
        label = _label_tracks if sheet.is_by_track else _label_files
        recordings, used = label(entries, sheet)
        notes.append(f"Followed {sheet.name} for {len(used):,} of its {len(sheet.rows):,} rows.")
        if unused := [key for key in sheet.rows if key not in used]:
            notes.append(
                f"Rows of {sheet.name} that match nothing that was read: {quoted(unused)}."
            )

    known = [group for group in GROUPS if all(group in each.labels for each in recordings)]
    if sources := [entry.source for entry in entries if entry.source]:
        labels, folder_notes = folder_labels(sources, known, is_required=has_folders and not sheet)
        notes += folder_notes
        for group, names in labels.items():
            recordings = [
                _labelled(each, {group: Labels.constant(name, len(each))}, "its folder")
                for each, name in zip(recordings, names, strict=True)
            ]
    _require_all_or_none(recordings)
    return recordings, notes


def _names(source: Source) -> Iterator[tuple[str, str]]:
    """Each way to write the source or a folder above it, the most exact first; and its meaning."""
    whole = Path(os.path.abspath(source.path)).parts  # noqa: PTH100
    parts = [unicodedata.normalize("NFC", part).strip("/\\") for part in whole if part != "/"]
    parts += [source.sheet] if source.sheet else []
    file_end = len(parts) - bool(source.sheet)
    for end in range(len(parts), 0, -1):
        place = "/".join(parts[:end])
        for start in range(end):
            name = "/".join(parts[start:end])
            yield name, place
            if end == file_end:
                yield name.removesuffix(PurePosixPath(name).suffix), place


def _label_files(
    entries: Sequence[ReadSheet], sheet: DesignSheet
) -> tuple[list[Recording], set[str]]:
    if unlisted := [entry.recording.name for entry in entries if entry.match is None]:
        raise InputError(
            f"{sheet.name} has no row for {quoted(unlisted)}. It lists {quoted(list(sheet.rows))}. "
            "Add the rows, or leave those files out."
        )
    meanings: dict[str, ReadSheet] = {}
    recordings = []
    for entry in entries:
        assert entry.match
        row, recording = entry.match.row, entry.recording
        first = meanings.setdefault(row.key, entry)
        if first.match != entry.match:
            raise InputError(
                f"{sheet.name} lists {row.key!r}, which fits both {first.recording.name} and "
                f"{recording.name}. Give each a row, with its folder."
            )
        labels = {
            group: Labels.constant(name, len(recording)) for group, name in row.labels.items()
        }
        recordings.append(_labelled(recording, labels, sheet.name))
    return recordings, set(meanings)


def _label_tracks(
    entries: Sequence[ReadSheet], sheet: DesignSheet
) -> tuple[list[Recording], set[str]]:
    recordings, used = [], set[str]()
    for recording in (entry.recording for entry in entries):
        track = recording.labels["track"].sorted()
        prefix = f"{recording.name}/" if len(entries) > 1 else ""
        names = [prefix + name for name in track.names]
        if unlisted := [name for name in names if name not in sheet.rows]:
            raise InputError(
                f"{sheet.name} has no row for the tracks {quoted(unlisted)}. Add them."
            )
        labels = {}
        for group in GROUPS:
            cells = [sheet.rows[name].labels.get(group, "") for name in names]
            if all(cells):
                labels[group] = Labels.merging(track.codes, cells)
            elif any(cells):
                raise InputError(
                    f"{sheet.name} gives no {group} for {names[cells.index('')]!r}, but does for "
                    "other tracks. Fill it in."
                )
        recordings.append(_labelled(recording, labels, sheet.name))
        used.update(names)
    return recordings, used


def _labelled(recording: Recording, labels: dict[str, Labels], origin: str) -> Recording:
    """The recording with more labels, which must agree with those that it has."""
    for group in labels.keys() & recording.labels.keys():
        own, given = recording.labels[group], labels[group]
        pairs = Labels.joined([own, given])
        for row in np.unique(pairs.codes, return_index=True)[1]:
            if own.at(row) != given.at(row):
                raise InputError(
                    f"{recording.name} has the {group} {own.at(row)!r}, but {origin} says "
                    f"{given.at(row)!r}. Make them agree, or ignore the file's column with "
                    f"`columns={{'{group}': None}}`."
                )
    return replace(recording, labels=recording.labels | labels)


def _require_all_or_none(recordings: list[Recording]) -> None:
    for group in GROUPS:
        lacking = [each.name for each in recordings if group not in each.labels]
        if 0 < len(lacking) < len(recordings):
            raise InputError(
                f"No {group} is given for {quoted(lacking)}, but other files have one. Give every "
                "file its own, in a column or with `design=`."
            )
