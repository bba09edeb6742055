from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.transport.drift import measure_drift, subtract_drift


def sway(times):
    return 0.2 * times + 0.3 * np.sin(times)


def edited(tracks, change):
    return replace(tracks, table=change(tracks.table).reset_index(drop=True))


def drifting(tracks, drift=sway):
    return edited(tracks, lambda table: table.assign(x=table["x"] + drift(table["time"])))


@pytest.fixture(scope="module")
def beads():
    return bt.simulate.still(6, rng=1).tracks


@pytest.fixture(scope="module")
def cargo():
    return bt.simulate.runs_and_pauses(10, rng=0).tracks


def test_corrected_tracks_are_parsed_as_if_the_stage_had_stood_still(cargo, beads):
    steady = bt.parse_tracks(cargo, calibration=beads)
    parsed = bt.parse_tracks(drifting(cargo), drift=drifting(beads), calibration=drifting(beads))
    assert parsed.settings.drift_corrected
    assert (parsed.drift["x"] - sway(parsed.drift["time"])).std() < 0.002
    assert len(parsed.runs) == pytest.approx(len(steady.runs), abs=2)
    assert parsed.noise["step_sd"][0] == pytest.approx(steady.noise["step_sd"][0], rel=0.05)


def test_shaking_that_the_still_tracks_share_is_not_smoothed_away(cargo, beads):
    def shake(times):
        return 0.03 * np.sin(70 * times)

    drift = measure_drift(drifting(beads, shake), cargo).table
    assert (drift["x"] - shake(drift["time"])).std() < 0.003


def test_still_tracks_may_come_and_go_or_be_alone(cargo, beads):
    def relay(table):
        return table[(table["track"].cat.codes < 3) == (table["time"] < 10)]

    def overlapping(table):
        return table.loc[relay(table).index.union(table.index[table["time"].between(9, 11)])]

    for change in (overlapping, lambda table: table.head(600)):
        drift = measure_drift(edited(drifting(beads), change), cargo).table
        assert (drift["x"] - sway(drift["time"])).std() < 0.01
    with pytest.raises(bt.InputError, match="do not cover"):
        measure_drift(edited(beads, relay), cargo)


def test_each_replicate_has_its_own_drift(cargo, beads):
    def in_two(table):
        return table.assign(replicate=pd.Categorical((table["track"].cat.codes % 2).astype(str)))

    def odd_ones_drift(table):
        return table.assign(x=table["x"] + (table["replicate"] == "1") * table["time"])

    still = edited(edited(beads, in_two), odd_ones_drift)
    drift = measure_drift(still, edited(cargo, in_two)).table
    assert drift.groupby("replicate")["x"].last().tolist() == pytest.approx([0, 19.97], abs=0.02)
    with pytest.raises(bt.InputError, match="No drift track belongs to condition all, replicate 0"):
        measure_drift(beads, edited(cargo, in_two))


def test_each_axis_loses_its_own_drift():
    def sliding(table):
        return table.assign(x=table["x"] + 0.1 * table["time"], y=table["y"] - 0.3 * table["time"])

    still = edited(bt.simulate.still(4, dimensions=2, rng=0).tracks, sliding)
    corrected = subtract_drift(still, measure_drift(still, still).table)
    assert corrected.table[["x", "y"]].std().max() < 0.006


def test_a_drift_track_that_moves_is_left_out(cargo, beads):
    def one_runs(table):
        return table.assign(x=table["x"] + (table["track"] == "t0002") * 0.3 * table["time"])

    parsed = bt.parse_tracks(cargo, drift=edited(drifting(beads), one_runs))
    assert (parsed.drift["x"] - sway(parsed.drift["time"])).std() < 0.002
    assert "move against the others: 1, such as t0002." in " ".join(parsed.notes)
    with pytest.raises(bt.InputError, match="move against one another"):
        measure_drift(cargo, cargo)


def test_tracks_on_a_slack_tether_are_still(cargo):
    slack = bt.simulate.Noise(0.002, tether_sd=0.05, tether_time=2)
    assert measure_drift(bt.simulate.still(noise=slack, rng=0).tracks, cargo).moving == []


def in_movies(tracks, *names):
    movie = np.resize(names, len(tracks))
    return replace(tracks, origins=pd.DataFrame({"file": movie, "movie": movie}))


def test_each_movie_of_a_replicate_has_its_own_drift(cargo, beads):
    def odd_ones_drift(table):
        return table.assign(x=table["x"] + table["track"].cat.codes % 2 * table["time"])

    still = in_movies(edited(beads, odd_ones_drift), "a", "b")
    drift = measure_drift(still, in_movies(cargo, "b", "a")).table
    assert drift.groupby("movie")["x"].last().tolist() == pytest.approx([0, 19.97], abs=0.02)


def test_drift_from_another_movie_is_refused(cargo, beads):
    with pytest.raises(bt.InputError, match="each movie has its own drift"):
        measure_drift(beads, in_movies(cargo, "a", "b"))
    with pytest.raises(bt.InputError, match="axes or units"):
        measure_drift(replace(beads, length_unit="px"), cargo)
