"""Compiled loops of the phase analysis."""
