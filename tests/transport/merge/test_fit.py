import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo import simulate
from biotempo.transport.merge import fit_by_merging
from biotempo.transport.options import MergeSettings

NOISES = [simulate.WHITE, simulate.TETHER, simulate.MIXED]


def still(count=20, rng=99, **options):
    return simulate.still(count, rng=rng, **options).tracks


def read(table):
    return bt.read_tracks(table, length_unit="um", time_unit="s")


def f1(truth, fit):
    return simulate.change_scores(truth.vertices, fit.vertices, tolerance=0.1).f1


def share_split(curves):
    return np.mean(curves.choices["segments"] > 1)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("calibrated", [True, False])
def test_changes_of_speed_are_found(dimensions, calibrated):
    truth = simulate.speed_changes(20, dimensions=dimensions, rng=0)
    calibration = still(dimensions=dimensions) if calibrated else None
    fit, _ = fit_by_merging(truth.tracks, calibration=calibration)
    assert f1(truth, fit) > 0.95
    assert fit.segments["velocity"].quantile([0.25, 0.75]).tolist() == pytest.approx(
        [0.3, 0.5], abs=0.01
    )


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("points", [30, 600])
def test_still_tracks_of_any_length_stay_whole(noise, points):
    tracks = still(100, rng=0, noise=noise, points=points)
    assert share_split(fit_by_merging(tracks, calibration=still(noise=noise))[1]) <= 0.05


def test_the_narrow_band_splits_about_half_of_still_tracks():
    settings = MergeSettings(band="narrow")
    _, curves = fit_by_merging(still(100, rng=0), calibration=still(), settings=settings)
    assert 0.2 < share_split(curves) < 0.7
    curve = curves.calibration
    assert np.allclose(curve["upper"] - curve["quality"], curve["sd"] / np.sqrt(20))


def test_the_curve_of_white_noise_levels_off_at_its_variance():
    curve = fit_by_merging(still(2, rng=0), calibration=still(100))[1].calibration.iloc[-1]
    assert curve["duration"] == pytest.approx(599 / 30)
    assert curve["quality"] == pytest.approx(np.log(0.005**2), abs=0.02)
    assert curve["sd"] == pytest.approx(np.sqrt(2 / 600), rel=0.2)


def test_each_track_gets_its_first_fit_inside_the_band():
    fit, curves = fit_by_merging(simulate.runs_and_pauses(5, rng=0).tracks, calibration=still())
    inside = curves.fits[curves.fits["quality"] <= curves.fits["limit"]]
    fewest = inside.groupby("track")["segments"].min().tolist()
    assert fewest == curves.choices["segments"].tolist()
    assert fewest == fit.segments.groupby("track").size().tolist()
    squares = (fit.points["distance"] - fit.points["fitted_distance"]) ** 2
    assert np.allclose(
        np.log(squares.groupby(fit.points["track"]).mean()), curves.choices["quality"]
    )


def test_a_prior_chooses_in_place_of_the_curve():
    truth = simulate.speed_changes(5, rng=0)
    assert f1(truth, fit_by_merging(truth.tracks, settings=MergeSettings(prior=10))[0]) > 0.95
    assert share_split(fit_by_merging(truth.tracks, settings=MergeSettings(prior=1e4))[1]) == 0


@pytest.mark.parametrize("noise", NOISES)
def test_velocity_intervals_cover_the_truth_despite_missing_frames(noise):
    truth = simulate.runs_and_pauses(40, noise=noise, rng=0)
    tracks = read(truth.tracks.table.sample(frac=0.9, random_state=0))
    segments = fit_by_merging(tracks, calibration=still(noise=noise))[0].segments
    scores = []
    for name, path in truth.vertices.groupby("track"):
        own = segments[segments["track"] == name]
        start, end = np.interp(own[["start", "end"]].T, path["time"], path["distance"])
        scores += list((own["velocity"] - (end - start) / own["duration"]) / own["velocity_se"])
    assert 0.92 < np.mean(np.abs(scores) < 1.96) < 0.995


def test_tracks_longer_than_the_calibration_are_judged_by_simulation():
    fit, curves = fit_by_merging(still(10, rng=0), calibration=still(points=100))
    assert set(curves.calibration["source"]) == {"simulated"}
    assert any("simulated" in note for note in fit.notes)
    assert share_split(curves) <= 0.1


def test_faster_calibration_is_thinned():
    calibration = still(points=1200, frame_interval=1 / 60, noise=simulate.MIXED)
    _, curves = fit_by_merging(still(40, rng=0, noise=simulate.MIXED), calibration=calibration)
    assert set(curves.calibration["source"]) == {"calibration"}
    assert abs(curves.choices["quality"].mean() - curves.calibration["quality"].iloc[-1]) < 0.1


def test_tracks_noisier_than_the_calibration_are_not_shredded():
    tracks = still(20, rng=0, noise=simulate.Noise(localisation_sd=0.015))
    fit, curves = fit_by_merging(tracks, calibration=still())
    assert curves.choices["shift"].mean() == pytest.approx(np.log(9), abs=0.15)
    assert curves.choices["segments"].median() == 1
    assert any("noisier" in note for note in fit.notes)


def test_conditions_get_their_own_curves_and_unusable_tracks_are_listed():
    quiet = still(4, rng=0).table.astype({"track": str})
    loud = quiet.assign(x=10 * quiet["x"], track=quiet["track"] + "b", condition="loud")
    stub = quiet.head(2).assign(track="stub")
    _, curves = fit_by_merging(read(pd.concat([quiet, loud, stub])))
    levels = curves.calibration.groupby("curve")["quality"].last()[curves.choices["curve"]]
    is_loud = curves.choices["track"].str.endswith("b")
    assert np.allclose(levels, np.log(np.where(is_loud, 0.05, 0.005) ** 2), atol=0.2)
    assert curves.excluded["track"].tolist() == ["stub"]


def test_results_do_not_depend_on_units_or_threads():
    tracks = simulate.runs_and_pauses(30, rng=0).tracks
    scaled = replace(tracks, table=tracks.table.assign(x=tracks.table["x"] * 1024))
    with ThreadPoolExecutor(1) as thread:
        ours, curves = fit_by_merging(tracks, executor=thread)
    theirs, _ = fit_by_merging(scaled)
    for column in ("velocity", "velocity_se"):
        assert np.allclose(1024 * ours.segments[column], theirs.segments[column])
    assert repr(pickle.loads(pickle.dumps(curves))) == (
        "MergeCurves(1 calibration curve, 30 tracks, chosen by the wide band)"
    )


@pytest.mark.parametrize(
    "options", [{"band": "huge"}, {"prior": -1}, {"prior": float("nan")}, {"prior": "10"}]
)
def test_bad_settings_are_refused(options):
    with pytest.raises(bt.InputError, match=next(iter(options))):
        MergeSettings(**options)
