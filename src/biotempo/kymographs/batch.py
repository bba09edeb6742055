"""Trace each image of a batch where a worker reads it, and join the lines into `Tracks`."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from biotempo.core.arrays import Singles
from biotempo.core.batches import Progress, executor_or_threads, run_all
from biotempo.core.errors import InputError
from biotempo.core.units import MICROMETRE, SECOND
from biotempo.data.kymograph import Kymograph, Preview
from biotempo.data.tracks import Tracks
from biotempo.io.images import IMAGE_SUFFIXES, UnusableImageError, open_picture
from biotempo.io.kymograph import kymograph_of
from biotempo.io.labels import Labels
from biotempo.io.sources import PathLike, Source, list_sources
from biotempo.io.tracks.batch import FileBatch
from biotempo.io.tracks.calibration import Calibration
from biotempo.io.tracks.design import ReadSheet, match_row, with_scales
from biotempo.io.tracks.design_sheet import DesignSheet, read_design_sheet
from biotempo.io.tracks.reader import assemble
from biotempo.io.tracks.recording import Recording
from biotempo.kymographs.filters import standardised
from biotempo.kymographs.lines import Line, UntraceableError
from biotempo.kymographs.options import TracingOptions

Images = Kymograph | PathLike | Iterable[PathLike]


class Tracer(NamedTuple):
    """What finds the lines in a standardised image, what it seeks, and whether that is one."""

    find: Callable[[Singles], list[Line]]
    sought: str
    is_single: bool


class _TracedImage(NamedTuple):
    recording: Recording
    sureness: pd.DataFrame
    preview: Preview


def trace_images(
    images: Images,
    tracer: Tracer,
    options: TracingOptions,
    executor: Executor | None,
    progress: Progress | None,
) -> Tracks:
    """The tracks of a kymograph, or of all the files that `images` names."""
    given = Calibration.from_options(options)
    if isinstance(images, Kymograph):
        if any(getattr(options, each.name) != each.default for each in TracingOptions.declared()):
            raise InputError("This Kymograph has been read. Give those options to read_kymograph.")
        path = Path(images.source)
        source = Source(path, (path.name,)) if images.source else None
        traced = _trace(images, path.name or "The kymograph", tracer)
        return _joined(
            FileBatch([ReadSheet(traced.recording, source, None, given)], {}), None, [traced]
        )

    sheet = None if options.design is None else read_design_sheet(options.design, options.encoding)
    listing = list_sources(images, sheet.path if sheet else None, IMAGE_SUFFIXES)
    if not listing.sources:
        raise InputError(f"{listing.folder} holds no TIFF or PNG file. Check the folder.")
    matches = {source: match_row(sheet, source) for source in listing.sources}
    scales = {source: with_scales(given, match) for source, match in matches.items()}
    jobs = [partial(_trace_file, source, scales[source], options, tracer) for source in matches]
    with executor_or_threads(executor) as workers:
        outcomes = dict(zip(matches, run_all(jobs, workers, progress), strict=True))

    found = {source: each for source, each in outcomes.items() if isinstance(each, _TracedImage)}
    unused = {source.name: each for source, each in outcomes.items() if isinstance(each, Exception)}
    if not found:
        raise next(iter(unused.values()))
    entries = [ReadSheet(each.recording, key, matches[key], given) for key, each in found.items()]
    tracks = _joined(
        FileBatch(entries, listing.skipped, listing.has_folders), sheet, [*found.values()]
    )
    excluded = [(name, error.reason) for name, error in unused.items()]
    return replace(tracks, excluded=pd.DataFrame(excluded, None, ["track", "reason"], object))


def _trace_file(
    source: Source, given: Calibration, options: TracingOptions, tracer: Tracer
) -> _TracedImage | UnusableImageError:
    try:
        picture = open_picture(source.path, source.name)
        return _trace(kymograph_of(picture, given, options, source.name), source.name, tracer)
    except UnusableImageError as error:
        return error


def _trace(kymograph: Kymograph, name: str, tracer: Tracer) -> _TracedImage:
    try:
        lines = tracer.find(standardised(kymograph.image))
    except UntraceableError as error:
        raise UnusableImageError(name, *error.args) from None
    if not lines:
        raise UnusableImageError(
            name,
            f"no {tracer.sought} stands out from the noise",
            "Check `channel=`, and that time runs down the image or as `time_runs=` says.",
        )
    names = [Path(name).stem] if tracer.is_single else [str(n + 1) for n in range(len(lines))]
    sureness = pd.DataFrame(
        {
            "traced": False,
            "signal_to_noise": [line.signal_to_noise for line in lines],
            "precision": [np.mean(line.errors**2) ** 0.5 * kymograph.pixel_size for line in lines],
            "doubtful_share": [line.doubtful.mean() for line in lines],
        }
    )
    return _TracedImage(_recording(lines, names, kymograph, name), sureness, kymograph.preview())


def _recording(lines: list[Line], names: list[str], kymograph: Kymograph, name: str) -> Recording:
    track = np.repeat(np.arange(len(lines)), [len(line.places) for line in lines])
    rows = np.concatenate([line.start + np.arange(len(line.places)) for line in lines])
    numbers = {
        "time": rows * float(kymograph.frame_interval),
        "x": np.concatenate([line.places for line in lines]) * kymograph.pixel_size,
        "seed_x": np.array([line.seed for line in lines])[track] * kymograph.pixel_size,
        "polarity": np.array([line.polarity for line in lines], float)[track],
    }
    known = {column: values for column, values in numbers.items() if np.isfinite(values).any()}
    labels, units = {"track": Labels(track, names)}, {"time": SECOND, "x": MICROMETRE}
    return Recording(name, known, labels, {**units}, {}, kymograph.notes, "position")


def _joined(batch: FileBatch, sheet: DesignSheet | None, images: list[_TracedImage]) -> Tracks:
    tracks = assemble(batch, sheet, are_calibrated=True)
    sureness = pd.concat([image.sureness for image in images], ignore_index=True)
    files = tracks.origins["file"].unique()
    return replace(
        tracks,
        origins=tracks.origins.join(sureness),
        previews={file: image.preview for file, image in zip(files, images, strict=True)},
    )
