"""Cargo transport: where a track runs, pauses and changes speed."""

from biotempo.transport.lengths import RunLengths, fit_run_lengths
from biotempo.transport.merge import MergeCurves, MergeSettings
from biotempo.transport.parse import parse_tracks
from biotempo.transport.result import Method, ParsedTracks, ParseSettings
from biotempo.transport.statistics import RunStatistics, run_statistics
from biotempo.transport.velocities import PreferredVelocities, preferred_velocities

__all__ = [
    "MergeCurves",
    "MergeSettings",
    "Method",
    "ParseSettings",
    "ParsedTracks",
    "PreferredVelocities",
    "RunLengths",
    "RunStatistics",
    "fit_run_lengths",
    "parse_tracks",
    "preferred_velocities",
    "run_statistics",
]
