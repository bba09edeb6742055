from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.piecewise import fit_tracks
from biotempo.piecewise.kinds import Repertoire
from biotempo.simulate import MIXED, TETHER, WHITE, change_scores, runs_and_pauses, still

FRAME = 1 / 30
NOISES = pytest.mark.parametrize("noise", [WHITE, TETHER, MIXED], ids=["white", "tether", "mixed"])


def read(table):
    return bt.read_tracks(table, length_unit="um", time_unit="s")


def plain(tracks):
    return tracks.table.astype({"track": str, "condition": str, "replicate": str})


def one_track(x, **columns):
    return read(pd.DataFrame({"track": "a", "time": np.arange(len(x)) * FRAME, "x": x, **columns}))


def f1(simulated, fit):
    return change_scores(simulated.vertices, fit.vertices, 3 * FRAME).f1


@NOISES
@pytest.mark.parametrize("calibrated", [True, False])
def test_known_changes_are_found(noise, calibrated):
    simulated = runs_and_pauses(30, noise=noise, rng=1)
    calibration = still(20, noise=noise, rng=2).tracks if calibrated else None
    assert f1(simulated, fit_tracks(simulated.tracks, calibration=calibration)) > 0.92


@NOISES
def test_still_tracks_stay_whole(noise):
    assert len(fit_tracks(still(100, noise=noise, rng=3).tracks).segments) <= 102


@NOISES
def test_velocity_intervals_hold_the_truth_95_times_in_100(noise):
    simulated = runs_and_pauses(100, noise=noise, rng=4)
    fit = fit_tracks(simulated.tracks, calibration=still(20, noise=noise, rng=5).tracks)
    truths = dict(iter(simulated.vertices.groupby("track", observed=True)))
    inside = []
    for name, found in fit.segments.groupby("track"):
        truth = truths[name]
        start, end = np.interp(found[["start", "end"]].T, truth["time"], truth["distance"])
        error = found["velocity"] - (end - start) / found["duration"]
        inside += list(error.abs() < 1.96 * found["velocity_se"])
    assert np.mean(inside) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("calibrated", [True, False])
def test_the_noise_is_measured(calibrated):
    calibration = still(20, noise=MIXED, rng=6).tracks if calibrated else None
    tracks = runs_and_pauses(20, noise=MIXED, rng=7).tracks
    noise = fit_tracks(tracks, calibration=calibration).noise.iloc[0]
    assert noise["localisation_sd"] == pytest.approx(MIXED.localisation_sd, rel=0.25)
    assert noise["tether_sd"] == pytest.approx(MIXED.tether_sd, rel=0.2)
    assert noise["tether_time"] == pytest.approx(MIXED.tether_time, rel=0.4)


def test_a_path_without_noise_is_recovered():
    x = np.interp(np.arange(90), [0, 30.5, 60, 89], [0, 1, 1, 0.42])
    segments = fit_tracks(one_track(x)).segments
    np.testing.assert_allclose(segments["start"] / FRAME, [0, 30.5, 60], atol=0.1)
    np.testing.assert_allclose(segments["velocity"] * FRAME, [1 / 30.5, 0, -0.02], atol=2e-4)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_turning_or_mirroring_the_image_changes_no_velocity(dimensions):
    table = plain(runs_and_pauses(5, dimensions=dimensions, rng=8).tracks)
    x, y = table["x"], table["y"]
    turned = table.assign(x=7 + 0.6 * x + 0.8 * y, y=0.8 * x - 0.6 * y)
    ours, theirs = (fit_tracks(read(each)).segments for each in (table, turned))
    pd.testing.assert_frame_equal(ours, theirs, atol=1e-3)


def test_a_straight_track_in_the_plane_is_fitted_as_in_one_dimension():
    table = plain(runs_and_pauses(5, rng=9).tracks)
    tilted = table.assign(x=0.6 * table["x"], y=0.8 * table["x"])
    ours, theirs = (fit_tracks(read(each)).segments for each in (table, tilted))
    np.testing.assert_allclose(ours["start"], theirs["start"], atol=1e-4)
    moving = ours["velocity"].abs() > 0.1
    np.testing.assert_allclose(*(each["velocity"][moving].abs() for each in (ours, theirs)), 1e-3)


@pytest.mark.parametrize(("length", "time"), [(1e-6, 1e3), (1e3, 1e-3)])
def test_the_scale_of_the_units_changes_nothing(length, time):
    table = plain(runs_and_pauses(5, dimensions=2, rng=10).tracks)
    scaled = table.assign(x=table["x"] * length, y=table["y"] * length, time=table["time"] * time)
    ours, theirs = (fit_tracks(read(each)).segments for each in (table, scaled))
    np.testing.assert_allclose(theirs["start"] / time, ours["start"], atol=FRAME / 100)
    np.testing.assert_allclose(theirs["velocity_se"] * time / length, ours["velocity_se"], 1e-3)


def test_the_order_of_rows_and_the_number_of_threads_change_nothing():
    table = plain(runs_and_pauses(60, rng=11).tracks)
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(4) as four:
        ours = fit_tracks(read(table), executor=one)
        theirs = fit_tracks(read(table.sample(frac=1, random_state=0)), executor=four)
    pd.testing.assert_frame_equal(ours.segments, theirs.segments, check_exact=True)


def test_a_noisy_z_does_not_spoil_the_other_axes():
    simulated = runs_and_pauses(20, dimensions=3, noise=WHITE, rng=12)
    table = plain(simulated.tracks)
    table["z"] += np.random.default_rng(0).normal(0, 0.05, len(table))
    assert f1(simulated, fit_tracks(read(table))) > 0.95


def test_gaps_and_uneven_times_need_no_filling():
    rng = np.random.default_rng(13)
    time = np.sort(rng.uniform(0, 10, 300))
    time = time[(time < 1) | (time > 2.5)]
    x = np.interp(time, [0, 4, 7, 10], [0, 2, 2, 0.5]) + rng.normal(0, 0.01, len(time))
    segments = fit_tracks(read(pd.DataFrame({"track": 1, "time": time, "x": x}))).segments
    np.testing.assert_allclose(segments["velocity"], [0.5, 0, -0.5], atol=0.02)


@pytest.mark.parametrize("where", [[0], [1], [50], [101], [50, 51], [198], [199]])
@pytest.mark.parametrize("size", [0.1, -9999])
def test_an_outlier_anywhere_adds_no_segment(where, size):
    x = np.minimum(np.arange(200), 100) * 0.02 + np.random.default_rng(14).normal(0, 0.005, 200)
    x[where] += size
    velocities = fit_tracks(one_track(x)).segments["velocity"]
    np.testing.assert_allclose(velocities, [0.6, 0], atol=0.01)


@pytest.mark.parametrize("slope", [0, -0.05])
def test_the_fit_follows_a_jump_far_larger_than_any_other_step(slope):
    x = (
        slope * np.arange(200)
        + 5.0 * (np.arange(200) > 120)
        + np.random.default_rng(15).normal(0, 0.01, 200)
    )
    points = fit_tracks(one_track(x)).points
    assert np.abs(points["distance"] - points["fitted_distance"]).median() < 0.02


def test_a_long_steady_track_has_the_error_of_a_straight_line_fit():
    size = 50_000
    x = 0.01 * np.arange(size) + np.random.default_rng(19).normal(0, 0.005, size)
    fit = fit_tracks(one_track(x), calibration=still(20, noise=WHITE, rng=20).tracks)
    least_squares = 0.005 * np.sqrt(12 / size**3) / FRAME
    assert least_squares * 0.9 < fit.segments["velocity_se"].item() < least_squares * 10


def test_whole_pixels_are_not_taken_for_runs():
    x = np.round(np.random.default_rng(16).normal(0, 0.28, 500))
    assert len(fit_tracks(one_track(x)).segments) == 1


def test_distance_is_measured_round_a_bend():
    along = np.interp(np.arange(400), [0, 150, 250, 399], [0, 3, 3, 6])
    noise = np.random.default_rng(17).normal(0, 0.01, (2, 400))
    x, y = 2.5 * np.array([np.cos(along / 2.5), np.sin(along / 2.5)]) + noise
    segments = fit_tracks(one_track(x, y=y)).segments
    assert segments["displacement"].sum() == pytest.approx(6, rel=0.01)
    assert segments["velocity"].min() > -0.02


def test_unusable_tracks_are_listed_and_the_rest_are_fitted():
    good = plain(runs_and_pauses(2, rng=18).tracks)
    first = good.head(20)
    bad = [
        first.head(2).assign(track="stub"),
        first.head(3).assign(track="short"),
        first.assign(track="frozen", x=1.0),
        first.assign(track="doubled", time=np.arange(20) // 2),
    ]
    fit = fit_tracks(read(pd.concat([good, *bad])))
    assert dict(fit.excluded.to_numpy()) == {
        "stub": "fewer than 3 points",
        "doubled": "two points at one time",
    }
    assert set(fit.segments["track"]) == {*good["track"], "short", "frozen"}
    assert fit.segments.query("track == 'frozen'")["velocity"].tolist() == [0]


def test_with_no_usable_track_the_reason_is_given():
    with pytest.raises(bt.InputError, match="fewer than 5 points: 1"):
        fit_tracks(one_track([0.0, 1.0, 3.0]))


@pytest.mark.parametrize("seed", range(20))
def test_any_odd_track_gives_finite_segments_that_tile_it(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(5, 60))
    time = np.cumsum(rng.choice([1e-3, 1, 1, 1, 50], size))
    x, y = np.cumsum(rng.standard_cauchy((2, size)) ** rng.integers(1, 4), axis=1).round(seed % 3)
    found = fit_tracks(read(pd.DataFrame({"track": 1, "time": time, "x": x, "y": y}))).segments
    assert np.isfinite(found[["velocity", "velocity_se"]]).all(axis=None)
    assert (found[["duration", "velocity_se"]] > 0).all(axis=None)
    assert found["duration"].sum() == pytest.approx(time[-1] - time[0])
    assert found["points"].sum() == size


@pytest.mark.parametrize("repertoire", [Repertoire.STRAIGHT, Repertoire.CARGO])
@pytest.mark.parametrize(
    "curve",
    [np.square, lambda t: t**3.5, lambda t: np.exp(3 * t), lambda t: np.exp(9 * t)],
    ids=["square", "power", "exponential", "steep"],
)
def test_a_smooth_curve_with_no_noise_is_followed(curve, repertoire):
    x = curve(np.linspace(0, 1, 900))
    found = fit_tracks(one_track(x), repertoire=repertoire).segments
    assert found["displacement"].sum() == pytest.approx(np.ptp(x), rel=0.05)
