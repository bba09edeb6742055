"""Compiled loops of the tracers. Lengths are in pixels, and times in rows."""
