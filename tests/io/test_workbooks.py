import io
from zipfile import ZipFile

import pytest

from biotempo import InputError
from biotempo.io import read_tracks

ROWS = [["Cell 3"], ["Track", "Time (min)", "Length (nm)"], [7, 0, 1250.5], [7, 0.5, 2500]]


def as_xls(rows):
    book, saved = pytest.importorskip("xlwt").Workbook(), io.BytesIO()
    sheet = book.add_sheet("lengths")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(saved)
    return saved.getvalue()


def as_ods(rows):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    saved = io.BytesIO()
    with ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="lengths">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return saved.getvalue()


@pytest.mark.parametrize(("name", "save"), [("a.xls", as_xls), ("a.ods", as_ods)])
def test_other_workbooks_are_read_whole_and_refused_when_cut(write, points, name, save):
    content = save(ROWS)
    assert points(read_tracks(write(content, name))) == [["7", 0, 1.2505], ["7", 30, 2.5]]
    with pytest.raises(InputError, match="damaged"):
        read_tracks(write(content[: len(content) // 4], name))
