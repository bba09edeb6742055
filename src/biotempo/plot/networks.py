"""The networks on the two sides of a break."""

from typing import Literal, get_args

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.phases import PhaseNetworks
from biotempo.plot.style import labelled_axes

View = Literal["earlier", "later", "union", "difference"]

EDGE_COLOURS = {"kept": "#555555", "lost": "#d55e00", "gained": "#0072b2"}
SHOWN = {
    "earlier": ("lost", "kept"),
    "later": ("gained", "kept"),
    "union": ("lost", "gained", "kept"),
    "difference": ("lost", "gained"),
}


def network_change(
    networks: PhaseNetworks,
    break_number: int = 1,
    view: View = "union",
    *,
    nodes: int = 60,
    ax: Axes | None = None,
) -> Axes:
    """Draw the network before a break, the one after it, their union or their difference.

    Every view has the same circle of nodes, in which the earlier phase's partners sit together.
    Edges are grey if kept, orange if lost and blue if gained.

    Parameters
    ----------
    networks
        The result of `phase_networks`.
    break_number
        Which break, from 1.
    view
        "earlier", "later", "union" or "difference".
    nodes
        How many of the leading features to draw.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from biotempo.phases import phase_networks
    >>> from matplotlib.figure import Figure
    >>> networks = phase_networks(bt.find_phases(bt.simulate.rewired_modules(rng=0).course))
    >>> ax = bt.plot.network_change(networks, 1, "difference", ax=Figure().subplots())
    >>> [edges.get_label().split()[1] for edges in ax.collections]
    ['lost', 'gained']
    """
    if view not in SHOWN:
        raise InputError(f"There is no view {view!r}. Use one of {', '.join(get_args(View))}.")
    union = networks.across(break_number)
    drawn = pd.Index(networks.nodes["node"].head(nodes))
    ends = np.stack([drawn.get_indexer(pd.Index(union[end])) for end in ("source", "target")], 1)
    is_drawn = (ends >= 0).all(axis=1)
    ends, changes = ends[is_drawn], union["change"].to_numpy()[is_drawn]
    places = _circle(len(drawn), ends[changes != "gained"])

    ax = labelled_axes(ax, "", "")
    for change in SHOWN[view]:
        lines = list(places[ends[changes == change]])
        label = f"{len(lines):,} {change}"
        ax.add_collection(LineCollection(lines, color=EDGE_COLOURS[change], lw=0.6, label=label))
    ax.plot(*places.T, "o", color="#222222", markersize=2.5)
    ax.set(aspect="equal", xlim=(-1.05, 2.3), ylim=(-1.05, 1.05))
    ax.set_axis_off()
    ax.legend(loc="center right", frameon=False, handlelength=1, borderaxespad=0)
    return ax


def _circle(count: int, edges: Integers) -> Floats:
    """A place for each node, with those that share partners side by side."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist

    joined = np.eye(count)
    joined[edges[:, 0], edges[:, 1]] = joined[edges[:, 1], edges[:, 0]] = 1
    angles = (
        2 * np.pi * np.argsort(leaves_list(linkage(pdist(joined, "cosine"), "average"))) / count
    )
    return np.column_stack([np.sin(angles), np.cos(angles)])
