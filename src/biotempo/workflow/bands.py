"""A whole analysis of what lies between the measurements of a time course."""

from concurrent.futures import Executor
from dataclasses import replace

from biotempo.bands.estimate import fit_bands
from biotempo.bands.measurements import Measurements
from biotempo.bands.result import Bands
from biotempo.bands.suggest import suggest_times
from biotempo.bands.validation import validate_bands
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.report.bands import ConditionBands, bands_report
from biotempo.report.content import Report
from biotempo.workflow.commands.bands import BandsCommand, BandsReportOptions
from biotempo.workflow.courses import each_condition, read_course


def analyse(command: BandsCommand, executor: Executor | None, progress: Progress | None) -> Report:
    """Estimate and check the bands of each condition that allows it."""
    options = command.reporting
    asked = [
        *options.times,
        *(options.suggesting.candidates or ()),
        *(options.checking.withhold or ()),
    ]

    def of_condition(part: TimeCourse, number: int) -> ConditionBands:
        # The fit may take minutes, so a time out of range is refused first.
        Measurements.of(part, command.estimating.axis, "biotempo bands").axis.positions(asked)
        bands = fit_bands(part, command.estimating, executor, progress)
        return replace(_checked(bands, options, executor, progress), number=number)

    conditions, skipped = each_condition(read_course(command), of_condition)
    return bands_report(conditions, skipped)


def report_on(bands: Bands, options: BandsReportOptions, executor: Executor | None) -> Report:
    """The report on one condition's bands."""
    return bands_report([_checked(bands, options, executor, None)])


def _checked(
    bands: Bands, options: BandsReportOptions, executor: Executor | None, progress: Progress | None
) -> ConditionBands:
    """Check the bands against withheld times, and choose the next ones."""
    coverage = suggestions = None
    if bands.measurements.varies[bands.rows].any():
        # Components have names of their own, and the chosen features are in them already.
        choice = (
            replace(options.suggesting, features=None) if bands.components else options.suggesting
        )
        suggestions = suggest_times(bands, count=options.suggest, **vars(choice))
    try:
        coverage = validate_bands(
            bands, executor=executor, progress=progress, **vars(options.checking)
        )
    except InputError:
        # Too little data to check is a finding, unless the user chose what to withhold.
        if options.checking.withhold:
            raise
    return ConditionBands(bands, coverage, suggestions, options.times)
