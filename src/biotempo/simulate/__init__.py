"""Tracks and time courses whose truth is known, and scores against that truth."""

from biotempo.simulate.bands import SimulatedResponses, responses
from biotempo.simulate.cargo import reversals, runs_and_pauses, speed_changes, still
from biotempo.simulate.cells import SimulatedCargo, cell_cargo, single_motors
from biotempo.simulate.diffusion import diffusion
from biotempo.simulate.experiments import (
    SimulatedExperiment,
    cargo_experiment,
    microtubule_experiment,
)
from biotempo.simulate.features import (
    SimulatedFeatures,
    changing_features,
    cycling_features,
    differing_features,
)
from biotempo.simulate.kymographs import SimulatedKymograph, cargo_kymograph, microtubule_kymograph
from biotempo.simulate.microtubules import SimulatedMicrotubules, dynamic_instability
from biotempo.simulate.noise import MIXED, TETHER, WHITE, Noise
from biotempo.simulate.phases import (
    SimulatedCourse,
    replicated_steps,
    rewired_modules,
    switching_profiles,
)
from biotempo.simulate.recording import SimulatedTracks
from biotempo.simulate.scores import ChangeScores, change_scores

__all__ = [
    "MIXED",
    "TETHER",
    "WHITE",
    "ChangeScores",
    "Noise",
    "SimulatedCargo",
    "SimulatedCourse",
    "SimulatedExperiment",
    "SimulatedFeatures",
    "SimulatedKymograph",
    "SimulatedMicrotubules",
    "SimulatedResponses",
    "SimulatedTracks",
    "cargo_experiment",
    "cargo_kymograph",
    "cell_cargo",
    "change_scores",
    "changing_features",
    "cycling_features",
    "differing_features",
    "diffusion",
    "dynamic_instability",
    "microtubule_experiment",
    "microtubule_kymograph",
    "replicated_steps",
    "responses",
    "reversals",
    "rewired_modules",
    "runs_and_pauses",
    "single_motors",
    "speed_changes",
    "still",
    "switching_profiles",
]
