import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from biotempo import InputError, read_tracks
from biotempo.comparison import Model, compare
from biotempo.microtubules import microtubule_events


def mapped(events, model, **options):
    return next(iter(compare(events, models=[model], **options).maps.values()))


def filmed(**curves):
    tables = [
        pd.DataFrame({"track": name, "condition": name, "time": time, "length": length})
        for name, (time, length) in curves.items()
    ]
    tracks = read_tracks(pd.concat(tables, ignore_index=True), length_unit="um", time_unit="s")
    return microtubule_events(tracks, method="rules")


def test_the_papers_worked_example_has_match_distances_of_1_1_and_2(growing):
    distances = mapped(growing(A=[1], B=[5], C=[9]), "histogram", bins=2).distances
    assert [distances.loc[pair] for pair in [("A", "B"), ("B", "C"), ("A", "C")]] == [1, 1, 2]


def test_the_match_distance_is_scipys_between_the_published_bins(growing):
    a, b = np.random.default_rng(0).uniform(0.6, [[4], [7]], (2, 12))
    found = mapped(growing(replicated=False, a=a, b=b), "histogram")
    assert found.profiles.shape == (2, 19)
    expected = stats.wasserstein_distance((a - 0.5) // 0.4, (b - 0.5) // 0.4)
    assert found.distances.loc["a", "b"] == pytest.approx(expected)


def test_the_bins_widen_for_the_rates_of_cells(growing):
    # From 0.5 to 18.5, each bin is 1 um/min wide.
    found = mapped(growing(a=[12], b=[18.5]), "histogram")
    assert found.distances.loc["a", "b"] == 7


def test_haar_agrees_with_pywavelets(traced):
    pywt = pytest.importorskip("pywt")
    legs = np.array([(2, 100), (-20, 20), (3, 136)])
    found = mapped(traced([("a", 1, legs), ("b", 1, [(1, 300)])]), "haar")
    time = (np.arange(4096) + 0.5) / 16
    curves = (
        np.interp(time, [0, 100, 120, 256], np.r_[0, legs.prod(axis=1).cumsum() / 60]),
        time / 60,
    )
    # Orthonormal coefficients grow with the root of the number of samples.
    a, b = (np.concatenate(pywt.wavedec(curve, "haar"))[:16] / 16 for curve in curves)
    assert found.profiles.loc["a"].tolist() == pytest.approx(a)
    weights = [8, 8, 4, 4, 2, 2, 2, 2, *[1] * 8]
    assert found.distances.loc["a", "b"] == pytest.approx(np.abs(a - b) @ weights)


def test_the_periodogram_agrees_with_scipy_and_drops_unresolved_periods():
    rng = np.random.default_rng(0)
    time = 100 + np.delete(np.arange(0.0, 300, 2), [7, 40, 41, 90])
    length = 5 + time / 30 + np.sin(time / 2.5) / 3 + rng.normal(0, 0.05, len(time))
    found = mapped(filmed(a=(time, length), b=(time, time / 20)), "periodogram")
    assert list(found.profiles) == ["8 s", "16 s", "32 s"]
    residuals = length - np.polyval(np.polyfit(time, length, 1), time)
    power = signal.lombscargle(time, residuals, 2 * np.pi / np.array([8, 16, 32]))
    assert found.profiles.loc["a"].tolist() == pytest.approx(power * np.diff(time).mean())


def test_the_markov_chain_counts_steps_as_one_would_by_hand(traced):
    # In steps of 4 s: GGGGG NN GGG, and NN GGG.
    a = [("a", 1, [(3, 20), (-30, 8), (3, 12)]), ("a", 1, [(-30, 8), (3, 12)])]
    profiles = mapped(traced([*a, ("b", 1, [(3, 40)])]), "markov").profiles
    assert profiles.loc["a"].tolist() == pytest.approx([1 / 2, 1 / 2, 8 / 9, 1 / 9, 1 / 2, 1 / 2])
    assert profiles.loc["b"].isna().tolist() == [False] * 4 + [True] * 2


@pytest.mark.parametrize("model", ["haar", "periodogram"])
def test_tracks_too_short_for_a_model_are_listed_and_spoil_no_other(model):
    long, short = np.arange(100.0), np.arange(8.0)
    events = filmed(a=(long, long / 10), b=(long, long**2 / 500), c=(short, short / 10))
    found = compare(events, models=[model])
    assert found.excluded[["track", "of"]].to_numpy().tolist() == [["c", model]]
    assert "too short" in found.maps[model].regions.loc["c", "reason"]
    assert found.distances[model].loc["a", "b"] > 0


def test_ones_own_model_is_averaged_and_compared_by_ones_own_distance(growing):
    model = Model(
        "gain",
        lambda found: found.events.set_index("track")["rate"],
        lambda first, second: 10 * abs(first - second).sum(),
    )
    assert mapped(growing(a=[1, 2], b=[4, 6]), model).distances.loc["a", "b"] == pytest.approx(35)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Model("m", lambda found: found.events["rate"]), "which is no track"),
        (Model("m", lambda found: found.events.set_index("track")["kind"]), "finite numbers"),
        (Model("m", lambda found: found.events.set_index("track")["rate"], "near"), "near"),
    ],
)
def test_a_faulty_model_is_refused(growing, model, message):
    with pytest.raises(InputError, match=message):
        mapped(growing(a=[1], b=[2]), model)


@pytest.mark.parametrize(("paired", "peer"), [(False, stats.ttest_ind), (True, stats.ttest_rel)])
def test_in_one_dimension_chance_is_students_margin(growing, paired, peer):
    a, b = [1.0, 1.4, 1.1, 1.7], [2.1, 2.4, 2.0, 2.7]
    row = mapped(growing(a=a, b=b), "growth_rate", paired=paired).separations.iloc[0]
    low, high = peer(b, a).confidence_interval()
    assert row["chance"] == pytest.approx((high - low) / 2, rel=0.15)
    assert row["apart"]


def test_an_ellipse_on_a_line_is_students_interval_about_the_centre_of_the_map(growing):
    rates = [2.0, 2.4, 2.1, 2.9]
    found = mapped(growing(a=rates, b=[4, 4], c=[5, 5], d=[7, 7]), "growth_rate")
    margin = stats.t.ppf(0.975, 3) * stats.sem(rates)
    # A quarter of any shift moves the centre with it.
    assert found.regions.loc["a", "major"] == pytest.approx(0.75 * margin, rel=0.15)
    assert found.regions.loc["a", "minor"] == pytest.approx(0, abs=1e-6)


def test_an_ellipse_lies_along_the_way_that_replicates_differ(growing):
    found = mapped(growing(a=[2.0, 2.4, 2.1, 2.9], b=[4, 4], c=[7, 7]), "growth_rate")
    dx, dy = found.coordinates.loc["c"] - found.coordinates.loc["a"]
    turn = np.radians(found.regions.loc["a", "angle"]) - np.arctan2(dy, dx)
    assert np.sin(turn) == pytest.approx(0, abs=1e-3)


def test_chance_rests_on_replicates_however_many_tracks_repeat_them(traced):
    rates = {"a": [1.0, 1.4, 1.1, 1.7], "b": [2.1, 2.4, 2.0, 2.7]}
    once = [(name, day, [(rate, 60)]) for name in rates for day, rate in enumerate(rates[name])]
    few, many = (mapped(traced(once * times), "growth_rate").chance for times in (1, 5))
    assert many.loc["a", "b"] == pytest.approx(few.loc["a", "b"])


def test_each_replicate_has_its_own_map_and_all_are_repeatable(growing):
    events = growing(a=[1, 2], b=[4, 7])
    found = compare(events, models=["growth_rate"])
    own = found.replicate_maps["growth_rate"]
    assert [each.distances.loc["a", "b"] for each in own.values()] == pytest.approx([3, 5])
    assert own["0"].separations["apart"].isna().all()
    assert found.maps["growth_rate"].regions.equals(mapped(events, "growth_rate").regions)
