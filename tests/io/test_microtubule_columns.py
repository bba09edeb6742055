"""Lengths, traced polylines, seeds and polarity."""

import numpy as np
import pytest

from biotempo.core.errors import InputError
from biotempo.io import read_tracks


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("t,Length (µm)", "length"),
        ("t,MT length", "length"),
        ("t,x", "position"),
        ("t,position", "position"),
    ],
)
def test_only_a_column_called_a_length_is_one(read, header, kind):
    assert read(f"{header}\n0,1\n").position_kind == kind


def test_a_batch_holds_lengths_only_if_every_file_does(write):
    a, b, c = (write(f"t,{x}\n0,1\n", f"{n}.csv") for n, x in enumerate(["length", "length", "x"]))
    assert read_tracks([a, b]).position_kind == "length"
    assert read_tracks([a, c]).position_kind == "position"


def test_polylines_stay_whole_and_keep_the_order_of_their_clicks(read):
    rows = "a,2,5,0\na,2,9,4\na,2,9,1\na,1,0,0\na,1,7,3\n"
    table = read("mt,polyline,t,length\n" + rows).table
    assert table["polyline"].tolist() == ["1", "1", "2", "2", "2"]
    assert table["x"].tolist() == [0, 3, 0, 4, 1]


def test_a_polyline_drawn_from_its_end_is_turned_round(read):
    assert read("polyline,t,length\n1,9,1\n1,9,4\n1,0,0\n").table["x"].tolist() == [0, 4, 1]


@pytest.mark.parametrize(("times", "is_traced"), [([0, 31, 40, 97], True), ([0, 2, 4, 6], False)])
def test_an_event_column_numbers_polylines_only_if_times_are_uneven(read, times, is_traced):
    rows = "".join(f"a,1,{time},1\n" for time in times)
    assert ("polyline" in read("mt,event,t,length\n" + rows).table) == is_traced


@pytest.mark.parametrize(("header", "cell", "count"), [("", "", 1), ("filament,", "{},", 2)])
def test_traced_lengths_need_no_familiar_track_column(read, header, cell, count):
    vertices = [(1, 0), (1, 31), (1, 40), (2, 55), (2, 97), (2, 97)]
    rows = "".join(f"{cell.format(event)}{event},{time},1\n" for event, time in vertices)
    tracks = read(f"{header}event,t,length\n{rows}")
    assert (len(tracks), tracks.table["polyline"].nunique()) == (count, 2)


def test_a_seed_is_scaled_as_positions_are_and_holds_for_its_track(read):
    content = "mt,t,x,y,base,seed_y,polarity\na,0,1,1,20,40,-1\na,1,2,2,,,\nb,0,1,1,,,\n"
    table = read(content, pixel_size=0.5, columns={"seed_x": "base"}).table
    expected = [[10, 20, -1], [10, 20, -1], [np.nan] * 3]
    np.testing.assert_array_equal(table[["seed_x", "seed_y", "polarity"]], expected)


def test_a_seed_with_no_unit_has_that_of_its_axis(read):
    assert read("t,x_nm,seed_x\n0,1,500\n").table["seed_x"].tolist() == [0.5]


def test_another_polarity_is_refused(read):
    with pytest.raises(InputError, match=r"line 3: a polarity is \+1, -1 or empty"):
        read("t,x,polarity\n0,1,1\n1,1,0\n")


@pytest.mark.parametrize("header", ["Average 1-2", "Mean length (um)", "Std. dev.", "Total", "SEM"])
def test_a_summary_column_of_a_wide_table_is_no_track(read, header):
    tracks = read(f"time,MT1,SD 2,{header}\n0,1.5,2.5,2.1\n2,1.6,2.6,2.2\n")
    assert tracks.labels["track"].tolist() == ["MT1", "SD 2"]


def test_zeros_that_pad_a_wide_table_are_no_fall_to_the_seed(read):
    columns = {"padded": [4, 5, 6, 0, 0, 0], "fell": [6, 3, 1, 0, 0, 0], "long": [0, 0, 0, 1, 2, 0]}
    rows = zip(range(6), *columns.values(), strict=True)
    tracks = read("time,mt1,mt2,mt3\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    lengths = tracks.table.groupby("track", observed=True)["x"].agg(list).tolist()
    assert lengths == [[4, 5, 6], [6, 3, 1, 0], columns["long"]]
    assert any("zeros that start or end 2 tracks" in note for note in tracks.notes)


def test_a_trackers_path_length_leaves_no_doubt_about_the_position(read):
    table = "TID,PID,x [um],y [um],t [sec],Len [um]\n1,1,0,0,0,0\n1,2,3,4,2,5\n"
    assert read(table).position_kind == "position"
