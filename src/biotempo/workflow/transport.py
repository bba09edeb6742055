"""A whole analysis of cargo transport."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import fields, replace
from typing import Any, cast

from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.io.tracks.polarity_sheet import read_track_values
from biotempo.report.content import Report
from biotempo.report.transport import FILE_PATTERNS, StatisticsOptions, transport_report
from biotempo.transport import MergeSettings, parse_tracks
from biotempo.transport.cutoffs import MAX_RMS, MIN_DURATION, MIN_LENGTH
from biotempo.transport.merge import Band
from biotempo.transport.result import Method
from biotempo.transport.selection import require_seed
from biotempo.workflow.conditions import check_conditions, condition_patterns, with_conditions
from biotempo.workflow.output import RunOutput
from biotempo.workflow.reading import read, read_experiment
from biotempo.workflow.settings import TransportSettings


def run_transport(
    settings: TransportSettings,
    *,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Read the tracks, parse them, and write the output folder. Returns what the report says."""
    patterns = [*FILE_PATTERNS, *condition_patterns(settings)]
    output = RunOutput.checked(settings, settings.inputs, patterns)
    tracks = read_experiment(settings)
    check_conditions(tracks, settings)
    options = _statistics_options(settings, tracks)
    parsed = parse_tracks(
        tracks,
        calibration=read(settings.calibration, settings) if settings.calibration else None,
        method=cast(Method, settings.method),  # parse_tracks refuses any other
        merge=MergeSettings(cast(Band, settings.band), settings.prior),
        pause_speed=settings.pause_speed,
        drift=read(settings.drift, settings) if settings.drift else None,
        **_orientation(settings, tracks),
        edits=settings.edits,
        executor=executor,
        progress=progress,
    )
    report = with_conditions(
        transport_report(parsed, options),
        parsed,
        settings,
        executor=executor,
        censor=settings.censor,
    )
    if settings.calibration:
        names = ", ".join(file.name for file in settings.calibration)
        note = f"The noise was measured in {names}, whose cargo is taken not to move."
        report = replace(report, notes=[*report.notes, note])
    output.write(report)
    return report


def _statistics_options(settings: TransportSettings, tracks: Tracks) -> StatisticsOptions:
    """The options of the statistics, of which a bad one is refused before the tracks are parsed."""
    MIN_LENGTH.resolve(settings.min_length, tracks)
    MAX_RMS.resolve(settings.max_rms, tracks)
    MIN_DURATION.resolve(settings.min_duration, tracks)
    require_seed(settings.seed)
    names = (field.name for field in fields(StatisticsOptions))
    return StatisticsOptions(**{name: getattr(settings, name) for name in names})


def _orientation(settings: TransportSettings, tracks: Tracks) -> dict[str, Any]:
    """The argument of `parse_tracks` that tells plus from minus, if the settings have one."""
    shared = {
        "polarity": settings.polarity,
        "minus_end": settings.minus_end or None,
        "plus_end": settings.plus_end or None,
    }
    sheets = {
        "polarity": settings.polarities,
        "minus_end": settings.minus_ends,
        "plus_end": settings.plus_ends,
    }
    if sum(value is not None for value in [*shared.values(), *sheets.values()]) > 1:
        raise InputError(
            "Give only one of --polarity, --minus-end, --plus-end, --polarities, --minus-ends and "
            "--plus-ends. One that is in a settings file counts too."
        )
    for argument, sheet in sheets.items():
        if sheet and argument == "polarity":
            signs = read_track_values(sheet, ["polarity"], settings.encoding)
            return {argument: {track: sign for track, (sign,) in signs.items()}}
        if sheet:
            return {argument: read_track_values(sheet, tracks.axes, settings.encoding)}
    return shared
