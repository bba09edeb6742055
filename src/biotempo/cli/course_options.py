"""Options that the commands for time courses share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Group, Parameter

from biotempo.cli.options import role_and_name


@Parameter(name="*", group=Group("Reading", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class CourseOptions:
    """How to read a time course.

    Parameters
    ----------
    samples
        A sheet with each sample's name and time, and any replicate and condition. Without one,
        they are read from the file itself.
    transform
        The default, auto, normalises counts and takes logs of skewed values. Or give counts, log2
        or none.
    standard_errors
        A table of the values' standard errors, with the same features and samples. Only bands by
        the inflexion method use them.
    time_unit
        The unit of times, such as min, if the file does not say.
    columns
        Columns that were not recognised, each as ROLE=NAME, such as time=minute condition=strain.
        With no name, the role is left unfilled.
    worksheet
        The sheet with the values, in a workbook that has several.
    encoding
        The text encoding, such as cp1252, if it was not recognised.
    """

    samples: Path | None = None
    transform: str | None = None
    standard_errors: Path | None = None
    time_unit: str | None = None
    columns: Annotated[tuple[str, ...], Parameter(consume_multiple=True)] = ()
    worksheet: str | None = None
    encoding: str | None = None

    def as_settings(self) -> dict[str, Any]:
        """The options under the names, and with the types, of `CourseSettings`."""
        return vars(self) | {"columns": dict(map(role_and_name, self.columns)) or None}


NO_COURSE_OPTIONS = CourseOptions()
