"""The tables of other programs, wide tables and workbooks. The examples are made up."""

import csv
import io
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from biotempo.core.errors import InputError
from biotempo.io import limits, read_tracks
from biotempo.io.text import read_text

seeded = settings(
    max_examples=80,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

SPOTS = "ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME\n"
SUBHEADERS = "Spot ID,Track ID,X,Y,Z,T,Frame\n" * 2
MANUAL = " ,Track n°,Slice n°,X,Y,Distance,Velocity,Pixel Value\n"
IMARIS = "\nPosition\n ==================== \nPosition X,Position Y,Unit,Category,Collection,"
PYLAKE = "# track index,time (pixels),coordinate (pixels),"

# Each table, its points, and their units.
TABLES = {
    "TrackMate, four header rows": (
        f"{SPOTS}{SUBHEADERS},,(nm),(nm),(nm),(min),\n9,0,500,250,0,0.5,1\n7,,1,1,0,0,0\n8,0,0,0,0,0,0\n",
        [["0", 0, 0, 0], ["0", 30, 0.5, 0.25]],
        ("um", "s"),
    ),
    "TrackMate, uncalibrated": (
        f"{SPOTS}{SUBHEADERS},,(pixel),(pixel),(pixel),(sec),\n1,3,1.5,2,0,0,0\n2,3,2.5,3,0,1,1\n",
        [["3", 0, 1.5, 2], ["3", 1, 2.5, 3]],
        ("px", "frame"),
    ),
    "TrackMate, no frame interval": (
        f"{SPOTS}1,None,9,9,0,0,0\n2,3,1.5,2,0,0,0\n3,3,2.5,3,0,0,1\n",
        [["3", 0, 1.5, 2], ["3", 1, 2.5, 3]],
        ("unknown", "frame"),
    ),
    "Manual Tracking": (
        f"{MANUAL}1,1,4,10,20,-1,-1,99\n2,1,5,13,24,0.5,0.25,99\n",
        [["1", 4, 10, 20], ["1", 5, 13, 24]],
        ("px", "frame"),
    ),
    "Imaris": (
        f"{IMARIS}Time,TrackID,ID,\n1.5,2,um,Spot,Position,1,1000000000,0,\n9,9,um,Spot,Position,1,,1,\n"
        "2.5,2,um,Spot,Position,2,1000000000,2,\n",
        [["1000000000", 1, 1.5, 2], ["1000000000", 2, 2.5, 2]],
        ("um", "frame"),
    ),
    "Imaris, births and two movies": (
        f"{IMARIS}Birth [s],Death [s],Parent,Original Image Name\n"
        "1.5,2,mm,Spot,Position,0.5,1,7,a\n2.5,3,mm,Spot,Position,1,1.5,7,b\n",
        [["a/7", 0.5, 1500, 2000], ["b/7", 1, 2500, 3000]],
        ("um", "s"),
    ),
    "MTrackJ points": (
        "Nr,TID,PID,x [micron],y [micron],t [min],Len [micron]\n1,4,1,1.5,2,0.5,0\n",
        [["4", 30, 1.5, 2]],
        ("um", "s"),
    ),
    "Mosaic": (
        " ,Trajectory,Frame,x,y,z,m0,NPscore\n1,2,0,1.5,2,0,9.5,0\n",
        [["2", 0, 1.5, 2]],
        ("px", "frame"),
    ),
    "trackpy": (
        "frame,y,x,mass,ep,frame,particle\n3,2,1.5,80.5,0.1,3,0\n",
        [["0", 3, 1.5, 2]],
        ("px", "frame"),
    ),
    "pylake": (
        "# Exported with pylake v1.2.1 | track coordinates v4\n"
        f"{PYLAKE}time (seconds),position (um)\n1,4,15,0.5,1.5\n",
        [["1", 0.5, 1.5]],
        ("um", "s"),
    ),
    "wide": (
        "Time (min),MT 1 (µm),MT 2 (µm),Mean (µm),Notes\n0,1.5,,1.5,\n0.5,2.5,3.5,3,drug\n",
        [["MT 1", 0, 1.5], ["MT 1", 30, 2.5], ["MT 2", 30, 3.5]],
        ("um", "s"),
    ),
    "wide, numbered": (
        "frame,1,2,3\n0,4.5,5,6\n",
        [["1", 0, 4.5], ["2", 0, 5], ["3", 0, 6]],
        ("unknown", "frame"),
    ),
    "units in a row of their own": ("time,x\nms,nm\n500,250\n", [["1", 0.5, 0.25]], ("um", "s")),
}


def rows_of(table):
    return list(csv.reader(io.StringIO(table)))


def as_cell(text):
    try:
        return float(text)
    except ValueError:
        return text


@pytest.mark.parametrize(("table", "expected", "units"), TABLES.values(), ids=TABLES)
def test_each_table_is_read_with_no_options_as_text_or_in_excel(
    read, workbook, points, table, expected, units
):
    for content in (table, workbook({"Sheet1": [[*map(as_cell, row)] for row in rows_of(table)]})):
        tracks = read(content)
        assert points(tracks) == expected
        assert (tracks.length_unit, tracks.time_unit) == units


@seeded
@given(
    kind=st.sampled_from(list(TABLES)),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    titles=st.sampled_from([[], [["Movie 3"], []]]),
    blank=st.sampled_from([[], [[]], [["", "", ""]]]),
    trailing=st.sampled_from([[], [""], ["", ""]]),
)
def test_each_table_round_trips_through_any_mix_of_forms(
    read, points, kind, marks, encoding, line_end, quoting, titles, blank, trailing
):
    table, expected, units = TABLES[kind]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=marks[0], lineterminator=line_end, quoting=quoting)
    writer.writerows(titles)
    for row in rows_of(table):
        writer.writerows([[*(cell.replace(".", marks[1]) for cell in row), *trailing], *blank])

    tracks = read(saved.getvalue().encode(encoding))

    assert points(tracks) == expected
    assert (tracks.length_unit, tracks.time_unit) == units


@seeded
@given(
    kind=st.sampled_from([*TABLES, "workbook"]),
    place=st.floats(0, 1),
    length=st.sampled_from([0, 1, 5, 10**6]),
    damage=st.binary(max_size=4) | st.text('",;\n\r\t.e-(', max_size=4).map(str.encode),
)
def test_damage_raises_only_input_errors(read, workbook, kind, place, length, damage):
    whole = TABLES[kind][0].encode() if kind in TABLES else workbook({"a": [["t", "x"], [0, 1]]})
    start = int(place * len(whole))
    with suppress(InputError):
        read(whole[:start] + damage + whole[start + length :])


def test_a_large_table_keeps_names_that_grow_further_down(read):
    names = [*["1"] * 15_000, "123456789", "123456780", "007", "7"]
    rows = "".join(f"{name},{time},1\n" for time, name in enumerate(names))
    assert set(read("track,t,x\n" + rows).labels["track"]) == set(names)


def test_a_trackmate_table_that_pandas_read_keeps_its_units(points):
    table, expected, _ = TABLES["TrackMate, four header rows"]
    assert points(read_tracks(pd.read_csv(io.StringIO(table)))) == expected


def test_the_branches_of_a_trackmate_track_are_not_mixed(read):
    # The daughters' order along x swaps, while each keeps its own y.
    spots = [(0, 5, 5), (1, 4, 0), (1, 6, 9), (2, 6, 0), (2, 4, 9)]
    rows = "".join(f"0,1,{x},{y},0,{frame},{frame}\n" for frame, x, y in spots)
    table = read(SPOTS + rows).table
    assert table.groupby("track", observed=True)["y"].agg(tuple).to_dict() == {
        "1.1": (5,),
        "1.2": (0, 0),
        "1.3": (9, 9),
    }


def test_copied_trackmate_rows_are_not_taken_for_branches(read):
    with pytest.raises(InputError, match="delete the copies"):
        read(SPOTS + "0,1,1,1,0,0,0\n0,1,2,2,0,1,1\n" * 2)


def test_a_unit_that_cannot_be_converted_is_not_scaled_as_pixels(read):
    table = f"{SPOTS}{SUBHEADERS},,(inch),(inch),(inch),(frame),\n1,3,1.5,2,0,0,0\n"
    assert read(table).length_unit == "unknown"
    with pytest.raises(InputError, match="'inch', which cannot be scaled"):
        read(table, pixel_size=0.1)


def test_a_manual_track_number_reused_over_the_same_slices_is_another_track(read):
    clicks = [(frame, x) for x in (50, 10) for frame in (1, 2, 3)]
    table = read(MANUAL + "".join(f"1,7,{frame},{x},0,0,0,0\n" for frame, x in clicks)).table
    assert table[["track", "x"]].to_numpy().tolist() == [["7.1", 50]] * 3 + [["7.2", 10]] * 3


def test_only_pixels_that_may_have_been_rescaled_take_another_unit(read):
    assert read(TABLES["trackpy"][0], length_unit="um").length_unit == "um"
    with pytest.raises(InputError, match="pixel_size="):
        read(TABLES["Manual Tracking"][0], length_unit="um")


def test_pylake_in_base_pairs_is_scaled_from_its_pixels(read, points):
    table = f"{PYLAKE}time (seconds),position (kbp)\n1.000000000000000000e+00,4,15,0.5,7\n"
    assert read(table).length_unit == "unknown"
    assert points(read(table, pixel_size=0.1)) == [["1", 0.5, 1.5]]


def test_a_movie_column_keeps_reused_numbers_apart(read):
    tracks = read("movie,track,t,x\na,1,0,0\nb,1,5,0\n")
    assert tracks.labels["track"].tolist() == ["a/1", "b/1"]


def test_an_empty_column_of_a_wide_table_is_listed(read):
    tracks = read("t,length 1,length 2\n0,1,\n1,2,\n")
    assert tracks.excluded["track"].tolist() == ["length 2"]
    assert tracks.position_kind == "length"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("t,x_raw,y_raw,x_fit,y_fit\n0,1,2,3,4\n", "format='wide'"),
        ("t,area,intensity\n0,1,2\n", "columns=.'x': 'NAME'"),
        ("t,cell,distance\n0,1,2.5\n0,2,3.5\n", "columns=.'x': 'NAME'"),
        ("t,cell,distance\n0,1,2.5\n1,1,3.5\n2,1,4.5\n", "columns=.'x': 'NAME'"),
        ("t,a1 (um),a2 (nm)\n0,1,2\n", "the same unit"),
        ("t,a1,a2\n", "headers but no data"),
        ("t_h,x\n1e308,1\n", "too large to be a measurement"),
        ("t,a1,a1\n0,1,2\n", "both be named 'a1'"),
        ("TRACK_ID,NUMBER_SPOTS\n1,20\n", "Export the spots table"),
        ("SPOT_SOURCE_ID,SPOT_TARGET_ID\n1,2\n", "Export the spots table"),
        ("Speed,Unit,Category,Time,TrackID,ID\n1,um/s,Spot,1,7,0\n", "the statistic Position"),
        (f"{IMARIS}Time,ID\n1,2,um,Spot,Position,1,0\n", "no TrackID"),
        ("% Configuration:\n%% Trajectory 1\n0 1 2\n", "All Trajectories to Table"),
    ],
)
def test_a_table_that_is_not_one_of_tracks_is_refused(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_each_sheet_is_read_as_a_file_is(read, workbook, points):
    sheets = {
        "Notes": [["Imaged on Monday"]],
        "cell 1": [["t", "length"], [0, 1.5]],
        "cell 2": [[], [None, "t", "length"], [None, 0, 2.5]],
        "Summary": [["rate", "count"], [0.5, 3]],
        "Sheet5": [],
    }
    design = pd.DataFrame({"file": ["cell 1", "spots.csv/cell 2"], "condition": ["wt", "ko"]})
    tracks = read(workbook(sheets), design=design)
    assert points(tracks) == [["spots.csv/cell 1/1", 0, 1.5], ["spots.csv/cell 2/1", 0, 2.5]]
    assert tracks.skipped == ("spots.csv/Notes", "spots.csv/Summary")
    assert tracks.labels["condition"].tolist() == ["wt", "ko"]


def test_a_wrong_cell_is_placed_by_its_sheet_and_row(read, workbook):
    sheets = {"a": [["t", "x"], [0, 1]], "b": [[], ["t", "x"], [0, 1], [1, "far"]]}
    with pytest.raises(InputError, match=r"spots\.csv/b, line 4, column 'x'"):
        read(workbook(sheets))


def test_any_reader_gets_a_sheet_as_text(write, workbook):
    assert read_text(write(workbook({"a": [["007", 7, 0.1]]})), "a") == "007,7,0.1\n"


def test_a_workbook_past_the_limits_is_refused(read, workbook, monkeypatch):
    far = [["t", "x"], *[[]] * 9999, [*[None] * 9999, 1]]
    with pytest.raises(InputError, match="reaches cell NTP10001"):
        read(workbook({"a": far}))
    monkeypatch.setattr(limits, "ALWAYS_ALLOWED_BYTES", 1)
    monkeypatch.setattr(limits, "MAX_EXPANSION", 1)
    with pytest.raises(InputError, match="the limit for this file"):
        read(workbook({"a": [["t", "x"], [0, 1]]}))


def test_polars_frames_are_read_eager_or_lazy(points):
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame({"track": [1, 1, None], "t": [1, 0, 0], "x": [2.5, 1.5, 9.0]})
    for source in (frame, frame.lazy()):
        assert points(read_tracks(source)) == [["1", 0, 1.5], ["1", 1, 2.5]]
