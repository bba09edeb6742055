"""The entry point for reading time courses."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.options import takes
from biotempo.core.phrases import counted, quoted
from biotempo.data.course import TimeCourse
from biotempo.io.courses.annotated import is_anndata, is_h5ad, read_anndata, read_h5ad
from biotempo.io.courses.design import Design, Matrix, numbered_apart, sample_table
from biotempo.io.courses.geo import is_series_matrix, read_series_matrix
from biotempo.io.courses.headers import check_choices
from biotempo.io.courses.layouts import read_table
from biotempo.io.courses.names import design_from_names
from biotempo.io.courses.sheets import Sheet
from biotempo.io.courses.sources import (
    as_path,
    frame_table,
    open_table,
    read_sheets,
    workbook_tables,
)
from biotempo.io.courses.times import find_unit
from biotempo.io.courses.transforms import apply_transform
from biotempo.io.courses.wide import read_features_by_samples
from biotempo.io.files import PathLike
from biotempo.io.naming import describe_names
from biotempo.io.options import CourseFileOptions


@takes(CourseFileOptions)
def read_time_course(source: PathLike | pd.DataFrame | Any, **options: Any) -> TimeCourse:
    """Read features measured over time, or over a dose or another quantity.

    Parameters
    ----------
    source
        A matrix or a long table, as text (gzipped or not), an Excel workbook, or a pandas or polars
        data frame; featureCounts output; a GEO series matrix; or an AnnData or its .h5ad file.
        Objects are left as they are.

    Returns
    -------
    TimeCourse
        Its `notes` say what was recognised and assumed, and `excluded` lists what was left out.

    Raises
    ------
    InputError
        If the source is unreadable or ambiguous, or does not match its sheet.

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
    samples, standard_errors = settings.samples, settings.standard_errors
    choices, encoding = check_choices(settings.columns), settings.encoding
    sheet = None
    if samples is not None:
        sheet = Sheet(open_table(samples, "The sample sheet", encoding), choices)
    matrix, sheet = _read_matrix(source, choices, sheet, settings.worksheet, encoding)
    if standard_errors is not None:
        matrix = replace(matrix, errors=_read_errors(standard_errors, matrix, encoding))
    if sheet:
        design = sheet.design_of(matrix)
    else:
        design = matrix.design or design_from_names(matrix.samples, matrix.name)
    course = _with_unit(_assemble(matrix, design), settings.time_unit, matrix.name)
    course = apply_transform(course.without_empty_features(), settings.transform, matrix.name)
    if course.values.empty:
        reasons = ", ".join(course.excluded["reason"].unique())
        raise InputError(
            f"{matrix.name} has no usable feature ({reasons}). Check that it is the right table, "
            "or keep its values as they are with `transform='none'`."
        )
    paths = filter(None, map(as_path, (source, samples, standard_errors)))
    return replace(course, sources=tuple(map(str, paths)), notes=course.notes + _remarks(course))


def _read_matrix(
    source: object,
    choices: ColumnChoices,
    sheet: Sheet | None,
    worksheet: str | None,
    encoding: str | None,
) -> tuple[Matrix, Sheet | None]:
    """The source's matrix, and the sheet to use: the one given, or else a workbook's own."""
    has_sheet = sheet is not None
    if is_anndata(source):
        return read_anndata(source, "The AnnData", choices, has_sheet=has_sheet), sheet
    if not (path := as_path(source)):
        return read_table(frame_table(source, "The data frame"), choices, sheet), sheet
    if is_h5ad(path):
        return read_h5ad(path, path.name, choices, has_sheet=has_sheet), sheet
    texts = read_sheets(path, encoding)
    if is_series_matrix(text := texts.get("", b"")):
        return read_series_matrix(text.decode(), path.name, choices, has_sheet=has_sheet), sheet
    table, own_sheet = workbook_tables(texts, path.name, worksheet)
    if own_sheet and not sheet:
        sheet = Sheet(own_sheet, choices)
    return read_table(table, choices, sheet), sheet


def _read_errors(source: object, matrix: Matrix, encoding: str | None) -> NDArray[np.float64]:
    """Standard errors, matched to the matrix by the names of features and samples."""
    table = open_table(source, "The table of standard errors", encoding)
    errors = read_features_by_samples(table, {}, set(matrix.samples).__contains__)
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


def _assemble(matrix: Matrix, design: Design) -> TimeCourse:
    """Put the samples in order, without those that are unwanted or empty."""
    names = numbered_apart(matrix.samples)
    samples = sample_table(names, design, matrix.name)
    is_measured = np.count_nonzero(np.isfinite(matrix.values), axis=0) > 0
    samples = samples[is_measured[samples.index]]
    if samples.empty:
        raise InputError(f"{matrix.name} has no values in any sample. Export it again.")
    if matrix.errors is not None and (matrix.errors < 0).any():
        feature = matrix.features[int((matrix.errors < 0).any(axis=1).argmax())]
        raise InputError(f"{matrix.name}: a standard error of {feature!r} is negative. Correct it.")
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

    return TimeCourse(
        table(matrix.values),
        samples.reset_index(drop=True),
        time_name=design.times.name,
        time_unit=design.times.unit,
        standard_errors=None if matrix.errors is None else table(matrix.errors),
        notes=tuple(notes),
        symbols=matrix.symbols,
    )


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
