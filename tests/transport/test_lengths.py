from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import biotempo as bt
from biotempo.transport import fit_run_lengths, run_statistics
from biotempo.transport.exponentials import Cells, likelihood_ratios

PUBLISHED_MEANS = [0.078, 0.852]


def only_fit(parsed, **options):
    [fit] = fit_run_lengths(parsed, **options).fits.to_dict("records")
    return fit


def test_the_mean_is_right_when_a_third_of_the_runs_are_cut(true_segments, film):
    rng = np.random.default_rng(0)
    parsed = bt.parse_tracks(film(true_segments(rng, 2500, 2.7, [0.6]), rng), polarity=1)
    runs = parsed.runs.query("kind == 'plus'")
    assert runs["cut_end"].mean() > 0.3
    assert runs["length"].mean() < 0.45
    fit = fit_run_lengths(parsed).fits.iloc[0]
    assert fit["mean"] == pytest.approx(0.6, rel=0.05)
    # The plain mean lacks the runs that were too short to find, which adds up to their limit.
    assert 0.6 < run_statistics(parsed).conditions["value"][0] < 0.6 + fit["min_length"]


def test_the_published_mixture_is_found_in_a_thousand_runs(true_segments, film):
    rng = np.random.default_rng(0)
    segments = true_segments(rng, 83, 20, PUBLISHED_MEANS)
    assert (segments["velocity"] > 0).sum() == pytest.approx(1000, rel=0.05)
    fit = fit_run_lengths(bt.parse_tracks(film(segments, rng), polarity=1)).fits.iloc[0]
    assert fit["exponentials"] == 2
    for name, truth in {"short_mean": 0.078, "long_mean": 0.852, "short_share": 0.5}.items():
        assert fit[name] == pytest.approx(truth, rel=0.25)
        assert truth / 2 < fit[f"{name}_low"] < fit[name] < fit[f"{name}_high"] < 2 * truth
    assert fit["reduced_chi2_two"] < 2 < 5 < fit["reduced_chi2_one"]


def test_one_exponential_is_seldom_called_two(true_segments, perfect_parse):
    segments = true_segments(np.random.default_rng(0), 160, 40, [0.6], speeds=(0.3, 0.9))
    # With four tracks a data set, no time goes on the mixture's intervals.
    fits = fit_run_lengths(perfect_parse(segments.assign(condition=segments["track"] // 4))).fits
    assert len(fits) == 40
    assert (fits["exponentials"] == 2).sum() <= stats.binom.ppf(0.95, 40, 0.05)
    assert ((fits["mean_low"] < 0.6) & (fits["mean_high"] > 0.6)).mean() >= 0.9
    assert fits["reduced_chi2_one"].mean() == pytest.approx(1, abs=0.15)


def test_the_fit_is_the_maximum_of_the_truncated_likelihood(true_segments, perfect_parse):
    parsed = perfect_parse(true_segments(np.random.default_rng(1), 30, 20, PUBLISHED_MEANS))
    lengths = parsed.runs.query("kind == 'plus' and length > 0.06")["length"].to_numpy()

    def cost(parameters):
        short, long, share = parameters
        kinds, shares = stats.expon(scale=[short, long]), [share, 1 - share]
        return -np.log(kinds.pdf(lengths[:, None]) @ shares / (kinds.sf(0.06) @ shares)).sum()

    best = optimize.minimize(cost, [*PUBLISHED_MEANS, 0.5], method="Nelder-Mead")
    fit = only_fit(parsed, min_length="60nm", censor=False)
    assert [fit["short_mean"], fit["long_mean"], fit["short_share"]] == pytest.approx(best.x, 0.01)
    assert fit["mean"] == pytest.approx(lengths.mean() - 0.06)
    single = stats.expon(0.06, fit["mean"]).logpdf(lengths).sum()
    assert fit["likelihood_ratio"] == pytest.approx(2 * (-best.fun - single), rel=0.01)


def test_lengths_less_spread_than_an_exponential_gain_nothing_from_a_second():
    lengths, cells = np.linspace(0.5, 1.5, 200), Cells.up_to(15)
    counts = cells.count(lengths, np.ones(200, dtype=bool), np.zeros(200, dtype=int))
    assert counts @ cells.lengths == pytest.approx(200)
    assert likelihood_ratios(cells, counts) == pytest.approx(0, abs=0.01)


def test_runs_begun_before_the_track_do_not_tilt_the_mixture(true_segments, perfect_parse):
    parsed = perfect_parse(true_segments(np.random.default_rng(0), 2500, 4, PUBLISHED_MEANS))
    fit = only_fit(parsed, min_length=0)
    assert fit["cut_start"] > 1000
    assert fit["short_share"] == pytest.approx(0.5, abs=0.03)
    assert fit["long_mean"] == pytest.approx(0.852, rel=0.07)


def test_directions_are_fitted_apart_only_with_a_polarity(by_hand, perfect_parse):
    def directions(polarity, **options):
        return list(fit_run_lengths(perfect_parse(by_hand, polarity), **options).fits["direction"])

    assert directions(1) == ["plus", "minus"]
    assert directions(np.nan) == ["unoriented"]
    assert directions(np.nan, pool=False) == ["forward", "backward"]


def test_too_few_runs_give_a_reason(by_hand, true_segments, perfect_parse):
    fit = only_fit(perfect_parse(by_hand, np.nan))
    assert np.isnan(fit["mean"])
    assert fit["reason"] == "a mean needs 5 complete runs, not 2"
    fit = only_fit(perfect_parse(true_segments(np.random.default_rng(0), 2, 20, [0.6])))
    assert np.isnan(fit["exponentials"])
    assert fit["mean_low"] < 0.6 < fit["mean_high"]


def test_a_fit_repeats_whatever_else_is_in_the_batch(true_segments, perfect_parse):
    segments = true_segments(np.random.default_rng(0), 20, 20, PUBLISHED_MEANS)
    parsed = perfect_parse(segments.assign(condition=np.where(segments["track"] < 10, "a", "b")))
    alone = replace(parsed, runs=parsed.runs.query("condition == 'b'"))
    together, apart = (fit_run_lengths(each).fits.iloc[1] for each in (parsed, alone))
    pd.testing.assert_series_equal(together, apart)


def test_a_tether_raises_the_detection_limit(true_segments, perfect_parse):
    parsed = perfect_parse(true_segments(np.random.default_rng(0), 4, 5, [0.6]))
    noise = parsed.noise.assign(tether_sd=0.02, tether_time=0.01)
    # Six standard deviations of the difference between two independent errors.
    expected = 6 * np.sqrt(2 * (0.005**2 + 0.02**2))
    assert only_fit(replace(parsed, noise=noise))["min_length"] == pytest.approx(expected)


def test_p_allows_for_testing_both_directions(true_segments, perfect_parse):
    segments = true_segments(np.random.default_rng(0), 8, 30, PUBLISHED_MEANS)
    fits = fit_run_lengths(perfect_parse(segments, [1, -1] * 4)).fits
    assert fits["p_adjusted"].min() == pytest.approx(2 * fits["p_value"].min())


def test_a_sparse_track_does_not_raise_the_detection_limit(true_segments, perfect_parse):
    parsed = perfect_parse(true_segments(np.random.default_rng(0), 20, 5, [0.6]))

    def limit_beside(tracks):
        noise = pd.concat([parsed.noise, parsed.noise.assign(frame_interval=1.0, tracks=tracks)])
        return only_fit(replace(parsed, noise=noise.reset_index(drop=True)))["min_length"]

    # Three frames at 0.5 um/s.
    assert limit_beside(tracks=1) == pytest.approx(0.05)
    assert limit_beside(tracks=10) == pytest.approx(1.5)


def test_runs_bunched_at_the_limit_are_no_second_exponential(true_segments, perfect_parse):
    parsed = perfect_parse(true_segments(np.random.default_rng(0), 40, 20, [0.6]))
    runs = parsed.runs.copy()
    runs.loc[runs.query("kind == 'plus' and not censored").index[::10], "length"] = 0.062
    fit = only_fit(replace(parsed, runs=runs), min_length="60nm")
    assert fit["likelihood_ratio"] > 20
    assert fit["exponentials"] == 1
