"""However a table was saved, it gives the same tracks, or an error that names the cause."""

import csv
import gzip
import io
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from biotempo.core.errors import InputError
from biotempo.io import limits, read_tracks

CLEAN = "track,time (s),x (µm)\n007,0,1.5\n007,0.5,-2.25\nb,0,3\n"
POINTS = [["007", 0, 1.5], ["007", 0.5, -2.25], ["b", 0, 3]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")

seeded = settings(
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


def points_of(tracks):
    return tracks.table[["track", "time", "x"]].to_numpy().tolist()


FORMS = {
    "gzip under a plain name": gzip.compress(CLEAN.encode()),
    "decimal commas": SEMICOLONS,
    "decimal commas and tabs": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": 'track,time (s),x (µm)\n007,0,"1,5"\n007,"0,5","-2,25"\nb,0,3\n',
    "semicolons and points": CLEAN.replace(",", ";"),
    "padded cells": CLEAN.replace(",", " , "),
    "no-break spaces": CLEAN.replace(",", ",\N{NO-BREAK SPACE}"),
    "typographic minus": CLEAN.replace("-", "−"),
    "upper-case header": CLEAN.replace("track,time (s),x (µm)", "TRACK ID,TIME [S],X_µM"),
    "header over two lines": CLEAN.replace("time (s)", '"time\n(s)"'),
    "settings above": "Time,12:30,,\nPixel size,0.1,um,calibrated\n\n" + CLEAN,
    "separator hint": "sep=;\n" + SEMICOLONS,
    "trailing separators on rows only": CLEAN.replace("5\n", "5,,\n"),
    "no last line end": CLEAN.strip(),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_clean_result(read, content):
    tracks = read(content)
    assert points_of(tracks) == POINTS
    assert tracks.has_physical_units


@seeded
@given(
    positions=st.lists(st.integers(-(10**6), 10**6), min_size=1, max_size=8),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    name=st.sampled_from(["007", "1.10", "Zelle ä", "a, b; c", 'the "long" one', "37°C"]),
    titles=st.sampled_from([[], [["Movie 3, 37 °C"], []], [["Date", "2024-01-02", ""]]]),
    blank=st.sampled_from([[], [[]], [["", "", ""]]]),
    trailing=st.sampled_from([[], [""], ["", ""]]),
)
def test_any_mix_of_forms_round_trips(
    read, positions, marks, encoding, line_end, quoting, name, titles, blank, trailing
):
    separator, decimal = marks
    points = [[name, step / 4, position / 16] for step, position in enumerate(positions)]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([*titles, ["track", "time (s)", "x (µm)", *trailing]])
    for track, *numbers in reversed(points):
        cells = [str(number).replace(".", decimal) for number in numbers]
        writer.writerows([*blank, [track, *cells, *trailing]])

    tracks = read(saved.getvalue().encode(encoding))

    assert points_of(tracks) == points
    assert tracks.has_physical_units


@seeded
@given(
    original=st.sampled_from([CLEAN.encode(), SEMICOLONS.encode(), gzip.compress(b"t,x", mtime=0)]),
    start=st.integers(0, len(CLEAN)),
    length=st.integers(0, len(CLEAN)),
    damage=st.binary(max_size=4) | st.text('",;\n\r\t.e-', max_size=4).map(str.encode),
)
def test_damage_raises_only_input_errors(read, original, start, length, damage):
    with suppress(InputError):
        read(original[:start] + damage + original[start + length :])


@pytest.mark.parametrize("missing", ["", "NA", "n/a", "NaN", "#N/A", "null", "-", " NA ", "inf"])
def test_a_missing_number_drops_its_row_and_is_counted(read, missing):
    tracks = read(f"{CLEAN}\nb,1,{missing}\n")
    assert points_of(tracks) == POINTS
    assert "Dropped 1 row with a missing or infinite value (x in 1), the first at line 6." in (
        tracks.notes
    )


def test_a_decimal_comma_far_down_the_file_is_read(read):
    whole = "".join(f"{time}\t1\n" for time in range(500))
    assert read(f"t\tx\n{whole}500\t2,5\n").table["x"].iloc[-1] == 2.5


def test_three_decimals_are_not_taken_for_thousands(read):
    assert read("frame;x\n1;1,250\n2;12,500\n").table["x"].tolist() == [1.25, 12.5]
    assert read("frame;x\n1;1.250\n2;12.500\n").table["x"].tolist() == [1.25, 12.5]


def test_a_given_encoding_overrides(read):
    content = "track,t,x\nшип,0,1\n".encode("cp1251")
    assert read(content, encoding="cp1251").labels["track"].tolist() == ["шип"]
    with pytest.raises(InputError, match="is not utf-8 text"):
        read(content, encoding="utf-8")
    with pytest.raises(InputError, match="not a text encoding"):
        read(content, encoding="excel")


LONG = "t,x\n" + "".join(f"{time},1\n" for time in range(300))
REFUSALS = [
    ("", "is empty"),
    (b"\xef\xbb\xbf \n", "is empty"),
    ("track,time,x\n", "headers but no data"),
    ("track,time,x", "headers but no data"),
    ("t,x\n0,\n1,\n", "no complete row: x is missing"),
    ("Imaged on Monday\n", "not a table"),
    ("1,0,2.5\n1,1,3.5\n", "no header row.*columns=.'track': '1'"),
    ("Title\n\nt,x\n0,1\n\n1,oops\n", "line 6, column 'x': 'oops' is not a number"),
    ("t,x\n00:01,1\n", "hours and minutes"),
    ("t,x\n0,True\n1,False\n", "line 2, column 'x': 'True' is not a number"),
    ("t,x\n0,5,1,5\n", "line 2: there are more cells than the 2 headers"),
    (LONG + "300,1,5\n", "line 302: there are more cells"),
    (LONG + "300,5,1,5\n", "line 302: there are more cells"),
    ('t,x\n0,1\n1,"2\n2,3\n', "line 3: a quotation mark is not closed"),
    ('t,x\n0,998\n1,"1,002"\n', "line 3, column 'x'.*decimals or thousands"),
    ("t;x\n0;998\n1;1.002\n", "line 3, column 'x'.*decimals or thousands"),
    ("t;x\n0,5;1,5\n1,5;1.002\n", "line 3, column 'x': '1.002' is not a number"),
    ("t;x\n0,5;1.002,5\n", "line 2, column 'x'"),
    (gzip.compress(CLEAN.encode())[:-12], "damaged or incomplete gzip"),
    (bytes(range(256)), "is not text"),
    (b"PK\x03\x04rest", "Excel workbook.*Save the table as CSV"),
    ("t,x,area\n0,1.25,9\n1,2.25,9\n2,3.2", "line 4: the file ends in the middle of a row"),
    ("t,x\n0,1_000\n", "line 2, column 'x': '1_000' is not a number"),
    ("TRACK_ID,NUMBER_SPOTS\n1,20\n", "Export the spots table"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_a_refusal_names_the_file_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"^spots\.csv.*{cause}"):
        read(content)


def test_a_file_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="the limit"):
        read(CLEAN)


def test_gzip_that_expands_unlike_any_table_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_ALLOWED_BYTES", 1000)
    with pytest.raises(InputError, match="the limit"):
        read_tracks(write(gzip.compress(b"\n" * 10**6)))


def test_an_empty_first_cell_keeps_its_place_whatever_the_line_ends(read):
    assert read("note,t,x\r,0,1\r\r,1,2\r").table["x"].tolist() == [1, 2]


def test_lines_are_counted_through_cells_that_span_several(read):
    with pytest.raises(InputError, match="line 4, column 'x'"):
        read('t,x,note\n0,1,"two\nlines"\n1,oops,\n')


@pytest.mark.parametrize(
    "text",
    [
        'track,t,x\n"a, b",0,1.5\n"a, b",1,NA\n\n 007,0, 2\n007,1\n007,2,-3e-1\n',
        "track;t;x\r\na;0,5;1,25\r\n;;\r\na;1;2\r\n",
        "track t x\n a  0 1.5\n\na 1 2 \n",
    ],
)
def test_small_and_large_tables_are_split_alike(read, monkeypatch, text):
    small = read(text)
    monkeypatch.setattr("biotempo.io.delimited._SMALL_BYTES", 0)
    large = read(text)
    assert (small.table.to_csv(), small.notes) == (large.table.to_csv(), large.notes)
