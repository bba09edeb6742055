"""The distance between the networks of every two neighbouring segments."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.batches import Progress, executor_or_threads, run_all, split_by_size
from biotempo.phases._kernels import graphs
from biotempo.phases.network.similarity import edge_threshold, similarities
from biotempo.phases.options import NetworkProperty, PhaseOptions, Similarity

# Networks are built in squares of this many nodes a side, a multiple of the word, so that memory
# does not grow with the square of the features.
TILE = 256
PAIRS_PER_JOB = 4_000_000

CENTRALITIES = {
    "degree": graphs.degree,
    "closeness": graphs.closeness,
    "betweenness": graphs.betweenness,
}


@dataclass(frozen=True, eq=False)
class _Networks:
    """All that is needed to build any part of any segment's network."""

    values: Floats
    similarity: Similarity
    thresholds: dict[int, float]

    def tiles(self) -> list[slice]:
        nodes = len(self.values)
        return [slice(first, min(first + TILE, nodes)) for first in range(0, nodes, TILE)]

    def bits(self, segment: Integers, rows: slice, columns: slice) -> graphs.Bits:
        start, end = segment
        first = self.values[rows, start:end]
        second = first if rows == columns else self.values[columns, start:end]
        bits = np.empty((len(first), -(-len(second) // graphs.WORD)), np.uint64)
        strengths = similarities(first, second, self.similarity)
        graphs.pack_edges(strengths, self.thresholds[end - start], rows.start - columns.start, bits)
        return bits


def segment_distances(
    values: Floats,
    min_length: int,
    settings: PhaseOptions,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Floats:
    """``[at, end, start]`` for the segments that meet at `at`; -inf if no segmentation has them."""
    times = values.shape[1]
    segments = possible_segments(times, min_length)
    earlier, later = neighbours(segments)
    thresholds = {
        length: edge_threshold(values, length, settings.similarity, settings.edge_level)
        for length in range(min_length, times - min_length + 1)
    }
    networks = _Networks(values, settings.similarity, thresholds)
    with executor_or_threads(executor) as workers:
        if settings.network_property == "density":
            tallies = [
                partial(_edge_overlaps, networks, segments, earlier, later, rows)
                for rows in networks.tiles()
            ]
            in_one, in_either = np.sum(run_all(tallies, workers, progress), axis=0)
            found = in_one / np.maximum(in_either, 1)
        else:
            chunks = split_by_size(np.full(len(segments), len(values) ** 2), PAIRS_PER_JOB)
            jobs = [
                partial(_centralities, networks, segments[chunk], settings.network_property)
                for chunk in chunks
            ]
            centralities = np.concatenate(run_all(jobs, workers, progress))
            found = graphs.node_distances(centralities, earlier, later)
    distances = np.full((times + 1,) * 3, -np.inf)
    distances[segments[later, 0], segments[later, 1], segments[earlier, 0]] = found
    return distances


def possible_segments(times: int, min_length: int) -> Integers:
    """Start and end of every segment that leaves room for others, sorted by start."""
    cuts = np.r_[0, min_length : times - min_length + 1, times]
    lengths = cuts - cuts[:, None]
    segments: Integers = cuts[np.argwhere((lengths >= min_length) & (lengths < times))]
    return segments


def neighbours(segments: Integers) -> tuple[Integers, Integers]:
    """Rows of the earlier and the later segment, for every two that meet."""
    starts, ends = segments.T
    firsts = np.searchsorted(starts, ends)
    counts = np.searchsorted(starts, ends, side="right") - firsts
    earlier = np.repeat(np.arange(len(segments)), counts)
    return earlier, np.arange(len(earlier)) + (firsts + counts - np.cumsum(counts))[earlier]


def _edge_overlaps(
    networks: _Networks, segments: Integers, earlier: Integers, later: Integers, rows: slice
) -> Integers:
    """Twice the edges in one network and in either, from one band of tiles above the diagonal."""
    counts = np.zeros((2, len(earlier)), np.int64)
    for columns in networks.tiles():
        if columns.start >= rows.start:
            bits = np.stack([networks.bits(one, rows, columns).ravel() for one in segments])
            # A tile on the diagonal holds each of its edges twice already.
            counts += (1 if columns == rows else 2) * graphs.edge_overlaps(bits, earlier, later)
    return counts


def _centralities(networks: _Networks, segments: Integers, name: NetworkProperty) -> Floats:
    """Segments x nodes."""
    everything, tiles = slice(0, len(networks.values)), networks.tiles()
    return np.stack(
        [
            CENTRALITIES[name](np.vstack([networks.bits(one, rows, everything) for rows in tiles]))
            for one in segments
        ]
    )
