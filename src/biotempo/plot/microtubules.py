"""Life histories coloured by event, histograms of rates, and found events beside traced ones."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.microtubules import Agreement, MicrotubuleEvents
from biotempo.plot.histograms import stacked_histogram
from biotempo.plot.labels import short_name, short_names
from biotempo.plot.selection import rows_of
from biotempo.plot.style import MEASURED_COLOUR, STATE_COLOURS, labelled_axes

EVENT_COLOURS: Mapping[str, str] = MappingProxyType(
    {
        "growth": STATE_COLOURS["forward"],
        "shortening": STATE_COLOURS["backward"],
        "attenuation": STATE_COLOURS["pause"],
        "at seed": "#009e73",
        "unclassified": "#cc79a7",
    }
)
TRANSITION_MARKERS = {"catastrophe": "v", "rescue": "^", "doubtful": "d"}


def life_history(
    found: MicrotubuleEvents, name: object, *, ax: Axes | None = None, key: bool = True
) -> Axes:
    """Draw a microtubule's length over time, with its events, catastrophes and rescues.

    Each event is the straight line between its ends, so its slope is the rate in the tables.

    Parameters
    ----------
    found
        The result of `microtubule_events`.
    name
        The microtubule, as the tables name it.
    ax
        Where to draw; by default a new figure.
    key
        Whether to add a legend.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> from biotempo.microtubules import microtubule_events
    >>> found = microtubule_events(bt.simulate.dynamic_instability(2, rng=0).tracks)
    >>> life_history(found, "t0001", ax=Figure().subplots()).get_ylabel()
    'Length (µm)'
    """
    name = _find(found.microtubules["track"], name, "analysed")
    ax = _history(found, name, ax)
    transitions = rows_of(found.transitions, name)
    for kind, marker in TRANSITION_MARKERS.items():
        chosen = transitions[transitions["kind"] == kind]
        _mark(ax, chosen["time"].to_numpy(), chosen["length"].to_numpy(), marker, kind)
    if key:
        _key_beside(ax)
    return ax


def against_tracing(
    agreement: Agreement, name: object, *, ax: Axes | None = None, key: bool = True
) -> Axes:
    """Draw the found and the traced events over a microtubule's data.

    A cross marks each catastrophe that only one side has. Unless both sides are lengths, the
    tracing is shifted up or down to lie on the data.

    Parameters
    ----------
    agreement
        The result of `microtubule_agreement`.
    name, ax, key
        As for `life_history`.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> from biotempo.microtubules import microtubule_agreement, microtubule_events
    >>> simulated = bt.simulate.dynamic_instability(2, rng=0)
    >>> agreement = microtubule_agreement(microtubule_events(simulated.tracks), simulated.traced)
    >>> against_tracing(agreement, "t0001", ax=Figure().subplots()).get_title()
    'Microtubule t0001'
    """
    found, marked = agreement.found, agreement.marked
    name = _find(agreement.names.index.to_series(), name, "compared")
    ax = _history(found, name, ax)
    fit, traced = rows_of(found.vertices, name), rows_of(marked.events, agreement.names.at[name])
    strokes = _strokes(traced)
    if {found.tracks.position_kind, marked.tracks.position_kind} != {"length"}:
        strokes[:, 1] += np.nanmedian(
            np.interp(strokes[:, 0], fit["time"], fit["length"]) - strokes[:, 1]
        )
    ax.plot(*strokes.T, color="black", linewidth=1, linestyle=(0, (3, 2)), label="traced")

    lone = rows_of(agreement.transitions, name).query("kind == 'catastrophe' and not matched")
    times = lone["found_time"].fillna(lone["marked_time"]).to_numpy()
    _mark(ax, times, np.interp(times, fit["time"], fit["length"]), "x", "unmatched")
    if key:
        _key_beside(ax)
    return ax


def event_rates(
    found: MicrotubuleEvents,
    kind: Literal["growth", "shortening"] = "growth",
    *,
    condition: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the histogram of the speeds of growth or of shortening events, with their mean.

    Parameters
    ----------
    found, ax
        As for `life_history`.
    kind
        Which events. Each counts once, however long it lasts.
    condition
        The one condition to show; by default all together.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> from biotempo.microtubules import microtubule_events
    >>> found = microtubule_events(bt.simulate.dynamic_instability(2, rng=0).tracks)
    >>> event_rates(found, "shortening", ax=Figure().subplots()).get_xlabel()
    'Shortening rate (µm/min)'
    """
    if kind not in ("growth", "shortening"):
        raise InputError(f"Rates are drawn for growth or shortening, not for {kind!r}.")
    events = found.reliable_part().events
    events = events[(events["kind"] == kind) & events["timed"]]
    if condition is not None:
        if condition not in set(found.microtubules["condition"]):
            raise InputError(f"There is no condition {condition!r}. See .per_condition.")
        events = events[events["condition"] == condition]
    ax = labelled_axes(ax, f"{kind.capitalize()} rate (µm/min)", "Events")
    if condition is not None:
        short = short_names(found.microtubules["condition"].unique())
        ax.set_title(short[condition], parse_math=False, usetex=False)
    speeds = events["rate"].abs()
    stacked_histogram(ax, speeds, events["kind"], {kind: EVENT_COLOURS[kind]})
    if len(speeds):
        mean = ax.axvline(speeds.mean(), color="black", linewidth=1, linestyle="--")
        ax.legend([mean], [f"mean {speeds.mean():.3g} (n = {len(speeds):,})"], frameon=False)
    return ax


def _find(names: "pd.Series[str]", name: object, done: str) -> str:
    """A name as the tables hold it, whether it was given as 7 or as "7"."""
    if str(name) not in set(names):
        raise InputError(f"No microtubule named {name!r} was {done}. See .excluded.")
    return str(name)


def _history(found: MicrotubuleEvents, name: str, ax: Axes | None) -> Axes:
    ax = labelled_axes(ax, "Time (s)", "Length (µm)")
    [facts] = rows_of(found.microtubules, name).itertuples()
    points = rows_of(found.points, name)
    gaps = np.flatnonzero(np.diff(points["piece"])) + 1
    measured = np.insert(points[["time", "length"]].to_numpy(), gaps, np.nan, axis=0)
    marker = "o" if facts.method == "traced" else ""
    ax.plot(*measured.T, color=MEASURED_COLOUR, lw=0.9, marker=marker, ms=4, label="measured")

    events = rows_of(found.events, name)
    states = events["kind"].mask(events["at_seed"], "at seed")
    for state, colour in EVENT_COLOURS.items():
        if (chosen := states == state).any():
            ax.plot(*_strokes(events[chosen]).T, color=colour, linewidth=1.6, label=state)

    doubt = " (direction assumed)" if facts.doubtful else ""
    doubt = doubt if facts.reliable else " (not counted)"
    ax.set_title(f"Microtubule {short_name(name)}{doubt}", parse_math=False, usetex=False)
    return ax


def _strokes(events: pd.DataFrame) -> Floats:
    """Both ends of each event, and then a NaN that lifts the pen."""
    ends = events[["start", "start_length", "end", "end_length"]].to_numpy()
    return np.pad(ends, ((0, 0), (0, 2)), constant_values=np.nan).reshape(-1, 2)


def _mark(ax: Axes, times: Floats, lengths: Floats, marker: str, label: str) -> None:
    if len(times):
        ax.plot(times, lengths, marker, color="black", mfc="white", markersize=7, label=label)


def _key_beside(ax: Axes) -> None:
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, handlelength=1.4)
