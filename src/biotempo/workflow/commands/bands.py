"""The settings of `biotempo bands`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.bands.options import BandOptions, ChoiceOptions, CoverageOptions, SuggestionCount
from biotempo.core.options import Options
from biotempo.workflow.commands.base import CourseCommand


@dataclass(frozen=True, kw_only=True)
class BandsReportOptions(Options):
    """What is computed from bands for their report.

    Parameters
    ----------
    suggest
        How many times to suggest.
    times
        The times to tabulate. By default the measured, halfway and suggested ones.
    """

    suggest: SuggestionCount = 3
    suggesting: ChoiceOptions = ChoiceOptions()
    times: tuple[float, ...] = ()
    checking: CoverageOptions = CoverageOptions()


@dataclass(frozen=True, kw_only=True)
class BandsCommand(CourseCommand):
    """Show what may lie between the measured times, and which sample to assay next."""

    name: ClassVar[str] = "bands"

    reporting: BandsReportOptions = BandsReportOptions()
    estimating: BandOptions = BandOptions()
