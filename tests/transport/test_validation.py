import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo import simulate
from biotempo.transport.validation import detection_limits, fit_two_gaussians, parsing_accuracy


def segments(*tracks):
    rows = [(name, value) for name, values in enumerate(tracks) for value in values]
    return pd.DataFrame(rows, columns=["track", "velocity"])


def parse(truth, noise=simulate.WHITE, **options):
    calibration = simulate.still(noise=noise, rng=99).tracks
    return bt.parse_tracks(truth.tracks, calibration=calibration, **options)


def test_two_gaussians_of_the_papers_figure_3_are_recovered():
    rng = np.random.default_rng(0)
    fit = fit_two_gaussians(np.r_[rng.normal(503, 62, 3000), rng.normal(-453, 304, 2000)])
    assert fit.means == pytest.approx((-453, 503), rel=0.04)
    assert fit.sds == pytest.approx((304, 62), rel=0.05)
    assert fit.weights == pytest.approx((0.4, 0.6), abs=0.02)
    assert fit.density(np.arange(-3000, 3000)).sum() == pytest.approx(sum(fit.weights))


def test_strays_do_not_stretch_a_gaussian_and_count_for_the_nearer_state():
    rng = np.random.default_rng(0)
    states = rng.normal([-500, 500], [100, 5], (400, 2)).ravel()
    fit = fit_two_gaussians(np.r_[states, rng.uniform(-1000, 1000, 100)])
    assert fit.sds == pytest.approx((100, 5), rel=0.15)
    assert fit.membership([-900, 400, 900]) == pytest.approx([0, 1, 1], abs=0.01)


@pytest.mark.parametrize("values", [[1, 2], [1] * 20, [np.nan, *range(20)]])
def test_velocities_that_cannot_be_fitted_are_refused(values):
    with pytest.raises(bt.InputError, match="at least 10 velocities"):
        fit_two_gaussians(values)


def test_accuracy_counts_alternating_triples_within_tracks():
    # All four triples of the first track alternate, and only the last of the second.
    result = parsing_accuracy(segments([1, 5, 1, 5, 1, 5], [5, 5, 1, 1, 5, 1]))
    assert (result.triples, result.accuracy) == (8, pytest.approx(5 / 8))


def test_states_in_random_order_score_a_quarter():
    velocities = np.random.default_rng(0).choice([-1, 1], 5000)
    assert parsing_accuracy(segments(velocities)).accuracy == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(
    ("velocities", "reason"),
    [(np.random.default_rng(0).normal(size=500), "one peak"), ([1, 2, 1], "too few")],
)
def test_accuracy_is_undetermined_without_two_states(velocities, reason):
    result = parsing_accuracy(segments(velocities))
    assert np.isnan(result.accuracy)
    assert reason in result.reason


@pytest.mark.parametrize("method", ["kalman", "merge"])
def test_a_real_parse_finds_runs_above_the_limit_and_misses_those_well_below(method):
    def filmed(lengths):
        """Tracks that rest, but for one run at 0.5 um/s that starts after 5 s."""
        table = simulate.still(len(lengths), points=300, noise=simulate.MIXED, rng=1).tracks.table
        run = np.clip(0.5 * (table["time"] - 5), 0, np.repeat(lengths, 300))
        tracks = bt.read_tracks(table.assign(x=table["x"] + run), length_unit="um", time_unit="s")
        still = simulate.still(20, noise=simulate.MIXED, rng=2).tracks
        return bt.parse_tracks(tracks, calibration=still, method=method)

    limit = detection_limits(filmed([0.5] * 30)).limits["shortest_run"].item()
    runs = filmed([0.5] * 30 + [1.5 * limit] * 20 + [0.3 * limit] * 20).runs
    found = runs["track"][runs["kind"] == "forward"].str[1:].astype(int).unique()
    assert np.isin(range(30, 50), found).mean() >= 0.9
    assert np.isin(range(50, 70), found).mean() < 0.6


def test_diffusion_between_runs_raises_the_shortest_run_that_is_found():
    def limit(coefficient):
        table = simulate.diffusion(20, points=300, coefficient=coefficient, rng=0).tracks.table
        table = table.assign(x=table["x"] + np.clip(table["time"] - 4, 0, 2))
        parsed = bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"))
        return detection_limits(parsed).limits["shortest_run"].item()

    assert limit(0.02) > 3 * limit(1e-5)


def test_limits_follow_the_units_and_repeat():
    table = simulate.speed_changes(4, rng=0).tracks.table
    physical = bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"))
    raw = bt.parse_tracks(bt.read_tracks(table.assign(x=table["x"] * 8, time=table["time"] * 32)))
    ours, theirs = detection_limits(physical).limits, detection_limits(raw).limits
    columns = ["reversal_length", "reversal_duration", "speed_change"]
    assert np.allclose(ours[columns] * [8, 32, 1 / 4], theirs[columns], rtol=0.02)
    assert ours.equals(detection_limits(physical).limits)


def test_still_tracks_give_no_speed_for_runs_or_reversals():
    result = detection_limits(parse(simulate.still(5, rng=0)))
    row = result.limits.iloc[0]
    assert np.isnan(row["reversal_length"])
    assert "No track moves" in row["reason"]
    assert np.isnan(row["shortest_run"])
    assert "speed_change" in repr(result)


def test_reversals_lost_in_the_noise_have_no_limit():
    row = detection_limits(parse(simulate.still(5, rng=0)), speed=1e-4).limits.iloc[0]
    assert np.isnan(row["reversal_length"])
    assert "No reversal up to" in row["reason"]


def test_bad_input_is_refused():
    truth = simulate.still(2, rng=0)
    with pytest.raises(bt.InputError, match="parse_tracks"):
        detection_limits(truth.tracks)
    with pytest.raises(bt.InputError, match="above zero"):
        detection_limits(parse(truth), speed=0)
    with pytest.raises(bt.InputError, match=r"parsed\.segments"):
        parsing_accuracy(parse(truth))
