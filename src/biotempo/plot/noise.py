"""Whether the noise model describes the tracks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from biotempo.plot.style import MEASURED_COLOUR, STATE_COLOURS, key_above, labelled_axes
from biotempo.transport import ParsedTracks
from biotempo.transport.noise_check import MOST_CORRELATION, NOISE_FACTOR


def noise_check(parsed: ParsedTracks, *, ax: Axes | None = None) -> Axes:
    """Draw each track's noise against the model's, and the correlation left in its residuals.

    Where the model holds, the tracks centre on the shaded box. Short tracks scatter beyond it.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.
    ax
        Where to draw; by default a new figure.

    Examples
    --------
    >>> import biotempo as bt
    >>> from matplotlib.figure import Figure
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> noise_check(parsed, ax=Figure().subplots()).get_ylabel()
    'Residual autocorrelation'
    """
    standard = "the calibration" if parsed.settings.calibrated else "its group"
    ax = labelled_axes(ax, f"Noise of a track over that of {standard}", "Residual autocorrelation")
    corner = 1 / NOISE_FACTOR, -MOST_CORRELATION
    size = NOISE_FACTOR - 1 / NOISE_FACTOR, 2 * MOST_CORRELATION
    ax.add_patch(Rectangle(corner, *size, color=MEASURED_COLOUR, alpha=0.3, lw=0, label="expected"))
    tracks = parsed.diagnostics[parsed.diagnostics["noise_ratio"] > 0]
    for diffusive, label, state in ((True, "diffusive", "diffusive"), (False, "segmented", "run")):
        own = tracks[tracks["diffusive"] == diffusive]
        if len(own):
            colour = STATE_COLOURS[state]
            x, y = own["noise_ratio"], own["residual_correlation"]
            ax.plot(x, y, "o", color=colour, markersize=3.5, alpha=0.6, mew=0, label=label)
    ratios = tracks["noise_ratio"].to_numpy()
    reach = 1.1 * np.max([ratios, 1 / ratios], initial=2.5)
    height = 1.1 * np.nanmax(np.abs(tracks["residual_correlation"].to_numpy()), initial=0.4)
    ax.set(xscale="log", xlim=(1 / reach, reach), ylim=(-height, height))
    ax.xaxis.set_major_locator(LogLocator(2, numticks=9))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:.3g}"))
    ax.xaxis.set_minor_locator(NullLocator())
    key_above(ax)
    return ax
