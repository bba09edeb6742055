"""GEO series matrices: lines that describe the samples, then a table between two markers."""

import csv
import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.courses.formats.base import CourseFormat
from biotempo.io.courses.formats.matrix import read_features_by_samples
from biotempo.io.courses.matrix import Annotations, Matrix
from biotempo.io.courses.sources import CourseSource, text_table

_BEGIN = re.compile(r'(?<![^\r\n])"?!series_matrix_table_begin[^\r\n]*')
_END = re.compile(r'"?!series_matrix_table_end')
_LINE = re.compile(r"[^\r\n]+")
# Where submitters write times when the characteristics have none, likeliest first.
_DESCRIPTIONS = ("title", "source_name_ch1", "characteristics_ch1", "description")


def _fits(source: CourseSource) -> bool:
    return re.match(rb'\s*"?!(Series|Sample)_', source.texts.sheets.get("", b"")) is not None


def _read(source: CourseSource) -> Matrix:
    """Read the table, and the samples' characteristics and titles."""
    text, name = source.texts.sheets.get("", b"").decode(), source.name
    begin = _BEGIN.search(text)
    end = _END.search(text, begin.end()) if begin else None
    if not begin or not end:
        raise InputError(
            f"{name} is a GEO series matrix that stops before its table ends. Download it again."
        )
    head, body = text[: begin.end()], text[begin.end() : end.start()]
    if len(body.strip().splitlines()) < 2:
        raise InputError(
            f"{name} is a GEO series matrix with an empty table, as is usual for sequencing. "
            "Download the counts from the series' supplementary files, and give those with a "
            "sample sheet (`samples=`)."
        )
    # Blank lines in place of the head keep the line numbers of errors true.
    table = text_table("\n" * (len(head.splitlines()) - 1) + body, name)
    matrix = read_features_by_samples(table, {}, [h for h in table.headers if h.startswith("GSM")])
    fields = _sample_fields(head, matrix.samples, name)
    return replace(
        matrix,
        notes=("Read a GEO series matrix.",),
        annotations=Annotations.of_frame(_characteristics(fields), name),
        titles=[line for field in _DESCRIPTIONS for line in fields[field]],
        aliases=fields["title"][0],
    )


def _sample_fields(head: str, samples: list[str], name: str) -> dict[str, list[list[str]]]:
    """The lines of each field, each with one cell a sample, in the order of `samples`."""
    fields = defaultdict(list)
    lines = (line for line in _LINE.findall(head) if line.lstrip('"').startswith("!Sample_"))
    for line in lines:
        try:
            field, *cells = next(csv.reader([line], delimiter="\t"))
        except csv.Error:  # A cell as long as a book is no time.
            continue
        fields[field.removeprefix("!Sample_")].append([cell.strip() for cell in cells])
    accessions = next(iter(fields["geo_accession"]), [])
    places = {accession: place for place, accession in enumerate(accessions)}
    if not places.keys() >= set(samples) or not fields["title"]:
        raise InputError(
            f"{name} is a GEO series matrix whose !Sample_ lines do not describe the columns of "
            "its table. Download it again, or save the table alone and give a sample sheet."
        )
    order = [places[sample] for sample in samples]
    for field, rows in fields.items():
        fields[field] = [[row[at] if at < len(row) else "" for at in order] for row in rows]
    return fields


def _characteristics(fields: dict[str, list[list[str]]]) -> pd.DataFrame:
    """A column for each "key: value". One key may be on different lines for different samples.

    In a two-colour array, either channel may hold the common reference, which does not vary.
    """
    samples = len(fields["title"][0])
    columns: dict[str, list[str]] = {}
    for channel in ("ch1", "ch2"):
        found: dict[str, list[str]] = defaultdict(lambda: [""] * samples)
        for line in fields[f"characteristics_{channel}"]:
            for sample, cell in enumerate(line):
                key, colon, value = cell.partition(":")
                if colon:
                    found[key.strip()][sample] = value.strip()
        columns |= {
            key: cells for key, cells in found.items() if len(set(columns.get(key, ()))) < 2
        }
    return pd.DataFrame(columns, index=fields["title"][0], dtype=object)


FORMAT = CourseFormat("geo", _fits, _read)
