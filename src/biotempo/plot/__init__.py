"""Figures. Each function takes a result and an optional `ax`, and returns the axes."""

from biotempo.plot.distributions import run_lengths, velocities
from biotempo.plot.saving import save
from biotempo.plot.style import STATE_COLOURS
from biotempo.plot.tracks import path, track

__all__ = ["STATE_COLOURS", "path", "run_lengths", "save", "track", "velocities"]
