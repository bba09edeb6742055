"""A whole analysis of cargo transport."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import cast

from biotempo.report.content import Report
from biotempo.report.transport import FILE_PATTERNS, transport_report
from biotempo.transport import parse_tracks
from biotempo.transport.result import Method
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
    output = RunOutput.checked(settings, [*settings.inputs, *settings.calibration], patterns)
    tracks = read_experiment(settings)
    check_conditions(tracks, settings)
    parsed = parse_tracks(
        tracks,
        calibration=read(settings.calibration, settings) if settings.calibration else None,
        method=cast(Method, settings.method),  # parse_tracks refuses any other
        pause_speed=settings.pause_speed,
        executor=executor,
        progress=progress,
    )
    report = with_conditions(transport_report(parsed), parsed, settings)
    if settings.calibration:
        names = ", ".join(file.name for file in settings.calibration)
        note = f"The noise was measured in {names}, whose cargo is taken not to move."
        report = replace(report, notes=[*report.notes, note])
    output.write(report)
    return report
