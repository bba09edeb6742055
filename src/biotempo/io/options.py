"""The options of the readers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from biotempo.core.option_types import ColumnChoices
from biotempo.core.options import Options
from biotempo.core.rules import Within, Written
from biotempo.core.units import Quantity

Transform = Literal["auto", "counts", "intensities", "log2", "none"]
# A path, or in Python a data frame too.
Sheet = Annotated[Any, Written(Path | None)]


@dataclass(frozen=True, kw_only=True)
class TextOptions(Options):
    """For any file of text.

    Parameters
    ----------
    encoding
        The files' text encoding, if it is not UTF-8, UTF-16 or cp1252.
    """

    heading: ClassVar[str] = "Reading"
    encoding: str | None = None


@dataclass(frozen=True, kw_only=True)
class ScaleOptions(Options):
    """For whatever was measured in pixels and frames.

    Parameters
    ----------
    pixel_size
        The size of a pixel, such as 0.1um, for positions in pixels. A bare number is in um.
    frame_interval
        The time between frames, such as 50ms, for times in frames. A bare number is in s.
    time_runs
        Which way time runs on a kymograph, and so in ROIs that were drawn on one.
    """

    heading: ClassVar[str] = "Reading"
    pixel_size: Quantity | None = None
    frame_interval: Quantity | None = None
    time_runs: Literal["down", "across"] = "down"


@dataclass(frozen=True, kw_only=True)
class ChannelOptions(Options):
    """For any image.

    Parameters
    ----------
    channel
        The kymograph's channel, counted from 1, if it has several. Red, green and blue are 1 to 3.
    """

    heading: ClassVar[str] = "Reading"
    channel: Annotated[int | None, Within(1)] = None


@dataclass(frozen=True, kw_only=True)
class KymographOptions(ChannelOptions, ScaleOptions):
    """How a kymograph is read."""


@dataclass(frozen=True, kw_only=True)
class TrackFileOptions(ScaleOptions, TextOptions):
    """How tracks are read.

    Parameters
    ----------
    length_unit
        The unit of positions, such as um, nm or px, if the file does not say.
    time_unit
        The unit of times, such as s, min or frame, if the file does not say.
    columns
        The header of each column that was not recognised, by its role: track, time, frame, x, y,
        z, condition, replicate, movie, polyline, seed_x, seed_y or polarity. A role with no header
        is left unfilled. In a file with no headers, columns are 1, 2, ...
    design
        A sheet with the column file and any of condition, replicate, pixel_size and
        frame_interval; or with track, condition and replicate. Without one, conditions and
        replicates come from columns, or from folders condition/replicate/file.
    format
        The files' format, if it was not recognised: long, with a row for each point; wide, with
        columns for each track; or a program, such as trackmate or imaris. A command also takes
        kymograph, to trace the images of a folder that holds tables too.
    """

    length_unit: str | None = None
    time_unit: str | None = None
    columns: ColumnChoices | None = None
    design: Sheet = None
    format: str = "auto"


@dataclass(frozen=True, kw_only=True)
class CourseFileOptions(TextOptions):
    """How a time course is read.

    Parameters
    ----------
    samples
        A sheet with each sample's name and time, and any replicate and condition. It is matched by
        name. Without one, they come from the source's annotations, or from names such as wt_2h_r1.
    transform
        counts scales for library size, drops barely detected features and takes log2. intensities
        scales for loading and takes log2. log2 only takes logs, and so keeps a change that most
        features share. auto chooses one, or leaves logged values alone. All of these exclude
        constant features; none keeps those, and the values as they are.
    standard_errors
        A table of the values' standard errors, with the same features and samples. A long table
        gives them in a column such as se.
    time_unit
        The unit of times, such as min, if the file does not say. Times are never converted to it.
    columns
        The header of each column that was not recognised, by its role: sample, time, replicate,
        condition, subject, batch, feature, symbol, value or standard_error. A role with no header
        is left unfilled, and strain+diet joins two columns into one condition.
    worksheet
        The sheet with the values, in a workbook that has several.
    format
        The format, if it was not recognised: matrix, with a row for each feature; wide, with a row
        for each sample; long, with a row for each value; sample-files; geo; maxquant; or anndata.
    """

    samples: Sheet = None
    transform: Transform = "auto"
    standard_errors: Sheet = None
    time_unit: str | None = None
    columns: ColumnChoices | None = None
    worksheet: str | None = None
    format: str = "auto"


@dataclass(frozen=True, kw_only=True)
class PointFileOptions(TextOptions):
    """How a table of points is read.

    Parameters
    ----------
    kind
        Whether the table holds distances or measures, if it was taken for the other.
    names
        The header of a column of numbers that names the points. Columns of text always do.
    """

    kind: Literal["auto", "distances", "measures"] = "auto"
    names: str | None = None
