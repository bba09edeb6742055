"""A whole analysis of the phases of a time course."""

from concurrent.futures import Executor
from dataclasses import fields, replace

from biotempo.core.batches import Progress
from biotempo.data.course import TimeCourse
from biotempo.phases import PhaseSettings, find_phases, phase_networks
from biotempo.phases.network.edges import require_node_count
from biotempo.report.content import Report
from biotempo.report.phases import FILE_PATTERNS, Condition, phases_report
from biotempo.workflow.courses import each_condition, read_course
from biotempo.workflow.output import RunOutput
from biotempo.workflow.phases_settings import PhasesSettings


def run_phases(
    settings: PhasesSettings, *, executor: Executor | None = None, progress: Progress | None = None
) -> Report:
    """Read the course, find each condition's phases, and write the output folder.

    A condition that cannot be analysed is reported with the reason, unless none can be.
    """
    options = {field.name: getattr(settings, field.name) for field in fields(PhaseSettings)}
    # A mistyped option is refused before any work.
    PhaseSettings(**options)
    require_node_count(settings.max_nodes)
    output = RunOutput.checked(settings, settings.inputs, FILE_PATTERNS)
    course = read_course(settings)

    def analyse(part: TimeCourse, number: int) -> Condition:
        phases = find_phases(part, executor=executor, progress=progress, **options)
        networks = phase_networks(phases, max_nodes=settings.max_nodes)
        return Condition(phases, networks, number=number)

    conditions, skipped = each_condition(course, analyse)
    report = phases_report(conditions)
    report = replace(report, findings=[*report.findings, *skipped])
    output.write(report)
    return report
