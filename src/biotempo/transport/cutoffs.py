"""Cut-offs that users give as text with a unit, or as a number in the tracks' own units."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from biotempo.core.errors import InputError, parsed_option
from biotempo.core.units import parse_duration, parse_length, parse_speed
from biotempo.data import Tracks


@dataclass(frozen=True)
class Cutoff:
    """An option, with its usual value in physical units."""

    option: str
    usual: str
    parse: Callable[[str], float]
    zero_allowed: bool = False

    def resolve(self, given: float | str | None, tracks: Tracks) -> float | None:
        """The value in the tracks' units, or None if the usual one cannot be expressed in them."""
        if given is None:
            return self.parse(self.usual) if tracks.has_physical_units else None
        try:
            value = float(given)
        except ValueError:
            value = parsed_option(self.option, given, self.parse)
            if not tracks.has_physical_units:
                raise InputError(
                    f"`{self.option}={given!r}` needs tracks in known units. Give their units or "
                    "scale, or give it as a bare number in the file's own units."
                ) from None
        if not (0 < value < math.inf or (self.zero_allowed and value == 0)):
            raise InputError(
                f"`{self.option}=` must be above zero, such as {self.usual}, not {given}."
            )
        return value


# The first three are those of Petrov et al.
PAUSE_SPEED = Cutoff("pause_speed", "100nm/s", parse_speed)
MAX_RMS = Cutoff("max_rms", "20nm", parse_length)
MIN_DURATION = Cutoff("min_duration", "0.4s", parse_duration, zero_allowed=True)
MIN_LENGTH = Cutoff("min_length", "50nm", parse_length, zero_allowed=True)
# Well above localisation error, and about what shows as a slope on a kymograph.
MIN_TRAVEL = Cutoff("min_travel", "500nm", parse_length, zero_allowed=True)
MAX_LAG = Cutoff("max_lag", "2s", parse_duration)
# In um^2/s. In one second, this strays about as far along an axis as the usual pause speed leads.
PAUSE_DIFFUSION = 0.005
