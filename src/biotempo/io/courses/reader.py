"""The entry point for reading time courses."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.phrases import counted, quoted
from biotempo.data.course import TimeCourse
from biotempo.io.courses.annotations import read_design
from biotempo.io.courses.design import SampleDesign, settle
from biotempo.io.courses.formats.matrix import read_features_by_samples
from biotempo.io.courses.formats.registry import read_matrix
from biotempo.io.courses.matrix import Matrix, numbered_apart
from biotempo.io.courses.sources import CourseSource, open_table
from biotempo.io.courses.times import find_unit
from biotempo.io.courses.transforms import apply_transform
from biotempo.io.naming import describe_names
from biotempo.io.options import CourseFileOptions
from biotempo.io.sources import PathLike, as_path


@takes(CourseFileOptions)
def read_time_course(source: PathLike | pd.DataFrame | Any, **options: Any) -> TimeCourse:
    """Read features measured over time, or over a dose or another quantity.

    Parameters
    ----------
    source
        A matrix or a long table, as text (gzipped or not), an Excel workbook, or a pandas or polars
        data frame; the output of featureCounts or MaxQuant; a GEO series matrix; an AnnData or its
        .h5ad file; or a folder or list of files with one sample each. Objects are left as they are.

    Returns
    -------
    TimeCourse
        Its `notes` say what was recognised and assumed, and `excluded` lists what was left out.

    Raises
    ------
    InputError
        If the source is unreadable or ambiguous, or does not match its sheet. Where the design is
        in doubt, the error's `draft` is a sample sheet to correct.

    Examples
    --------
    >>> import pandas as pd
    >>> levels = pd.DataFrame({"0h": [1.0, 4.0], "2h": [8.0, 2.0], "30min": [2.0, 4.0]}, ["a", "b"])
    >>> course = read_time_course(levels, transform="log2")
    >>> course.samples
      sample   time replicate condition
    0     0h    0.0         1       all
    1  30min   30.0         1       all
    2     2h  120.0         1       all
    >>> course.time_unit, course.values.loc["a"].tolist()
    ('min', [0.0, 1.0, 3.0])
    """
    settings = CourseFileOptions(**options)
    opened = CourseSource(source, settings)
    matrix, name = read_matrix(opened, settings.format), opened.name
    if settings.standard_errors is not None:
        errors = _read_errors(settings.standard_errors, matrix, settings.encoding)
        matrix = replace(matrix, errors=errors)
    course = _assemble(matrix, _design_of(matrix, opened, settings.time_unit), name)
    course = _with_unit(course, settings.time_unit, name)
    course = apply_transform(course.without_empty_features(), settings.transform, name)
    if course.values.empty:
        reasons = ", ".join(course.excluded["reason"].unique())
        raise InputError(
            f"{name} has no usable feature ({reasons}). Check that it is the right table, "
            "or keep its values as they are with `transform='none'`."
        )
    sheets = map(as_path, (settings.samples, settings.standard_errors))
    paths = [*(file.path for file in opened.files), *filter(None, sheets)]
    return replace(course, sources=tuple(map(str, paths)), notes=course.notes + _remarks(course))


def _design_of(matrix: Matrix, source: CourseSource, time_unit: str | None) -> SampleDesign:
    """The design by the sample sheet, or else by what the source says and calls its samples."""
    if source.sheet:
        rows, note = source.sheet.rows_of(matrix, source.name)
        design = read_design(rows, (), matrix.samples, source.choices, time_unit)
        return replace(design, notes=(note, *design.notes))
    titles = [matrix.samples] if matrix.titles is None else matrix.titles
    names = titles[0] if titles else [""] * len(matrix.samples)
    return read_design(matrix.annotations, titles, names, source.choices, time_unit)


def _read_errors(source: object, matrix: Matrix, encoding: str | None) -> NDArray[np.float64]:
    """Standard errors, matched to the matrix by the names of features and samples."""
    table = open_table(source, "The table of standard errors", encoding)
    errors = read_features_by_samples(table, {}, set(matrix.samples))
    places = []
    for given, wanted in ((errors.features, matrix.features), (errors.samples, matrix.samples)):
        found = pd.Index(numbered_apart(given)).get_indexer(pd.Index(numbered_apart(wanted)))
        if absent := [name for name, place in zip(wanted, found, strict=True) if place < 0]:
            raise InputError(
                f"{table.name} lacks {quoted(absent)}. Give it the features and samples of the "
                "values, with empty cells where an error is not known."
            )
        places.append(found)
    return errors.values[np.ix_(*places)]


def _assemble(matrix: Matrix, design: SampleDesign, source: str) -> TimeCourse:
    """Put the samples in order, without those that are unwanted or empty."""
    names = numbered_apart(matrix.samples)
    samples, times = settle(design, names, source, matrix.aliases)
    is_measured = np.count_nonzero(np.isfinite(matrix.values), axis=0) > 0
    samples = samples[is_measured[samples.index]]
    if samples.empty:
        raise InputError(f"{source} has no values in any sample. Export it again.")
    if matrix.errors is not None and (matrix.errors < 0).any():
        feature = matrix.features[int((matrix.errors < 0).any(axis=1).argmax())]
        raise InputError(f"{source}: a standard error of {feature!r} is negative. Correct it.")
    notes = [*matrix.notes, *design.notes]
    if left_out := [name for place, name in enumerate(names) if place not in samples.index]:
        notes.append(f"Left out the samples {quoted(left_out)}: excluded, or without values.")
    if infinite := int(np.isinf(matrix.values).sum()):
        notes.append(f"Took {counted(infinite, 'infinite value')} as missing.")

    def table(numbers: NDArray[np.float64]) -> pd.DataFrame:
        ordered = numbers.take(samples.index, axis=1)
        ordered[np.isinf(ordered)] = np.nan
        rows = pd.Index(matrix.features, name="feature")
        return pd.DataFrame(ordered, rows, pd.Index(samples["sample"]), copy=False)

    course = TimeCourse(
        table(matrix.values),
        samples.reset_index(drop=True),
        time_name=times.name,
        time_unit=times.unit,
        standard_errors=None if matrix.errors is None else table(matrix.errors),
        notes=tuple(notes),
        symbols=matrix.symbols,
    )
    rejected = np.array([], str) if matrix.rejected is None else matrix.rejected
    for reason in filter(None, np.unique(rejected).tolist()):
        course, rejected = course.exclude(rejected == reason, reason), rejected[rejected != reason]
    return course


def _with_unit(course: TimeCourse, given: str | None, source: str) -> TimeCourse:
    if given is None:
        return course
    unit = known.symbol if (known := find_unit(given)) else given
    if course.time_unit not in ("unknown", unit):
        raise InputError(
            f"{source} has its {course.time_name} in {course.time_unit}, not {given}. "
            "Leave out `time_unit=`."
        )
    return replace(course, time_unit=unit)


def _remarks(course: TimeCourse) -> tuple[str, ...]:
    """What a reader of the results should know about the data."""
    remarks = []
    if course.time_unit == "unknown":
        is_ranked = len(course.times) > 2 and (np.diff(course.times) == 1).all()
        ranks = " If they are ranks, they are taken as evenly spaced." if is_ranked else ""
        remarks.append(f"The {course.time_name}s state no unit; `time_unit=` gives one.{ranks}")
    if len(course.conditions) > 1:
        remarks += describe_names("condition", course.conditions)
    if missing := int(np.isnan(course.values.to_numpy()).sum()):
        remarks.append(f"Found {counted(missing, 'missing value')}.")
    if (features := course.values.index).has_duplicates:
        repeated = list(features[features.duplicated()].unique())
        remarks.append(f"Kept every row of the features whose names repeat: {quoted(repeated)}.")
    for reason, count in Counter(course.excluded["reason"]).items():
        remarks.append(f"Excluded {counted(count, 'feature')}: {reason}.")
    return tuple(remarks)
