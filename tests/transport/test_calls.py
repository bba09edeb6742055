"""Cargo that switches between runs, rests and diffusion, against simulated truth."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import biotempo as bt

FRAME = 0.05
LYSOSOMES = Path(__file__).parents[3] / "shared" / "data" / "tracks" / "lysosomes.csv.gz"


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


@pytest.fixture(scope="module")
def bright_and_dim():
    """Eight conditions of three replicates at each level of noise. Each learns its own model."""
    rng, tables = np.random.default_rng(3), []
    for error, copy in itertools.product((15, 25), range(8)):
        table, name = stop_and_go(rng, error / 1000, 18), f"{error} nm, {copy}"
        track = table["track"] + 18 * len(tables)
        tables.append(table.assign(track=track, condition=name, replicate=track % 3))
    return bt.parse_tracks(read(pd.concat(tables)))


def test_the_same_motion_under_more_noise_differs_in_about_5_tests_of_100(bright_and_dim):
    measures = ["run_length", "run_speed", "run_time_share", "run_frequency", "pause_duration"]
    tests = bt.compare(bright_and_dim, measures=measures, models=()).tests
    across = tests[tests["a"].str.startswith("15") & tests["b"].str.startswith("25")]
    assert across["p_value"].count() == 64 * len(measures)
    assert (across["p_value"] < 0.05).mean() < 0.08
    # Tests of three replicates would miss a modest bias, which the mean of all pairs shows.
    lengths = across[across["measure"] == "run_length"]
    assert lengths["effect"].mean() == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize(("measure", "truth"), [("speed", 0.546), ("time_share", 0.687)])
def test_intervals_hold_the_truth(bright_and_dim, measure, truth):
    """A run takes 0.6 um x E(1 / speed) = ln 3 s on average, and a pause 0.5 s."""
    rows = bt.run_statistics(bright_and_dim).conditions
    rows = rows[(rows["state"] == "run") & (rows["measure"] == measure)]
    assert ((rows["low"] < truth) & (truth < rows["high"])).sum() >= 14


def test_most_pauses_too_brief_to_call_still_end_runs(bright_and_dim):
    rows = bt.run_statistics(bright_and_dim).conditions
    lengths = rows.query("state == 'run' and measure == 'length'")["value"]
    assert lengths.mean() == pytest.approx(0.6, rel=0.15)


def test_diffusion_is_not_counted_as_brief_runs():
    rng = np.random.default_rng(4)
    steps = rng.normal(size=(40, 300, 2)) * rng.uniform(0.01, 0.08, (40, 1, 1))
    time = bt.parse_tracks(read(filmed(steps, rng))).expected.groupby("kind")["time"].sum()
    assert time[["forward", "backward"]].sum() < 0.002 * time.sum()


def test_rare_slow_runs_among_much_wander_are_counted():
    rng = np.random.default_rng(0)
    steps = rng.normal(0, 0.012, (120, 400, 1))
    steps[::15, 150:210] += 0.25 * FRAME
    time = bt.parse_tracks(read(filmed(steps, rng, 0.05))).expected.groupby("kind")["time"].sum()
    assert time[["forward", "backward"]].sum() == pytest.approx(8 * 60 * FRAME, rel=0.25)


@pytest.mark.parametrize("error", [0.01, 0.05])
def test_the_line_between_pause_and_diffusion_does_not_follow_the_noise(error):
    rng = np.random.default_rng(5)
    coefficients = np.repeat([0.0008, 0.03], [30, 10])[:, None, None]
    steps = rng.normal(size=(40, 300, 2)) * np.sqrt(2 * coefficients * FRAME)
    tracks = read(filmed(steps, rng, error))
    for line, share in ((None, 0.25), (0.0001, 1), (0.2, 0)):
        time = bt.parse_tracks(tracks, pause_diffusion=line).expected.groupby("kind")["time"].sum()
        if line is None or error == 0.01:
            assert time["diffusive"] / time.sum() == pytest.approx(share, abs=0.06)


def test_a_still_particle_on_a_slack_tether_pauses():
    tracks = bt.simulate.still(30, points=200, noise=bt.simulate.TETHER, rng=6).tracks
    assert set(bt.parse_tracks(tracks).segments["kind"]) == {"pause"}


@pytest.mark.skipif(not LYSOSOMES.exists(), reason="needs the real lysosomes")
def test_real_run_lengths_hardly_change_when_a_tenth_of_the_tracks_is_left_out():
    table = pd.read_csv(LYSOSOMES).rename(columns={"t": "time", "index_path": "track"})
    lengths = []
    for tenth in range(4):
        kept = table.loc[table["track"] % 10 != tenth, ["track", "time", "x", "y"]]
        rows = bt.run_statistics(bt.parse_tracks(read(kept))).conditions
        lengths.append(rows.query("state == 'run' and measure == 'length'")["value"].item())
    assert max(lengths) < 1.3 * min(lengths)


def test_events_that_were_inferred_widen_the_interval():
    parsed = bt.parse_tracks(read(stop_and_go(np.random.default_rng(8), 0.03, 30)))
    statistics = bt.run_statistics(parsed)
    runs = statistics.tracks.query("state == 'run'")
    row = statistics.conditions.query("state == 'run' and measure == 'length'").iloc[0]
    ended, inferred = runs[["ended", "inferred_ends"]].sum()
    assert ended - inferred == pytest.approx(
        (~parsed.runs.query("kind != 'pause'")["cut_end"]).sum(), rel=0.05
    )
    counting = 1.96 / np.sqrt(ended)
    assert np.log(row["high"] / row["low"]) / 2 == pytest.approx(
        counting * ended / (ended - inferred), rel=0.1
    )


def with_noisy_z(steps, rng):
    table = filmed(steps[:, :, :2], rng)
    z = steps[:, :, 2].cumsum(axis=1) + rng.normal(0, 0.06, steps.shape[:2])
    return bt.parse_tracks(read(table.assign(z=z.ravel())))


def test_runs_along_a_noisy_z_keep_their_speed():
    rng, steps = np.random.default_rng(9), np.zeros((15, 200, 3))
    steps[:, 60:140] = 0.6 * FRAME, 0, 0.8 * FRAME
    rows = bt.run_statistics(with_noisy_z(steps, rng)).conditions
    speed = rows.query("state == 'run' and measure == 'speed'")["value"].item()
    assert speed == pytest.approx(1, rel=0.03)


def test_a_noisy_z_does_not_make_runs_of_diffusion():
    rng = np.random.default_rng(10)
    parsed = with_noisy_z(rng.normal(0, np.sqrt(2 * 0.1 * FRAME), (20, 300, 3)), rng)
    assert set(parsed.segments["kind"]) == {"diffusive"}
    assert parsed.segments["diffusion_coefficient"].mean() == pytest.approx(0.1, rel=0.1)


def test_cargo_that_roams_within_a_micrometre_diffuses():
    noise = bt.simulate.Noise(localisation_sd=0.02, tether_sd=0.3, tether_time=1.0)
    tracks = bt.simulate.still(20, noise=noise, rng=11).tracks
    assert set(bt.parse_tracks(tracks).segments["kind"]) == {"diffusive"}
