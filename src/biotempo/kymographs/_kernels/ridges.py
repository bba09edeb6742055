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
def _offer(scores: Scores, target: int, source: int, count: int, change: int) -> None:
    """Unsigned offsets into one flat array let this vectorise, with no slice to set up."""
    to, since = np.uint64(target), np.uint64(source)
    for x in range(np.uint64(count)):
        scores[to + x] = max(scores[to + x], np.int32(scores[since + x] + change))


@step
def _observe(
    scores: Scores, start: int, way_back: NDArray[np.uint8], evidence: Scores, change: int
) -> None:
    at = np.uint64(start)
    for x in range(np.uint64(len(evidence))):
        way_back[x] = scores[at + x] & BORN
        scores[at + x] = (scores[at + x] & ~BORN) + evidence[x] + change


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

    `scores` holds two rows of layers end to end, each with margins that no step can cross.
    """
    rows, layers, columns = way_back.shape
    stride = len(scores) // (2 * layers)
    margin, lead = (stride - columns) // 2, 0
    for t in range(rows):
        old, new = margin + t % 2 * layers * stride, margin + (1 - t % 2) * layers * stride
        best = new + (layers - 1) * stride
        for start in range(new, best + 1, stride):
            scores[start : start + columns] = IMPOSSIBLE if start == best else BORN - birth + lead
        for move in range(len(moves) if t else 0):
            target, source = new + moves[move, 0] * stride, old + moves[move, 1] * stride
            _offer(scores, target, source - moves[move, 2], columns, move - moves[move, 3])
        for layer in range(layers - 1):
            _observe(scores, new + layer * stride, way_back[t, layer], evidence[t], -lead)
            _offer(scores, best, new + layer * stride, columns, layer)
        lead, exits[t] = 0, -1
        for x in range(columns):
            way_back[t, layers - 1, x] = scores[best + x] & BORN
            scores[best + x] &= ~BORN
            if scores[best + x] > lead:
                lead, exits[t] = int(scores[best + x]), x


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
