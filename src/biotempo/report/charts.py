"""Charts as SVG, PDF and PNG files, drawn without pyplot."""

import re
import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator

from biotempo.plot import save
from biotempo.plot.saving import MISSING_GLYPH
from biotempo.report.content import Chart

INCHES = (4.4, 2.9)
# Left, bottom, width, height. Fixed, because working out margins would draw every figure twice.
AXES_BOX = (0.2, 0.17, 0.76, 0.71)

STYLE = {
    # Journals ask for Arial, whose twin on Linux also embeds in a PDF faster than DejaVu does.
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titley": 1.04,  # clear of the offset that large coordinates get
    "axes.formatter.limits": (-3, 5),
    "legend.fontsize": 9,
}
# For symbols and scripts that those lack, as matplotlib, macOS, Windows and Linux supply them.
FALLBACK_FONTS = (
    *("DejaVu Sans", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
    *("Noto Sans CJK JP", "WenQuanYi Zen Hei", "IPAGothic", "FreeSerif"),
)
MOST_TICK_INTERVALS = 6
LONGEST_FILE_NAME = 40


def write_chart(chart: Chart, file: Path) -> None:
    """Draw a chart in the report's own style, whatever the user's, and save it."""
    style = STYLE | {"font.family": _fonts()}
    with matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        save(_figure_of(chart), file)


@lru_cache(maxsize=1)
def _figure_of(chart: Chart) -> Figure:
    """Kept for the chart's other formats."""
    figure = Figure(figsize=INCHES)
    ax = chart.draw(ax=figure.add_axes(AXES_BOX))
    for axis in (ax.xaxis, ax.yaxis):
        if isinstance(locator := axis.get_major_locator(), MaxNLocator):
            locator.set_params(nbins=MOST_TICK_INTERVALS)
    if layout := figure.get_layout_engine():
        # Left in place, it would have the figure drawn twice for each file.
        layout.execute(figure)
        figure.set_layout_engine(None)
    return figure


def with_room(draw: Callable[..., Axes], least_inches: float, *, ax: Axes) -> Axes:
    """Draw with margins that fit the names of the conditions, and at least so tall."""
    figure = cast(Figure, ax.figure)
    figure.set_figheight(max(figure.get_figheight(), least_inches + 0.6))
    figure.set_layout_engine("tight", pad=0.5)
    ax.set_subplotspec(figure.add_gridspec()[0])
    return draw(ax=ax)


@cache
def _fonts() -> list[str]:
    installed = set(fontManager.get_font_names())
    return ["sans-serif", *(name for name in FALLBACK_FONTS if name in installed)]


def file_name_part(name: object) -> str:
    """A user's name cut down to what every file system accepts. Letters of any script are kept.

    Examples
    --------
    >>> file_name_part("../Zelle 3: ü")
    'zelle-3-ü'
    """
    return re.sub(r"\W+", "-", str(name).lower())[:LONGEST_FILE_NAME].strip("-")
