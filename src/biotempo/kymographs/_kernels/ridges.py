"""The likeliest succession of particles down an image, by the Viterbi algorithm.

A state is a pixel and a layer, which is a way of moving. With e the evidence for a particle,

    score[t, layer, x] = e[t, x] + max(-birth, score[t-1, source, x - step] - cost)

over the moves (layer, source, step, cost). One more layer holds the best of the others. Scores are
kept relative to the best account in which every particle has already left.

Scores are integers whose lowest byte names the move that gave them, so that one `max` finds both
the best score and the way back.
"""

import numpy as np
from numpy.typing import NDArray

from biotempo.core.arrays import Integers
from biotempo.core.compiled import kernel, step

Scores = NDArray[np.int32]

# Costs and evidence are counted in these parts of a unit of log likelihood, above the lowest byte.
PARTS = 64
BYTE = 256
BORN = BYTE - 1
IMPOSSIBLE = -(2**30)


@step
def _offer(best: Scores, scores: Scores, change: int) -> None:
    for x in range(len(best)):
        best[x] = max(best[x], np.int32(scores[x] + change))


@step
def _observe(scores: Scores, way_back: NDArray[np.uint8], evidence: Scores, lead: int) -> None:
    for x in range(len(scores)):
        way_back[x] = scores[x] & BORN
        scores[x] = (scores[x] & ~BORN) + evidence[x] - lead


@kernel
def advance(
    evidence: Scores,
    moves: Integers,
    birth: int,
    scores: Scores,
    way_back: NDArray[np.uint8],
    exits: Integers,
) -> None:
    """Fill `way_back`, and `exits` with the pixel, if any, at which a particle had best leave.

    `scores` holds two rows of layers, with margins that no step can cross.
    """
    rows, columns = evidence.shape
    best = scores.shape[1] - 1
    left = (scores.shape[2] - columns) // 2
    right = left + columns
    lead = 0
    for t in range(rows):
        old, new = scores[t % 2], scores[1 - t % 2]
        new[:, left:right] = BORN - birth + lead
        for move in range(len(moves) if t else 0):
            start = left - moves[move, 2]
            sources = old[moves[move, 1], start : start + columns]
            _offer(new[moves[move, 0], left:right], sources, move - moves[move, 3])
        leaders = new[best, left:right]
        leaders[:] = IMPOSSIBLE
        for layer in range(best):
            _observe(new[layer, left:right], way_back[t, layer], evidence[t], lead)
            _offer(leaders, new[layer, left:right], layer)
        lead, exits[t] = 0, -1
        for x in range(columns):
            way_back[t, best, x] = leaders[x] & BORN
            leaders[x] &= ~BORN
            if leaders[x] > lead:
                lead, exits[t] = int(leaders[x]), x


@kernel
def trace_back(
    moves: Integers, way_back: NDArray[np.uint8], exits: Integers, pixels: Integers, ids: Integers
) -> None:
    """Fill in each row's pixel, and a number for its particle. Rows without one are left alone."""
    best = way_back.shape[1] - 1
    x, layer, particle = -1, best, 0
    for t in range(len(exits) - 1, -1, -1):
        if x < 0:
            x, layer, particle = exits[t], best, particle + 1
        if x >= 0:
            pixels[t], ids[t] = x, particle
            move = way_back[t, way_back[t, best, x] if layer == best else layer, x]
            x, layer = (-1, best) if move == BORN else (x - moves[move, 2], moves[move, 1])
