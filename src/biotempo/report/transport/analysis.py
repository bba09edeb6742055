"""The results that the transport report shows."""

from dataclasses import dataclass

import pandas as pd

from biotempo.plot.labels import UnitLabels
from biotempo.transport import (
    Motility,
    ParsedTracks,
    PreferredVelocities,
    RunLengths,
    RunStatistics,
)
from biotempo.transport.runs import DIRECTIONS
from biotempo.transport.validation import DetectionLimits


@dataclass(frozen=True, eq=False)
class TransportResults:
    """A parse, with its statistics."""

    parsed: ParsedTracks
    motility: Motility
    statistics: RunStatistics
    lengths: RunLengths
    preferred: PreferredVelocities
    limits: DetectionLimits
    diffusion: pd.DataFrame
    noise: pd.DataFrame

    @property
    def units(self) -> UnitLabels:
        """How to write each kind of quantity."""
        return UnitLabels.of(self.parsed.tracks)

    @property
    def conditions(self) -> list[str]:
        """Those with a parsed track, in order."""
        return list(self.parsed.diagnostics["condition"].unique())

    @property
    def was_fitted(self) -> bool:
        """Whether any track was filmed. Clicked lines have no noise model."""
        return not self.noise.empty

    @property
    def has_runs(self) -> bool:
        """Whether any run was found."""
        return bool(self.parsed.runs["kind"].isin(DIRECTIONS).any())
