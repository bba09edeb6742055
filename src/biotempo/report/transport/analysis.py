"""Everything that the transport report measures on a parse, computed once."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from biotempo.plot.labels import UnitLabels
from biotempo.transport import (
    ParsedTracks,
    PreferredVelocities,
    RunLengths,
    RunStatistics,
    fit_run_lengths,
    preferred_velocities,
    run_statistics,
)
from biotempo.transport.diffusion import diffusion_summary
from biotempo.transport.options import RunLengthOptions, VelocityOptions
from biotempo.transport.validation import DetectionLimits, detection_limits
from biotempo.transport.visibility import main_groups
from biotempo.transport.wander import with_wander

# Each group's limits take a dozen simulations, so with more groups only the noisiest have them.
MOST_LIMITS = 12


@dataclass(frozen=True, eq=False)
class Analysis:
    """A parse, with its statistics."""

    parsed: ParsedTracks
    statistics: RunStatistics
    lengths: RunLengths
    preferred: PreferredVelocities
    limits: DetectionLimits
    diffusion: pd.DataFrame
    noise: pd.DataFrame

    @classmethod
    def of(
        cls, parsed: ParsedTracks, lengths: RunLengthOptions, velocities: VelocityOptions
    ) -> Self:
        """Measure a parse."""
        noisiest = main_groups(parsed.noise).nlargest(MOST_LIMITS, "step_sd").sort_index()
        return cls(
            parsed,
            run_statistics(parsed, censor=lengths.censor),
            fit_run_lengths(parsed, **vars(lengths)),
            preferred_velocities(parsed, **vars(velocities)),
            detection_limits(replace(parsed, noise=noisiest), seed=lengths.seed),
            diffusion_summary(parsed),
            with_wander(parsed),
        )

    @property
    def units(self) -> UnitLabels:
        """How to write each kind of quantity."""
        return UnitLabels.of(self.parsed.tracks)

    @property
    def conditions(self) -> list[str]:
        """Those with a parsed track, in order."""
        return list(self.parsed.diagnostics["condition"].unique())

    @property
    def has_runs(self) -> bool:
        """Whether any run was found."""
        return bool((self.parsed.runs["kind"] != "pause").any())
