"""Sammon's map of a distance matrix."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

from biotempo.comparison.maps import search
from biotempo.comparison.maps.matrix import checked_matrix
from biotempo.comparison.maps.result import SammonMap
from biotempo.comparison.options import MapOptions
from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import interruptibly
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.data.tracks import AXES

# The published descent takes up to 5,000 passes over all pairs.
MOST_FOR_DESCENT = 1000
# Points within this share of the largest distance are one. Their pair would outweigh all others.
SAME_PLACE = 1e-9


@takes(MapOptions)
def sammon(distances: pd.DataFrame | ArrayLike, **options: Any) -> SammonMap:
    """Place points so that the distances between them, above all the short ones, are kept.

    Parameters
    ----------
    distances
        A square, symmetric matrix with zeros on its diagonal. A data frame's index names the
        points. For a table of measures, see `measure_distances`.

    Examples
    --------
    >>> found = sammon([[0, 3, 4], [3, 0, 5], [4, 5, 0]])
    >>> found.pairs["map_distance"].round(6).tolist()
    [3.0, 4.0, 5.0]
    """
    table = checked_matrix(distances)
    settings = MapOptions(**options)
    dimensions = settings.dimensions
    _require_valid(settings, len(table))
    given = table.to_numpy()
    largest = given.max() or 1.0
    place, masses, scaled = _merge_coincident(given / largest)
    points = np.zeros((1, dimensions))
    if len(masses) > 1:
        find = search.by_lbfgs if settings.method == "lbfgs" else search.by_descent
        points = interruptibly(
            partial(find, scaled, masses, dimensions, np.random.default_rng(0))
        ).T
    coordinates = _upright(points[place])
    stress, distortion = _fidelity(squareform(given, checks=False) / largest, pdist(coordinates))
    shared = int(masses[masses > 1].sum())
    return SammonMap(
        coordinates=pd.DataFrame(coordinates * largest, table.index, _axis_names(dimensions)),
        stress=stress,
        distortion=distortion,
        distances=table,
        excluded=pd.DataFrame({"point": [], "reason": []}, dtype=object),
        notes=(f"{shared:,} points are at distance 0 from another, and share its place.",)
        * (shared > 0),
        settings=settings,
    )


def _require_valid(settings: MapOptions, count: int) -> None:
    if settings.method == "descent" and count > MOST_FOR_DESCENT:
        raise InputError(
            f"`method='descent'` takes up to {MOST_FOR_DESCENT:,} points, and there are {count:,}. "
            "Use `method='lbfgs'`."
        )


def _merge_coincident(distances: Floats) -> tuple[Integers, Floats, Floats]:
    """Each point's place, the number of points in each place, and the distances between places."""
    count = len(distances)
    coincide = distances <= SAME_PLACE
    if np.count_nonzero(coincide) == count:
        return np.arange(count), np.ones(count), np.ascontiguousarray(distances)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    pairs = np.nonzero(coincide)
    links = csr_array((np.ones(len(pairs[0])), (pairs[0], pairs[1])))
    place = connected_components(links, directed=False)[1].astype(np.int64)
    members = csr_array((np.ones(count), (place, np.arange(count))))
    masses = np.bincount(place).astype(np.float64)
    # With harmonic means, the stress of the places differs from that of the points by a constant.
    weights = members @ (members @ (1 / np.maximum(distances, SAME_PLACE))).T
    merged = np.outer(masses, masses) / np.asarray(weights)
    np.fill_diagonal(merged, 0)
    return place, masses, np.ascontiguousarray(merged)


def _upright(points: Floats) -> Floats:
    """Centred, on their principal axes, and with the first point on the low side of each."""
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    upright: Floats = np.where(turned[0] > 0, -turned, turned)
    return upright


def _fidelity(given: Floats, mapped: Floats) -> tuple[float, float]:
    """Stress and distortion, over the pairs that are apart."""
    if not (apart := given > SAME_PLACE).all():
        given, mapped = given[apart], mapped[apart]
    if not len(given):
        return 0.0, 1.0
    ratios = mapped / given
    least, most = ratios.min(), ratios.max()
    errors = np.subtract(ratios, 1, out=ratios)
    stress = np.einsum("i,i,i->", errors, errors, given) / given.sum()
    return float(stress), float(most / least) if least else np.inf


def _axis_names(dimensions: int) -> list[str]:
    if dimensions <= len(AXES):
        return list(AXES[:dimensions])
    return [f"x{axis}" for axis in range(1, dimensions + 1)]
