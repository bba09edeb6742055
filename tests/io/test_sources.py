"""Data frames, and several files at once."""

import numpy as np
import pandas as pd
import pytest

from biotempo.core.errors import InputError
from biotempo.io import read_tracks


def test_a_frame_gives_the_documented_table_and_shares_nothing_with_it():
    frame = pd.DataFrame({"track": [2, 1, 1], "time": [0, 1, 0], "x": [5.0, 6.0, 7.0]})
    original = frame.copy()

    table = read_tracks(frame, length_unit="um", time_unit="s").table

    assert table.to_dict("list") == {
        "track": ["1", "1", "2"],
        "time": [0, 1, 0],
        "x": [7, 6, 5],
        "condition": ["all"] * 3,
        "replicate": ["1"] * 3,
    }
    assert table.dtypes.astype(str).tolist() == ["category", *["float64"] * 2, *["category"] * 2]
    table.loc[:, "x"] = 0.0
    pd.testing.assert_frame_equal(frame, original)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_does_not_matter(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "track": np.repeat(["a", "b", "c"], 10),
            "time": [*rng.integers(0, 4, 10), *rng.random(20)],
            "x": rng.integers(0, 2, 30),
            "y": rng.random(30),
        }
    )
    table = read_tracks(frame.sample(frac=1, random_state=rng)).table
    expected = frame.sort_values(list(frame.columns))
    assert table[frame.columns].to_numpy().tolist() == expected.to_numpy().tolist()
    pd.testing.assert_frame_equal(table, read_tracks(frame).table)


def test_a_frame_may_hold_an_index_durations_and_nullable_or_text_numbers():
    frame = pd.DataFrame(
        {
            "particle": [1.0, 1.0, 1.0, np.nan],
            "time": pd.to_timedelta([0, 1, 2, 3], unit="min"),
            "x": pd.array([1, None, 3, 4], dtype="Int64"),
            "y": ["1.5", "2", 3, None],
        }
    ).set_index("particle")
    tracks = read_tracks(frame)
    assert tracks.table.iloc[:, :4].to_numpy().tolist() == [["1", 0, 1, 1.5], ["1", 120, 3, 3]]
    assert tracks.time_unit == "s"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (pd.DataFrame(), "no column recognised"),
        (pd.DataFrame({"t": [], "x": []}), "no data"),
        (pd.DataFrame({"t": [0, 1], "x": [1, "far"]}, index=[7, 8]), "row 8, column 'x': 'far'"),
        ([], "No file"),
        (np.zeros((2, 3)), "Give a path"),
        ({"t": [0], "x": [1]}, "Give a path"),
        (None, "Give a path"),
        ("no-such-file.csv", "does not exist"),
        ("", "name is empty"),
    ],
)
def test_an_unusable_source_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_tracks(source)


def test_several_files_are_converted_and_named_apart_in_any_order(write):
    paths = [
        write("track,t_min,x_nm\n1,1,500\n2,1,\n", "movie2.csv"),
        write("track,t_s,x_px\n1,2,30\n", "movie10.csv"),
    ]
    tracks = read_tracks(paths[::-1], pixel_size=0.1)
    assert tracks.table.iloc[:, :3].to_numpy().tolist() == [
        ["movie2.csv/1", 60, 0.5],
        ["movie10.csv/1", 2, 3],
    ]
    assert tracks.excluded["track"].tolist() == ["movie2.csv/2"]
    assert tracks.sources == tuple(map(str, paths))
    assert "movie2.csv: Times are in min, as the header says, and were converted." in tracks.notes


def test_files_of_one_name_are_told_apart_by_their_folders(write):
    paths = [write("t,x\n0,1\n", f"{folder}/spots.csv") for folder in "ab"]
    assert read_tracks(paths).labels["track"].tolist() == ["a/spots.csv/1", "b/spots.csv/1"]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("t_s,x_px\n0,1\n", "length unit 'px'.*pixel_size="),
        ("frame,x_um\n0,1\n", "time unit 'frame'.*frame_interval="),
        ("t_s,x_um,y_um\n0,1,2\n", "the axes x, y"),
    ],
)
def test_files_that_cannot_be_joined_are_refused(write, other, message):
    with pytest.raises(InputError, match=rf"a\.csv has .* but b\.csv has .*{message}"):
        read_tracks([write("t_s,x_um\n0,1\n", "a.csv"), write(other, "b.csv")])


def test_a_file_given_twice_is_refused(write):
    path = write("t,x\n0,1\n")
    with pytest.raises(InputError, match="given twice"):
        read_tracks([path, str(path)])
