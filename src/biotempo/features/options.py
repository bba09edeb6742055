"""The options of the tests of features."""

from dataclasses import dataclass
from typing import Annotated, Literal

from biotempo.core.options import Options, Seeded
from biotempo.core.rules import Within
from biotempo.core.units import Quantity

Method = Literal["learnt", "moderated"]


@dataclass(frozen=True, kw_only=True)
class FeatureOptions(Options):
    """How features are tested.

    Parameters
    ----------
    fdr
        The false discovery rate: a feature is significant if its adjusted p-value is at most this.
    method
        learnt finds, across the features, the noise that samples share and the shapes that real
        changes take. moderated learns only the features' variances: it is the moderated F test of
        Smyth (2004).
    """

    fdr: Annotated[float, Within(0.0001, 0.5)] = 0.05
    method: Method = "learnt"


@dataclass(frozen=True, kw_only=True)
class DifferenceOptions(FeatureOptions):
    """How conditions are compared. In a result, `control` holds what was used.

    Parameters
    ----------
    control
        The condition with which the others are compared. The default is the first.
    """

    control: str | None = None


@dataclass(frozen=True, kw_only=True)
class RhythmOptions(FeatureOptions):
    """How rhythms are found.

    Parameters
    ----------
    period
        The length of a cycle, such as 24h, or a number in the course's unit of time. Without it,
        the period that the features share is searched for.
    """

    period: Quantity | None = None


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(FeatureOptions, Seeded):
    """How the features that change are grouped.

    Parameters
    ----------
    n_clusters
        The number of clusters. By default the data choose it.
    seed
        The seed of the clusters' random starts.
    """

    n_clusters: Annotated[int | None, Within(1, 50)] = None
