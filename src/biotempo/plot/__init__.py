"""Figures. Each function takes a result and an optional `ax`, and returns the axes."""

from biotempo.plot.comets import comet_speeds
from biotempo.plot.conditions import effects, superplot
from biotempo.plot.curves import calibration_curve
from biotempo.plot.distributions import diffusion_coefficients, run_lengths, velocities
from biotempo.plot.features import cluster_profile, feature_heatmap, feature_profile, periodogram
from biotempo.plot.kymographs import kymograph
from biotempo.plot.lifetimes import ageing_shapes, growth_lifetimes
from biotempo.plot.limits import detection_limits, velocity_states
from biotempo.plot.maps import map_fidelity, sammon_map
from biotempo.plot.microtubules import EVENT_COLOURS, against_tracing, event_rates, life_history
from biotempo.plot.motility import cargo_classes, msd
from biotempo.plot.nested_bands import bands, coverage, guide_density, uncertainty
from biotempo.plot.networks import network_change
from biotempo.plot.noise import noise_check
from biotempo.plot.phases import (
    break_evidence,
    driver_profiles,
    phase_heatmap,
    segmentations,
    time_similarity,
)
from biotempo.plot.runs import (
    duration_against_velocity,
    length_against_velocity,
    run_length_fits,
    velocity_peaks,
)
from biotempo.plot.samples import sample_components, sample_noise
from biotempo.plot.saving import save
from biotempo.plot.style import STATE_COLOURS
from biotempo.plot.tracks import path, track

__all__ = [
    "EVENT_COLOURS",
    "STATE_COLOURS",
    "against_tracing",
    "ageing_shapes",
    "bands",
    "break_evidence",
    "calibration_curve",
    "cargo_classes",
    "cluster_profile",
    "comet_speeds",
    "coverage",
    "detection_limits",
    "diffusion_coefficients",
    "driver_profiles",
    "duration_against_velocity",
    "effects",
    "event_rates",
    "feature_heatmap",
    "feature_profile",
    "growth_lifetimes",
    "guide_density",
    "kymograph",
    "length_against_velocity",
    "life_history",
    "map_fidelity",
    "msd",
    "network_change",
    "noise_check",
    "path",
    "periodogram",
    "phase_heatmap",
    "run_length_fits",
    "run_lengths",
    "sammon_map",
    "sample_components",
    "sample_noise",
    "save",
    "segmentations",
    "superplot",
    "time_similarity",
    "track",
    "uncertainty",
    "velocities",
    "velocity_peaks",
    "velocity_states",
]
