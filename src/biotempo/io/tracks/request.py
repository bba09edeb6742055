"""What the user asks of one file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from biotempo.core.option_types import ColumnChoices
from biotempo.io.tracks.calibration import Calibration

CLOCKS = frozenset({"time", "frame"})


@dataclass(frozen=True)
class Request:
    """The user's choice of columns and format, and what they say about units."""

    choices: ColumnChoices
    calibration: Calibration
    format: str = "auto"
    is_sideways: bool = False

    def with_defaults(self, columns: Mapping[str, str | None]) -> Self:
        """The request, with a format's columns for whatever the user left open."""
        settled = set(self.choices)
        if any(map(self.choices.get, CLOCKS)):
            settled |= CLOCKS
        defaults = {
            role: header
            for role, header in columns.items()
            if role not in settled and (header is None or header not in self.choices.values())
        }
        return replace(self, choices={**defaults, **self.choices})
