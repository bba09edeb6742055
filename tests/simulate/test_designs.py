import numpy as np
import pandas as pd
import pytest

from biotempo import InputError, simulate

SILENT = simulate.Noise()
DESIGNS = [simulate.still, simulate.runs_and_pauses, simulate.reversals, simulate.speed_changes]


def true_segments(simulated):
    steps = simulated.vertices.groupby("track")[["time", "distance"]].diff().dropna()
    return steps.assign(velocity=steps["distance"] / steps["time"])


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_without_noise_points_lie_on_the_true_path(design, dimensions):
    simulated = design(3, points=200, noise=SILENT, dimensions=dimensions, rng=1)
    assert len(simulated.tracks) == 3
    for name, points in simulated.tracks.table.groupby("track", observed=True):
        truth = simulated.vertices[simulated.vertices["track"] == name]
        expected = np.interp(points["time"], truth["time"], truth["distance"])
        from_start = np.linalg.norm(points[simulated.tracks.axes], axis=1)
        np.testing.assert_allclose(from_start, np.abs(expected), atol=1e-12)


def test_a_seed_repeats_the_tracks():
    first, second = (simulate.runs_and_pauses(2, dimensions=2, rng=7) for _ in range(2))
    pd.testing.assert_frame_equal(first.tracks.table, second.tracks.table)


def test_runs_and_pauses_have_the_speeds_and_durations_asked_for():
    simulated = simulate.runs_and_pauses(
        1, speeds=(0.5, 1.5), shortest=0.5, mean_duration=2, points=4000, frame_interval=1, rng=0
    )
    segments = true_segments(simulated)[:-1]
    speeds = segments["velocity"].abs()
    assert speeds[speeds > 0].between(0.5, 1.5).all()
    assert (np.diff(np.sign(segments["velocity"])) != 0).all()
    assert segments["time"].min() >= 0.5
    assert segments["time"].mean() == pytest.approx(2, rel=0.05)


def test_reversals_go_back_at_the_running_speed():
    segments = true_segments(simulate.reversals(1, distance=0.02, rng=0))
    np.testing.assert_allclose(segments["velocity"].abs(), 0.5)
    np.testing.assert_allclose(segments["distance"][1:-1:2], -0.02)


@pytest.mark.parametrize("frame_interval", [0.01, 0.2])
def test_the_tether_forgets_at_the_same_rate_whatever_the_frame_interval(frame_interval):
    noise = simulate.Noise(localisation_sd=0.01, tether_sd=0.02, tether_time=0.4)
    errors = noise.sample((20_000, 41), frame_interval=frame_interval, rng=0)
    one_tether_time = round(0.4 / frame_interval)
    assert errors[:, [0, -1]].var(axis=0) == pytest.approx(0.01**2 + 0.02**2, rel=0.04)
    covariance = np.mean(errors[:, 0] * errors[:, one_tether_time])
    assert covariance == pytest.approx(0.02**2 / np.e, rel=0.08)


@pytest.mark.parametrize(
    "impossible",
    [
        lambda: simulate.Noise(tether_sd=-1),
        lambda: simulate.still(0),
        lambda: simulate.still(dimensions=4),
        lambda: simulate.reversals(distance=0),
        lambda: simulate.runs_and_pauses(shortest=2, mean_duration=1),
    ],
)
def test_impossible_designs_are_refused(impossible):
    with pytest.raises(InputError):
        impossible()
