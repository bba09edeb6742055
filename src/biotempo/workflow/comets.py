"""A whole analysis of EB comets."""

from concurrent.futures import Executor

from biotempo.comparison.options import ComparisonOptions
from biotempo.core.batches import Progress
from biotempo.kymographs.trace import trace_comets
from biotempo.microtubules import Comets, comet_dynamics
from biotempo.report.content import Report
from biotempo.report.kymographs import with_kymographs
from biotempo.report.microtubules import comets_report
from biotempo.workflow.commands.comets import CometsCommand
from biotempo.workflow.conditions import check_conditions, with_conditions, with_design_sheet
from biotempo.workflow.reading import read_experiment


def analyse(command: CometsCommand, executor: Executor | None, progress: Progress | None) -> Report:
    """Read the comets, measure them, and compare."""
    tracks = read_experiment(command, trace_comets, executor, progress)
    check_conditions(tracks, command.comparing)
    found = comet_dynamics(tracks, **vars(command.measuring))
    return with_design_sheet(report_on(found, command.comparing, executor), tracks, command)


def report_on(found: Comets, options: ComparisonOptions, executor: Executor | None) -> Report:
    """The report on comets, with any conditions compared."""
    report = with_kymographs(comets_report(found), found)
    return with_conditions(report, found, options, executor=executor)
