import numpy as np
import pandas as pd
import pytest

from biotempo.core.errors import InputError
from biotempo.io.courses import read_time_course


def frame(values):
    features, samples = np.shape(values)
    return pd.DataFrame(
        values, [f"g{n}" for n in range(features)], [f"{n}h" for n in range(samples)]
    )


def levels():
    rng = np.random.default_rng(0)
    return np.exp(rng.normal(3, 2, (500, 1)) + rng.normal(0, 0.3, (500, 6)))


@pytest.mark.parametrize(
    ("change", "transform"),
    [
        (np.rint, "counts"),
        (lambda x: x, "log2"),
        (lambda x: x / x.sum(axis=0), "log2"),
        (lambda x: x - 1, "log2"),
        (np.log2, "none"),
        (lambda x: np.log2(1 + np.floor(x / 100)), "none"),
        (lambda x: np.log2(x / x[:, :1]), "none"),
        (lambda x: x - x.mean(axis=1, keepdims=True), "none"),
    ],
)
def test_the_automatic_transform_suits_the_kind_of_values(change, transform):
    course = read_time_course(frame(change(levels())))
    assert course.transform == transform
    assert np.isfinite(course.values.to_numpy()).all()


def test_one_induced_gene_does_not_make_a_small_panel_be_logged_twice():
    log_fold_changes = np.full((5, 6), 0.2) + np.arange(6) / 50
    log_fold_changes[0, 3] = 8
    assert read_time_course(frame(log_fold_changes)).transform == "none"
    assert read_time_course(frame(2**log_fold_changes)).transform == "log2"


def test_library_size_is_removed_despite_one_induced_gene():
    counts = np.arange(10.0, 50)[:, None] * [1, 2, 4]
    counts[0, 2] = 100_000
    counts[1] = [0, 1, 0]
    counts[2] = 0
    table = frame(counts).rename(index={"g3": "__no_feature"})
    course = read_time_course(table)
    np.testing.assert_allclose(course.unlogged.loc["g10"], 40)
    np.testing.assert_allclose(course.values.loc["g10"], np.log2(41))
    assert set(course.excluded["feature"]) == {"g1", "g2", "__no_feature"}


def test_sparse_counts_are_scaled_by_their_totals():
    course = read_time_course(frame([[10, 0, 40], [0, 20, 0], [10, 20, 40]]), transform="counts")
    assert course.unlogged.loc["g2"].tolist() == [20, 20, 20]


def test_flat_features_are_listed_and_none_keeps_the_constant_ones():
    table = frame([[1.5, 2, 3], [2, 2, np.nan], [np.nan] * 3])
    excluded = read_time_course(table).excluded
    assert excluded.to_numpy().tolist() == [["g2", "no values"], ["g1", "constant"]]
    assert read_time_course(table, transform="none").values.index.tolist() == ["g0", "g1"]


def test_standard_errors_are_matched_by_name_and_follow_the_log():
    table = frame([[10.0, 20, 40], [1, 2, 3]])
    course = read_time_course(table, standard_errors=table.iloc[::-1, ::-1] / 100, transform="log2")
    np.testing.assert_allclose(course.standard_errors, np.log2(1.01), rtol=0.01)


@pytest.mark.parametrize(
    ("values", "transform", "message"),
    [
        ([[1, -2, -3]], "log2", "logs already"),
        ([[1, -2, 3]], "counts", "not counts"),
        ([[1, 0, 3]], "counts", "no counts in '1h'"),
        ([[1, 1, 1]], "auto", "no usable feature"),
        ([[1, 2, 3]], "sqrt", "transform=` must be"),
    ],
)
def test_an_impossible_transform_is_refused(values, transform, message):
    with pytest.raises(InputError, match=message):
        read_time_course(frame(values), transform=transform)


def reads(depths=(1, 1, 1, 3, 3, 3)):
    rng = np.random.default_rng(1)
    return rng.poisson(rng.lognormal(4, 2.5, (3000, 1)) * rng.gamma(30, 1 / 30, (3000, 6)) * depths)


def late_shift(course):
    values = course.values
    return (values.iloc[:, 3:].mean(axis=1) - values.iloc[:, :3].mean(axis=1)).median()


@pytest.mark.parametrize("cell", [0.5, -1, 0, 1e9, np.nan])
@pytest.mark.parametrize("values", [reads(), levels() * 1e6, np.log2(levels())])
def test_one_cell_cannot_change_the_transform(values, cell):
    changed = values.astype(float)
    changed[7, 2] = cell
    before, after = (read_time_course(frame(each)) for each in (values, changed))
    assert after.transform == before.transform
    assert (after.scale_factors is None) == (before.scale_factors is None)


def test_estimated_counts_are_scaled_and_filtered_as_counts_are():
    course = read_time_course(frame(reads() * np.random.default_rng(2).uniform(0.9, 1, (3000, 6))))
    assert (course.transform, course.log_offset) == ("counts", 1)
    assert abs(late_shift(course)) < 0.05
    assert "barely detected" in set(course.excluded["reason"])
    assert not course.values.isna().any(axis=None)


@pytest.mark.parametrize("normalise", [lambda x: x / x.sum(axis=0) * 1e6, lambda x: x / 23.7])
def test_normalised_values_keep_every_feature(normalise):
    course = read_time_course(frame(normalise(reads())))
    assert course.transform == "log2"
    assert set(course.excluded["reason"]) <= {"constant"}
    assert f"log2(value + {course.log_offset:g})" in course.transform_sentence


def test_intensities_are_scaled_for_loading_and_their_zeros_are_missing():
    is_seen = np.random.default_rng(3).random((500, 6)) > 0.2
    table = frame(np.rint(levels() * 1e6 * [1, 1, 1, 2, 2, 2]) * is_seen)
    scaled, logged = (read_time_course(table, transform=each) for each in ("auto", "log2"))
    assert late_shift(scaled) == pytest.approx(0, abs=0.06)
    assert late_shift(logged) == pytest.approx(1, abs=0.06)
    assert scaled.values.isna().equals(table.loc[scaled.values.index] == 0)
