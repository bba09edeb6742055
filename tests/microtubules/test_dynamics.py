import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import biotempo as bt
from biotempo.microtubules import MEASURES, Cutoffs, microtubule_events

# Growth, a pause, a rescued fall, growth, a fall to the seed, a wait there, and growth.
HISTORY = (0, 1), (120, 5), (180, 5), (186, 3), (246, 6), (258, 0), (318, 0), (378, 1)
BY_HAND = {
    "growth_rate": (2 + 3 + 1) / 3,
    "growth_rate_by_time": 8 / 4,
    "growth_length": 8 / 2,
    "shortening_rate": (20 + 30) / 2,
    "shortening_rate_by_time": 8 / 0.3,
    "shortening_length": 8 / 2,
    "catastrophe_frequency": 2 / 5,
    "catastrophe_frequency_in_growth": 1 / 4,
    "catastrophes_per_length": 2 / 8,
    "rescue_frequency": 1 / 0.3,
    "rescues_per_length": 1 / 8,
    "growth_time_share": 4 / 5.3,
    "shortening_time_share": 0.3 / 5.3,
    "attenuation_time_share": 1 / 5.3,
    "dynamicity": 16 / 5.3,
}


def test_every_measure_matches_a_hand_calculation(trace):
    found = trace(*HISTORY)
    assert found.conventions["measure"].tolist() == list(MEASURES)
    for table in (found.per_microtubule, found.per_replicate, found.per_condition):
        assert table.set_index("measure")["value"].to_dict() == pytest.approx(BY_HAND)


def test_one_microtubules_frequency_has_the_exact_poisson_interval(trace):
    row = trace(*HISTORY).per_microtubule.set_index("measure").loc["catastrophe_frequency"]
    assert (row["count"], row["interval"]) == (2, "Poisson")
    assert [row["low"], row["high"]] == pytest.approx(stats.chi2.ppf([0.025, 0.975], [4, 6]) / 10)


def test_no_events_of_a_kind_give_nan_with_a_reason(trace):
    table = trace((0, 1), (60, 3)).per_microtubule.set_index("measure")
    missing = table.loc[["shortening_rate", "shortening_length", "rescue_frequency"]]
    assert missing["value"].isna().all()
    assert missing["reason"].str.startswith("no shortening").all()
    assert table.loc["growth_rate", "value"] == 2


def test_regrowth_from_a_floor_is_no_rescue_wherever_zero_lies(trace):
    sawtooth = (0, 4), (90, 8), (99, 3), (200, 7), (209, 3.1), (250, 8), (255, 5), (300, 7)
    vertices = *sawtooth, (309, 2.9), (400, 6)
    assert trace(*vertices).transitions["kind"][1::2].tolist() == ["seed", "seed", "rescue", "seed"]
    assert set(trace(*vertices, seeds="none").transitions["kind"][1::2]) == {"rescue"}


def test_a_fall_that_creeps_the_last_way_to_the_seed_is_no_rescue(trace):
    found = trace((0, 2), (60, 4), (66, 0.75), (91, 0.55), (151, 1.05), seeds="zero")
    assert found.transitions["kind"].tolist() == ["catastrophe", "seed"]


def test_microtubules_that_differ_widen_the_intervals_of_counts_and_shares(read):
    time = np.arange(21) * 30.0
    lengths = {"restless": 5 + 2 * (np.arange(21) % 2), "a": 5 + time / 30, "b": 5 + time / 30}
    tables = (pd.DataFrame({"track": k, "time": time, "length": x}) for k, x in lengths.items())
    found = microtubule_events(read(pd.concat(tables)), method="traced")
    rows = found.per_condition.set_index("measure")
    # Ten catastrophes in 25 min: Poisson's upper limit would be 0.74.
    assert rows.loc["catastrophe_frequency", "high"] > 2
    share, margin = 5 / 6, stats.t.ppf(0.975, 2) * stats.sem([0.5, 1, 1])
    ends = special.expit(special.logit(share) + np.array([-1, 1]) * margin / (share - share**2))
    assert rows.loc["growth_time_share", ["low", "high"]].tolist() == pytest.approx(ends)


def test_zero_is_no_seed_for_lengths_that_go_far_below_it(trace):
    found = trace((0, 0), (60, 2), (70, -4), (130, -2))
    assert found.transitions["kind"].tolist() == ["catastrophe", "doubtful"]
    assert found.microtubules["seed_level"].item() != 0


def test_a_conditions_interval_rests_on_its_replicates(read):
    rates = {"1": [1, 2], "2": [2, 3], "3": [4, 6]}
    table = pd.concat(
        pd.DataFrame({"track": f"{name}-{rate}", "time": [0, 60], "length": [1, 1 + rate]}).assign(
            replicate=name
        )
        for name in rates
        for rate in rates[name]
    )
    row = microtubule_events(read(table), method="traced").per_condition.iloc[0]
    margin = stats.t.ppf(0.975, 2) * stats.sem([1.5, 2.5, 5])
    assert row["interval"] == "t over replicates"
    assert [row["low"], row["high"]] == pytest.approx(3 * np.exp([-margin / 3, margin / 3]))


def test_intervals_cover_the_simulators_settings():
    tracks = bt.simulate.dynamic_instability(150, seed_wait=20, rng=2).traced
    small = Cutoffs(growth_length=0, shortening_length=0, attenuation_duration=0)
    table = microtubule_events(tracks, method="traced", cutoffs=small, seeds="zero").per_condition
    truth = {"growth_rate": 2, "shortening_rate": 25, "catastrophe_frequency": 0.3}
    for measure, value in truth.items():
        [[low, high]] = table.loc[table["measure"] == measure, ["low", "high"]].to_numpy()
        assert low < value < high < 1.3 * low
