"""The settings of `biotempo features`."""

from dataclasses import dataclass
from typing import ClassVar

from biotempo.features.options import ClusterOptions, DifferenceOptions, RhythmOptions
from biotempo.workflow.commands.base import CourseCommand


@dataclass(frozen=True, kw_only=True)
class FeaturesCommand(CourseCommand):
    """Find which features change, differ between conditions, cycle or move together.

    Parameters
    ----------
    rhythms
        Test for rhythms even with no period given, and search for the period.
    """

    name: ClassVar[str] = "features"
    is_parallel: ClassVar[bool] = False

    comparing: DifferenceOptions = DifferenceOptions()
    rhythms: bool = False
    cycling: RhythmOptions = RhythmOptions()
    clustering: ClusterOptions = ClusterOptions()
