"""The options of the analyses of phases."""

from dataclasses import dataclass
from typing import Annotated, Literal

from biotempo.core.options import Options
from biotempo.core.rules import OnlyWith, Within

NetworkProperty = Literal["density", "degree", "closeness", "betweenness"]
Similarity = Literal["pearson", "spearman", "euclidean", "mutual_information"]
Penalty = Literal["count", "length", "none"]

# The paper's shortest segment. Over fewer points, almost any two features correlate.
FEWEST_FOR_CORRELATION = 4
# From this many times on, surrogates have enough to rearrange to show a change of co-expression.
FEWEST_FOR_PATTERN = 16
PUBLISHED_MIN_CV = 1.0
_NETWORK = OnlyWith("method", "network")


@dataclass(frozen=True, kw_only=True)
class PhaseOptions(Options):
    """How phases are found. In a result, `min_length` and `min_cv` hold what was used.

    Parameters
    ----------
    n_breaks
        The number of breaks, for a coarser or finer division. By default the data choose it, and
        a course that is not shown to change has none.
    min_length
        The fewest times in a phase. The default is 1 with replicates and 2 without, and 4 where
        phases differ in co-expression.
    method
        subspace finds changes of level and of co-expression, and tests them. network is the method
        of Omranian et al. (2013), which makes neighbouring phases' networks differ most.
    similarity
        What joins two features in a network.
    edge_level
        The share of unrelated pairs that get an edge by chance.
    network_property
        With the network method, what is compared between two networks.
    penalty
        With the network method, a break costs more the more there are (count), or the shorter its
        phase (length), or nothing (none).
    min_cv
        With the network method, keep features whose sd is at least this multiple of their mean,
        before any log. The default is 1, or no filter for signed data.
    max_features
        With the network method, then keep only this many, the most variable.
    """

    n_breaks: Annotated[int | None, Within(0)] = None
    min_length: Annotated[int | None, Within(1)] = None
    method: Literal["subspace", "network"] = "subspace"
    similarity: Similarity = "pearson"
    # The surrogates hold about 16,000 pairs, which cannot place a threshold further out.
    edge_level: Annotated[float, Within(0.001, 0.5)] = 0.01
    network_property: Annotated[NetworkProperty, _NETWORK] = "degree"
    penalty: Annotated[Penalty, _NETWORK] = "count"
    min_cv: Annotated[float | None, Within(0), _NETWORK] = None
    max_features: Annotated[int | None, Within(3), _NETWORK] = None


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(Options):
    """How each phase's network is exported.

    Parameters
    ----------
    max_nodes
        The most features in the exported networks: the best drivers of each break, or with no
        break the most variable features.
    """

    max_nodes: Annotated[int, Within(2, 3000)] = 300
