"""Each phase's network, as an edge list."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.results import Result, Saved
from biotempo.phases.network.similarity import edge_threshold, similarities
from biotempo.phases.options import (
    FEWEST_FOR_CORRELATION,
    FEWEST_FOR_PATTERN,
    NetworkOptions,
    PhaseOptions,
)
from biotempo.phases.profiles import Profiles, z_scores
from biotempo.phases.result import Phases


@dataclass(frozen=True, eq=False, repr=False)
class PhaseNetworks(Result):
    """The network of each phase, over one set of features.

    Attributes
    ----------
    edges
        One row an edge: phase, source, target, similarity. Correlations keep their sign.
    nodes
        The features, best drivers first: node (its name in `edges`, where a repeated feature
        name gets a number) and feature.
    summary
        One row a phase with a network: phase, points (the values that each similarity rests on),
        threshold, edges, and chance_edges (the number expected among unrelated features).
    excluded
        Phases too short for a network: phase, reason.
    settings
        Those of the phases, which give the similarity and the level of an edge.
    """

    edges: Annotated[pd.DataFrame, Saved("The network of each phase, as a list of edges.")]
    nodes: pd.DataFrame
    summary: Annotated[
        pd.DataFrame,
        Saved(
            "The size of each phase's network, beside the edges expected by chance.",
            name="networks",
        ),
    ]
    excluded: pd.DataFrame
    settings: PhaseOptions

    def across(self, break_number: int) -> pd.DataFrame:
        """The union of the two networks at a break: source, target, and change.

        The change is "kept", "lost" or "gained"; the last two are the symmetric difference.
        """
        phases = (break_number, break_number + 1)
        if not set(phases) <= set(self.summary["phase"]):
            raise InputError(
                f"Break {break_number} does not lie between two phases that have networks. "
                f"The phases with one are {self.summary['phase'].tolist()}."
            )
        earlier, later = (
            self.edges.loc[self.edges["phase"] == phase, ["source", "target"]] for phase in phases
        )
        union = earlier.merge(later, how="outer", indicator="change")
        changes = {"left_only": "lost", "right_only": "gained", "both": "kept"}
        return union.assign(change=union["change"].astype(str).map(changes))

    def __repr__(self) -> str:
        return (
            f"PhaseNetworks({len(self.summary)} networks of {len(self.nodes):,} nodes, "
            f"{len(self.edges):,} edges in all, {len(self.excluded)} phases too short)"
        )


@takes(NetworkOptions)
def phase_networks(phases: Phases, **options: Any) -> PhaseNetworks:
    """Join the features that vary together within each phase.

    Similarities are taken over a phase's times, or over its samples in a short course with
    replicates. A phase with fewer than 4 has no network.

    Parameters
    ----------
    phases
        From `find_phases`, whose `similarity` and `edge_level` define an edge.

    Examples
    --------
    >>> import biotempo as bt
    >>> phases = bt.find_phases(bt.simulate.rewired_modules(rng=0).course)
    >>> list(phase_networks(phases).edges.columns)
    ['phase', 'source', 'target', 'similarity']
    """
    max_nodes = NetworkOptions(**options).max_nodes
    settings, profiles = phases.settings, Profiles.of(phases.course)
    by_sample = settings.method != "network" and len(profiles.times) < FEWEST_FOR_PATTERN
    values = z_scores(profiles.adjusted.values) if by_sample else profiles.standardised
    cuts = np.r_[0, phases.phases["samples" if by_sample else "times"].cumsum()]
    rows = _leading_rows(phases, profiles, max_nodes)
    features = phases.course.values.index[rows]
    names = _distinct(features)

    edges, summary, excluded = [_edge_table(0, names, np.zeros((0, 0)), 0)], [], []
    for phase, (start, end) in enumerate(pairwise(cuts), start=1):
        points = int(end - start)
        if points < FEWEST_FOR_CORRELATION:
            excluded.append((phase, f"fewer than {FEWEST_FOR_CORRELATION} points"))
            continue
        threshold = edge_threshold(values, points, settings.similarity, settings.edge_level)
        window = values[rows, start:end]
        strengths = similarities(window, window, settings.similarity).astype(np.float64)
        edges.append(_edge_table(phase, names, strengths, threshold))
        by_chance = settings.edge_level * len(rows) * (len(rows) - 1) / 2
        summary.append((phase, points, threshold, len(edges[-1]), by_chance))
    return PhaseNetworks(
        edges=pd.concat(edges, ignore_index=True),
        nodes=pd.DataFrame({"node": names, "feature": features}),
        summary=pd.DataFrame(
            summary, columns=["phase", "points", "threshold", "edges", "chance_edges"]
        ),
        excluded=pd.DataFrame(excluded, columns=["phase", "reason"]),
        settings=settings,
    )


def _leading_rows(phases: Phases, profiles: Profiles, count: int) -> Integers:
    if phases.drivers.empty:
        return profiles.most_variable(count)
    leaders = pd.concat(map(phases.leading_drivers, phases.breaks["break"]))
    return leaders.sort_index(kind="stable")["row"].drop_duplicates().to_numpy()[:count]


def _distinct(features: "pd.Index[str]") -> "pd.Index[str]":
    """Names that tell apart features which share one, such as two probes of a gene."""
    taken = set(features)
    names: dict[str, None] = {}
    for feature in features:
        name, copy = feature, 1
        while name in names or (copy > 1 and name in taken):
            copy += 1
            name = f"{feature} ({copy})"
        names[name] = None
    return pd.Index(list(names))


def _edge_table(
    phase: int, names: "pd.Index[str]", strengths: Floats, threshold: float
) -> pd.DataFrame:
    sources, targets = np.nonzero(np.triu(abs(strengths) > threshold, 1))
    return pd.DataFrame(
        {
            "phase": np.full(len(sources), phase),
            "source": names[sources],
            "target": names[targets],
            "similarity": strengths[sources, targets].round(6),
        }
    )
