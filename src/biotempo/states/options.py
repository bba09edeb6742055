"""Options that several analyses of states share."""

from dataclasses import dataclass

from biotempo.core.options import Options

# Clicked lines that end and start within so many seconds are one record, as clicks are inexact.
TRACED_GAP = 5.0


@dataclass(frozen=True, kw_only=True)
class Censoring(Options):
    """For whatever counts the ends of runs.

    Parameters
    ----------
    censor
        Whether a track's ends cut its runs short. Turn it off if each track is a motor's whole
        visit, from landing to release.
    """

    censor: bool = True
