"""A whole analysis of what lies between the measurements of a time course."""

from concurrent.futures import Executor
from dataclasses import replace

from biotempo.bands.estimate import fit_bands
from biotempo.bands.measurements import Measurements
from biotempo.core.batches import Progress
from biotempo.data.course import TimeCourse
from biotempo.report.bands import Condition, bands_report
from biotempo.report.content import Report
from biotempo.workflow.commands.bands import BandsCommand
from biotempo.workflow.courses import each_condition, read_course


def analyse(command: BandsCommand, executor: Executor | None, progress: Progress | None) -> Report:
    """Estimate and check the bands of each condition that allows it."""
    candidates, withhold = command.suggesting.candidates or (), command.checking.withhold or ()

    def of_condition(part: TimeCourse, number: int) -> Condition:
        # The fit may take minutes, so a time out of range is refused first.
        axis = Measurements.of(part, command.estimating.axis, "biotempo bands").axis
        axis.positions([*command.times, *candidates, *withhold])
        return Condition.of(
            fit_bands(part, command.estimating, executor, progress),
            number=number,
            times=command.times,
            candidates=candidates,
            suggest=command.suggest,
            criterion=command.suggesting.criterion,
            withhold=withhold,
            executor=executor,
            progress=progress,
        )

    conditions, skipped = each_condition(read_course(command), of_condition)
    report = bands_report(conditions)
    return replace(report, findings=[*report.findings, *skipped])
