"""Compiled loops. Those that call one another share a file, or numba's cache would go stale."""
