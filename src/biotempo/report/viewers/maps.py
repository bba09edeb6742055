"""What the viewer of maps shows."""

from collections.abc import Mapping

import numpy as np

from biotempo.comparison import SammonMap
from biotempo.report.content import Viewer

# Half the width and height that the points may take, in the units of the page's drawing.
REACH = (380, 200)


def maps_viewer(maps: Mapping[str, SammonMap]) -> Viewer:
    """The named points of each map, under its title."""
    return Viewer("map", {"maps": [{"title": key, "points": _points(maps[key])} for key in maps]})


def _points(found: SammonMap) -> list[tuple[str, float, float]]:
    table = found.coordinates.dropna()
    points = np.column_stack([table, np.zeros(len(table))])[:, :2] * [1, -1]
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    points /= (np.abs(points) / REACH).max() or 1
    return [
        (str(name), x, y)
        for name, (x, y) in zip(table.index, points.round(1).tolist(), strict=True)
    ]
