"""How a particle may move from row to row, and the likeliest paths through an image's evidence."""

from functools import cache

import numpy as np

from biotempo.core.arrays import Integers, Singles
from biotempo.kymographs._kernels import ridges
from biotempo.kymographs._kernels.links import BIRTH

# Pixels a row. Beyond this a line falls apart into dots.
FASTEST = 8
# Minus the log chances of straying by a pixel, of taking the next velocity, and of taking any.
_SLIP, _NUDGE, _TURN = 1.4, 2.8, 6.0
# The standard deviation of a diffusing particle's steps. Slower ones get by with slips.
_DIFFUSIVE_STEP = 2.0
# Keeps the scores within 32 bits, whatever a hot pixel holds.
_MOST_EVIDENCE = 1000
_DIFFUSING = 2 * FASTEST + 1
_ANY = _DIFFUSING + 1


class RidgeFinder:
    """Finds paths in images up to one size, and keeps its working memory between them."""

    def __init__(self, rows: int, columns: int) -> None:
        self._way_back = np.empty((rows, _ANY + 1, columns), np.uint8)
        size = 2 * (_ANY + 1) * (columns + 2 * FASTEST + 2)
        self._scores = np.full(size, ridges.IMPOSSIBLE, np.int32)

    def paths(self, evidence: Singles) -> list[tuple[int, Integers]]:
        """The best paths of which no two share a row: each one's first row, and its pixels."""
        exits, pixels, ids = np.zeros((3, len(evidence)), np.int64)
        scores = (evidence.clip(max=_MOST_EVIDENCE) * ridges.PARTS).astype(np.int32) * ridges.BYTE
        way_back = self._way_back[: len(evidence)]
        ridges.advance(scores, _moves(), _score(BIRTH), self._scores, way_back, exits)
        ridges.trace_back(_moves(), way_back, exits, pixels, ids)
        starts = np.flatnonzero(np.diff(ids, prepend=-1))
        pieces = zip(starts, np.split(pixels, starts[1:]), strict=True)
        return [(int(start), piece) for start, piece in pieces if ids[start]]


def _score(cost: float) -> int:
    return round(cost * ridges.PARTS) * ridges.BYTE


@cache
def _moves() -> Integers:
    """Rows of layer, source layer, step and cost. There is a layer for each whole velocity."""
    moves = [(_DIFFUSING, _ANY, 0, _TURN)]
    for layer, velocity in enumerate(range(-FASTEST, FASTEST + 1)):
        moves += [(layer, layer, velocity, 0), (layer, _ANY, velocity, _TURN)]
        for side in (-1, 1):
            moves.append((layer, layer, velocity + side, _SLIP))
            if abs(velocity + side) <= FASTEST:
                moves.append((layer, layer + side, velocity, _NUDGE))
        cost = 0.5 * (velocity / _DIFFUSIVE_STEP) ** 2 + np.log(_DIFFUSIVE_STEP * 2)
        moves.append((_DIFFUSING, _DIFFUSING, velocity, cost))
    return np.array([(*move, _score(cost)) for *move, cost in moves], np.int64)
