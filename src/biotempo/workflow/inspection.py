"""What is recognised in files and folders, as rows of a label and a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.data import TimeCourse, Tracks
from biotempo.io.courses import looks_like_time_course
from biotempo.io.courses.formats.registry import FORMATS
from biotempo.io.courses.headers import BLOCKS
from biotempo.io.courses.reader import read_time_course
from biotempo.io.drafts import UnclearDesignError
from biotempo.io.images import IMAGE_SUFFIXES
from biotempo.io.kymograph import read_kymograph
from biotempo.io.options import KymographOptions
from biotempo.io.sources import Source, list_sources
from biotempo.io.tracks.formats.registry import LAYOUTS
from biotempo.io.tracks.headers import ROLES as TRACK_ROLES
from biotempo.io.tracks.reader import read_tracks
from biotempo.workflow.commands.inspect import InspectCommand
from biotempo.workflow.reading import holds_kymographs

UNIT_NAMES = {"px": "pixels", "frame": "frames", "unknown": "an unknown unit"}
MOST_LISTED, MOST_TIMES = 10, 24

Rows = list[tuple[str, str]]


class Inspected(NamedTuple):
    """A file or a batch, and what was recognised in it or why it could not be read."""

    name: str
    outcome: Rows | InputError


def inspect_files(command: InspectCommand) -> Iterator[Inspected]:
    """Each file or folder in turn. A batch that cannot be read is followed by each of its files."""
    files, encoding = command.files, command.as_tracks.encoding
    # A design sheet describes the files together, and files of one sample each are one course.
    is_one_batch = command.as_tracks.design or (
        len(files) > 1
        and command.kind != "tracks"
        and all(path.is_file() for path in files)
        and looks_like_time_course(files, encoding=encoding)
    )
    for paths in [files] if is_one_batch else [(path,) for path in files]:
        name = ", ".join(map(str, paths)) if len(paths) <= MOST_LISTED else f"{len(paths):,} files"
        is_batch = len(paths) > 1 or paths[0].is_dir()
        holds_course = command.kind != "tracks" and looks_like_time_course(paths, encoding=encoding)
        if holds_course or not (is_batch and _asks_for_course(command)):
            outcome = _attempt(paths, command, is_course=holds_course or _asks_for_course(command))
            yield Inspected(name, outcome)
            if holds_course or not is_batch or not isinstance(outcome, InputError):
                continue
        alone = replace(command.as_tracks, design=None)
        for file in _files_in(paths, command):
            yield from inspect_files(replace(command, files=(file,), as_tracks=alone))


def _files_in(paths: Sequence[Path], command: InspectCommand) -> list[Path]:
    try:
        listing = list_sources(paths, command.as_tracks.design or command.as_course.samples)
    except InputError:
        return [path for path in paths if path.is_file()]
    return [source.path for source in listing.sources]


def _asks_for_course(command: InspectCommand) -> bool:
    """Whether the user says so, or gives an option that only a course takes."""
    course = command.as_course
    has_option = (
        any((course.samples, course.standard_errors, course.worksheet, course.transform != "auto"))
        or course.format in FORMATS.keys() - LAYOUTS
        or any(role not in TRACK_ROLES for role in course.columns or ())
    )
    return command.kind == "course" or (command.kind == "auto" and has_option)


def _attempt(
    paths: Sequence[Path], command: InspectCommand, *, is_course: bool
) -> Rows | InputError:
    try:
        if is_course:
            return describe_course(read_time_course(paths, **vars(command.as_course)))
        if holds_kymographs(paths, command.as_tracks):
            return describe_kymographs(paths, command)
        return describe_tracks(read_tracks(paths, **vars(command.as_tracks)))
    except InputError as error:
        if is_course or command.kind == "tracks" or isinstance(error, UnclearDesignError):
            return error
        return InputError(f"{error} If this is a time course, not tracks, give `kind='course'`.")


def describe_draft(error: InputError) -> Rows:
    """The first rows of the sheet that would settle a design, if that was the trouble."""
    if not isinstance(error, UnclearDesignError):
        return []
    lines = error.draft.to_csv(index=False).splitlines()
    return [*_listed("Draft", lines), ("", "An analysis writes the whole draft, to be corrected.")]


def describe_kymographs(paths: Sequence[Path], command: InspectCommand) -> Rows:
    """Each image's size and scales, or why it cannot be traced."""
    options = vars(KymographOptions.of(vars(command.as_tracks) | vars(command.as_image)))

    def described(source: Source) -> str:
        try:
            return f"{source.name}: {read_kymograph(source.path, **options)!r}"
        except InputError as error:
            return str(error)

    sources = list_sources(paths, None, IMAGE_SUFFIXES).sources
    return [
        ("Read as", f"{counted(len(sources), 'kymograph')}, which an analysis of tracks traces."),
        *(("Image", described(source)) for source in sources[:MOST_LISTED]),
    ]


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
    """The same for a time course, with how its samples were read."""
    samples, times = course.samples, course.times
    unit = UNIT_NAMES.get(course.time_unit, course.time_unit)
    sizes = samples.groupby(["condition", "time"]).size()
    each = " to ".join(map(str, sorted({sizes.min(), sizes.max()})))
    shown = ", ".join(f"{time:g}" for time in times[:MOST_TIMES]) + ", ..." * (
        len(times) > MOST_TIMES
    )
    symbols = "" if course.symbols is None else f"; symbols {quoted(course.symbols[:3].tolist())}"
    values = course.values.to_numpy()
    excluded = course.excluded.groupby("reason", sort=False)["feature"]
    return [
        ("Read as", "a time course. Change this with `kind='tracks'`."),
        ("Features", f"{len(values):,}, such as {quoted(list(course.values.index[:3]))}{symbols}"),
        ("Samples", f"{len(samples):,}; {each} for each condition and {course.time_name}"),
        (
            f"{course.time_name.capitalize()}s",
            f"{len(times):,}, from {times[0]:g} to {times[-1]:g}, in {unit}: {shown}",
        ),
        (
            "Values",
            f"from {np.nanmin(values):.4g} to {np.nanmax(values):.4g}. "
            f"{course.transform_sentence} Change this with `transform=`.",
        ),
        *_groups(samples, "sample"),
        *(
            (role.capitalize(), quoted(list(samples[role].unique())))
            for role in BLOCKS
            if role in samples
        ),
        *(
            ("Sample", _describe_sample(samples.iloc[row]))
            for row in dict.fromkeys([0, len(samples) // 2, len(samples) - 1])
        ),
        *_listed(
            "Left out",
            (
                f"{len(names):,}, such as {quoted(list(names[:3]))}: {why}"
                for why, names in excluded
            ),
        ),
        *(("Note", note) for note in course.notes if not note.startswith("Excluded")),
    ]


def _describe_sample(sample: pd.Series) -> str:
    labels = ", ".join(f"{role} {name}" for role, name in sample.iloc[2:].items())
    return f"{sample['sample']} is at {sample['time']:g}, {labels}"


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
