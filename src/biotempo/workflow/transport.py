"""A whole analysis of cargo transport."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from biotempo.core.batches import Progress
from biotempo.data import Tracks
from biotempo.io.tracks.polarity_sheet import read_track_values
from biotempo.kymographs import trace_particles
from biotempo.report.content import Report
from biotempo.report.kymographs import with_kymographs
from biotempo.report.transport import transport_report
from biotempo.report.transport.analysis import TransportResults
from biotempo.transport import cargo_motility, cutoffs, parse_tracks, preferred_velocities
from biotempo.transport.diffusion import diffusion_summary
from biotempo.transport.lengths import fit_run_lengths
from biotempo.transport.result import ParsedTracks
from biotempo.transport.statistics import run_statistics
from biotempo.transport.validation import detection_limits
from biotempo.transport.visibility import main_groups
from biotempo.transport.wander import with_wander
from biotempo.workflow.commands.transport import TransportCommand, TransportReportOptions
from biotempo.workflow.conditions import check_conditions, with_conditions, with_design_sheet
from biotempo.workflow.reading import read_beside, read_experiment

# Each group's limits take a dozen simulations, so with more groups only the noisiest have them.
MOST_LIMITS = 12


def analyse(
    command: TransportCommand, executor: Executor | None, progress: Progress | None
) -> Report:
    """Read the tracks, parse them, and compare."""
    tracks, options = (
        read_experiment(command, trace_particles, executor, progress),
        command.reporting,
    )
    check_conditions(tracks, options.comparing)
    _check_cutoffs(options, tracks)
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
    report = with_design_sheet(report_on(parsed, options, executor), tracks, command)
    if not command.calibration:
        return report
    names = ", ".join(file.name for file in command.calibration)
    note = f"The noise was measured in {names}, whose cargo is taken not to move."
    return replace(report, notes=[*report.notes, note])


def report_on(
    parsed: ParsedTracks, options: TransportReportOptions, executor: Executor | None
) -> Report:
    """The report on parsed tracks, with their statistics and any conditions compared."""
    noisiest = main_groups(parsed.noise).nlargest(MOST_LIMITS, "step_sd").sort_index()
    motility = cargo_motility(parsed, **vars(options.motility))
    results = TransportResults(
        parsed,
        motility,
        run_statistics(parsed, censor=options.motility.censor),
        fit_run_lengths(parsed, **vars(options.lengths)),
        preferred_velocities(parsed, **vars(options.velocities)),
        detection_limits(
            replace(parsed, noise=noisiest), seed=options.lengths.seed, executor=executor
        ),
        diffusion_summary(motility),
        with_wander(parsed),
    )
    report = with_kymographs(transport_report(results), parsed)
    return with_conditions(
        report, parsed, options.comparing, executor=executor, **vars(options.motility)
    )


def _check_cutoffs(options: TransportReportOptions, tracks: Tracks) -> None:
    """Refuse a bad cut-off before the tracks are parsed."""
    given = options.values()
    for cutoff in vars(cutoffs).values():
        if isinstance(cutoff, cutoffs.Cutoff):
            cutoff.resolve(given.get(cutoff.option), tracks)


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
