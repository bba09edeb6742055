"""Sheets that users make from the tables, and give back."""

import numpy as np
import pandas as pd

from biotempo import read_tracks
from biotempo.core.results import Table
from biotempo.io.tracks.design_sheet import design_sheet
from biotempo.io.tracks.polarity_sheet import read_track_values
from biotempo.report.tables import write_csv


def test_a_design_sheet_gives_back_names_that_look_like_formulas(tmp_path):
    spots = pd.DataFrame({"track": ["=a", "b"], "t": 0, "x": 0, "condition": ["+taxol", "-taxol"]})
    sheet = design_sheet(read_tracks(spots)).assign(replicate="day 1")
    write_csv(Table("design", "", sheet), tmp_path / "design.csv")
    labels = read_tracks(spots, design=tmp_path / "design.csv").labels
    assert labels[["track", "condition", "replicate"]].to_numpy().tolist() == [
        ["=a", "+taxol", "day 1"],
        ["b", "-taxol", "day 1"],
    ]


def test_so_does_a_sheet_of_polarities(tmp_path):
    sheet = pd.DataFrame({"track": ["+taxol/1", "'+2"], "polarity": [1, -1]})
    write_csv(Table("signs", "", sheet), tmp_path / "signs.csv")
    signs = read_track_values(tmp_path / "signs.csv", ["polarity"])
    assert signs == {"+taxol/1": (1,), "'+2": (-1,)}


def test_a_csv_file_holds_what_pandas_would_write(tmp_path, monkeypatch):
    monkeypatch.setattr("biotempo.report.tables.ROWS_AT_ONCE", 3)
    frame = pd.DataFrame(
        {
            "small": [1 / 3, np.nan, 1e-300, 2.0],
            "endless": [np.inf, -np.inf, np.nan, -0.1],
            "count": pd.array([1, None, -3, 4], "Int64"),
            "flag": [True, False, True, True],
            "name, in full": pd.Categorical(['a "b"', "c,\nd", None, "null"]),
        }
    )
    write_csv(Table("all", "", frame), tmp_path / "ours.csv")
    frame.to_csv(tmp_path / "theirs.csv", index=False, lineterminator="\n")
    assert (tmp_path / "ours.csv").read_bytes() == (tmp_path / "theirs.csv").read_bytes()
