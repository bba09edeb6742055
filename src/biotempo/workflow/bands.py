"""A whole analysis of what lies between the measurements of a time course."""

from concurrent.futures import Executor
from dataclasses import fields, replace
from typing import cast

from biotempo.bands.estimate import fit_bands
from biotempo.bands.measurements import Measurements
from biotempo.bands.settings import BandSettings, Criterion
from biotempo.bands.suggest import require_request
from biotempo.core.batches import Progress
from biotempo.data.course import TimeCourse
from biotempo.report.bands import FILE_PATTERNS, Condition, bands_report
from biotempo.report.content import Report
from biotempo.workflow.bands_settings import BandsSettings
from biotempo.workflow.courses import each_condition, read_course
from biotempo.workflow.output import RunOutput


def run_bands(
    settings: BandsSettings, *, executor: Executor | None = None, progress: Progress | None = None
) -> Report:
    """Read the course, estimate and check each condition's bands, and write the output folder.

    A condition that cannot be analysed is reported with the reason, unless none can be.
    """
    # A mistyped option is refused before any work.
    given = {field.name: getattr(settings, field.name) for field in fields(BandSettings)}
    options = replace(BandSettings(**given), features=settings.features or None)
    require_request(settings.criterion, settings.suggest)
    output = RunOutput.checked(settings, settings.inputs, FILE_PATTERNS)
    course = read_course(settings)

    def analyse(part: TimeCourse, number: int) -> Condition:
        # The fit may take minutes, so a time out of range is refused first.
        axis = Measurements.of(part, options.axis, "biotempo bands").axis
        axis.positions([*settings.times, *settings.candidates, *settings.withhold])
        return Condition.of(
            fit_bands(part, options, executor, progress),
            number=number,
            times=settings.times,
            candidates=settings.candidates,
            suggest=settings.suggest,
            criterion=cast(Criterion, settings.criterion),
            withhold=settings.withhold,
            executor=executor,
            progress=progress,
        )

    conditions, skipped = each_condition(course, analyse)
    report = bands_report(conditions)
    report = replace(report, findings=[*report.findings, *skipped])
    output.write(report)
    return report
