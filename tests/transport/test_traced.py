import numpy as np
import pandas as pd
import pytest

import biotempo as bt

CLICKS = pd.DataFrame(
    [("a", 0, 0), ("a", 10, 5), ("a", 25, 5), ("a", 29, 3), ("b", 0, 7), ("b", 60, 7)],
    columns=["track", "time", "x"],
)


def read(table):
    return bt.read_tracks(table, length_unit="um", time_unit="s")


@pytest.mark.parametrize("change", [{}, {"polyline": 1}, {"y": 0.0}])
def test_the_legs_between_clicks_are_the_segments(change):
    parsed = bt.parse_tracks(read(CLICKS.assign(**change)))
    assert parsed.runs["kind"].tolist() == ["forward", "pause", "backward", "pause"]
    values = bt.run_statistics(parsed).conditions.set_index(["state", "measure"])["value"]
    assert values["run", "speed"] == 0.5
    assert values["run", "time_share"] == pytest.approx(14 / 89)


def test_a_line_continues_the_one_that_ends_where_it_starts():
    rows = [(1, 11, 5), (1, 21, 10), (2, 0, 0), (2, 10, 5), (3, 50, 10), (3, 60, 15)]
    table = pd.DataFrame(rows, columns=["polyline", "time", "x"]).assign(track="a")
    runs = bt.parse_tracks(read(table)).runs
    assert runs[["start", "duration", "length"]].to_numpy().tolist() == [[0, 20, 10], [50, 10, 5]]


def test_clicked_and_filmed_tracks_may_share_a_batch():
    film = bt.simulate.runs_and_pauses(3, rng=0).tracks.table[["track", "time", "x"]]
    parsed = bt.parse_tracks(
        read(pd.concat([CLICKS.assign(condition="clicks"), film.assign(condition="film")]))
    )
    traced = parsed.segments["velocity_se"].isna().groupby(parsed.segments["track"]).all()
    assert traced.tolist() == [True, True, False, False, False]
    assert np.isnan(parsed.diagnostics["noise_ratio"]).tolist() == traced.tolist()


def test_a_tracing_has_a_report(tmp_path):
    bt.write_report(bt.parse_tracks(read(CLICKS)), tmp_path)
    assert "traced by hand" in (tmp_path / "report.html").read_text(encoding="utf-8")
