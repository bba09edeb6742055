"""What the figures of time courses share."""

import numpy as np
from matplotlib.axes import Axes

from biotempo.core.arrays import Floats
from biotempo.data.course import TimeCourse
from biotempo.plot.labels import short_name
from biotempo.plot.style import MEASURED_COLOUR

# Okabe and Ito's colours, without the yellow, which is faint on white.
FEATURE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
VALUE_LABELS = {"none": "Value", "log2": "log2 value", "counts": "log2 normalised count"}
DIVERGING = "RdBu_r"
Z_LIMIT = 2.5
MOST_TIME_LABELS = 8


def draw_matrix(ax: Axes, values: Floats, limit: float, label: str) -> None:
    """A heatmap about zero, with its colour bar. A missing value is grey."""
    ax.set_facecolor(MEASURED_COLOUR)
    image = ax.imshow(
        values, DIVERGING, aspect="auto", interpolation="none", vmin=-limit, vmax=limit
    )
    ax.figure.colorbar(image, ax=ax, label=label, fraction=0.2, pad=0.03)


def time_ticks(times: Floats, places: Floats | None = None) -> tuple[Floats, list[str]]:
    """Times are drawn evenly spaced, so that early, close samples stay apart."""
    every = -(-len(times) // MOST_TIME_LABELS)
    places = np.arange(len(times), dtype=float) if places is None else places
    return places[::every], [f"{time:g}" for time in times[::every]]


def time_label(course: TimeCourse) -> str:
    """The label of an axis with `time_ticks`."""
    label = short_name(course.time_label).replace("$", r"\$")
    is_even = np.allclose(np.diff(course.times, 2), 0)
    return f"{label[:1].upper()}{label[1:]}{'' if is_even else ', not to scale'}"
