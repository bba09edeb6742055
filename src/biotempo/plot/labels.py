"""Units and users' names, as they are shown to a reader."""

from dataclasses import dataclass
from typing import Self

from biotempo.core.results import DIFFUSIVITY, FREQUENCY, LENGTH, SPEED, TIME
from biotempo.data import Tracks


@dataclass(frozen=True)
class UnitLabels:
    """How to write the unit of each kind of quantity."""

    length: str
    time: str
    speed: str
    diffusion: str
    frequency: str

    @classmethod
    def of(cls, tracks: Tracks) -> Self:
        """The labels for a batch of tracks and for whatever is measured from it."""
        kinds = LENGTH, TIME, SPEED, DIFFUSIVITY, FREQUENCY
        return cls(*(kind.format_map(tracks.unit_names) for kind in kinds))


def short_name(name: object, width: int = 32) -> str:
    """A name on one line, shortened in the middle, where names differ least.

    Examples
    --------
    >>> short_name("control/cell 12/track 7", width=15)
    'control…track 7'
    """
    # A control character would make an SVG file unreadable.
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    half = (width - 1) // 2
    return text if len(text) <= width else f"{text[:half]}…{text[-half:]}"
