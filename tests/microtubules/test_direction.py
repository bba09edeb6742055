import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.microtubules import microtubule_events

TIME = [0, 100, 110, 200]
CLEAR, UNCLEAR = np.array([2, 6, 3, 6]), np.array([2, 6, 5.3, 9])


def tracings(**positions):
    return pd.concat(pd.DataFrame({"track": k, "time": TIME, "x": x}) for k, x in positions.items())


def assert_same_events(a, b):
    assert a.events["kind"].tolist() == b.events["kind"].tolist()
    columns = ["start", "end", "change"]
    np.testing.assert_allclose(a.events[columns], b.events[columns], atol=0.01)


@pytest.mark.parametrize("method", ["fit", "rules"])
@pytest.mark.parametrize("angle", [None, 0.7, 2.5, 4.0])
def test_mirrored_shifted_and_rotated_positions_give_the_same_events(
    read, simulated, method, angle
):
    table = simulated.tracks.table
    x = table["x"]
    if angle is None:
        moved = table.assign(x=40 - x)
    else:
        moved = table.assign(x=7 + x * np.cos(angle), y=x * np.sin(angle) - 30)
    assert_same_events(
        microtubule_events(read(moved), method=method),
        microtubule_events(simulated.tracks, method=method),
    )


def test_a_length_is_taken_as_given(trace):
    found = trace(*zip(TIME, 20 - CLEAR, strict=True))
    assert found.events["kind"].tolist() == ["shortening", "growth", "shortening"]


@pytest.mark.parametrize(
    ("columns", "options", "basis"),
    [
        ({"seed_x": 20}, {}, "seed"),
        ({"seed_x": 20, "y": 3, "seed_y": 3}, {}, "seed"),
        ({"polarity": -1}, {}, "polarity"),
        ({}, {"direction": "decreasing"}, "setting"),
    ],
)
def test_a_stated_direction_outranks_the_speeds(read, columns, options, basis):
    tracks = read(tracings(a=CLEAR).assign(**columns))
    found = microtubule_events(tracks, method="traced", **options)
    assert found.events["change"].tolist() == [-4, 3, -3]
    assert found.microtubules["direction"].item() == basis


def test_an_unclear_track_follows_its_file_and_is_marked(read):
    found = microtubule_events(read(tracings(a=-CLEAR, b=-UNCLEAR)), method="traced")
    assert found.microtubules["mirrored"].all()
    assert found.microtubules["doubtful"].tolist() == [False, True]


def test_an_unclear_track_is_left_out_of_a_file_that_holds_both_directions(read):
    found = microtubule_events(read(tracings(a=CLEAR, b=-CLEAR, c=UNCLEAR)), method="traced")
    [[track, reason]] = found.excluded.to_numpy()
    assert track == "c"
    assert "seed_x" in reason


def test_each_file_has_its_own_direction(tmp_path):
    for name, sign in (("left", -1), ("right", 1)):
        tracings(a=sign * CLEAR, b=sign * UNCLEAR).to_csv(tmp_path / f"{name}.csv", index=False)
    tracks = bt.read_tracks(sorted(tmp_path.iterdir()), length_unit="um", time_unit="s")
    found = microtubule_events(tracks, method="traced")
    assert found.microtubules["mirrored"].tolist() == [True, True, False, False]


def test_a_tip_that_moves_one_way_is_judged_by_the_speeds_of_the_others(read):
    table = tracings(both=CLEAR, slow=[9, 5, 4.6, 1], fast=[0, 30, 33, 60])
    events = microtubule_events(read(table.assign(y=table["x"])), method="traced").events
    kinds = events.groupby("track")["kind"].first()
    assert kinds[["slow", "fast"]].tolist() == ["growth", "shortening"]


def test_a_curved_path_is_measured_along_itself(read):
    time = np.arange(0, 301.0, 2)
    angle = np.interp(time, [0, 280, 300], [0, np.pi / 2, 0])
    x, y = 10 * np.array([np.cos(angle), np.sin(angle)])
    found = microtubule_events(read({"time": time, "x": x, "y": y}), method="rules")
    np.testing.assert_allclose(found.events["change"], [5 * np.pi, -5 * np.pi], rtol=0.01)


@pytest.mark.parametrize("sign", [1, -1])
def test_one_contrary_track_does_not_veto_many_that_lean_the_other_way(read, sign):
    positions = {f"m{index}": sign * UNCLEAR for index in range(60)}
    positions |= {"with": sign * CLEAR, "against": sign * np.array([9, 5, 6, 2.4])}
    found = microtubule_events(read(tracings(**positions)), method="traced")
    assert found.excluded.empty
    assert found.microtubules["mirrored"].sum() == (1 if sign > 0 else 61)
