"""The settings of `biotempo bands`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.bands.options import BandOptions, ChoiceOptions, CoverageOptions, SuggestionCount
from biotempo.workflow.commands.base import CourseCommand


@dataclass(frozen=True, kw_only=True)
class BandsCommand(CourseCommand):
    """Show what may lie between the measured times, and which sample to assay next.

    Parameters
    ----------
    suggest
        How many times to suggest.
    times
        The times to tabulate. By default the measured, halfway and suggested ones.
    """

    name: ClassVar[str] = "bands"

    suggest: SuggestionCount = 3
    suggesting: ChoiceOptions = ChoiceOptions()
    times: tuple[float, ...] = ()
    estimating: BandOptions = BandOptions()
    checking: CoverageOptions = CoverageOptions()
