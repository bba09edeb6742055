"""What is recognised in files and folders, as rows of a label and a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.data import TimeCourse, Tracks
from biotempo.io.courses import looks_like_time_course
from biotempo.io.courses.reader import read_time_course
from biotempo.io.tracks.reader import read_tracks
from biotempo.io.tracks.sources import list_sources
from biotempo.workflow.commands.inspect import InspectCommand

UNIT_NAMES = {"px": "pixels", "frame": "frames", "unknown": "an unknown unit"}
MOST_LISTED = 10

Rows = list[tuple[str, str]]


class Inspected(NamedTuple):
    """A file or a batch, and what was recognised in it or why it could not be read."""

    name: str
    outcome: Rows | InputError


def inspect_files(command: InspectCommand) -> Iterator[Inspected]:
    """Each file or folder in turn. A batch that cannot be read is followed by each of its files."""
    # A design sheet describes the files together.
    batches = [command.files] if command.as_tracks.design else [(path,) for path in command.files]
    for paths in batches:
        name = ", ".join(map(str, paths))
        if len(paths) == 1 and not paths[0].is_dir():
            yield Inspected(name, _attempt(paths, command, command.as_tracks.design))
            continue
        if not _asks_for_course(command):
            yield (whole := Inspected(name, _attempt(paths, command, command.as_tracks.design)))
            if not isinstance(whole.outcome, InputError):
                continue
        for file in _files_in(paths, command):
            yield Inspected(str(file), _attempt([file], command, None))


def _files_in(paths: Sequence[Path], command: InspectCommand) -> list[Path]:
    try:
        listing = list_sources(paths, command.as_tracks.design or command.as_course.samples)
    except InputError:
        return [path for path in paths if path.is_file()]
    return [source.path for source in listing.sources]


def _asks_for_course(command: InspectCommand) -> bool:
    course = command.as_course
    has_option = (
        course.samples or course.standard_errors or course.worksheet or course.transform != "auto"
    )
    return command.kind == "course" or (command.kind == "auto" and bool(has_option))


def _attempt(
    paths: Sequence[Path], command: InspectCommand, design: Path | None
) -> Rows | InputError:
    is_course = _asks_for_course(command) or (
        command.kind == "auto"
        and len(paths) == 1
        and paths[0].is_file()
        and looks_like_time_course(paths[0], encoding=command.as_tracks.encoding)
    )
    try:
        if is_course:
            return describe_course(read_time_course(paths[0], **vars(command.as_course)))
        return describe_tracks(
            read_tracks(paths, **vars(replace(command.as_tracks, design=design)))
        )
    except InputError as error:
        return error


def describe_tracks(tracks: Tracks) -> Rows:
    """Counts, units, sampling and design, and then what was left out and assumed."""
    points = np.diff(tracks.offsets)
    steps = tracks.table.groupby("track", observed=True)["time"].diff()
    times = f"in {UNIT_NAMES.get(tracks.time_unit, tracks.time_unit)}"
    if (steps > 0).any():
        times += f"; the median step is {steps[steps > 0].median():.4g}"
    length_unit = UNIT_NAMES.get(tracks.length_unit, tracks.length_unit)
    files = f", in {len(tracks.sources):,} files" * (len(tracks.sources) > 1)
    return [
        ("Read as", "tracks, for transport or microtubules. Change this with `kind='course'`."),
        ("Tracks", f"{len(tracks):,}{files}"),
        ("Points", f"{points.sum():,}; from {points.min():,} to {points.max():,} in a track"),
        ("Positions", f"{', '.join(tracks.axes)}, in {length_unit}"),
        ("Times", times),
        *_groups(tracks.labels, "track"),
        *_listed(
            "Left out", (f"{row.track}: {row.reason}" for row in tracks.excluded.itertuples())
        ),
        *(("Note", note) for note in tracks.notes),
    ]


def describe_course(course: TimeCourse) -> Rows:
    """The same for a time course, whose notes count the features that were left out."""
    features, samples = course.values.shape
    times = course.times
    unit = UNIT_NAMES.get(course.time_unit, course.time_unit)
    return [
        ("Read as", "a time course, for phases or bands. Change this with `kind='tracks'`."),
        ("Features", f"{features:,}"),
        ("Samples", f"{samples:,}"),
        (
            f"{course.time_name.capitalize()}s",
            f"{len(times):,}, from {times[0]:g} to {times[-1]:g}, in {unit}",
        ),
        ("Values", f"{course.transform_sentence} Change this with `transform=`."),
        *_groups(course.samples, "sample"),
        *(("Note", note) for note in course.notes),
    ]


def _groups(labels: pd.DataFrame, noun: str) -> Rows:
    """Each condition's size, from a table with one row for each track or sample."""
    sizes = labels.groupby("condition", sort=False)["replicate"].agg(["size", "nunique"])
    lines = (
        f"{name}: {counted(size, noun)} in {counted(replicates, 'replicate')}"
        for name, size, replicates in sizes.itertuples()
    )
    return _listed("Condition", lines)


def _listed(label: str, lines: Iterable[str]) -> Rows:
    shown = list(lines)
    if unshown := shown[MOST_LISTED:]:
        shown[MOST_LISTED:] = [f"and {len(unshown):,} more"]
    return [(label, line) for line in shown]
