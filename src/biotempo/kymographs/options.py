"""The options of the tracers."""

from dataclasses import dataclass
from typing import Literal

from biotempo.io.options import ChannelOptions, KymographOptions, Sheet, TextOptions


@dataclass(frozen=True, kw_only=True)
class TracingOptions(KymographOptions, TextOptions):
    """How a batch of kymographs is read.

    Parameters
    ----------
    design
        A sheet with the column file and any of condition, replicate, pixel_size and
        frame_interval. Without one, folders condition/replicate/file give the labels.
    """

    design: Sheet = None


@dataclass(frozen=True, kw_only=True)
class LatticeOptions(ChannelOptions):
    """How a microtubule shows in its image.

    Parameters
    ----------
    lattice
        Whether the microtubule is bright, as in fluorescence, or dark, as in interference
        reflection. auto takes it as bright, unless it would then grow faster than it shortens.
    """

    lattice: Literal["auto", "bright", "dark"] = "auto"


@dataclass(frozen=True, kw_only=True)
class TipOptions(LatticeOptions, TracingOptions):
    """How microtubules are traced."""
