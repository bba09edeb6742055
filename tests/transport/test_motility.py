import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.simulate import Noise

# Clicked lines over 100 s, on an axon that they span from 0 to 20 um.
LINES = {
    "out": [(0, 0), (20, 10), (63, 10), (100, 20)],
    "back": [(0, 15), (10, 10), (100, 10)],
    "both": [(0, 5), (7, 9), (11, 7), (100, 7)],
    "twitch": [(0, 3), (1, 3.3), (100, 3.3)],
}


def parse(table, **options):
    return bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"), **options)


def values(parsed, **options):
    return bt.cargo_motility(parsed, **options).conditions.set_index("measure")


@pytest.fixture(scope="module")
def axon():
    rows = [(name, *vertex) for name, line in LINES.items() for vertex in line]
    return pd.DataFrame(rows, columns=["track", "time", "x"]).assign(polyline=1)


def test_measures_match_a_hand_calculation(axon):
    expected = {
        "time_motile": (57 + 10 + 11 + 1) / 400,
        "anterograde_share": 0.25,
        "retrograde_share": 0.25,
        "reversing_share": 0.25,
        "stationary_share": 0.25,
        "net_velocity": (20 - 5 + 2 + 0.3) / 400,
        "net_speed": (20 + 5 + 2 + 0.3) / 400,
        "anterograde_flux": (20 + 4 + 0.3) / (20 * 100),
        "retrograde_flux": (5 + 2) / (20 * 100),
    }
    found = values(parse(axon, polarity=1))["value"]
    assert found[list(expected)].tolist() == pytest.approx(list(expected.values()))


@pytest.fixture(scope="module")
def half_still():
    """Four cargoes that run at 0.5 um/s throughout, and four that never do."""
    ends = {f"run{k}": 50 for k in range(4)} | {f"still{k}": 0 for k in range(4)}
    rows = [(name, *vertex) for name, end in ends.items() for vertex in [(0, 0), (100, end)]]
    return pd.DataFrame(rows, columns=["track", "time", "x"]).assign(polyline=1)


@pytest.mark.parametrize(("moving", "still"), [(4, 4), (1, 4), (2, 2), (4, 1)])
def test_plus_runs_do_not_depend_on_which_tracks_have_a_polarity(half_still, moving, still):
    known = [f"run{k}" for k in range(moving)] + [f"still{k}" for k in range(still)]
    parsed = parse(half_still, polarity=dict.fromkeys(known, 1))
    plus = bt.run_statistics(parsed).conditions.query("state == 'plus'").set_index("measure")
    assert plus.loc["time_share", "value"] == pytest.approx(0.5)
    assert values(parsed).loc["net_velocity", "value"] == pytest.approx(0.25)


def test_still_tracks_alone_say_nothing_of_the_direction_of_others(half_still):
    parsed = parse(half_still, polarity={"still0": 1, "still1": 1})
    plus = bt.run_statistics(parsed).conditions.query("state == 'plus'").set_index("measure")
    for row in plus.loc["time_share"], values(parsed).loc["net_velocity"]:
        assert np.isnan(row["value"])
        assert "no moving track" in row["reason"]


def test_classes_follow_the_polarity_and_the_least_travel(axon):
    def classes(polarity, **options):
        tracks = bt.cargo_motility(parse(axon, polarity=polarity), **options).tracks
        return tracks.set_index("track")["cargo_class"][list(LINES)].tolist()

    assert classes(-1) == ["retrograde", "anterograde", "reversing", "stationary"]
    assert classes(None) == ["unidirectional", "unidirectional", "reversing", "stationary"]
    assert classes(1, min_travel="3um")[2:] == ["anterograde", "stationary"]


def test_nothing_is_said_of_direction_without_a_polarity(axon):
    assert not {"net_velocity", "anterograde_share"} & set(values(parse(axon)).index)


def test_replicates_that_agree_by_chance_keep_the_binomial_interval(axon):
    table = pd.concat([axon.assign(replicate=day) for day in "abc"])
    share = values(parse(table)).loc["stationary_share"]
    # Clopper and Pearson's limits for 3 of 12.
    assert share[["low", "high"]].tolist() == pytest.approx([0.0549, 0.5719], abs=1e-4)


def test_the_msd_matches_a_naive_twin_across_missing_frames():
    table = bt.simulate.diffusion(5, points=60, dimensions=2, frame_interval=1, rng=0).tracks.table
    table = table.sample(frac=0.85, random_state=0)
    curve = bt.cargo_motility(parse(table), max_lag=10).msd
    for lag, found in zip(curve["lag"], curve["msd"], strict=True):
        pairs = table.merge(table.assign(time=table["time"] - lag), on=["track", "time"])
        squares = (pairs["x_x"] - pairs["x_y"]) ** 2 + (pairs["y_x"] - pairs["y_y"]) ** 2
        assert found == pytest.approx(squares.mean())


def test_the_exponent_allows_for_localisation_error():
    noise = Noise(localisation_sd=0.1)
    walkers = bt.simulate.diffusion(100, coefficient=0.02, points=100, noise=noise, rng=0)
    motors = bt.simulate.speed_changes(20, slow=0.5, points=100, noise=noise, rng=0)
    for simulated, true in ((walkers, 1), (motors, 2)):
        found = values(bt.parse_tracks(simulated.tracks)).loc["msd_exponent"]
        assert found["low"] < true < found["high"] < found["low"] + 0.5


def test_still_cargo_has_no_exponent():
    found = values(bt.parse_tracks(bt.simulate.still(rng=0).tracks)).loc["msd_exponent"]
    assert np.isnan(found["value"])
    assert "does not rise" in found["reason"]


def test_films_at_different_rates_are_compared_at_the_same_lags():
    tables = [
        bt.simulate.diffusion(
            100, points=points, frame_interval=interval, rng=0
        ).tracks.table.assign(condition=name)
        for name, points, interval in (("fast", 300, 0.03), ("slow", 100, 0.07))
    ]
    curves = bt.cargo_motility(parse(pd.concat(tables))).msd
    assert curves["lag"].min() == pytest.approx(0.07)
    assert curves["msd"].tolist() == pytest.approx((0.1 * curves["lag"]).tolist(), rel=0.15)


@pytest.mark.parametrize("fewest_points", [3, 12])
def test_single_motors_are_corrected_for_visits_too_brief_to_see(fewest_points):
    motors = bt.simulate.single_motors(1500, dwell_time=1, fewest_points=fewest_points, rng=0)
    parsed = bt.parse_tracks(motors.tracks)
    assert values(parsed, censor=False)["value"]["dwell_time"] == pytest.approx(1, rel=0.07)
    runs = bt.run_statistics(parsed, censor=False).conditions.set_index(["state", "measure"])
    assert runs["value"]["run", "length"] == pytest.approx(0.8, rel=0.08)


def test_every_measure_can_be_compared():
    tables = [
        bt.simulate.cell_cargo(
            15, plus_share=share, motile_share=0.9, dimensions=1, rng=seed
        ).tracks.table.assign(condition=name, replicate=seed)
        for name, share, seeds in (("kinesin", 0.9, (0, 1, 2)), ("dynein", 0.1, (3, 4, 5)))
        for seed in seeds
    ]
    parsed = parse(pd.concat(tables), polarity=1)
    measures = list(values(parsed).index.unique())
    tests = bt.compare(parsed, control="kinesin", measures=measures, models=[]).tests
    tests = tests.set_index("measure")
    assert tests.loc["net_velocity", "high"] < 0
    assert tests.loc[["time_motile", "msd_exponent", "flux"], "p_value"].min() > 0.01


def test_a_lag_under_four_frames_is_refused():
    parsed = bt.parse_tracks(bt.simulate.still(3, rng=0).tracks)
    with pytest.raises(bt.InputError, match="at least 4 frames"):
        bt.cargo_motility(parsed, max_lag="50ms")


def test_the_filter_of_velocities_follows_a_large_noise():
    def limit(sd):
        tracks = bt.simulate.speed_changes(5, noise=Noise(localisation_sd=sd), rng=0).tracks
        return bt.preferred_velocities(bt.parse_tracks(tracks)).settings.max_rms

    assert (limit(0.01), limit(0.08)) == pytest.approx((0.02, 0.12), rel=0.1)
