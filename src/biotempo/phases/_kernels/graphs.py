"""Networks as rows of bits, and the measures that compare them.

Bit ``j % 64`` of ``rows[i, j // 64]`` is set when an edge joins nodes i and j. Centralities are
normalised to lie between 0 and 1.
"""

import math

import numpy as np
from numpy.typing import NDArray

from biotempo.core.arrays import Floats, Integers
from biotempo.core.compiled import kernel, step

Bits = NDArray[np.uint64]

WORD = 64
ONE = np.uint64(1)
LINKS_AT_ONCE = 4


@step
def _count_bits(word: np.uint64) -> int:
    """The compiler knows this idiom, and emits the processor's one instruction for it."""
    word = word - ((word >> ONE) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]


@step
def _lowest_node(word: np.uint64, position: int) -> int:
    return position * WORD + _count_bits(~word & (word - ONE))


@kernel
def unit_rows(windows: Floats) -> NDArray[np.float32]:
    """Rows centred and of length 1, whose products are correlations. A flat row becomes 0."""
    rows, length = windows.shape
    units = np.empty((rows, length), np.float32)
    for row in range(rows):
        total = squares = 0.0
        # Measured from the first value, a flat row is exactly 0.
        for time in range(length):
            total += windows[row, time] - windows[row, 0]
        mean = total / length
        for time in range(length):
            squares += (windows[row, time] - windows[row, 0] - mean) ** 2
        scale = 1 / math.sqrt(squares) if squares > 0 else 0.0
        for time in range(length):
            units[row, time] = (windows[row, time] - windows[row, 0] - mean) * scale
    return units


@kernel
def row_ranks(windows: Floats) -> Floats:
    """Ranks within each row, up to a constant. Ties share their mean rank."""
    ranks = np.zeros(windows.shape)
    for row in range(len(windows)):
        for time in range(windows.shape[1]):
            for other in range(windows.shape[1]):
                ranks[row, time] += np.sign(windows[row, time] - windows[row, other]) / 2
    return ranks


@kernel
def pack_edges(
    strengths: NDArray[np.float32], threshold: float, first_node: int, rows: Bits
) -> None:
    """Set a bit for each strength whose size passes the threshold.

    Row i is the node in column ``first_node + i``, if there is one, and is not joined to itself.
    """
    limit, columns = np.float32(threshold), strengths.shape[1]
    for row in range(len(strengths)):
        for position in range(rows.shape[1]):
            part = strengths[row, position * WORD : (position + 1) * WORD]
            word = np.uint64(0)
            for bit in range(len(part)):
                word |= np.uint64(abs(part[bit]) > limit) << np.uint64(bit)
            rows[row, position] = word
        own = first_node + row
        if 0 <= own < columns:
            rows[row, own // WORD] &= ~(ONE << np.uint64(own % WORD))


@kernel
def edge_overlaps(networks: Bits, earlier: Integers, later: Integers) -> Integers:
    """For pairs of networks, each one row of bits: the edges in only one, and those in either."""
    counts = np.empty((2, len(earlier)), np.int64)
    for pair in range(len(earlier)):
        first, second = networks[earlier[pair]], networks[later[pair]]
        in_one = in_either = 0
        for position in range(len(first)):
            in_one += _count_bits(first[position] ^ second[position])
            in_either += _count_bits(first[position] | second[position])
        counts[0, pair], counts[1, pair] = in_one, in_either
    return counts


@kernel
def node_distances(values: Floats, earlier: Integers, later: Integers) -> Floats:
    """Euclidean distance between pairs of rows."""
    distances = np.empty(len(earlier))
    for pair in range(len(earlier)):
        first, second = values[earlier[pair]], values[later[pair]]
        squares = 0.0
        for node in range(len(first)):
            squares += (first[node] - second[node]) ** 2
        distances[pair] = math.sqrt(squares)
    return distances


@kernel
def degree(rows: Bits) -> Floats:
    """Share of the other nodes that each is joined to."""
    values = np.zeros(len(rows))
    for node in range(len(rows)):
        for word in rows[node]:
            values[node] += _count_bits(word) / (len(rows) - 1)
    return values


@step
def _search(rows: Bits, source: int, levels: Bits, seen: Bits) -> int:
    """Breadth first: fill `levels[d]` with the nodes at distance d, and return the greatest d."""
    words = rows.shape[1]
    for position in range(words):
        levels[0, position] = seen[position] = 0
    levels[0, source // WORD] = seen[source // WORD] = ONE << np.uint64(source % WORD)
    depth = 0
    while True:
        for position in range(words):
            levels[depth + 1, position] = 0
        for position in range(words):
            word = levels[depth, position]
            while word:
                node = _lowest_node(word, position)
                for other in range(words):
                    levels[depth + 1, other] |= rows[node, other]
                word &= word - ONE
        any_new = np.uint64(0)
        for position in range(words):
            levels[depth + 1, position] &= ~seen[position]
            seen[position] |= levels[depth + 1, position]
            any_new |= levels[depth + 1, position]
        if not any_new:
            return depth
        depth += 1


@kernel
def closeness(rows: Bits) -> Floats:
    """Inverse mean distance to the nodes in reach, times the share of nodes that are in reach."""
    nodes, words = rows.shape
    values = np.zeros(nodes)
    levels, seen = np.empty((nodes + 1, words), np.uint64), np.empty(words, np.uint64)
    for source in range(nodes):
        reached = total = 0
        for depth in range(1, _search(rows, source, levels, seen) + 1):
            for position in range(words):
                count = _count_bits(levels[depth, position])
                reached, total = reached + count, total + depth * count
        if reached:
            values[source] = reached / total * reached / (nodes - 1)
    return values


@step
def _list_links(rows: Bits, levels: Bits, deepest: int, links: NDArray[np.uint32]) -> int:
    """Write each (node, neighbour one step nearer the source), nearest first. Returns how many."""
    words, count = rows.shape[1], np.uint64(0)
    for depth in range(1, deepest + 1):
        for position in range(words):
            level = levels[depth, position]
            while level:
                node = _lowest_node(level, position)
                level &= level - ONE
                for other in range(words):
                    word = rows[node, other] & levels[depth - 1, other]
                    slot, count = count, count + np.uint64(_count_bits(word))
                    # Writing a few too many, to be overwritten, is faster than a mispredicted stop.
                    while True:
                        for _ in range(LINKS_AT_ONCE):
                            links[0, slot], links[1, slot] = node, _lowest_node(word, other)
                            slot, word = slot + ONE, word & (word - ONE)
                        if not word:
                            break
    return int(count)


@kernel
def betweenness(rows: Bits) -> Floats:
    """Share of the shortest paths between other nodes that pass through each (Brandes, 2001)."""
    nodes, words = rows.shape
    values, paths, onward = np.zeros(nodes), np.empty(nodes), np.empty(nodes)
    levels, seen = np.empty((nodes + 1, words), np.uint64), np.empty(words, np.uint64)
    # Links join only odd levels to even ones, which bounds their number.
    links = np.empty((2, nodes * nodes // 4 + LINKS_AT_ONCE), np.uint32)
    for source in range(nodes):
        count = _list_links(rows, levels, _search(rows, source, levels, seen), links)
        paths[:] = 0.0
        paths[source] = 1.0
        for link in range(count):
            paths[links[0, link]] += paths[links[1, link]]
        for node in range(nodes):
            onward[node] = 1 / max(paths[node], 1.0)
        for link in range(count - 1, -1, -1):
            onward[links[1, link]] += onward[links[0, link]]
        paths[source] = 0.0
        for node in range(nodes):
            # One of the paths that reach a node ends there.
            values[node] += max(paths[node] * onward[node] - 1, 0.0)
    values /= (nodes - 1) * (nodes - 2)
    return values
