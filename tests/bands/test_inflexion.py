from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import stdtrit

from biotempo.bands import estimate_bands, guide_density
from biotempo.bands.inflexion import geometry
from biotempo.bands.inflexion._kernels import direct_quantiles, plausible_rows
from biotempo.bands.inflexion.solvers import integrate, latin_hypercube
from biotempo.core.errors import InputError

LEVELS = np.array([0.025, 0.25, 0.5, 0.75, 0.975])
TIMES = np.array([0.0, 1, 3, 4])


def inflexions(times, paths):
    signs = np.sign(np.diff(np.diff(paths) / np.diff(times)))
    return np.count_nonzero(np.diff(signs), axis=-1)


def thirds(times):
    knots = np.interp(np.arange(3 * len(times) - 2) / 3, np.arange(len(times)), times)
    return knots, np.arange(len(knots)) % 3 > 0


def naive_envelope(times, values):
    knots, is_guide = thirds(times)
    lines = [
        [
            np.polyval(np.polyfit(times[chord : chord + 2], values[chord : chord + 2], 1), time)
            for chord in range(max(guide // 2 - 1, 0), min(guide // 2 + 2, len(times) - 1))
        ]
        for guide, time in enumerate(knots[is_guide])
    ]
    return np.array([(min(own), max(own)) for own in lines])


def naive_paths(times, values, tries):
    """Uniform guide points in the envelope, and whether each path is plausible."""
    knots, is_guide = thirds(times)
    paths = np.tile(np.interp(knots, times, values), (tries, 1))
    low, high = naive_envelope(times, values).T
    paths[:, is_guide] = np.random.default_rng(0).uniform(low, high, (tries, len(low)))
    return paths[:, is_guide], inflexions(knots, paths) <= inflexions(times, values)


@pytest.mark.parametrize("values", [(0, 2, 1, 2.5), (0, 2, 3.5, 3), (0, 2, 0, 3, 1)])
def test_the_direct_solver_agrees_with_naive_rejection(values, course_of):
    times, values = np.append(TIMES, 6)[: len(values)], np.array(values, float)
    knots, is_guide = thirds(times)
    guides, plausible = naive_paths(times, values, 400_000)
    widths = np.diff(naive_envelope(times, values))

    bands = estimate_bands(course_of(times, [values]), method="inflexion")

    misses = (
        bands.quantiles(knots[is_guide], LEVELS)[0] - np.quantile(guides[plausible], LEVELS, 0).T
    )
    assert abs(misses / widths).max() < 1 / np.sqrt(plausible.sum())
    bends, sizes = geometry.signed_bends(times, values[None])
    _, log_share = integrate(bends, geometry.guide_bounds(bends), LEVELS[None], 128)
    assert np.exp(log_share[0]) == pytest.approx(plausible.mean(), rel=3 / np.sqrt(plausible.sum()))
    heights = (guides - geometry.chords(values)) / geometry.guide_units(times) / sizes
    assert np.array_equal(plausible_rows(heights, bends[0]), np.flatnonzero(plausible))


@pytest.mark.parametrize("error", [0, 0.1])
def test_direct_and_monte_carlo_quantiles_agree(error, course_of):
    course = course_of(TIMES, [[0, 2, 1, 2.5]], errors=[[error] * 4])
    direct, sampled = (
        estimate_bands(course, method="inflexion", solver=solver).quantiles(
            thirds(TIMES)[0], LEVELS
        )
        for solver in ("direct", "monte_carlo")
    )
    assert_allclose(sampled, direct, atol=0.08)


def test_a_single_bend_gives_the_median_worked_by_hand(course_of):
    # In solvers' units, p <= 2 q, q <= 2 p and q + p' <= 2, for p, q' <= 4 and q, p' <= 2. So q
    # has a density proportional to q (2 - q)^2, which is twice a Beta(2, 3), of median 0.38573.
    bands = estimate_bands(course_of([0, 1, 2], [[1, 0, 1]]), method="inflexion")
    assert bands.quantiles([2 / 3], 0.5).item() == pytest.approx(1 / 3 - 2 * 0.38573 / 3, abs=2e-4)


def test_the_envelope_is_the_union_over_the_confidence_limits(course_of):
    means, errors = np.array([0, 2, 1, 2.5]), np.array([0.1, 0.3, 0.05, 0.2])
    knots, is_guide = thirds(TIMES)
    corners = [means + 2.575829 * errors * signs for signs in product([-1, 1], repeat=4)]
    each = np.array([naive_envelope(TIMES, corner) for corner in corners])
    bands = estimate_bands(course_of(TIMES, [means], errors=[errors]), method="inflexion")
    expected = np.column_stack([each[..., 0].min(axis=0), each[..., 1].max(axis=0)])
    assert_allclose(bands.envelope(knots[is_guide])[0], expected, atol=1e-5)


def test_at_a_measured_time_the_band_is_students_interval(course_of):
    values = [[[0, 1, 2], [5, 5, 5], [1, np.nan, np.nan], [2, 4, np.nan]]]
    bands = estimate_bands(course_of(TIMES, values), method="inflexion")
    pooled_sd = np.sqrt((2 + 0 + 2) / 5)
    margins = [stdtrit(2, 0.975) / 3**0.5, 0, stdtrit(5, 0.975) * pooled_sd, stdtrit(1, 0.975)]
    assert_allclose(bands.quantiles(TIMES, 0.975).ravel(), np.add([1, 5, 1, 3], margins), 1e-6)


def test_each_cycle_visits_every_stratum_of_every_point_once():
    cycles = latin_hypercube(5, 0).reshape(20, 10, 5)
    assert (np.sort(cycles, axis=1) == np.arange(10)[:, None]).all()
    assert len(np.unique(cycles.reshape(200, 5), axis=0)) > 190


def test_collinear_points_give_the_line_through_them(course_of):
    values = [[0.1, 0.2, 0.3, 0.4, 0.5], [3, 3, 3, 3, 3], [0, 2, 3, 4, 4], [0, 2, 3 + 1e-9, 4, 4]]
    bands = estimate_bands(course_of(range(5), values), method="inflexion")
    expected = np.array([[0.25, 0.35], [3, 3], [2.5, 3.5], [2.5, 3.5]])[..., None]
    assert_allclose(bands.quantiles([1.5, 2.5], LEVELS) - expected, 0, atol=1e-5)


def test_awkward_series_have_ordered_bands_within_the_envelope(course_of):
    rng, times = np.random.default_rng(0), np.linspace(0, 11, 50)
    ties = rng.integers(0, 3, (40, 12))
    convex = (rng.normal(size=(40, 12)) ** 8).cumsum(axis=1).cumsum(axis=1)
    bands = estimate_bands(course_of(range(12), np.vstack([ties, convex])), method="inflexion")
    low, high = np.split(bands.envelope(times), 2, axis=2)
    assert (np.diff(np.dstack([low, bands.quantiles(times, LEVELS), high])) >= -1e-9).all()


def test_cells_that_hold_no_plausible_path_are_refined():
    bends, _ = geometry.signed_bends(np.arange(5.0), np.array([[0, 2, 3, 4, 4.0]]))
    job = bends, geometry.guide_bounds(bends), LEVELS[None], 8
    assert np.isnan(direct_quantiles(*job)[0]).any()
    assert np.isfinite(integrate(*job)[0]).all()


def test_a_feature_with_gaps_is_solved_on_its_own_times(course_of):
    gappy = course_of(range(6), [[np.nan, 0, 2, np.nan, 1, 2.5], range(6)])
    bands = estimate_bands(gappy, method="inflexion")
    alone = estimate_bands(course_of([1, 2, 4, 5], [[0, 2, 1, 2.5]]), method="inflexion")
    assert_allclose(bands.quantiles([1, 3, 5], LEVELS)[0], alone.quantiles([1, 3, 5], LEVELS)[0])
    assert np.isnan(bands.quantiles([0.5], LEVELS)[0]).all()
    assert "1 feature(s) lack the first or last time" in bands.notes[-1]
    assert "too narrow" in bands.notes[0]


def test_a_hopeless_monte_carlo_job_is_refused(course_of):
    course = course_of(range(20), np.random.default_rng(0).normal(size=(1, 20)))
    with pytest.raises(InputError, match=r"cannot finish: for 'f0'.*solver='direct'"):
        estimate_bands(course, method="inflexion", solver="monte_carlo")


def test_both_densities_of_a_guide_point_agree(course_of):
    bands = estimate_bands(course_of([0, 1, 2], [[1, 0, 1], [1, 2, 3]]))
    table = guide_density(bands, "f0", 2)
    assert (
        abs(table["direct"] - table["monte_carlo"]) * (table["high"] - table["low"])
    ).sum() < 0.1
    with pytest.raises(InputError, match="straight line"):
        guide_density(bands, "f1")


def test_features_solved_together_are_as_if_each_were_alone(course_of):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(12, 5, 2))
    values[::2, :, 1] = np.nan
    values[::3, 2] = np.nan
    together = estimate_bands(course_of(range(5), values), method="inflexion")
    times = np.linspace(0, 4, 13)
    for own, quantiles in zip(values, together.quantiles(times, LEVELS), strict=True):
        alone = estimate_bands(course_of(range(5), own[None]), method="inflexion")
        assert_allclose(quantiles, alone.quantiles(times, LEVELS)[0], atol=1e-6)


def test_too_large_a_course_is_refused_with_remedies_that_work(course_of, monkeypatch):
    monkeypatch.setattr("biotempo.bands.inflexion.model.MOST_VALUES", 400)
    course = course_of(range(8), np.random.default_rng(0).normal(size=(60, 8, 3)))
    with pytest.raises(InputError, match=r"takes up to 50\. .*`features=`"):
        estimate_bands(course, method="inflexion")
    assert len(estimate_bands(course, method="inflexion", components=3).features) == 3
    assert len(estimate_bands(course, method="inflexion", features="f7").features) == 1
