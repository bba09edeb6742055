"""Phases of a time course: when many features change together, and which of them do."""

from biotempo.phases.find import find_phases
from biotempo.phases.network.edges import PhaseNetworks, phase_networks
from biotempo.phases.result import Phases
from biotempo.phases.settings import PhaseSettings

__all__ = ["PhaseNetworks", "PhaseSettings", "Phases", "find_phases", "phase_networks"]
