"""Containers that are validated once, then trusted."""

from biotempo.data.tracks import Tracks

__all__ = ["Tracks"]
