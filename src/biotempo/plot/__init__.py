"""Figures. Each function takes a result and an optional `ax`, and returns the axes."""

from biotempo.plot.conditions import effects, superplot
from biotempo.plot.distributions import run_lengths, velocities
from biotempo.plot.maps import map_fidelity, sammon_map
from biotempo.plot.nested_bands import bands, coverage, guide_density, uncertainty
from biotempo.plot.networks import network_change
from biotempo.plot.phases import (
    break_evidence,
    driver_profiles,
    phase_heatmap,
    segmentations,
    time_similarity,
)
from biotempo.plot.saving import save
from biotempo.plot.style import STATE_COLOURS
from biotempo.plot.tracks import path, track

__all__ = [
    "STATE_COLOURS",
    "bands",
    "break_evidence",
    "coverage",
    "driver_profiles",
    "effects",
    "guide_density",
    "map_fidelity",
    "network_change",
    "path",
    "phase_heatmap",
    "run_lengths",
    "sammon_map",
    "save",
    "segmentations",
    "superplot",
    "time_similarity",
    "track",
    "uncertainty",
    "velocities",
]
