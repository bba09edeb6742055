from itertools import combinations, pairwise

import numpy as np
import pytest

from biotempo.phases._kernels.paths import longest_paths
from biotempo.phases._kernels.segments import level_costs, log_determinants
from biotempo.phases.segmentation import Segmentations
from biotempo.phases.subspace.draws import rank_test

TIMES = 9
SEGMENTS = list(combinations(range(TIMES + 1), 2))


def every_segmentation(count, min_length):
    for breaks in combinations(range(1, TIMES), count):
        edges = (0, *breaks, TIMES)
        if np.diff(edges).min() >= min_length:
            yield edges


@pytest.fixture
def values():
    return np.random.default_rng(0).normal(size=(20, TIMES))


def test_the_level_cost_is_the_scatter_about_the_mean(values):
    costs = level_costs((values.T @ values)[None])[0]
    for start, end in SEGMENTS:
        scatter = values[:, start:end].var(axis=1).sum() * (end - start)
        assert costs[start, end] == pytest.approx(scatter, abs=1e-4)


def test_updated_factors_give_the_determinant_of_every_block(values):
    gram = values.T @ values
    costs = log_determinants(np.linalg.cholesky(gram[None], upper=True))[0]
    for start, end in SEGMENTS:
        assert costs[start, end] == pytest.approx(np.linalg.slogdet(gram[start:end, start:end])[1])


@pytest.mark.parametrize("min_length", [1, 2, 3])
def test_the_least_cost_is_that_of_brute_force(min_length):
    stack = (
        np.random.default_rng(min_length).normal(size=(5, TIMES + 1, TIMES + 1)).astype(np.float32)
    )
    best = Segmentations(stack, min_length, TIMES // min_length - 1)
    for count in range(TIMES // min_length):
        for course, costs in enumerate(stack):
            cost, edges = min(
                (sum(costs[segment] for segment in pairwise(edges)), edges)
                for edges in every_segmentation(count, min_length)
            )
            assert tuple(best.breaks(count)[course]) == edges[1:-1]
            assert best.gains[course, count] == pytest.approx(costs[0, TIMES] - cost, abs=1e-5)


@pytest.mark.parametrize("min_length", [1, 2, 3])
@pytest.mark.parametrize("weight", [0.0, 2.0])
def test_the_longest_path_is_that_of_brute_force(min_length, weight):
    distances = np.random.default_rng(min_length).random((TIMES + 1,) * 3)

    def length(edges):
        meetings = zip(edges, edges[1:], edges[2:], strict=False)
        return sum(distances[at, end, start] - weight / (end - at) for start, at, end in meetings)

    totals, breaks = longest_paths(distances, min_length, weight)
    for count in range(TIMES // min_length):
        edges = max(every_segmentation(count, min_length), key=length)
        assert tuple(breaks[count, :count]) == edges[1:-1]
        assert totals[count] == pytest.approx(length(edges))


def test_ties_count_against_the_data():
    assert rank_test(np.array([[5.0], [5.0], [1.0], [0.0]])) == 0.5
    assert rank_test(np.ones((4, 2))) == 1
