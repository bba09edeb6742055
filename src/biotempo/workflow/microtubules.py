"""A whole analysis of microtubule dynamics."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from biotempo.comparison.options import ComparisonOptions
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.io.options import TrackFileOptions
from biotempo.io.tracks.batch import list_track_files
from biotempo.io.tracks.formats.imagej_roi import ONE_TIP, ROI_SUFFIXES
from biotempo.io.tracks.reader import read_tracks
from biotempo.kymographs import trace_tip
from biotempo.microtubules import microtubule_agreement, microtubule_events
from biotempo.microtubules.agreement import Agreement
from biotempo.microtubules.result import MicrotubuleEvents
from biotempo.report.content import Report
from biotempo.report.kymographs import with_kymographs
from biotempo.report.microtubules import microtubules_report
from biotempo.workflow.commands.microtubules import MicrotubulesCommand
from biotempo.workflow.conditions import check_conditions, with_conditions, with_design_sheet
from biotempo.workflow.reading import holds_kymographs, read_beside, read_experiment


def analyse(
    command: MicrotubulesCommand, executor: Executor | None, progress: Progress | None
) -> Report:
    """Read the life histories, find their events, and compare."""
    reading = command.reading
    if not holds_kymographs(command.files, reading):
        reading = _with_rois_as_tips(command.files, reading)
    tracks = read_experiment(replace(command, reading=reading), trace_tip, executor, progress)
    marked = _read_marked(command, tracks)
    check_conditions(tracks, command.comparing)
    found = microtubule_events(
        tracks, edits=command.edits, executor=executor, progress=progress, **vars(command.finding)
    )
    result = microtubule_agreement(found, marked, **vars(command.matching)) if marked else found
    return with_design_sheet(report_on(result, command.comparing, executor), tracks, command)


def report_on(
    result: MicrotubuleEvents | Agreement, options: ComparisonOptions, executor: Executor | None
) -> Report:
    """The report on events, or on their agreement with a tracing, with any conditions compared."""
    found, agreement = (result.found, result) if isinstance(result, Agreement) else (result, None)
    report = with_kymographs(microtubules_report(found, agreement), found)
    return with_conditions(report, found, options, executor=executor)


def _with_rois_as_tips(files: Sequence[Path], options: TrackFileOptions) -> TrackFileOptions:
    """People trace each event of a microtubule as a line of its own, and save them as one set."""
    sources = list_track_files(files, options.design, options.format).sources
    are_rois = sources and all(each.path.suffix.lower() in ROI_SUFFIXES for each in sources)
    return replace(options, format=ONE_TIP) if are_rois and options.format == "auto" else options


def _read_marked(command: MicrotubulesCommand, tracks: Tracks) -> Tracks | None:
    try:
        return (
            read_beside(command.marked, _tracing_options(command, tracks))
            if command.marked
            else None
        )
    except InputError as error:
        raise InputError(f"`marked=`: {error}") from error


def _tracing_options(command: MicrotubulesCommand, tracks: Tracks) -> TrackFileOptions:
    """The reading options, less those that a tracing made in another program has no use for."""
    options, stated = command.reading, None
    if tracks.previews:
        options = _with_scales_of_images(replace(options, format="auto"), tracks)
    options = _with_rois_as_tips(command.marked, options)
    for columns in (options.columns, None):
        with suppress(InputError):
            stated = read_tracks(command.marked, columns=columns, encoding=options.encoding)
            options = replace(options, columns=columns)
            break
    if command.marked_pixel_size or (stated and stated.length_unit == "um"):
        options = replace(options, pixel_size=command.marked_pixel_size, length_unit=None)
    if command.marked_frame_interval or (stated and stated.time_unit == "s"):
        options = replace(options, frame_interval=command.marked_frame_interval, time_unit=None)
    return options


def _with_scales_of_images(options: TrackFileOptions, tracks: Tracks) -> TrackFileOptions:
    """A tracing in pixels was made on the same images, so it has their scales if they share one."""
    scales = {(each.pixel_size, each.frame_interval) for each in tracks.previews.values()}
    pixel_size, frame_interval = scales.pop() if len(scales) == 1 else (None, None)
    return replace(options, pixel_size=pixel_size, frame_interval=frame_interval)
