"""A whole analysis of microtubule dynamics."""

from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace

from biotempo.comparison.options import ComparisonOptions
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.io.options import TrackFileOptions
from biotempo.io.tracks.reader import read_tracks
from biotempo.microtubules import microtubule_agreement, microtubule_events
from biotempo.microtubules.agreement import Agreement
from biotempo.microtubules.result import MicrotubuleEvents
from biotempo.report.content import Report
from biotempo.report.microtubules import microtubules_report
from biotempo.workflow.commands.microtubules import MicrotubulesCommand
from biotempo.workflow.conditions import check_conditions, with_conditions, with_design_sheet
from biotempo.workflow.reading import read_beside, read_experiment


def analyse(
    command: MicrotubulesCommand, executor: Executor | None, progress: Progress | None
) -> Report:
    """Read the life histories, find their events, and compare."""
    tracks, marked = read_experiment(command), _read_marked(command)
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
    return with_conditions(microtubules_report(found, agreement), found, options, executor=executor)


def _read_marked(command: MicrotubulesCommand) -> Tracks | None:
    try:
        return read_beside(command.marked, _tracing_options(command)) if command.marked else None
    except InputError as error:
        raise InputError(f"`marked=`: {error}") from error


def _tracing_options(command: MicrotubulesCommand) -> TrackFileOptions:
    """The reading options, less those that a tracing made in another program has no use for."""
    options, stated = command.reading, None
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
