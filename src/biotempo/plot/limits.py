"""What a parse can detect, and how well it recovers two known states."""

from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

from biotempo.core.errors import InputError, require_result
from biotempo.plot.labels import UnitLabels, short_names
from biotempo.plot.style import MEASURED_COLOUR, STATE_COLOURS, labelled_axes
from biotempo.transport import ParsedTracks
from biotempo.transport.validation import DetectionLimits, fit_two_gaussians
from biotempo.transport.validation.limits import RELIABLE

# Each design's column of limits, and the name of its axis.
DESIGNS = {
    "reversal": ("reversal_length", "Length of reversal"),
    "speed_change": ("speed_change", "Change of speed"),
}
BINS = (30, 300)


def detection_limits(
    limits: DetectionLimits,
    design: Literal["reversal", "speed_change"] = "reversal",
    *,
    ax: Axes | None = None,
    key: bool = True,
) -> Axes:
    """Draw the share of simulated changes that were found against their size, and the limit.

    Parameters
    ----------
    limits
        The result of `biotempo.transport.validation.detection_limits`.
    design
        Which kind of change.
    ax
        Where to draw; by default a new figure.
    key
        Whether to add a legend, which gives each group's limit.

    Examples
    --------
    >>> import biotempo as bt
    >>> from biotempo.transport import validation
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> detection_limits(validation.detection_limits(parsed), ax=Figure().subplots()).get_xlabel()
    'Length of reversal (µm)'
    """
    require_result(limits, DetectionLimits, "detection_limits")
    if design not in DESIGNS:
        raise InputError(f"There is no design {design!r}. Use {' or '.join(DESIGNS)}.")
    column, quantity = DESIGNS[design]
    units = UnitLabels.of(limits.tracks)
    unit = units.length if design == "reversal" else units.speed
    ax = labelled_axes(ax, f"{quantity} ({unit})", "Changes found")
    ax.axhline(RELIABLE, color=MEASURED_COLOUR, linewidth=0.9)
    trials = limits.trials[limits.trials["design"] == design]
    short = short_names(limits.limits["condition"])
    for group in limits.limits.to_dict("records"):
        condition, interval, limit = group["condition"], group["frame_interval"], group[column]
        own = trials[(trials["condition"] == condition) & (trials["frame_interval"] == interval)]
        label = "no limit found" if np.isnan(limit) else f"limit {limit:.2g} {unit}"
        if len(limits.limits) > 1:
            label += f": {short[condition]}"
        if limits.limits["frame_interval"].nunique() > 1:
            label += f", every {interval:.3g} {units.time}"
        (line,) = ax.plot(own["size"], own["found"], "o-", markersize=3.5, label=label)
        ax.plot([limit, limit], [0, RELIABLE], ":", color=line.get_color())
    if len(trials):
        _plain_log_axis(ax)
    ax.set_ylim(-0.02, 1.04)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    if key:
        for text in ax.legend(edgecolor="none", framealpha=0.9, loc="lower right").get_texts():
            text.set(parse_math=False, usetex=False)
    return ax


def velocity_states(parsed: ParsedTracks, *, ax: Axes | None = None) -> Axes:
    """Draw the segment velocities of two-state motion, with two Gaussians fitted to them.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`, with at least 10 segments.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.speed_changes(2, rng=0).tracks)
    >>> velocity_states(parsed, ax=Figure().subplots()).get_xlabel()
    'Segment velocity (µm/s)'
    """
    velocities = parsed.segments["velocity"].to_numpy()
    states, unit = fit_two_gaussians(velocities), UnitLabels.of(parsed.tracks).speed
    ax = labelled_axes(ax, f"Segment velocity ({unit})", "Segments")
    # Bins no wider than the narrower peak, or the curve would tower over them.
    counts, edges = np.histogram(
        velocities, int(np.clip(np.ptp(velocities) / min(states.sds), *BINS))
    )
    ax.stairs(counts, edges, fill=True, color=MEASURED_COLOUR)
    grid = np.linspace(edges[0], edges[-1], 10 * len(counts))
    expected = states.density(grid) * len(velocities) * (edges[1] - edges[0])
    ax.plot(grid, expected, linewidth=1, color=STATE_COLOURS["fit"])
    pairs = zip(states.means, states.sds, strict=True)
    ax.set_title(" and ".join(f"{mean:.3g} ± {sd:.2g}" for mean, sd in pairs) + f" {unit} (sd)")
    return ax


def _plain_log_axis(ax: Axes) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())
