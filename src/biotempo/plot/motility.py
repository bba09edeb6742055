"""The motility of each condition: its classes of cargo, and its mean squared displacement."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from biotempo.plot.labels import UnitLabels, short_names
from biotempo.plot.style import (
    STATE_COLOURS,
    explain_absence,
    key_above,
    labelled_axes,
    plain_log_labels,
)
from biotempo.transport import Motility

CLASS_COLOURS = {
    "anterograde": STATE_COLOURS["plus"],
    "retrograde": STATE_COLOURS["minus"],
    "unidirectional": STATE_COLOURS["forward"],
    "reversing": STATE_COLOURS["run"],
    "stationary": "#999999",
}
# A longer legend would cover the curves.
MOST_IN_KEY = 6


def cargo_classes(motility: Motility, *, ax: Axes | None = None) -> Axes:
    """Draw the shares of anterograde, retrograde, reversing and stationary cargo, stacked.

    Parameters
    ----------
    motility
        The result of `cargo_motility`.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> motility = bt.cargo_motility(bt.parse_tracks(bt.simulate.cell_cargo(8, rng=0).tracks))
    >>> cargo_classes(motility, ax=Figure().subplots()).get_xlabel()
    'Cargoes (%)'
    """
    ax = labelled_axes(ax, "Cargoes (%)", "")
    if "cargo_class" not in motility.tracks:
        return explain_absence(ax, "runs were skipped")
    groups = motility.tracks.groupby("condition", sort=False)["cargo_class"]
    rows, left = np.arange(groups.ngroups), np.zeros(groups.ngroups)
    for name, colour in CLASS_COLOURS.items():
        shares = np.array([(classes == name).mean() for _, classes in groups])
        if shares.any():
            ax.barh(rows, shares, 0.7, left, color=colour, label=name)
            left = left + shares
    short = short_names(motility.tracks["condition"].unique(), 20)
    names = [f"{short[name]}\nn = {len(classes):,}" for name, classes in groups]
    ax.set_yticks(rows, names, parse_math=False, fontsize="small")
    margin = max(3 - len(rows), 0) / 2 + 0.5
    ax.set(xlim=(0, 1), ylim=(len(rows) - 1 + margin, -margin))
    ax.xaxis.set_major_formatter(PercentFormatter(1, symbol=None))
    key_above(ax)
    return ax


def msd(motility: Motility, *, ax: Axes | None = None) -> Axes:
    """Draw each condition's mean squared displacement, with its 95% band, on logarithmic axes.

    Localisation error flattens a curve at short lags. The exponent in the legend allows for that.

    Parameters
    ----------
    motility, ax
        As for `cargo_classes`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> motility = bt.cargo_motility(bt.parse_tracks(bt.simulate.cell_cargo(8, rng=0).tracks))
    >>> msd(motility, ax=Figure().subplots()).get_ylabel()
    'MSD (µm²)'
    """
    units = UnitLabels.of(motility.parsed.tracks)
    ax = labelled_axes(ax, f"Lag ({units.time})", f"MSD ({units.length}²)")
    curves = motility.msd[motility.msd["msd"] > 0]
    if curves.empty:
        return explain_absence(ax, "no track was filmed for long enough")
    table = motility.conditions
    exponents = table[table["measure"] == "msd_exponent"].set_index("condition")["value"].to_dict()
    short = short_names(exponents, 20)
    lines, labels = [], []
    for condition, curve in curves.groupby("condition", sort=False):
        lines += ax.plot(curve["lag"], curve["msd"], "o-", markersize=3, linewidth=1.2)
        colour = lines[-1].get_color()
        ax.fill_between(curve["lag"], curve["low"], curve["high"], color=colour, alpha=0.2, lw=0)
        exponent = f"\N{GREEK SMALL LETTER ALPHA} = {exponents[condition]:.2f}"
        parts = [short[condition]] * (len(exponents) > 1)
        labels.append(", ".join(parts + [exponent] * bool(np.isfinite(exponents[condition]))))
    ax.set(xscale="log", yscale="log", ylim=(curves["msd"].min() / 2, curves["msd"].max() * 2))
    for axis in (ax.xaxis, ax.yaxis):
        plain_log_labels(axis)
    if len(lines) <= MOST_IN_KEY and any(labels):
        for text in ax.legend(lines, labels, frameon=False, loc="upper left").get_texts():
            text.set_parse_math(False)
    return ax
