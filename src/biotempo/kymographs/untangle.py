"""Give each particle its own path. Peeled paths change particles where these cross."""

import numpy as np
from scipy.spatial import KDTree

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.kymographs._kernels import links, spots
from biotempo.kymographs._kernels.links import HEIGHT, NONE, PLACE, PLACE_VARIANCE, ROW
from biotempo.kymographs.ridges import FASTEST
from biotempo.kymographs.scene import SHORTEST, Particle, Scene

# Rows for which a particle may go unseen, and the same for a link into the middle of another path.
_LONGEST_GAP, _LONGEST_HANDOVER = 30, 4
# Pixels a row that a link may cover, beyond the width of a line.
_REACH = 3
# The variance of a place that no fit shows: a cargo sways about its motor.
_SWAY = 0.25**2
_ROUNDS = 8


def untangle(scene: Scene) -> None:
    """Exchange the tails of paths, best first, while motion and brightness become likelier."""
    if not scene.particles:
        return
    typical = max(float(np.median(np.concatenate([p.heights for p in scene.particles]))), 1.0)
    points = np.vstack([_points(scene, particle, typical) for particle in scene.particles])
    ends = np.cumsum([len(particle.places) for particle in scene.particles])
    before, after = np.arange(-1, len(points)), np.arange(1, len(points) + 2)
    before[ends], after[ends - 1], after[-1] = NONE, NONE, NONE
    states = np.zeros((len(points) + 1, links.COST + 1))
    links.start_filters(points, before, after, states)
    graph = (points, scene.evidence(), before, after, states)
    pairs = open_pairs = _possible_links(
        points, before[:-1] == NONE, after[:-1] == NONE, scene.width
    )
    for _ in range(_ROUNDS):
        gains = links.exchange_tails(*graph, open_pairs, np.inf)
        best_first = np.argsort(-gains, kind="stable")[: np.sum(gains > links.LEAST_GAIN)]
        if not len(best_first):
            break
        costs = states[:, links.COST].copy()
        links.exchange_tails(*graph, open_pairs[best_first], links.LEAST_GAIN)
        changed = abs(states[:, links.COST] - costs) > links.LEAST_GAIN / links.MEMORY
        open_pairs = pairs[(changed | changed[after])[pairs].any(axis=1)]
    tracks = [points[chain] for chain in _chains(before, after) if len(chain) >= SHORTEST]
    scene.replace_all([_filled(track, typical, scene.width) for track in tracks])


def _points(scene: Scene, particle: Particle, typical: float) -> Floats:
    """A particle's rows as `links` wants them. Under others' light, a point says less."""
    rows, places = particle.rows, particle.places
    crowding = scene.crowding_along(particle)
    # The median of a squared normal is 0.455; a second difference holds two steps and six errors.
    bends = spots.running_median(np.diff(places, 2) ** 2) / 0.455
    bends = np.concatenate([bends[:1], bends, bends[-1:]])
    wander = np.maximum(bends - 6 * (particle.variances + _SWAY), 0) / 2
    return np.column_stack(
        [
            np.arange(rows.start, rows.stop),
            places,
            particle.variances + _SWAY + crowding * scene.width**2,
            wander,
            (scene.heights_along(particle) + particle.heights) / typical,
            1 / typical**2 + (2 * crowding) ** 2,
        ]
    )


def _possible_links(points: Floats, is_first: Flags, is_last: Flags, width: float) -> Integers:
    """Pairs of an earlier and a later point: close ones, and those that may span a gap."""
    found = []
    everywhere = np.ones(len(points), bool)
    for earlier, later, rows in [
        (everywhere, everywhere, 1),
        (is_last, everywhere, _LONGEST_HANDOVER),
        (everywhere, is_first, _LONGEST_HANDOVER),
        (is_last, is_first, _LONGEST_GAP),
    ]:
        speed = _REACH if earlier is later else FASTEST
        scaled = points[:, [ROW, PLACE]] / [rows + 0.5, width + speed * rows]
        trees = [KDTree(scaled[each], balanced_tree=False) for each in (earlier, later)]
        near = trees[0].sparse_distance_matrix(trees[1], 1, p=np.inf, output_type="ndarray")
        p, q = np.flatnonzero(earlier)[near["i"]], np.flatnonzero(later)[near["j"]]
        gap, distance = (points[q, :2] - points[p, :2]).T
        found.append((p * len(points) + q)[(gap > 0) & (abs(distance) <= width + speed * gap)])
    return np.column_stack(np.divmod(np.unique(np.concatenate(found)), len(points)))


def _chains(before: Integers, after: Integers) -> list[list[int]]:
    following = after.tolist()
    chains = [[first] for first in np.flatnonzero(before[:-1] == NONE).tolist()]
    for chain in chains:
        while (point := following[chain[-1]]) != NONE:
            chain.append(point)
    return chains


def _filled(track: Floats, typical: float, width: float) -> Particle:
    """The particle that goes straight through the gaps between some points."""
    rows = np.arange(track[0, ROW], track[-1, ROW] + 1)
    places, variances, heights = (
        np.interp(rows, track[:, ROW], track[:, column])
        for column in (PLACE, PLACE_VARIANCE, HEIGHT)
    )
    heights = np.maximum(spots.running_median(heights), 0) * typical
    return Particle(int(rows[0]), places, variances, heights, (width * 2**0.5,) * 2)
