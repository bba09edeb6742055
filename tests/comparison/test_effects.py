from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from biotempo import InputError, parse_tracks, read_tracks, simulate
from biotempo.comparison import compare
from biotempo.comparison.measures import cargo_measures
from biotempo.states.design import TrackDesign
from biotempo.transport import run_statistics
from biotempo.transport.options import MotilityOptions

SLOW, FAST = [1.0, 1.3, 1.1], [2.0, 2.9, 2.1]


def compared(events, measure="growth_rate", **options):
    return compare(events, measures=[measure], models=[], **options).tests


@pytest.mark.parametrize(("paired", "peer"), [(False, stats.ttest_ind), (True, stats.ttest_rel)])
def test_replicates_are_compared_as_scipy_compares_their_logarithms(growing, paired, peer):
    row = compared(growing(a=SLOW, b=FAST), paired=paired).iloc[0]
    expected = peer(np.log(FAST), np.log(SLOW))
    assert row["p_value"] == pytest.approx(expected.pvalue)
    assert [row["low"], row["high"]] == pytest.approx(np.exp(expected.confidence_interval()))
    assert row["effect"] == pytest.approx(stats.gmean(FAST) / stats.gmean(SLOW))
    assert (row["over"], row["df"], row["note"]) == ("replicates", expected.df, "")


def test_partners_are_matched_by_name_and_the_rest_is_noted(traced):
    a = [("a", day, [(rate, 60)]) for day, rate in zip("wxyz", [9, *SLOW], strict=True)]
    b = [("b", day, [(rate, 60)]) for day, rate in zip("xyz", FAST, strict=True)]
    row = compared(traced(a + b), paired=True).iloc[0]
    assert row["p_value"] == pytest.approx(stats.ttest_rel(np.log(FAST), np.log(SLOW)).pvalue)
    assert "no partner" in row["note"]


def test_one_replicate_each_is_tested_over_tracks_and_says_so(growing):
    found = compare(growing(replicated=False, a=SLOW, b=FAST), models=[])
    row = found.tests.iloc[0]
    # By the delta method, the error of a mean's logarithm is its relative error.
    sides = [(np.log(np.mean(rates)), stats.variation(rates, ddof=1), 3) for rates in (SLOW, FAST)]
    expected = stats.ttest_ind_from_stats(*sides[0], *sides[1], equal_var=False)
    assert row["p_value"] == pytest.approx(expected.pvalue)
    assert row["over"] == "tracks"
    assert "these preparations only" in row["note"]
    assert "that preparation only" in found.notes[0]


def test_a_lone_replicate_borrows_the_spread_of_the_other_side(growing):
    row = compared(growing(a=SLOW, b=[2.0])).iloc[0]
    assert row["p_value"] == pytest.approx(stats.ttest_ind(np.log(SLOW), np.log([2.0])).pvalue)
    assert "one replicate" in row["note"]


def test_the_mean_over_events_and_the_time_weighted_rate_are_separate_measures(traced):
    legs = [(1, 180), (-30, 10), (3, 60)]
    ranks = compare(traced([("a", 1, legs), ("b", 1, legs)]), models=[]).ranks
    values = ranks.groupby("measure")["value"].first()
    assert values[["growth_rate", "growth_rate_by_time"]].tolist() == pytest.approx([2, 1.5])


def test_counts_that_agree_by_chance_keep_their_poisson_error(traced):
    cycle = [(2, 60), (-30, 4)]
    a = [("a", day, [(2, 120), (-30, 4)]) for day in range(3)]
    b = [("b", day, cycle * 2) for day in range(3)]
    row = compared(traced(a + b), "catastrophe_frequency").iloc[0]
    # 3 against 6 catastrophes in equal times.
    assert row["effect"] == pytest.approx(0.5)
    assert row["p_value"] == pytest.approx(stats.chisquare([3, 6]).pvalue)


def test_one_event_in_a_brief_exposure_is_no_evidence(traced):
    a = [("a", 1, [(2, 60), (-30, 2), (2, 60)])]
    b = [("b", day, [(2, 60), (-30, 60)]) for day in range(3)]
    row = compared(traced(a + b), "rescue_frequency").iloc[0]
    # A count of 1 is one standard error from 0.
    assert (row["effect"], row["p_value"]) == pytest.approx((-30, 2 * stats.norm.sf(1)))


@pytest.mark.parametrize("measure", ["attenuation_time_share", "growth_time_share"])
def test_shares_of_three_like_pauses_against_none_are_no_evidence(traced, measure):
    a = [("a", day, [(2, 600)]) for day in range(3)]
    b = [("b", day, [(2, 300), (0, 60 + day), (2, 240 - day)]) for day in range(3)]
    row = compared(traced(a + b), measure).iloc[0]
    # Each side's logit has the variance 2 / 1.5 pauses. Student's test alone gives 5e-8.
    share = 61 / 1200
    error = share * (1 - share) * np.sqrt(2 * 2 / 1.5)
    assert row["p_value"] == pytest.approx(2 * stats.norm.sf(2 * share / error))


def test_shares_of_many_pauses_still_differ(traced):
    a = [("a", day, [(2, 200 + day), (0, 40)] * 10) for day in range(3)]
    b = [("b", day, [(2, 40), (0, 200 + day)] * 10) for day in range(3)]
    assert compared(traced(a + b), "attenuation_time_share")["p_value"].item() < 1e-4


def test_the_length_of_events_keeps_the_error_of_their_number(traced):
    a = [("a", day, [(2, 60), (-30, 4)]) for day in range(3)]
    b = [("b", day, [(2, 240 + day), (-30, 4)]) for day in range(3)]
    row = compared(traced(a + b), "growth_length").iloc[0]
    assert row["p_value"] == pytest.approx(
        2 * stats.norm.sf(np.log(row["effect"]) / np.sqrt(1 / 3 + 1 / 3))
    )


def test_a_replicate_counts_once_however_many_tracks_it_has(traced):
    a = [("a", day, [(rate, 60)]) for day, rate in enumerate(SLOW)]
    b = [("b", day, [(rate, 60)]) for day, rate in enumerate(FAST) for _ in range(1 + 4 * day)]
    row = compared(traced(a + b)).iloc[0]
    assert row["p_value"] == pytest.approx(stats.ttest_ind(np.log(FAST), np.log(SLOW)).pvalue)


def test_a_control_is_the_reference_and_holm_covers_the_pairs_of_each_measure(growing):
    events = growing(a=FAST, b=[1.1, 1.0, 1.4], control=SLOW)
    found = compare(events, control="control", measures=["growth_rate", "dynamicity"], models=[])
    tests = found.tests
    assert tests[["a", "b"]].to_numpy().tolist() == [["control", "a"], ["control", "b"]] * 2
    least = tests[["p_adjusted", "p_adjusted_all"]].min() / tests["p_value"].min()
    assert least.tolist() == pytest.approx([2, 4])
    assert found.ranks["condition"][:3].tolist() == ["control", "b", "a"]
    first = found.per_replicate.query("measure == 'growth_rate' and replicate == '1'")
    assert first["rank"].tolist() == [3, 1, 2]


def test_a_condition_without_events_gets_a_reason_and_the_rest_is_reported(growing):
    found = compare(growing(a=SLOW, b=FAST, still=[0.1, 0.2, 0.1]))
    tests = found.tests.query("measure == 'growth_rate'")
    assert tests["p_value"].notna().tolist() == [True, False, False]
    assert tests["note"].tolist()[1:] == ["still: no growth event long enough to time"] * 2
    assert (found.tests["note"][found.tests["p_value"].isna()] != "").all()
    rates = found.maps["growth_rate"]
    assert rates.coordinates["x"].isna().tolist() == [False, False, True]
    assert rates.excluded.to_numpy().tolist() == [["still", "no growth event long enough to time"]]


def test_values_that_differ_only_by_rounding_are_not_tested(growing):
    row = compared(growing(a=[1.1] * 3, b=[2.3] * 3)).iloc[0]
    assert np.isnan(row["p_value"])
    assert row["note"] == "the values do not vary"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"control": "wild"}, "one of 'a', 'b'"),
        ({"paired": True}, "names the conditions share"),
        ({"measures": ["speed"]}, "Use any of growth_rate"),
        ({"models": ["fourier"]}, "periodogram"),
        ({"bins": 0}, "bins="),
    ],
)
def test_bad_options_are_refused_with_the_choices(growing, options, message):
    with pytest.raises(InputError, match=message):
        compare(growing(a=[1], b=[2]), **options)


def test_one_condition_is_refused(growing):
    with pytest.raises(InputError, match="design="):
        compare(growing(a=SLOW))


@pytest.fixture(scope="module")
def parsed():
    return parse_tracks(simulate.cargo_experiment(count=6, replicate_spread=0, rng=0).tracks)


def test_cargo_at_half_the_speed_is_found_to_be(parsed):
    found = compare(parsed)
    row = found.tests.set_index("measure").loc["run_speed"]
    assert row["low"] < 0.5 < row["high"] < 0.7
    pooled = run_statistics(parsed).conditions.query("state == 'run' and measure == 'speed'")
    assert found.maps["run_speed"].profiles["run_speed"].tolist() == pytest.approx(pooled["value"])
    assert [each.stress for each in found.maps.values()] == pytest.approx([0] * 4)


@pytest.mark.parametrize("censor", [True, False])
def test_cargo_is_compared_by_its_run_statistics(parsed, censor):
    found = compare(parsed, measures=["run_length"], models=[], censor=censor)
    own = run_statistics(parsed, censor=censor).tracks.query("state == 'run'")["length"]
    assert found.per_track["value"].tolist() == pytest.approx(own.dropna())
    assert found.settings.censor is censor


def test_a_cargos_share_of_time_knows_its_number_of_runs_and_pauses(parsed):
    measures = cargo_measures(parsed, TrackDesign(parsed.tracks.labels), MotilityOptions())
    runs, spells = (terms.sum() for terms in measures["run_time_share"].spells)
    assert (runs, spells) == ((parsed.runs["kind"] != "pause").sum(), len(parsed.runs))


def test_mirrored_cargo_has_the_same_shape(parsed):
    table = parsed.tracks.table
    mirrored = table.assign(**{axis: -table[axis] for axis in parsed.tracks.axes})
    for each in (parsed, parse_tracks(replace(parsed.tracks, table=mirrored))):
        # The first coefficient is four times the mean distance in the net direction.
        profiles = compare(each, models=["haar"]).maps["haar"].profiles
        assert profiles.loc["control", "coefficient 1"] > 2


@pytest.mark.parametrize(("coefficient", "tested"), [(0.006, False), (0.05, True)])
def test_diffusion_is_tested_unless_it_lies_on_the_line_with_pauses(coefficient, tested):
    table = simulate.diffusion(30, coefficient=coefficient, points=300, rng=0).tracks.table
    table = table.assign(condition=np.where(table["track"].cat.codes % 2, "a", "b"))
    parsed = parse_tracks(read_tracks(table, length_unit="um", time_unit="s"))
    found = compare(parsed, models=[])
    assert "msd" in found.measures
    assert ("diffusion_coefficient" in found.measures) == tested
    assert any("pause_diffusion" in note for note in found.notes) != tested
