"""How alike two features are within a segment, and how alike they must be to share an edge."""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from biotempo.core.arrays import Floats
from biotempo.phases._kernels.graphs import row_ranks, unit_rows
from biotempo.phases.options import Similarity

Strengths = NDArray[np.float32]

# Every one of so many windows is paired with every one of as many more.
SURROGATE_WINDOWS = 128
# Equal strengths, which ranks often give, must not be told apart by rounding.
TIE_MARGIN = 1e-5
BINS = 3


def similarities(rows: Floats, columns: Floats, similarity: Similarity) -> Strengths:
    """Every row's similarity to every column's, in single precision. Its size is its strength.

    Correlations keep their sign. "euclidean" is 1 / (1 + the root mean square difference), and
    "mutual_information" is in bits.
    """
    prepare = _PREPARATIONS[similarity]
    first = prepare(np.ascontiguousarray(rows))
    # With a copy, the general matrix product runs, which is faster here than the symmetric one.
    second = first.copy() if columns is rows else prepare(np.ascontiguousarray(columns))
    if similarity == "euclidean":
        return _nearness(first, second)
    if similarity == "mutual_information":
        return _mutual_information(first, second)
    return cast("Strengths", first @ second.T)


def edge_threshold(values: Floats, length: int, similarity: Similarity, level: float) -> float:
    """The strength that only `level` of unrelated pairs pass, over `length` consecutive times.

    The surrogates are windows of different features from random starts, wrapping round. Unlike
    shuffles, they keep the dependence of adjacent times.
    """
    rng = np.random.default_rng(length)
    features = rng.integers(len(values), size=(2, SURROGATE_WINDOWS, 1))
    starts = rng.integers(values.shape[1], size=features.shape)
    first, second = values[features, (starts + np.arange(length)) % values.shape[1]]
    strengths = abs(similarities(first, second, similarity)[features[0] != features[1].T])
    rank = math.ceil((1 - level) * len(strengths)) - 1
    return float(np.partition(strengths, rank)[rank]) + TIE_MARGIN


def _nearness(first: Floats, second: Floats) -> Strengths:
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return cast("Strengths", 1 / (1 + np.sqrt(abs(squares / first.shape[1]), dtype=np.float32)))


def _soft_bins(windows: Floats) -> Strengths:
    """Bins x features x times. A value is shared by its two nearest bins, so few times suffice."""
    above_least = windows - windows.min(axis=1, keepdims=True)
    ranges = above_least.max(axis=1, keepdims=True)
    places = (BINS - 1) * above_least / np.where(ranges > 0, ranges, 1)
    return cast(
        "Strengths",
        np.maximum(1 - abs(places - np.arange(BINS)[:, None, None]), 0).astype(np.float32),
    )


def _mutual_information(first: Strengths, second: Strengths) -> Strengths:
    def entropy(shares: Strengths) -> Strengths:
        return -shares * np.log2(np.maximum(shares, 1e-30))

    joint = sum(entropy(one @ other.T / first.shape[2]) for one in first for other in second)
    own_first, own_second = (entropy(bins.mean(axis=2)).sum(axis=0) for bins in (first, second))
    return cast("Strengths", own_first[:, None] + own_second - joint)


_PREPARATIONS: dict[Similarity, Callable[[Floats], NDArray[Any]]] = {
    "pearson": unit_rows,
    "spearman": lambda windows: unit_rows(row_ranks(windows)),
    "euclidean": lambda windows: windows,
    "mutual_information": _soft_bins,
}
