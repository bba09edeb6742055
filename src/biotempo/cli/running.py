"""Run an analysis as every command does: on its workers, behind a progress bar, with a summary."""

from concurrent.futures import Executor
from typing import TYPE_CHECKING

from biotempo.cli.terminal import print_summary, progress_bar
from biotempo.cli.workers import Workers
from biotempo.workflow.bands_settings import BandsSettings
from biotempo.workflow.microtubules_settings import MicrotubulesSettings
from biotempo.workflow.phases_settings import PhasesSettings
from biotempo.workflow.settings import TransportSettings

if TYPE_CHECKING:
    from biotempo.core.batches import Progress
    from biotempo.report.content import Report

Analysis = TransportSettings | MicrotubulesSettings | PhasesSettings | BandsSettings


def run_and_summarise(settings: Analysis, workers: Workers) -> None:
    """Run the analysis behind a progress bar, and print its findings."""
    with workers.executor() as executor, progress_bar() as progress:
        from biotempo.report.writing import PAGE

        report = _run(settings, executor, progress)
    print_summary(report.findings, report.notes, settings.output / PAGE)


def _run(settings: Analysis, executor: Executor, progress: "Progress") -> "Report":
    """Import only the workflow that is wanted, as each takes a while to load."""
    match settings:
        case TransportSettings():
            from biotempo.workflow.transport import run_transport

            return run_transport(settings, executor=executor, progress=progress)
        case MicrotubulesSettings():
            from biotempo.workflow.microtubules import run_microtubules

            return run_microtubules(settings, executor=executor, progress=progress)
        case PhasesSettings():
            from biotempo.workflow.phases import run_phases

            return run_phases(settings, executor=executor, progress=progress)
        case BandsSettings():
            from biotempo.workflow.bands import run_bands

            return run_bands(settings, executor=executor, progress=progress)
