"""Layouts and programs. A module has its `FORMAT`, and a line in `registry`."""
