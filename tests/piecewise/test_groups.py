import pandas as pd
import pytest

import biotempo as bt
from biotempo.piecewise import fit_tracks
from biotempo.simulate import MIXED, Noise, runs_and_pauses, still


def pooled(**conditions):
    tables = [
        simulated.tracks.table.assign(
            condition=name.split("_")[0], track=lambda t, name=name: name + t["track"].astype(str)
        )
        for name, simulated in conditions.items()
    ]
    return bt.read_tracks(pd.concat(tables), length_unit="um", time_unit="s")


def white(sd):
    return Noise(localisation_sd=sd, tether_sd=0, tether_time=1)


def test_each_condition_and_frame_interval_has_its_own_noise():
    tracks = pooled(
        a=still(5, noise=white(0.005), rng=0),
        b_fast=still(5, noise=white(0.02), rng=1),
        b_slow=still(5, noise=white(0.05), frame_interval=1, rng=2),
    )
    noise = fit_tracks(tracks).noise
    assert list(noise["condition"]) == ["a", "b", "b"]
    assert list(noise["frame_interval"]) == pytest.approx([1 / 30, 1 / 30, 1])
    assert list(noise["localisation_sd"]) == pytest.approx([0.005, 0.02, 0.05], rel=0.08)


def test_calibration_of_the_same_condition_is_preferred():
    tracks = pooled(a=still(2, rng=0), b=still(2, rng=1))
    calibration = pooled(a=still(5, noise=white(0.02), rng=2), b=still(5, noise=white(0.05), rng=3))
    noise = fit_tracks(tracks, calibration=calibration).noise
    assert list(noise["localisation_sd"]) == pytest.approx([0.02, 0.05], rel=0.08)


def test_faster_calibration_is_converted():
    tracks = still(20, noise=MIXED, frame_interval=0.2, rng=0).tracks
    fit = fit_tracks(tracks, calibration=still(20, noise=MIXED, rng=1).tracks)
    assert fit.noise["tether_time"][0] == pytest.approx(MIXED.tether_time, rel=0.3)
    assert fit.diagnostics["noise_ratio"].median() == pytest.approx(1, abs=0.1)


def test_tracks_noisier_than_their_calibration_are_not_cut_up():
    tracks = still(20, noise=white(0.02), rng=0).tracks
    fit = fit_tracks(tracks, calibration=still(20, noise=white(0.005), rng=1).tracks)
    assert len(fit.segments) == 20
    assert fit.diagnostics["noise_ratio"].median() == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"frame_interval": 0.1}, "frame interval of the calibration tracks is 0.1"),
        ({"frame_interval": 1e-3, "points": 50}, "too short"),
        ({"dimensions": 2}, "1-D .* but the calibration tracks are 2-D"),
    ],
)
def test_calibration_that_cannot_show_the_noise_is_refused(options, message):
    with pytest.raises(bt.InputError, match=message):
        fit_tracks(still(2, rng=0).tracks, calibration=still(2, rng=1, **options).tracks)


def test_a_moving_track_among_the_calibration_is_left_out():
    calibration = pooled(
        a_still=still(5, noise=white(0.005), rng=1),
        a_moving=runs_and_pauses(1, noise=white(0.005), rng=3),
    )
    fit = fit_tracks(still(2, rng=0).tracks, calibration=calibration)
    assert fit.noise["step_sd"].item() == pytest.approx(0.005 * 2**0.5, rel=0.08)
    assert fit.notes == ("Calibration tracks left out: 1 (it moves far more than the others).",)


def test_missing_frames_make_no_group_of_their_own():
    table = still(6, rng=0).tracks.table
    frame, track = table.index % 600, table["track"].cat.codes
    kept = (track > 1) | ((track == 0) & (frame % 5 < 2) & (frame % 10 != 1))
    kept |= (track == 1) & (frame % 100 == 0)
    tracks = bt.read_tracks(table[kept], length_unit="um", time_unit="s")
    noise = fit_tracks(tracks, calibration=still(5, rng=1).tracks).noise
    assert list(noise["tracks"]) == [6]
