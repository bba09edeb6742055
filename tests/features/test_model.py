from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import biotempo as bt
from biotempo.features import replicate_noise
from biotempo.features.regression import regress
from biotempo.features.tails import Normaliser, adjusted, weighted_chi_square_p
from biotempo.simulate.courses import as_course


def test_without_learning_the_model_is_limmas():
    stored = pd.read_csv(Path(__file__).with_name("limma_values.csv"))
    values = stored.iloc[:, :12].to_numpy()
    course = as_course(values.reshape(-1, 4, 3), np.array([0.0, 2, 4, 8]))
    course = replace(course, samples=course.samples.assign(subject=course.samples["replicate"]))
    table = bt.find_changes(course, method="moderated").table
    reach = np.where(table["change"] > 0, table["change_high"], table["change_low"])
    np.testing.assert_allclose(table["change"], stored["change"], rtol=1e-5)
    np.testing.assert_allclose(abs(reach - table["change"]), stored["reach"], rtol=1e-5)
    # For a feature with gaps, limma's F borrows the correlations of the complete design.
    whole = ~np.isnan(values).any(axis=1)
    np.testing.assert_allclose(table["p_value"][whole], stored["p_value"][whole], rtol=1e-4)


def test_weighted_regression_matches_one_fit_for_each_feature():
    rng = np.random.default_rng(0)
    design = np.linalg.qr(rng.normal(size=(9, 4)))[0]
    values, weights = rng.normal(size=(9, 30)), rng.uniform(0.2, 3, (9, 30))
    weights[2, ::3] = 0
    fitted = regress(values, weights, design, tested=2)
    for feature, (own, roots) in enumerate(zip(values.T, np.sqrt(weights.T), strict=True)):
        scaled, unwhiten = design * roots[:, None], fitted.unwhiten[..., feature]
        expected = np.linalg.lstsq(scaled, own * roots, rcond=None)[0]
        np.testing.assert_allclose(fitted.coefficients[:, feature], expected, atol=1e-7)
        covariance = np.linalg.inv(scaled.T @ scaled)[2:, 2:]
        np.testing.assert_allclose(unwhiten @ unwhiten.T, covariance, atol=1e-7)


def test_normalised_effects_keep_their_p_values():
    rank, freedom = np.array([1, 3, 3, 2] * 25), np.array([2.5, 9.5, 40.5, 4.5] * 25)
    t = np.geomspace(0.01, 60, 100) * (np.arange(3)[:, None] < rank)
    squares = (Normaliser(rank, freedom)(t) ** 2).sum(axis=0)
    exact = stats.f.sf((t**2).sum(axis=0) / rank, rank, freedom)
    np.testing.assert_allclose(stats.chi2.sf(squares, rank), exact, rtol=0.01)


def test_the_saddlepoint_matches_an_exact_tail():
    # Two pairs of squared normals are two exponentials, with means 2 and 0.6.
    scores = np.geomspace(0.1, 200, 30)
    exact = (2 * np.exp(-scores / 2) - 0.6 * np.exp(-scores / 0.6)) / 1.4
    found = weighted_chi_square_p(np.array([1, 1, 0.3, 0.3]), scores)
    np.testing.assert_allclose(found, exact, rtol=0.08)


def test_adjustment_is_benjamini_and_hochbergs():
    p_values = np.random.default_rng(0).random(50) ** 3
    np.testing.assert_allclose(adjusted(p_values), stats.false_discovery_control(p_values))


def test_moderated_variances_are_nearer_the_truth_and_find_their_prior():
    rng = np.random.default_rng(0)
    true = 0.1 * 8 / rng.chisquare(8, 3000)
    values = rng.normal(size=(3000, 4, 2)) * np.sqrt(true)[:, None, None] + np.arange(4)[:, None]
    values += rng.uniform(0, 10, (3000, 1, 1))
    course = as_course(values, np.arange(4.0))
    noise = replicate_noise(course)
    assert noise.freedom == pytest.approx(np.full(3000, 4 + 8), rel=0.15)
    assert np.std(np.log(noise.variance / true)) < 0.6 * np.std(
        np.log(course.by_time.variance / true)
    )
    assert replicate_noise(as_course(values[:, :, :1], np.arange(4.0))) is None


@pytest.mark.parametrize("features", [1, 4, 30])
def test_a_small_panel_has_honest_p_values(features):
    rng = np.random.default_rng(features)
    runs = (bt.simulate.changing_features(features, share=0, rng=rng) for _ in range(120))
    lowest = [bt.find_changes(run.course).table["p_adjusted"].min() for run in runs]
    assert np.mean(np.array(lowest) <= 0.05) < 0.1


def test_a_hidden_factor_is_removed_and_not_called():
    rng = np.random.default_rng(0)
    simulated = bt.simulate.changing_features(3000, measured="logs", effect=0.8, rng=rng)
    hidden = np.outer(rng.normal(0, 0.5, 3000), rng.normal(size=18))
    course = replace(simulated.course, values=simulated.course.values + hidden)
    learnt, plain = (
        simulated.truth.loc[
            bt.find_changes(course, method=method).significant["feature"], "is_real"
        ]
        for method in ("learnt", "moderated")
    )
    assert learnt.mean() > 0.93
    assert learnt.sum() > 1.5 * plain.sum()


def test_neither_the_order_of_features_nor_their_unit_matters():
    course = bt.simulate.changing_features(400, measured="logs", rng=0).course
    first = bt.find_changes(course).table["p_value"]
    second = bt.find_changes(replace(course, values=course.values[::-1] * 1e-9)).table["p_value"]
    np.testing.assert_allclose(first, second[::-1], rtol=1e-6)


def test_sizes_are_those_of_the_means_when_cultures_respond_unequally():
    rng = np.random.default_rng(0)
    response = rng.normal(0, 1, (2000, 1, 1)) * np.linspace(0, 1, 6)[:, None] * [0.6, 1, 1.4]
    course = as_course(response + rng.normal(0, 0.1, response.shape), np.arange(6.0))
    table, means = bt.find_changes(course).table, course.by_time.means
    expected = means[np.arange(2000), table["change_time"].astype(int)] - means[:, 0]
    np.testing.assert_allclose(table["change"], expected)


def test_a_small_panel_of_correlated_features_keeps_its_error_rate():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(150):
        angles = rng.uniform(0, 2 * np.pi, 40)
        shared = np.tensordot(np.c_[np.cos(angles), np.sin(angles)], rng.normal(size=(2, 12, 1)), 1)
        values = (shared + rng.normal(0, 0.4, shared.shape)) * rng.lognormal(0, 0.3, (40, 1, 1))
        alarms += not bt.find_changes(as_course(values, np.arange(12.0))).significant.empty
    assert alarms <= stats.binom.ppf(0.95, 150, 0.05)
