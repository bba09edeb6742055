"""Ordinary layouts of tracks, and the remedy of each one that is refused."""

import datetime
import io

import pandas as pd
import pytest
import xlsxwriter

from biotempo import InputError, read_tracks

TWO = [["1", 0, 1, 5], ["1", 1, 2, 6], ["2", 0, 11, 15], ["2", 1, 12, 16]]
ALONG = [row[:3] for row in TWO]
DETECTIONS = [
    '<detection t="0" x="1" y="5" z="0"/><detection t="1" x="2" y="6" z="0"/>',
    '<detection t="0" x="11" y="15" z="0"/><detection t="1" x="12" y="16" z="0"/>',
]
MADE_UP = '<detection t="2" x="99" y="99" z="0" type="2"/>'
SCRIPTED = "ID,TRACK_ID,TRACK_NAME,TRACK_VISIBLE,POSITION_X,POSITION_Y,POSITION_T,FRAME\n"
POINTS = '{{"id": {}, "points": [{{"time": 0, "space": {}}}, {{"time": 1, "space": {}}}]}}'

LAYOUTS = {
    "runs of spaces": (" track  t   x  y\n1 0  1 5\n 1 1  2 6 \n2 0 11 15\n2 1 12 16\n", TWO),
    "spaces, units and a comment": (
        "# track time (s) x (um)\n1 0 1\n1 1 2\n2 0 11\n2 1 12\n",
        ALONG,
    ),
    "blank lines": ("t,x\n0,1\n1,2\n\n0,11\n1,12\n\n", ALONG),
    "x and y pairs": ("seconds,x1,y1,x2,y2\n0,1,5,11,15\n1,2,6,12,16\n", TWO),
    "pairs with more": ("t,1_X,1_Y,1_area,2_X,2_Y\n0,1,5,9,11,15\n1,2,6,9,12,16\n2,,,,,\n", TWO),
    "time and x pairs": (
        "t [pixel] #1,x [pixel] #1,t [pixel] #2,x [pixel] #2\n0,1,,\n1,2,0,11\n,,1,12\n",
        ALONG,
    ),
    "repeated headers": (
        "Time (s),Length (um),,Time (s),Length (um)\n0,1,,0,11\n1,2,,1,12\n",
        ALONG,
    ),
    "headers that pandas renamed": ("t,x,t.1,x.1\n0,1,0,11\n1,2,1,12\n", ALONG),
    "clock times": (
        "track,time,x\n1,0:00:00,1\n1,0:00:01,2\n2,0:00:00,11\n2,0:00:01.0,12\n",
        ALONG,
    ),
    "KymoButler's table": ("track_id,time,space\n1,0,1\n1,1,2\n2,0,11\n2,1,12\n", ALONG),
    "KymoButler's points": (
        f'{{"tracks": [{POINTS.format(1, 1, 2)}, {POINTS.format(2, 11, 12)}]}}',
        ALONG,
    ),
    "ISBI": (
        "<root><TrackContestISBI2012>"
        + "".join(f"<particle>{each}</particle>" for each in DETECTIONS)
        + "</TrackContestISBI2012></root>",
        TWO,
    ),
    "Icy": (
        '<?xml version="1.0"?><root><trackfile/><trackgroup>'
        + "".join(f"<track>{each}{MADE_UP}</track>" for each in DETECTIONS)
        + "</trackgroup></root>",
        TWO,
    ),
    "names beside their times": ("time,1,time,2\n0,1,,\n1,2,0,11\n,,1,12\n", ALONG),
    "aligned headers": ("Track ID  Time  X\n1  0  1\n1  1  2\n2  0  11\n2  1  12\n", ALONG),
    "a row of totals": ("track,t,x\n1,0,1\n1,1,2\n2,0,11\n2,1,12\nTotal,2,26\n", ALONG),
    "a non-breaking space": ("track,t,x\na\xa01,0,1\na 1,1,2\n", [["a 1", 0, 1], ["a 1", 1, 2]]),
}


@pytest.mark.parametrize(("content", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_is_read_with_no_options(read, points, content, expected):
    assert points(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (
            "1 0 1\n1 1 2\n2 0 11\n2 1 12\n",
            "columns=.'track': '1'",
            {"columns": {"track": "1", "time": "2", "x": "3"}},
        ),
        ("track,x\n1,1\n2,11\n1,2\n2,12\n", "frame_interval=", {"frame_interval": 1}),
        ("1,11\n2,12\n", "format='wide'", {"format": "wide", "frame_interval": 1}),
        (
            "track,t,x\n1,0:00,1\n1,0:01,2\n2,0:00,11\n2,0:01,12\n",
            "time_unit='min'",
            {"time_unit": "min"},
        ),
    ],
)
def test_following_a_refusal_gives_the_right_tracks(read, points, content, message, options):
    with pytest.raises(InputError, match=message):
        read(content)
    assert points(read(content, **options)) == ALONG


def test_pairs_without_numbers_are_tracks_only_when_asked(read):
    table = "t,head_x,head_y,tail_x,tail_y\n0,1,5,11,15\n"
    with pytest.raises(InputError, match="format='wide'"):
        read(table)
    assert read(table, format="wide").labels["track"].tolist() == ["head", "tail"]


def test_rows_are_not_frames_beside_a_column_that_may_be_the_time_or_the_track(read):
    skipping = "Bild,x\n" + "".join(f"{frame},{frame}.5\n" for frame in (1, 2, 3, 4, 7))
    with pytest.raises(InputError, match="'frame': 'Bild'"):
        read(skipping, frame_interval=2)
    assert read(skipping, frame_interval=2, columns={"frame": "Bild"}).table["time"].max() == 14
    stacked = "cell,x\na,1\na,2\nb,11\nb,12\n"
    with pytest.raises(InputError, match="could name the track: 'cell'"):
        read(stacked, frame_interval=2)
    chosen = read(stacked, frame_interval=2, columns={"track": "cell"})
    assert chosen.table["time"].tolist() == [0, 2, 0, 2]


def test_a_frame_interval_does_not_make_tracks_of_summaries(read, workbook):
    sheets = {
        "cell": [["frame", "length"], [0, 1.5], [1, 2.5]],
        "rates": [["growth", "shortening"], [0.5, 3.5], [0.7, 2.5]],
        "longest": [["track", "length"], ["a", 2.5], ["b", 4.5]],
    }
    assert len(read(workbook(sheets), frame_interval=2)) == 1


def test_a_missing_row_of_one_column_is_a_missing_frame(read):
    with pytest.raises(InputError, match=r"line 4: this row is blank.*Write NA"):
        read("length\n1\n2\n\n4\n5\n", frame_interval=2)
    table = read("length\n1\n2\nNA\n4\n5\n", frame_interval=2).table
    assert table["time"].tolist() == [0, 2, 6, 8]


def test_a_blank_line_parts_tracks_unless_one_runs_on_through_it(read):
    assert len(read("t,x\n0,1\n1,2\n\n2,3\n3,4\n")) == 1
    parted = "t,x\n0,1\n1,2\n\n9,71\n10,72\n"
    assert len(read(parted)) == 2
    assert len(read(parted, columns={"track": None})) == 1


@pytest.mark.parametrize(
    ("header", "cells", "seconds"),
    [
        ("time (min)", ["0:00:00", "0:01:30"], [0, 90]),
        ("time (h)", ["0:00", "1:30"], [0, 5400]),
        ("time", ["11:59:00 AM", "12:01:00 PM"], [43140, 43260]),
        ("time", ["2024-03-01 23:59:00", "2024-03-02 00:01:00"], [0, 120]),
    ],
)
def test_clock_times_become_seconds(read, header, cells, seconds):
    tracks = read(f"{header},x\n" + "".join(f"{cell},1\n" for cell in cells))
    assert (tracks.table["time"].tolist(), tracks.time_unit) == (seconds, "s")


def test_hidden_sheets_are_listed_and_time_cells_are_read(read):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
        for name, style in (("final", "[h]:mm:ss"), ("draft", "h:mm:ss")):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["time", "x"])
            for row, hours in enumerate([0, 25.5], start=1):
                time = datetime.timedelta(hours=hours)
                sheet.write_datetime(row, 0, time, book.add_format({"num_format": style}))
                sheet.write(row, 1, 1)
        sheet.hide()
    tracks = read(saved.getvalue())
    assert tracks.table["time"].tolist() == [0, 25.5 * 3600]
    assert tracks.skipped == ("spots.csv/draft",)


def test_trackmates_script_keeps_its_filters(read):
    tracks = read(
        f"{SCRIPTED}1,0,T0,1,1,5,0,0\n2,0,T0,1,2,6,2,1\n3,1,T1,0,9,9,0,0\n4,ø,ø,0,9,9,0,0\n"
    )
    assert tracks.table["x"].tolist() == [1, 2]
    assert tracks.excluded.to_numpy().tolist() == [["1", "filtered out in TrackMate"]]


def test_a_track_that_splits_in_the_simple_xml_is_left_out(read):
    particles = [
        f'<particle nSpots="{n}">{each}</particle>'
        for n, each in zip((2, 3), DETECTIONS, strict=True)
    ]
    tracks = read(f"<Tracks>{''.join(particles)}</Tracks>")
    assert (len(tracks), tracks.excluded["track"].tolist()) == (1, ["1"])
    with pytest.raises(InputError, match="XML file that TrackMate saves"):
        read(f"<Tracks>{particles[1]}</Tracks>")


def test_imaris_files_of_one_axis_give_way_to_the_whole_table(write, tmp_path):
    rest = "Unit,Category,Time,TrackID,ID\n"
    for axis in "XY":
        write(f"Position {axis},{rest}1,um,Spot,1,7,0\n", f"c_Position_{axis}.csv")
    with pytest.raises(InputError, match="Export the statistic Position"):
        read_tracks(tmp_path)
    write(f"Position X,Position Y,{rest}1,2,um,Spot,1,7,0\n", "c_Position.csv")
    assert read_tracks(tmp_path).axes == ["x", "y"]


def test_mtrackj_clusters_are_not_movies(read):
    tracks = read("CID,TID,PID,x [um],y [um],t [min]\n1,1,1,1,2,0\n2,1,1,3,4,0\n")
    assert tracks.per_track["movie"].tolist() == ["spots.csv"] * 2


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("t x y\n0 1 2\n1 3\n2 4 5\n", {}, "line 3: there are fewer cells"),
        ("time,x\n23:59:00,1\n00:01:00,2\n", {}, "line 3.*starts again"),
        ("time,x\n12:58:00,1\n12:59:00,2\n1:00:00,3\n", {}, "line 4.*starts again"),
        ("time,x\n59:58.5,1\n59:59.5,2\n00:00.5,3\n", {}, "line 4.*starts again"),
        ("Slice,XM,YM\n1,1.5,2.5\n2,1.6,2.7\n", {}, "no column recognised as position"),
        ('t\tx\n"1"\t0\t1.5\n"2"\t1\t2.5\n', {}, "first column that lacks a header"),
        ("time,x\n0:00:01,1\nlater,2\n", {}, "line 3.*not a time"),
        ("TID,PID,x [px],y [px],t [sec]\n1,1,1,2,0\n1,2,3,4,0\n", {}, "Give its .mdf"),
        ("scorer,a,a\nbodyparts,tip,tip\ncoords,x,y\n0,1,2\n", {}, "not read. Save one header"),
        ("Time : 0,1,2,3\nPosition : 5,6,7,8\n", {}, "along rows are not read"),
        ("t,x\n0,1\n", {"format": "excel"}, "must be one of auto, long, wide"),
        ("track,t,x\n1,0,1\n", {"format": "wide"}, "cannot be read with"),
        ("t,a1,a2\n0,1,2\n", {"format": "long"}, "no column recognised as position"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_a_named_format_brings_its_units():
    spots = pd.DataFrame({"particle": 1, "frame": [0, 1], "x": [1, 2]})
    assert read_tracks(spots, format="trackpy").length_unit == "px"


def test_wildcards_are_expanded_but_brackets_are_part_of_a_name(write, tmp_path):
    for name in ("day [1]/a.csv", "day [1]/b.csv", "day [1]/c.tsv"):
        write("t,x\n0,1\n", name)
    assert len(read_tracks(tmp_path / "day [1]" / "*.csv").sources) == 2


def test_folders_at_mixed_depths_get_a_draft_that_reads_them(write, tmp_path):
    for name in ("wt/a.csv", "ko/day2/a.csv"):
        write("t,x\n0,1\n", name)
    with pytest.raises(InputError) as refusal:
        read_tracks(tmp_path)
    labels = read_tracks(tmp_path, design=refusal.value.draft).labels
    assert labels["condition"].tolist() == ["ko", "wt"]


@pytest.mark.parametrize("frames", [(0, 5, 10, 15), (0, 1, 3, 8)])
def test_rows_are_not_frames_beside_a_column_that_counts_otherwise(read, frames):
    text = "Image,x\n" + "".join(f"{frame},1.5\n" for frame in frames)
    with pytest.raises(InputError, match="'Image' may be one"):
        read(text, frame_interval=2)
    tracks = read(text, frame_interval=2, columns={"frame": "Image"})
    assert tracks.table["time"].tolist() == [2 * frame for frame in frames]


@pytest.mark.parametrize(
    "text",
    [
        "Time point (s),Xcoord1,Ycoord1,Xcoord2,Ycoord2\n0,1,5,11,15\n1,2,6,12,16\n",
        "timepoint,track,frame,x,y\n24,1,0,1,5\n24,1,1,2,6\n24,2,0,11,15\n24,2,1,12,16\n",
    ],
)
def test_a_timepoint_is_the_time_only_if_nothing_else_is(read, points, text):
    assert points(read(text)) == TWO


def test_repeated_pairs_take_the_names_above_them(read, points):
    tracks = read("tip,,seed,\ntime,x,time,x\n0,1,0,11\n1,2,1,12\n")
    assert points(tracks) == [["seed", 0, 11], ["seed", 1, 12], ["tip", 0, 1], ["tip", 1, 2]]


def test_zeros_before_a_spot_appears_are_not_positions(read, points):
    rows = [f"{frame},9,9,0,0\n" for frame in range(3)] + ["3,9,9,50,30\n", "4,9,9,51,31\n"]
    tracks = read("frame,x1,y1,x2,y2\n" + "".join(rows))
    assert points(tracks)[5:] == [["2", 3, 50, 30], ["2", 4, 51, 31]]


@pytest.mark.parametrize("hidden", ["False", "FALSE"])
def test_trackmates_filter_holds_however_a_script_spells_it(read, hidden):
    tracks = read(f"{SCRIPTED}1,0,a,True,1,1,0,0\n2,1,b,{hidden},5,5,0,0\n")
    assert tracks.excluded["track"].tolist() == ["1"]
