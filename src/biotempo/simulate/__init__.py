"""Tracks whose true motion is known, and scores against that truth."""

from biotempo.simulate.cargo import reversals, runs_and_pauses, speed_changes, still
from biotempo.simulate.diffusion import diffusion
from biotempo.simulate.microtubules import SimulatedMicrotubules, dynamic_instability
from biotempo.simulate.noise import MIXED, TETHER, WHITE, Noise
from biotempo.simulate.recording import SimulatedTracks
from biotempo.simulate.scores import ChangeScores, change_scores

__all__ = [
    "MIXED",
    "TETHER",
    "WHITE",
    "ChangeScores",
    "Noise",
    "SimulatedMicrotubules",
    "SimulatedTracks",
    "change_scores",
    "diffusion",
    "dynamic_instability",
    "reversals",
    "runs_and_pauses",
    "speed_changes",
    "still",
]
