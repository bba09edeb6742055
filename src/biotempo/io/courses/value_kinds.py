"""Telling logs, counts and intensities apart, by the bulk of the values and never by one cell."""

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.io.options import Transform

# The sum of fewer features follows their own changes, not a sample's depth or loading.
MANY_FEATURES = 20
# No instrument spans 2**40, so larger values are not logs. Past 100 they are not percentages.
_LARGEST_LOG, _LARGEST_PERCENTAGE = 40, 100
# Logged expression reaches a skewness near 2 when many genes are barely expressed.
_SKEWNESS_OF_LARGE_VALUES, _SKEWNESS_OF_SMALL_VALUES = 1, 3
# Subtracting a background leaves negatives that are few, and small beside the signal.
MOST_NEGATIVES, _DEEPEST_NEGATIVES = 0.25, 0.1
# Counts reach zero by way of small numbers: even single cells have one for every 100 zeros.
_SMALL, _MOST_ZEROS_PER_SMALL = 10, 100
# The faintest hundredth of any table of reads lies below this.
_FAINTEST_READS = 1000
# Enough values to judge by. Taking quantiles of more would take longer than reading them.
_GLANCE = 200_000


def choose_transform(values: Floats) -> Transform:
    """The transform that suits a matrix of features x samples."""
    is_panel = len(values) < MANY_FEATURES
    totals = np.nansum(values, axis=0)
    is_normalised = np.ptp(totals) < 0.001 * abs(totals.mean())
    values = values[:: max(1, min(values.size // _GLANCE, len(values) // MANY_FEATURES))]
    positive = values[values > 0]
    if not positive.size or positive.min() == positive.max() or _is_signed(values, positive):
        return "none"
    if is_panel:
        # One induced feature skews even logs, so only the size of the values can tell.
        is_large = positive.max() > _LARGEST_LOG
        return "log2" if is_large and _skewness(positive) > _SKEWNESS_OF_LARGE_VALUES else "none"
    # The logs of small counts are often exactly 1 or 2.
    above_two = positive[positive > 2]
    is_whole = np.count_nonzero(above_two == np.rint(above_two)) > above_two.size / 2
    top = np.quantile(positive, 0.999, method="lower")
    least = _SKEWNESS_OF_LARGE_VALUES if top > _LARGEST_LOG else _SKEWNESS_OF_SMALL_VALUES
    if not (is_whole or top > _LARGEST_PERCENTAGE or _skewness(np.minimum(positive, top)) > least):
        return "none"
    is_faint = np.quantile(positive, 0.01) < _FAINTEST_READS
    has_dropouts = count_dropouts(values) > 0.02 * values.size
    is_sampled = is_whole or (not is_normalised and _has_zeros_of_sampling(values))
    return "counts" if is_faint and is_sampled and not has_dropouts else "intensities"


def count_dropouts(values: Floats) -> int:
    """How many zeros lie far below all other values, and so mean "not detected"."""
    if not (is_zero := values == 0).any():
        return 0
    is_positive = values > 0
    zeros = int(is_zero[is_positive.any(axis=1)].sum())
    return zeros if zeros > _MOST_ZEROS_PER_SMALL * (is_positive & (values <= _SMALL)).sum() else 0


def _has_zeros_of_sampling(values: Floats) -> bool:
    """Whether faint features are zero as often as reads are, which TPM and arrays are not.

    Reads with the mean m are zero with a chance of exp(-m) or more, however overdispersed.
    """
    means = np.nan_to_num(values).mean(axis=1)
    is_faint = (means >= 0.5) & (means <= 5)
    expected = np.exp(-means[is_faint]).sum() * values.shape[1]
    return bool((values[is_faint] == 0).sum() > 0.7 * expected)


def _is_signed(values: Floats, positive: Floats) -> bool:
    negative = values[values < 0]
    size = negative.size + positive.size
    deep = np.count_nonzero(negative < -_DEEPEST_NEGATIVES * positive.mean())
    return bool(negative.size > MOST_NEGATIVES * size or deep > max(1, 0.01 * size))


def _skewness(values: Floats) -> float:
    deviations = values / values.max()
    deviations -= deviations.mean()
    squares = deviations * deviations
    return float((squares * deviations).mean() / squares.mean() ** 1.5) if squares.any() else 0.0
