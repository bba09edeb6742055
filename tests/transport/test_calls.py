"""Cargo that switches between runs, rests and diffusion, against simulated truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

import biotempo as bt

FRAME = 0.05


def read(table):
    return bt.read_tracks(table, length_unit="um", time_unit="s")


def filmed(steps, rng, error=0.02):
    """Tracks x frames x axes of true steps, seen with white error."""
    positions = steps.cumsum(axis=1) + rng.normal(0, error, steps.shape)
    track, frame = np.indices(steps.shape[:2]).reshape(2, -1)
    axes = dict(zip("xy", positions.reshape(len(track), -1).T, strict=False))
    return pd.DataFrame({"track": track, "time": frame * FRAME, **axes})


@pytest.fixture(scope="module")
def mixed():
    """Each track rests for 5 s, runs at 1 um/s for 3 s, and diffuses at 0.05 um^2/s for 7 s."""
    rng, steps = np.random.default_rng(0), np.zeros((30, 300, 2))
    steps[:, 100:160] = 0.6 * FRAME, 0.8 * FRAME
    steps[:, 160:] = rng.normal(0, np.sqrt(2 * 0.05 * FRAME), (30, 140, 2))
    return filmed(steps, rng)


def test_one_track_holds_a_pause_a_run_and_diffusion(mixed):
    parsed = bt.parse_tracks(read(mixed))
    stories = parsed.runs.groupby("track")["kind"].agg(" ".join)
    assert (stories == "pause forward diffusive").mean() >= 0.9
    medians = parsed.segments.groupby("kind").median(numeric_only=True)
    assert medians.loc["forward", ["start", "end", "velocity"]].tolist() == pytest.approx(
        [5, 8, 1], rel=0.03
    )
    assert medians.loc["diffusive", "diffusion_coefficient"] == pytest.approx(0.05, rel=0.1)
    assert medians["diffusion_coefficient"].count() == 1
    assert (medians["probability"] > 0.9).all()


def test_the_names_and_order_of_tracks_change_nothing(mixed):
    ours = bt.parse_tracks(read(mixed)).segments.drop(columns="track")
    theirs = bt.parse_tracks(read(mixed.assign(track=999 - mixed["track"]))).segments
    theirs = theirs.sort_values(["track", "start"], ascending=[False, True], ignore_index=True)
    pd.testing.assert_frame_equal(ours, theirs.drop(columns="track"), rtol=1e-6)


def test_an_error_of_linking_adds_no_speed_and_ends_no_run():
    rng, steps = np.random.default_rng(1), np.zeros((20, 200, 1))
    steps[:, 50:150] = 0.5 * FRAME
    steps[:, [20, 100]] += 1.0
    runs = bt.parse_tracks(read(filmed(steps, rng))).runs
    assert runs["kind"].tolist() == ["pause", "forward", "pause"] * 20
    assert runs["length"][1::3].mean() == pytest.approx(2.5, rel=0.02)


def test_gentle_changes_below_the_pause_speed_make_segments_with_honest_times():
    rng, steps = np.random.default_rng(2), np.zeros((60, 600, 1))
    steps[:, 300:] = 0.01 * FRAME
    segments = bt.parse_tracks(read(filmed(steps, rng))).segments
    changes = segments.dropna(subset="start_se")
    assert set(segments["kind"]) == {"pause"}
    assert len(changes) == pytest.approx(60, abs=4)
    assert ((changes["start"] - 15).abs() < 1.96 * changes["start_se"]).mean() > 0.85


def stop_and_go(rng, error, count):
    """Runs of mean 0.6 um and pauses of mean 0.5 s, many of them too brief to see."""
    times, steps = np.arange(401) * FRAME, []
    for speeds in rng.uniform(0.3, 0.9, (count, 60)):
        lengths = rng.exponential(0.6, 60)
        ends = np.c_[lengths / speeds, rng.exponential(0.5, 60)].cumsum() - 5
        steps.append(np.diff(np.interp(times, ends, np.repeat(lengths.cumsum(), 2))))
    return filmed(np.array(steps)[:, :, None], rng, error)


def run_measures(rng, error):
    """For each of three replicates of one condition, the mean run length and the time running."""
    table = stop_and_go(rng, error, 24)
    parsed = bt.parse_tracks(read(table.assign(replicate=table["track"] % 3)))
    rows = bt.run_statistics(parsed).replicates.query("state == 'run'")
    return rows.pivot_table("value", "replicate", "measure")[["length", "time_share"]]


def test_the_same_motion_under_more_noise_seldom_differs():
    rng = np.random.default_rng(3)
    bright, dim = ([run_measures(rng, error) for _ in range(4)] for error in (0.015, 0.025))
    p_values = [ttest_ind(one, other).pvalue for one in bright for other in dim]
    assert np.mean(np.less(p_values, 0.05)) < 0.15
    assert pd.concat(dim)["length"].mean() == pytest.approx(0.6, rel=0.2)
