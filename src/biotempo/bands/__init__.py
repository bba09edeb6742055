"""Uncertainty between the measured times of a course, and which time to measure next."""

from biotempo.bands.components import Components
from biotempo.bands.estimate import estimate_bands
from biotempo.bands.inflexion.density import guide_density
from biotempo.bands.result import Bands
from biotempo.bands.settings import BandSettings
from biotempo.bands.suggest import Suggestions, suggest_times
from biotempo.bands.validation import Coverage, validate_bands

__all__ = [
    "BandSettings",
    "Bands",
    "Components",
    "Coverage",
    "Suggestions",
    "estimate_bands",
    "guide_density",
    "suggest_times",
    "validate_bands",
]
