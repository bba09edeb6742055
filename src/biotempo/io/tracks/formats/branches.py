"""Cutting tracks that split and merge into pieces that do neither."""

import numpy as np
from numpy.typing import NDArray


def unbranched_pieces(
    count: int, sources: NDArray[np.intp], targets: NDArray[np.intp]
) -> NDArray[np.intp]:
    """For each of `count` spots, the first spot of its piece. Links must run forward in time.

    A spot that splits ends its piece, and one that spots merge into starts a piece.

    Examples
    --------
    >>> unbranched_pieces(5, np.array([0, 1, 1, 3]), np.array([1, 2, 3, 4])).tolist()
    [0, 0, 2, 3, 3]
    """
    is_only_link = (np.bincount(sources)[sources] == 1) & (np.bincount(targets)[targets] == 1)
    first = np.arange(count)
    first[targets[is_only_link]] = sources[is_only_link]
    # Each round doubles how far back a spot points.
    while not np.array_equal(further := first[first], first):
        first = further
    return first
