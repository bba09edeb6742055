"""The one engine that fits straight segments, for cargo and for microtubules."""

from biotempo.piecewise.engine import Fit, fit_tracks

__all__ = ["Fit", "fit_tracks"]
