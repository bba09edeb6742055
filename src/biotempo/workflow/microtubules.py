"""A whole analysis of microtubule dynamics."""

from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import fields, replace
from typing import cast

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.core.units import parse_duration
from biotempo.data import Tracks
from biotempo.microtubules import (
    Cutoffs,
    Direction,
    Method,
    Seeds,
    microtubule_agreement,
    microtubule_events,
)
from biotempo.report.content import Report
from biotempo.report.microtubules import FILE_PATTERNS, microtubules_report
from biotempo.workflow.conditions import check_conditions, condition_patterns, with_conditions
from biotempo.workflow.microtubules_settings import MicrotubulesSettings
from biotempo.workflow.output import RunOutput
from biotempo.workflow.reading import read, read_experiment
from biotempo.workflow.settings import ReadSettings


def run_microtubules(
    settings: MicrotubulesSettings,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Report:
    """Read the life histories, find their events, compare, and write the output folder."""
    # A mistyped option is refused before any work.
    cutoffs, tolerance = cutoffs_of(settings), _tolerance(settings)
    patterns = [*FILE_PATTERNS, *condition_patterns(settings)]
    output = RunOutput.checked(settings, settings.inputs, patterns)
    tracks, marked = read_experiment(settings), _read_marked(settings)
    check_conditions(tracks, settings)

    found = microtubule_events(
        tracks,
        # microtubule_events refuses any other words.
        method=cast(Method, settings.method),
        direction=cast(Direction, settings.direction),
        seeds=cast(Seeds, settings.seeds),
        cutoffs=cutoffs,
        edits=settings.edits,
        executor=executor,
        progress=progress,
    )
    agreement = microtubule_agreement(found, marked, tolerance=tolerance) if marked else None
    report = with_conditions(
        microtubules_report(found, agreement), found, settings, executor=executor
    )
    output.write(report)
    return report


def cutoffs_of(settings: MicrotubulesSettings) -> Cutoffs:
    """The cut-offs among the settings, as numbers."""
    return Cutoffs.parse(**{field.name: getattr(settings, field.name) for field in fields(Cutoffs)})


def _tolerance(settings: MicrotubulesSettings) -> float:
    try:
        return parse_duration(settings.tolerance)
    except InputError as error:
        raise InputError(f"--tolerance: {error}") from error


def _read_marked(settings: MicrotubulesSettings) -> Tracks | None:
    try:
        return read(settings.marked, _tracing_options(settings)) if settings.marked else None
    except InputError as error:
        raise InputError(f"--marked: {error}") from error


def _tracing_options(settings: MicrotubulesSettings) -> ReadSettings:
    """The reading options, less those that a tracing made in another program has no use for."""
    options, stated = settings, None
    for columns in (settings.columns, None):
        plain = ReadSettings(files=settings.marked, columns=columns, encoding=settings.encoding)
        with suppress(InputError):
            stated, options = read(settings.marked, plain), replace(settings, columns=columns)
            break
    if settings.marked_pixel_size or (stated and stated.length_unit == "um"):
        options = replace(options, pixel_size=settings.marked_pixel_size, length_unit=None)
    if settings.marked_frame_interval or (stated and stated.time_unit == "s"):
        options = replace(options, frame_interval=settings.marked_frame_interval, time_unit=None)
    return options
