"""The points of one table, as they were read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from biotempo.core.units import Unit
from biotempo.data.tracks import AXES, PositionKind
from biotempo.io.labels import Labels
from biotempo.io.table import SourceTable


@dataclass(frozen=True)
class Points:
    """Points in any order, some perhaps incomplete.

    Attributes
    ----------
    source, rows
        The table, and each point's row in it.
    numbers
        The time, the axes, and any seed and polarity. What is missing is not finite.
    labels
        Whichever of track, condition, replicate, movie and polyline the table gives.
    units
        The unit that the table states for the time and for each axis and seed, if any.
    rejected
        The reason why each track that the source itself rules out has no points here.
    """

    source: SourceTable
    rows: NDArray[np.integer]
    numbers: dict[str, NDArray[np.float64]]
    labels: dict[str, Labels]
    units: dict[str, Unit | None]
    notes: tuple[str, ...] = ()
    position_kind: PositionKind = "position"
    rejected: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def positions(self) -> list[NDArray[np.float64]]:
        """The coordinates along each axis."""
        return [self.numbers[axis] for axis in AXES if axis in self.numbers]

    def locate(self, point: int) -> str:
        """Where a user finds this point."""
        return self.source.locate(int(self.rows[point]))

    def take(self, chosen: NDArray[Any]) -> Self:
        """Some of the points, chosen by index or by mask."""
        if chosen.dtype == bool and chosen.all():
            return self
        return replace(
            self,
            rows=self.rows[chosen],
            numbers={column: values[chosen] for column, values in self.numbers.items()},
            labels={column: labels[chosen] for column, labels in self.labels.items()},
        )

    def with_labels(self, **labels: Labels) -> Self:
        """The points with new or other labels."""
        return replace(self, labels=self.labels | labels)

    def with_notes(self, *notes: str) -> Self:
        """The points with further notes."""
        return replace(self, notes=(*self.notes, *notes))


# A format's way with tracks that repeat a time. It is given points sorted by track and time.
Untangler = Callable[[Points], Points]
