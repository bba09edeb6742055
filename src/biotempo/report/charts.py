"""Charts as SVG files, drawn without pyplot."""

import re
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from biotempo.plot import save
from biotempo.report.content import Chart

INCHES = (4.4, 2.9)
# Left, bottom, width, height. Fixed, because working out margins would draw every figure twice.
AXES_BOX = (0.2, 0.17, 0.76, 0.71)

STYLE = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titley": 1.04,  # clear of the offset that large coordinates get
    "axes.formatter.limits": (-3, 5),
    "legend.fontsize": 9,
}
MOST_TICK_INTERVALS = 6
LONGEST_FILE_NAME = 40


def write_svg(chart: Chart, file: Path) -> None:
    """Draw a chart in the report's own style, whatever the user's matplotlib settings."""
    with matplotlib.style.context(STYLE, after_reset=True):
        figure = Figure(figsize=INCHES)
        ax = chart.draw(ax=figure.add_axes(AXES_BOX))
        for axis in (ax.xaxis, ax.yaxis):
            if isinstance(locator := axis.get_major_locator(), MaxNLocator):
                locator.set_params(nbins=MOST_TICK_INTERVALS)
        save(figure, file)


def file_name_part(name: object) -> str:
    """A user's name cut down to what every file system accepts. Letters of any script are kept.

    Examples
    --------
    >>> file_name_part("../Zelle 3: ü")
    'zelle-3-ü'
    """
    return re.sub(r"\W+", "-", str(name).lower())[:LONGEST_FILE_NAME].strip("-")
