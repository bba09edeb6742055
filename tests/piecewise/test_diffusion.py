import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.piecewise._kernels import walk
from biotempo.piecewise.records import POINT
from biotempo.simulate import TETHER, WHITE, diffusion, runs_and_pauses, still


def test_the_walk_filter_agrees_with_dense_algebra():
    rng = np.random.default_rng(0)
    points = np.zeros(40, POINT)
    points["time"] = np.cumsum(rng.integers(1, 3, 40))
    points["position"][:, 0] = np.cumsum(rng.normal(size=40))
    squares, log_variances, _ = walk.weigh_walks(
        points, np.array([0]), np.array([40]), np.array([[True]])
    )

    steps, differences = np.diff(points["position"][:, 0]), np.diff(np.eye(40), axis=0)
    for place, share in enumerate(walk.SHARES):
        diffusion = share * np.diag(np.diff(points["time"]))
        covariance = diffusion + (1 - share) / 2 * differences @ differences.T
        assert squares[0, 0, place] == pytest.approx(steps @ np.linalg.solve(covariance, steps))
        assert log_variances[0, 0, place] == pytest.approx(np.linalg.slogdet(covariance)[1])


@pytest.mark.parametrize("exposures", [1, 8], ids=["sharp", "blurred"])
def test_free_diffusion_is_recognised_and_measured(exposures):
    rng = np.random.default_rng(1)
    steps = rng.normal(0, np.sqrt(2 * 0.05 * 0.05 / exposures), (2, 60, 400 * exposures))
    seen = steps.cumsum(axis=2).reshape(2, -1, exposures).mean(axis=2)
    x, y = seen + rng.normal(0, 0.02, seen.shape)
    track, frame = np.divmod(np.arange(len(x)), 400)
    table = pd.DataFrame({"track": track, "time": frame * 0.05, "x": x, "y": y})
    fit = bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"))
    found = fit.diagnostics
    assert found["diffusive"].all()
    assert len(fit.segments) == 60
    z_scores = (found["diffusion_coefficient"] - 0.05) / found["diffusion_coefficient_se"]
    assert found["diffusion_coefficient"].mean() == pytest.approx(0.05, rel=0.06)
    assert z_scores.std() == pytest.approx(1, abs=0.3)


def test_runs_and_still_particles_are_not_diffusive():
    calibration = still(20, noise=TETHER, rng=0).tracks
    fits = [
        bt.parse_tracks(runs_and_pauses(20, noise=TETHER, rng=1).tracks),
        bt.parse_tracks(still(20, noise=WHITE, rng=2).tracks),
        bt.parse_tracks(still(20, noise=TETHER, rng=3).tracks, calibration=calibration),
    ]
    assert sum(fit.diagnostics["diffusive"].sum() for fit in fits) <= 1


def test_a_constant_y_does_not_halve_the_coefficient():
    table = diffusion(20, coefficient=0.05, rng=0).tracks.table.assign(y=0.0)
    found = bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s")).diagnostics
    assert found["diffusion_coefficient"].mean() == pytest.approx(0.05, rel=0.1)


@pytest.mark.parametrize(("noise", "points"), [(WHITE, 15), (TETHER, 40)])
def test_short_steady_runs_are_no_walks_and_have_honest_errors(noise, points):
    table = still(200, points=points, noise=noise, dimensions=2, rng=0).tracks.table
    table = table.assign(x=table["x"] + 0.5 * table["time"])
    fit = bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"))
    assert fit.diagnostics["diffusive"].mean() < 0.02
    errors = (fit.segments["velocity"] - 0.5).abs() / fit.segments["velocity_se"]
    assert (errors < 1.96).mean() > 0.9
