"""How well a parse recovers known motion, and what it could find under a user's own noise."""

from biotempo.transport.validation.accuracy import ParsingAccuracy, parsing_accuracy
from biotempo.transport.validation.gaussians import TwoGaussians, fit_two_gaussians
from biotempo.transport.validation.limits import DetectionLimits, LimitSettings, detection_limits

__all__ = [
    "DetectionLimits",
    "LimitSettings",
    "ParsingAccuracy",
    "TwoGaussians",
    "detection_limits",
    "fit_two_gaussians",
    "parsing_accuracy",
]
