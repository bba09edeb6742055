import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.transport import run_statistics


def measures(parsed, **options):
    return run_statistics(parsed, **options).conditions.set_index(["state", "measure"]).sort_index()


def test_measures_match_a_hand_calculation(by_hand, perfect_parse):
    # No change could be seen in three frames, or 0.1 s, at each end of a track.
    expected = {
        ("run", "length"): (11 - 0.125 - 0.05) / 3,
        ("run", "duration"): (13 - 0.2) / 3,
        ("run", "speed"): 11 / 13,
        ("run", "frequency"): 3 / 19.6,
        ("run", "reversal_frequency"): 1 / 20,
        ("plus", "time_share"): 4 / 20,
        ("minus", "length"): (6 - 0.05) / 2,
        ("minus", "reversal_frequency"): 0,
        ("pause", "duration"): (7 - 0.2) / 3,
        ("pause", "time_share"): 7 / 20,
    }
    found = measures(perfect_parse(by_hand))["value"]
    assert found[list(expected)].tolist() == pytest.approx(list(expected.values()))


def test_each_track_has_a_row_for_each_state_that_it_could_show(by_hand, perfect_parse):
    tracks = run_statistics(perfect_parse(by_hand, [1, np.nan])).tracks
    a, b = (tracks[tracks["track"] == name].set_index("state") for name in "ab")
    assert a["count"].to_dict() == {"run": 2, "plus": 1, "minus": 1, "pause": 2}
    assert b["time_share"].to_dict() == {"run": 0.7, "forward": 0.7, "backward": 0, "pause": 0.3}
    assert np.isnan(a.loc["pause", "speed"])


def test_every_missing_number_has_a_reason(by_hand, perfect_parse):
    table = measures(perfect_parse(by_hand.assign(condition=by_hand["track"])))
    assert ((table["reason"] != "") == table["low"].isna()).all()
    assert table.loc[("run", "speed"), "low"].isna().all()


def test_the_mean_length_of_a_mixture_survives_censoring(true_segments, perfect_parse):
    parsed = perfect_parse(true_segments(np.random.default_rng(0), 4000, 3, [0.078, 0.852]))
    assert parsed.runs.query("kind == 'plus'")["length"].mean() < 0.8 * 0.465
    assert measures(parsed)["value"]["run", "length"] == pytest.approx(0.465, rel=0.05)


def test_copies_of_a_run_within_a_track_do_not_narrow_the_interval(true_segments, perfect_parse):
    def width(seconds):
        segments = true_segments(np.random.default_rng(0), 10, seconds, [0.6])
        segments["velocity"] *= 1 + segments["track"] / 5
        speed = measures(perfect_parse(segments)).loc["run", "speed"]
        return speed["high"] - speed["low"]

    assert width(300) == pytest.approx(width(30), rel=0.2)


def test_the_time_of_diffusive_tracks_counts_as_observed():
    motors = bt.simulate.speed_changes(4, rng=0).tracks.table
    walkers = bt.simulate.diffusion(12, rng=0).tracks.table
    table = pd.concat([motors, walkers.assign(track="w" + walkers["track"].astype(str))])
    tracks = bt.read_tracks(table, length_unit="um", time_unit="s")
    found = measures(bt.parse_tracks(tracks, calibration=bt.simulate.still(4, rng=1).tracks))
    shares = found["value"].xs("time_share", level="measure")
    assert shares[["run", "pause", "diffusive"]].tolist() == pytest.approx(
        [0.25, 0, 0.75], abs=0.005
    )
    assert found["value"]["run", "speed"] == pytest.approx(0.4, rel=0.02)
    assert found.loc["diffusive"].index.tolist() == ["time_share"]


def test_parsed_tracks_give_the_simulated_statistics():
    parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(150, rng=0).tracks)
    found = measures(parsed)["value"]
    assert found["run", "length"] == pytest.approx(0.6 * 1.2, rel=0.06)
    assert found["pause", "time_share"] == pytest.approx(1 / 3, rel=0.06)


def test_intervals_are_over_replicates_when_there_are_some(true_segments, perfect_parse):
    segments = true_segments(np.random.default_rng(0), 90, 20, [0.6])
    day = segments["track"] % 3
    segments = segments.assign(
        replicate=day.astype(str), velocity=segments["velocity"] * (1 + day / 2)
    )
    parsed = perfect_parse(segments)
    speed = measures(parsed).loc["run", "speed"]
    # Speeds of 0.5, 0.75 and 1 have a standard error of 0.144, and t is 4.3.
    assert np.log(speed["high"] / speed["value"]) == pytest.approx(4.3 * 0.144 / 0.75, rel=0.05)
    assert speed["interval"] == "t over replicates"
    fit = bt.fit_run_lengths(parsed).fits.iloc[0]
    assert fit["mean_high"] > 2 * fit["mean"]
