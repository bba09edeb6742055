"""A file for each sample, as HTSeq, STAR, featureCounts, Salmon, kallisto and RSEM write."""

import re

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.io.cells import is_text
from biotempo.io.courses.formats.base import CourseFormat
from biotempo.io.courses.formats.matrix import read_block
from biotempo.io.courses.headers import chosen_columns, count_known_headers, kind_of
from biotempo.io.courses.matrix import Matrix, numbered_apart, refuse_too_large
from biotempo.io.courses.sources import CourseSource
from biotempo.io.delimited import DelimitedTable
from biotempo.io.headers import matching_header
from biotempo.io.sources import Source
from biotempo.io.table import SourceTable
from biotempo.io.text import read_text

# Where a program writes several files for a sample, the one with the counts; the best first.
_COUNT_FILES = ("quant.genes.sf", "quant.sf", "abundance.tsv", "genes.results", "PerGene.out.tab")
_COUNTS = "numreads|est counts|expected count|(raw |read )?counts?"
_ENDING = re.compile(r"[._]?ReadsPerGene|[/.](?!\d)|[_-](htseq|count|quant)", re.IGNORECASE)
_STAR_TALLY = "N_unmapped"


def holds_samples(source: CourseSource) -> bool:
    """Whether the first file of a batch lists features, with no times."""
    table = _open(_count_files(source.files)[0], source)
    kinds = set(map(kind_of, table.headers))
    is_list = len(_number_columns(table)) == 1 or table.preview(0, 1) == [_STAR_TALLY]
    return "time" not in kinds and (is_list or "annotation" in kinds) and table.holds_text(0)


def _read(source: CourseSource) -> Matrix:
    if not (files := _count_files(source.files)):
        raise InputError("`format='sample-files'` takes a folder, or a file for each sample.")
    samples: list[pd.Series] = []
    for file in files:
        table = _open(file, source)
        names = (chosen_columns(table, source.choices, "feature") or [0])[0]
        column = _value_column(table, source)
        values, texts = read_block(table, [column], [names])
        features = texts[names].tolist()
        refuse_too_large(source.name, len(features), len(files))
        counts = pd.Series(values[:, 0], numbered_apart(features), name=table.headers[column])
        if samples and len(odd := counts.index.symmetric_difference(samples[0].index)):
            raise InputError(
                f"{files[0].name} and {file.name} list different features, such as {odd[0]!r}. "
                "Give only files of one sample each, counted against one annotation."
            )
        samples.append(counts)
    notes = [
        f"Read {counted(len(files), 'file')} of one sample each, with the values in column "
        f"{samples[0].name!r}. For another, give `columns={{'value': 'NAME'}}`."
    ]
    if unread := [*source.skipped, *(file.name for file in source.files if file not in files)]:
        notes.append(f"Skipped {quoted(unread)}.")
    joined = pd.concat([each.reindex(samples[0].index) for each in samples], axis="columns")
    return Matrix(
        joined.index.tolist(),
        _sample_names(files),
        joined.to_numpy(),
        tuple(notes),
        aliases=[file.name for file in files],
    )


def _count_files(files: list[Source]) -> list[Source]:
    kinds = ([f for f in files if f.name.removesuffix(".gz").endswith(end)] for end in _COUNT_FILES)
    return next(filter(None, kinds), files)


def _open(file: Source, source: CourseSource) -> SourceTable:
    text = read_text(file.path, file.name, source.encoding)
    return DelimitedTable(text, file.name, count_known_headers)


def _value_column(table: SourceTable, source: CourseSource) -> int:
    if chosen := chosen_columns(table, source.choices, "value"):
        return chosen[0]
    if header := matching_header(table.headers, _COUNTS):
        return table.headers.index(header)
    found = _number_columns(table)
    if len(found) != 1:
        raise InputError(
            f"{table.name} should hold one sample, but which of {quoted(table.headers)} has its "
            "values is not clear. Name it with `columns={'value': 'NAME'}`; STAR's are 2, 3 and 4 "
            "for unstranded, forward and reverse libraries. Give a matrix by itself, and any "
            "sample sheet as `samples=`."
        )
    return found[0]


def _number_columns(table: SourceTable) -> list[int]:
    return [
        column
        for column, header in enumerate(table.headers)
        if column and kind_of(header) != "annotation"
        if any(cells := table.preview(column, 5)) and not any(map(is_text, cells))
    ]


def _sample_names(files: list[Source]) -> list[str]:
    """The files' paths, without the longest ending that all of them have."""
    endings = (files[0].name[mark.start() :] for mark in _ENDING.finditer(files[0].name))
    shared = next((each for each in endings if all(f.name.endswith(each) for f in files)), "")
    return [file.name.removesuffix(shared) for file in files]


FORMAT = CourseFormat(
    "sample-files", lambda source: len(source.files) > 1, _read, ("feature", "value")
)
