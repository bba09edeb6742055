"""The rates, lengths and durations that define an event."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.units import parse_duration, parse_length, parse_speed

KINDS = ("growth", "shortening", "attenuation", "unclassified")
GROWTH, SHORTENING, ATTENUATION, UNCLASSIFIED = range(len(KINDS))
MINUTE = 60.0
# Clicks lie on a grid, so values often equal a cut-off. They must pass however they were rounded.
SLACK = 1 - 1e-9

# For the last word of a cut-off's name: how to read it from text, and an example.
_QUANTITIES: dict[str, tuple[Callable[[str], float], str]] = {
    "rate": (lambda text: parse_speed(text) * MINUTE, "0.5um/min"),
    "length": (parse_length, "0.5um"),
    "duration": (parse_duration, "30s"),
    "factor": (float, "4"),
}


@dataclass(frozen=True, kw_only=True)
class Cutoffs:
    """What counts as an event. The first eight defaults are those of Bhattacharya et al. (2008).

    Rates are in um/min, lengths in um and durations in s. None is negative.

    Attributes
    ----------
    growth_rate, shortening_rate
        The least rates of growth and of shortening. Anything between them is attenuation.
    growth_length, shortening_length, attenuation_duration
        The least size of an event of each kind.
    step_growth_length, step_shortening_length, step_attenuation_duration
        The same for one step between two points, which only the method "rules" labels.
    seed_length
        A tip this close to the seed has reached it, so its regrowth is no rescue.
    gap_duration
        Traced polylines that end and start within this time are one life history.
    jump_factor
        A brief fitted rise this many times faster than the condition's usual growth is a tracking
        error. With 0, none is.
    scatter_length
        A track whose points lie a median of more than this from its fit is unreliable: it keeps its
        events, but they count toward no measure. With 0, none is.

    Examples
    --------
    >>> Cutoffs(attenuation_duration=10) == Cutoffs.parse(attenuation_duration="10s")
    True
    """

    growth_rate: float = 0.5
    shortening_rate: float = 0.5
    growth_length: float = 0.06
    shortening_length: float = 0.6
    attenuation_duration: float = 30.0
    step_growth_length: float = 0.05
    step_shortening_length: float = 0.5
    step_attenuation_duration: float = 4.0
    seed_length: float = 0.6
    gap_duration: float = 5.0
    jump_factor: float = 4.0
    scatter_length: float = 0.6

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            is_number = isinstance(value, int | float | np.integer | np.floating)
            if not (is_number and 0 <= value < math.inf) or (value == 0 and name.endswith("rate")):
                raise _refusal(name, value)

    @classmethod
    def parse(cls, **values: str | float) -> Self:
        """Cut-offs from text with units, such as "10nm/s". A bare number has the field's unit."""
        names = [field.name for field in fields(cls)]
        if unknown := [name for name in values if name not in names]:
            raise InputError(f"There is no cut-off {unknown[0]!r}. Use {', '.join(names)}.")
        return cls(**{name: _number(name, value) for name, value in values.items()})

    def kinds_by_rate(self, change: Floats, duration: Floats) -> Integers:
        """The kind that each rate alone suggests."""
        minutes = SLACK * duration / MINUTE
        return np.select(
            [
                (change > 0) & (change >= self.growth_rate * minutes),
                (change < 0) & (-change >= self.shortening_rate * minutes),
            ],
            [GROWTH, SHORTENING],
            ATTENUATION,
        )

    def kinds_of_steps(self, change: Floats, duration: Floats) -> Integers:
        """The paper's simple events: each step's kind, by its rate and its size."""
        kinds = self.kinds_by_rate(change, duration)
        least = np.array(
            [self.step_growth_length, self.step_shortening_length, self.step_attenuation_duration]
        )
        size = np.where(kinds == ATTENUATION, duration, np.abs(change))
        return np.where(size >= SLACK * least[kinds], kinds, UNCLASSIFIED)


def _quantity(name: str) -> tuple[Callable[[str], float], str]:
    return _QUANTITIES[name.rpartition("_")[2]]


def _number(name: str, value: str | float) -> float:
    try:
        return float(value)
    except ValueError:
        read, _ = _quantity(name)
    try:
        return read(str(value))
    except ValueError:
        raise _refusal(name, value) from None


def _refusal(name: str, value: object) -> InputError:
    least = "above zero" if name.endswith("rate") else "of zero or more"
    return InputError(
        f"--{name.replace('_', '-')} must be a number {least}, such as {_quantity(name)[1]}, not "
        f"{value!r}. In Python, Cutoffs takes numbers and Cutoffs.parse takes text."
    )


PUBLISHED = Cutoffs()
