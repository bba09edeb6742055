import pandas as pd

import biotempo as bt


def test_a_movie_is_its_file_and_any_name_that_the_file_gives_it(tmp_path):
    (tmp_path / "a.csv").write_text("track,t,x\n1,0,0\n1,1,1\n2,0,0\n")
    (tmp_path / "b.csv").write_text("movie,track,t,x\nm,1,0,0\nn,1,0,1\n")
    table = bt.read_tracks(tmp_path).per_track
    assert table["file"].tolist() == ["a.csv", "a.csv", "b.csv", "b.csv"]
    assert table["movie"].tolist() == ["a.csv", "a.csv", "b.csv/m", "b.csv/n"]


def test_movies_that_are_numbered_afresh_in_each_condition_stay_apart():
    spots = pd.DataFrame({"condition": ["ko", "wt"], "movie": 1, "track": [1, 2], "t": 0, "x": 0})
    table = bt.read_tracks(spots).per_track
    assert table[["file", "movie"]].to_numpy().tolist() == [["", "ko/1"], ["", "wt/1"]]
