"""Simulated example files, and the commands that analyse them.

Each module here has a `TITLE`, its `tables()`, and the `command(examples, output)` that reads them.
"""
