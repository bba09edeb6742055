"""What every method is bound by, and what it hands back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.phases.options import PhaseOptions
from biotempo.phases.profiles import Profiles

LEVEL, COEXPRESSION = "level", "co-expression"
FEWEST_TIMES = 4
FEWEST_FEATURES = 3
# The work grows as the cube of the samples.
MOST_SAMPLES = 4000
# Finer divisions are on offer up to a quarter of the times, kept within this range.
OFFERED_BREAKS = (12, 50)


@dataclass(frozen=True, eq=False)
class Division:
    """A method's answer. A break is the position of the first time after it.

    Attributes
    ----------
    profiles, settings
        What was used, after any filter and with any default filled in.
    description
        The method, for the methods paragraph.
    candidates, gains, penalties
        For each number of breaks from 0: the best breaks, what they gain, and what that must beat.
    count
        The chosen number.
    kinds, abrupt, support
        One value for each chosen break, or one for all.
    """

    profiles: Profiles
    settings: PhaseOptions
    description: str
    candidates: list[Integers]
    gains: Floats
    penalties: Floats
    count: int
    kinds: Sequence[str] | str = LEVEL
    abrupt: Flags | bool = False
    support: Floats | float = math.nan
    p_value: float = math.nan
    sweep: dict[float, Integers] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def breaks(self) -> Integers:
        """The chosen segmentation."""
        return self.candidates[self.count]


@dataclass(frozen=True)
class Limits:
    """The number of times, the shortest phase, and the user's number of breaks, if any."""

    times: int
    min_length: int
    n_breaks: int | None = None

    @classmethod
    def of(
        cls, profiles: Profiles, settings: PhaseOptions, usual_length: int, most_times: int
    ) -> Self:
        """From a method's own shortest phase and longest course; or refuse the course."""
        limits = cls(len(profiles.times), settings.min_length or usual_length, settings.n_breaks)
        name, (features, samples) = profiles.course.name, profiles.values.shape
        limits._require_enough_times(name)
        if limits.times > most_times:
            raise InputError(
                f"{name} has {limits.times:,} times, and `method={settings.method!r}` takes up to "
                f"{most_times}. Give neighbouring samples the same time, or analyse it in parts."
            )
        if samples > MOST_SAMPLES:
            raise InputError(
                f"{name} has {samples:,} samples, and phases are found in up to {MOST_SAMPLES:,}. "
                "If they are single cells, add them up within each replicate."
            )
        if features < FEWEST_FEATURES:
            raise InputError(
                f"{name} has too few features that vary and are at least half present: "
                f"{features}, where {FEWEST_FEATURES} are needed."
            )
        return limits

    @property
    def max_breaks(self) -> int:
        """The most breaks on offer."""
        offered = min(max(self.times // 4, OFFERED_BREAKS[0]), OFFERED_BREAKS[1])
        return min(self.times // self.min_length - 1, max(offered, self.n_breaks or 0))

    def choose(self, found: int) -> int:
        """The user's number of breaks, or else the number found."""
        return found if self.n_breaks is None else self.n_breaks

    def _require_enough_times(self, name: str) -> None:
        phases = max(self.n_breaks or 0, 1) + 1
        needed = max(FEWEST_TIMES, phases * self.min_length)
        if self.times < needed:
            why = "to tell a break from a trend"
            if needed > FEWEST_TIMES:
                options = "`n_breaks=` or " * bool(self.n_breaks) + "`min_length=`"
                why = f"for {phases} phases of {self.min_length} or more. Lower {options}"
            raise InputError(
                f"{name} has too few times: {self.times}, where {needed} are needed {why}."
            )
