"""The entry points for tracing."""

from concurrent.futures import Executor
from functools import partial
from typing import Any

from biotempo.core.batches import Progress
from biotempo.core.options import takes
from biotempo.data import Tracks
from biotempo.kymographs.batch import Images, Tracer, trace_images
from biotempo.kymographs.options import TipOptions, TracingOptions
from biotempo.kymographs.particles import find_comets, find_particles
from biotempo.kymographs.tip import find_tip


@takes(TipOptions)
def trace_tip(
    source: Images,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Tracks:
    """Follow the moving end of the one microtubule in each kymograph.

    Parameters
    ----------
    source
        A `Kymograph`; or an image file, a folder, or several of either, to which the options of
        reading apply. The lattice should be labelled, and may grow to either side.
    executor
        Where images are read and traced. The default is a thread for each core.
    progress
        Called with the numbers of images done and in all.

    Returns
    -------
    Tracks
        One for each image, with a point in every row, for `microtubule_events`. Its table has the
        direction of growth as `polarity`, and `seed_x` if the image shows a seed. `per_track` says
        how sure the tracing is, and `excluded` lists the images that gave no track.

    Raises
    ------
    InputError
        If no image shows the moving end of a lattice, or one cannot be read.

    Examples
    --------
    >>> import biotempo as bt
    >>> trace_tip(bt.simulate.microtubule_kymograph(rng=0).kymograph)
    Tracks(1 tracks, 300 points, 1-D, length unit um, time unit s)
    """
    settings = TipOptions(**options)
    sign = {"auto": None, "bright": 1, "dark": -1}[settings.lattice]
    tracer = Tracer(partial(find_tip, sign=sign), "moving end", is_single=True)
    return trace_images(source, tracer, settings, executor, progress)


@takes(TracingOptions)
def trace_particles(
    source: Images,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Tracks:
    """Follow every particle in each kymograph, as it lands, runs, pauses, diffuses and leaves.

    Parameters
    ----------
    source
        A `Kymograph`; or an image file, a folder, or several of either, to which the options of
        reading apply. Lines may be bright or dark, and move by up to 8 pixels a frame.
    executor
        Where images are read and traced. The default is a thread for each core.
    progress
        Called with the numbers of images done and in all.

    Returns
    -------
    Tracks
        Numbered in order of appearance, for `parse_tracks`. `per_track` says how sure the tracing
        is, and `excluded` lists the images that gave no track.

    Raises
    ------
    InputError
        If no image shows a particle, or one cannot be read.

    Examples
    --------
    >>> import biotempo as bt
    >>> len(trace_particles(bt.simulate.cargo_kymograph(3, rng=0).kymograph))
    3
    """
    tracer = Tracer(find_particles, "particle", is_single=False)
    return trace_images(source, tracer, TracingOptions(**options), executor, progress)


def trace_comets(
    source: Images, *, executor: Executor | None, progress: Progress | None, **options: Any
) -> Tracks:
    """As `trace_particles`, but an image of a lattice is excluded."""
    tracer = Tracer(find_comets, "comet", is_single=False)
    return trace_images(source, tracer, TracingOptions(**options), executor, progress)
