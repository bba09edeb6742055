import numpy as np
import pandas as pd
import pytest
from scipy import stats

import biotempo as bt
from biotempo.transport import preferred_velocities
from biotempo.transport.peaks import find_peaks

TRACK = np.arange(40).repeat(6)
ONE_PEAK = {
    "flat": lambda rng: rng.uniform(0.2, 1, len(TRACK)),
    "each track has its own speed": lambda rng: rng.uniform(0.2, 1, 40)[TRACK],
}


def measured(speeds, rng):
    errors = rng.uniform(0.002, 0.05, len(speeds))
    return find_peaks(speeds + rng.normal(0, errors), errors, TRACK, seed=0)


@pytest.mark.parametrize("draw", ONE_PEAK.values(), ids=ONE_PEAK)
def test_one_peak_is_seldom_called_two(draw):
    rng = np.random.default_rng(0)
    claims = sum(measured(draw(rng), rng).p_value <= 0.05 for _ in range(40))
    assert claims <= stats.binom.ppf(0.95, 40, 0.05)


def test_three_peaks_are_counted_and_placed():
    rng = np.random.default_rng(0)
    peaks = measured(rng.normal(rng.choice([0.3, 0.6, 0.9], len(TRACK)), 0.03), rng)
    assert peaks.p_value < 0.01
    assert peaks.several == pytest.approx([0.3, 0.6, 0.9], abs=0.03)


def test_a_valley_narrower_than_the_errors_is_no_evidence():
    speeds = np.resize([0.48, 0.52], len(TRACK))
    precise, vague = (find_peaks(speeds, np.full(len(TRACK), se), TRACK, 0) for se in (0.002, 0.05))
    assert precise.p_value < 0.01
    assert vague.p_value == 1


def test_runs_too_short_to_find_make_no_slow_peak(true_segments, film):
    rng = np.random.default_rng(0)
    tracks = film(true_segments(rng, 150, 20, [0.078, 0.852]), rng, bt.simulate.MIXED)
    still = bt.simulate.still(noise=bt.simulate.MIXED, rng=1).tracks
    preferred = preferred_velocities(bt.parse_tracks(tracks, calibration=still))
    assert preferred.peaks["speed"].tolist() == pytest.approx([0.5], abs=0.01)


def test_a_segment_within_its_error_of_rest_is_not_tested(perfect_parse):
    columns = {"track": 0, "start": [0.0, 2], "end": [2.0, 4], "velocity": 0.5}
    segments = pd.DataFrame(columns | {"velocity_se": [0.16, 0.17]})
    tests = preferred_velocities(perfect_parse(segments)).tests
    assert tests[["segments", "tested"]].to_numpy().tolist() == [[2, 1]]


def test_the_published_filter_keeps_close_fast_and_long_segments(perfect_parse):
    segments = pd.DataFrame(
        {
            "track": [0, 1, 2, 3],
            "start": 0.0,
            "end": [0.41, 0.39, 1, 1],
            "velocity": [-0.11, 1, 0.09, 1],
            "rms": [0.019, 0.01, 0.01, 0.021],
        }
    )
    parsed = perfect_parse(segments, np.nan)
    preferred = preferred_velocities(parsed)
    assert preferred.segments[["track", "speed"]].to_numpy().tolist() == [[0, 0.11]]
    assert preferred.tests["peaks"].isna().all()
    assert "needs 30 segments" in preferred.tests["reason"][0]
    wider = preferred_velocities(parsed, max_rms="30nm", min_duration=0)
    assert wider.histogram["segments"].sum() == 3
