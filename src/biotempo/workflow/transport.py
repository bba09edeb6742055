"""A whole analysis of cargo transport."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from biotempo.core.batches import Progress
from biotempo.data import Tracks
from biotempo.io.tracks.polarity_sheet import read_track_values
from biotempo.report.content import Report
from biotempo.report.transport import transport_report
from biotempo.transport import parse_tracks
from biotempo.transport.cutoffs import MAX_RMS, MIN_DURATION, MIN_LENGTH
from biotempo.workflow.commands.transport import TransportCommand
from biotempo.workflow.conditions import check_conditions, with_conditions
from biotempo.workflow.reading import read_beside, read_experiment


def analyse(
    command: TransportCommand, executor: Executor | None, progress: Progress | None
) -> Report:
    """Read the tracks, parse them, and compare."""
    tracks = read_experiment(command)
    check_conditions(tracks, command.comparing)
    # A bad cut-off is refused before the tracks are parsed.
    MIN_LENGTH.resolve(command.lengths.min_length, tracks)
    MAX_RMS.resolve(command.velocities.max_rms, tracks)
    MIN_DURATION.resolve(command.velocities.min_duration, tracks)
    parsed = parse_tracks(
        tracks,
        calibration=read_beside(command.calibration, command.reading),
        drift=read_beside(command.drift, command.reading),
        edits=command.edits,
        executor=executor,
        progress=progress,
        **vars(command.parsing),
        **_orientation(command, tracks),
    )
    report = transport_report(parsed, command.lengths, command.velocities)
    report = with_conditions(
        report, parsed, command, executor=executor, censor=command.lengths.censor
    )
    if not command.calibration:
        return report
    names = ", ".join(file.name for file in command.calibration)
    note = f"The noise was measured in {names}, whose cargo is taken not to move."
    return replace(report, notes=[*report.notes, note])


def _orientation(command: TransportCommand, tracks: Tracks) -> dict[str, Any]:
    """The argument of `parse_tracks` that tells plus from minus, if the command has one."""
    given, encoding = command.orienting, command.reading.encoding
    if given.polarities:
        signs = read_track_values(given.polarities, ["polarity"], encoding)
        return {"polarity": {track: sign for track, (sign,) in signs.items()}}
    for end, sheet in {"minus_end": given.minus_ends, "plus_end": given.plus_ends}.items():
        if sheet:
            return {end: read_track_values(sheet, tracks.axes, encoding)}
    return {"polarity": given.polarity, "minus_end": given.minus_end, "plus_end": given.plus_end}
