"""Sammon maps, and how true they are to their distances."""

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse

from biotempo.comparison import ConditionMap, SammonMap
from biotempo.core.arrays import Floats
from biotempo.plot.conditions import COLOURS, INK, MOST_VECTOR_POINTS, shown_unit
from biotempo.plot.labels import short_names
from biotempo.plot.style import MEASURED_COLOUR, labelled_axes

MOST_LABELS = 50
MOST_PAIRS_DRAWN = 20_000
# In typographic points: a label's height over its type size, and the room kept around a marker.
LINE_HEIGHT, MARKER_ROOM = 1.25, 3.0
# The mean width of a letter over its type size.
LETTER_WIDTH = 0.62
# Where a label may go, nearest first: lines above the point, and half-widths to its right.
PLACES = [
    (0, 1),
    (0, -1),
    *((up * line, side) for line in range(1, 7) for side in (0, 1, -1) for up in (1, -1)),
]
# Names of conditions start further out, clear of the ellipses.
OUTER_PLACES = [(line, side) for line, side in PLACES if abs(line) > 1]


def sammon_map(found: SammonMap, *, ax: Axes | None = None, labels: bool | None = None) -> Axes:
    """Draw a map with equal axes. A map of conditions also shows the bootstrap's 95% ellipses.

    An ellipse is dashed if it rests on the tracks of a single replicate.

    Parameters
    ----------
    found
        The result of `sammon`, or one of a comparison's `maps`. Only two axes are drawn.
    ax
        Where to draw; by default a new figure.
    labels
        Whether to name the points; by default, if there are at most 50.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from biotempo.comparison import sammon
    >>> found = sammon([[0, 3, 4], [3, 0, 5], [4, 5, 0]])
    >>> sammon_map(found, ax=Figure().subplots()).get_aspect()
    1.0
    """
    unit = f" ({shown_unit(found.unit)})" if isinstance(found, ConditionMap) and found.unit else ""
    ax = labelled_axes(ax, f"Map axis 1{unit}", f"Map axis 2{unit}")
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set_parse_math(False)
    table = found.coordinates.dropna()
    points = np.column_stack([table, np.zeros(len(table))])[:, :2]
    is_named = len(table) <= MOST_LABELS if labels is None else labels
    colours = [COLOURS[0]] * len(table)
    if isinstance(found, ConditionMap):
        places = found.coordinates.index.get_indexer(table.index)
        colours = [COLOURS[place % len(COLOURS)] for place in places]
        _regions(ax, found, points, colours)
    size = 18 if len(table) <= MOST_LABELS else 6
    many = len(table) > MOST_VECTOR_POINTS
    x, y = points.T
    ax.scatter(x, y, s=size, c=colours, linewidths=0, zorder=3, rasterized=many)
    ax.margins(0.1)
    ax.set_aspect("equal", adjustable="datalim")
    if is_named:
        shortened = short_names(table.index, 20)
        names = [shortened[name] for name in table.index]
        _name_points(ax, points, names, colours, OUTER_PLACES if ax.patches else PLACES)
    return ax


def map_fidelity(found: SammonMap, *, ax: Axes | None = None) -> Axes:
    """Draw each pair's distance on the map against the given one: a Shepard diagram.

    Of more than 20,000 pairs, a sample is drawn. The arguments are those of `sammon_map`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from biotempo.comparison import sammon
    >>> map_fidelity(sammon([[0, 3], [3, 0]]), ax=Figure().subplots()).get_xlabel()
    'Given distance'
    """
    ax = labelled_axes(ax, "Given distance", "Distance on the map")
    points, count = found.coordinates.to_numpy(), len(found.coordinates)
    if count * (count - 1) // 2 > MOST_PAIRS_DRAWN:
        first, second = np.random.default_rng(0).integers(count, size=(2, MOST_PAIRS_DRAWN))
    else:
        first, second = np.triu_indices(count, 1)
    given = found.distances.to_numpy()[first, second]
    mapped = np.linalg.norm(points[first] - points[second], axis=1)
    many = len(given) > MOST_VECTOR_POINTS
    ax.axline((0, 0), slope=1, color=MEASURED_COLOUR, linewidth=1)
    size, alpha = (2, 0.2) if many else (10, 0.7)
    ax.scatter(given, mapped, s=size, c=COLOURS[0], alpha=alpha, linewidths=0, rasterized=many)
    return ax


def _regions(ax: Axes, found: ConditionMap, points: Floats, colours: list[str]) -> None:
    regions = found.regions[found.coordinates["x"].notna()].to_dict("records")
    for (x, y), region, colour in zip(points, regions, colours, strict=True):
        if not np.isnan(region["major"]):
            ellipse = Ellipse(
                (x, y), 2 * region["major"], 2 * region["minor"], angle=region["angle"]
            )
            style = "-" if region["over"] == "replicates" else "--"
            ellipse.set(facecolor=(colour, 0.12), edgecolor=colour, linestyle=style, linewidth=0.9)
            ax.add_patch(ellipse)


def _name_points(
    ax: Axes, points: Floats, names: list[str], colours: list[str], places: list[tuple[int, int]]
) -> None:
    """Put each name in the nearest place where it covers least, with a line to its point."""
    ax.apply_aspect()
    size, scale = 0.8 * rcParams["font.size"], 72 / ax.figure.dpi
    centres = ax.transData.transform(points) * scale
    low, high = ax.bbox.get_points() * scale
    # The boxes that are taken, by their centres and half their sides.
    taken, halves = centres, np.full_like(centres, MARKER_ROOM)
    for point, centre, name, colour in zip(points, centres, names, colours, strict=True):
        half = size * np.array([LETTER_WIDTH * len(name), LINE_HEIGHT]) / 2
        offsets = np.flip(places, axis=1) * (half * [1, 2] + [MARKER_ROOM + 1, 0.5])
        spots = centre + offsets
        covered = (abs(spots[:, None] - taken) < half + halves).all(axis=2).sum(axis=1)
        outside = ((spots - half <= low) | (spots + half >= high)).any(axis=1)
        best = np.argmin(covered + outside)
        taken, halves = np.vstack([taken, spots[best]]), np.vstack([halves, half])
        ax.annotate(
            name,
            tuple(point),
            tuple(offsets[best]),
            textcoords="offset points",
            arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.5, "shrinkA": 0},
            bbox={"pad": 0.5, "facecolor": "white", "edgecolor": "none", "alpha": 0.7},
            ha="center",
            va="center",
            color=INK,
            fontsize=size,
            parse_math=False,
        )
