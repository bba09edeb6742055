"""The axis along which bands are drawn: time, or a treatment such as a dose on a log scale."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from biotempo.bands.options import Scale
from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError

# A time this near an end of the range, as a share of the axis, is that end after rounding.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Axis:
    """Turns times into positions from 0 (the first measured) to 1 (the last).

    On a log scale, an untreated control at zero lies one typical step below the lowest dose, and
    the axis is linear between the two.
    """

    times: Floats
    scale: Literal["linear", "log"]
    name: str = "time"

    @classmethod
    def of(cls, times: Floats, scale: Scale, name: str) -> Self:
        """The axis through three or more sorted times, with "auto" settled."""
        if scale == "auto":
            scale = "log" if name != "time" and is_dilution_series(times) else "linear"
        if scale == "log" and times[0] < 0:
            raise InputError(
                f"A log axis cannot hold the {name} {times[0]:g}. Use `axis='linear'`."
            )
        return cls(times, scale, name)

    @property
    def measured(self) -> Floats:
        """Positions of the measured times."""
        return self.positions(self.times)

    @property
    def step(self) -> float:
        """The typical step between the logs of the measured times above zero."""
        return float(np.median(np.diff(np.log(self.times[self.times > 0]))))

    def positions(self, times: ArrayLike) -> Floats:
        """Where times lie. One outside the measured range is refused."""
        wanted = as_numbers(times, f"{self.name}s")
        first, last = self._stretched(self.times[[0, -1]])
        with np.errstate(divide="ignore", invalid="ignore"):
            positions = (self._stretched(wanted) - first) / (last - first)
        outside = ~((positions >= -ROUNDING) & (positions <= 1 + ROUNDING))
        if outside.any():
            raise InputError(
                f"The {self.name} {wanted[outside][0]:g} is outside the measured range, "
                f"{self.times[0]:g} to {self.times[-1]:g}. Bands lie between measurements: "
                f"give {self.name}s within that range, in the same unit."
            )
        return np.asarray(np.clip(positions, 0.0, 1.0))

    def between(self, parts: int) -> Floats:
        """The measured times, with each interval cut into equal parts along the axis."""
        cut = np.linspace if self.scale == "linear" else _geometric
        pieces = [cut(start, end, parts + 1)[:-1] for start, end in pairwise(self.times)]
        return np.concatenate([*pieces, self.times[-1:]])

    def _stretched(self, times: Floats) -> Floats:
        if self.scale == "linear":
            return times
        if self.times[0] > 0:
            return np.log(times)
        lowest = self.times[1]
        above = np.log(np.maximum(times, lowest) / lowest)
        return np.asarray(np.where(times < lowest, self.step * (times / lowest - 1), above))


def is_dilution_series(doses: Floats) -> bool:
    """Whether the doses above zero span tenfold, and are more evenly spaced in their logs."""
    positive = doses[doses > 0]
    if doses[0] < 0 or positive[-1] < 10 * positive[0]:
        return False
    steps, log_steps = np.diff(positive), np.diff(np.log(positive))
    return bool(log_steps.std() / log_steps.mean() <= steps.std() / steps.mean())


def as_numbers(values: ArrayLike, what: str) -> Floats:
    """One number or a list of them, as a flat array."""
    try:
        numbers = np.atleast_1d(np.asarray(values, np.float64))
    except (TypeError, ValueError):
        raise InputError(f"Give the {what} as a list of numbers, without units.") from None
    if numbers.ndim > 1:
        raise InputError(f"Give the {what} as a flat list, not with the shape {numbers.shape}.")
    return numbers


def _geometric(start: float, end: float, count: int) -> Floats:
    return np.geomspace(start, end, count) if start > 0 else np.linspace(start, end, count)
