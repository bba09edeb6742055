"""Whether a course changes by more than its noise."""

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.features.changes import adjusted_p_values
from biotempo.phases._kernels.segments import level_costs
from biotempo.phases.division import Limits
from biotempo.phases.grams import noise_floor, sample_noise
from biotempo.phases.profiles import Profiles
from biotempo.phases.segmentation import Segmentations
from biotempo.phases.subspace.draws import DRAWS, in_batches, rank_test

# The features' tests decide only at this share of the level, so that they add few false alarms.
FEATURES_SHARE = 0.1


def change_p_value(profiles: Profiles, limits: Limits) -> float:
    """From shuffles of the samples' times and, with replicates, from the tests of each feature.

    Shuffles often keep a pair of duplicates together, so they cannot show a change at one time.
    """
    p_value, least = _shuffle_test(profiles, limits), 1 / (1 + DRAWS)
    if p_value > least and profiles.blocking.is_replicated:
        p_value = min(p_value, max(_several_features_test(profiles) / FEATURES_SHARE, least))
    return p_value


def _several_features_test(profiles: Profiles) -> float:
    """The false discovery rate at which more features change than stray values would explain."""
    # A poor sample that is alone at its time would pass for a change in every feature.
    course = profiles.course.with_samples(profiles.counts[profiles.time_of_sample] > 1)
    rates = np.sort(np.nan_to_num(adjusted_p_values(course), nan=1.0))
    return float(rates[round(np.cbrt(len(rates)))])


def _shuffle_test(profiles: Profiles, limits: Limits) -> float:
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
