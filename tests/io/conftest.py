import datetime
import io

import pytest
import xlsxwriter

from biotempo.io import read_tracks


@pytest.fixture
def write(tmp_path):
    def write(content, name="spots.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, **options: read_tracks(write(content), **options)


@pytest.fixture
def workbook():
    """The bytes of an Excel file, from each sheet's rows."""

    def workbook(sheets):
        saved = io.BytesIO()
        with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
            book.set_properties({"created": datetime.datetime(2024, 1, 2)})
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return saved.getvalue()

    return workbook


@pytest.fixture
def points():
    """Each point of some tracks, as [track, time, x, ...]."""
    return lambda tracks: tracks.table[["track", "time", *tracks.axes]].to_numpy().tolist()
