"""Bands between the measured times, their coverage, and where to measure next."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, NullLocator, PercentFormatter

from biotempo import bands as analysis
from biotempo.bands import Bands, Coverage, Suggestions
from biotempo.bands.axis import Axis
from biotempo.bands.options import REGIONS, region_levels
from biotempo.core.errors import require_result
from biotempo.data.course import TimeCourse
from biotempo.plot.labels import short_name
from biotempo.plot.style import MEASURED_COLOUR, labelled_axes

BAND_COLOURS = dict(zip(REGIONS, ("#3182bd", "#9ecae1", "#dbe9f6"), strict=True))
POINT_COLOUR, LINE_COLOUR, CHOSEN_COLOUR = "#222222", "#0072b2", "#d55e00"
MOST_TICKS, MOST_RANKS_SHOWN = 6, 12


def bands(
    result: Bands, feature: str | int = 0, *, ax: Axes | None = None, key: bool = True
) -> Axes:
    """Draw a feature's nested 20, 75 and 95% bands, with its replicates and their means.

    Under the inflexion method, dashed lines mark the plausible envelope, as far as it is in view.

    Parameters
    ----------
    result
        The result of `estimate_bands`.
    feature
        A name, or a position in `result.features`.
    ax
        Where to draw; by default a new figure.
    key
        Whether to add a legend.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> result = bt.estimate_bands(bt.simulate.responses(10, rng=0).course)
    >>> bt.plot.bands(result, "gene0003", ax=Figure().subplots()).get_xlabel()
    'time (h)'
    """
    require_result(result, Bands, "estimate_bands")
    position, axis = result.position(feature), result.measurements.axis
    course, row = result.measurements.course, result.rows[position]
    ax = _course_axes(ax, course, axis, _value_label(result, position))
    # A multiple of three, so that the guide points are among the times.
    times = axis.between(3 * max(1, 100 // len(axis.times)))
    edges = result.at_rows(np.array([position]), times, np.array(region_levels()))[0]
    for index, region in reversed(list(enumerate(REGIONS))):
        low, high = edges[:, 2 * index], edges[:, 2 * index + 1]
        ax.fill_between(times, low, high, color=BAND_COLOURS[region], lw=0, label=f"{region}%")
    if len(course.samples) > len(axis.times):
        ax.plot(course.samples["time"], course.values.iloc[row], ".", color="#777777", ms=3)
    ax.plot(axis.times, result.measurements.means[row], "o", color=POINT_COLOUR, ms=3.5)
    if result.settings.method == "inflexion":
        # With few replicates the envelope is many times wider than the bands.
        ax.set_ylim(ax.get_ylim())
        envelope = result.at_rows(np.array([position]), times, np.array([0.0, 1.0]))[0]
        ax.plot(times, envelope, "--", color=MEASURED_COLOUR, linewidth=0.8)
    if key:
        bottom, top = ax.get_ylim()
        ax.set_ylim(bottom, top + 0.1 * (top - bottom))
        ax.legend(frameon=False, ncols=3, loc="upper center", columnspacing=1, handlelength=1.2)
    return ax


def uncertainty(suggestions: Suggestions, *, ax: Axes | None = None) -> Axes:
    """Draw the uncertainty along the course, now and after the suggested times, which are ranked.

    Parameters
    ----------
    suggestions
        The result of `suggest_times`.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> suggestions = bt.suggest_times(bt.simulate.responses(10, rng=0).course, count=3)
    >>> bt.plot.uncertainty(suggestions, ax=Figure().subplots()).get_ylabel()
    'Uncertainty (sd)'
    """
    require_result(suggestions, Suggestions, "suggest_times")
    course, settings, table = suggestions.course, suggestions.settings, suggestions.uncertainty
    label = "Uncertainty (sd)" if settings.criterion == "change" else "Width of the 95% band"
    ax = _course_axes(ax, course, Axis.of(course.times, settings.axis, course.time_name), label)
    ax.plot(table["time"], table["before"], color=LINE_COLOUR, label="now")
    ax.plot(table["time"], table["after"], color=MEASURED_COLOUR, zorder=1, label="after")
    ax.plot(course.times, 0 * course.times, "o", color=POINT_COLOUR, ms=3.5, clip_on=False)
    heights = np.interp(suggestions.times, table["time"], table["before"])
    ax.plot(suggestions.times, heights, "v", color=CHOSEN_COLOUR, label="suggested")
    for rank, point in enumerate(zip(suggestions.times[:MOST_RANKS_SHOWN], heights, strict=False)):
        ax.annotate(str(rank + 1), point, (0, 6), textcoords="offset points", ha="center")
    ax.set_ylim(0, 1.4 * table["before"].max() or 1)
    ax.legend(frameon=False, ncols=3, loc="upper center", columnspacing=1, handlelength=1.2)
    return ax


def coverage(result: Coverage, *, ax: Axes | None = None) -> Axes:
    """Draw the share of withheld means in each band, overall and at each time, beside its claim.

    Parameters
    ----------
    result
        The result of `validate_bands`.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from biotempo.bands import validate_bands
    >>> from matplotlib.figure import Figure
    >>> result = validate_bands(bt.estimate_bands(bt.simulate.responses(10, rng=0).course))
    >>> bt.plot.coverage(result, ax=Figure().subplots()).get_ylabel()
    'Withheld means within it'
    """
    require_result(result, Coverage, "validate_bands")
    ax = labelled_axes(ax, "Band", "Withheld means within it")
    places, table = np.arange(len(REGIONS)), result.coverage
    ax.bar(places, table["covered"], 0.6, color=BAND_COLOURS[75], label="all times")
    shares = result.by_time[[f"covered_{region}" for region in REGIONS]].to_numpy()
    spread = places + np.linspace(-0.25, 0.25, len(shares) + 2)[1:-1, None]
    ax.plot(spread.ravel(), shares.ravel(), ".", color=POINT_COLOUR, ms=3, label="each time")
    ax.hlines(table["band"] / 100, places - 0.4, places + 0.4, CHOSEN_COLOUR, label="claimed")
    ax.xaxis.set_major_locator(FixedLocator(places.tolist()))
    ax.set_xticklabels([f"{region}%" for region in REGIONS])
    ax.set_ylim(0, 1.03)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False, loc="upper left", handlelength=1.2)
    return ax


def guide_density(
    result: Bands, feature: str | int = 0, guide: int = 1, *, ax: Axes | None = None
) -> Axes:
    """Draw the density of a guide point of the inflexion method, by both of its solvers.

    The Monte Carlo solver refuses more than about seven times.

    Parameters
    ----------
    result
        The result of `estimate_bands`.
    feature
        A name, or a position in `result.features`.
    guide
        Which guide point, from 1. Each interval has two.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> course = bt.simulate.responses(1, times=[0, 1, 2], replicates=1, rng=0).course
    >>> result = bt.estimate_bands(course, method="inflexion")
    >>> bt.plot.guide_density(result, ax=Figure().subplots()).get_ylabel()
    'Density at guide point 1'
    """
    table = analysis.guide_density(result, feature, guide)
    label = _value_label(result, result.position(feature))
    ax = labelled_axes(ax, label, f"Density at guide point {guide}")
    ax.xaxis.label.set(parse_math=False, usetex=False)
    edges = [*table["low"], table["high"].iloc[-1]]
    ax.stairs(table["monte_carlo"], edges, fill=True, color=BAND_COLOURS[75], label="Monte Carlo")
    ax.plot((table["low"] + table["high"]) / 2, table["direct"], CHOSEN_COLOUR, label="direct")
    ax.legend(frameon=False)
    return ax


def _value_label(result: Bands, position: int) -> str:
    name = short_name(result.features[position], 24)
    if result.components is not None:
        return f"{name} ({result.components.explained['share'].iloc[position]:.0%} of variance)"
    return name if result.course.transform == "none" else f"{name} (log2)"


def _course_axes(ax: Axes | None, course: TimeCourse, axis: Axis, ylabel: str) -> Axes:
    ax = labelled_axes(ax, course.time_label, ylabel)
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set(parse_math=False, usetex=False)
    if axis.scale == "linear":
        return ax
    if axis.times[0] > 0:
        ax.set_xscale("log")
    else:
        # Matplotlib's linear part is a ninth longer than `linscale` decades.
        ax.set_xscale("symlog", linthresh=axis.times[1], linscale=0.9 * axis.step / np.log(10))
    ax.xaxis.set_major_locator(FixedLocator(axis.times.tolist(), nbins=MOST_TICKS))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter("{x:.3g}")
    return ax
