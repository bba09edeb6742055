import numpy as np
import pandas as pd
import pytest

import biotempo as bt

TIMES = np.arange(201) / 20


def parse(table):
    return bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"))


def filmed(path, missing):
    """A track through (time, x) corners, without the frames strictly between two times."""
    x = np.interp(TIMES, *zip(*path, strict=True)) + np.random.default_rng(0).normal(0, 0.005, 201)
    table = pd.DataFrame({"track": "a", "time": TIMES, "x": x})
    return table[~table["time"].between(*missing, inclusive="neither")]


def test_a_long_gap_cuts_a_run_in_two_and_is_not_observed():
    parsed = parse(filmed([(0, 0), (1, 0), (9, 8), (10, 8)], missing=(4, 7)))
    runs = parsed.runs[parsed.runs["kind"] == "forward"]
    assert runs["length"].tolist() == pytest.approx([3, 2], abs=0.02)
    assert runs[["cut_start", "cut_end"]].to_numpy().tolist() == [[False, True], [True, False]]
    assert bt.run_statistics(parsed).tracks["observed"][0] == pytest.approx(7)
    assert "1 of 1 tracks have gaps" in " ".join(parsed.notes)


@pytest.mark.parametrize(("resumes", "runs"), [(4.5, 1), (4.55, 2)])
def test_nine_missing_frames_are_bridged_but_not_ten(resumes, runs):
    assert len(parse(filmed([(0, 0), (10, 10)], missing=(4, resumes))).runs) == runs


def test_a_turn_within_a_gap_is_no_reversal_that_was_seen():
    parsed = parse(filmed([(0, 0), (5, 5), (10, 1)], missing=(4, 7)))
    assert parsed.runs["kind"].tolist() == ["forward", "backward"]
    assert bt.run_statistics(parsed).tracks[["reversals", "ended"]].sum().tolist() == [0, 0]


def test_a_run_that_ends_just_before_a_gap_is_censored(perfect_parse):
    # The pause lasts two frames, and a briefer one would have been missed.
    rows = [(0, 1, 0, 0), (1, 3, 1, 0), (3, 3.06, 0, 0), (6, 9, 0, 1)]
    segments = pd.DataFrame(rows, columns=["start", "end", "velocity", "piece"]).assign(track=0)
    fits = bt.fit_run_lengths(perfect_parse(segments)).fits
    assert fits[["runs", "censored"]].to_numpy().tolist() == [[1, 1]]


def test_each_track_is_judged_by_its_own_frame_interval():
    fast = filmed([(0, 0), (10, 10)], missing=(0, 0))
    assert len(parse(pd.concat([fast, fast[::10].assign(track="slow")])).runs) == 2


def test_gaps_neither_lengthen_runs_nor_add_an_exponential(true_segments, film):
    rng = np.random.default_rng(0)
    table = film(true_segments(rng, 200, 20, [0.6]), rng).table
    parsed = parse(table[table["time"] % 5 < 3.5])
    fit = bt.fit_run_lengths(parsed).fits.iloc[0]
    assert fit["mean"] == pytest.approx(0.6, rel=0.08)
    assert fit["exponentials"] == 1


def test_direction_and_distance_carry_across_a_gap_in_a_plane():
    table = filmed([(0, 0), (6, 6), (10, 4)], missing=(5, 7))
    noise = np.random.default_rng(1).normal(0, 0.005, len(table))
    parsed = parse(table.assign(x=-0.6 * table["x"], y=0.8 * table["x"] + noise))
    assert parsed.runs["kind"].tolist() == ["forward", "backward"]
    assert parsed.vertices["distance"].tolist() == pytest.approx([0, 5, 5.5, 4], abs=0.02)


def test_a_piece_too_short_to_fit_is_left_out_with_a_note():
    parsed = parse(filmed([(0, 0), (10, 10)], missing=(8, 9.95)))
    assert parsed.runs["end"].tolist() == [8]
    assert "piece between gaps that was left out" in " ".join(parsed.notes)
