"""A whole analysis of the phases of a time course."""

from concurrent.futures import Executor

from biotempo.core.batches import Progress
from biotempo.data.course import TimeCourse
from biotempo.phases import find_phases, phase_networks
from biotempo.phases.options import NetworkOptions
from biotempo.phases.result import Phases
from biotempo.report.content import Report
from biotempo.report.phases import ConditionPhases, phases_report
from biotempo.workflow.commands.phases import PhasesCommand
from biotempo.workflow.courses import each_condition, read_course


def analyse(command: PhasesCommand, executor: Executor | None, progress: Progress | None) -> Report:
    """Find the phases of each condition that allows it."""

    def of_condition(part: TimeCourse, number: int) -> ConditionPhases:
        phases = find_phases(part, executor=executor, progress=progress, **vars(command.finding))
        return ConditionPhases(
            phases, phase_networks(phases, **vars(command.networks)), number=number
        )

    course = read_course(command)
    conditions, skipped = each_condition(course, of_condition)
    return phases_report(course, conditions, skipped)


def report_on(phases: Phases, options: NetworkOptions, executor: Executor | None) -> Report:
    """The report on one condition's phases."""
    return phases_report(
        phases.course, [ConditionPhases(phases, phase_networks(phases, **vars(options)))]
    )
