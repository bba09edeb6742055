import numpy as np
import pytest

from biotempo.kymographs import ridges, tip_motion
from biotempo.kymographs._kernels import spots
from biotempo.kymographs._kernels.links import BIRTH


@pytest.mark.parametrize("count", [1, 4, 31, 32, 90])
def test_the_running_median_is_that_of_the_nearest_window(count):
    values = np.random.default_rng(count).integers(0, 20, count).astype(float)
    size = min(count, spots.STEADY_ROWS)
    starts = np.clip(np.arange(count) - size // 2, 0, count - size)
    expected = [np.sort(values[start : start + size])[size // 2] for start in starts]
    assert spots.running_median(values).tolist() == expected


def naive_paths(evidence):
    """Viterbi that carries each state's whole history."""
    moves, columns = ridges._moves().tolist(), evidence.shape[1]
    unit = ridges._score(1)
    nobody, states = (0.0, ()), {}
    for t, row in enumerate(evidence):
        new = {}
        for layer, source, step, cost in moves:
            for x in range(columns):
                score, path = states.get((source, x - step), (-np.inf, ()))
                born = (nobody[0] - BIRTH, nobody[1])
                new[layer, x] = max(new.get((layer, x), born), (score - cost / unit, path))
        states = {(k, x): (s + row[x], (*path, (t, x))) for (k, x), (s, path) in new.items()}
        for x in range(columns):
            states[ridges._ANY, x] = max(states[layer, x] for layer in range(ridges._ANY))
        nobody = max(nobody, *states.values())
    return list(nobody[1])


@pytest.mark.parametrize("seed", range(3))
def test_ridges_are_the_best_paths(seed):
    rng = np.random.default_rng(seed)
    evidence = rng.normal(-5, 1, (40, 20))
    evidence[np.arange(2, 14), np.arange(3, 15)] += 11
    evidence[np.arange(26, 38), 10 + rng.integers(-2, 3, 12).cumsum()] += 12
    evidence = (np.round(evidence * 64) / 64).astype(np.float32)
    paths = ridges.RidgeFinder(*evidence.shape).paths(evidence)
    found = [(start + t, x) for start, pixels in paths for t, x in enumerate(pixels)]
    assert len(paths) == 2
    assert found == naive_paths(evidence)


def test_the_tip_posterior_is_that_of_the_full_transition_matrix():
    evidence = np.random.default_rng(0).normal(0, 1.5, (12, 15)).astype(np.float32)
    step = np.arange(15) - np.arange(15)[:, None]
    growth = np.exp(-0.5 * (step - 1) ** 2) * (abs(step - 1) <= 4)
    moves = [growth / growth[7].sum(), (step < 0) * (2 / 3) ** (-step - 1.0) / 3, np.eye(15)]
    matrix = np.block([[tip_motion._SWITCHES[a, b] * moves[b] for b in range(3)] for a in range(3)])
    likelihood = np.tile(np.exp(evidence.astype(float)), 3)
    forward, backward = [likelihood[0] / 45], [np.ones(45)]
    for early, late in zip(likelihood[1:], likelihood[:0:-1], strict=True):
        forward.append(forward[-1] @ matrix * early)
        backward.insert(0, matrix @ (backward[0] * late))
    total = forward[-1].sum()

    found = tip_motion.follow_tip(evidence, tip_motion.TipMotion(1, 1, 3), fineness=1)
    assert found.log_likelihood == pytest.approx(np.log(total), abs=1e-3)
    expected = np.multiply(forward, backward) / total
    assert found.chances.reshape(12, 45) == pytest.approx(expected, abs=1e-3)
