"""A whole analysis of the phases of a time course."""

from concurrent.futures import Executor
from dataclasses import fields, replace

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.phases import PhaseSettings, find_phases, phase_networks
from biotempo.phases.network.edges import require_node_count
from biotempo.report.content import Report
from biotempo.report.phases import FILE_PATTERNS, Condition, phases_report
from biotempo.workflow.courses import read_course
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

    conditions, refusals = [], {}
    for number, name in enumerate(course.conditions, start=1):
        try:
            phases = find_phases(
                course.select(name), executor=executor, progress=progress, **options
            )
        except InputError as refusal:
            refusals[name] = refusal
        else:
            networks = phase_networks(phases, max_nodes=settings.max_nodes)
            conditions.append(Condition(phases, networks, number))
    if not conditions:
        raise next(iter(refusals.values()))

    report = phases_report(conditions)
    skipped = [f"{name}: Not analysed. {refusal}" for name, refusal in refusals.items()]
    report = replace(report, findings=[*report.findings, *skipped])
    output.write(report)
    return report
