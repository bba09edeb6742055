"""What an option's type cannot say of it. These go in `Annotated`."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

from biotempo.core.units import Quantity, in_unit


@dataclass(frozen=True)
class Within:
    """A finite number between two limits. With `above`, the lower one is not allowed."""

    low: float
    high: float = math.inf
    above: bool = False

    def __contains__(self, number: float) -> bool:
        is_open_end = number == math.inf or (self.above and number == self.low)
        return self.low <= number <= self.high and not is_open_end

    def __str__(self) -> str:
        if self.high < math.inf:
            return f"from {self.low:,} to {self.high:,}"
        return f"above {self.low:,}" if self.above else f"of {self.low:,} or more"


@dataclass(frozen=True)
class InUnit:
    """A number in this unit, which may be given as text in any other, such as "10nm/s"."""

    kind: ClassVar[Any] = Quantity
    unit: str

    def number(self, value: Quantity) -> float:
        """The value in the unit."""
        return in_unit(value, self.unit)


@dataclass(frozen=True)
class OnlyWith:
    """An option that is refused, rather than ignored, unless another has this value."""

    option: str
    value: object


@dataclass(frozen=True)
class Written:
    """The type on a command line, of an option that takes objects in Python and checks them."""

    kind: Any
