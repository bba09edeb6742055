"""Whole runs, from their settings: read, analyse, write.

Nothing is imported here, so that settings can be checked before the numerical libraries load.
"""
