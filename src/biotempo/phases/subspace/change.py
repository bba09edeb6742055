"""Whether a course changes by more than its noise: a test by shuffling the samples' times."""

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.phases._kernels.segments import level_costs
from biotempo.phases.division import Limits
from biotempo.phases.grams import noise_floor, sample_noise
from biotempo.phases.profiles import Profiles
from biotempo.phases.segmentation import Segmentations
from biotempo.phases.subspace.draws import DRAWS, in_batches, rank_test


def shuffle_test(profiles: Profiles, limits: Limits) -> float:
    """P-value from how alike neighbouring times are, and from what each number of breaks gains."""
    blocking, gram = profiles.blocking, profiles.grams.samples
    # Without each sample's own noise and size, samples of any quality are exchangeable.
    centring, sizes = blocking.centring, np.sqrt(np.maximum(np.diag(gram), 1e-12))
    shared = gram - (centring * sample_noise(gram, centring)) @ centring
    shared = (shared / np.outer(sizes, sizes)).astype(np.float32)
    noise = np.inf
    if blocking.is_replicated:
        noise = float(np.mean(sample_noise(gram, blocking.to_residuals) / sizes**2))
    to_means = blocking.to_means.astype(np.float32)

    def statistics(orders: Integers) -> Floats:
        shuffled = to_means[orders]
        grams = (shuffled.mT @ (shared @ shuffled)).astype(np.float64)
        gains = Segmentations(level_costs(grams), limits.min_length, limits.max_breaks).gains
        if blocking.is_replicated:
            floors = noise_floor(grams, len(profiles.values), noise)
            gains -= np.outer(floors, np.arange(gains.shape[1]))
        return np.column_stack([np.trace(grams, 1, 1, 2), gains[:, 1:]])

    return rank_test(in_batches(statistics, _shuffles(blocking.strata)))


def _shuffles(strata: Integers) -> Integers:
    """A stack of orders of the samples, which move only within their strata."""
    orders = np.tile(np.arange(len(strata)), (1 + DRAWS, 1))
    keys = strata + np.random.default_rng(0).random((DRAWS, len(strata)))
    orders[1:, np.argsort(strata, kind="stable")] = np.argsort(keys, axis=1)
    return orders
