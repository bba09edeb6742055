from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.simulate.diffusion import diffusion
from biotempo.transport import (
    MergeSettings,
    fit_run_lengths,
    preferred_velocities,
    run_statistics,
)

TIMES = np.linspace(0, 10, 201)
OUT_AND_BACK = np.interp(TIMES, [0, 4, 7, 10], [0, 4, 4, 2.5])
PLUS_FIRST, MINUS_FIRST = ["plus", "pause", "minus"], ["minus", "pause", "plus"]
UNORIENTED = ["forward", "pause", "backward"]


def one_track(**columns):
    noise = np.random.default_rng(0).normal(0, 0.005, (2, len(TIMES)))
    for axis, error in zip("xy", noise, strict=True):
        if axis in columns:
            columns[axis] = columns[axis] + error
    table = pd.DataFrame({"track": 7, "time": TIMES, **columns})
    return bt.read_tracks(table, length_unit="um", time_unit="s")


def kinds(tracks, **options):
    return bt.parse_tracks(tracks, **options).runs["kind"].tolist()


def test_a_velocity_keeps_the_sign_of_x_while_forward_is_the_net_direction():
    parsed = bt.parse_tracks(one_track(x=-OUT_AND_BACK))
    assert parsed.segments["velocity"].tolist() == pytest.approx([-1, 0, 0.5], abs=0.01)
    assert parsed.segments["rms"].tolist() == pytest.approx([0.005] * 3, rel=0.25)
    assert parsed.runs["kind"].tolist() == UNORIENTED
    assert repr(parsed) == (
        "ParsedTracks(1 track, 3 segments, 2 runs, 1 pause; by kalman, in um and s)"
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"polarity": 1}, MINUS_FIRST),
        ({"polarity": {7: -1}}, PLUS_FIRST),
        ({"polarity": pd.Series({"7": np.nan})}, UNORIENTED),
        ({"polarity": pd.DataFrame({"track": [7, 7], "polarity": -1})}, PLUS_FIRST),
        ({"minus_end": 1}, PLUS_FIRST),
        ({"minus_end": {7: -9}}, MINUS_FIRST),
        ({"plus_end": -9}, PLUS_FIRST),
        ({"minus_end": -1}, UNORIENTED),
    ],
)
def test_polarity_along_x(options, expected):
    assert kinds(one_track(x=-OUT_AND_BACK), **options) == expected


def test_a_polarity_column_counts_unless_an_argument_replaces_it():
    tracks = one_track(x=OUT_AND_BACK, polarity=-1)
    assert kinds(tracks) == MINUS_FIRST
    assert kinds(tracks, polarity=1) == PLUS_FIRST


def test_polarity_in_a_plane():
    tracks = one_track(x=-0.6 * OUT_AND_BACK, y=0.8 * OUT_AND_BACK)
    assert kinds(tracks, polarity=1) == MINUS_FIRST
    assert kinds(tracks, plus_end=(-6, 9)) == PLUS_FIRST
    assert kinds(tracks, minus_end=(-6, 9)) == MINUS_FIRST
    sideways = bt.parse_tracks(tracks, minus_end=(40, 30))
    assert sideways.runs["kind"].tolist() == UNORIENTED
    assert sideways.settings.reference == (40, 30)
    assert "neither clearly towards" in " ".join(sideways.notes)


def test_a_track_across_the_x_axis_has_no_polarity_along_it():
    parsed = bt.parse_tracks(one_track(x=0.3 * OUT_AND_BACK, y=OUT_AND_BACK), polarity=1)
    assert parsed.runs["kind"].tolist() == UNORIENTED
    assert "neither up the x axis nor down it: 1." in " ".join(parsed.notes)


def test_creeping_sideways_in_a_pause_does_not_cost_a_track_its_polarity():
    tracks = one_track(x=0.3 * TIMES.clip(0, 1), y=0.07 * (TIMES - 1).clip(0))
    assert kinds(tracks, polarity=1) == ["plus", "pause"]


def test_still_tracks_count_in_the_time_shares_of_plus_and_minus():
    runner = one_track(x=OUT_AND_BACK, y=0 * TIMES).table
    still = bt.simulate.still(9, points=201, frame_interval=0.05, dimensions=2, rng=0).tracks.table
    table = pd.concat([runner.assign(track="runner"), still])
    tracks = bt.read_tracks(table, length_unit="um", time_unit="s")
    found = run_statistics(bt.parse_tracks(tracks, minus_end=(-50, 0))).conditions
    shares = found[found["measure"] == "time_share"].set_index("state")["value"].to_dict()
    expected = {"run": 0.07, "plus": 0.04, "minus": 0.03, "pause": 0.93}
    assert shares == pytest.approx(expected, abs=0.001)


def test_short_tracks_are_runs_only_if_they_stand_out_from_the_noise():
    filming = {"points": 6, "noise": bt.simulate.Noise(localisation_sd=0.02), "rng": 0}
    still = bt.parse_tracks(bt.simulate.still(200, **filming).tracks)
    assert (still.segments["velocity"].abs() > 0.1).mean() > 0.4
    assert (still.runs["kind"] != "pause").sum() <= 10
    assert kinds(one_track(x=0.11 * TIMES)) == ["forward"]


@pytest.mark.parametrize(
    "statistic", [run_statistics, fit_run_lengths, preferred_velocities, bt.detection_limits]
)
def test_statistics_refuse_tracks_that_were_not_parsed(statistic):
    with pytest.raises(bt.InputError, match="the result of parse_tracks, not Tracks"):
        statistic(one_track(x=OUT_AND_BACK))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "kalman, merge or traced"),
        ({"merge": MergeSettings(prior=5)}, "method='merge'"),
        ({"pause_speed": 0}, "above zero"),
        ({"drift": "beads.csv"}, "Call read_tracks"),
        ({"polarity": 2}, "Give [+]1, -1"),
        ({"polarity": "plus"}, "Give [+]1, -1"),
        ({"polarity": {"other": 1}}, "names none of the tracks"),
        ({"polarity": pd.DataFrame({"track": 7, "polarity": [1, -1]})}, "more than one value"),
        ({"polarity": 1, "minus_end": 0}, "only one of"),
        ({"minus_end": (0, 0)}, "a number for each of x,"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(bt.InputError, match=message):
        bt.parse_tracks(one_track(x=OUT_AND_BACK), **options)


def test_merging_gives_its_curves_and_records_its_settings():
    tracks = one_track(x=OUT_AND_BACK)
    parsed = bt.parse_tracks(tracks, method="merge", pause_speed="0.6um/s")
    assert parsed.runs["kind"].tolist() == ["forward", "pause"]
    assert parsed.curves.choices["segments"].tolist() == [len(parsed.segments)]
    assert (parsed.settings.merge, parsed.settings.pause_speed) == (MergeSettings(), 0.6)
    assert bt.parse_tracks(tracks).curves is None


def test_unknown_units_skip_runs_and_every_statistic_says_so():
    tracks = replace(one_track(x=OUT_AND_BACK), length_unit="px")
    parsed = bt.parse_tracks(tracks)
    assert parsed.runs.empty
    assert "kind" not in parsed.segments
    tables = (
        run_statistics(parsed).conditions,
        fit_run_lengths(parsed).fits,
        preferred_velocities(parsed).tests,
    )
    for table in tables:
        assert set(table["reason"].str[:17]) == {"runs were skipped"}
    assert kinds(tracks, pause_speed=0.1) == UNORIENTED
    with pytest.raises(bt.InputError, match="known units"):
        bt.parse_tracks(tracks, pause_speed="100nm/s")


@pytest.mark.parametrize(("coefficient", "dimensions"), [(0.01, 1), (0.1, 2)])
def test_brownian_tracks_get_a_coefficient_and_no_runs(coefficient, dimensions):
    tracks = diffusion(
        100, coefficient=coefficient, frame_interval=0.05, dimensions=dimensions, rng=0
    ).tracks
    parsed = bt.parse_tracks(tracks)
    assert parsed.runs.query("kind != 'diffusive'")["track"].nunique() <= 2
    assert parsed.diagnostics["diffusion_coefficient"].mean() == pytest.approx(coefficient, 0.05)


@pytest.mark.parametrize("noise", [bt.simulate.WHITE, bt.simulate.TETHER, bt.simulate.MIXED])
def test_motor_tracks_keep_their_runs_and_pass_the_noise_check(noise):
    parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(40, noise=noise, rng=0).tracks)
    assert parsed.diffusive_tracks == []
    assert "Noise check: the residuals look like the noise model." in parsed.notes


def test_the_noise_check_objects_to_unlike_calibration_tracks():
    tracks = bt.simulate.runs_and_pauses(10, rng=0).tracks
    noisier = bt.simulate.still(noise=bt.simulate.Noise(localisation_sd=0.02), rng=1).tracks
    assert "do not resemble" in " ".join(bt.parse_tracks(tracks, calibration=noisier).notes)
