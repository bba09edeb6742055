"""What is recognised in files and folders, as rows of a label and a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.data import TimeCourse, Tracks
from biotempo.io.courses import looks_like_time_course
from biotempo.io.tracks.sources import list_sources
from biotempo.workflow.courses import CourseSettings, read_course
from biotempo.workflow.reading import read
from biotempo.workflow.settings import ReadSettings

UNIT_NAMES = {"px": "pixels", "frame": "frames", "unknown": "an unknown unit"}
TRANSFORMS = {"none": "as in the file", "log2": "log2", "counts": "log2 of scaled counts"}
MOST_LISTED = 10

Rows = list[tuple[str, str]]


@dataclass(frozen=True, kw_only=True)
class InspectSettings(ReadSettings):
    """The options of both readers, and which reader to use: "tracks", "course" or "auto"."""

    kind: str = "auto"
    samples: Path | None = None
    transform: str | None = None
    worksheet: str | None = None


class Inspected(NamedTuple):
    """A file or a batch, and what was recognised in it or why it could not be read."""

    name: str
    outcome: Rows | InputError


def inspect_files(settings: InspectSettings) -> Iterator[Inspected]:
    """Each file or folder in turn. A batch that cannot be read is followed by each of its files."""
    # A design sheet describes the files together.
    batches = [settings.files] if settings.design else [(path,) for path in settings.files]
    for paths in batches:
        name = ", ".join(map(str, paths))
        if len(paths) == 1 and not paths[0].is_dir():
            yield Inspected(name, _attempt(paths, settings, settings.design))
            continue
        if not _asks_for_course(settings):
            yield (whole := Inspected(name, _attempt(paths, settings, settings.design)))
            if not isinstance(whole.outcome, InputError):
                continue
        for file in _files_in(paths, settings):
            yield Inspected(str(file), _attempt([file], settings, None))


def _files_in(paths: Sequence[Path], settings: InspectSettings) -> list[Path]:
    try:
        listing = list_sources(paths, settings.design or settings.samples)
    except InputError:
        return [path for path in paths if path.is_file()]
    return [source.path for source in listing.sources]


def _asks_for_course(settings: InspectSettings) -> bool:
    has_option = settings.samples or settings.transform or settings.worksheet
    return settings.kind == "course" or (settings.kind == "auto" and bool(has_option))


def _attempt(
    paths: Sequence[Path], settings: InspectSettings, design: Path | None
) -> Rows | InputError:
    is_course = _asks_for_course(settings) or (
        settings.kind == "auto"
        and len(paths) == 1
        and paths[0].is_file()
        and looks_like_time_course(paths[0], encoding=settings.encoding)
    )
    try:
        if is_course:
            return describe_course(read_course(_course_settings(paths[0], settings)))
        return describe_tracks(read(paths, settings, design=design))
    except InputError as error:
        return error


def _course_settings(file: Path, settings: InspectSettings) -> CourseSettings:
    return CourseSettings(
        files=(file,),
        output=Path(),
        samples=settings.samples,
        transform=settings.transform or "auto",
        time_unit=settings.time_unit,
        columns=settings.columns,
        worksheet=settings.worksheet,
        encoding=settings.encoding,
    )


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
        ("Read as", "tracks, for transport or microtubules. Change this with --kind course."),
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
        ("Read as", "a time course, for phases or bands. Change this with --kind tracks."),
        ("Features", f"{features:,}"),
        ("Samples", f"{samples:,}"),
        (
            f"{course.time_name.capitalize()}s",
            f"{len(times):,}, from {times[0]:g} to {times[-1]:g}, in {unit}",
        ),
        ("Values", f"{TRANSFORMS[course.transform]}. Change this with --transform."),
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
