"""The options of comparisons and maps."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from biotempo.core.options import Options
from biotempo.core.rules import Within, Written
from biotempo.transport.options import MotilityOptions

PUBLISHED_BINS = 18


@dataclass(frozen=True, kw_only=True)
class ComparisonOptions(Options):
    """How conditions are compared. In a result, `measures` and `models` name those used.

    Parameters
    ----------
    control
        The condition to test each of the others against. By default all pairs are tested.
    paired
        Whether replicates of one name belong together, as those of one day or preparation do.
    measures
        What to test, as named in the table of tests; by default all that can be trusted.
    models
        What to map: growth_rate (run_speed for cargo), histogram, haar, markov, periodogram
        (microtubules only), or in Python any `Model`. By default, all that are built in.
    bins
        The number of bins of the histogram model, besides an open one above them.
    """

    heading: ClassVar[str] = "Comparing conditions"
    control: str | None = None
    paired: bool = False
    measures: tuple[str, ...] | None = None
    models: Annotated[Any, Written(tuple[str, ...] | None)] = None
    bins: Annotated[int, Within(1, 200)] = PUBLISHED_BINS


@dataclass(frozen=True, kw_only=True)
class ComparisonAndMotilityOptions(MotilityOptions, ComparisonOptions):
    """All that `compare` takes. Those of motility say how cargo is measured."""


@dataclass(frozen=True, kw_only=True)
class MapOptions(Options):
    """How points are placed.

    Parameters
    ----------
    method
        lbfgs refines several good starts. descent is the iteration of Bhattacharya et al. (2008),
        from five random ones.
    dimensions
        The number of axes.
    """

    method: Literal["lbfgs", "descent"] = "lbfgs"
    dimensions: Annotated[int, Within(1, 100)] = 2


@dataclass(frozen=True, kw_only=True)
class DistanceOptions(Options):
    """How rows of measures become distances.

    Parameters
    ----------
    metric
        The distance between two rows of measures, as SciPy defines it.
    scale
        sd gives each measure a mean of 0 and a standard deviation of 1, so that its unit does not
        matter. none suits measures that share a unit.
    """

    metric: Literal["euclidean", "cityblock", "chebyshev", "cosine", "correlation"] = "euclidean"
    scale: Literal["sd", "none"] = "sd"
