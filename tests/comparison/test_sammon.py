import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.spatial.distance import pdist, squareform

from biotempo import InputError
from biotempo.comparison import measure_distances, sammon
from biotempo.comparison.maps import _kernels, search


def random_points(count, dimensions, seed=0):
    return np.random.default_rng(seed).normal(size=(count, dimensions))


def naive_stress(given, points):
    apart = given > 0
    return ((given - pdist(points))[apart] ** 2 / given[apart]).sum() / given.sum()


def test_the_kernel_agrees_with_the_definition_and_its_numerical_gradient():
    given, positions = pdist(random_points(7, 4)), random_points(3, 7, seed=1)
    gradient = np.empty((3, 7))
    stress = _kernels.stress_and_gradient(
        squareform(given), np.ones(7), positions, gradient, np.empty(7)
    )

    def naive(flat):
        return naive_stress(given, flat.reshape(3, 7).T) * given.sum()

    assert stress == pytest.approx(naive(positions))
    assert 2 * gradient.ravel() == pytest.approx(approx_fprime(positions.ravel(), naive), abs=1e-5)


@pytest.mark.parametrize(("count", "dimensions"), [(2, 3), (9, 1), (9, 2), (12, 5), (450, 2)])
def test_distances_that_fit_are_kept(count, dimensions):
    given = pdist(random_points(count, dimensions))
    found = sammon(squareform(given), dimensions=dimensions)
    assert found.coordinates.shape == (count, dimensions)
    assert pdist(found.coordinates) == pytest.approx(given, rel=1e-6)
    assert found.distortion == pytest.approx(1)


def test_many_points_on_a_line_stay_on_it():
    points = random_points(120, 1)
    found = sammon(squareform(pdist(points))).coordinates
    assert (found["y"] == 0).all()
    assert pdist(found) == pytest.approx(pdist(points), rel=1e-8)


@pytest.mark.parametrize("method", ["lbfgs", "descent"])
def test_a_tetrahedron_becomes_the_square_worked_out_by_hand(method):
    # 4 (1 - s)^2 + 2 (1 - s sqrt 2)^2 is least at this side.
    side = (2 + 2**0.5) / 4
    found = sammon(1 - np.eye(4), method=method)
    assert sorted(found.pairs["distortion"]) == pytest.approx(
        [side] * 4 + [side * 2**0.5] * 2, rel=0.02
    )
    assert found.stress == pytest.approx((3 - 2 * 2**0.5) / 6, rel=1e-3)
    assert found.distortion == pytest.approx(2**0.5, rel=0.02)


def test_no_start_of_a_general_optimiser_does_better_even_with_a_repeated_point():
    given = pdist(random_points(6, 5)[[0, 0, 0, 1, 2, 3, 4, 5]], "cityblock")
    found = sammon(squareform(given))
    rivals = [
        minimize(lambda flat: naive_stress(given, flat.reshape(8, 2)), start).fun
        for start in random_points(4, 16)
    ]
    assert found.stress == pytest.approx(naive_stress(given, found.coordinates))
    assert found.stress <= min(rivals) + 1e-9
    assert found.coordinates.iloc[0].equals(found.coordinates.iloc[2])


@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_the_unit_does_not_matter(unit):
    given = squareform(pdist(random_points(8, 4)))
    assert sammon(given * unit).stress == pytest.approx(sammon(given).stress)


def test_identical_points_share_one_place():
    found = sammon(np.zeros((3, 3)))
    assert (found.coordinates == 0).all(axis=None)
    assert (found.stress, found.distortion) == (0, 1)


def test_columns_are_matched_to_rows_by_name():
    table = pd.DataFrame([[0, 3, 4], [3, 0, 5], [4, 5, 0]], [*"abc"], [*"abc"])
    pairs = sammon(table[[*"cab"]]).pairs.set_index(["a", "b"])
    assert pairs.loc[("b", "c"), "map_distance"] == pytest.approx(5)


def test_redrawn_points_on_a_line_can_pass_each_other():
    line = np.array([[-1.0, 0.45, 0.55], [0, 0, 0]])
    swapped = line[:, [0, 2, 1]]
    assert search.redrawn(squareform(pdist(swapped.T))[None], line)[0] == pytest.approx(swapped)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 2], [1, 0, 3]], "2 rows and 3 columns. Column '2'"),
        ([[0, 1], [2, 0]], "Row '0', column '1' holds 1, but the other way round it is 2"),
        ([[0, -1], [-1, 0]], "Row '0', column '1' holds -1, but a distance cannot be negative"),
        ([[0, 1], [np.nan, 0]], "Row '1', column '0' holds nan"),
        ([[0, "far"], [1, 0]], "holds far"),
        ([[1, 0.5], [0.5, 1]], "similarities"),
        ([[0]], "2 to 10,000 points"),
        ([1, 2, 3], "squareform"),
        ([[0, 1], [1]], "differ in length"),
    ],
)
def test_a_faulty_matrix_is_refused_with_its_cell(matrix, message):
    with pytest.raises(InputError, match=message):
        sammon(matrix)


def test_scaling_removes_units_and_ignores_a_constant_measure():
    table = pd.DataFrame({"um": [0, 1, 2], "nm": [0, 1000, 2000], "fixed": 0.1})
    assert measure_distances(table).iloc[0].tolist() == pytest.approx([0, 2**0.5, 8**0.5])
