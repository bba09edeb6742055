"""Growth lifetimes beside their gamma fit, and the ageing of each condition."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import gammaincc

from biotempo.core.errors import InputError
from biotempo.microtubules import MicrotubuleEvents
from biotempo.plot.labels import short_names
from biotempo.plot.style import STATE_COLOURS, explain_absence, labelled_axes


def growth_lifetimes(
    found: MicrotubuleEvents, *, condition: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the share of growth that lasts to each age, with its gamma fit and a line of no ageing.

    The steps are Kaplan and Meier's estimate, from growth that was seen to start. All curves are of
    growth that outlasts the fit's blind time, and the dashed one has the fit's mean from then on.

    Parameters
    ----------
    found
        The result of `microtubule_events`.
    condition
        The one to show, if there are several.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> found = bt.microtubule_events(bt.simulate.dynamic_instability(rng=0).traced)
    >>> growth_lifetimes(found, ax=Figure().subplots()).get_xlabel()
    'Age of growth (s)'
    """
    names = found.ageing["condition"].unique().tolist()
    name = names[0] if condition is None and len(names) == 1 else condition
    if name not in names:
        raise InputError("Give a `condition=` that is in .ageing.")
    ax = labelled_axes(ax, "Age of growth (s)", "Share without catastrophe")
    if condition is not None:
        ax.set_title(short_names(names)[condition], parse_math=False, usetex=False)
    fit = found.ageing[found.ageing["condition"] == name].set_index("measure")
    blind, reason = fit[["blind_time", "reason"]].iloc[0]
    if reason:
        return explain_absence(ax, reason)

    rows = found.reliable_part().lifetimes
    rows = rows[(rows["condition"] == name) & (rows["lifetime"] > blind)]
    ages = np.linspace(blind, rows["lifetime"].max(), 200)
    seen = rows[rows["start_seen"]].sort_values(
        ["lifetime", "catastrophe"], ascending=[True, False]
    )
    if len(seen):
        left = np.cumprod(1 - seen["catastrophe"].to_numpy() / np.arange(len(seen), 0, -1))
        label = f"observed (n = {len(seen):,})"
        ax.step([blind, *seen["lifetime"]], [1, *left], "k", where="post", lw=1, label=label)

    shape, mean = fit["value"][["ageing_shape", "growth_lifetime"]]
    survival = gammaincc(shape, ages * shape / mean)
    colour = STATE_COLOURS["forward"]
    ax.plot(ages, survival / survival[0], color=colour, label=f"gamma, shape {shape:.2g}")
    remaining = mean * gammaincc(shape + 1, blind * shape / mean) / survival[0] - blind
    ax.plot(ages, np.exp((blind - ages) / remaining), "--", color="grey", lw=1, label="no ageing")
    ax.set(xlim=(0, None), ylim=(0, 1.03))
    ax.legend(frameon=False, loc="upper right")
    return ax


def ageing_shapes(found: MicrotubuleEvents, *, ax: Axes | None = None) -> Axes:
    """Draw each condition's gamma shape with its 95% interval. A shape of 1 is no ageing.

    Parameters
    ----------
    found, ax
        As for `growth_lifetimes`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> found = bt.microtubule_events(bt.simulate.dynamic_instability(rng=0).traced)
    >>> ageing_shapes(found, ax=Figure().subplots()).get_xlabel()
    'Gamma shape (1 is no ageing)'
    """
    ax = labelled_axes(ax, "Gamma shape (1 is no ageing)", "")
    rows = found.ageing.query("measure == 'ageing_shape'").dropna(subset="value")
    if rows.empty:
        return explain_absence(ax, found.ageing["reason"].iloc[0])
    places = -np.arange(len(rows))
    ax.axvline(1, color="grey", linewidth=1, linestyle="--")
    ax.hlines(places, rows["low"], rows["high"], color="black", linewidth=1)
    ax.plot(rows["value"], places, "ko", markersize=4)
    ax.set_yticks(places, short_names(rows["condition"]).values(), parse_math=False, usetex=False)
    ax.set(xlim=(0, None), ylim=(0.5 - len(rows), 0.5))
    return ax
