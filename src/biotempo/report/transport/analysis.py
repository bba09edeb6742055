"""The results that the transport report shows."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from biotempo.core.results import DIFFUSIVITY, Table, units_of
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

COEFFICIENTS = {DIFFUSIVITY: "median_coefficient lower_quartile upper_quartile"}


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

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Every table that is saved."""
        parsed = self.parsed
        of_runs = self.statistics, self.lengths, self.preferred
        results = [self.motility, parsed, self.limits]
        results += of_runs if parsed.settings.pause_speed else ()
        found = {name: table for result in results for name, table in result.tables.items()}
        found["noise"] = replace(found["noise"], frame=self.noise)
        found["diffusion"] = Table(
            "diffusion",
            "The tracks of each condition that diffuse at any time, and their coefficients.",
            self.diffusion,
            units_of(COEFFICIENTS, parsed.unit_names),
        )
        if not parsed.settings.polarity:
            del found["polarity"]
        return found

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
