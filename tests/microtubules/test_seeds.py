from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import biotempo as bt
from biotempo.microtubules import microtubule_events
from biotempo.microtubules.seeds import WANDERS, _errors

IN_CELLS = {"growth_rate": 10, "shortening_rate": 18, "catastrophe_frequency": 2, "points": 90}
# One fall, to below where the microtubule was first seen.
ONE_DEEP_FALL = (0, 6), (60, 8), (72, 3), (132, 5)


def rescues(tracks, **options):
    table = microtubule_events(tracks, method="traced", **options).per_condition
    return table[table["measure"] == "rescue_frequency"].set_index("condition")


def with_hidden_seeds(tracks):
    table, rng = tracks.table, np.random.default_rng(0)
    offsets = rng.uniform(2, 5, len(tracks))[table["track"].cat.codes]
    return replace(tracks, table=table.assign(x=table["x"] + offsets))


@pytest.mark.parametrize(
    "settings",
    [
        {"rescue_frequency": 0, "catastrophe_frequency": 0.15},
        {"rescue_frequency": 3},
        {"rescue_frequency": 10, "catastrophe_frequency": 0.6},
        {"rescue_frequency": 4, "start_length": 100, **IN_CELLS},
    ],
    ids=["never", "sometimes", "mostly", "in cells"],
)
def test_hidden_seeds_give_the_rescues_that_known_ones_would(settings):
    tracks = bt.simulate.dynamic_instability(100, rng=20, **settings).traced
    true = rescues(tracks, seeds="zero")["count"].item()
    assert rescues(with_hidden_seeds(tracks))["count"].item() == pytest.approx(true, rel=0.12)


def test_a_condition_without_rescues_takes_none_from_one_with_many(read):
    def table(name, **settings):
        tracks = bt.simulate.dynamic_instability(40, rng=21, **settings).traced
        rows = with_hidden_seeds(tracks).table.rename(columns={"x": "length"})
        return rows.assign(condition=name, track=name + rows["track"].astype(str))

    cells = table("cells", rescue_frequency=4, start_length=100, **IN_CELLS)
    both = read(cells.merge(table("seeds", rescue_frequency=0), how="outer"))
    counts = rescues(both)["count"]
    assert counts["seeds"] == 0
    assert counts["cells"] > 0.95 * rescues(both, seeds="none")["count"]["cells"]


def test_a_doubtful_turn_counts_in_part_and_in_full_for_the_upper_limit(read):
    time, x = np.array(ONE_DEEP_FALL).T
    tracks = read({"track": "a", "time": time, "x": x})
    [row] = rescues(tracks).itertuples()
    chance = bt.microtubule_events(tracks).transitions["rescue_probability"].max()
    assert 0.1 < chance < 2 / 3
    assert row.value == pytest.approx(chance / 0.2)
    assert row.high == pytest.approx(stats.chi2.ppf(0.975, 4) / 2 / 0.2)
    assert "doubtful" in row.interval


@pytest.mark.parametrize(("seed", "outcome"), [(3, "seed"), (1, "rescue")])
def test_a_given_seed_settles_the_doubt(read, seed, outcome):
    time, x = np.array(ONE_DEEP_FALL).T
    tracks = read({"track": "a", "time": time, "x": x, "seed_x": seed})
    found = microtubule_events(tracks, method="traced")
    assert found.transitions["kind"].tolist() == ["catastrophe", outcome]
    assert found.microtubules["seed_level"].item() == 0


def test_the_errors_are_students():
    heights = np.linspace(-30, 30, 41)
    student = stats.t(4, scale=np.hypot(WANDERS, 0.3)[:, None])
    assert np.allclose(_errors(heights, 0.3), [student.pdf(heights), student.cdf(heights)], atol=0)


@pytest.mark.parametrize("drift", [2, 4])
@pytest.mark.parametrize("given", [{}, {"seed_x": 3.0}], ids=["hidden", "given"])
def test_seeds_are_followed_as_the_stage_drifts(read, drift, given):
    time = np.array([0, 120, 130, 250, 260, 400, 405, 500, 515, 650, 660, 780, 790, 900])
    length = np.array([0, 4, 0, 4, 0, 4.7, 2.5, 5.7, 0, 4.5, 0, 4, 0, 3.7])
    along = np.cos(np.arange(6))[:, None] * drift * time / 900
    table = {"track": np.repeat([*"abcdef"], len(time)), "time": np.tile(time, 6)}
    tracks = read(table | {"x": (3 + length + along).ravel()} | given)
    turns = microtubule_events(tracks, method="traced").transitions["kind"][1::2]
    assert turns.tolist() == 6 * ["seed", "seed", "rescue", "seed", "seed", "seed"]


def test_a_brief_wait_is_parted_from_growth_at_the_seed_and_nowhere_else(trace):
    vertices = (0, 0), (120, 4), (130, 0), (150, 0.05), (270, 4.05), (275, 2), (295, 2.05), (355, 4)
    found = trace(*vertices, seeds="zero")
    assert found.events.query("kind == 'growth'")["start"].tolist() == [0, 150, 275]
    assert found.events.query("at_seed")["start"].tolist() == [130]
    assert found.lifetimes["lifetime"].tolist() == [120, 120, 80]


@pytest.mark.parametrize("source", ["tracks", "traced"])
def test_waits_at_the_seed_do_not_slow_growth(source):
    simulated = bt.simulate.dynamic_instability(
        30, rescue_frequency=0, catastrophe_frequency=0.6, seed_wait=15, rate_spread=0, rng=22
    )
    measures = microtubule_events(getattr(simulated, source)).per_condition.set_index("measure")
    assert measures["value"]["growth_rate_by_time"] == pytest.approx(2, rel=0.01)
