"""Units and users' names, as they are shown to a reader."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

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


def short_names(names: Iterable[object], width: int = 32) -> dict[Any, str]:
    """Each name shortened, but never so far that two look alike.

    Examples
    --------
    >>> [*short_names([f"HeLa cells, {dose} nM taxol, day 1" for dose in (5, 50)], 12).values()]
    ['…5…', '…50…']
    """
    whole = {name: str(name) for name in names}
    if len({short_name(text, width) for text in whole.values()}) < len(whole):
        words = {name: re.findall(r"[^\W_]+|.", text, re.DOTALL) for name, text in whole.items()}
        head = _shared([*words.values()])
        tail = _shared([parts[head:][::-1] for parts in words.values()])
        whole = {
            name: "…" * bool(head) + "".join(parts[head : len(parts) - tail]) + "…" * bool(tail)
            for name, parts in words.items()
        }
    longest = max(map(len, whole.values()), default=0)
    while (
        len({short_name(text, width) for text in whole.values()}) < len(whole) and width < longest
    ):
        width += 2
    return {name: short_name(text, width) for name, text in whole.items()}


def _shared(lists: list[list[str]]) -> int:
    """How many items they all begin with."""
    differs = (len(set(items)) > 1 for items in zip(*lists, strict=False))
    return next((place for place, apart in enumerate(differs) if apart), min(map(len, lists)))
