"""`biotempo transport`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from biotempo.cli.options import (
    NO_COMPARE_OPTIONS,
    NO_READ_OPTIONS,
    CompareOptions,
    Config,
    Jobs,
    Output,
    ReadOptions,
    run_settings,
    threads,
)
from biotempo.cli.terminal import print_summary, progress_bar
from biotempo.workflow.settings import TransportSettings


def transport(
    *files: Path,
    output: Output = None,
    calibration: Annotated[tuple[Path, ...], Parameter(consume_multiple=True)] = (),
    method: str | None = None,
    pause_speed: float | str | None = None,
    config: Config = None,
    jobs: Jobs = None,
    reading: ReadOptions = NO_READ_OPTIONS,
    comparing: CompareOptions = NO_COMPARE_OPTIONS,
) -> None:
    """Find where each cargo runs, pauses and changes speed.

    Parameters
    ----------
    files
        Files of tracks, or folders of them laid out as condition/replicate/file.
    calibration
        Tracks of cargo that does not move, to measure the noise. By default the noise is
        estimated from the tracks themselves.
    method
        How to cut tracks into segments. The default is kalman.
    pause_speed
        Slower segments are pauses. The default is 100nm/s. A bare number is in the units of the
        output tables.
    """
    given = (reading.as_settings() | vars(comparing)) | {
        "files": files,
        "output": output,
        "calibration": calibration,
        "method": method,
        "pause_speed": pause_speed,
    }
    run_and_summarise(run_settings(TransportSettings, config, given), jobs)


def run_and_summarise(settings: TransportSettings, jobs: int | None) -> None:
    """Run the analysis behind a progress bar, and print its findings."""
    with progress_bar() as progress, threads(jobs) as executor:
        from biotempo.report.writing import PAGE
        from biotempo.workflow.transport import run_transport

        report = run_transport(settings, executor=executor, progress=progress)
    print_summary(report.findings, report.notes, settings.output / PAGE)
