"""The options of bands, and of the choice of times."""

from dataclasses import dataclass
from typing import Annotated, Literal

from biotempo.core.options import Options, Seeded
from biotempo.core.rules import OnlyWith, Within

Method = Literal["gp", "inflexion"]
Scale = Literal["auto", "linear", "log"]
Criterion = Literal["change", "width", "area"]
SuggestionCount = Annotated[int, Within(1, 1000)]

# The nested regions of Falin and Tyler, in percent.
REGIONS = (20, 75, 95)
FEWEST_CELLS = 64


@dataclass(frozen=True, kw_only=True)
class Scope(Options):
    """Which features matter, and along what axis.

    Parameters
    ----------
    axis
        How distances along the course count. auto takes a log axis for a treatment other than time
        whose levels form a dilution series.
    features
        The names of the features that matter; by default all. The gp method still learns from all.
    """

    axis: Scale = "auto"
    features: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class BandOptions(Seeded, Scope):
    """How bands are estimated. In a result, `axis` is never "auto".

    Parameters
    ----------
    method
        gp predicts a new measurement (the mean of as many replicates as a typical time has) from
        Gaussian processes that the features share. inflexion is the method of Falin and Tyler
        (2011), whose bands are often far too narrow.
    components
        Describe this many principal components instead of the features.
    solver
        With the inflexion method: direct integration, or monte_carlo, which suits only a few times.
    cells
        The direct solver's cells at each guide point; half as many, but at least 64, for each draw
        of the measurement errors.
    paths
        The plausible paths that the Monte Carlo solver collects.
    """

    method: Method = "gp"
    components: Annotated[int | None, Within(1, 100)] = None
    solver: Annotated[Literal["direct", "monte_carlo"], OnlyWith("method", "inflexion")] = "direct"
    cells: Annotated[int, Within(FEWEST_CELLS, 4096)] = 128
    paths: Annotated[int, Within(200, 1_000_000)] = 10_000


@dataclass(frozen=True, kw_only=True)
class ChoiceOptions(Scope):
    """Among which times the next are chosen, and by what.

    Parameters
    ----------
    candidates
        The times of the samples that could be assayed, within the measured range. By default any
        time in that range.
    criterion
        change removes the most variance over all candidates, which is largest where the features
        change and bend most. The two of Falin and Tyler (2011) take the largest product of the
        features' 95% band widths (width), or the most central time in the interval with the
        largest product of band areas (area).
    """

    candidates: tuple[float, ...] | None = None
    criterion: Criterion = "change"


@dataclass(frozen=True, kw_only=True)
class SuggestionOptions(ChoiceOptions):
    """How the next times are chosen.

    Parameters
    ----------
    count
        How many to choose. They are chosen together, and then ranked.
    """

    count: SuggestionCount = 1


@dataclass(frozen=True, kw_only=True)
class CoverageOptions(Options):
    """How bands are checked.

    Parameters
    ----------
    withhold
        Measured times, other than the first and last, to withhold together and check the bands
        against. By default every other time is withheld, and then the rest.
    """

    withhold: tuple[float, ...] | None = None


def region_levels(regions: tuple[float, ...] = REGIONS) -> list[float]:
    """The quantile levels at the lower and upper edge of each central region.

    Examples
    --------
    >>> region_levels((20, 75))
    [0.4, 0.6, 0.125, 0.875]
    """
    return [(100 + side * region) / 200 for region in regions for side in (-1, 1)]
