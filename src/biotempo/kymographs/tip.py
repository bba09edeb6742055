"""Follow a microtubule's end: find a moving edge, then fit the lattice and the tip in turn."""

from itertools import accumulate

import numpy as np
from scipy import ndimage

from biotempo.core.arrays import Flags, Floats, Singles
from biotempo.kymographs.filters import NOISE_ROWS, quantum, row_means, running_medians, spread
from biotempo.kymographs.lattice import Lattice
from biotempo.kymographs.lines import Line, UntraceableError
from biotempo.kymographs.tip_motion import TipMotion, TipPosterior, follow_tip

# The first look allows for slow and for fast growth, loosely, on whole pixels.
_GUESSES = (TipMotion(0.3, 0.55, 5), TipMotion(1.2, 1.0, 5))
# A speck is under half as wide as this, in pixels. A stuck one stays for half of these rows.
_SPECK, _STUCK_ROWS = 9, 101
# An edge is sought at this scale in pixels, this many deviations high, and trusted up to a limit.
_EDGE_SCALE, _EDGE_HEIGHT, _EDGE_LIMIT = 3.0, 1.5, 4
# The log likelihood ratio that an edge needs.
_LEAST_EVIDENCE = 10
# A path strays by this many pixels. In cells, whose lattice is bright, growth and shortening
# are so alike that chance can reverse them, but hardly by this ratio.
_JITTER, _CLEAR_RATIO = 1.5, 2
_REFITS = 6
# A place is in doubt with this error in pixels, or after a step this many deviations too long.
_DOUBTFUL_ERROR, _LEAP = 1.0, 4
# In pixels a row. Growth is never taken to be steadier than this, or than half its own speed.
_LEAST_SCATTER = 0.25


def find_tip(image: Singles, sign: int | None = None) -> list[Line]:
    """The tip in a standardised image, if any. `sign` is 1 for a bright lattice, -1 for a dark."""
    if not (fitted := _fit(image, sign)):
        return []
    lattice, posterior, motion, way = fitted
    if lattice.light_kept(posterior.path) < 0:
        raise UntraceableError(
            "it shows comets or particles, with little or no lattice behind them",
            "Give the tubulin channel, or use `biotempo comets` or `trace_particles`.",
        )
    innermost = float(np.percentile(posterior.path, 1))
    seed = innermost if lattice.changes_at(innermost) else np.nan
    origin = 0 if way == 1 else image.shape[1] - 1
    places, contrast = origin + way * posterior.path, lattice.contrast / lattice.noise
    doubtful = lattice.unexplained_rows() | lattice.hidden.any(axis=1)
    doubtful |= _leaps(posterior.path, motion) | (posterior.errors > _DOUBTFUL_ERROR)
    return [Line(0, places, posterior.errors, doubtful, contrast, origin + way * seed, way)]


def shows_lattice(image: Singles) -> bool:
    """Whether the image is of one lattice, which stays where its tip has passed."""
    if not (fitted := _fit(image, None)):
        return False
    lattice, posterior, *_ = fitted
    return lattice.light_kept(posterior.path) > 0 and lattice.is_all_there_is()


def _fit(image: Singles, sign: int | None) -> tuple[Lattice, TipPosterior, TipMotion, int] | None:
    """The lattice and its tip, turned to grow rightward, and the way that it grew in the image."""
    least_noise = quantum(image) / _SPECK / _EDGE_SCALE
    image = image - _stuck_specks(image)
    edges = _edges(image, least_noise)
    # A bright lattice on the left and a dark one on the right make the same edge.
    looks = {
        (side, way): _first_look(side * edges[:, ::way]) for side in (1, -1) for way in (1, -1)
    }
    side, way = max(looks, key=lambda key: looks[key].log_likelihood)
    if looks[side, way].log_likelihood < _LEAST_EVIDENCE:
        return None
    sign = sign or (-1 if _runs_backward(side * way * looks[side, way].path) else 1)
    way = side * sign
    lattice, posterior = Lattice(sign * image[:, ::way]), looks[side, way]
    looks.clear()
    for refit in range(_REFITS):
        lattice.refit(posterior.beyond)
        growth, fall = posterior.speeds(_GUESSES[0])
        motion = TipMotion(growth, max(_LEAST_SCATTER, growth / 2), fall)
        if refit:
            _hide_intruders(lattice.hidden, posterior.path, motion)
        posterior = follow_tip(lattice.evidence(), motion, fineness=4)
    return lattice, posterior, motion, way


def _leaps(path: Floats, motion: TipMotion) -> Flags:
    """The rows to which no growth leads. The path has let go of one edge for another."""
    return np.diff(path, prepend=path[0]) > motion.growth + _LEAP * motion.scatter


def _hide_intruders(hidden: Flags, path: Floats, motion: TipMotion) -> None:
    """What a path leaps over is debris or another microtubule. Hide it while it holds the path."""
    for (leap,) in ndimage.find_objects(ndimage.label(_leaps(path, motion))[0]):
        near, far = path[[leap.start - 1, leap.stop - 1]]
        if far - near > motion.growth * (leap.stop - leap.start) + _JITTER:
            held = np.cumprod(abs(path[leap.stop :] - far) < _JITTER).sum()
            hidden[leap.start - 1 : leap.stop + held, int(near) + 2 : int(far + _SPECK / 2)] = True


def _stuck_specks(image: Singles) -> Singles:
    """What is narrow and stays for long. A median keeps an edge, so the tip is no part of it."""
    steady = running_medians(image.T, _STUCK_ROWS).T
    return steady - running_medians(steady, _SPECK)


def _edges(image: Singles, least_noise: float) -> Singles:
    """How steeply what changes over time darkens to the right, in units of its noise."""
    change = running_medians(image - image.mean(axis=0), _SPECK)
    slopes = -ndimage.gaussian_filter1d(change, _EDGE_SCALE, axis=1, order=1)
    means = row_means(slopes)
    noise = spread(means[NOISE_ROWS:] - means[:-NOISE_ROWS]) * (NOISE_ROWS / 2) ** 0.5
    noise = max(noise, least_noise)
    return np.clip(slopes / noise, -_EDGE_LIMIT, _EDGE_LIMIT)


def _first_look(edges: Singles) -> TipPosterior:
    evidence = _EDGE_HEIGHT * (edges - _EDGE_HEIGHT / 2)
    looks = (follow_tip(evidence, guess, fineness=1) for guess in _GUESSES)
    return max(looks, key=lambda look: look.log_likelihood)


def _runs_backward(path: Floats) -> bool:
    """Whether a lattice would grow faster and for less time than it shortens, so is background.

    Neither depends on the net change in length. A tip that never turns shows nothing of either.
    """
    steps = np.diff([*accumulate(path, lambda held, x: min(max(held, x - _JITTER), x + _JITTER))])
    out, back = steps[steps > 0], -steps[steps < 0]
    if not (retraced := min(out.sum(), back.sum())):
        return False
    asymmetry = np.log(_pace(out) / _pace(back) * len(back) / len(out)) / 2
    return bool(asymmetry * retraced / (retraced + 2 * _JITTER) > np.log(_CLEAR_RATIO))


def _pace(steps: Floats) -> float:
    """The step at which half of the distance is covered."""
    ordered = np.sort(steps)
    return float(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)])
