"""Units of length and time. Calibrated data is held in um and s."""

from typing import Literal

LengthUnit = Literal["um", "px", "unknown"]
TimeUnit = Literal["s", "frame", "unknown"]
