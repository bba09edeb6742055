"""The command line: one module a command.

A command imports its workflow only when it runs, so that `--help` answers at once.
"""

from biotempo.cli.app import main

__all__ = ["main"]
