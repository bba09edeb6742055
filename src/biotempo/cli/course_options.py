"""Options that the commands for time courses share."""

from dataclasses import dataclass
from pathlib import Path

from cyclopts import Group, Parameter


@Parameter(name="*", group=Group("Reading", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class CourseOptions:
    """How to read a time course. The fields are named as in `CourseSettings`.

    Parameters
    ----------
    samples
        A sheet with each sample's name and time, and any replicate and condition. Without one,
        they are read from the file itself.
    transform
        The default, auto, normalises counts and takes logs of skewed values. Give none to use the
        values as they are.
    encoding
        The text encoding, such as cp1252, if it was not recognised.
    """

    samples: Path | None = None
    transform: str | None = None
    encoding: str | None = None


NO_COURSE_OPTIONS = CourseOptions()
