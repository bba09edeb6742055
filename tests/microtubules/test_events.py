from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import biotempo as bt
from biotempo.microtubules import Cutoffs, microtubule_agreement, microtubule_events

KOK = Path(__file__).parents[3] / "shared" / "data" / "microtubules"
TIME = np.arange(0, 301.0, 2)


def filmed(*vertices, name="a"):
    noise = np.random.default_rng(0).normal(0, 0.03, len(TIME))
    length = np.interp(TIME, *np.transpose(vertices)) + noise
    return pd.DataFrame({"track": name, "time": TIME, "length": length})


def test_the_fit_recovers_known_events(read):
    table = filmed((0, 3), (101, 8), (111, 4), (200, 4), (300, 7))
    events = microtubule_events(read(table)).events
    assert events["kind"].tolist() == ["growth", "shortening", "attenuation", "growth"]
    assert events["outcome"].tolist() == ["catastrophe", "rescue", "growth", "unseen"]
    assert events["censored"].tolist() == [True, False, False, True]
    np.testing.assert_allclose(events["start"], [0, 101, 111, 200], atol=2)
    np.testing.assert_allclose(events["rate"], [2.97, -24, 0, 1.8], rtol=0.03, atol=0.05)


def test_a_rates_error_is_near_that_of_a_regression(read):
    table = filmed((0, 2), (300, 12))
    line = stats.linregress(table["time"] / 60, table["length"])
    error = microtubule_events(read(table)).events["rate_se"].item()
    # One track cannot rule out noise that is correlated, so the fit allows for it.
    assert line.stderr < error < 2.5 * line.stderr


def test_a_leap_that_stays_is_no_growth_event(read):
    table = filmed((0, 2), (100, 2), (104, 6), (200, 6), (300, 10))
    growth = microtubule_events(read(table)).events.query("kind == 'growth'")
    assert growth["rate"].tolist() == pytest.approx([2.4], rel=0.05)


def test_threads_change_nothing(simulated, found):
    with ThreadPoolExecutor(1) as one:
        again = microtubule_events(simulated.tracks, executor=one)
    pd.testing.assert_frame_equal(again.per_microtubule, found.per_microtubule)


def test_a_leap_to_another_end_and_back_is_no_catastrophe(read):
    table = filmed((0, 2), (100, 6), (106, 9), (112, 6.48), (300, 14))
    assert microtubule_events(read(table)).events["kind"].tolist() == ["growth"]
    believed = microtubule_events(read(table), cutoffs=Cutoffs(jump_factor=0))
    assert believed.transitions["kind"].tolist() == ["catastrophe", "rescue"]


def test_a_gap_in_a_film_is_not_time_observed(read):
    table = filmed((0, 2), (100, 6), (200, 1), (300, 5)).query("not 100 < time < 200")
    found = microtubule_events(read(table))
    assert found.events["kind"].tolist() == ["growth", "growth"]
    assert found.microtubules["observed"].item() == pytest.approx(200)


@pytest.mark.parametrize("kept", [0.9, 0.6])
def test_a_film_with_missing_frames_is_still_fitted(read, simulated, kept):
    table = simulated.tracks.table.sample(frac=kept, random_state=0)
    assert set(microtubule_events(read(table)).microtubules["method"]) == {"fit"}


def test_traced_vertices_are_recognised_and_never_smoothed(simulated):
    by_default = microtubule_events(simulated.traced)
    assert set(by_default.microtubules["method"]) == {"traced"}
    as_told = microtubule_events(simulated.traced, method="traced")
    pd.testing.assert_frame_equal(by_default.events, as_told.events)


def test_gaps_between_polylines_are_no_exposure(trace):
    found = trace((0, 2), (60, 4), (66, 2), (500, 2), (560, 4), polyline=[1, 1, 1, 2, 2])
    values = found.per_microtubule.set_index("measure")["value"]
    assert (values["catastrophe_frequency"], values["rescue_frequency"]) == (0.5, 0)


def test_a_line_for_each_phase_is_one_history(trace):
    found = trace((61, 4), (67, 2), (0, 2), (60, 4), polyline=[1, 1, 2, 2])
    assert found.transitions["kind"].tolist() == ["catastrophe"]


def test_a_vertical_leg_is_a_catastrophe_without_a_rate(trace):
    found = trace((0, 2), (60, 4), (60, 2), (120, 4), polyline=1)
    assert found.transitions["kind"].tolist() == ["catastrophe", "rescue"]
    assert np.isnan(found.per_condition.set_index("measure").loc["shortening_rate", "value"])


def test_bad_tracks_are_listed_and_the_rest_reported(read):
    good = filmed((0, 2), (300, 12))
    tables = good, good.head(3).assign(track="short"), good.assign(track="still", length=1.0)
    twice = good.assign(track="twice", time=TIME // 4)
    found = microtubule_events(read(pd.concat([*tables, twice])))
    assert found.excluded["track"].tolist() == ["short", "still", "twice"]
    assert set(found.per_microtubule["track"]) == {"a"}
    with pytest.raises(bt.InputError, match="fewer than 5 points"):
        microtubule_events(read(tables[1]))


def test_an_unreliable_fit_keeps_its_events_but_counts_toward_nothing(read):
    good, lost = filmed((0, 2), (300, 12)), filmed((0, 9), (300, 39), name="lost")
    lost["length"] += np.random.default_rng(1).normal(0, 2, len(TIME))
    tables = good, lost, good.assign(track="b", condition="drug")
    tracks = read(pd.concat(tables).fillna({"condition": "control"}))
    found = microtubule_events(tracks)
    assert "lost" in set(found.events["track"])
    assert found.excluded["track"].tolist() == ["lost"]
    rates = found.per_microtubule.query("measure == 'growth_rate'").set_index("track")
    assert rates.loc["lost", "reason"] == "no reliable fit"
    pooled = found.per_condition.query("measure == 'growth_rate'")["value"]
    assert pooled.tolist() == pytest.approx([2, 2], rel=0.01)
    comparison = bt.compare(found, measures=["growth_rate"], models=["haar"])
    assert comparison.tests["effect"].item() == pytest.approx(1, rel=0.01)
    assert comparison.distances["haar"].max().max() == 0

    counted = microtubule_events(tracks, cutoffs=Cutoffs(scatter_length=0)).per_condition
    assert counted["value"][0] == pytest.approx((2 + 6) / 2, rel=0.05)


@pytest.mark.parametrize("frame", [4, 8])
def test_falls_of_a_frame_or_two_do_not_lower_the_shortening_rate(frame):
    simulated = bt.simulate.dynamic_instability(150, points=150, frame_interval=frame, rng=0)
    found = microtubule_events(simulated.tracks).per_condition.set_index("measure")
    assert found["value"]["shortening_rate"] == pytest.approx(25, rel=0.05)
    falls = simulated.events.query("kind == 'shortening'")
    by_time = 60 * falls["change"].sum() / (falls["start"] - falls["end"]).sum()
    assert found["value"]["shortening_rate_by_time"] == pytest.approx(by_time, rel=0.05)


def test_a_fall_that_one_frame_shows_is_a_catastrophe_without_a_rate(read):
    found = microtubule_events(read(filmed((0, 2), (149, 7), (151, 6), (300, 11))))
    measures = found.per_condition.set_index("measure")
    assert measures["count"]["catastrophe_frequency"] == 1
    assert np.isnan(measures["value"]["shortening_rate"])


def test_a_filaments_middle_beside_its_length_is_not_taken_for_its_tip():
    table = filmed((0, 2), (300, 12)).assign(x=lambda rows: rows["length"] / 2, y=0.0)
    units = {"length_unit": "um", "time_unit": "s"}
    with pytest.raises(bt.InputError, match=r"columns=.'x': 'NAME'"):
        microtubule_events(bt.read_tracks(table, **units))
    for column, rate in (("length", 2), ("x", 1)):
        found = microtubule_events(bt.read_tracks(table, columns={"x": column}, **units))
        assert found.events["rate"].tolist() == pytest.approx([rate], rel=0.01)


def test_uncalibrated_input_is_refused_with_the_options():
    table = pd.DataFrame({"frame": range(9), "x_px": range(9)})
    with pytest.raises(bt.InputError, match=r"pixel_size=.*frame_interval="):
        microtubule_events(bt.read_tracks(table))


@pytest.mark.parametrize("option", ["method", "direction", "seeds"])
def test_an_unknown_choice_is_refused(simulated, option):
    with pytest.raises(bt.InputError, match=f"`{option}"):
        microtubule_events(simulated.tracks, **{option: "best"})


@pytest.mark.skipif(not KOK.exists(), reason="needs the public data")
def test_real_lengths_agree_with_their_authors_tracing():
    found = microtubule_events(bt.read_tracks(KOK / "kok_lengths.csv"))
    agreement = microtubule_agreement(found, bt.read_tracks(KOK / "kok_traced_vertices.csv"))
    assert set(found.excluded["track"]) <= {"4", "17"}
    assert agreement.scores["f1"][0] > 0.89
    assert agreement.rates["deviation"].abs().max() < 0.15
